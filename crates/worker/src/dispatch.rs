//! The worker's loop: claim whenever there is both work and room, and keep the leases alive.

use std::collections::HashSet;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use selloi_store::{Appetite, Job, Store, Time, WorkerState};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};
use tracing::Instrument;

use crate::admission::{Admission, Lane};
use crate::{Judging, machine, run};

/// A commit wakes the worker. This finds work whose notice was lost, or that a command added.
const SAFETY_NET: Duration = Duration::from_secs(1);
const RENEWALS_PER_LEASE: u32 = 5;

#[derive(Clone, Debug)]
pub struct Settings {
    /// How many short runs go at once.
    pub slots: usize,
    /// The most that the memory limits of all runs may add up to, in bytes.
    pub memory: u64,
    /// How long a silent worker keeps its work.
    pub lease: Duration,
    /// How long running hand-ins may take to finish once the worker is told to stop.
    pub grace: Duration,
    /// The judges and languages that it takes (all if empty), and those that it leaves to others.
    pub only: Vec<String>,
    pub except: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            slots: machine::cores(),
            memory: machine::memory().map_or(1 << 30, |memory| memory / 4 * 3),
            lease: Duration::from_secs(15),
            grace: Duration::from_secs(60),
            only: Vec::new(),
            except: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Working,
    /// Hand-ins finish, and rejudges go back to the queue.
    Finishing,
    /// Everything goes back.
    Stopped,
}

/// What another claim would find. Asking in vain would take time from the submission that runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prospect {
    Likely,
    /// Nothing that can start now, though the end of a run may change that.
    Blocked,
    Empty,
}

impl Prospect {
    fn after_a_run(self) -> Self {
        if self == Self::Empty { self } else { Self::Likely }
    }
}

pub struct Worker {
    pub(crate) store: Store,
    pub(crate) judges: Arc<dyn Judging>,
    pub(crate) admission: Arc<Admission>,
    pub(crate) settings: Settings,
    pub(crate) phase: watch::Sender<Phase>,
    /// Changes when a job has left the queue, which may let its user's next one start.
    pub(crate) ended: watch::Sender<()>,
    leases: Mutex<HashSet<i64>>,
    declined: Mutex<HashSet<String>>,
}

impl Worker {
    pub fn new(store: Store, judges: Arc<dyn Judging>, settings: Settings) -> Arc<Self> {
        Arc::new(Self {
            store,
            judges,
            admission: Admission::new(settings.slots, settings.memory),
            settings,
            phase: watch::Sender::new(Phase::Working),
            ended: watch::Sender::new(()),
            leases: Mutex::default(),
            declined: Mutex::default(),
        })
    }

    /// Judges until [`Worker::stop`], then finishes the hand-ins that it has begun.
    pub async fn run(self: Arc<Self>) {
        let work = async {
            let mut runs = JoinSet::new();
            self.dispatch(&mut runs).await;
            let _ = timeout(self.settings.grace, async { while runs.join_next().await.is_some() {} }).await;
            self.phase.send_replace(Phase::Stopped);
            // Giving work back needs the database. Without it, the leases run out instead.
            let _ = timeout(SAFETY_NET * 3, async { while runs.join_next().await.is_some() {} }).await;
        };
        tokio::select! {
            () = work => {}
            never = self.keep_leases() => match never {},
        }
        let _ = timeout(SAFETY_NET, self.store.report_worker(self.state(), self.settings.lease)).await;
    }

    pub fn stop(&self) {
        self.phase.send_modify(|phase| *phase = Phase::Finishing.max(*phase));
    }

    /// The judges and languages that it cannot run at present, and so leaves to other workers.
    pub fn declined(&self) -> MutexGuard<'_, HashSet<String>> {
        self.declined.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn leases(&self) -> MutexGuard<'_, HashSet<i64>> {
        self.leases.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn dispatch(self: &Arc<Self>, runs: &mut JoinSet<()>) {
        let (mut arrivals, mut ended) = (self.store.work_arrivals(), self.ended.subscribe());
        let (mut load, mut phase) = (self.admission.load.subscribe(), self.phase.subscribe());
        let mut safety_net = interval(SAFETY_NET);
        safety_net.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let [mut live, mut background] = [Prospect::Likely; 2];
        let mut heard = 0;
        while *phase.borrow_and_update() == Phase::Working {
            while runs.try_join_next().is_some() {}
            let now = *load.borrow_and_update();
            let appetite = |background, memory| self.appetite(background, memory, now.takes_suspects());
            if let Some(memory) = self.admission.room_for_live(&now).filter(|_| live == Prospect::Likely) {
                live = self.claim(appetite(false, memory), runs).await;
            } else if let Some(memory) = self.admission.room_for_background(&now)
                && background == Prospect::Likely
                && !arrivals.has_changed().unwrap_or(false)
            {
                background = self.claim(appetite(true, memory), runs).await;
            } else {
                tokio::select! {
                    _ = arrivals.changed() => {
                        live = Prospect::Likely;
                        let count = *arrivals.borrow();
                        if std::mem::replace(&mut heard, count) != count {
                            background = Prospect::Likely;
                        }
                    }
                    _ = ended.changed() => [live, background] = [live, background].map(Prospect::after_a_run),
                    _ = safety_net.tick() => [live, background] = [Prospect::Likely; 2],
                    _ = load.changed() => {}
                    _ = phase.changed() => {}
                }
            }
        }
    }

    fn appetite(&self, background: bool, memory: u64, suspects: bool) -> Appetite {
        let Settings { lease, only, mut except, .. } = self.settings.clone();
        except.extend(self.declined().iter().cloned());
        let memory = memory.try_into().unwrap_or(i64::MAX);
        Appetite { worker: self.store.process_id(), lease, background, memory, only, except, suspects }
    }

    async fn claim(self: &Arc<Self>, appetite: Appetite, runs: &mut JoinSet<()>) -> Prospect {
        let claimed = self.store.claim(appetite).await;
        let claimed = claimed.inspect_err(|error| tracing::warn!(%error, "cannot claim work"));
        let Ok(Some(job)) = claimed else { return Prospect::Blocked };
        let prospect = if job.has_followers { Prospect::Likely } else { Prospect::Empty };
        self.start(job, runs);
        prospect
    }

    fn start(self: &Arc<Self>, job: Job, runs: &mut JoinSet<()>) {
        let lane = if job.background { Lane::Background } else { Lane::Short };
        let ticket = self.admission.admit(lane, job.version.memory.unsigned_abs(), job.tries > 1);
        let span = tracing::error_span!("submission", submission = job.submission_id);
        runs.spawn(run::to_the_end(self.clone(), job, ticket).instrument(span));
    }

    async fn keep_leases(&self) -> Infallible {
        loop {
            if let Err(error) = self.heartbeat().await {
                tracing::warn!(%error, "cannot renew leases");
            }
            sleep(self.settings.lease / RENEWALS_PER_LEASE).await;
        }
    }

    async fn heartbeat(&self) -> selloi_store::Result<()> {
        let leases = self.leases().iter().copied().collect();
        self.store.renew(leases, self.settings.lease).await?;
        let count = self.store.requeue_expired().await?;
        if count > 0 {
            tracing::warn!(count, "took back submissions whose worker fell silent");
        }
        self.store.report_worker(self.state(), self.settings.lease).await
    }

    fn state(&self) -> WorkerState {
        let load = *self.admission.load.borrow();
        let state = match *self.phase.borrow() {
            Phase::Working if load.runs() == 0 => "idle",
            Phase::Working => "busy",
            Phase::Finishing => "finishing",
            Phase::Stopped => "stopped",
        };
        let bytes = |amount: u64| amount.try_into().unwrap_or(i64::MAX);
        WorkerState {
            id: self.store.process_id(),
            name: machine::name(),
            state: state.into(),
            slots: self.admission.slots as i64,
            running: load.runs() as i64,
            memory_budget: bytes(self.admission.budget),
            memory_reserved: bytes(load.memory()),
            memory_resident: bytes(machine::resident_memory()),
            seen_at: Time::now(),
        }
    }
}
