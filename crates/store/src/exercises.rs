//! Reading exercises and their versions.

use crate::columns::Words;
use crate::{Flag, Result, Store, Time};

/// An exercise or a reading activity. It keeps its id when its files change or move.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Exercise {
    pub id: i64,
    pub repository_id: i64,
    /// Its folder in the repository.
    pub path: String,
    /// Identifies it after a move.
    pub token: Option<String>,
    #[sqlx(try_from = "Flag")]
    pub reading: bool,
    pub name_en: String,
    pub name_nl: String,
    /// Guards the description's address.
    pub secret: String,
    /// The version that is served.
    pub version_id: i64,
    /// What the last sync found wrong, for staff. An older version may still be serving.
    pub problem: Option<String>,
    #[sqlx(try_from = "Flag")]
    pub removed: bool,
    pub created_at: Time,
}

/// An exercise's files at one time. It never changes, so anything made from it may be cached by id.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Version {
    pub id: i64,
    pub exercise_id: i64,
    /// The hash of the archive that holds the files. Empty if the exercise has never opened.
    pub bundle: String,
    pub judge: String,
    /// The hash of that judge's archive, unless the judge is built in or missing.
    pub judge_bundle: Option<String>,
    /// The default language, or empty.
    pub language: String,
    /// All that a student may choose, the default first.
    #[sqlx(try_from = "Words")]
    pub languages: Vec<String>,
    /// The bytes that a worker must have free to judge it.
    pub memory: i64,
    /// Whether it opens and has tests.
    #[sqlx(try_from = "Flag")]
    pub sound: bool,
}

impl Store {
    pub async fn exercise(&self, id: i64) -> Result<Option<Exercise>> {
        Ok(sqlx::query_as("SELECT * FROM exercises WHERE id = $1")
            .bind(id)
            .fetch_optional(&self.readers)
            .await?)
    }

    /// Those that have not been removed, in their published order.
    pub async fn exercises_of_repository(&self, repository_id: i64) -> Result<Vec<Exercise>> {
        let query = sqlx::query_as(
            "SELECT * FROM exercises WHERE repository_id = $1 AND removed = 0 ORDER BY position",
        );
        Ok(query.bind(repository_id).fetch_all(&self.readers).await?)
    }

    pub async fn version(&self, id: i64) -> Result<Version> {
        Ok(sqlx::query_as("SELECT * FROM versions WHERE id = $1").bind(id).fetch_one(&self.readers).await?)
    }

    /// One served version for each judge and language, which tells a worker what to warm up.
    pub async fn typical_versions(&self) -> Result<Vec<Version>> {
        let query = sqlx::query_as(
            "SELECT * FROM versions WHERE id IN (
                 SELECT MIN(v.id) FROM exercises e JOIN versions v ON v.id = e.version_id
                 WHERE e.removed = 0 AND e.reading = 0 AND v.sound = 1 GROUP BY v.judge, v.language)",
        );
        Ok(query.fetch_all(&self.readers).await?)
    }
}
