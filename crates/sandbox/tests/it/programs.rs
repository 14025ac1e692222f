//! Starting programs and talking to them.

use std::ops::ControlFlow;

use selloi_sandbox::{Error, Event, Exit, Output, Program};

use crate::{LIMITS, printed, run, sandbox, shell};

#[test]
fn a_program_gets_its_input_and_gives_its_output_and_status() {
    let sandbox = sandbox();
    let finished = sandbox.run(&shell("cat /dev/stdin; echo oops >/dev/stderr; exit 3"), b"hello").unwrap();
    assert_eq!(finished.end, Ok(Exit::Code(3)));
    assert_eq!((&finished.stdout[..], &finished.stderr[..]), (&b"hello"[..], &b"oops\n"[..]));
    assert_eq!(run(&sandbox, "kill -SEGV $$").end, Ok(Exit::Signal(11)));
    assert_eq!(
        printed(&sandbox, "pwd; whoami; echo 1 2 | awk '{print $2}'"),
        "/home/runner/workdir\nrunner\n2\n"
    );
}

#[test]
fn a_missing_program_is_named() {
    let error = sandbox().spawn(&Program::new(["no-such-program"])).err().unwrap();
    assert!(matches!(&error, Error::Start { program, .. } if program == "no-such-program"), "{error}");
}

#[test]
fn a_harness_works_in_lock_step() {
    let sandbox = sandbox();
    let mut harness = sandbox.spawn(&shell("while read -u 3 word; do cat; echo $word >&4; done")).unwrap();
    sandbox.limit(&LIMITS).unwrap();
    for input in ["a long first input", "short", ""] {
        harness.set_input(input.as_bytes()).unwrap();
        harness.send(b"next\n");
        assert_eq!(sandbox.wait(&mut harness).unwrap(), Event::Report(b"next".into()));
        assert_eq!(harness.take_output(), Output { stdout: input.into(), stderr: Vec::new() });
    }
    harness.close_commands();
    assert_eq!(sandbox.wait(&mut harness).unwrap(), Event::Exited(Exit::Code(0)));
    harness.send(b"nobody reads this\n");
}

#[test]
fn commands_larger_than_a_pipe_arrive_whole() {
    let program = Program { commands_on_stdin: true, ..shell("cat") };
    let input: Vec<u8> = (0..3_000_000_u32).map(|number| number as u8).collect();
    assert!(sandbox().run(&program, &input).unwrap().stdout == input);
}

#[test]
fn an_exit_is_seen_while_a_child_holds_the_pipes() {
    assert_eq!(printed(&sandbox(), "setsid sleep 1000 & echo done"), "done\n");
}

#[test]
fn the_sandbox_outlives_its_thread_and_any_killing() {
    let sandbox = std::thread::spawn(sandbox).join().unwrap();
    let mut sleeper = sandbox.spawn(&shell("setsid sleep 1000 & echo >&4; sleep 1000")).unwrap();
    assert_eq!(sandbox.wait(&mut sleeper).unwrap(), Event::Report(Vec::new()));
    sandbox.kill_all().unwrap();
    assert_eq!(sandbox.wait(&mut sleeper).unwrap(), Event::Exited(Exit::Signal(9)));
    assert_eq!(printed(&sandbox, "cd /proc; set -- [0-9]*; echo $#"), "1\n");
    assert_eq!(printed(&sandbox, "kill -9 -1; kill -9 1; kill -STOP 1; echo alive"), "alive\n");
}

#[test]
fn stdout_streams_and_the_reader_can_stop_it() {
    let mut seen = Vec::new();
    let stop_at_once = |bytes: &[u8]| {
        seen.extend_from_slice(bytes);
        ControlFlow::Break(())
    };
    let finished = sandbox().stream(&shell("echo first; sleep 1000"), b"", stop_at_once).unwrap();
    assert_eq!((finished.end, &seen[..]), (Ok(Exit::Signal(9)), &b"first\n"[..]));
}

#[test]
fn waiting_for_the_cleanup_outlasts_every_process() {
    let sandbox = sandbox();
    let mut sleeper = sandbox.spawn(&shell("sleep 1000")).unwrap();
    let witness = crate::sandbox();
    let ((), cleanup) = selloi_sandbox::with_cleanup(|| drop(sandbox));
    assert!(!cleanup.wait().is_zero());
    assert!(matches!(witness.wait(&mut sleeper), Err(Error::Gone)));
}
