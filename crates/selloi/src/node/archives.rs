//! Bundles in the database.

use std::io;

use selloi_content::{Archives, Version};
use selloi_store::Store;
use tokio::runtime::Handle;

pub struct DatabaseArchives {
    store: Store,
    runtime: Handle,
}

impl DatabaseArchives {
    pub fn new(store: Store) -> Self {
        Self { store, runtime: Handle::current() }
    }

    fn wait<T>(&self, query: impl Future<Output = selloi_store::Result<T>>) -> io::Result<T> {
        self.runtime.block_on(query).map_err(io::Error::other)
    }
}

impl Archives for DatabaseArchives {
    fn contains(&self, version: &Version) -> io::Result<bool> {
        self.wait(self.store.has_archive(&version.to_string()))
    }

    fn put(&self, version: &Version, archive: &[u8]) -> io::Result<()> {
        self.wait(self.store.put_archive(&version.to_string(), archive))
    }

    fn get(&self, version: &Version) -> io::Result<Vec<u8>> {
        let missing =
            || io::Error::new(io::ErrorKind::NotFound, "the database has no such bundle: is --s3 missing?");
        self.wait(self.store.archive(&version.to_string()))?.ok_or_else(missing)
    }

    fn remove(&self, version: &Version) -> io::Result<()> {
        self.wait(self.store.remove_archive(&version.to_string()))
    }

    fn list(&self) -> io::Result<Vec<Version>> {
        self.wait(self.store.archive_hashes())?.iter().map(|hash| hash.parse()).collect()
    }
}
