//! Copying a whole installation: its rows and its bundles.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use selloi_content::Archives;
use selloi_store::{Location, Store};

use super::Data;
use super::archives::DatabaseArchives;

/// A database, and where its bundles are.
pub struct Holdings {
    pub store: Store,
    archives: Arc<dyn Archives>,
}

impl From<&Data> for Holdings {
    fn from(data: &Data) -> Self {
        Self { store: data.store.clone(), archives: data.bundles.archives().clone() }
    }
}

impl Holdings {
    /// An SQLite file that holds its own bundles.
    pub async fn in_file(file: &Path) -> anyhow::Result<Self> {
        ensure!(file.is_file(), "{} does not exist", file.display());
        let store = Store::open(&Location::Sqlite(file.into())).await?;
        Ok(Self { archives: Arc::new(DatabaseArchives::new(store.clone())), store })
    }

    /// The target must be empty. If this fails, it still is, and the command can be repeated.
    pub async fn copy_to(&self, target: &Self) -> anyhow::Result<String> {
        target.store.require_empty().await?;
        self.copy_bundles(target).await?;
        let rows = self.store.copy_to(&target.store).await?;
        // A sync may have added a version meanwhile.
        let bundles = self.copy_bundles(target).await?;
        Ok(format!("{rows} rows and {bundles} bundles"))
    }

    async fn copy_bundles(&self, target: &Self) -> anyhow::Result<usize> {
        let (from, to) = (self.archives.clone(), target.archives.clone());
        let copy = move || -> std::io::Result<usize> {
            for version in from.list()? {
                if !to.contains(&version)? {
                    match from.get(&version) {
                        // An old version that was collected just now.
                        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
                        archive => to.put(&version, &archive?)?,
                    }
                }
            }
            Ok(to.list()?.len())
        };
        tokio::task::spawn_blocking(copy).await?.context("cannot copy the bundles")
    }
}
