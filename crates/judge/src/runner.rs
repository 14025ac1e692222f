//! Our end of the protocol that every language's harness speaks. `docs/languages.md` describes it.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use selloi_feedback::Message;
use selloi_sandbox::{Breach, Event, Exit, File, Process, Program, Sandbox};
use selloi_suite::output_text;
use serde::Deserialize;

use crate::site::WORKDIR;
use crate::{Error, Result};

const FIELD_END: u8 = 0x1f;
const COMMAND_END: u8 = 0x1e;
/// The most that one restart gets free, since the student's files may have a part in it.
const MAX_UNBILLED: Duration = Duration::from_secs(1);

/// One line from a harness. It comes from the student's process, so nothing in it is a verdict,
/// except where a suite asks for an oracle in that process.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Report {
    /// The harness has started, or has loaded the submission.
    pub ready: bool,
    /// Why the submission does not load.
    pub problems: Vec<Problem>,
    /// The flat form that `Value::from_report` reads.
    pub value: Option<Vec<String>>,
    pub exception: Option<Thrown>,
    pub value_check: Option<Checked>,
    pub exception_check: Option<Checked>,
    /// What a doctest's processors say, by channel.
    pub checks: BTreeMap<String, Checked>,
    /// A text that a processor wants translated.
    pub translate: Option<String>,
    pub exit: Option<i32>,
    pub signal: Option<i32>,
}

/// A compiler's error or warning. Lines and columns count from 1, in the student's own code.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Problem {
    pub message: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Thrown {
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    /// The line and function of each call within the student's code, outermost first.
    pub frames: Vec<(u32, String)>,
}

/// What a teacher's function says about an output.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Checked {
    pub result: bool,
    pub readable_expected: Option<String>,
    pub readable_actual: Option<String>,
    pub dsl_expected: Option<String>,
    pub dsl_actual: Option<String>,
    pub messages: Vec<Message>,
    /// Set if the function itself failed.
    pub crash: Option<String>,
    /// Whether that was before it got a value: it is missing, or its file does not load.
    pub unusable: bool,
}

/// Why a context is over.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum End {
    Exit(Exit),
    Breach(Breach),
    /// Something other than the harness wrote where reports go.
    Garbled,
}

/// A report, or the end that came instead.
pub type Reply = std::result::Result<Report, End>;

/// A harness in its sandbox. If the harness dies, the next context starts it again.
pub struct Runner {
    pub sandbox: Sandbox,
    /// Files that every fresh working folder gets, besides the exercise's.
    pub kept: Vec<File>,
    program: Program,
    process: Option<Process>,
    greeting: Vec<u8>,
    /// How many times the harness says `ready` when it starts and is greeted.
    readies: usize,
    /// What came instead of one of those, and has not been passed on yet.
    unread: Option<Reply>,
    alive: bool,
}

impl Runner {
    /// A harness that starts with the first context, under the student's limits.
    pub fn new(sandbox: Sandbox, program: Program) -> Self {
        let (kept, greeting) = (Vec::new(), Vec::new());
        Self { sandbox, kept, program, process: None, greeting, readies: 0, unread: None, alive: false }
    }

    /// A harness that has started and said that it is ready.
    pub fn started(sandbox: Sandbox, program: Program) -> Result<Self> {
        let mut runner = Self::new(sandbox, program);
        runner.revive()?;
        runner.answer()?;
        runner.readies = 1;
        Ok(runner)
    }

    /// Sends a command that the harness gets again whenever it restarts, such as `load`, and
    /// waits until it says `ready` or has `problems`.
    pub fn greet(&mut self, fields: &[&str]) -> Result<Report> {
        self.send(fields)?;
        self.greeting.extend(encode(fields)?);
        self.readies += 1;
        self.answer()
    }

    /// Starts the harness, unless it is running. The student does not pay for its runtime's start.
    pub fn revive(&mut self) -> Result<()> {
        if self.alive {
            return Ok(());
        }
        if self.process.is_some() {
            self.sandbox.kill_all()?;
        }
        let start = || -> Result<_> {
            let mut process = self.sandbox.spawn(&self.program)?;
            process.send(&self.greeting);
            let mut replies = (0..self.readies).map(|_| receive(&self.sandbox, &mut process));
            let other = replies.find(|reply| !matches!(reply, Ok(Ok(Report { ready: true, .. }))));
            Ok((other.transpose()?, process))
        };
        // A harness that says nothing at its start is the student's own program.
        let (unread, process) =
            if self.readies > 0 { self.sandbox.unbilled(MAX_UNBILLED, start) } else { start() }?;
        (self.process, self.unread, self.alive) = (Some(process), unread, true);
        Ok(())
    }

    /// Ends whatever the harness is doing.
    pub fn abandon(&mut self) -> Result<()> {
        self.alive = false;
        Ok(self.sandbox.kill_all()?)
    }

    pub fn send(&mut self, fields: &[&str]) -> Result<()> {
        let command = encode(fields)?;
        self.process()?.send(&command);
        Ok(())
    }

    pub fn set_input(&mut self, input: &str) -> Result<()> {
        Ok(self.process()?.set_input(input.as_bytes())?)
    }

    /// The next report of a context, or its end.
    pub fn reply(&mut self) -> Result<Reply> {
        loop {
            match self.event()? {
                Ok(Report { ready: true, .. }) => {}
                Ok(Report { exit: Some(code), .. }) => return Ok(Err(End::Exit(Exit::Code(code)))),
                Ok(Report { signal: Some(signal), .. }) => return Ok(Err(End::Exit(Exit::Signal(signal)))),
                reply => return Ok(reply),
            }
        }
    }

    /// The next report of a harness that runs no student code, for which any end is our error.
    pub fn answer(&mut self) -> Result<Report> {
        self.event()?.map_err(|end| {
            let (stdout, stderr) = self.take_output();
            Error::Runtime(format!("{} ended with {end:?}\n{stdout}{stderr}", self.program.args[0]))
        })
    }

    /// What was written to stdout and stderr since the last call.
    pub fn take_output(&mut self) -> (String, String) {
        let output = self.process.as_mut().map(Process::take_output).unwrap_or_default();
        (output_text(&output.stdout), output_text(&output.stderr))
    }

    /// Empties the working folder and fills it anew. Of two files with one path, the later stays.
    pub fn reset_workdir(&mut self, files: &[File]) -> Result<()> {
        Ok(self.sandbox.replace(Path::new(WORKDIR), &[files, &self.kept].concat())?)
    }

    fn process(&mut self) -> Result<&mut Process> {
        self.process.as_mut().ok_or_else(not_started)
    }

    fn event(&mut self) -> Result<Reply> {
        let process = self.process.as_mut().ok_or_else(not_started)?;
        let reply = self.unread.take().map_or_else(|| receive(&self.sandbox, process), Ok)?;
        self.alive &= reply.is_ok();
        Ok(reply)
    }
}

fn receive(sandbox: &Sandbox, process: &mut Process) -> Result<Reply> {
    Ok(match sandbox.wait(process)? {
        Event::Report(line) => {
            serde_json::from_str(&String::from_utf8_lossy(&line)).map_err(|_| End::Garbled)
        }
        Event::Exited(exit) => Err(End::Exit(exit)),
        Event::Breach(breach) => Err(End::Breach(breach)),
    })
}

fn not_started() -> Error {
    Error::Runtime("the harness was never started".into())
}

pub fn encode(fields: &[&str]) -> Result<Vec<u8>> {
    let mut command = Vec::new();
    for field in fields {
        if field.bytes().any(|byte| matches!(byte, 0 | FIELD_END | COMMAND_END)) {
            return Err(Error::Unsupported(format!("a test has a raw control character in {field:?}")));
        }
        command.extend(field.bytes().chain([FIELD_END]));
    }
    command.pop();
    command.push(COMMAND_END);
    Ok(command)
}
