//! "Run with my own input": a run in the real environment that is no hand-in.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use selloi_judge::{Submission, TryOut};
use selloi_store::Version;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::admission::{Admission, Lane, Ticket};
use crate::{Judges, Worker};

/// How long a run waits for room before the student is told that the machine is busy.
const PATIENCE: Duration = Duration::from_secs(5);
/// Few enough that they can never fill the room for long runs.
const PER_SLOT: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum TryOutError {
    #[error("this user's previous run has not ended, or the machine is full")]
    Busy,
    #[error("{0}")]
    Failed(String),
}

/// These runs skip the queue, but count against the worker's slots and memory.
pub struct TryOuts {
    judges: Arc<Judges>,
    admission: Arc<Admission>,
    users: Mutex<HashSet<i64>>,
    room: tokio::sync::Semaphore,
}

impl TryOuts {
    pub fn new(worker: &Worker, judges: Arc<Judges>) -> Arc<Self> {
        let admission = worker.admission.clone();
        let room = tokio::sync::Semaphore::new(admission.slots * PER_SLOT);
        Arc::new(Self { judges, admission, users: Mutex::default(), room })
    }

    pub async fn run(
        self: Arc<Self>,
        user_id: i64,
        version: Version,
        submission: Submission,
        input: String,
    ) -> Result<TryOut, TryOutError> {
        // A task of its own, so that the run still counts after its visitor has left.
        let task = tokio::spawn(async move {
            let users = || self.users.lock().unwrap_or_else(PoisonError::into_inner);
            if !users().insert(user_id) {
                return Err(TryOutError::Busy);
            }
            let result = self.run_when_admitted(version, submission, input).await;
            users().remove(&user_id);
            result
        });
        task.await.map_err(failed)?
    }

    async fn run_when_admitted(
        &self,
        version: Version,
        submission: Submission,
        input: String,
    ) -> Result<TryOut, TryOutError> {
        let admit = async { (self.room.acquire().await, self.admit(version.memory.unsigned_abs()).await) };
        let (_room, ticket) = timeout(PATIENCE, admit).await.map_err(|_| TryOutError::Busy)?;
        let judges = self.judges.clone();
        let run = spawn_blocking(move || {
            let prepared = judges.prepared(&version).map_err(failed)?;
            judges.engine.try_out(&prepared, &submission, &input).map_err(failed)
        });
        ticket.during(run).await.map_err(failed)?
    }

    async fn admit(&self, memory: u64) -> Ticket {
        let mut load = self.admission.load.subscribe();
        let _ = load.wait_for(|load| self.admission.free_memory(load) >= memory).await;
        self.admission.admit(Lane::Short, memory, false)
    }
}

fn failed(cause: impl ToString) -> TryOutError {
    TryOutError::Failed(cause.to_string())
}
