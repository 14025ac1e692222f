//! Mounts as descriptors: taken where the source can be reached, attached where the target can.

use std::ffi::{CStr, CString};
use std::fs;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::{CWD, FileType};
use rustix::mount::{MountFlags, MoveMountFlags, OpenTreeFlags, move_mount, open_tree};

use crate::error::{Result, Step, checked};

const SEALED: u64 = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID | libc::MOUNT_ATTR_NODEV;

/// A copy of the mounts at and below `path`, attached nowhere.
pub fn take(path: &Path) -> Result<OwnedFd> {
    let flags =
        OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC | OpenTreeFlags::AT_RECURSIVE;
    open_tree(CWD, path, flags).step_on("mount", path)
}

pub fn read_only(path: &Path) -> Result<OwnedFd> {
    restricted(path, SEALED, None)
}

/// A device can be written to on a read-only mount; its mode and times cannot.
pub fn device(path: &Path) -> Result<OwnedFd> {
    restricted(path, SEALED & !libc::MOUNT_ATTR_NODEV, None)
}

/// Read-only, with owners translated by a user namespace. Only the host's root may ask for this.
pub fn with_other_owner(path: &Path, namespace: BorrowedFd) -> Result<OwnedFd> {
    restricted(path, SEALED | libc::MOUNT_ATTR_IDMAP, Some(namespace))
}

fn restricted(path: &Path, attributes: u64, namespace: Option<BorrowedFd>) -> Result<OwnedFd> {
    let tree = take(path)?;
    let action = if namespace.is_some() { "make an id-mapped mount of" } else { "restrict the mount of" };
    set_attributes(tree.as_fd(), libc::AT_RECURSIVE, attributes, namespace).step_on(action, path)?;
    Ok(tree)
}

/// Makes the root read-only, but not what is mounted in it.
pub fn seal_root() -> Result<()> {
    let root = fs::File::open("/").step("open the new root")?;
    set_attributes(root.as_fd(), 0, SEALED, None).step("make the root read-only")
}

fn set_attributes(
    tree: BorrowedFd,
    flags: i32,
    attr_set: u64,
    namespace: Option<BorrowedFd>,
) -> std::io::Result<()> {
    let userns_fd = namespace.map_or(0, |namespace| namespace.as_raw_fd() as u64);
    // Private, or what the host mounts there later would appear in the sandbox.
    let attributes = libc::mount_attr { attr_set, attr_clr: 0, propagation: libc::MS_PRIVATE, userns_fd };
    let (flags, size) = (flags | libc::AT_EMPTY_PATH, size_of::<libc::mount_attr>());
    // SAFETY: the path is a C string, and the pointer is to a mount_attr of the size that is passed.
    checked(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            tree.as_raw_fd(),
            c"".as_ptr(),
            flags,
            &raw const attributes,
            size,
        )
    })
    .map(drop)
}

/// Makes a folder or an empty file at `target`, whichever `tree` can be attached to.
pub fn make_point(tree: &OwnedFd, target: &Path) -> Result<()> {
    let make = || {
        if FileType::from_raw_mode(rustix::fs::fstat(tree)?.st_mode) == FileType::Directory {
            return fs::create_dir_all(target);
        }
        if !target.exists() {
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::File::create_new(target)?;
        }
        Ok(())
    };
    make().step_on("make the mount point", target)
}

pub fn attach(tree: &OwnedFd, target: &Path) -> Result<()> {
    make_point(tree, target)?;
    let flags = MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH | MoveMountFlags::MOVE_MOUNT_T_SYMLINKS;
    move_mount(tree, "", CWD, target, flags).step_on("mount at", target)
}

pub fn new_filesystem(kind: &CStr, target: &str, flags: MountFlags, options: &str) -> Result<()> {
    let options = CString::new(options).step("pass mount options")?;
    rustix::mount::mount(
        kind,
        target,
        kind,
        flags | MountFlags::NOSUID | MountFlags::NODEV,
        options.as_c_str(),
    )
    .step_with(|| format!("mount a new {}", kind.to_string_lossy()))
}
