//! A git repository, and real git and ssh servers for it on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// `USER:TOKEN`, and the same as a client sends it.
pub const LOGIN: &str = "teacher:s3cret/t0ken";
const AUTHORIZATION: &str = "authorization: Basic dGVhY2hlcjpzM2NyZXQvdDBrZW4=";

pub struct GitHost {
    pub folder: PathBuf,
}

impl GitHost {
    pub fn new(folder: PathBuf) -> Self {
        fs::create_dir_all(&folder).unwrap();
        let host = Self { folder };
        host.git(&["init"]);
        host
    }

    /// Returns what it prints.
    pub fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]).args(args);
        let output = git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(&self.folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    /// Commits these files and all other changes.
    pub fn commit(&self, files: &[(&str, &str)]) {
        for (name, content) in files {
            let file = self.folder.join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, content).unwrap();
        }
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message=Change"]);
    }

    pub fn file_url(&self) -> String {
        format!("file://{}", self.folder.display())
    }

    /// Admits only [`LOGIN`].
    pub fn http_url(&self) -> String {
        let folder = self.folder.clone();
        format!("http://{}/course.git", listen(move |stream| answer_http(&folder, stream)))
    }

    /// Admits only the keys in the file `keys`.
    pub fn ssh_url(&self, keys: &Path) -> String {
        let host_key = keys.with_file_name("host_key");
        let made =
            Command::new("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(&host_key).status();
        assert!(made.unwrap().success());
        // Only root needs this folder, and only root can make it.
        let _ = fs::create_dir_all("/run/sshd");
        let settings = [
            format!("HostKey={}", host_key.display()),
            format!("AuthorizedKeysFile={}", keys.display()),
            format!("ForceCommand=git upload-pack {}", self.folder.display()),
            "AuthenticationMethods=publickey".into(),
            "StrictModes=no".into(),
        ];
        let address = listen(move |stream| {
            let mut sshd = Command::new("/usr/sbin/sshd");
            sshd.args(["-i", "-e", "-f", "/dev/null"])
                .args(settings.iter().map(|setting| format!("-o{setting}")));
            sshd.stdin(OwnedFd::from(stream.try_clone().unwrap()))
                .stdout(OwnedFd::from(stream))
                .status()
                .unwrap();
        });
        format!("ssh://{address}/course.git")
    }
}

fn listen(answer: impl Fn(TcpStream) + Send + 'static) -> std::net::SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().flatten().for_each(answer));
    address
}

/// Hands one request to git's own CGI program.
fn answer_http(folder: &Path, mut stream: TcpStream) {
    let mut reader = BufReader::new(stream.try_clone().unwrap());
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let header = |name: &str| head.iter().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
    let mut body = vec![0; header("Content-Length: ").parse().unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    if !head.iter().any(|line| line.eq_ignore_ascii_case(AUTHORIZATION)) {
        return stream
            .write_all(b"HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm=\"git\"\r\n\r\n")
            .unwrap();
    }
    let [method, target, _] = head[0].split(' ').collect::<Vec<_>>()[..] else { panic!("{head:?}") };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    stream.write_all(b"HTTP/1.0 200 OK\r\n").unwrap();
    let mut backend = Command::new("git");
    backend.arg("http-backend").env("GIT_PROJECT_ROOT", folder).env("GIT_HTTP_EXPORT_ALL", "1");
    backend
        .env("REQUEST_METHOD", method)
        .env("PATH_INFO", path.replace("course", ""))
        .env("QUERY_STRING", query);
    backend.env("CONTENT_TYPE", header("Content-Type: ")).env("GIT_PROTOCOL", header("Git-Protocol: "));
    let mut backend = backend.stdin(Stdio::piped()).stdout(OwnedFd::from(stream)).spawn().unwrap();
    backend.stdin.take().unwrap().write_all(&body).unwrap();
    backend.wait().unwrap();
}
