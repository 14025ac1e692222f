//! One sandbox's cgroup, on either version of the kernel's interface.

mod delegation;
mod hierarchy;

use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use hierarchy::Hierarchy;

use crate::error::{Error, Result, Step};
use crate::wire::Launch;

/// Below this, telling the page cache apart costs more than it is worth.
const SMALL_USE: u64 = 16 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Version {
    V1,
    V2,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    Normal,
    /// A sixteenth of normal: out of the way of short runs, but never starved.
    Low,
    /// Runs only on a processor that has nothing else to do.
    Idle,
}

/// The folder of each controller. On v2 they are all the same.
#[derive(Debug, Clone)]
pub struct Folders {
    memory: PathBuf,
    pids: PathBuf,
    cpu: PathBuf,
    cpuacct: PathBuf,
}

impl Folders {
    fn join(&self, name: &str) -> Self {
        let Self { memory, pids, cpu, cpuacct } = self;
        Self {
            memory: memory.join(name),
            pids: pids.join(name),
            cpu: cpu.join(name),
            cpuacct: cpuacct.join(name),
        }
    }

    fn distinct(&self) -> Vec<PathBuf> {
        let mut all = [&self.memory, &self.pids, &self.cpu, &self.cpuacct].map(PathBuf::clone).to_vec();
        all.sort();
        all.dedup();
        all
    }
}

pub struct Cgroup {
    version: Version,
    folders: Folders,
    weight: Weight,
    /// Kept open: it is read before every report.
    oom_counter: fs::File,
    cpu_counter: fs::File,
}

impl Version {
    fn pick<T>(self, v1: T, v2: T) -> T {
        if self == Self::V1 { v1 } else { v2 }
    }
}

/// Where a cgroup is to be. The launcher makes it, so that it is removed whenever the supervisor ends.
pub struct Place {
    version: Version,
    folders: Folders,
}

impl Place {
    /// Moving a whole process between cgroups waits for an RCU grace period, some 10 ms. On v2 the init
    /// avoids that by being born in its cgroup.
    pub fn launch(&self) -> Launch {
        let start_in = (self.version == Version::V2).then(|| self.folders.memory.clone());
        Launch { cgroups: self.folders.distinct(), start_in }
    }
}

impl Cgroup {
    pub fn open(Place { version, folders }: Place, memory: u64, processes: u32) -> Result<Self> {
        write(&folders.pids, "pids.max", processes)?;
        match write(&folders.memory, version.pick("memory.swappiness", "memory.swap.max"), 0) {
            Err(error) if error.errno() == Some(libc::ENOENT) && !has_swap() => {}
            outcome => outcome?,
        }
        let open = |path: PathBuf| fs::File::open(&path).step_on("open", &path);
        let cgroup = Self {
            version,
            weight: Weight::Normal,
            oom_counter: open(folders.memory.join(version.pick("memory.oom_control", "memory.events")))?,
            cpu_counter: open(folders.cpuacct.join(version.pick("cpuacct.usage", "cpu.stat")))?,
            folders,
        };
        cgroup.set_memory_limit(memory)?;
        Ok(cgroup)
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        self.folders.distinct()
    }

    /// On v1 the init joins through these by moving its own, only thread, which needs no grace period.
    pub fn task_files(&self) -> Result<Vec<OwnedFd>> {
        let open = |folder: &PathBuf| {
            fs::File::options()
                .write(true)
                .open(folder.join("tasks"))
                .map(OwnedFd::from)
                .step_on("join", folder)
        };
        self.version.pick(self.folders(), Vec::new()).iter().map(open).collect()
    }

    pub fn set_memory_limit(&self, bytes: u64) -> Result<()> {
        let name = self.version.pick("memory.limit_in_bytes", "memory.max");
        write(&self.folders.memory, name, bytes.min(i64::MAX as u64))
    }

    /// Leaves out cached files, which the kernel drops when a program needs the room.
    pub fn memory_in_use(&self) -> Result<u64> {
        let all =
            number(&self.memory_file(self.version.pick("memory.usage_in_bytes", "memory.current"))?, "")?;
        if all < SMALL_USE {
            return Ok(all);
        }
        let stat = self.memory_file("memory.stat")?;
        Ok(all.saturating_sub(number(&stat, "active_file ")? + number(&stat, "inactive_file ")?))
    }

    /// Cgroup v2 has kept the peak since Linux 5.19. Before that, the present use is all there is.
    pub fn memory_peak(&self) -> Result<u64> {
        match self.memory_file(self.version.pick("memory.max_usage_in_bytes", "memory.peak")) {
            Ok(text) => number(&text, ""),
            Err(_) => self.memory_in_use(),
        }
    }

    /// The kernel counts a kill before it sends the signal, so no effect of a kill is seen before this.
    pub fn oom_kills(&self) -> Result<u64> {
        counter(&self.oom_counter, "oom_kill ")
    }

    pub fn processor_time(&self) -> Result<Duration> {
        match self.version {
            Version::V1 => counter(&self.cpu_counter, "").map(Duration::from_nanos),
            Version::V2 => counter(&self.cpu_counter, "usage_usec ").map(Duration::from_micros),
        }
    }

    /// Whether any thread is on a processor or waiting for one.
    pub fn is_runnable(&self) -> bool {
        let threads = self.folders.pids.join(self.version.pick("tasks", "cgroup.threads"));
        fs::read_to_string(threads).unwrap_or_default().lines().rev().any(|thread| {
            let stat = fs::read(format!("/proc/{thread}/task/{thread}/stat")).unwrap_or_default();
            // The state follows the name, which is in brackets and may hold anything.
            stat.iter().rposition(|&byte| byte == b')').is_some_and(|end| stat.get(end + 2) == Some(&b'R'))
        })
    }

    pub fn has_weights(&self) -> bool {
        self.folders.cpu.join(self.version.pick("cpu.shares", "cpu.weight")).exists()
    }

    pub fn weight(&self) -> Weight {
        self.weight
    }

    /// A weight is a courtesy, not a limit, and systemd does not always delegate the controller: so a
    /// failure is no error. `cpu.idle` came with Linux 5.15.
    pub fn set_weight(&mut self, weight: Weight) {
        let (cpu, before) = (&self.folders.cpu, std::mem::replace(&mut self.weight, weight));
        if weight == before {
            return;
        }
        if weight == Weight::Idle || before == Weight::Idle {
            let switched = write(cpu, "cpu.idle", u8::from(weight == Weight::Idle)).is_ok();
            if switched && weight != Weight::Low {
                return;
            }
        }
        let value = match weight {
            Weight::Normal => self.version.pick(1024, 100),
            Weight::Low => self.version.pick(64, 6),
            Weight::Idle => self.version.pick(2, 1),
        };
        let _ = write(cpu, self.version.pick("cpu.shares", "cpu.weight"), value);
    }

    fn memory_file(&self, name: &str) -> Result<String> {
        read(&self.folders.memory, name)
    }
}

pub fn make(folders: &[PathBuf]) -> Result<()> {
    // One may exist, if the launcher before this one ended halfway.
    folders.iter().try_for_each(|folder| fs::create_dir_all(folder).step_on("make the cgroup", folder))
}

pub fn remove(folders: &[PathBuf]) {
    for folder in folders {
        // Whatever stays is swept up at a later start.
        let _ = fs::remove_dir(folder);
    }
}

fn has_swap() -> bool {
    fs::read_to_string("/proc/swaps").is_ok_and(|table| table.lines().count() > 1)
}

fn read(folder: &Path, name: &str) -> Result<String> {
    let path = folder.join(name);
    fs::read_to_string(&path).step_on("read", &path)
}

fn write(folder: &Path, name: &str, value: impl ToString) -> Result<()> {
    let path = folder.join(name);
    let file = fs::File::options().write(true).open(&path).step_on("open", &path)?;
    file.write_all_at(value.to_string().as_bytes(), 0).step_on("write", &path)
}

fn counter(file: &fs::File, key: &str) -> Result<u64> {
    let mut buffer = [0; 512];
    let length = file.read_at(&mut buffer, 0).step("read a cgroup's counter")?;
    number(str::from_utf8(&buffer[..length]).unwrap_or_default(), key)
}

fn number(text: &str, key: &str) -> Result<u64> {
    text.lines()
        .find_map(|line| line.strip_prefix(key)?.parse().ok())
        .ok_or_else(|| Error::Invalid(format!("a cgroup file lacks the number {key:?}: {text:?}")))
}
