//! Lists of submissions.

use selloi_feedback::{Feedback, Locale};

use crate::database::composed;
use crate::judgements::unpack_feedback;
use crate::submissions::SELECT_SUBMISSIONS;
use crate::{Page, Result, Store, Submission};

/// Which submissions. The caller has checked that its user may see them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    pub user_id: Option<i64>,
    pub course_id: Option<i64>,
    pub exercise_id: Option<i64>,
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Attempt {
    #[sqlx(flatten)]
    pub submission: Submission,
    pub author: String,
    pub exercise_name: String,
}

/// A failed attempt, whose feedback is unpacked only if it is wanted.
#[derive(Debug, sqlx::FromRow)]
pub struct Failed {
    pub submission_id: i64,
    packed: Vec<u8>,
}

impl Failed {
    pub fn feedback(&self) -> Result<Feedback> {
        unpack_feedback(&self.packed)
    }
}

impl Store {
    /// Newest first.
    pub async fn attempts(&self, selection: Selection, locale: Locale, page: Page) -> Result<Vec<Attempt>> {
        let Selection { user_id, course_id, exercise_id } = selection;
        // The sum keeps the planner off the course's index, which is far less selective than the user's.
        let course = if user_id.is_some() { "course_id + 0" } else { "course_id" };
        let filters = [("user_id", user_id), (course, course_id), ("exercise_id", exercise_id)];
        let filters: Vec<(&str, i64)> =
            filters.into_iter().filter_map(|(column, id)| Some((column, id?))).collect();
        let conditions: String =
            (3..).zip(&filters).map(|(n, (column, _))| format!(" AND {column} = ${n}")).collect();
        let query = sqlx::query_as(composed(format!(
            "SELECT s.*, e.name_{} AS exercise_name,
                    COALESCE(NULLIF(TRIM(u.first_name || ' ' || u.last_name), ''), u.username) AS author
             FROM ({SELECT_SUBMISSIONS} WHERE s.id IN (
                     SELECT id FROM submissions WHERE 1 = 1{conditions} ORDER BY id DESC LIMIT $1 OFFSET $2)) s
             JOIN users u ON u.id = s.user_id JOIN exercises e ON e.id = s.exercise_id ORDER BY s.id DESC",
            locale.as_str()
        )));
        let query =
            filters.iter().fold(query.bind(page.size).bind(page.offset), |query, &(_, id)| query.bind(id));
        Ok(query.fetch_all(&self.readers).await?)
    }

    /// Each student's last attempt that was not accepted, of the `most` who were last at work.
    pub async fn last_failures(&self, course_id: i64, exercise_id: i64, most: i64) -> Result<Vec<Failed>> {
        let query = sqlx::query_as(
            "SELECT submission_id, feedback AS packed FROM judgements WHERE id IN (
                 SELECT (SELECT judgement_id FROM submissions s
                         WHERE s.user_id = t.user_id AND s.exercise_id = $2 AND s.course_id + 0 = $1
                           AND accepted = 0 AND status NOT IN ('queued', 'unknown') ORDER BY s.id DESC LIMIT 1)
                 FROM (SELECT user_id FROM standings JOIN memberships USING (course_id, user_id)
                       WHERE course_id = $1 AND exercise_id = $2 AND role = 'student'
                         AND (attempts > 1 OR solved_id IS NULL) ORDER BY last_id DESC LIMIT $3) t)
             ORDER BY submission_id DESC",
        );
        Ok(query.bind(course_id).bind(exercise_id).bind(most).fetch_all(&self.readers).await?)
    }
}
