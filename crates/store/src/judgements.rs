//! Recording verdicts and reading them back.

use std::time::Duration;

use selloi_feedback::{Annotation, Feedback, Status};

use crate::columns::{Named, micros, without_nul};
use crate::database::{Dialect, composed};
use crate::group_commit::{Change, Group};
use crate::hub::{Activity, Notice};
use crate::{Error, Flag, Job, Result, State, Store, Time};

const LONGEST_SUMMARY: usize = 255;

/// A stored verdict. The feedback is unfiltered: it holds what only staff may see.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub id: i64,
    pub feedback: Feedback,
    /// The versions of the exercise and of an external judge that gave it.
    pub version_id: Option<i64>,
    pub judge_version: Option<String>,
    pub created_at: Time,
}

/// What a worker has to say about a job.
pub struct Verdict<'a> {
    pub feedback: &'a Feedback,
    pub judge_version: Option<&'a str>,
    pub preparing: Duration,
    pub running: Duration,
    /// How long streams should wait for a slow linter's notes.
    pub notes_within: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    As {
        judgement_id: i64,
    },
    /// Another run decides.
    LeaseLost,
}

#[derive(sqlx::FromRow)]
struct Stored {
    version_id: Option<i64>,
    judge_version: Option<String>,
    created_at: Time,
    notes_due: Option<Time>,
    late_notes: Option<String>,
    feedback: Vec<u8>,
}

type Notes = Option<Vec<Annotation>>;

impl Store {
    /// With any late notes among its annotations.
    pub async fn judgement(&self, judgement_id: i64) -> Result<Judgement> {
        let (mut judgement, notes, _) = self.judgement_and_notes(judgement_id).await?;
        judgement.feedback.annotations.extend(notes.into_iter().flatten());
        Ok(judgement)
    }

    pub(crate) async fn judgement_and_notes(&self, id: i64) -> Result<(Judgement, Notes, Option<Time>)> {
        let query = sqlx::query_as("SELECT * FROM judgements WHERE id = $1");
        let Stored { version_id, judge_version, created_at, notes_due, late_notes, feedback } =
            query.bind(id).fetch_one(&self.readers).await?;
        let judgement =
            Judgement { id, feedback: unpack_feedback(&feedback)?, version_id, judge_version, created_at };
        Ok((judgement, parse_notes(late_notes)?, notes_due))
    }

    pub(crate) async fn late_notes(&self, judgement_id: i64) -> Result<(Notes, Option<Time>)> {
        let query = sqlx::query_as("SELECT late_notes, notes_due FROM judgements WHERE id = $1");
        let (notes, due) = query.bind(judgement_id).fetch_one(&self.readers).await?;
        Ok((parse_notes(notes)?, due))
    }

    /// Makes this the current verdict and ends the job, if its lease is alive. Safe to repeat.
    pub async fn record(&self, job: &Job, verdict: &Verdict<'_>) -> Result<Recorded> {
        let record = Record {
            entry: Entry {
                run: Some(job.run),
                version_id: Some(job.version.id),
                judge_version: verdict.judge_version.map(String::from),
                notes_due: verdict.notes_within.map(|within| Time::now().plus(within)),
                ..Entry::new(job.submission_id, verdict.feedback)?
            },
            judge: job.version.judge.clone(),
            language: job.language.clone().unwrap_or_else(|| job.version.language.clone()),
            waits: [job.queued, verdict.preparing, verdict.running].map(micros),
        };
        Ok(self.lanes.commit(job.submission_id, record).await?)
    }

    pub async fn record_late_notes(&self, job: &Job, judgement_id: i64, notes: &[Annotation]) -> Result<()> {
        let change =
            LateNotes { submission_id: job.submission_id, judgement_id, json: serde_json::to_string(notes)? };
        Ok(self.lanes.commit(job.submission_id, change).await?)
    }

    /// Withdraws a hand-in that has not started, and returns whether that was in time. Its state
    /// becomes `Cancelled`, and its feedback is empty but for this summary.
    pub async fn cancel(&self, submission_id: i64, summary: &str) -> Result<bool> {
        let feedback = Feedback { status: Status::Wrong, description: summary.into(), ..Feedback::default() };
        let entry = Entry { status: State::Cancelled, ..Entry::new(submission_id, &feedback)? };
        Ok(self.lanes.commit(submission_id, Cancel(entry)).await?)
    }
}

pub(crate) fn unpack_feedback(packed: &[u8]) -> Result<Feedback> {
    Ok(serde_json::from_slice(&zstd::decode_all(packed).map_err(Error::corrupt)?)?)
}

fn parse_notes(json: Option<String>) -> Result<Notes> {
    Ok(json.as_deref().map(serde_json::from_str).transpose()?)
}

/// A verdict in the form in which it is written, made before the transaction begins.
struct Entry {
    submission_id: i64,
    run: Option<i64>,
    version_id: Option<i64>,
    judge_version: Option<String>,
    notes_due: Option<Time>,
    status: State,
    accepted: bool,
    summary: String,
    packed: Vec<u8>,
}

impl Entry {
    fn new(submission_id: i64, feedback: &Feedback) -> Result<Self> {
        let summary = &feedback.description[..feedback.description.floor_char_boundary(LONGEST_SUMMARY)];
        Ok(Self {
            submission_id,
            run: None,
            version_id: None,
            judge_version: None,
            notes_due: None,
            status: State::Judged(feedback.status),
            accepted: feedback.accepted,
            summary: without_nul(summary),
            packed: zstd::bulk::compress(&serde_json::to_vec(feedback)?, 1).map_err(Error::corrupt)?,
        })
    }

    /// The caller has removed the submission's queue row, which is the right to do this.
    async fn set_current(&self, group: &mut Group, rejudge_id: Option<i64>) -> Result<i64> {
        let judgement_id: i64 = sqlx::query_scalar(
            "INSERT INTO judgements (submission_id, run, version_id, judge_version, rejudge_id, previous_status,
                                     status, created_at, notes_due, feedback)
             SELECT id, $2, $3, $4, $5, NULLIF(status, 'queued'), $6, $7, $8, $9 FROM submissions WHERE id = $1
             RETURNING id",
        )
        .bind(self.submission_id)
        .bind(self.run)
        .bind(self.version_id)
        .bind(self.judge_version.as_deref())
        .bind(rejudge_id)
        .bind(Named(self.status))
        .bind(Time::now())
        .bind(self.notes_due)
        .bind(self.packed.as_slice())
        .fetch_one(&mut *group.tx)
        .await?;
        let activity: Activity = sqlx::query_as(
            "UPDATE submissions SET judgement_id = $2, status = $3, accepted = $4, summary = $5 WHERE id = $1
             RETURNING id AS submission_id, user_id, exercise_id, course_id",
        )
        .bind(self.submission_id)
        .bind(judgement_id)
        .bind(Named(self.status))
        .bind(Flag(self.accepted))
        .bind(self.summary.as_str())
        .fetch_one(&mut *group.tx)
        .await?;
        crate::standings::update(&mut group.tx, self.submission_id, rejudge_id.is_some()).await?;
        if group.dialect == Dialect::Postgres {
            let forget = sqlx::query("DELETE FROM progress WHERE submission_id = $1");
            forget.bind(self.submission_id).execute(&mut *group.tx).await?;
        }
        group.notices.push(Notice::Judged(activity));
        Ok(judgement_id)
    }
}

struct Record {
    entry: Entry,
    judge: String,
    language: String,
    waits: [i64; 3],
}

impl Change for Record {
    type Output = Recorded;
    const DURABLE: bool = true;

    async fn apply(&self, group: &mut Group) -> Result<Recorded> {
        let Entry { submission_id, run, .. } = self.entry;
        let ended: Option<(Option<i64>, Time, i64)> = sqlx::query_as(composed(format!(
            "DELETE FROM queue WHERE submission_id = $1 AND run = $2 AND lease_until > {}
             RETURNING rejudge_id, created_at, depth",
            group.dialect.now()
        )))
        .bind(submission_id)
        .bind(run)
        .fetch_optional(&mut *group.tx)
        .await?;
        let Some((rejudge_id, created_at, depth)) = ended else {
            // An earlier attempt may have committed without our hearing of it.
            let earlier =
                sqlx::query_scalar("SELECT id FROM judgements WHERE submission_id = $1 AND run = $2");
            let earlier = earlier.bind(submission_id).bind(run).fetch_optional(&mut *group.tx).await?;
            return Ok(earlier.map_or(Recorded::LeaseLost, |judgement_id| Recorded::As { judgement_id }));
        };
        let judgement_id = self.entry.set_current(group, rejudge_id).await?;
        if rejudge_id.is_none() {
            let [queued, preparing, running] = self.waits;
            sqlx::query(
                "INSERT INTO waits (submission_id, created_at, judge, language, queued, preparing, running, depth)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
            )
            .bind(submission_id)
            .bind(created_at)
            .bind(self.judge.as_str())
            .bind(self.language.as_str())
            .bind(queued)
            .bind(preparing)
            .bind(running)
            .bind(depth)
            .execute(&mut *group.tx)
            .await?;
        }
        Ok(Recorded::As { judgement_id })
    }
}

struct Cancel(Entry);

impl Change for Cancel {
    type Output = bool;
    const DURABLE: bool = true;

    async fn apply(&self, group: &mut Group) -> Result<bool> {
        let leave =
            sqlx::query("DELETE FROM queue WHERE submission_id = $1 AND run IS NULL AND background = 0");
        let in_time = leave.bind(self.0.submission_id).execute(&mut *group.tx).await?.rows_affected() > 0;
        if in_time {
            self.0.set_current(group, None).await?;
        }
        Ok(in_time)
    }
}

struct LateNotes {
    submission_id: i64,
    judgement_id: i64,
    json: String,
}

impl Change for LateNotes {
    type Output = ();
    const DURABLE: bool = false;

    async fn apply(&self, group: &mut Group) -> Result<()> {
        let update = sqlx::query("UPDATE judgements SET late_notes = $2, notes_due = NULL WHERE id = $1");
        update.bind(self.judgement_id).bind(self.json.as_str()).execute(&mut *group.tx).await?;
        group.notices.push(Notice::Feedback(self.submission_id));
        Ok(())
    }
}
