//! Reading submissions.

use selloi_feedback::Status;

use crate::columns::Named;
use crate::database::composed;
use crate::{Error, Flag, Result, Store, Time};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Submission {
    pub id: i64,
    pub user_id: i64,
    pub exercise_id: i64,
    pub course_id: Option<i64>,
    pub series_id: Option<i64>,
    pub language: Option<String>,
    /// During a rejudge, still that of the old verdict.
    #[sqlx(try_from = "Named<Status>")]
    pub status: Status,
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
