//! An init's work on files. No link is followed; and if one were, it would lead nowhere but the sandbox.

use std::ffi::{CString, OsStr, OsString};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use rustix::fs::{
    AtFlags, CWD, Dir, FileType, Mode, OFlags, ResolveFlags, fchmod, fstat, mkdirat, openat2, unlinkat,
};
use rustix::io::{Errno, Result as Raw};

use crate::error::{Error, Result, Step, checked};
use crate::spec::MAX_LISTED;

const MAX_LISTED_BYTES: usize = 1 << 20;
/// Ends the clearing of a folder that a running program keeps filling.
const MAX_REMOVAL_STEPS: usize = 4 * super::root::MAX_FILES;
const WRITER_WAIT: Duration = Duration::from_micros(200);
const MAX_WRITER_WAITS: usize = 50_000;
const OPEN_MODE: Mode = Mode::from_raw_mode(0o755);

pub fn create(path: &Path, clear: bool, files: &[(OsString, bool)]) -> Result<Vec<OwnedFd>> {
    let relative = path.strip_prefix("/").map_err(|_| Errno::INVAL).step_on("use the relative path", path)?;
    let folder = open_folder(CWD, path)
        .or_else(|_| make_folders(open_folder(CWD, Path::new("/"))?.as_fd(), relative))
        .step_on("make the folder", path)?;
    if clear {
        empty(&folder).and_then(|()| fchmod(&folder, OPEN_MODE)).step_on("clear", path)?;
    }
    let create = |(name, executable): &(OsString, bool)| {
        create_file(folder.as_fd(), Path::new(name), *executable).step_on("create", path.join(name))
    };
    files.iter().map(create).collect()
}

pub fn open(path: &Path) -> Option<OwnedFd> {
    // Without NONBLOCK, opening a named pipe would wait for a writer.
    let file = open_at(CWD, path, OFlags::RDONLY | OFlags::NONBLOCK, Mode::empty()).ok()?;
    let is_regular = FileType::from_raw_mode(fstat(&file).ok()?.st_mode) == FileType::RegularFile;
    // What a file of /proc says depends on who reads it, and the reader would be the supervisor.
    let is_stored = rustix::fs::fstatfs(&file).ok()?.f_type != rustix::fs::PROC_SUPER_MAGIC;
    (is_regular && is_stored).then_some(file)
}

/// The kernel refuses to run a file that is open for writing, and refuses a lease on it as well.
pub fn await_writers(path: &Path) {
    let Some(file) = open(path) else { return };
    for _ in 0..MAX_WRITER_WAITS {
        // SAFETY: the descriptor is open, and this command takes a plain number. The lease ends with it.
        let leased = checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_RDLCK) });
        if !leased.is_err_and(|error| error.raw_os_error() == Some(libc::EAGAIN)) {
            return;
        }
        std::thread::sleep(WRITER_WAIT);
    }
}

pub fn list(top: &Path) -> Result<Vec<OsString>> {
    let (mut files, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    let (mut count, mut bytes) = (0, 0);
    while let Some(relative) = folders.pop() {
        let Ok(folder) = open_folder(CWD, &top.join(&relative)) else { continue };
        for (name, kind) in entries(&folder).step_on("list", top)? {
            let path = relative.join(OsStr::from_bytes(name.as_bytes()));
            (count, bytes) = (count + 1, bytes + path.as_os_str().len());
            if count > MAX_LISTED || bytes > MAX_LISTED_BYTES {
                return Err(Error::TooLarge {
                    folder: top.into(),
                    limit: format!("{MAX_LISTED} files or 1 MiB of names"),
                });
            }
            match kind {
                FileType::Directory => folders.push(path),
                FileType::RegularFile | FileType::Unknown => files.push(path.into()),
                _ => {}
            }
        }
    }
    Ok(files)
}

fn open_at(folder: BorrowedFd, path: &Path, flags: OFlags, mode: Mode) -> Raw<OwnedFd> {
    openat2(folder, path, flags | OFlags::CLOEXEC, mode, ResolveFlags::NO_SYMLINKS)
}

fn open_folder(folder: BorrowedFd, path: &Path) -> Raw<OwnedFd> {
    open_at(folder, path, OFlags::RDONLY | OFlags::DIRECTORY, Mode::empty())
}

fn make_folders(top: BorrowedFd, path: &Path) -> Raw<OwnedFd> {
    let mut folder = open_folder(top, Path::new("."))?;
    for part in path.components().filter(|part| *part != Component::CurDir) {
        let Component::Normal(name) = part else { return Err(Errno::INVAL) };
        folder = open_folder(folder.as_fd(), Path::new(name)).or_else(|_| {
            // Either nothing is there, or something that is no folder.
            let _ = unlinkat(&folder, name, AtFlags::empty());
            mkdirat(&folder, name, OPEN_MODE)?;
            open_folder(folder.as_fd(), Path::new(name))
        })?;
    }
    Ok(folder)
}

fn create_file(top: BorrowedFd, path: &Path, executable: bool) -> Raw<OwnedFd> {
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Err(Errno::INVAL) };
    let (folder, name) = (make_folders(top, parent)?, Path::new(name));
    if unlinkat(&folder, name, AtFlags::empty()) == Err(Errno::ISDIR) {
        empty(&open_folder(folder.as_fd(), name)?)?;
        unlinkat(&folder, name, AtFlags::REMOVEDIR)?;
    }
    let mode = Mode::from_raw_mode(if executable { 0o755 } else { 0o644 });
    open_at(folder.as_fd(), name, OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL, mode)
}

fn entries(folder: &OwnedFd) -> Raw<Vec<(CString, FileType)>> {
    Dir::read_from(folder)?
        .map(|entry| entry.map(|entry| (entry.file_name().to_owned(), entry.file_type())))
        .filter(|entry| !matches!(entry, Ok((name, _)) if matches!(name.as_bytes(), b"." | b"..")))
        .collect()
}

/// Holds one folder open at a time and does not recurse, as a program can nest folders thousands deep.
fn empty(top: &OwnedFd) -> Raw<()> {
    let mut folder = open_folder(top.as_fd(), Path::new("."))?;
    // What is left to remove on each level, down to the open folder.
    let mut levels = vec![entries(&folder)?];
    for _ in 0..MAX_REMOVAL_STEPS {
        let Some(level) = levels.last_mut() else { return Ok(()) };
        let Some((name, kind)) = level.pop() else {
            levels.pop();
            if !levels.is_empty() {
                folder = open_folder(folder.as_fd(), Path::new(".."))?;
            }
            continue;
        };
        let flags = if kind == FileType::Directory { AtFlags::REMOVEDIR } else { AtFlags::empty() };
        match unlinkat(&folder, &name, flags) {
            // Busy is a mount point, which is part of the sandbox and stays.
            Ok(()) | Err(Errno::NOENT | Errno::BUSY) => {}
            Err(Errno::NOTEMPTY) => {
                folder = open_folder(folder.as_fd(), Path::new(OsStr::from_bytes(name.as_bytes())))?;
                level.push((name, kind));
                levels.push(entries(&folder)?);
            }
            Err(error) => return Err(error),
        }
    }
    Err(Errno::NOTEMPTY)
}
