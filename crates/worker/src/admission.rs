//! How much runs at once, by cores and by memory.
//!
//! A run starts in one of a few slots. If it turns out long, the sandbox lowers its CPU weight and
//! it leaves its slot, so endless loops delay short runs only briefly. Rejudges never take a slot.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

/// When the sandbox lowers a run's weight.
const LONG_AFTER: Duration = Duration::from_millis(150);
/// Past this many long runs for each slot, the machine is full and they keep their slots.
const LONG_RUNS_PER_SLOT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Short,
    Long,
    Background,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Load {
    runs: [usize; 3],
    memory: [u64; 3],
    /// Runs of work that may have killed a worker before.
    suspects: usize,
}

impl Load {
    pub fn runs(&self) -> usize {
        self.runs.iter().sum()
    }

    pub fn memory(&self) -> u64 {
        self.memory.iter().sum()
    }

    /// Suspects never run together, or one that kills workers would use up the others' tries.
    pub fn takes_suspects(&self) -> bool {
        self.suspects == 0
    }

    fn count(&self, lane: Lane) -> usize {
        self.runs[lane as usize]
    }

    fn add(&mut self, lane: Lane, memory: u64) {
        self.runs[lane as usize] += 1;
        self.memory[lane as usize] += memory;
    }

    fn remove(&mut self, lane: Lane, memory: u64) {
        self.runs[lane as usize] -= 1;
        self.memory[lane as usize] -= memory;
    }
}

pub struct Admission {
    pub slots: usize,
    pub budget: u64,
    pub load: watch::Sender<Load>,
}

impl Admission {
    pub fn new(slots: usize, budget: u64) -> Arc<Self> {
        Arc::new(Self { slots, budget, load: watch::Sender::default() })
    }

    /// The memory that a live run may ask for, if a slot is free.
    pub fn room_for_live(&self, load: &Load) -> Option<u64> {
        (load.count(Lane::Short) < self.slots).then(|| self.free_memory(load))
    }

    /// Alone, a live run may ask for anything, or the largest would never be judged.
    pub fn free_memory(&self, load: &Load) -> u64 {
        let alone = load.runs() == load.count(Lane::Background);
        if alone { u64::MAX } else { self.budget.saturating_sub(load.memory()) }
    }

    /// Rejudges get half of the slots' number and half of the memory.
    pub fn room_for_background(&self, load: &Load) -> Option<u64> {
        if load.runs() == 0 {
            return Some(u64::MAX);
        }
        let own_share = (self.budget / 2).saturating_sub(load.memory[Lane::Background as usize]);
        let fits =
            load.count(Lane::Background) < self.slots.div_ceil(2) && load.count(Lane::Short) < self.slots;
        fits.then(|| own_share.min(self.budget.saturating_sub(load.memory())))
    }

    pub fn admit(self: &Arc<Self>, lane: Lane, memory: u64, suspect: bool) -> Ticket {
        self.load.send_modify(|load| {
            load.add(lane, memory);
            load.suspects += usize::from(suspect);
        });
        Ticket { admission: self.clone(), lane, memory, suspect }
    }
}

/// A run's share of the machine, until it is dropped.
pub struct Ticket {
    admission: Arc<Admission>,
    lane: Lane,
    memory: u64,
    suspect: bool,
}

impl Ticket {
    /// Holds the share while `run` lasts, and gives up the slot if that is long.
    pub async fn during<T>(mut self, run: impl Future<Output = T>) -> T {
        let mut run = std::pin::pin!(run);
        tokio::select! {
            result = &mut run => result,
            () = self.leave_slot_when_long() => run.await,
        }
    }

    async fn leave_slot_when_long(&mut self) {
        if self.lane != Lane::Short {
            return;
        }
        tokio::time::sleep(LONG_AFTER).await;
        let mut changes = self.admission.load.subscribe();
        let leave = |load: &mut Load| {
            let room = load.count(Lane::Long) < self.admission.slots * LONG_RUNS_PER_SLOT;
            if room {
                load.remove(Lane::Short, self.memory);
                load.add(Lane::Long, self.memory);
            }
            room
        };
        while !self.admission.load.send_if_modified(leave) {
            let _ = changes.changed().await;
        }
        self.lane = Lane::Long;
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.admission.load.send_modify(|load| {
            load.remove(self.lane, self.memory);
            load.suspects -= usize::from(self.suspect);
        });
    }
}
