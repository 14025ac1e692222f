//! Reading submissions.

use selloi_feedback::Status;
use serde::{Deserialize, Serialize};

use crate::columns::{Named, named};
use crate::database::composed;
use crate::{Error, Flag, Result, Store, Time};

/// Where a submission stands. It is stored and serialised as Dodona's name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Queued,
    Running,
    /// Withdrawn before it ran. Dodona's clients know only a closed set of names.
    #[serde(rename = "unknown")]
    Cancelled,
    #[serde(untagged)]
    Judged(Status),
}
named!(State);

impl State {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Cancelled => "unknown",
            Self::Judged(status) => status.into(),
        }
    }

    pub fn is_waiting(self) -> bool {
        matches!(self, Self::Queued | Self::Running)
    }
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Submission {
    pub id: i64,
    pub user_id: i64,
    pub exercise_id: i64,
    pub course_id: Option<i64>,
    pub series_id: Option<i64>,
    pub language: Option<String>,
    /// During a rejudge, still that of the old verdict.
    #[sqlx(try_from = "Named<State>")]
    pub status: State,
    #[sqlx(try_from = "Flag")]
    pub accepted: bool,
    pub summary: Option<String>,
    /// The current verdict, if there is one yet.
    pub judgement_id: Option<i64>,
    pub created_at: Time,
}

/// Selects [`Submission`]s as `s`. The table never says "running": only a lease does.
pub(crate) const SELECT_SUBMISSIONS: &str = "
    SELECT s.id, s.user_id, s.exercise_id, s.course_id, s.series_id, s.language, s.accepted, s.summary,
           s.judgement_id, s.created_at,
           CASE WHEN s.judgement_id IS NULL
                 AND EXISTS (SELECT 1 FROM queue WHERE submission_id = s.id AND run IS NOT NULL)
                THEN 'running' ELSE s.status END AS status
    FROM submissions s";

impl Store {
    pub async fn submission(&self, id: i64) -> Result<Option<Submission>> {
        let query = sqlx::query_as(composed(format!("{SELECT_SUBMISSIONS} WHERE s.id = $1")));
        Ok(query.bind(id).fetch_optional(&self.readers).await?)
    }

    pub async fn code(&self, submission_id: i64) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT code FROM sources WHERE submission_id = $1");
        query.bind(submission_id).fetch_optional(&self.readers).await?.map(code_from_bytes).transpose()
    }
}

pub(crate) fn code_from_bytes(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(Error::corrupt)
}
