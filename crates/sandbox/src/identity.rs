//! Which user of the host a sandbox's user really is.

use std::fs;

use rustix::process::{getegid, geteuid};

use crate::error::{Result, Step};

/// The user and group id inside every sandbox.
pub const RUNNER: u32 = 1000;
/// Above what `useradd` and systemd hand out, with room for every process id below 2^31.
const FIRST_SPARE: u32 = 1_900_000_000;
const MAX_PID: u32 = 1 << 22;
const NOBODY: u32 = 65534;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Identity {
    /// Root gives each live sandbox an id of its own, so that they share no per-user quota.
    Spare,
    /// Root in a container that has only the usual 65,536 ids.
    Nobody,
    /// An ordinary user can only map itself.
    Own,
}

impl Identity {
    pub fn detect() -> Result<Self> {
        if !geteuid().is_root() {
            return Ok(Self::Own);
        }
        let map = fs::read_to_string("/proc/self/uid_map").step("read /proc/self/uid_map")?;
        Ok(if covers(&map, FIRST_SPARE, FIRST_SPARE + MAX_PID) {
            Self::Spare
        } else if covers(&map, NOBODY, NOBODY) {
            Self::Nobody
        } else {
            Self::Own
        })
    }

    /// The host's user and group for the sandbox with this init.
    pub fn ids(self, init: i32) -> (u32, u32) {
        match self {
            Self::Spare => (FIRST_SPARE + init as u32, FIRST_SPARE + init as u32),
            Self::Nobody => (NOBODY, NOBODY),
            Self::Own => (geteuid().as_raw(), getegid().as_raw()),
        }
    }

    /// Gives the new user namespace of `pid` its one user and group.
    pub fn map(self, pid: i32, inside: (u32, u32), outside: (u32, u32)) -> Result<()> {
        let write = |name: &str, text: String| {
            let path = format!("/proc/{pid}/{name}");
            fs::write(&path, text).step_on("write", &path)
        };
        if self == Self::Own {
            write("setgroups", "deny".into())?;
        }
        write("uid_map", format!("{} {} 1", inside.0, outside.0))?;
        write("gid_map", format!("{} {} 1", inside.1, outside.1))
    }
}

fn covers(map: &str, first: u32, last: u32) -> bool {
    map.lines().any(|line| {
        let numbers: Vec<u64> = line.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        matches!(numbers[..], [start, _, count] if start <= first.into() && u64::from(last) < start + count)
    })
}
