//! Opening a database, and the few places where the two dialects differ.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Any, AnyPool, AssertSqlSafe, ConnectOptions, Connection, Transaction};
use tokio::task::JoinSet;
use url::Url;

use crate::group_commit::Lanes;
use crate::hub::Hub;
use crate::{Error, QueueLimits, Result, migrate, notices, secrets};

pub(crate) type Tx = Transaction<'static, Any>;

const CONNECTION_PATIENCE: Duration = Duration::from_secs(10);
/// A connection that worked this recently is not tried before use, which saves a round trip under load.
const TRUSTED_FOR: Duration = Duration::from_millis(100);

const POSTGRES_WRITER: &str = "
    -- A process that freezes inside a transaction must let go of its locks well within a lease.
    SET idle_in_transaction_session_timeout = '5s';
    -- The queue goes from empty to thousands of rows faster than its statistics follow. So plan each
    -- statement once, and always by index.
    SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off;
    SET jit = off; SET client_min_messages = warning";

#[derive(Clone)]
pub enum Location {
    Sqlite(PathBuf),
    Postgres(Url),
}

/// Never shows a password.
impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(file) => file.display().fmt(out),
            Self::Postgres(url) => write!(out, "postgres://{}{}", url.host_str().unwrap_or(""), url.path()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
}

impl Dialect {
    /// The database's own clock, in microseconds. Leases use it, since machines' clocks differ.
    pub fn now(self) -> &'static str {
        match self {
            Self::Sqlite => "CAST(unixepoch('subsec') * 1000000 AS BIGINT)",
            Self::Postgres => "CAST(date_part('epoch', statement_timestamp()) * 1000000 AS BIGINT)",
        }
    }

    /// SQLite has one writer, which never meets a locked row.
    pub fn skip_locked(self) -> &'static str {
        match self {
            Self::Sqlite => "",
            Self::Postgres => "FOR UPDATE OF queue SKIP LOCKED",
        }
    }
}

/// The connections that may write.
#[derive(Clone)]
pub(crate) struct Writers {
    pub pool: AnyPool,
    pub dialect: Dialect,
}

impl Writers {
    /// A commit that is not `durable` does not wait for the disk. It survives the death of the
    /// process, but perhaps not that of the machine.
    pub async fn begin(&self, durable: bool) -> Result<Tx> {
        let statement = match (self.dialect, durable) {
            (Dialect::Sqlite, true) => "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
            (Dialect::Sqlite, false) => "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
            (Dialect::Postgres, true) => "BEGIN",
            (Dialect::Postgres, false) => "BEGIN; SET LOCAL synchronous_commit = off",
        };
        Ok(self.pool.begin_with(statement).await?)
    }
}

/// A handle on the database. Clones share their connections.
#[derive(Clone)]
pub struct Store {
    /// For reading only: SQLite refuses a write here.
    pub(crate) readers: AnyPool,
    pub(crate) writers: Writers,
    pub(crate) lanes: Lanes,
    pub(crate) hub: Arc<Hub>,
    pub(crate) limits: QueueLimits,
    /// Dropping the last clone stops these.
    _tasks: Arc<JoinSet<()>>,
}

impl Store {
    /// Makes the database's tables, or brings them up to date.
    pub async fn open(location: &Location) -> Result<Self> {
        let failed = |cause: &dyn fmt::Display| Error::Open {
            location: location.to_string(),
            cause: cause.to_string(),
        };
        let (readers, writers) = connect(location).await.map_err(|error| failed(&error))?;
        migrate::run(&writers).await?;

        let hub = Arc::new(Hub::new(secrets::unique_number()?));
        let mut tasks = JoinSet::new();
        let lanes = Lanes::start(&writers, &hub, &mut tasks);
        if let Location::Postgres(url) = location {
            let listener = notices::listen(url).await.map_err(|error| failed(&error))?;
            tasks.spawn(notices::relay(listener, url.clone(), hub.clone()));
        }
        Ok(Self { readers, writers, lanes, hub, limits: QueueLimits::default(), _tasks: Arc::new(tasks) })
    }

    pub fn with_limits(self, limits: QueueLimits) -> Self {
        Self { limits, ..self }
    }

    /// Whether other processes may be judging from the same queue.
    pub fn is_shared(&self) -> bool {
        self.dialect() == Dialect::Postgres
    }

    pub async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT version FROM schema_version").execute(&self.readers).await?;
        Ok(())
    }

    /// Closes an SQLite database that nobody else has open, with all of its data in the main file.
    pub async fn close_as_one_file(&self) -> Result<()> {
        self.readers.close().await;
        sqlx::raw_sql("PRAGMA synchronous = FULL; PRAGMA journal_mode = DELETE")
            .execute(&self.writers.pool)
            .await?;
        self.close().await;
        Ok(())
    }

    /// Waits for the connections to end.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writers.pool.close().await;
    }

    /// On SQLite every other write waits for this one, so keep it short and begin no second.
    pub(crate) async fn begin(&self) -> Result<Tx> {
        self.writers.begin(true).await
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.writers.dialect
    }
}

async fn connect(location: &Location) -> sqlx::Result<(AnyPool, Writers)> {
    sqlx::any::install_default_drivers();
    match location {
        Location::Sqlite(file) => {
            let file = std::path::absolute(file)?;
            let url = SqliteConnectOptions::new().filename(file).create_if_missing(true).to_url_lossy();
            let writing =
                "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 67108864; PRAGMA cache_size = -16000";
            let pool = open_pool(&url, 1, writing).await?;
            let readers = open_pool(&url, 6, "PRAGMA query_only = ON; PRAGMA cache_size = -8000").await?;
            Ok((readers, Writers { pool, dialect: Dialect::Sqlite }))
        }
        Location::Postgres(url) => {
            let pool = open_pool(url, 5, POSTGRES_WRITER).await?;
            let readers = open_pool(url, 6, "SET default_transaction_read_only = on; SET jit = off").await?;
            Ok((readers, Writers { pool, dialect: Dialect::Postgres }))
        }
    }
}

async fn open_pool(url: &Url, size: u32, settings: &'static str) -> sqlx::Result<AnyPool> {
    let options = AnyConnectOptions::from_url(url)?.disable_statement_logging();
    // A pool would hide the cause of a failure behind its timeout.
    let mut trial = options.connect().await?;
    sqlx::raw_sql(settings).execute(&mut trial).await?;
    trial.close().await?;
    let is_remote = url.scheme() != "sqlite";
    AnyPoolOptions::new()
        .max_connections(size)
        .acquire_timeout(CONNECTION_PATIENCE)
        .idle_timeout(None)
        .max_lifetime(None)
        .test_before_acquire(false)
        .before_acquire(move |connection, since| {
            let doubtful = is_remote && since.idle_for > TRUSTED_FOR;
            Box::pin(async move { if doubtful { connection.ping().await.map(|()| true) } else { Ok(true) } })
        })
        .after_connect(move |connection, _| {
            Box::pin(async move { sqlx::raw_sql(settings).execute(connection).await.map(drop) })
        })
        .connect_with(options)
        .await
}

/// SQL put together from our own fragments. Values always go in as parameters.
pub(crate) fn composed(sql: String) -> AssertSqlSafe<String> {
    AssertSqlSafe(sql)
}
