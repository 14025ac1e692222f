//! What this machine has to offer.

use std::fs::read_to_string;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The machine's memory in bytes, or less where a cgroup limits this process.
pub fn memory() -> Option<u64> {
    let installed = kibibytes("/proc/meminfo", "MemTotal:")?;
    let memberships = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = memberships.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => Some(("/sys/fs/cgroup", group, "memory.max")),
        [_, "memory", group] => Some(("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")),
        _ => None,
    });
    let limits = limits.flat_map(|(root, group, file)| {
        let groups = std::path::Path::new(group).ancestors();
        groups.filter_map(move |group| {
            read_to_string(format!("{root}{}/{file}", group.display())).ok()?.trim().parse().ok()
        })
    });
    limits.chain([installed]).min()
}

pub fn resident_memory() -> u64 {
    kibibytes("/proc/self/status", "VmRSS:").unwrap_or(0)
}

pub fn name() -> String {
    let host = read_to_string("/proc/sys/kernel/hostname").unwrap_or_default();
    format!("{}:{}", host.trim(), std::process::id())
}

/// A line such as `MemTotal: 1024 kB`, in bytes.
fn kibibytes(file: &str, label: &str) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    let amount = text.lines().find_map(|line| line.strip_prefix(label))?;
    Some(amount.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
