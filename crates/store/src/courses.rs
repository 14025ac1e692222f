//! Courses, as one user sees them.

use crate::columns::without_nul;
use crate::database::composed;
use crate::members::insert_member;
use crate::people::containing;
use crate::{Flag, Page, Result, Role, Store, Time, User, new_secret};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Course {
    pub id: i64,
    pub name: String,
    pub description: String,
    /// Set if it mirrors a served repository, and is open to every user.
    pub repository_id: Option<i64>,
    pub join_secret: Option<String>,
    pub created_at: Time,
    pub updated_at: Option<Time>,
    /// The name of its first teacher.
    pub teacher: Option<String>,
    /// Whether the user is on its list of members.
    #[sqlx(try_from = "Flag")]
    pub enrolled: bool,
    /// Whether the user may see and change everything in it.
    #[sqlx(try_from = "Flag")]
    pub teaches: bool,
}

impl Course {
    /// Whether the user may enter.
    pub fn admits(&self) -> bool {
        self.enrolled || self.teaches || self.repository_id.is_some()
    }
}

/// Joins to courses `c` the user `$1` as `me`, and that user's membership as `m`.
pub(crate) const AS_USER: &str =
    "JOIN users me ON me.id = $1 LEFT JOIN memberships m ON m.course_id = c.id AND m.user_id = me.id";
/// Conditions on [`AS_USER`].
pub(crate) const TEACHES: &str = "(me.role = 'admin' OR (me.role = 'teacher' AND m.role = 'teacher'))";
pub(crate) const ATTENDS: &str = "(m.role IS NOT NULL OR c.repository_id IS NOT NULL)";

pub(crate) fn flag(condition: &str) -> String {
    format!("CAST(CASE WHEN {condition} THEN 1 ELSE 0 END AS BIGINT)")
}

fn select_courses() -> String {
    format!(
        "SELECT c.*, {} AS enrolled, {} AS teaches,
            (SELECT COALESCE(NULLIF(TRIM(u.first_name || ' ' || u.last_name), ''), u.username)
             FROM memberships t JOIN users u ON u.id = t.user_id
             WHERE t.course_id = c.id AND t.role = 'teacher' ORDER BY u.id LIMIT 1) AS teacher
         FROM courses c {AS_USER} WHERE c.removed = 0",
        flag("m.role IS NOT NULL"),
        flag(TEACHES),
    )
}

impl Store {
    /// Whether or not it admits the user.
    pub async fn course(&self, user: &User, id: i64) -> Result<Option<Course>> {
        let query = sqlx::query_as(composed(select_courses() + " AND c.id = $2"));
        Ok(query.bind(user.id).bind(id).fetch_optional(&self.readers).await?)
    }

    /// The courses that admit the user, newest first. `own` leaves out those that only being an admin opens.
    pub async fn courses(&self, user: &User, own: bool, words: &str, page: Page) -> Result<Vec<Course>> {
        let admits = if own { ATTENDS.into() } else { format!("({ATTENDS} OR {TEACHES})") };
        let query = sqlx::query_as(composed(format!(
            "{} AND {admits} AND LOWER(c.name) LIKE LOWER($2) ESCAPE '!' ORDER BY c.id DESC LIMIT $3 OFFSET $4",
            select_courses()
        )));
        Ok(query
            .bind(user.id)
            .bind(containing(words))
            .bind(page.size)
            .bind(page.offset)
            .fetch_all(&self.readers)
            .await?)
    }

    pub async fn create_course(&self, teacher: &User, name: &str) -> Result<i64> {
        let mut tx = self.begin().await?;
        let insert = sqlx::query_scalar(
            "INSERT INTO courses (name, join_secret, created_at) VALUES ($1, $2, $3) RETURNING id",
        );
        let id =
            insert.bind(without_nul(name)).bind(new_secret()?).bind(Time::now()).fetch_one(&mut *tx).await?;
        insert_member(&mut tx, id, teacher.id, Role::Teacher).await?;
        tx.commit().await?;
        Ok(id)
    }

    /// Saves the name, the description and the secret of the link.
    pub async fn update_course(&self, course: &Course) -> Result<()> {
        let update = sqlx::query(
            "UPDATE courses SET name = $2, description = $3, join_secret = $4, updated_at = $5 WHERE id = $1",
        )
        .bind(course.id)
        .bind(without_nul(&course.name))
        .bind(without_nul(&course.description))
        .bind(course.join_secret.as_deref())
        .bind(Time::now());
        self.write([update]).await
    }

    /// Hides it. Its submissions stay.
    pub async fn remove_course(&self, id: i64) -> Result<()> {
        self.write([sqlx::query("UPDATE courses SET removed = 1 WHERE id = $1").bind(id)]).await
    }
}
