//! What can go wrong in the store.

use std::sync::Arc;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Cheap to clone, because one failed commit fails every change that shared it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the database failed: {0}")]
    Database(Arc<sqlx::Error>),
    #[error("cannot open {location}: {cause}")]
    Open { location: String, cause: String },
    #[error(
        "this data has schema version {found}, but this Selloi knows only up to {known}: \
         use a newer Selloi (the data was not changed)"
    )]
    Newer { found: i64, known: i64 },
    #[error("stored data cannot be read: {0}")]
    Corrupt(String),
    #[error("the system gives no random numbers: {0}")]
    Random(#[from] getrandom::Error),
    #[error("that database already holds data, and is never overwritten: name a new one")]
    NotEmpty,
    #[error("the database does not answer")]
    Silent,
    #[error("the store is closed")]
    Closed,
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(Arc::new(error))
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::corrupt(error)
    }
}

impl Error {
    pub(crate) fn corrupt(cause: impl ToString) -> Self {
        Self::Corrupt(cause.to_string())
    }
}
