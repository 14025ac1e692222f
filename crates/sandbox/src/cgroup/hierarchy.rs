//! Finds the place where this process may make cgroups: always below its own.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use rustix::fs::Access;
use rustix::process::{Pid, test_kill_process};

use super::{Folders, Place, Version, delegation};
use crate::doctor::machine::fix_or_container;
use crate::error::{Error, Result, Step};

pub struct Hierarchy {
    version: Version,
    /// Sandboxes are direct children, so that their weights count against the supervisor's own.
    parents: Folders,
    /// Names are `selloi-PIDNAMESPACE-PID-NUMBER`; this is the part before the process id.
    prefix: String,
    made: AtomicU64,
}

impl Hierarchy {
    /// Found once, because finding it may move this process.
    pub fn get() -> Result<&'static Self> {
        static FOUND: OnceLock<Hierarchy> = OnceLock::new();
        static FINDING: Mutex<()> = Mutex::new(());
        let _alone = FINDING.lock();
        match FOUND.get() {
            Some(found) => Ok(found),
            None => Self::find().map(|found| FOUND.get_or_init(|| found)),
        }
    }

    fn find() -> Result<Self> {
        let own = Membership::read()?;
        let (version, parents) = if own.folder(Some("memory")).is_some() {
            (Version::V1, version_1(&own)?)
        } else {
            let all = delegation::obtain()?;
            (Version::V2, Folders { memory: all.clone(), pids: all.clone(), cpu: all.clone(), cpuacct: all })
        };
        let namespace = fs::metadata("/proc/self/ns/pid").step("read /proc/self/ns/pid")?.ino();
        let found =
            Self { version, parents, prefix: format!("selloi-{namespace}-"), made: AtomicU64::new(0) };
        found.sweep();
        Ok(found)
    }

    pub fn next_place(&self) -> Place {
        let number = self.made.fetch_add(1, Ordering::Relaxed);
        let name = format!("{}{}-{number}", self.prefix, std::process::id());
        Place { version: self.version, folders: self.parents.join(&name) }
    }

    pub fn describe(&self) -> String {
        format!("{}, in {}", self.version.pick("v1", "v2"), self.parents.memory.display())
    }

    /// Removes the empty cgroups of a supervisor that was killed together with its launcher.
    fn sweep(&self) {
        for entry in self.parents.distinct().iter().flat_map(fs::read_dir).flatten().flatten() {
            let name = entry.file_name();
            let maker = name.to_str().and_then(|name| {
                let pid: u32 = name.strip_prefix(&self.prefix)?.split_once('-')?.0.parse().ok()?;
                Pid::from_raw(pid.try_into().ok()?)
            });
            let has_ended = |pid| {
                pid == rustix::process::getpid() || test_kill_process(pid) == Err(rustix::io::Errno::SRCH)
            };
            if maker.is_some_and(has_ended) {
                super::remove(&[entry.path()]);
            }
        }
    }
}

fn version_1(own: &Membership) -> Result<Folders> {
    let folder = |controller| {
        own.folder(Some(controller)).filter(|folder| is_writable(folder)).ok_or_else(|| Error::Unsupported {
            problem: format!("it has cgroup v1, and this user cannot make a cgroup for `{controller}`"),
            fix: fix_or_container(
                "Run Selloi as root with /sys/fs/cgroup writable, or boot with \
                     systemd.unified_cgroup_hierarchy=1 to get cgroup v2.",
            ),
        })
    };
    Ok(Folders {
        memory: folder("memory")?,
        pids: folder("pids")?,
        cpu: folder("cpu")?,
        cpuacct: folder("cpuacct")?,
    })
}

pub fn is_writable(path: &Path) -> bool {
    rustix::fs::access(path, Access::WRITE_OK).is_ok()
}

/// The cgroups that this process is in.
pub struct Membership {
    cgroups: String,
    mounts: String,
}

impl Membership {
    pub fn read() -> Result<Self> {
        let read = |path| {
            fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).step_on("read", path)
        };
        Ok(Self { cgroups: read("/proc/self/cgroup")?, mounts: read("/proc/self/mountinfo")? })
    }

    /// The folder for a controller of cgroup v1, or with `None` the folder of cgroup v2.
    pub fn folder(&self, controller: Option<&str>) -> Option<PathBuf> {
        let lists = |list: &str| list.split(',').any(|name| name == controller.unwrap_or(""));
        let path = self.cgroups.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            lists(controllers).then_some(Path::new(path))
        })?;
        self.mounts.lines().rev().find_map(|line| {
            let (mount, filesystem) = line.split_once(" - ")?;
            let (mut mount, mut filesystem) = (mount.split(' '), filesystem.split(' '));
            let (root, point) = (mount.nth(3)?, mount.next()?);
            let fits = match (filesystem.next()?, controller) {
                ("cgroup2", None) => true,
                ("cgroup", Some(_)) => lists(filesystem.nth(1)?),
                _ => false,
            };
            fits.then_some(Path::new(point).join(path.strip_prefix(root).ok()?))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_folders_where_controllers_share_a_mount_or_a_container_sees_a_part() {
        let own = Membership {
            cgroups: "3:cpu,cpuacct:/docker/a/b\n2:memory:/m\n0::/user.slice\n".into(),
            mounts: "1 0 0:1 /docker/a /cg/cpu rw shared:1 - cgroup cgroup rw,cpu,cpuacct\n\
                     2 0 0:2 / /cg/unified rw - cgroup2 cgroup2 rw\n"
                .into(),
        };
        assert_eq!(own.folder(Some("cpuacct")), Some("/cg/cpu/b".into()));
        assert_eq!(own.folder(Some("memory")), None);
        assert_eq!(own.folder(None), Some("/cg/unified/user.slice".into()));
    }
}
