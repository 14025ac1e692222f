//! Forks an init with its cgroups for each request, and removes those when it has ended.

use std::collections::HashMap;
use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::path::Path;

use rustix::fs::Mode;
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, setrlimit};

use super::children::{Children, reap};
use super::programs::Slots;
use super::{filter, init};
use crate::cgroup;
use crate::error::{Result, Step, checked};
use crate::wire::{Channel, Launch};

pub fn run() -> Result<()> {
    // SAFETY: main never runs, so nothing owns a descriptor above 2.
    let closed = checked(unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) });
    let slots = Slots::reserve()?;
    let channel =
        Channel(rustix::io::fcntl_dupfd_cloexec(rustix::stdio::stdin(), 0).step("take stdin")?.into());
    rustix::stdio::dup2_stdin(rustix::stdio::stdout()).step("close stdin")?;
    let children = Children::watch()?;
    // A failure is told to whoever asks for a sandbox.
    let prepared = closed
        .step("close inherited descriptors")
        .and_then(|_| forget_inheritance())
        .and_then(|()| filter::install_outer());

    let mut inits = HashMap::new();
    while let Ok(has_request) = children.sleep(&channel) {
        if has_request {
            let Ok((Launch { cgroups, start_in }, mut descriptors)) = channel.receive() else { break };
            let Some(socket) = descriptors.pop() else { break };
            let forked = prepared.clone().and_then(|inner| {
                cgroup::make(&cgroups)?;
                Ok((fork(start_in.as_deref())?, inner))
            });
            let answer = match forked {
                Ok((None, inner)) => {
                    drop(channel);
                    super::exit(init::run(Channel(socket.into()), &children, slots, inner));
                }
                Ok((Some((pid, pidfd)), _)) => {
                    inits.insert(pid, cgroups);
                    Ok((pid, vec![pidfd]))
                }
                Err(error) => {
                    cgroup::remove(&cgroups);
                    Err(error)
                }
            };
            if channel.answer(answer).is_err() {
                break;
            }
        }
        reap(false).filter_map(|(pid, _)| inits.remove(&pid)).for_each(|cgroups| cgroup::remove(&cgroups));
    }
    // The supervisor has ended. These ids are still ours, as they have not been reaped.
    for pid in inits.keys().filter_map(|&pid| Pid::from_raw(pid)) {
        let _ = kill_process(pid, Signal::KILL);
    }
    reap(true).filter_map(|(pid, _)| inits.remove(&pid)).for_each(|cgroups| cgroup::remove(&cgroups));
    Ok(())
}

/// Programs must behave the same however Selloi was started.
fn forget_inheritance() -> Result<()> {
    // Leaves the terminal, which also keeps Ctrl+C from ending us before we have cleaned up.
    rustix::process::setsid().step("start a session")?;
    rustix::process::umask(Mode::from_raw_mode(0o022));
    let _ = rustix::thread::set_name(c"selloi-launcher");
    for signal in 1..=libc::SIGRTMAX() {
        // SAFETY: the default action involves no handler of ours. Numbers that cannot be set just fail.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    // A core limit of one byte is the kernel's sign not to start a piped core handler either.
    for (resource, soft, hard) in [
        (Resource::Core, 1, Some(1)),
        (Resource::Nofile, 4096, Some(4096)),
        (Resource::Stack, 8 << 20, None),
        (Resource::Rtprio, 0, Some(0)),
    ] {
        let maximum = [getrlimit(resource).maximum, hard].into_iter().flatten().min();
        let current = Some(maximum.map_or(soft, |maximum| maximum.min(soft)));
        setrlimit(resource, Rlimit { current, maximum }).step("set a resource limit")?;
    }
    Ok(())
}

/// The kernel's `struct clone_args`.
#[repr(C)]
#[derive(Default)]
struct CloneArguments {
    flags: u64,
    pidfd: u64,
    child_tid: u64,
    parent_tid: u64,
    exit_signal: u64,
    stack: u64,
    stack_size: u64,
    tls: u64,
    set_tid: u64,
    set_tid_size: u64,
    cgroup: u64,
}

/// Returns `None` in the child. The child makes the costlier namespaces itself, in its own cgroup, so
/// that the launcher is soon free again.
fn fork(cgroup: Option<&Path>) -> Result<Option<(i32, OwnedFd)>> {
    const CLONE_INTO_CGROUP: u64 = 1 << 33;
    let cgroup = cgroup.map(|folder| File::open(folder).step_on("open", folder)).transpose()?;
    let mut pidfd: libc::c_int = -1;
    let arguments = CloneArguments {
        flags: (libc::CLONE_NEWUSER | libc::CLONE_NEWPID | libc::CLONE_PIDFD) as u64
            | cgroup.as_ref().map_or(0, |_| CLONE_INTO_CGROUP),
        pidfd: (&raw mut pidfd).expose_provenance() as u64,
        exit_signal: libc::SIGCHLD as u64,
        cgroup: cgroup.as_ref().map_or(0, |folder| folder.as_raw_fd() as u64),
        ..CloneArguments::default()
    };
    // SAFETY: without CLONE_VM this is a fork, and with one thread no lock is held in the copy. glibc's
    // note of the thread id goes stale in the child, which matters only to threads; it starts none.
    let pid = checked(unsafe {
        libc::syscall(libc::SYS_clone3, &raw const arguments, size_of::<CloneArguments>())
    })
    .step("make a user namespace")?;
    // SAFETY: in the parent, the kernel has stored a new descriptor that nothing else owns.
    Ok((pid != 0).then(|| (pid as i32, unsafe { OwnedFd::from_raw_fd(pidfd) })))
}
