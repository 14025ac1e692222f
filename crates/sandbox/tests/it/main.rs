mod files;
mod guest;
mod isolation;
mod limits;
mod network;
mod pool;
mod programs;

use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use selloi_sandbox::{Exit, Finished, Host, Limits, Program, Sandbox, Spec};

const LIMITS: Limits = Limits { time: Duration::from_secs(30), memory: 64 << 20, output: 1 << 20 };

fn sandbox() -> Sandbox {
    sandbox_with(&Spec::default())
}

fn sandbox_with(spec: &Spec) -> Sandbox {
    Host::start().unwrap().create(spec).unwrap()
}

fn shell(script: &str) -> Program {
    Program::new(["bash", "-c", script])
}

fn run(sandbox: &Sandbox, script: &str) -> Finished {
    sandbox.run(&shell(script), b"").unwrap()
}

/// What a script prints, if it succeeds.
#[track_caller]
fn printed(sandbox: &Sandbox, script: &str) -> String {
    let Finished { end, stdout, stderr } = run(sandbox, script);
    assert_eq!(end, Ok(Exit::Code(0)), "{script}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// A temporary folder that the sandbox's user may read.
fn open_folder() -> tempfile::TempDir {
    tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o755)).tempdir().unwrap()
}

/// For what happens in the background.
#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
