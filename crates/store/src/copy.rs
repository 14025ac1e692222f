//! Copying all data from one database to another, for backups, restores and moves.
//!
//! One of the two is always SQLite, whose catalogue lists the tables in the order of their making.
//! So a new table needs no code here.

use futures_util::TryStreamExt;
use sqlx::any::AnyRow;
use sqlx::{Any, Row};

use crate::database::{Dialect, Tx, composed};
use crate::{Error, Result, Store};

/// These describe running processes, or are moved by other means.
const LEFT_OUT: &str = "'schema_version', 'sqlite_sequence', 'workers', 'progress', 'archives'";
const ROWS_PER_INSERT: usize = 200;

struct Table {
    name: String,
    counts_its_ids: bool,
    /// Names and declared types.
    columns: Vec<(String, String)>,
}

impl Store {
    /// Fails unless [`Store::copy_to`] may write here.
    pub async fn require_empty(&self) -> Result<()> {
        let any = sqlx::query("SELECT id FROM users UNION ALL SELECT id FROM repositories LIMIT 1");
        any.fetch_optional(&self.readers).await?.map_or(Ok(()), |_| Err(Error::NotEmpty))
    }

    /// Copies one moment's data, but for the archives, while others go on writing. The target gets
    /// all of it or nothing. Work that was running is waiting there. Returns the number of rows.
    pub async fn copy_to(&self, target: &Store) -> Result<u64> {
        let mut to = target.begin().await?;
        target.require_empty().await?;
        let tables = if self.is_shared() { target.tables().await? } else { self.tables().await? };
        let snapshot = match self.dialect() {
            Dialect::Sqlite => "BEGIN",
            Dialect::Postgres => "BEGIN ISOLATION LEVEL REPEATABLE READ",
        };
        let mut from = self.readers.begin_with(snapshot).await?;
        let mut count = 0;
        for table in &tables {
            count += table.copy(&mut from, &mut to).await?;
            if table.counts_its_ids && target.is_shared() {
                let name = &table.name;
                let sql =
                    format!("SELECT setval(pg_get_serial_sequence('{name}', 'id'), MAX(id)) FROM {name}");
                sqlx::query(composed(sql)).execute(&mut *to).await?;
            }
        }
        sqlx::query("UPDATE queue SET run = NULL, worker = NULL, lease_until = NULL, tries = 0")
            .execute(&mut *to)
            .await?;
        if target.is_shared() {
            sqlx::raw_sql("ANALYZE").execute(&mut *to).await?;
        }
        to.commit().await?;
        Ok(count)
    }

    async fn tables(&self) -> Result<Vec<Table>> {
        let sql = format!(
            "SELECT name, sql FROM sqlite_schema
             WHERE type = 'table' AND name NOT IN ({LEFT_OUT}) AND name NOT LIKE 'sqlite_stat%' ORDER BY rowid"
        );
        let mut tables = Vec::new();
        for (name, definition) in
            sqlx::query_as::<_, (String, String)>(composed(sql)).fetch_all(&self.readers).await?
        {
            let columns = sqlx::query_as("SELECT name, type FROM pragma_table_info($1)");
            let columns: Vec<(String, String)> = columns.bind(name.as_str()).fetch_all(&self.readers).await?;
            // The names come from a file, and are written into SQL.
            let plain = |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !plain(&name) || !columns.iter().all(|(name, _)| plain(name)) {
                return Err(Error::Corrupt(format!("the table {name:?} is not one of Selloi's")));
            }
            tables.push(Table { name, counts_its_ids: definition.contains("AUTOINCREMENT"), columns });
        }
        Ok(tables)
    }
}

impl Table {
    fn column_list(&self) -> String {
        self.columns.iter().map(|(name, _)| format!("\"{name}\"")).collect::<Vec<_>>().join(", ")
    }

    async fn copy(&self, from: &mut Tx, to: &mut Tx) -> Result<u64> {
        let select = sqlx::query(composed(format!("SELECT {} FROM {}", self.column_list(), self.name)));
        let mut batches = select.fetch(&mut **from).try_chunks(ROWS_PER_INSERT);
        let mut count = 0;
        while let Some(rows) = batches.try_next().await.map_err(|error| error.1)? {
            count += self.insert(&rows, to).await?;
        }
        Ok(count)
    }

    async fn insert(&self, rows: &[AnyRow], to: &mut Tx) -> Result<u64> {
        let width = self.columns.len();
        let tuple = |row| {
            (1..=width).map(|column| format!("${}", row * width + column)).collect::<Vec<_>>().join(",")
        };
        let tuples = (0..rows.len()).map(tuple).collect::<Vec<_>>().join("),(");
        let sql = format!("INSERT INTO {} ({}) VALUES ({tuples})", self.name, self.column_list());
        let mut insert = sqlx::query::<Any>(composed(sql));
        for row in rows {
            for (index, (_, declared)) in self.columns.iter().enumerate() {
                insert = match declared.as_str() {
                    "TEXT" => insert.bind(row.try_get::<Option<String>, _>(index)?),
                    "BLOB" => insert.bind(row.try_get::<Option<Vec<u8>>, _>(index)?),
                    _ => insert.bind(row.try_get::<Option<i64>, _>(index)?),
                };
            }
        }
        Ok(insert.execute(&mut **to).await?.rows_affected())
    }
}
