//! Gets a cgroup v2 in which this process may make children with limits.
//!
//! The kernel gives controllers only to the children of a cgroup that holds no process itself. So the
//! supervisor needs a cgroup to itself, and steps down into a leaf of it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::hierarchy::{Membership, is_writable};
use super::{read, write};
use crate::doctor::machine::fix_or_container;
use crate::error::{Error, Result, Step};

const LEAF: &str = "selloi-supervisor";
const NEEDED: [&str; 2] = ["memory", "pids"];

pub fn obtain() -> Result<PathBuf> {
    let own = own_folder()?;
    let Err(refusal) = claim(&own) else { return Ok(parent_of_sandboxes(&own)) };
    let scope = ask_systemd().map_err(|answer| unsupported(format!("{refusal}, and {answer}")))?;
    claim(&scope).map_err(|refusal| unsupported(refusal.to_string()))?;
    Ok(scope)
}

fn own_folder() -> Result<PathBuf> {
    Membership::read()?.folder(None).ok_or_else(|| Error::Unsupported {
        problem: "no cgroup file system is mounted".into(),
        fix: fix_or_container("Run `mount -t cgroup2 none /sys/fs/cgroup`."),
    })
}

/// A process that a supervisor started is already in the leaf.
fn parent_of_sandboxes(own: &Path) -> PathBuf {
    own.parent().filter(|_| own.ends_with(LEAF)).unwrap_or(own).to_owned()
}

fn claim(own: &Path) -> Result<()> {
    let parent = parent_of_sandboxes(own);
    let refuse = |reason: &str| Err(Error::Invalid(format!("the cgroup {} {reason}", parent.display())));
    if !is_writable(&parent) || !is_writable(&parent.join("cgroup.procs")) {
        return refuse("is not delegated to this user");
    }
    let offered = read(&parent, "cgroup.controllers")?;
    if let Some(missing) = NEEDED.iter().find(|name| !offered.split_whitespace().any(|has| has == **name)) {
        return refuse(&format!("lacks the {missing} controller"));
    }
    // Only the machine's root cgroup has no type, and only it may hold both processes and limits.
    if parent == own && parent.join("cgroup.type").exists() {
        let members = read(own, "cgroup.procs")?;
        let is_whole_container = !own.join("../cgroup.procs").exists();
        if members.lines().count() > 1 && !is_whole_container {
            return refuse("is shared with other processes");
        }
        let leaf = own.join(LEAF);
        fs::create_dir_all(&leaf).step_on("make the cgroup", &leaf)?;
        for member in members.lines() {
            match write(&leaf, "cgroup.procs", member) {
                Err(error) if error.errno() == Some(libc::ESRCH) => {}
                outcome => outcome?,
            }
        }
    }
    write(&parent, "cgroup.subtree_control", "+memory +pids")?;
    // Without it there are no weights, but every limit holds.
    let _ = write(&parent, "cgroup.subtree_control", "+cpu");
    Ok(())
}

/// Has systemd move this process to a new, delegated scope, as `systemd-run --scope` would.
fn ask_systemd() -> Result<PathBuf, String> {
    let pid = std::process::id().to_string();
    let scope = format!("selloi-{pid}.scope");
    let answer = Command::new("busctl")
        .arg(if rustix::process::geteuid().is_root() { "--system" } else { "--user" })
        .args(["--timeout=10", "call", "org.freedesktop.systemd1", "/org/freedesktop/systemd1"])
        .args(["org.freedesktop.systemd1.Manager", "StartTransientUnit", "ssa(sv)a(sa(sv))", &scope, "fail"])
        .args(["3", "PIDs", "au", "1", &pid, "Delegate", "b", "true"])
        .args(["CollectMode", "s", "inactive-or-failed", "0"])
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("systemd's busctl cannot be run ({error})"))?;
    if !answer.status.success() {
        return Err(format!("systemd gave no other ({})", String::from_utf8_lossy(&answer.stderr).trim()));
    }
    // The call returns when the job is queued, and a move between cgroups sends no signal.
    let deadline = Instant::now() + Duration::from_secs(10);
    while Instant::now() < deadline {
        match own_folder() {
            Ok(own) if own.ends_with(&scope) => return Ok(own),
            _ => std::thread::sleep(Duration::from_millis(1)),
        }
    }
    Err(format!("systemd did not start {scope}"))
}

fn unsupported(problem: String) -> Error {
    let fix = fix_or_container(
        "In a systemd service, set `Delegate=yes`. From a shell, sign in as this user over ssh or on the \
         console (not by su or sudo), or run `sudo loginctl enable-linger $USER` and export \
         XDG_RUNTIME_DIR=/run/user/$(id -u). Without systemd, have root start Selloi alone in a cgroup that \
         this user owns and that has the memory and pids controllers.",
    );
    Error::Unsupported { problem, fix }
}
