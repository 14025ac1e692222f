//! Saving a submission together with its place in the queue.

use std::time::Duration;

use selloi_feedback::Locale;

use crate::columns::{Named, without_nul};
use crate::group_commit::{Change, Group, Unsure};
use crate::hub::{Activity, Notice};
use crate::{Error, Result, Store, Time};

/// Code of this size or more is refused.
pub const MAX_CODE_BYTES: usize = 64 * 1024;

/// The caller has checked that this user may reach the exercise, the course and the series.
#[derive(Clone, Debug)]
pub struct HandIn {
    pub user_id: i64,
    pub exercise_id: i64,
    pub course_id: Option<i64>,
    pub series_id: Option<i64>,
    pub code: String,
    pub language: Option<String>,
    pub locale: Locale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    TooLong,
    /// This user has as many waiting as one may.
    TooManyWaiting,
    /// The whole queue is full.
    Overloaded,
}

/// How many hand-ins may be waiting or running. Rejudges do not count.
#[derive(Clone, Copy, Debug)]
pub struct QueueLimits {
    pub per_user: u32,
    pub in_all: u32,
}

impl Default for QueueLimits {
    fn default() -> Self {
        Self { per_user: 10, in_all: 5000 }
    }
}

impl Store {
    /// Returns the submission's id once it is on disk. Line ends become LF.
    pub async fn hand_in(&self, mut hand_in: HandIn) -> Result<Result<i64, Refusal>> {
        hand_in.code = hand_in.code.replace("\r\n", "\n").replace('\r', "\n");
        if hand_in.code.len() >= MAX_CODE_BYTES {
            return Ok(Err(Refusal::TooLong));
        }
        let (user_id, at) = (hand_in.user_id, Time::now());
        match self.lanes.commit(user_id, Save { hand_in, limits: self.limits, at }).await {
            Ok(outcome) => Ok(outcome),
            Err(Unsure { error, output: Some(Ok(id)) }) => self.confirm(id, user_id, at, error).await.map(Ok),
            Err(unsure) => Err(unsure.error),
        }
    }

    /// Finds out whether a commit that seemed to fail went through. A client that hears of an
    /// error hands in again, and would then have two submissions.
    async fn confirm(&self, id: i64, user_id: i64, at: Time, error: Error) -> Result<i64> {
        for pause in [50, 200, 1000].map(Duration::from_millis) {
            tokio::time::sleep(pause).await;
            let saved =
                sqlx::query("SELECT id FROM submissions WHERE id = $1 AND user_id = $2 AND created_at = $3");
            if let Ok(Some(_)) = saved.bind(id).bind(user_id).bind(at).fetch_optional(&self.readers).await {
                self.hub.deliver(Notice::Work);
                return Ok(id);
            }
        }
        Err(error)
    }
}

struct Save {
    hand_in: HandIn,
    limits: QueueLimits,
    at: Time,
}

impl Change for Save {
    type Output = Result<i64, Refusal>;
    const DURABLE: bool = true;

    async fn apply(&self, group: &mut Group) -> Result<Self::Output> {
        let HandIn { user_id, exercise_id, course_id, series_id, ref code, ref language, locale } =
            self.hand_in;
        let (own, own_last_turn, current_turn, waiting): (i64, Option<i64>, Option<i64>, i64) =
            sqlx::query_as(
                "SELECT COUNT(*), MAX(turn),
                    (SELECT MIN(turn) FROM queue WHERE background = 0 AND run IS NULL),
                    (SELECT COUNT(*) FROM queue WHERE background = 0 AND run IS NULL)
             FROM queue WHERE user_id = $1 AND background = 0",
            )
            .bind(user_id)
            .fetch_one(&mut *group.tx)
            .await?;
        if own >= self.limits.per_user.into() {
            return Ok(Err(Refusal::TooManyWaiting));
        }
        if waiting >= self.limits.in_all.into() {
            return Ok(Err(Refusal::Overloaded));
        }
        // The queue goes in rounds, in which each user has one turn. A newcomer joins the round
        // that is under way, so nobody waits for another's backlog and nobody starves.
        let turn = current_turn.max(own_last_turn.map(|turn| turn + 1)).unwrap_or(0);

        let submission_id: i64 = sqlx::query_scalar(
            "INSERT INTO submissions (user_id, exercise_id, course_id, series_id, language, locale, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id",
        )
        .bind(user_id)
        .bind(exercise_id)
        .bind(course_id)
        .bind(series_id)
        .bind(language.as_deref().map(without_nul))
        .bind(Named(locale))
        .bind(self.at)
        .fetch_one(&mut *group.tx)
        .await?;
        let source = sqlx::query("INSERT INTO sources VALUES ($1, $2)");
        source.bind(submission_id).bind(code.as_bytes()).execute(&mut *group.tx).await?;
        sqlx::query(
            "INSERT INTO queue (submission_id, user_id, exercise_id, background, turn, created_at, depth)
             VALUES ($1, $2, $3, 0, $4, $5, $6)",
        )
        .bind(submission_id)
        .bind(user_id)
        .bind(exercise_id)
        .bind(turn)
        .bind(self.at)
        .bind(waiting)
        .execute(&mut *group.tx)
        .await?;
        group.notices.push(Notice::HandedIn(Activity { submission_id, user_id, exercise_id, course_id }));
        Ok(Ok(submission_id))
    }
}
