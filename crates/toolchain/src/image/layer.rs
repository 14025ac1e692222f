//! Applies one layer of an image on top of those below it.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::tree::Tree;

/// Of one layer or archive, unpacked.
pub(super) const MAX_BYTES: u64 = 32 << 30;

pub(super) fn apply(layer: &Path, digest: &str, root: &Tree, scratch: &Path) -> io::Result<()> {
    let plain = scratch.join("layer.tar");
    let found = copy_and_hash(decompressed(layer)?, File::create(&plain)?)?;
    if found != digest {
        return Err(io::Error::other(format!("it is damaged: its digest is {found}, not {digest}")));
    }
    // Whiteouts hide only what lower layers made, wherever they stand in the archive: so they go first.
    for entry in tar::Archive::new(File::open(&plain)?).entries_with_seek()? {
        let path = entry?.path()?.into_owned();
        match whiteout(&path) {
            Some(b".wh..opq") => root.empty(path.parent().unwrap_or(Path::new("")))?,
            Some(b"" | b"." | b"..") => {
                return Err(io::Error::other(format!("{} hides nothing", path.display())));
            }
            Some(name) => root.remove(&path.with_file_name(OsStr::from_bytes(name)))?,
            None => {}
        }
    }
    for entry in tar::Archive::new(BufReader::new(File::open(&plain)?)).entries()? {
        let entry = entry?;
        if whiteout(&entry.path()?).is_none() {
            root.add(entry)?;
        }
    }
    Ok(())
}

fn whiteout(path: &Path) -> Option<&[u8]> {
    path.file_name()?.as_bytes().strip_prefix(b".wh.")
}

/// `docker save` records no media types, so the first bytes tell the compression.
pub(super) fn decompressed(file: &Path) -> io::Result<impl Read + use<>> {
    let mut reader = BufReader::new(File::open(file)?);
    let plain: Box<dyn Read> = match reader.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(reader)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Box::new(zstd::Decoder::with_buffer(reader)?),
        _ => Box::new(reader),
    };
    Ok(Bounded(plain.take(MAX_BYTES)))
}

struct Bounded<R>(io::Take<R>);

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.limit() {
            0 => Err(io::Error::other(format!("it unpacks to {} GiB or more", MAX_BYTES >> 30))),
            _ => self.0.read(buffer),
        }
    }
}

fn copy_and_hash(mut from: impl Read, mut to: File) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 20]);
    loop {
        let length = from.read(&mut buffer)?;
        if length == 0 {
            return Ok(hasher
                .finalize()
                .iter()
                .fold("sha256:".into(), |text, byte| format!("{text}{byte:02x}")));
        }
        hasher.update(&buffer[..length]);
        to.write_all(&buffer[..length])?;
    }
}
