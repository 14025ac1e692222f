//! Judging submissions again in the background. The old verdict stays until the new one is ready.

use selloi_feedback::Status;

use crate::columns::{Named, without_nul};
use crate::database::composed;
use crate::group_commit::Group;
use crate::hub::Notice;
use crate::{Result, Store, Time};

/// Rows queued per transaction, so that hand-ins never wait long for SQLite's one writer.
const BATCH: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub enum Scope {
    Submission(i64),
    /// In one course, or everywhere.
    Exercise {
        exercise_id: i64,
        course_id: Option<i64>,
    },
    /// Its course's submissions to its exercises.
    Series(i64),
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Rejudge {
    pub id: i64,
    pub user_id: i64,
    pub course_id: Option<i64>,
    pub subject: String,
    pub total: i64,
    pub remaining: i64,
    pub changed: i64,
    pub created_at: Time,
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct RejudgeChange {
    pub submission_id: i64,
    pub user_id: i64,
    pub exercise_id: i64,
    #[sqlx(try_from = "Named<Status>")]
    pub previous_status: Status,
    #[sqlx(try_from = "Named<Status>")]
    pub status: Status,
}

const SELECT_REJUDGES: &str = "
    SELECT r.*, (SELECT COUNT(*) FROM queue WHERE rejudge_id = r.id) AS remaining,
           (SELECT COUNT(*) FROM judgements WHERE rejudge_id = r.id AND status <> previous_status) AS changed
    FROM rejudges r";

impl Scope {
    /// Ids are numbers, so they are safe to write out.
    fn condition(self) -> String {
        match self {
            Self::Submission(id) => format!("id = {id}"),
            Self::Exercise { exercise_id, course_id: None } => format!("exercise_id = {exercise_id}"),
            Self::Exercise { exercise_id, course_id: Some(course_id) } => {
                format!("exercise_id = {exercise_id} AND course_id = {course_id}")
            }
            Self::Series(id) => format!(
                "exercise_id IN (SELECT exercise_id FROM series_exercises WHERE series_id = {id})
                 AND course_id = (SELECT course_id FROM series WHERE id = {id})"
            ),
        }
    }
}

impl Store {
    /// Queues the judged submissions in `scope`, newest first, and returns the rejudge's id.
    /// `course_id` says whose teachers may follow it, and `subject` names it for them.
    pub async fn rejudge(
        &self,
        user_id: i64,
        course_id: Option<i64>,
        subject: &str,
        scope: Scope,
    ) -> Result<i64> {
        // A cancelled hand-in was withdrawn, and stays so.
        let sql = format!(
            "SELECT id FROM submissions WHERE {} AND status NOT IN ('queued', 'unknown') ORDER BY id DESC",
            scope.condition()
        );
        let ids: Vec<i64> =
            sqlx::query_scalar(composed(sql)).persistent(false).fetch_all(&self.readers).await?;

        let mut tx = self.begin().await?;
        let rejudge_id: i64 = sqlx::query_scalar(
            "INSERT INTO rejudges (user_id, course_id, subject, total, created_at)
             VALUES ($1, $2, $3, 0, $4) RETURNING id",
        )
        .bind(user_id)
        .bind(course_id)
        .bind(without_nul(subject))
        .bind(Time::now())
        .fetch_one(&mut *tx)
        .await?;
        tx.commit().await?;
        for (batch, ids) in ids.chunks(BATCH).enumerate() {
            self.queue_again(rejudge_id, (batch * BATCH) as i64, ids).await?;
        }
        Ok(rejudge_id)
    }

    async fn queue_again(&self, rejudge_id: i64, first_turn: i64, ids: &[i64]) -> Result<()> {
        let ids = ids.iter().map(i64::to_string).collect::<Vec<_>>().join(",");
        let mut group =
            Group { tx: self.begin().await?, dialect: self.dialect(), notices: vec![Notice::Work] };
        // Each rejudge counts its turns from zero, so a small one never waits for a large one.
        // Work that an earlier rejudge is running may have an old version: it loses its lease.
        let queued = sqlx::query(composed(format!(
            "INSERT INTO queue (submission_id, user_id, exercise_id, background, turn, rejudge_id, created_at)
             SELECT id, user_id, exercise_id, 1, $1 + ROW_NUMBER() OVER (ORDER BY id DESC), $2, $3
             FROM submissions WHERE id IN ({ids})
             ON CONFLICT (submission_id) DO UPDATE SET rejudge_id = excluded.rejudge_id, turn = excluded.turn,
                 tries = 0, run = NULL, worker = NULL, lease_until = NULL, version_id = NULL"
        )))
        .persistent(false)
        .bind(first_turn)
        .bind(rejudge_id)
        .bind(Time::now())
        .execute(&mut *group.tx)
        .await?;
        let count = sqlx::query("UPDATE rejudges SET total = total + $2 WHERE id = $1");
        count.bind(rejudge_id).bind(queued.rows_affected() as i64).execute(&mut *group.tx).await?;
        group.commit(&self.hub).await
    }

    pub async fn find_rejudge(&self, id: i64) -> Result<Option<Rejudge>> {
        let query = sqlx::query_as(composed(format!("{SELECT_REJUDGES} WHERE r.id = $1")));
        Ok(query.bind(id).fetch_optional(&self.readers).await?)
    }

    /// The latest ten.
    pub async fn rejudges_of_course(&self, course_id: i64) -> Result<Vec<Rejudge>> {
        let sql = format!("{SELECT_REJUDGES} WHERE r.course_id = $1 ORDER BY r.id DESC LIMIT 10");
        Ok(sqlx::query_as(composed(sql)).bind(course_id).fetch_all(&self.readers).await?)
    }

    /// The submissions whose status it has changed so far.
    pub async fn rejudge_changes(&self, id: i64, limit: i64, offset: i64) -> Result<Vec<RejudgeChange>> {
        let query = sqlx::query_as(
            "SELECT j.submission_id, s.user_id, s.exercise_id, j.previous_status, j.status
             FROM judgements j JOIN submissions s ON s.id = j.submission_id
             WHERE j.rejudge_id = $1 AND j.status <> j.previous_status ORDER BY j.id LIMIT $2 OFFSET $3",
        );
        Ok(query.bind(id).bind(limit).bind(offset).fetch_all(&self.readers).await?)
    }
}
