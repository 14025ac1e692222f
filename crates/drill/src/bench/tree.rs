//! Watches a server together with all its sandboxes, through `/proc`.

use std::fs;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// The longest pause between two hand-ins.
const MAX_PAUSE: Duration = Duration::from_millis(500);

fn threads(process: u32) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn processes(root: u32) -> Vec<u32> {
    let children: String =
        threads(root).filter_map(|thread| fs::read_to_string(thread.join("children")).ok()).collect();
    children
        .split_whitespace()
        .filter_map(|child| child.parse().ok())
        .flat_map(processes)
        .chain([root])
        .collect()
}

/// In bytes of proportional set size, so that shared pages count once.
fn memory(root: u32) -> u64 {
    let kilobytes = |process| -> Option<u64> {
        let rollup = fs::read_to_string(format!("/proc/{process}/smaps_rollup")).ok()?;
        rollup.lines().find_map(|line| line.strip_prefix("Pss:")?.trim_end_matches("kB").trim().parse().ok())
    };
    1024 * processes(root).into_iter().filter_map(kilobytes).sum::<u64>()
}

/// The highest sample while `work` runs. Sampling takes time, so do not time that run.
pub fn peak_memory(root: u32, work: impl FnOnce() -> Duration + Send) -> u64 {
    std::thread::scope(|scope| {
        let (work, mut peak) = (scope.spawn(work), 0);
        while peak == 0 || !work.is_finished() {
            peak = peak.max(memory(root)).max(1);
        }
        peak
    })
}

/// Returns once no thread has been seen running three times in a row.
pub fn await_idle(root: u32) {
    let is_running = |thread: PathBuf| {
        let stat = fs::read_to_string(thread.join("stat")).unwrap_or_default();
        stat.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with(['R', 'D']))
    };
    let (start, mut quiet) = (Instant::now(), 0);
    while quiet < 3 && start.elapsed() < MAX_PAUSE {
        sleep(Duration::from_millis(10));
        quiet = if processes(root).into_iter().flat_map(threads).any(is_running) { 0 } else { quiet + 1 };
    }
}
