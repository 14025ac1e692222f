mod programs;

use std::time::Duration;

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
