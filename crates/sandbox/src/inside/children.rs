//! Waiting for a request and for children at once, as both the launcher and an init do.

use std::mem::MaybeUninit;
use std::os::fd::{FromRawFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::process::{WaitOptions, wait};

use crate::error::{Result, Step, checked};
use crate::wire::Channel;

/// Readable when a child of the process that polls it has ended, so an init uses the launcher's.
pub struct Children(OwnedFd);

impl Children {
    pub fn watch() -> Result<Self> {
        block_signal(true);
        // SAFETY: the set is initialised and outlives the call.
        let made = unsafe { libc::signalfd(-1, &signals(true), libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) };
        checked(made).step("watch for children")?;
        // SAFETY: the call succeeded, so this is a new descriptor that nothing else owns.
        Ok(Self(unsafe { OwnedFd::from_raw_fd(made) }))
    }

    /// Sleeps until a child ends or the channel is readable, and says whether it is.
    pub fn sleep(&self, channel: &Channel) -> Result<bool> {
        let mut watched = [PollFd::new(&channel.0, PollFlags::IN), PollFd::new(&self.0, PollFlags::IN)];
        retry_on_intr(|| poll(&mut watched, None)).step("wait for a request")?;
        if !watched[1].revents().is_empty() {
            let _ = rustix::io::read(&self.0, &mut [0; size_of::<libc::signalfd_siginfo>()]);
        }
        Ok(!watched[0].revents().is_empty())
    }
}

/// The id and wait status of each child that has ended; with `all`, waits until none is left.
pub fn reap(all: bool) -> impl Iterator<Item = (i32, i32)> {
    // __WALL: an orphan may have been cloned with another signal than SIGCHLD.
    let any_kind = WaitOptions::from_bits_retain(libc::__WALL as u32);
    let options = if all { any_kind } else { any_kind | WaitOptions::NOHANG };
    std::iter::from_fn(move || retry_on_intr(|| wait(options)).ok().flatten())
        .map(|(pid, status)| (pid.as_raw_nonzero().get(), status.as_raw()))
}

/// Sets the signal mask to SIGCHLD alone, or to nothing.
pub fn block_signal(blocked: bool) {
    // SAFETY: the set is initialised and outlives the call; the old one is not asked for.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &signals(blocked), std::ptr::null_mut()) };
}

fn signals(with_child: bool) -> libc::sigset_t {
    let mut set = MaybeUninit::zeroed();
    // SAFETY: a sigset_t is an array of integers, for which all zeroes is the valid, empty set.
    unsafe {
        if with_child {
            libc::sigaddset(set.as_mut_ptr(), libc::SIGCHLD);
        }
        set.assume_init()
    }
}
