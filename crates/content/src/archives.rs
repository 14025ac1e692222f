//! Where bundles are kept, and their unpacked copies on this machine.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::config::Object;
use crate::repository::Repository;
use crate::{Bundle, Diagnostic, Exercise, Version};

/// Storage for compressed bundles. Calls block.
pub trait Archives: Send + Sync {
    fn contains(&self, version: &Version) -> io::Result<bool>;
    /// Once this returns, the archive is whole and survives a crash.
    fn put(&self, version: &Version, archive: &[u8]) -> io::Result<()>;
    fn get(&self, version: &Version) -> io::Result<Vec<u8>>;
    /// Removing what is not there is no error.
    fn remove(&self, version: &Version) -> io::Result<()>;
    fn list(&self) -> io::Result<Vec<Version>>;
}

/// Archives as files in a folder.
pub struct FolderArchives {
    folder: PathBuf,
}

impl FolderArchives {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    fn file(&self, version: &Version) -> PathBuf {
        self.folder.join(format!("{version}.tar.zst"))
    }
}

impl Archives for FolderArchives {
    fn contains(&self, version: &Version) -> io::Result<bool> {
        self.file(version).try_exists()
    }

    fn put(&self, version: &Version, archive: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut partial = tempfile::NamedTempFile::new_in(&self.folder)?;
        partial.write_all(archive)?;
        partial.as_file().sync_data()?;
        partial.persist(self.file(version))?;
        fs::File::open(&self.folder)?.sync_all()
    }

    fn get(&self, version: &Version) -> io::Result<Vec<u8>> {
        let file = self.file(version);
        fs::read(&file).map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", file.display())))
    }

    fn remove(&self, version: &Version) -> io::Result<()> {
        unless_missing(fs::remove_file(self.file(version)))
    }

    fn list(&self) -> io::Result<Vec<Version>> {
        versions_in(&self.folder, ".tar.zst")
    }
}

/// Bundles by version. Each is fetched, checked and unpacked once on this machine.
pub struct Bundles {
    archives: Arc<dyn Archives>,
    unpacked: PathBuf,
    /// A class that hands in at once must not fetch a version thirty times. Versions share a few locks.
    unpacking: [Mutex<()>; 16],
}

impl Bundles {
    pub fn new(archives: Arc<dyn Archives>, unpacked: impl Into<PathBuf>) -> Self {
        Self { archives, unpacked: unpacked.into(), unpacking: Default::default() }
    }

    pub fn archives(&self) -> &Arc<dyn Archives> {
        &self.archives
    }

    /// Compresses and stores a bundle, unless that version is there.
    pub fn store(&self, bundle: &Bundle) -> io::Result<()> {
        if !self.archives.contains(&bundle.version)? {
            self.archives.put(&bundle.version, &bundle.compress()?)?;
        }
        Ok(())
    }

    /// The folder with a version's files. It must not be written to.
    pub fn folder(&self, version: &Version) -> io::Result<PathBuf> {
        let name = version.to_string();
        let folder = self.unpacked.join(&name);
        if folder.is_dir() {
            return Ok(folder);
        }
        let lock = &self.unpacking[name.bytes().map(usize::from).sum::<usize>() % self.unpacking.len()];
        let _held = lock.lock().unwrap_or_else(PoisonError::into_inner);
        if folder.is_dir() {
            return Ok(folder);
        }
        let bundle = Bundle::decompress(version, &self.archives.get(version)?)?;
        fs::create_dir_all(&self.unpacked)?;
        let partial = tempfile::tempdir_in(&self.unpacked)?;
        bundle.unpack(partial.path())?;
        fs::set_permissions(partial.path(), fs::Permissions::from_mode(0o755))?;
        flush(partial.path())?;
        match fs::rename(partial.path(), &folder) {
            // Another process may have been first.
            Err(error) if !folder.is_dir() => Err(error),
            _ => Ok(folder),
        }
    }

    pub fn exercise(&self, version: &Version) -> Result<Exercise, Diagnostic> {
        let folder = self.folder(version).map_err(|error| Diagnostic::new(&self.unpacked, error))?;
        let repository = Repository::at(&folder)?;
        let folder = repository.root.clone();
        Ok(Exercise {
            is_bundled: true,
            ..Exercise::under(Arc::new(repository), folder, Object::new(), None)?
        })
    }

    /// Deletes this machine's unpacked copies of all other versions.
    pub fn keep_unpacked(&self, wanted: &HashSet<Version>) -> io::Result<()> {
        for version in versions_in(&self.unpacked, "")?.into_iter().filter(|it| !wanted.contains(it)) {
            // Moved away first, so that nobody finds half of it.
            let bin = tempfile::tempdir_in(&self.unpacked)?;
            unless_missing(fs::rename(self.unpacked.join(version.to_string()), bin.path().join("old")))?;
            bin.close()?;
        }
        Ok(())
    }
}

/// After a power cut, a folder with its final name must not hold empty test files.
fn flush(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| flush(&entry?.path()));
    }
    fs::File::open(path)?.sync_data()
}

fn versions_in(folder: &Path, suffix: &str) -> io::Result<Vec<Version>> {
    let mut versions = Vec::new();
    for entry in unless_missing(fs::read_dir(folder).map(Some))?.into_iter().flatten() {
        let name = entry?.file_name();
        versions.extend(name.to_str().and_then(|name| name.strip_suffix(suffix)?.parse::<Version>().ok()));
    }
    Ok(versions)
}

fn unless_missing<T: Default>(result: io::Result<T>) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        other => other,
    }
}
