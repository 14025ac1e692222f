//! A file system that can really be filled.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

pub struct SmallDisk(TempDir);

impl SmallDisk {
    pub fn mount(mebibytes: u32) -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        let options = format!("size={mebibytes}m,mode=1777");
        let mounted = as_root(&["mount", "-t", "tmpfs", "-o", &options, "tmpfs"], folder.path());
        assert!(
            mounted,
            "the full-disk fault mounts a small file system: run as root, or allow `sudo mount`"
        );
        Self(folder)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn fill(&self) {
        let mut filler = File::create(self.path().join("filler")).expect("a file");
        let mut zeros = std::io::BufReader::with_capacity(1 << 20, std::io::repeat(0));
        let error = std::io::copy(&mut zeros, &mut filler).expect_err("an end to the disk");
        assert_eq!(error.kind(), ErrorKind::StorageFull);
    }

    pub fn make_room(&self) {
        std::fs::remove_file(self.path().join("filler")).expect("the filler");
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        as_root(&["umount", "--lazy"], self.path());
    }
}

fn as_root(words: &[&str], folder: &Path) -> bool {
    let sudo: &[&str] =
        if rustix::process::geteuid().is_root() { &[] } else { &["sudo", "--non-interactive"] };
    let words = [sudo, words].concat();
    Command::new(words[0]).args(&words[1..]).arg(folder).status().is_ok_and(|status| status.success())
}
