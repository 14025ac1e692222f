//! Where an installation keeps its data.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use selloi_content::{Archives, Bundles};
use selloi_store::{Location, Store};
use selloi_worker::Syncer;
use url::Url;

use super::archives::DatabaseArchives;
use super::s3::S3Args;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Data")]
pub struct DataArgs {
    /// The data folder [default: ~/.local/share/selloi]
    #[arg(long, env = "SELLOI_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// Use this PostgreSQL database instead of SQLite in the data folder
    #[arg(long, env = "SELLOI_DATABASE", hide_env_values = true, value_name = "URL")]
    database: Option<String>,
    #[command(flatten)]
    s3: S3Args,
}

#[derive(Clone)]
pub struct Data {
    pub folder: PathBuf,
    pub store: Store,
    pub bundles: Arc<Bundles>,
    pub syncer: Syncer,
}

impl DataArgs {
    /// Makes the folder and the tables if they are new.
    pub async fn open(&self) -> anyhow::Result<Data> {
        let (folder, location) = (self.folder()?, self.location()?);
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&folder)
            .with_context(|| format!("cannot make the data folder {}", folder.display()))?;
        if let Location::Sqlite(file) = &location {
            make_private(file)?;
        }
        let store = Store::open(&location).await?;
        let archives: Arc<dyn Archives> = match self.s3.open().await? {
            Some(bucket) => Arc::new(bucket),
            None => Arc::new(DatabaseArchives::new(store.clone())),
        };
        let bundles = Arc::new(Bundles::new(archives, folder.join("unpacked")));
        let syncer = Syncer::new(store.clone(), bundles.clone(), &folder);
        Ok(Data { folder, store, bundles, syncer })
    }

    pub fn folder(&self) -> anyhow::Result<PathBuf> {
        let folder = self.data.clone().or_else(|| Some(dirs::data_dir()?.join("selloi")));
        Ok(std::path::absolute(folder.context("there is no home folder: name a data folder with --data")?)?)
    }

    pub fn location(&self) -> anyhow::Result<Location> {
        let Some(url) = &self.database else { return Ok(Location::Sqlite(self.sqlite_file()?)) };
        // The text may hold a password, so no message repeats it.
        let url: Url = url.parse().context("the database's URL does not parse")?;
        let known = matches!(url.scheme(), "postgres" | "postgresql");
        ensure!(known, "the database's URL must start with postgres://; leave it out for SQLite");
        Ok(Location::Postgres(url))
    }

    pub fn sqlite_file(&self) -> anyhow::Result<PathBuf> {
        Ok(self.folder()?.join("selloi.db"))
    }
}

impl Data {
    /// Keeps other servers out of the data folder, until the file is dropped.
    pub fn lock(&self) -> anyhow::Result<File> {
        let file = File::create(self.folder.join("serve.lock")).context("cannot write in the data folder")?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => bail!("another Selloi is serving {}", self.folder.display()),
            Err(TryLockError::Error(error)) => Err(error).context("cannot lock the data folder"),
        }
    }
}

/// SQLite would make the file, and its journals, readable for everyone.
fn make_private(file: &Path) -> anyhow::Result<()> {
    // Closing a descriptor of a file that exists would drop this process's SQLite locks on it.
    match File::options().write(true).create_new(true).mode(0o600).open(file) {
        Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => {
            Err(error).with_context(|| format!("cannot make {}", file.display()))
        }
        _ => Ok(()),
    }
}
