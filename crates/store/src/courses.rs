//! Courses and their series.

use crate::{Flag, Result, Store, Time};

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Course {
    pub id: i64,
    pub name: String,
    /// Set if it mirrors a served repository, and is open to every user.
    pub repository_id: Option<i64>,
    #[sqlx(try_from = "Flag")]
    pub removed: bool,
    pub created_at: Time,
}

impl Store {
    pub async fn course(&self, id: i64) -> Result<Option<Course>> {
        Ok(sqlx::query_as("SELECT * FROM courses WHERE id = $1")
            .bind(id)
            .fetch_optional(&self.readers)
            .await?)
    }
}
