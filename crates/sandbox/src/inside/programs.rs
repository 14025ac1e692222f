//! How an init starts, reaps and kills programs.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rustix::fs::Access;
use rustix::io::{DupFlags, dup2, dup3, fcntl_dupfd_cloexec};
use rustix::stdio::stdout;

use super::children::{block_signal, reap};
use crate::error::{Error, Result, Step};
use crate::spec::{HOME, Program, WORKDIR};

const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Descriptors 3 and 4, kept free of other uses. A program inherits what is put there, which lets
/// `Command` use the quick `posix_spawn` instead of a fork.
pub struct Slots([OwnedFd; 2]);

impl Slots {
    pub fn reserve() -> Result<Self> {
        let reserve = |number| match fcntl_dupfd_cloexec(stdout(), number) {
            Ok(slot) if slot.as_raw_fd() == number => Ok(slot),
            _ => Err(Error::Invalid(format!("descriptor {number} is in use"))),
        };
        Ok(Self([reserve(3)?, reserve(4)?]))
    }
}

pub struct Programs {
    slots: Slots,
    /// Where to write the wait status of each.
    running: HashMap<i32, OwnedFd>,
    oom_score: fs::File,
    own_oom_score: Vec<u8>,
}

impl Programs {
    pub fn new(slots: Slots) -> Result<Self> {
        let path = "/proc/self/oom_score_adj";
        let mut oom_score = fs::File::options().read(true).write(true).open(path).step_on("open", path)?;
        let mut own_oom_score = Vec::new();
        oom_score.read_to_end(&mut own_oom_score).step_on("read", path)?;
        Ok(Self { slots, running: HashMap::new(), oom_score, own_oom_score })
    }

    pub fn spawn(&mut self, program: &Program, descriptors: Vec<OwnedFd>) -> Result<i32> {
        let [stdin, out, err, commands, reports, status] = descriptors.try_into().map_err(|_| Error::Gone)?;
        let (name, arguments) =
            program.args.split_first().ok_or(Error::Invalid("no program is named".into()))?;
        let folder = Path::new(WORKDIR).join(&program.folder);
        let failed = |error: io::Error| Error::Start {
            program: if folder.is_dir() { name.clone() } else { format!("{name} from {}", folder.display()) },
            errno: error.raw_os_error().unwrap_or(libc::EINVAL),
        };
        let mut command = Command::new(locate(name, program, &folder).map_err(failed)?);
        command.arg0(name).args(arguments).current_dir(&folder).process_group(0);
        command
            .envs([("PATH", DEFAULT_PATH), ("HOME", HOME), ("LANG", "C.UTF-8")])
            .envs(program.env.iter().cloned());
        command.stdin(stdin).stdout(out).stderr(err);

        // The program inherits these three, so they are ours for a moment. The score makes the kernel
        // kill any program before the init when memory runs out.
        for (descriptor, slot) in [commands, reports].iter().zip(&mut self.slots.0) {
            dup2(descriptor, slot).step("pass a descriptor")?;
        }
        self.oom_score.write_all_at(b"1000", 0).step("set the OOM score")?;
        block_signal(false);
        let started = start(&mut command);
        block_signal(true);
        self.oom_score.write_all_at(&self.own_oom_score, 0).step("reset the OOM score")?;
        for slot in &mut self.slots.0 {
            dup3(stdout(), slot, DupFlags::CLOEXEC).step("close a descriptor")?;
        }

        let pid = started.map_err(failed)?;
        self.running.insert(pid, status);
        Ok(pid)
    }

    pub fn kill(&mut self, group: Option<i32>) {
        // SAFETY: no precondition. In this namespace, -1 means the sandbox's programs and nothing else.
        unsafe { libc::kill(-group.unwrap_or(1), libc::SIGKILL) };
        self.report_exits(group.is_none());
    }

    /// Also reaps orphans, which nobody is told about.
    pub fn report_exits(&mut self, wait_for_all: bool) {
        for (pid, status) in reap(wait_for_all) {
            if let Some(pipe) = self.running.remove(&pid) {
                // Fails if the supervisor has dropped the process.
                let _ = rustix::io::write(pipe, &status.to_ne_bytes());
            }
        }
    }
}

fn start(command: &mut Command) -> io::Result<i32> {
    let mut tries = 0;
    loop {
        match command.spawn() {
            // If the supervisor starts a process while it writes a file for us, that process holds the
            // file open for writing until its own exec.
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy && tries < 200 => tries += 1,
            outcome => return outcome.map(|child| child.id() as i32),
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn locate(name: &str, program: &Program, folder: &Path) -> io::Result<PathBuf> {
    if name.contains('/') {
        return Ok(folder.join(name));
    }
    let path = program.env.iter().rfind(|(key, _)| key == "PATH").map_or(DEFAULT_PATH, |(_, value)| value);
    path.split(':')
        .map(|entry| folder.join(entry).join(name))
        .find(|file| file.is_file() && rustix::fs::access(file, Access::EXEC_OK).is_ok())
        .ok_or(io::Error::from_raw_os_error(libc::ENOENT))
}
