//! Brings a working copy up to date, with the repository's own credentials and no others.

use std::fs;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use selloi_store::Credentials;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

use super::SyncError;
use super::source::Remote;

const PATIENCE: Duration = Duration::from_secs(600);
/// Of one commit, both as it is sent and as it is checked out.
const MAX_BYTES: u64 = 2 << 30;
const MAX_FILES: u64 = 500_000;
/// Of the server's own environment, git gets only what it needs to reach the network.
const PASSED_ON: &str = "PATH GIT_SSL_CAINFO GIT_SSL_CAPATH SSL_CERT_FILE SSL_CERT_DIR \
                         http_proxy https_proxy HTTPS_PROXY no_proxy NO_PROXY";
/// Credentials travel in the environment, because every user of the machine can read a command line.
const CREDENTIAL_HELPER: &str =
    r#"!answer() { printf 'username=%s\npassword=%s\n' "$SELLOI_GIT_USER" "$SELLOI_GIT_TOKEN"; }; answer"#;
/// The paths are relative to the checkout, as ssh would split and expand whole ones.
const SSH: &str = "cd \"$HOME\" && exec ssh -F none -i key -o IdentitiesOnly=yes -o IdentityAgent=none \
                   -o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=20 \
                   -o StrictHostKeyChecking=accept-new -o UserKnownHostsFile=../known_hosts";

/// A repository's folder on this machine. Other processes wait while it is open.
pub(super) struct Checkout {
    folder: PathBuf,
    _lock: fs::File,
}

impl Checkout {
    /// Blocks.
    pub fn open(folder: PathBuf) -> std::io::Result<Self> {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(folder.join("files"))?;
        let lock = fs::File::create(folder.join("lock"))?;
        lock.lock()?;
        Ok(Self { folder: folder.canonicalize()?, _lock: lock })
    }

    pub fn files(&self) -> PathBuf {
        self.folder.join("files")
    }

    /// Returns the commit that the files are now at.
    pub async fn update(&self, remote: &Remote, credentials: &Credentials) -> Result<String, SyncError> {
        // A git that was killed leaves lock files that would fail every later sync.
        let (objects, busy) = (self.folder.join("git"), self.folder.join("busy"));
        if busy.exists() || !objects.exists() {
            for folder in [&objects, &self.files()].into_iter().filter(|folder| folder.exists()) {
                tokio::fs::remove_dir_all(folder).await?;
            }
            fs::create_dir(self.files())?;
        }
        fs::write(&busy, "")?;
        let revision = self.fetch_and_check_out(remote, credentials).await?;
        fs::remove_file(busy)?;
        Ok(revision)
    }

    async fn fetch_and_check_out(
        &self,
        remote: &Remote,
        credentials: &Credentials,
    ) -> Result<String, SyncError> {
        output("git", &mut self.git(&["init", "--quiet", "--template="])).await?;
        let branch = remote.branch.as_deref().unwrap_or("HEAD");
        // All that is sent goes into one file, whose size the shell limits in blocks of 512 bytes.
        let script = format!(r#"ulimit -f {}; exec git -c fetch.unpackLimit=1 fetch "$@""#, MAX_BYTES / 512);
        let mut fetch = self.command("sh", &["-c", &script, "sh", "--quiet", "--depth=1", "--no-tags"]);
        fetch.args(["--no-auto-gc", "--", &remote.url, branch]);
        fetch
            .env("GIT_ALLOW_PROTOCOL", &remote.protocol)
            .env("GIT_SSH_COMMAND", SSH)
            .env("GIT_SSH_VARIANT", "ssh");
        fetch.env("GIT_HTTP_LOW_SPEED_LIMIT", "1").env("GIT_HTTP_LOW_SPEED_TIME", "60");
        let token =
            credentials.access_token.as_deref().map(|it| it.split_once(':').unwrap_or(("selloi", it)));
        if let (Some((user, token)), Ok(url)) = (token, url::Url::parse(&remote.url)) {
            // For this host alone, so that a redirect elsewhere does not get the token.
            let setting = format!("credential.{}.helper", url.origin().ascii_serialization());
            fetch.env("GIT_CONFIG_COUNT", "1").env("GIT_CONFIG_KEY_0", setting);
            fetch
                .env("GIT_CONFIG_VALUE_0", CREDENTIAL_HELPER)
                .env("SELLOI_GIT_USER", user)
                .env("SELLOI_GIT_TOKEN", token);
        }
        let _key = credentials.private_key.as_deref().map(|key| self.lend(key)).transpose()?;
        if let Err(error) = output("git", &mut fetch).await {
            self.refuse_cut_off_pack()?;
            return Err(explain(error, remote, token.map(|(_, token)| token)));
        }

        self.measure().await?;
        output("git", &mut self.git(&["checkout", "--quiet", "--force", "--detach", "FETCH_HEAD"])).await?;
        output("git", &mut self.git(&["clean", "--quiet", "-ffdx"])).await?;
        output("git", &mut self.git(&["rev-parse", "HEAD"])).await
    }

    fn refuse_cut_off_pack(&self) -> Result<(), SyncError> {
        for pack in self.folder.join("git/objects/pack").read_dir()?.flatten() {
            if pack.metadata()?.len() >= MAX_BYTES {
                fs::remove_file(pack.path())?;
                return Err(too_large());
            }
        }
        Ok(())
    }

    /// A small commit can name the same files and folders over and over, and so fill any disk.
    async fn measure(&self) -> Result<(), SyncError> {
        let mut list = self.git(&["ls-tree", "-r", "-t", "--long", "--full-tree", "FETCH_HEAD"]);
        let mut list = list.stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true).spawn()?;
        let mut lines = BufReader::new(list.stdout.take().expect("stdout is a pipe")).lines();
        let (mut files, mut bytes) = (0, 0);
        while let Some(line) = lines.next_line().await? {
            // A mode, a type, a hash, a size or a hyphen, and a quoted path.
            files += 1;
            bytes += line.split_whitespace().nth(3).and_then(|size| size.parse().ok()).unwrap_or(0);
            if files > MAX_FILES || bytes > MAX_BYTES {
                return Err(too_large());
            }
        }
        let listed = list.wait().await?.success();
        listed.then_some(()).ok_or_else(|| SyncError::Git("git cannot list the commit's files".into()))
    }

    /// The key is on disk only while ssh needs it.
    fn lend(&self, key: &str) -> std::io::Result<tempfile::TempPath> {
        let (file, place) = (tempfile::NamedTempFile::new_in(&self.folder)?, self.folder.join("key"));
        fs::write(&file, key)?;
        file.persist(&place)?;
        tempfile::TempPath::try_from_path(place)
    }

    fn git(&self, args: &[&str]) -> Command {
        self.command("git", args)
    }

    /// A program that is git, or starts it.
    fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut git = Command::new(program);
        git.args(args).current_dir(self.files()).env_clear();
        git.envs(PASSED_ON.split(' ').filter_map(|name| Some((name, std::env::var_os(name)?))));
        git.env("HOME", &self.folder).env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_TERMINAL_PROMPT", "0");
        git.env("GIT_DIR", self.folder.join("git")).env("GIT_WORK_TREE", self.files());
        git
    }
}

fn too_large() -> SyncError {
    SyncError::Git(format!(
        "the commit holds more than {} GiB or {MAX_FILES} files and folders",
        MAX_BYTES >> 30
    ))
}

/// A new key pair, for one repository.
pub(super) async fn deploy_key() -> Result<Credentials, SyncError> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("key");
    output(
        "ssh-keygen",
        Command::new("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-C", "selloi", "-f"]).arg(&file),
    )
    .await?;
    let read = |file: &Path| fs::read_to_string(file);
    let public_key = read(&file.with_extension("pub"))?.trim().into();
    Ok(Credentials { private_key: Some(read(&file)?), public_key: Some(public_key), access_token: None })
}

async fn output(program: &str, command: &mut Command) -> Result<String, SyncError> {
    let failed = |cause| SyncError::Git(format!("{program} {cause}"));
    let output = tokio::time::timeout(PATIENCE, command.stdin(Stdio::null()).kill_on_drop(true).output())
        .await
        .map_err(|_| failed(format!("did not finish in {} minutes", PATIENCE.as_secs() / 60)))?
        .map_err(|error| failed(format!("cannot be started ({error}): is it installed?")))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).trim().into());
    }
    Err(failed(format!("failed: {}", String::from_utf8_lossy(&output.stderr).trim())))
}

fn explain(error: SyncError, remote: &Remote, token: Option<&str>) -> SyncError {
    // A server can make git print whatever it was sent.
    let said = error.to_string();
    let said =
        token.filter(|token| !token.is_empty()).map_or(said.clone(), |token| said.replace(token, "[token]"));
    let advice = if said.contains("Permission denied") && remote.protocol == "ssh" {
        "\nAdd this repository's deploy key on the git host, and sync again."
    } else if said.contains("could not read Username") || said.contains("Authentication failed") {
        "\nThe repository is private or does not exist. Give a token that may read it, or use its ssh URL."
    } else {
        ""
    };
    SyncError::Git(said.chars().take(2000).collect::<String>() + advice)
}
