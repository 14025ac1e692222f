//! Files in and out. The init resolves every path and passes back descriptors of regular files, so no
//! link can lead the supervisor anywhere, and what the supervisor writes is not the sandbox's memory.

use std::ffi::OsString;
use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::error::{Error, Result, Step};
use crate::sandbox::Sandbox;
use crate::spec::File;
use crate::wire::{MAX_DESCRIPTORS, Request};

impl Sandbox {
    /// Writes files below an absolute `folder`, making folders as needed and replacing what is in the way.
    pub fn write(&self, folder: &Path, files: &[File]) -> Result<()> {
        self.create(folder, false, files)
    }

    /// Leaves `folder` an empty folder.
    pub fn clear(&self, folder: &Path) -> Result<()> {
        self.create(folder, true, &[])
    }

    /// [`clear`](Self::clear) and [`write`](Self::write), for the price of one.
    pub fn replace(&self, folder: &Path, files: &[File]) -> Result<()> {
        self.create(folder, true, files)
    }

    /// The first `max_bytes` of a regular file. `None` for anything else, or a path through a link.
    pub fn read(&self, path: &Path, max_bytes: u64) -> Result<Option<Vec<u8>>> {
        self.open(path)?.map(|file| read_at_most(&file, max_bytes, path)).transpose()
    }

    /// The regular files below `folder`, sorted. More than `max_bytes` in all is [`Error::TooLarge`].
    pub fn read_tree(&self, folder: &Path, max_bytes: u64) -> Result<Vec<File>> {
        let (mut names, _): (Vec<OsString>, _) = self.call(&Request::List(folder.into()), &[])?;
        names.sort();
        let (mut files, mut left) = (Vec::new(), max_bytes);
        for name in names {
            let path = folder.join(&name);
            let Some(file) = self.open(&path)? else { continue };
            let content = read_at_most(&file, left.saturating_add(1), &path)?;
            left = left.checked_sub(content.len() as u64).ok_or_else(|| Error::TooLarge {
                folder: folder.into(),
                limit: format!("{max_bytes} bytes"),
            })?;
            let executable = file.metadata().step_on("read", &path)?.permissions().mode() & 0o100 != 0;
            files.push(File { path: name.into(), content: content.into(), executable });
        }
        Ok(files)
    }

    fn open(&self, path: &Path) -> Result<Option<fs::File>> {
        let ((), mut descriptors) = self.call(&Request::Open(path.into()), &[])?;
        Ok(descriptors.pop().map(fs::File::from))
    }

    fn create(&self, folder: &Path, clear: bool, files: &[File]) -> Result<()> {
        let (batch, rest) = files.split_at(files.len().min(MAX_DESCRIPTORS));
        self.create_batch(folder, clear, batch)
            .and_then(|()| {
                rest.chunks(MAX_DESCRIPTORS).try_for_each(|batch| self.create_batch(folder, false, batch))
            })
            .map_err(|error| if error.errno() == Some(libc::ENOSPC) { Error::ScratchFull } else { error })
    }

    fn create_batch(&self, folder: &Path, clear: bool, batch: &[File]) -> Result<()> {
        let files = batch.iter().map(|file| (file.path.clone().into(), file.executable)).collect();
        let ((), descriptors) = self.call(&Request::Create { folder: folder.into(), clear, files }, &[])?;
        for (file, descriptor) in batch.iter().zip(descriptors) {
            fs::File::from(descriptor).write_all(&file.content).step_on("write", &file.path)?;
        }
        // The init may not have closed its copies yet, nor may a child that this process is starting.
        let programs = batch.iter().filter(|file| file.executable);
        let programs: Vec<_> = programs.map(|file| folder.join(&file.path).into()).collect();
        if !programs.is_empty() {
            self.call::<()>(&Request::Settle(programs), &[])?;
        }
        Ok(())
    }
}

fn read_at_most(file: &fs::File, max_bytes: u64, path: &Path) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    file.take(max_bytes).read_to_end(&mut content).step_on("read", path)?;
    Ok(content)
}
