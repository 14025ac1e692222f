//! A folder that archive entries are written into, and that no name or link in them can lead out of.
//!
//! Everything belongs to us and is readable by all. Owners, set-user-id bits, devices and extended
//! attributes are dropped: a sandbox has one user and no privileges.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use rustix::fs::{Mode, OFlags, ResolveFlags, openat2};
use rustix::io::Errno;
use tar::{Entry, EntryType};

pub(super) struct Tree(File);

impl Tree {
    pub fn create(folder: &Path) -> io::Result<Self> {
        fs::create_dir(folder)?;
        File::open(folder).map(Self)
    }

    /// Where `path` really is, with links followed as if the tree were the root. Nobody else writes to
    /// the tree, so the answer stays true.
    pub fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let (path, flags) = (Path::new("/").join(path), OFlags::PATH | OFlags::CLOEXEC);
        loop {
            match openat2(&self.0, &path, flags, Mode::empty(), ResolveFlags::IN_ROOT) {
                // A rename or mount anywhere on the machine makes the kernel unsure of `..`.
                Err(Errno::AGAIN) => {}
                found => {
                    return fs::read_link(format!(
                        "/proc/self/fd/{}",
                        found.as_ref().map_err(|error| *error)?.as_raw_fd()
                    ));
                }
            }
        }
    }

    pub fn add(&self, mut entry: Entry<impl Read>) -> io::Result<()> {
        let path = entry.path()?.into_owned();
        self.write(&path, &mut entry)
            .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
    }

    pub fn remove(&self, path: &Path) -> io::Result<()> {
        unless_absent(self.place_of(path).and_then(|place| remove(&place)))
    }

    pub fn empty(&self, folder: &Path) -> io::Result<()> {
        // A lower layer's link is about to be replaced by the folder. What it points at must stay.
        if self.place_of(folder).is_ok_and(|place| place.is_symlink()) {
            return self.remove(folder);
        }
        let entries = self.resolve(folder).and_then(fs::read_dir);
        unless_absent(entries.and_then(|mut entries| entries.try_for_each(|entry| remove(&entry?.path()))))
    }

    /// Like [`resolve`](Self::resolve), but leaves the last name as it is.
    fn place_of(&self, path: &Path) -> io::Result<PathBuf> {
        let (parent, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidFilename)?;
        Ok(self.resolve(parent)?.join(name))
    }

    fn make_place(&self, path: &Path) -> io::Result<PathBuf> {
        match (self.place_of(path), path.parent()) {
            (Err(error), Some(parent)) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir(self.make_place(parent)?)?;
                self.place_of(path)
            }
            (place, _) => place,
        }
    }

    fn write(&self, path: &Path, entry: &mut Entry<impl Read>) -> io::Result<()> {
        let kind = entry.header().entry_type();
        if kind.is_pax_global_extensions() || kind.is_dir() && path.file_name().is_none() {
            return Ok(());
        }
        let place = self.make_place(path)?;
        if kind.is_dir() && place.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            return Ok(());
        }
        unless_absent(remove(&place))?;
        let target =
            || entry.link_name()?.map(PathBuf::from).ok_or(io::Error::other("the link has no target"));
        match kind {
            EntryType::Directory => fs::create_dir(place),
            EntryType::Symlink => symlink(target()?, place),
            EntryType::Link => fs::hard_link(self.place_of(&target()?)?, place),
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                let mode = if entry.header().mode()? & 0o111 == 0 { 0o644 } else { 0o755 };
                let mut file = File::options().write(true).create_new(true).mode(mode).open(place)?;
                if entry.size() > super::layer::MAX_BYTES || io::copy(entry, &mut file)? != entry.size() {
                    return Err(io::Error::other("the file is cut short or too large"));
                }
                // Python's bytecode and Java's class archives are only used if their sources' times match.
                let time = UNIX_EPOCH.checked_add(Duration::from_secs(entry.header().mtime()?));
                file.set_modified(time.unwrap_or(UNIX_EPOCH))
            }
            _ => Ok(()),
        }
    }
}

fn remove(place: &Path) -> io::Result<()> {
    if place.symlink_metadata()?.is_dir() { fs::remove_dir_all(place) } else { fs::remove_file(place) }
}

fn unless_absent(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(()),
        outcome => outcome,
    }
}
