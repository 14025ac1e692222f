//! Measures how long sandboxes take to end, which nothing else waits for.

use std::cell::RefCell;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Keeps one process that the kernel cannot end from holding up whoever measures.
const PATIENCE: Timespec = Timespec { tv_sec: 30, tv_nsec: 0 };

thread_local! {
    static NOTED: RefCell<Option<Cleanup>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub struct Cleanup {
    /// The pidfds of their inits.
    ending: Vec<OwnedFd>,
    last_drop: Option<Instant>,
}

/// Also returns the sandboxes that this thread dropped during `work`.
pub fn with_cleanup<T>(work: impl FnOnce() -> T) -> (T, Cleanup) {
    let outer = NOTED.replace(Some(Cleanup::default()));
    let result = work();
    (result, NOTED.replace(outer).unwrap_or_default())
}

pub(crate) fn note(init: &OwnedFd) {
    // The thread itself may be ending.
    let _ = NOTED.try_with(|noted| {
        if let Some(cleanup) = noted.borrow_mut().as_mut() {
            cleanup.ending.extend(init.try_clone());
            cleanup.last_drop = Some(Instant::now());
        }
    });
}

impl Cleanup {
    /// Blocks until their processes, memory and files are gone, and returns the time since the last drop.
    pub fn wait(self) -> Duration {
        for init in &self.ending {
            let _ =
                rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(init, PollFlags::IN)], Some(&PATIENCE)));
        }
        self.last_drop.map_or(Duration::ZERO, |dropped| dropped.elapsed())
    }
}
