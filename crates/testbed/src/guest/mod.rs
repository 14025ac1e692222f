//! Debian's kernel in QEMU, with cgroup v2 alone, no network, and this machine's files read-only.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const MODULES: [&str; 5] = ["virtio_pci", "9pnet_virtio", "9p", "overlay", "veth"];
const PATIENCE_SECONDS: &str = "900";

pub struct Guest {
    shown: Vec<PathBuf>,
    exports: String,
}

impl Default for Guest {
    fn default() -> Self {
        Self::new()
    }
}

impl Guest {
    pub fn new() -> Self {
        Self { shown: vec![test_program()], exports: String::new() }
    }

    /// Makes a file or folder reachable for both users, also below a private or temporary folder.
    pub fn show(mut self, path: impl Into<PathBuf>) -> Self {
        self.shown.push(path.into());
        self
    }

    pub fn env(mut self, name: &str, value: &Path) -> Self {
        self.exports += &format!("export {name}={}\n", quoted(value));
        self
    }

    /// Runs the calling test program with these arguments, as root and as an ordinary user at once.
    pub fn pass_tests(self, arguments: &[&str]) {
        let arguments: Vec<_> = arguments.iter().map(quoted).collect();
        let tests = format!("as_both {} --test-threads=1 {}", quoted(test_program()), arguments.join(" "));
        let console = self.run(&tests);
        println!("{console}");
        for user in ["root", "user"] {
            let passed = format!("{user}: test result: ok.");
            assert!(
                console.contains(&passed) && !console.contains(&format!("{passed} 0 passed")),
                "failed as {user}"
            );
        }
    }

    /// Runs a script that has the functions of `users.sh`, and returns all that was printed.
    pub fn run(&self, script: &str) -> String {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let (files, archive) = (folder.path().join("files"), folder.path().join("initramfs"));
        let version = kernel_version();
        self.lay_out(&files, &version, script).expect("the guest's files; is busybox-static installed?");
        let mut pack = Command::new("busybox");
        pack.args(["sh", "-c", "find . | busybox cpio -o -H newc"]).current_dir(files).stderr(Stdio::null());
        assert!(
            pack.stdout(fs::File::create(&archive).expect("a file")).status().expect("busybox").success()
        );

        let output = Command::new("timeout")
            .args(["--foreground", PATIENCE_SECONDS, "qemu-system-x86_64", "-accel", "tcg", "-smp", "2", "-m", "2048"])
            .args(["-nodefaults", "-no-reboot", "-display", "none", "-serial", "stdio"])
            .args(["-virtfs", "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap"])
            .args(["-kernel", &format!("/boot/vmlinuz-{version}"), "-initrd"])
            .arg(archive)
            .args(["-append", "console=ttyS0 loglevel=1 panic=-1 mitigations=off init_on_alloc=0 cryptomgr.notests no_timer_check"])
            .stdin(Stdio::null())
            .output()
            .expect("timeout");
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).replace('\r', "")
    }

    fn lay_out(&self, files: &Path, version: &str, script: &str) -> std::io::Result<()> {
        fs::create_dir_all(files.join("modules"))?;
        fs::copy("/bin/busybox", files.join("busybox"))?;
        for (number, module) in modules(&Path::new("/lib/modules").join(version))?.iter().enumerate() {
            fs::copy(
                module,
                files.join(format!(
                    "modules/{number:02}-{}",
                    module.file_name().unwrap_or_default().display()
                )),
            )?;
        }
        let is_private =
            |folder: &&Path| fs::metadata(folder).is_ok_and(|it| it.permissions().mode() & 1 == 0);
        let covered = self.shown.iter().filter_map(|path| path.ancestors().skip(1).filter(is_private).last());
        fs::write(files.join("covered"), lines(covered))?;
        fs::write(files.join("shown"), lines(self.shown.iter().map(PathBuf::as_path)))?;
        fs::write(
            files.join("test.sh"),
            [include_str!("users.sh"), &self.exports, script, "echo b >/proc/sysrq-trigger"].join("\n"),
        )?;
        fs::write(files.join("init"), include_str!("init.sh"))?;
        fs::set_permissions(files.join("init"), fs::Permissions::from_mode(0o755))
    }
}

fn test_program() -> PathBuf {
    std::env::current_exe().expect("the test's own path")
}

fn kernel_version() -> String {
    let names = fs::read_dir("/boot").into_iter().flatten().flatten().map(|entry| entry.file_name());
    names
        .filter_map(|name| Some(name.to_str()?.strip_prefix("vmlinuz-")?.to_owned()))
        .max()
        .expect("a kernel in /boot: install linux-image-amd64")
}

/// The files to load, each after those that it needs. Modules that are built in are not listed.
fn modules(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let table = fs::read_to_string(folder.join("modules.dep"))?;
    let mut ordered = Vec::new();
    for line in table.lines() {
        let (module, needs) = line.split_once(':').unwrap_or_default();
        if MODULES.iter().any(|name| module.contains(&format!("/{name}.ko"))) {
            for file in needs.split_whitespace().rev().chain([module]).map(|file| folder.join(file)) {
                if !ordered.contains(&file) {
                    ordered.push(file);
                }
            }
        }
    }
    Ok(ordered)
}

fn lines<'a>(paths: impl Iterator<Item = &'a Path>) -> String {
    paths.map(|path| format!("{}\n", path.display())).collect()
}

fn quoted(word: impl AsRef<Path>) -> String {
    format!("'{}'", word.as_ref().display().to_string().replace('\'', r"'\''"))
}
