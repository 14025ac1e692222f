//! Prints what each step of a sandbox's life costs. Run it on an idle machine:
//! `cargo run --release -p selloi-sandbox --example costs`.

use std::path::Path;
use std::time::{Duration, Instant};

use selloi_sandbox::{File, Host, Limits, Program, Result, Spec, WORKDIR};

fn main() -> Result<()> {
    measure("start a host and make one sandbox", 50, || Host::start()?.create(&Spec::default()).map(drop))?;
    let host = Host::start()?;
    measure("make and drop a sandbox", 500, || host.create(&Spec::default()).map(drop))?;

    let sandbox = host.create(&Spec::default())?;
    measure("run `true`", 500, || sandbox.run(&Program::new(["true"]), b"").map(drop))?;
    let limits = Limits { time: Duration::from_secs(60), memory: 1 << 28, output: 1 << 24 };
    measure("set limits", 5000, || sandbox.limit(&limits))?;
    let files = [File { path: "a".into(), content: [0; 1000].into(), executable: false }];
    measure("replace a folder's one file", 5000, || sandbox.replace(Path::new(WORKDIR), &files))?;
    let mut echo = sandbox.spawn(&Program::new(["sh", "-c", "exec cat <&3 >&4"]))?;
    measure("a command and its report", 20_000, || {
        echo.send(b"{}\n");
        sandbox.wait(&mut echo).map(drop)
    })
}

fn measure(what: &str, runs: u32, mut step: impl FnMut() -> Result<()>) -> Result<()> {
    let before = machine_busy_time();
    let mut times = Vec::new();
    for _ in 0..runs {
        let started = Instant::now();
        step()?;
        times.push(started.elapsed());
    }
    times.sort();
    // The kernel takes namespaces and cgroups apart in the background, which is part of the cost.
    std::thread::sleep(Duration::from_millis(300));
    let busy = (machine_busy_time() - before) / runs;
    println!("{what:36} median {:>9.1?}, all processors {busy:>9.1?}", times[times.len() / 2]);
    Ok(())
}

fn machine_busy_time() -> Duration {
    let stat = std::fs::read_to_string("/proc/stat").expect("Linux has /proc/stat");
    let ticks: Vec<u64> = stat.split_whitespace().skip(1).map_while(|word| word.parse().ok()).collect();
    let [user, nice, system, _idle, _waiting, hard, soft, ..] = ticks[..] else {
        panic!("unknown /proc/stat")
    };
    Duration::from_millis(10 * (user + nice + system + hard + soft))
}
