//! Claiming work under a lease, keeping it, and giving it back.

use std::time::Duration;

use selloi_feedback::Locale;
use sqlx::{FromRow, Row};

use crate::columns::{Named, micros};
use crate::database::composed;
use crate::group_commit::{Change, Group};
use crate::hub::Notice;
use crate::submissions::code_from_bytes;
use crate::{Flag, Result, Store, Time, Version, secrets};

/// After this many runs that never ended, a submission is not run again.
pub const MAX_TRIES: i64 = 3;
/// How many of one user's hand-ins run at once: two, so that the fix for an endless loop need not
/// wait for that loop.
const RUNS_PER_USER: i64 = 2;

/// What a worker can take now.
#[derive(Clone, Debug, Default)]
pub struct Appetite {
    pub worker: i64,
    pub lease: Duration,
    /// Rejudges instead of live hand-ins.
    pub background: bool,
    /// The largest memory limit that fits.
    pub memory: i64,
    /// The judges and languages that it takes; empty for all.
    pub only: Vec<String>,
    /// The judges and languages that it cannot run at present.
    pub except: Vec<String>,
    /// Whether it takes work that has been tried before and may have killed a worker.
    pub suspects: bool,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub submission_id: i64,
    /// Names this lease. A verdict is recorded only while the queue holds it.
    pub run: i64,
    pub background: bool,
    /// Including this one.
    pub tries: i64,
    pub queued: Duration,
    pub version: Version,
    pub code: String,
    pub language: Option<String>,
    pub locale: Locale,
    /// Whether more of its kind was waiting.
    pub has_followers: bool,
}

impl Store {
    pub async fn claim(&self, appetite: Appetite) -> Result<Option<Job>> {
        let run = secrets::unique_number()?;
        Ok(self.lanes.commit(run, Claim { appetite, run }).await?)
    }

    /// Extends these runs' leases. A lease that has run out stays lost.
    pub async fn renew(&self, runs: Vec<i64>, lease: Duration) -> Result<()> {
        Ok(self.lanes.commit(0, Renew { runs, lease }).await?)
    }

    /// Gives a job back without counting the try.
    pub async fn release(&self, job: &Job) -> Result<()> {
        Ok(self.lanes.commit(job.submission_id, Requeue::Run(job.run)).await.map(drop)?)
    }

    /// Puts back the work of workers that stopped renewing. Returns how much there was.
    pub async fn requeue_expired(&self) -> Result<u64> {
        Ok(self.lanes.commit(0, Requeue::Expired).await?)
    }

    /// Puts back all running work, for a process that knows itself to be the only worker.
    pub async fn requeue_all(&self) -> Result<u64> {
        Ok(self.lanes.commit(0, Requeue::All).await?)
    }

    /// How many hand-ins go before this one, or `None` if it is not waiting.
    pub async fn place_in_queue(&self, submission_id: i64) -> Result<Option<i64>> {
        let query = sqlx::query_scalar(
            "SELECT (SELECT COUNT(*) FROM queue other WHERE other.background = 0 AND other.run IS NULL
                     AND (other.turn, other.submission_id) < (own.turn, own.submission_id))
             FROM queue own WHERE submission_id = $1 AND background = 0 AND run IS NULL",
        );
        Ok(query.bind(submission_id).fetch_optional(&self.readers).await?)
    }
}

struct Claim {
    appetite: Appetite,
    run: i64,
}

impl Change for Claim {
    type Output = Option<Job>;
    // If the machine dies first, the work is simply still waiting.
    const DURABLE: bool = false;

    async fn apply(&self, group: &mut Group) -> Result<Option<Job>> {
        let (now, skip_locked) = (group.dialect.now(), group.dialect.skip_locked());
        let Appetite { worker, lease, background, memory, ref only, ref except, suspects } = self.appetite;
        // A constant, so that the planner can see which part of the index it needs.
        let kind = i64::from(background);
        // Replacing is the one exact search in a text that both databases share.
        let has = |list: &str, name: &str| format!("replace({list}, '<' || {name} || '>', '') <> {list}");
        let names =
            |list| format!("({} OR {})", has(list, "v.judge"), has(list, "COALESCE(s.language, v.language)"));
        let bracketed = |names: &[String]| names.iter().map(|name| format!("<{name}>")).collect::<String>();
        let (wanted, unwanted) = (names("$5"), names("$6"));
        // Hand-ins may pass one that does not fit. Rejudges are too many to search, and can wait.
        let (searched, only_if) = match background {
            false => ("AND v.memory <= $4", ""),
            true => (
                "",
                "AND $4 >= (SELECT memory FROM exercises e JOIN versions v ON v.id = e.version_id
                                    WHERE e.id = queue.exercise_id)",
            ),
        };
        let claimed: Option<(i64, i64, Time)> = sqlx::query_as(composed(format!(
            "UPDATE queue SET run = $1, worker = $2, lease_until = {now} + $3, tries = tries + 1,
                    version_id = (SELECT version_id FROM exercises WHERE id = queue.exercise_id)
             WHERE submission_id = (
                 SELECT submission_id FROM queue
                 WHERE run IS NULL AND background = {kind} AND (tries = 0 OR $7 = 1)
                   AND (SELECT 1 FROM submissions s
                        JOIN exercises e ON e.id = s.exercise_id JOIN versions v ON v.id = e.version_id
                        WHERE s.id = queue.submission_id {searched}
                          AND ($5 = '' OR {wanted}) AND NOT {unwanted}) = 1
                   AND (background = 1 OR {RUNS_PER_USER} > (
                        SELECT COUNT(run) FROM queue own WHERE own.user_id = queue.user_id AND own.background = 0))
                 ORDER BY turn, submission_id LIMIT 1 {skip_locked}) {only_if}
             RETURNING submission_id, tries, created_at"
        )))
        .bind(self.run)
        .bind(worker)
        .bind(micros(lease))
        .bind(memory)
        .bind(bracketed(only))
        .bind(bracketed(except))
        .bind(Flag(suspects))
        .fetch_optional(&mut *group.tx)
        .await?;
        let Some((submission_id, tries, created_at)) = claimed else { return Ok(None) };

        let row = sqlx::query(
            "SELECT v.*, s.language AS chosen_language, s.locale, c.code,
                    (SELECT submission_id FROM queue WHERE background = q.background AND run IS NULL
                     ORDER BY turn LIMIT 1) AS follower
             FROM queue q JOIN versions v ON v.id = q.version_id JOIN submissions s ON s.id = q.submission_id
             JOIN sources c ON c.submission_id = s.id WHERE q.submission_id = $1",
        )
        .bind(submission_id)
        .fetch_one(&mut *group.tx)
        .await?;
        Ok(Some(Job {
            submission_id,
            run: self.run,
            background,
            tries,
            queued: Time::now().since(created_at),
            version: Version::from_row(&row)?,
            code: code_from_bytes(row.try_get("code")?)?,
            language: row.try_get("chosen_language")?,
            locale: row.try_get::<Named<Locale>, _>("locale")?.0,
            has_followers: row.try_get::<Option<i64>, _>("follower")?.is_some(),
        }))
    }
}

struct Renew {
    runs: Vec<i64>,
    lease: Duration,
}

impl Change for Renew {
    type Output = ();
    const DURABLE: bool = false;

    async fn apply(&self, group: &mut Group) -> Result<()> {
        let now = group.dialect.now();
        for run in &self.runs {
            let sql =
                format!("UPDATE queue SET lease_until = {now} + $2 WHERE run = $1 AND lease_until > {now}");
            sqlx::query(composed(sql)).bind(run).bind(micros(self.lease)).execute(&mut *group.tx).await?;
        }
        Ok(())
    }
}

enum Requeue {
    Run(i64),
    Expired,
    All,
}

impl Change for Requeue {
    type Output = u64;
    const DURABLE: bool = false;

    async fn apply(&self, group: &mut Group) -> Result<u64> {
        let (condition, forgiven) = match self {
            Self::Run(run) => (format!("run = {run}"), 1),
            Self::Expired => (format!("run IS NOT NULL AND lease_until <= {}", group.dialect.now()), 0),
            Self::All => ("run IS NOT NULL".into(), 0),
        };
        let sql = format!(
            "UPDATE queue SET run = NULL, worker = NULL, lease_until = NULL, version_id = NULL,
                    tries = tries - {forgiven}
             WHERE submission_id IN (SELECT submission_id FROM queue WHERE {condition} {})",
            group.dialect.skip_locked()
        );
        let count =
            sqlx::query(composed(sql)).persistent(false).execute(&mut *group.tx).await?.rows_affected();
        if count > 0 {
            group.notices.push(Notice::Work);
        }
        Ok(count)
    }
}
