//! Builds a sandbox's file system and moves into it.
//!
//! One tmpfs holds all that is not the host's: the skeleton of the root, which becomes read-only, and
//! the folders that stay writable. The kernel discards it whole when the sandbox ends.

use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};

use rustix::mount::{MountFlags, MountPropagationFlags, UnmountFlags};

use super::mounts;
use crate::error::{Error, Result, Step};
use crate::spec::{HOME, Spec, WORKDIR};

pub const MAX_FILES: usize = 16384;
/// What a sandbox without an image sees of the host, where the host has it.
pub const SYSTEM: [&str; 7] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"];
/// For when the network is enabled: where Debian and Fedora keep their trusted certificates.
const CERTIFICATES: [&str; 4] =
    ["/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/tls/cert.pem", "/etc/pki/ca-trust/extracted"];
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
const LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];
const WRITABLE: [(&str, &str); 3] = [("tmp", "/tmp"), ("shm", "/dev/shm"), ("home", HOME)];
const SETTINGS: [(&str, &str); 5] = [
    ("root/etc/passwd", "runner:x:1000:1000::/home/runner:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n"),
    ("root/etc/group", "runner:x:1000:\nnogroup:x:65534:\n"),
    ("root/etc/hosts", "127.0.0.1 localhost sandbox\n::1 localhost\n"),
    ("root/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n"),
    ("root/etc/resolv.conf", "nameserver 127.0.0.1\n"),
];
/// Any folder that exists will do: it is covered only in this namespace, after the sources are taken.
const STAGE: &str = "/dev";

/// Everything that comes from the host, each with its place in the sandbox.
pub struct Sources {
    trees: Vec<(PathBuf, OwnedFd)>,
    links: Vec<(PathBuf, PathBuf)>,
    overlays: Vec<(PathBuf, OwnedFd)>,
    image: Option<OwnedFd>,
}

impl Sources {
    /// `lent` has the overlays' folders if the supervisor had to prepare them.
    pub fn open(spec: &Spec, lent: Vec<OwnedFd>) -> Result<Self> {
        rustix::mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
            .step("make mounts private")?;
        let mut sources = Self {
            trees: Vec::new(),
            links: LINKS.iter().map(|&(link, target)| (link.into(), target.into())).collect(),
            overlays: Vec::new(),
            image: spec.image.as_deref().map(mounts::read_only).transpose()?,
        };
        for path in SYSTEM.iter().chain(&CERTIFICATES).map(Path::new).filter(|_| spec.image.is_none()) {
            match fs::read_link(path) {
                Ok(target) if path.parent() == Some(Path::new("/")) => {
                    sources.links.push((path.into(), target))
                }
                _ if path.exists() => sources.trees.push((path.into(), mounts::read_only(path)?)),
                _ => {}
            }
        }
        for path in DEVICES.map(Path::new) {
            sources.trees.push((path.into(), mounts::device(path)?));
        }
        for mount in &spec.mounts {
            sources.trees.push((plain(&mount.inside)?, mounts::read_only(&mount.host)?));
        }
        let mut lent = lent.into_iter();
        for overlay in &spec.overlays {
            let lower = lent.next().map_or_else(|| mounts::read_only(&overlay.host), Ok)?;
            sources.overlays.push((plain(&overlay.inside)?, lower));
        }
        Ok(sources)
    }

    pub fn enter(mut self, spec: &Spec, copy_overlays: bool) -> Result<()> {
        // The extra room is for the skeleton, and keeps the size from being 0, which means no limit.
        let size = spec.scratch.min(1 << 50) + (32 << 10);
        let options = format!("size={size},nr_inodes={MAX_FILES},mode=755");
        mounts::new_filesystem(c"tmpfs", STAGE, MountFlags::empty(), &options)?;
        std::env::set_current_dir(STAGE).step("enter the scratch space")?;
        self.make_skeleton()?;
        self.make_writable_trees(copy_overlays)?;
        // Outer mounts before the ones inside them. Of two at one place, the later is on top.
        self.trees.sort_by_key(|(inside, _)| inside.components().count());
        self.mount_root()?;

        let options = if spec.whole_proc { "hidepid=invisible" } else { "hidepid=invisible,subset=pid" };
        // The kernel allows a new /proc only while the host's is still in sight.
        mounts::new_filesystem(c"proc", "root/proc", MountFlags::NOEXEC, options)?;
        std::env::set_current_dir("root").step("enter the new root")?;
        rustix::process::pivot_root(".", ".").step("change the root")?;
        rustix::mount::unmount(".", UnmountFlags::DETACH).step("let go of the host's root")?;

        // Only now, so that a link in an image or a mounted folder cannot point at the host.
        for (inside, tree) in &self.trees {
            mounts::attach(tree, inside)?;
        }
        make_folder(WORKDIR)?;
        mounts::seal_root()
    }

    fn make_skeleton(&self) -> Result<()> {
        ["root", "root/etc", "root/dev", "root/proc"].into_iter().try_for_each(make_folder)?;
        for (path, text) in SETTINGS {
            fs::write(path, text).step_on("write", path)?;
        }
        self.links
            .iter()
            .try_for_each(|(link, target)| symlink(target, in_skeleton(link)).step_on("link", link))
    }

    fn make_writable_trees(&mut self, copy_overlays: bool) -> Result<()> {
        let mut trees = Vec::new();
        for (name, inside) in WRITABLE {
            make_folder(name)?;
            trees.push((inside.into(), mounts::take(Path::new(name))?));
        }
        for (number, (inside, lower)) in self.overlays.drain(..).enumerate() {
            let names = ["lower", "upper", "work", "merged"].map(|part| format!("{part}{number}"));
            names.iter().try_for_each(|folder| make_folder(folder))?;
            let [below, upper, work, merged] = names;
            mounts::attach(&lower, Path::new(&below))?;
            let options = format!("lowerdir={below},upperdir={upper},workdir={work},userxattr");
            if copy_overlays
                || mounts::new_filesystem(c"overlay", &merged, MountFlags::empty(), &options).is_err()
            {
                copy(Path::new(&below), Path::new(&merged)).step_on("copy the folder for", &inside)?;
            }
            trees.push((inside, mounts::take(Path::new(&merged))?));
        }
        self.trees.splice(..0, trees);
        Ok(())
    }

    /// Turns the folder `root` into a mount. An image shows through the skeleton, which must then have
    /// all mount points already, because the two together are read-only.
    fn mount_root(&self) -> Result<()> {
        let Some(image) = &self.image else {
            return rustix::mount::mount_bind("root", "root").step("mount the new root");
        };
        for (inside, tree) in &self.trees {
            mounts::make_point(tree, &in_skeleton(inside))?;
        }
        mounts::attach(image, Path::new("image"))?;
        mounts::new_filesystem(c"overlay", "root", MountFlags::RDONLY, "lowerdir=root:image,userxattr")
    }
}

/// The slow way to a writable folder, for kernels and file systems without the quick one.
fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, from, to) = (entry.file_type()?, entry.path(), to.join(entry.file_name()));
        if kind.is_dir() {
            fs::create_dir(&to).and_then(|()| copy(&from, &to))?;
        } else if kind.is_symlink() {
            symlink(fs::read_link(from)?, to)?;
        } else if kind.is_file() {
            fs::copy(from, to)?;
        }
    }
    Ok(())
}

fn make_folder(path: &str) -> Result<()> {
    fs::create_dir_all(path).step_on("make the folder", path)
}

fn in_skeleton(inside: &Path) -> PathBuf {
    Path::new("root").join(inside.strip_prefix("/").unwrap_or(inside))
}

fn plain(inside: &Path) -> Result<PathBuf> {
    if inside.is_absolute()
        && inside.parent().is_some()
        && inside.components().all(|part| part != Component::ParentDir)
    {
        return Ok(inside.into());
    }
    Err(Error::Invalid(format!("cannot mount at {}: it must be a plain path below /", inside.display())))
}
