//! Lists of exercises, each with how far one user has come.

use selloi_feedback::Locale;

use crate::database::composed;
use crate::people::containing;
use crate::series::{all_series, visible};
use crate::{Exercise, Flag, Page, Result, Role, Store, Time, User};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Listed {
    #[sqlx(flatten)]
    pub exercise: Exercise,
    /// 0 in a list that is not of a course.
    pub series_id: i64,
    pub language: String,
    /// Whether the user's last judged hand-in was accepted, if there is one.
    pub last_accepted: Option<Flag>,
    pub solved_at: Option<Time>,
    pub read_at: Option<Time>,
}

impl Exercise {
    pub fn name(&self, locale: Locale) -> &str {
        match locale {
            Locale::En => &self.name_en,
            Locale::Nl => &self.name_nl,
        }
    }
}

/// Selects [`Listed`] for the user `$1`. `in_course` narrows the standings `t` that count.
fn select(series_id: &str, joins: &str, in_course: &str) -> String {
    let standings = format!("FROM standings t WHERE t.user_id = $1 AND t.exercise_id = e.id AND {in_course}");
    format!(
        "SELECT e.*, CAST({series_id} AS BIGINT) AS series_id, v.language,
            (SELECT last_accepted {standings} ORDER BY last_id DESC LIMIT 1) AS last_accepted,
            (SELECT MIN(solved_at) {standings}) AS solved_at,
            (SELECT created_at FROM readings WHERE user_id = $1 AND exercise_id = e.id) AS read_at
         FROM exercises e JOIN versions v ON v.id = e.version_id {joins}"
    )
}

impl Store {
    async fn listed_in(&self, user_id: i64, column: &str, id: i64) -> Result<Vec<Listed>> {
        let joins = "JOIN series_exercises x ON x.exercise_id = e.id JOIN series s ON s.id = x.series_id";
        let select = select("s.id", joins, "t.course_id = s.course_id");
        let sql = format!("{select} WHERE {column} = $2 AND e.removed = 0 ORDER BY x.position, e.id");
        Ok(sqlx::query_as(composed(sql)).bind(user_id).bind(id).fetch_all(&self.readers).await?)
    }

    pub async fn listed_in_series(&self, user_id: i64, series_id: i64) -> Result<Vec<Listed>> {
        self.listed_in(user_id, "s.id", series_id).await
    }

    /// Of all its series, also those that the user may not see.
    pub async fn listed_in_course(&self, user_id: i64, course_id: i64) -> Result<Vec<Listed>> {
        self.listed_in(user_id, "s.course_id", course_id).await
    }

    /// With the work in one course, or in all. Also an exercise that has been removed.
    pub async fn listed(
        &self,
        user_id: i64,
        exercise_id: i64,
        course_id: Option<i64>,
    ) -> Result<Option<Listed>> {
        let sql = select("0", "", "$3 IN (t.course_id, -1)") + " WHERE e.id = $2";
        let query =
            sqlx::query_as(composed(sql)).bind(user_id).bind(exercise_id).bind(course_id.unwrap_or(-1));
        Ok(query.fetch_optional(&self.readers).await?)
    }

    /// Searches names and paths: of every exercise for a teacher, of those within reach for a student.
    pub async fn search_exercises(&self, user: &User, words: &str, page: Page) -> Result<Vec<Listed>> {
        let (within_reach, searched) = match user.role {
            Role::Student => {
                let series = format!("SELECT s.id FROM {} AND {}", all_series(), visible());
                (
                    format!(
                        "e.id IN (SELECT exercise_id FROM series_exercises WHERE series_id IN ({series}))"
                    ),
                    "''",
                )
            }
            Role::Teacher | Role::Admin => ("1 = 1".into(), "e.path"),
        };
        let sql = format!(
            "{} WHERE e.removed = 0 AND {within_reach}
               AND LOWER(e.name_en || ' ' || e.name_nl || ' ' || {searched}) LIKE LOWER($2) ESCAPE '!'
             ORDER BY e.repository_id, e.position LIMIT $3 OFFSET $4",
            select("0", "", "1 = 1")
        );
        let query = sqlx::query_as(composed(sql)).bind(user.id).bind(containing(words));
        Ok(query.bind(page.size).bind(page.offset).fetch_all(&self.readers).await?)
    }

    pub async fn mark_as_read(&self, user_id: i64, exercise_id: i64) -> Result<()> {
        let insert = sqlx::query("INSERT INTO readings VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        self.write([insert.bind(user_id).bind(exercise_id).bind(Time::now())]).await
    }
}
