//! A PostgreSQL cluster of one's own.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Process, Signal, free_port};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;
const READY: &str = "ready to accept connections";

pub struct Postgres {
    process: Process,
    pub port: u16,
    folder: TempDir,
}

impl Postgres {
    pub fn start() -> Self {
        Self::start_in(&std::env::temp_dir())
    }

    pub fn start_in(parent: &Path) -> Self {
        let folder = tempfile::tempdir_in(parent).expect("a folder");
        if rustix::process::geteuid().is_root() {
            std::os::unix::fs::chown(&folder, Some(NOBODY), Some(NOBODY)).expect("a change of owner");
        }
        let made = program("initdb", folder.path())
            .args(["--no-sync", "--auth=trust", "--username=selloi", "--encoding=UTF8", "--locale=C", "data"])
            .output()
            .expect("initdb runs");
        assert!(made.status.success(), "initdb: {}", String::from_utf8_lossy(&made.stderr));
        let port = free_port();
        Self { process: launch(folder.path(), port), port, folder }
    }

    pub fn url(&self) -> String {
        Self::url_at(self.port)
    }

    /// The address of a cluster that is reached through another port.
    pub fn url_at(port: u16) -> String {
        format!("postgres://selloi@127.0.0.1:{port}/postgres?sslmode=disable")
    }

    /// Stops at once, without a checkpoint, so that the next start has to recover.
    pub fn crash(&mut self) {
        self.process.stop(Signal::QUIT);
    }

    pub fn start_again(&mut self) {
        self.process = launch(self.folder.path(), self.port);
    }

    pub fn has_ended(&mut self) -> bool {
        self.process.has_ended()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}

fn launch(folder: &Path, port: u16) -> Process {
    let log = folder.join("postgres.log");
    let _ = std::fs::remove_file(&log);
    let mut postgres = program("postgres", folder);
    postgres.args(["-D", "data", "-h", "127.0.0.1", "-k", "", "-c", "max_connections=200"]);
    let mut process = Process::start(postgres.args(["-p", &port.to_string()]), log);
    process.await_ready(|process| process.log().contains(READY));
    process
}

fn program(name: &str, folder: &Path) -> Command {
    let path = std::env::var_os("PATH").unwrap_or_default();
    // Debian keeps the server's programs off the path.
    let debian = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let file: PathBuf = (std::env::split_paths(&path)
        .chain(debian.map(|version| version.path().join("bin"))))
    .map(|folder| folder.join(name))
    .find(|file| file.is_file())
    .unwrap_or_else(|| panic!("these tests need PostgreSQL's {name}: install the package postgresql"));
    let mut command = Command::new(file);
    command.current_dir(folder);
    if rustix::process::geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}
