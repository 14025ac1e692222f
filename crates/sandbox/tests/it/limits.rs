//! Each limit ends the run, and is named from its own evidence.

use std::time::Duration;

use selloi_sandbox::{Breach, Event, Exit, Limits, Program, Sandbox, Spec};

use crate::{LIMITS, printed, run, sandbox, sandbox_with, shell};

fn hoard(megabytes: u32) -> String {
    format!("dd if=/dev/zero of=/dev/null bs={megabytes}M count=1 status=none")
}

fn limited(limits: Limits) -> Sandbox {
    let sandbox = sandbox();
    sandbox.limit(&limits).unwrap();
    sandbox
}

#[test]
fn loops_sleepers_and_stopped_programs_run_out_of_time() {
    let limits = Limits { time: Duration::from_millis(200), ..LIMITS };
    let sandbox = sandbox();
    for script in ["while :; do :; done", "sleep 1000", "kill -STOP $$", "while :; do echo; sleep 0.01; done"]
    {
        sandbox.limit(&limits).unwrap();
        assert_eq!(run(&sandbox, script).end, Err(Breach::Time), "{script}");
        assert!(sandbox.usage().time > limits.time);
    }
}

#[test]
fn time_between_waits_is_not_billed() {
    let sandbox = sandbox();
    let mut harness = sandbox.spawn(&shell("echo >&4; read -u 3")).unwrap();
    sandbox.wait(&mut harness).unwrap();
    sandbox.limit(&Limits { time: Duration::from_millis(300), ..LIMITS }).unwrap();
    std::thread::sleep(Duration::from_millis(400));
    harness.send(b"\n");
    assert_eq!(sandbox.wait(&mut harness).unwrap(), Event::Exited(Exit::Code(0)));
}

#[test]
fn a_kill_for_memory_comes_before_what_follows_it() {
    let sandbox = limited(Limits { memory: 16 << 20, ..LIMITS });
    let mut harness = sandbox.spawn(&shell(&format!("{}; echo $? >&4", hoard(100)))).unwrap();
    assert_eq!(sandbox.wait(&mut harness).unwrap(), Event::Breach(Breach::Memory));
    assert_eq!(sandbox.wait(&mut harness).unwrap(), Event::Report(b"137".into()));
    assert_eq!(sandbox.wait(&mut harness).unwrap(), Event::Exited(Exit::Code(0)));
}

#[test]
fn a_kill_by_the_program_itself_is_no_breach() {
    assert_eq!(run(&limited(LIMITS), "kill -9 $$").end, Ok(Exit::Signal(9)));
}

#[test]
fn memory_is_counted_on_top_of_what_is_in_use() {
    let sandbox = sandbox();
    printed(&sandbox, "head -c 40M /dev/zero >/tmp/runtime");
    sandbox.limit(&Limits { memory: 16 << 20, ..LIMITS }).unwrap();
    printed(&sandbox, &hoard(8));
    assert!((8 << 20..=17 << 20).contains(&sandbox.usage().memory), "{:?}", sandbox.usage());
    assert_eq!(run(&sandbox, &hoard(24)).end, Err(Breach::Memory));
}

#[test]
fn memory_is_shared_by_all_processes_and_files_and_the_init_survives() {
    let sandbox = limited(Limits { memory: 16 << 20, ..LIMITS });
    let many = "for i in 1 2 3 4 5 6; do dd if=/dev/zero bs=4M count=1 | sleep 1000 & done; wait";
    assert_eq!(run(&sandbox, many).end, Err(Breach::Memory));
    sandbox.kill_all().unwrap();
    assert_eq!(run(&sandbox, "cat /dev/zero >/dev/shm/big").end, Err(Breach::Memory));
    sandbox.limit(&LIMITS).unwrap();
    assert_eq!(printed(&sandbox, "echo alive"), "alive\n");
}

#[test]
fn output_and_reports_stop_at_the_cap() {
    let limits = Limits { output: 100_000, ..LIMITS };
    let sandbox = limited(limits);
    assert_eq!(printed(&sandbox, "head -c 100000 /dev/zero").len(), 100_000);
    for script in ["yes", "yes >&2", "yes >&4", "cat /dev/zero >&4", "head -c 100001 /dev/zero"] {
        sandbox.limit(&limits).unwrap();
        let finished = run(&sandbox, script);
        assert_eq!(finished.end, Err(Breach::Output), "{script}");
        assert!(finished.stdout.len() + finished.stderr.len() <= 100_000);
    }
}

#[test]
fn processes_are_capped() {
    let sandbox = sandbox_with(&Spec { processes: 5, ..Spec::default() });
    let sleeper = Program::new(["sleep", "1000"]);
    assert_eq!((0..9).filter_map(|_| sandbox.spawn(&sleeper).ok()).count(), 5);
    sandbox.kill_all().unwrap();
    assert_eq!(printed(&sandbox, "echo alive"), "alive\n");
}

#[test]
fn scratch_space_is_bounded_in_bytes_and_files() {
    let sandbox = sandbox_with(&Spec { scratch: 1 << 20, ..Spec::default() });
    let finished = run(&sandbox, "head -c 600K /dev/zero >/tmp/a && head -c 600K /dev/zero >b");
    assert!(String::from_utf8_lossy(&finished.stderr).contains("No space left"), "{finished:?}");
    assert_eq!(printed(&sandbox, "stat -f -c %c /tmp /dev/shm ~"), "16384\n".repeat(3));
}

#[test]
fn waiting_for_a_processor_is_not_billed() {
    // On one processor, each of these takes four times its limit on the clock.
    let processor = rustix::thread::sched_getcpu().to_string();
    let program =
        Program::new(["taskset", "-c", &processor, "perl", "-e", "1 while (times)[0] + (times)[1] < 0.1"]);
    std::thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| {
                let sandbox = limited(Limits { time: Duration::from_millis(300), ..LIMITS });
                assert_eq!(sandbox.run(&program, b"").unwrap().end, Ok(Exit::Code(0)));
            });
        }
    });
}

#[test]
fn unbilled_work_may_pass_the_limit_by_its_own_allowance_only() {
    let sandbox = limited(Limits { time: Duration::from_millis(300), ..LIMITS });
    let end = |most, script| sandbox.unbilled(Duration::from_millis(most), || run(&sandbox, script).end);
    assert_eq!(end(30_000, "sleep 0.5"), Ok(Exit::Code(0)));
    assert!(sandbox.usage().time < Duration::from_millis(300), "{:?}", sandbox.usage());
    assert_eq!(end(100, "sleep 1000"), Err(Breach::Time));
}
