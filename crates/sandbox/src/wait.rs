//! Waits for what a program does next.

use std::ops::ControlFlow;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};

use crate::error::{Error, Result, Step};
use crate::process::{Output, Process};
use crate::sandbox::Sandbox;
use crate::spec::Program;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// A line from descriptor 4, without its newline.
    Report(Vec<u8>),
    Exited(Exit),
    Breach(Breach),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Breach {
    Time,
    Memory,
    Output,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finished {
    pub end: Result<Exit, Breach>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Sandbox {
    /// A breach kills nothing: that is the caller's choice. One of memory is told once, before any
    /// report or exit that follows it; those of time and output last until new limits are set.
    pub fn wait(&self, process: &mut Process) -> Result<Event> {
        loop {
            if let Some(event) = self.advance(process)? {
                return Ok(event);
            }
        }
    }

    /// Like [`wait`](Self::wait), but also returns, without an event, once there is stdout to take.
    pub fn wait_for_stdout(&self, process: &mut Process) -> Result<Option<Event>> {
        loop {
            let event = self.advance(process)?;
            if event.is_some() || !process.stdout.bytes.is_empty() {
                return Ok(event);
            }
        }
    }

    /// Runs a program to its end. After a breach, its process group is killed; after one of memory, all are.
    pub fn run(&self, program: &Program, input: &[u8]) -> Result<Finished> {
        self.finish(program, input, |_| ControlFlow::Continue(()))
    }

    /// Like [`run`](Self::run), but hands over stdout as it comes. A break kills the program.
    pub fn stream(
        &self,
        program: &Program,
        input: &[u8],
        mut on_stdout: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<Finished> {
        self.finish(program, input, |stdout| {
            let flow = on_stdout(stdout);
            stdout.clear();
            flow
        })
    }

    fn finish(
        &self,
        program: &Program,
        input: &[u8],
        mut on_stdout: impl FnMut(&mut Vec<u8>) -> ControlFlow<()>,
    ) -> Result<Finished> {
        let mut process = self.spawn_with_input(program, input)?;
        process.close_commands();
        let end = loop {
            let event = self.advance(&mut process)?;
            let stopped = !process.stdout.bytes.is_empty() && on_stdout(&mut process.stdout.bytes).is_break();
            match event {
                Some(Event::Exited(exit)) => break Ok(exit),
                Some(Event::Breach(breach)) => break Err(breach),
                _ if stopped => break Ok(Exit::Signal(libc::SIGKILL)),
                _ => {}
            }
        };
        if end.is_err() || process.exit.is_none() {
            // Until the last has ended, the kernel may kill more for memory, which would count against the next run.
            match if end == Err(Breach::Memory) { self.kill_all() } else { self.kill(&process) } {
                Ok(()) | Err(Error::Gone) => {}
                Err(error) => return Err(error),
            }
        }
        let Output { stdout, stderr } = process.take_output();
        Ok(Finished { end, stdout, stderr })
    }

    /// The next event that is known; or else, one wait for more.
    fn advance(&self, process: &mut Process) -> Result<Option<Event>> {
        let mut meter = self.meter();
        // What a flood has cut off cannot be told from what was never written, so no report follows it.
        if !meter.is_flooded()
            && let Some(report) = process.whole_reports.pop_front()
        {
            return Ok(Some(Event::Report(report)));
        }
        if let Some(event) = meter.lasting_breach().map(Event::Breach).or(process.exit.map(Event::Exited)) {
            return Ok(Some(event));
        }
        meter.weigh();
        let timeout = meter.until_tick();
        drop(meter);

        let started = Instant::now();
        let ready = sleep_until_ready(process, timeout)?;
        let mut meter = self.meter();
        let ticked = meter.waited(started.elapsed(), ready == Ready::Nothing)?;

        // In the reverse of the order of writing, so that whatever came before an event is read with it.
        if ready == Ready::Status {
            process.exit = read_status(process)?;
        }
        let fresh = process.reports.bytes.len();
        process.reports.drain(meter.reports())?;
        process.split_reports(fresh);
        process.stdout.drain(meter.output())?;
        process.stderr.drain(meter.output())?;
        process.commands.flush();

        let has_news = ready == Ready::Status || !process.whole_reports.is_empty();
        if (has_news || ticked) && meter.newly_out_of_memory()? {
            return Ok(Some(Event::Breach(Breach::Memory)));
        }
        if ready == Ready::Status && process.exit.is_none() {
            return Err(Error::Gone);
        }
        Ok(None)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ready {
    Nothing,
    Pipes,
    Status,
}

fn sleep_until_ready(process: &Process, timeout: Duration) -> Result<Ready> {
    let mut watched = Vec::with_capacity(5);
    watched.push(PollFd::new(&process.status, PollFlags::IN));
    for inflow in [&process.reports, &process.stdout, &process.stderr] {
        watched.extend(inflow.pipe.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
    }
    watched.extend(process.commands.waiting_pipe().map(|pipe| PollFd::new(pipe, PollFlags::OUT)));
    let timeout = Timespec { tv_sec: timeout.as_secs() as _, tv_nsec: timeout.subsec_nanos() as _ };
    match poll(&mut watched, Some(&timeout)) {
        Ok(0) => Ok(Ready::Nothing),
        Ok(_) if !watched[0].revents().is_empty() => Ok(Ready::Status),
        Ok(_) | Err(Errno::INTR) => Ok(Ready::Pipes),
        Err(error) => Err(error).step("wait for a program"),
    }
}

/// `None` if the init has ended without a word.
fn read_status(process: &Process) -> Result<Option<Exit>> {
    let mut bytes = [0; 4];
    let read = retry_on_intr(|| rustix::io::read(&process.status, &mut bytes)).step("read an exit status")?;
    let status = ExitStatus::from_raw(i32::from_ne_bytes(bytes));
    Ok(status.code().map(Exit::Code).or(status.signal().map(Exit::Signal)).filter(|_| read == bytes.len()))
}
