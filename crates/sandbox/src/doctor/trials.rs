//! Small programs that each run into one of the sandbox's walls.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::process::{Resource, getrlimit};

use super::machine::STOCK_KERNEL;
use crate::error::{Error, Result};
use crate::{Breach, Exit, Finished, Host, Limits, Mount, Program, Spec};

type Trial = (&'static str, fn(&Host) -> Result<String>);

pub const REQUIRED: [Trial; 8] = [
    ("Privileges", privileges),
    ("Files", files),
    ("Network", network),
    ("Memory limit", memory),
    ("Process limit", processes),
    ("Time limit", time),
    ("Output limit", output),
    ("Scratch limit", scratch),
];
pub const ADVISED: [Trial; 3] =
    [("Overlays", overlays), ("CPU weights", weights), ("Core dumps", core_dumps)];

const LIMITS: Limits = Limits { time: Duration::from_secs(20), memory: 8 << 20, output: 1 << 16 };

fn run(host: &Host, spec: &Spec, limits: &Limits, script: &str) -> Result<Finished> {
    let sandbox = host.create(spec)?;
    sandbox.limit(limits)?;
    sandbox.run(&Program::new(["sh", "-c", script]), b"")
}

fn succeeds(host: &Host, spec: &Spec, script: &str) -> Result<bool> {
    Ok(run(host, spec, &LIMITS, script)?.end == Ok(Exit::Code(0)))
}

fn expect(holds: bool, finding: &str, problem: &str, fix: &str) -> Result<String> {
    if holds {
        Ok(finding.into())
    } else {
        Err(Error::Unsupported { problem: problem.into(), fix: fix.into() })
    }
}

fn privileges(host: &Host) -> Result<String> {
    let status = run(host, &Spec::default(), &LIMITS, "exec cat /proc/self/status")?.stdout;
    let status = String::from_utf8_lossy(&status);
    let holds = ["CapPrm:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2"]
        .iter()
        .all(|line| status.contains(line));
    expect(holds, "none, and system calls are filtered", "programs keep privileges", STOCK_KERNEL)
}

fn files(host: &Host) -> Result<String> {
    let holds =
        succeeds(host, &Spec::default(), "true >/tmp/a && ! true >/a && ! [ -w /usr ] && ! [ -e /var ]")?;
    expect(holds, "the root is private and read-only", "the sandbox's root is not sealed", STOCK_KERNEL)
}

fn network(host: &Host) -> Result<String> {
    // A list of routes with only its heading. Tunnel modules put dead devices in every namespace.
    let holds = succeeds(host, &Spec::default(), "{ read line && ! read line; } </proc/self/net/route")?;
    expect(holds, "no route out", "the sandbox has a network route", STOCK_KERNEL)
}

fn memory(host: &Host) -> Result<String> {
    let finished = run(host, &Spec::default(), &LIMITS, "exec dd if=/dev/zero of=/dev/null bs=64M count=1")?;
    let fix = "Add `cgroup_enable=memory swapaccount=1` to the kernel's command line, and reboot.";
    expect(finished.end == Err(Breach::Memory), "enforced", "a program went past its memory limit", fix)
}

fn processes(host: &Host) -> Result<String> {
    let sandbox = host.create(&Spec { processes: 1, ..Spec::default() })?;
    let sleeper = Program::new(["sleep", "60"]);
    sandbox.spawn(&sleeper)?;
    let holds = sandbox.spawn(&sleeper).is_err_and(|error| error.errno() == Some(libc::EAGAIN));
    expect(
        holds,
        "enforced",
        "a program went past its process limit",
        "Use a kernel with CONFIG_CGROUP_PIDS.",
    )
}

fn time(host: &Host) -> Result<String> {
    let limits = Limits { time: Duration::from_millis(10), ..LIMITS };
    // The loop is finite, so that a broken clock fails the check instead of hanging it.
    let finished =
        run(host, &Spec::default(), &limits, "i=0; while [ $i -lt 3000000 ]; do i=$((i+1)); done")?;
    expect(finished.end == Err(Breach::Time), "enforced", "processor time is not counted", STOCK_KERNEL)
}

fn output(host: &Host) -> Result<String> {
    let finished = run(host, &Spec::default(), &LIMITS, "exec head -c 1000000 /dev/zero")?;
    expect(finished.end == Err(Breach::Output), "enforced", "output is not counted", STOCK_KERNEL)
}

fn scratch(host: &Host) -> Result<String> {
    let spec = Spec { scratch: 1 << 16, ..Spec::default() };
    let holds = succeeds(host, &spec, "! head -c 1000000 /dev/zero >/tmp/a && [ -s /tmp/a ]")?;
    expect(holds, "enforced", "scratch space is not bounded", "Use a kernel with CONFIG_TMPFS.")
}

fn overlays(host: &Host) -> Result<String> {
    let folder = Path::new("/usr/bin");
    let spec = Spec {
        overlays: vec![Mount { host: folder.into(), inside: "/mnt".into() }],
        scratch: 1 << 16,
        ..Spec::default()
    };
    // A copy would not fit in so little scratch space.
    let holds = matches!(succeeds(host, &spec, "true >/mnt/new"), Ok(true));
    expect(
        holds,
        "external judges are mounted, not copied",
        "overlays are not available, so an external judge's folder is copied for each submission",
        "Run `sudo modprobe overlay`. As root, overlays also need Linux 5.19 and a local file system such as \
         ext4, XFS or Btrfs; an ordinary user needs neither.",
    )
}

fn weights(host: &Host) -> Result<String> {
    expect(
        host.create(&Spec::default())?.meter().has_weights(),
        "long runs give way to short ones",
        "the cpu controller is not delegated, so endless loops slow down other submissions",
        "Run `sudo systemctl edit user@.service`, add `[Service]` and `Delegate=cpu memory pids`, and sign in again.",
    )
}

fn core_dumps(_: &Host) -> Result<String> {
    let pattern = fs::read_to_string("/proc/sys/kernel/core_pattern").unwrap_or_default();
    let reaches_handler =
        pattern.starts_with('@') || pattern.starts_with('|') && getrlimit(Resource::Core).maximum == Some(0);
    expect(
        !reaches_handler,
        "none are made",
        &format!("a crashing program is handed to the host's core handler, {}", pattern.trim()),
        "Run `sudo sysctl kernel.core_pattern=core`, and put that setting in /etc/sysctl.d.",
    )
}
