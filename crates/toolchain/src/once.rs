//! Folders that are built once, and are either whole or absent.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// Above this many files, flushing the whole file system is quicker than flushing each.
const FEW_FILES: usize = 200;

/// Has `fill` make `folder`, unless it exists. Threads and processes that race wait for the first.
pub(crate) fn build<E: From<io::Error>>(
    folder: &Path,
    fill: impl FnOnce(&Path) -> Result<(), E>,
) -> Result<(), E> {
    if folder.is_dir() {
        return Ok(());
    }
    let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", folder.display()));
    let _lock = lock(folder).map_err(named)?;
    if folder.is_dir() {
        return Ok(());
    }
    let partial = folder.with_added_extension("partial");
    if partial.exists() {
        // Left by a process that was killed while it held the lock.
        fs::remove_dir_all(&partial).map_err(named)?;
    }
    fs::create_dir(&partial).map_err(named)?;
    let built = fill(&partial).and_then(|()| Ok(publish(&partial, folder).map_err(named)?));
    if built.is_err() {
        // Should this fail too, the next attempt removes it.
        let _ = fs::remove_dir_all(&partial);
    }
    built
}

fn lock(folder: &Path) -> io::Result<File> {
    if let Some(parent) = folder.parent() {
        fs::create_dir_all(parent)?;
    }
    let lock = File::create(folder.with_added_extension("lock"))?;
    lock.lock()?;
    Ok(lock)
}

fn publish(partial: &Path, folder: &Path) -> io::Result<()> {
    let mut files = Vec::new();
    open_to_all(partial, &mut files)?;
    // Without a flush, a power cut could leave the final name on empty files for good.
    if files.len() > FEW_FILES {
        rustix::fs::syncfs(File::open(partial)?)?;
    } else {
        files.iter().try_for_each(|file| File::open(file)?.sync_all())?;
    }
    fs::rename(partial, folder)
}

/// A sandbox may run as another user than ours, whatever our umask is.
fn open_to_all(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let metadata = path.symlink_metadata()?;
    if !metadata.is_dir() && !metadata.is_file() {
        return Ok(());
    }
    let mode = metadata.permissions().mode() & 0o7777;
    let wanted = mode | if metadata.is_dir() || mode & 0o100 != 0 { 0o555 } else { 0o444 };
    if wanted != mode {
        fs::set_permissions(path, fs::Permissions::from_mode(wanted))?;
    }
    if metadata.is_file() {
        files.push(path.into());
        return Ok(());
    }
    fs::read_dir(path)?.try_for_each(|entry| open_to_all(&entry?.path(), files))
}
