//! How far each student has come with each exercise.

use crate::database::{Tx, composed};
use crate::people::BY_NAME;
use crate::{Flag, Page, Result, Store, Time};

/// A reading that has been read is solved, with no attempts and no submissions.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Standing {
    pub exercise_id: i64,
    pub user_id: i64,
    pub attempts: i64,
    /// The first accepted submission, else the last.
    pub best_id: Option<i64>,
    pub solved_at: Option<Time>,
}

/// Takes a submission's new verdict into account. A cancelled hand-in is no attempt.
pub(crate) async fn update(tx: &mut Tx, submission_id: i64, is_rejudge: bool) -> Result<()> {
    // Verdicts may come in any order, and at the same time.
    let solves = "excluded.solved_id < standings.solved_id OR standings.solved_id IS NULL";
    let is_last = "excluded.last_id >= standings.last_id";
    let upsert = sqlx::query(composed(format!(
        "INSERT INTO standings
         SELECT COALESCE(course_id, 0), exercise_id, user_id, $2, id, accepted,
                CASE WHEN accepted = 1 THEN id END, CASE WHEN accepted = 1 THEN created_at END, $3
         FROM submissions WHERE id = $1 AND status <> 'unknown'
         ON CONFLICT (course_id, exercise_id, user_id) DO UPDATE SET
             attempts = standings.attempts + excluded.attempts,
             last_id = CASE WHEN {is_last} THEN excluded.last_id ELSE standings.last_id END,
             last_accepted = CASE WHEN {is_last} THEN excluded.last_accepted ELSE standings.last_accepted END,
             solved_id = CASE WHEN {solves} THEN excluded.solved_id ELSE standings.solved_id END,
             solved_at = CASE WHEN {solves} THEN excluded.solved_at ELSE standings.solved_at END,
             changed_at = excluded.changed_at"
    )));
    upsert.bind(submission_id).bind(Flag(!is_rejudge)).bind(Time::now()).execute(&mut **tx).await?;
    if is_rejudge {
        let solve_again = sqlx::query(
            "UPDATE standings SET (solved_id, solved_at) = (
                 SELECT id, created_at FROM submissions s
                 WHERE s.user_id = standings.user_id AND s.exercise_id = standings.exercise_id
                   AND COALESCE(s.course_id, 0) = standings.course_id AND accepted = 1 ORDER BY id LIMIT 1)
             WHERE solved_id = $1 AND (course_id, exercise_id, user_id) =
                 (SELECT COALESCE(course_id, 0), exercise_id, user_id FROM submissions WHERE id = $1)",
        );
        solve_again.bind(submission_id).execute(&mut **tx).await?;
    }
    Ok(())
}

impl Store {
    /// Of a series' exercises and a page of its course's students, as `members` gives them.
    pub async fn standings(
        &self,
        series_id: i64,
        students: Page,
        changed_since: Option<Time>,
    ) -> Result<Vec<Standing>> {
        let course = "(SELECT course_id FROM series WHERE id = $1)";
        let wanted = format!(
            "exercise_id IN (SELECT exercise_id FROM series_exercises WHERE series_id = $1) AND user_id IN (
                 SELECT u.id FROM memberships m JOIN users u ON u.id = m.user_id
                 WHERE m.course_id = {course} AND m.role = 'student' ORDER BY {BY_NAME} LIMIT $2 OFFSET $3)"
        );
        let query = sqlx::query_as(composed(format!(
            "SELECT exercise_id, user_id, attempts, COALESCE(solved_id, last_id) AS best_id, solved_at
             FROM standings WHERE course_id = {course} AND changed_at >= $4 AND {wanted}
             UNION ALL
             SELECT exercise_id, user_id, 0, NULL, created_at FROM readings WHERE created_at >= $4 AND {wanted}"
        )));
        let since = changed_since.map_or(0, |time| time.0.as_microsecond());
        Ok(query
            .bind(series_id)
            .bind(students.size)
            .bind(students.offset)
            .bind(since)
            .fetch_all(&self.readers)
            .await?)
    }

    /// How many submissions the user has, and how many exercises solved.
    pub async fn totals(&self, user_id: i64) -> Result<(i64, i64)> {
        let query = sqlx::query_as(
            "SELECT (SELECT COUNT(*) FROM submissions WHERE user_id = $1),
                    (SELECT COUNT(DISTINCT exercise_id) FROM standings WHERE user_id = $1 AND solved_id IS NOT NULL)",
        );
        Ok(query.bind(user_id).fetch_one(&self.readers).await?)
    }
}
