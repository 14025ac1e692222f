//! How long hand-ins waited, how deep the queue is, and what the workers are doing.

use std::time::Duration;

use crate::columns::{micros, without_nul};
use crate::database::composed;
use crate::group_commit::{Change, Group};
use crate::{Result, Store, Time};

/// A worker that has been silent for this long is no longer listed.
const FORGOTTEN: Duration = Duration::from_secs(600);

/// One live hand-in's waits, in microseconds.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Waits {
    pub created_at: Time,
    pub judge: String,
    pub language: String,
    pub queued: i64,
    pub preparing: i64,
    pub running: i64,
    pub recording: Option<i64>,
    pub cleaning: Option<i64>,
    /// From the key press to the painted verdict. Only browsers report it.
    pub on_screen: Option<i64>,
    /// How many hand-ins were waiting when it came.
    pub depth: i64,
}

#[derive(Clone, Debug)]
pub struct WaitSample {
    /// In order of time.
    pub waits: Vec<Waits>,
    /// How many hand-ins they stand for.
    pub total: i64,
}

#[derive(Clone, Copy, Debug, sqlx::FromRow)]
pub struct QueueDepth {
    pub waiting: i64,
    pub running: i64,
    /// Rejudges, waiting or running.
    pub background: i64,
    /// When the hand-in came that has waited longest.
    pub oldest: Option<Time>,
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct WorkerState {
    pub id: i64,
    pub name: String,
    /// One of idle, busy, finishing, stopped and silent.
    pub state: String,
    pub slots: i64,
    pub running: i64,
    /// In bytes: what it may promise to submissions, what it has promised, and its own size.
    pub memory_budget: i64,
    pub memory_reserved: i64,
    pub memory_resident: i64,
    pub seen_at: Time,
}

impl Store {
    /// Adds the waits that end after the verdict is stored.
    pub async fn note_aftermath(
        &self,
        submission_id: i64,
        recording: Duration,
        cleaning: Option<Duration>,
    ) -> Result<()> {
        let change =
            Aftermath { submission_id, recording: micros(recording), cleaning: cleaning.map(micros) };
        Ok(self.lanes.commit(submission_id, change).await?)
    }

    /// Notes the time from key press to painted verdict, once, for a hand-in of this user.
    pub async fn note_on_screen(&self, submission_id: i64, user_id: i64, after: Duration) -> Result<()> {
        Ok(self
            .lanes
            .commit(submission_id, OnScreen { submission_id, user_id, after: micros(after) })
            .await?)
    }

    /// The waits since then: all of them, or an even sample of about `at_most`.
    pub async fn waits(&self, since: Time, at_most: i64) -> Result<WaitSample> {
        let count = sqlx::query_scalar("SELECT COUNT(*) FROM waits WHERE created_at >= $1");
        let total: i64 = count.bind(since).fetch_one(&self.readers).await?;
        let sample = sqlx::query_as(
            "SELECT * FROM waits WHERE created_at >= $1 AND submission_id % $2 = 0 ORDER BY created_at",
        );
        let waits =
            sample.bind(since).bind((total - 1).max(0) / at_most + 1).fetch_all(&self.readers).await?;
        Ok(WaitSample { waits, total })
    }

    pub async fn queue_depth(&self) -> Result<QueueDepth> {
        let query = sqlx::query_as(
            "SELECT COUNT(*) FILTER (WHERE background = 0 AND run IS NULL) AS waiting,
                    COUNT(run) FILTER (WHERE background = 0) AS running,
                    COUNT(*) FILTER (WHERE background = 1) AS background,
                    MIN(created_at) FILTER (WHERE background = 0 AND run IS NULL) AS oldest
             FROM queue",
        );
        Ok(query.fetch_one(&self.readers).await?)
    }

    /// Names this process among those that share the database.
    pub fn process_id(&self) -> i64 {
        self.hub.process
    }

    /// The worker counts as silent if it does not report again within `lease`.
    pub async fn report_worker(&self, state: WorkerState, lease: Duration) -> Result<()> {
        Ok(self.lanes.commit(0, Report(state, lease)).await?)
    }

    pub async fn workers(&self) -> Result<Vec<WorkerState>> {
        let query = sqlx::query_as(composed(format!(
            "SELECT id, name, slots, running, memory_budget, memory_reserved, memory_resident, seen_at,
                    CASE WHEN state <> 'stopped' AND silent_at < {} THEN 'silent' ELSE state END AS state
             FROM workers WHERE seen_at > $1 ORDER BY name",
            self.dialect().now()
        )));
        Ok(query.bind(Time::now().minus(FORGOTTEN)).fetch_all(&self.readers).await?)
    }
}

struct Aftermath {
    submission_id: i64,
    recording: i64,
    cleaning: Option<i64>,
}

impl Change for Aftermath {
    type Output = ();
    const DURABLE: bool = false;

    async fn apply(&self, group: &mut Group) -> Result<()> {
        let update = sqlx::query("UPDATE waits SET recording = $2, cleaning = $3 WHERE submission_id = $1");
        update
            .bind(self.submission_id)
            .bind(self.recording)
            .bind(self.cleaning)
            .execute(&mut *group.tx)
            .await?;
        Ok(())
    }
}

struct OnScreen {
    submission_id: i64,
    user_id: i64,
    after: i64,
}

impl Change for OnScreen {
    type Output = ();
    const DURABLE: bool = false;

    async fn apply(&self, group: &mut Group) -> Result<()> {
        let update = sqlx::query(
            "UPDATE waits SET on_screen = $3 WHERE submission_id = $1 AND on_screen IS NULL
             AND $2 = (SELECT user_id FROM submissions WHERE id = $1)",
        );
        update.bind(self.submission_id).bind(self.user_id).bind(self.after).execute(&mut *group.tx).await?;
        Ok(())
    }
}

struct Report(WorkerState, Duration);

impl Change for Report {
    type Output = ();
    const DURABLE: bool = false;

    async fn apply(&self, group: &mut Group) -> Result<()> {
        let (Report(worker, lease), now) = (self, group.dialect.now());
        // In a container, a restarted worker has the name of the one before.
        sqlx::query(composed(format!("DELETE FROM workers WHERE name = $1 OR silent_at < {now} - $2")))
            .bind(without_nul(&worker.name))
            .bind(micros(FORGOTTEN))
            .execute(&mut *group.tx)
            .await?;
        sqlx::query(composed(format!(
            "INSERT INTO workers VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, {now} + $10)"
        )))
        .bind(worker.id)
        .bind(without_nul(&worker.name))
        .bind(worker.state.as_str())
        .bind(worker.slots)
        .bind(worker.running)
        .bind(worker.memory_budget)
        .bind(worker.memory_reserved)
        .bind(worker.memory_resident)
        .bind(worker.seen_at)
        .bind(micros(*lease))
        .execute(&mut *group.tx)
        .await?;
        Ok(())
    }
}
