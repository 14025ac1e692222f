//! Versioned migrations, written in PostgreSQL's words and translated for SQLite.

use crate::database::{Dialect, Writers, composed};
use crate::{Error, Result};

/// One entry per version. A table may refer only to tables that come before it.
pub(crate) const MIGRATIONS: &[&[&str]] = &[&[
    include_str!("../migrations/0001/people.sql"),
    include_str!("../migrations/0001/content.sql"),
    include_str!("../migrations/0001/courses.sql"),
    include_str!("../migrations/0001/submissions.sql"),
    include_str!("../migrations/0001/samples.sql"),
]];

pub(crate) const VERSION: i64 = MIGRATIONS.len() as i64;

/// All or nothing, and safe when several processes start at once.
pub(crate) async fn run(writers: &Writers) -> Result<()> {
    let mut tx = writers.begin(true).await?;
    if writers.dialect == Dialect::Postgres {
        sqlx::raw_sql("SELECT pg_advisory_xact_lock(hashtext('selloi migrations'))")
            .execute(&mut *tx)
            .await?;
    }
    sqlx::raw_sql("CREATE TABLE IF NOT EXISTS schema_version (version BIGINT PRIMARY KEY)")
        .execute(&mut *tx)
        .await?;
    let found: i64 = sqlx::query_scalar("SELECT COALESCE(MAX(version), 0) FROM schema_version")
        .fetch_one(&mut *tx)
        .await?;
    if found > VERSION {
        return Err(Error::Newer { found, known: VERSION });
    }
    for version in found + 1..=VERSION {
        let script = MIGRATIONS[version as usize - 1].concat();
        sqlx::raw_sql(composed(translate(script, writers.dialect))).execute(&mut *tx).await?;
        sqlx::query("INSERT INTO schema_version VALUES ($1)").bind(version).execute(&mut *tx).await?;
    }
    Ok(tx.commit().await?)
}

fn translate(script: String, dialect: Dialect) -> String {
    match dialect {
        Dialect::Postgres => script,
        Dialect::Sqlite => script
            .replace("BIGSERIAL PRIMARY KEY", "INTEGER PRIMARY KEY AUTOINCREMENT")
            .replace("BIGINT PRIMARY KEY", "INTEGER PRIMARY KEY")
            .replace("BYTEA", "BLOB"),
    }
}
