//! Runs the Chromium tests in `crates/web/tests/browser`.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use crate::server::SELLOI;

fn run(script: &str) {
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("../web");
    let succeed = |command: &mut Command| {
        let status = command.current_dir(&web).env("SELLOI", SELLOI).status();
        assert!(status.expect("browser tests need Node 20 and npm").success(), "{command:?} failed");
    };
    let turn = File::open(web.join("package-lock.json")).unwrap();
    turn.lock().unwrap();
    if !web.join("node_modules/playwright-core").exists() {
        succeed(Command::new("npm").args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]));
    }
    drop(turn);
    succeed(Command::new("node").args([
        "--test",
        "--test-reporter=spec",
        &format!("tests/browser/{script}.test.js"),
    ]));
}

#[test]
fn a_student_works_on_the_exercise_page() {
    run("exercise");
}

#[test]
fn a_class_goes_through_a_whole_term() {
    run("term");
}
