//! The supervisor's ends of one program's descriptors.

use std::collections::VecDeque;
use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;

use rustix::buffer::spare_capacity;
use rustix::fs::{MemfdFlags, Mode, OFlags, SeekFrom};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};

use crate::error::{Result, Step};
use crate::meter::Allowance;
use crate::wait::Exit;

/// A program in a sandbox. Dropping this closes its pipes but does not kill it.
pub struct Process {
    /// As the sandbox numbers it.
    pub(crate) pid: i32,
    input: fs::File,
    pub(crate) commands: Commands,
    pub(crate) stdout: Inflow,
    pub(crate) stderr: Inflow,
    pub(crate) reports: Inflow,
    pub(crate) whole_reports: VecDeque<Vec<u8>>,
    /// The init writes the wait status here.
    pub(crate) status: OwnedFd,
    pub(crate) exit: Option<Exit>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Process {
    /// Also returns what the init needs: descriptors 0 to 4, and the pipe for the status.
    pub(crate) fn prepare(commands_on_stdin: bool) -> Result<(Self, [OwnedFd; 6])> {
        let input = rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC).step("make the input file")?;
        let (their_commands, commands) = pipe()?;
        rustix::fs::fcntl_setfl(&commands, OFlags::NONBLOCK).step("set up a pipe")?;
        let stdin = if commands_on_stdin { &their_commands } else { &input };
        let stdin = stdin.try_clone().step("copy a descriptor")?;
        let (stdout, their_stdout) = Inflow::new()?;
        let (stderr, their_stderr) = Inflow::new()?;
        let (reports, their_reports) = Inflow::new()?;
        let (status, their_status) = pipe()?;
        let process = Self {
            pid: 0,
            input: input.into(),
            commands: Commands { pipe: Some(commands), queue: VecDeque::new(), closing: false },
            stdout,
            stderr,
            reports,
            whole_reports: VecDeque::new(),
            status,
            exit: None,
        };
        Ok((process, [stdin, their_stdout, their_stderr, their_commands, their_reports, their_status]))
    }

    /// Replaces the content of descriptor 0 and rewinds it.
    pub fn set_input(&mut self, input: &[u8]) -> Result<()> {
        self.input.set_len(0).step("empty the input file")?;
        self.input.write_all_at(input, 0).step("write the input file")?;
        rustix::fs::seek(&self.input, SeekFrom::Start(0)).step("rewind the input file").map(drop)
    }

    /// Never blocks: what does not fit in the pipe is written during [`wait`](crate::Sandbox::wait).
    pub fn send(&mut self, command: &[u8]) {
        self.commands.queue.extend(command);
        self.commands.flush();
    }

    /// The program reads the end of its commands after all that were sent.
    pub fn close_commands(&mut self) {
        self.commands.closing = true;
        self.commands.flush();
    }

    /// All that was written before the last event and has not been taken yet.
    pub fn take_output(&mut self) -> Output {
        Output { stdout: self.stdout.take(), stderr: self.stderr.take() }
    }

    /// Moves finished lines to the queue of reports. Only bytes from `fresh` on can end a line.
    pub(crate) fn split_reports(&mut self, fresh: usize) {
        let bytes = &mut self.reports.bytes;
        if let Some(last) = bytes[fresh..].iter().rposition(|&byte| byte == b'\n') {
            self.whole_reports.extend(bytes[..fresh + last].split(|&byte| byte == b'\n').map(<[u8]>::to_vec));
            bytes.drain(..=fresh + last);
        }
    }
}

fn pipe() -> Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = pipe_with(PipeFlags::CLOEXEC).step("make a pipe")?;
    // Opening /dev/stdout checks the pipe's own mode, and the sandbox's user is not its owner.
    rustix::fs::fchmod(&reader, Mode::from_raw_mode(0o666)).step("set up a pipe")?;
    Ok((reader, writer))
}

pub(crate) struct Commands {
    pipe: Option<OwnedFd>,
    queue: VecDeque<u8>,
    closing: bool,
}

impl Commands {
    pub fn waiting_pipe(&self) -> Option<&OwnedFd> {
        self.pipe.as_ref().filter(|_| !self.queue.is_empty())
    }

    pub fn flush(&mut self) {
        while let Some(pipe) = self.waiting_pipe() {
            match rustix::io::write(pipe, self.queue.as_slices().0) {
                Ok(written) => drop(self.queue.drain(..written)),
                Err(Errno::AGAIN | Errno::INTR) => return,
                // The reader has ended, which its exit status will tell.
                Err(_) => self.pipe = None,
            }
        }
        self.queue.clear();
        if self.closing {
            self.pipe = None;
        }
    }
}

/// A pipe from the sandbox, and what has been read from it.
pub(crate) struct Inflow {
    pub pipe: Option<OwnedFd>,
    pub bytes: Vec<u8>,
}

impl Inflow {
    /// The most that a program without privileges can make a pipe hold.
    const LARGEST_PIPE: usize = 1 << 20;

    fn new() -> Result<(Self, OwnedFd)> {
        let (reader, writer) = pipe()?;
        rustix::fs::fcntl_setfl(&reader, OFlags::NONBLOCK).step("set up a pipe")?;
        Ok((Self { pipe: Some(reader), bytes: Vec::new() }, writer))
    }

    /// Reads all that was in the pipe at the call, but keeps no more than is allowed.
    pub fn drain(&mut self, allowance: &mut Allowance) -> Result<()> {
        let enough = self.bytes.len() + Self::LARGEST_PIPE;
        while let Some(pipe) =
            self.pipe.as_ref().filter(|_| self.bytes.len() < enough && !allowance.is_passed())
        {
            let before = self.bytes.len();
            self.bytes.reserve(4096);
            let room = self.bytes.capacity() - before;
            match rustix::io::read(pipe, spare_capacity(&mut self.bytes)) {
                Ok(0) => self.pipe = None,
                Ok(read) => {
                    self.bytes.truncate(before + allowance.take(read));
                    if read < room {
                        break;
                    }
                }
                Err(Errno::AGAIN) => break,
                Err(Errno::INTR) => {}
                Err(error) => return Err(error).step("read a program's output"),
            }
        }
        Ok(())
    }

    fn take(&mut self) -> Vec<u8> {
        // Most contexts print nothing, and then the buffer can stay.
        if self.bytes.is_empty() { Vec::new() } else { std::mem::take(&mut self.bytes) }
    }
}
