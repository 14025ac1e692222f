//! Things made ahead of need: sandboxes, with whatever runtime should be waiting in them.

use std::cell::Cell;
use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const IDLE: Duration = Duration::from_secs(15 * 60);

thread_local! {
    static WARMING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this is a pool's own thread. Its sandboxes get only spare processor time, until another
/// thread uses them.
pub(crate) fn is_warming() -> bool {
    WARMING.get()
}

/// A pool that goes unused empties itself.
pub struct Pool<T, E = crate::Error>(Arc<Shared<T, E>>);

struct Shared<T, E> {
    size: usize,
    make: Box<dyn Fn() -> Result<T, E> + Send + Sync>,
    state: Mutex<State<T>>,
    changed: Condvar,
}

struct State<T> {
    waiting: VecDeque<T>,
    idle: Duration,
    last_use: Instant,
    wanted: bool,
    has_thread: bool,
    closed: bool,
}

impl<T: Send + 'static, E: Display + 'static> Pool<T, E> {
    /// Starts empty: see [`refill`](Self::refill).
    pub fn new(size: usize, make: impl Fn() -> Result<T, E> + Send + Sync + 'static) -> Self {
        let state = Mutex::new(State {
            waiting: VecDeque::new(),
            idle: IDLE,
            last_use: Instant::now(),
            wanted: false,
            has_thread: false,
            closed: false,
        });
        Self(Arc::new(Shared { size, make: Box::new(make), state, changed: Condvar::new() }))
    }

    /// Sets how long the pool may go unused before it empties, instead of 15 minutes.
    pub fn emptying_after(self, idle: Duration) -> Self {
        self.0.state().idle = idle;
        self
    }

    /// The one that has waited longest, or else one made now.
    pub fn take(&self) -> Result<T, E> {
        let mut state = self.0.state();
        state.last_use = Instant::now();
        let waiting = state.waiting.pop_front();
        drop(state);
        waiting.map_or_else(&self.0.make, Ok)
    }

    /// Fills the pool in the background.
    pub fn refill(&self) {
        let mut state = self.0.state();
        state.wanted = true;
        self.tend(&mut state);
    }

    /// Gives back something that has run no student's code, such as a compile server. It is the next to
    /// be taken, since use has warmed it; in a full pool, the last in line makes room.
    pub fn put(&self, reusable: T) {
        let mut state = self.0.state();
        state.waiting.push_front(reusable);
        state.waiting.truncate(self.0.size);
        self.tend(&mut state);
    }

    fn tend(&self, state: &mut State<T>) {
        state.last_use = Instant::now();
        if !state.has_thread && self.0.size > 0 {
            let shared = Arc::clone(&self.0);
            let thread = std::thread::Builder::new().name("sandbox-pool".into());
            state.has_thread = thread.spawn(move || shared.keep_filled()).is_ok();
        }
        if state.wanted {
            self.0.changed.notify_one();
        }
    }

    pub fn waiting(&self) -> usize {
        self.0.state().waiting.len()
    }
}

impl<T, E> Shared<T, E> {
    fn state(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T, E: Display> Shared<T, E> {
    fn keep_filled(&self) {
        WARMING.set(true);
        let mut state = self.state();
        while let Some(left) = state.idle.checked_sub(state.last_use.elapsed()).filter(|_| !state.closed) {
            state.wanted &= state.waiting.len() < self.size;
            if !state.wanted {
                state = self.changed.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0;
                continue;
            }
            drop(state);
            let made = (self.make)();
            state = self.state();
            match made {
                Ok(made) => state.waiting.push_back(made),
                Err(error) => {
                    // The next taker makes its own, and gets the error if it lasts.
                    tracing::warn!("could not prepare a sandbox: {error}");
                    state.wanted = false;
                }
            }
        }
        state.has_thread = false;
        state.waiting.clear();
    }
}

impl<T, E> Drop for Pool<T, E> {
    fn drop(&mut self) {
        self.0.state().closed = true;
        self.0.changed.notify_one();
    }
}
