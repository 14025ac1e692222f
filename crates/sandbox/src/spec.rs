//! What a caller asks for.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The writable home folder of the sandbox's one user.
pub const HOME: &str = "/home/runner";
/// Where programs start, unless told otherwise.
pub const WORKDIR: &str = "/home/runner/workdir";
/// The most files and folders that [`Sandbox::read_tree`](crate::Sandbox::read_tree) takes.
pub const MAX_LISTED: usize = 4096;

/// What a sandbox contains.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Spec {
    /// Shown read-only. When Selloi runs as root, only what is world-readable can be read.
    pub mounts: Vec<Mount>,
    /// Folders that look writable. Changes go to the scratch space and never reach the host.
    /// Before Linux 6.6, a subfolder that came from the host can be emptied but not removed.
    pub overlays: Vec<Mount>,
    /// An unpacked image to use as the root, instead of the host's `/usr`.
    pub image: Option<PathBuf>,
    /// Bytes of memory, until [`Sandbox::limit`](crate::Sandbox::limit) sets another limit.
    pub memory: u64,
    /// Bytes for `/tmp`, `/dev/shm`, the home folder and the overlays together. What a program writes
    /// there also counts as its memory.
    pub scratch: u64,
    /// Processes and threads alive at once.
    pub processes: u32,
    /// Shows the machine-wide files of `/proc` (`meminfo`, `cpuinfo`, `stat`, `sys`), as a container
    /// does. Without it, `/proc` has only the sandbox's own processes.
    pub whole_proc: bool,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            mounts: Vec::new(),
            overlays: Vec::new(),
            image: None,
            memory: 512 << 20,
            scratch: 128 << 20,
            processes: 256,
            whole_proc: false,
        }
    }
}

/// A file or folder of the host, and the absolute path at which the sandbox sees it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mount {
    pub host: PathBuf,
    pub inside: PathBuf,
}

/// A program to start. Its descriptors are 0 (input), 1, 2, 3 (commands in) and 4 (reports out).
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Program {
    /// The first is a path in the sandbox, or a name to find on the program's `PATH`.
    pub args: Vec<String>,
    /// Added to defaults for `PATH`, `HOME` and `LANG`. Nothing is inherited.
    pub env: Vec<(String, String)>,
    /// [`WORKDIR`] if empty.
    pub folder: PathBuf,
    /// Makes descriptor 0 the command pipe too, instead of a file that holds the input.
    pub commands_on_stdin: bool,
}

impl Program {
    pub fn new(args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { args: args.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

/// Limits on all of a sandbox's processes together.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// Time on a processor plus time asleep. Waiting for a processor is free.
    pub time: Duration,
    /// Bytes on top of what is in use when the limit is set.
    pub memory: u64,
    /// Bytes on stdout and stderr together. Reports are counted apart, against the same number.
    pub output: u64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    /// As [`Limits::time`] counts it, since the limits were set.
    pub time: Duration,
    /// The highest use in the sandbox's life, less what was in use when the limits were set.
    pub memory: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// Relative to the folder that it is written to or read from.
    pub path: PathBuf,
    pub content: Arc<[u8]>,
    pub executable: bool,
}
