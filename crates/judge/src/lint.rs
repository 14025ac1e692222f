//! Linters run beside the tests, in sandboxes of their own, and never change a verdict.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use selloi_feedback::{Annotation, Command};
use selloi_sandbox::{Event, File, Limits, Mount, Pool, Process, Program, Sandbox};

use crate::sheet::Sheet;
use crate::site::{Site, WORKDIR};
use crate::{Error, Result};

/// How long a verdict waits for a quick linter that is not done yet.
const GRACE: Duration = Duration::from_millis(25);
const MAX_NOTES: usize = 100;
pub const LINT_LIMITS: Limits = Limits { time: Duration::from_secs(20), memory: 1 << 30, output: 16 << 20 };

/// The linting of one submission, not yet started.
pub struct Lint {
    /// Whether the notes are worth a moment's wait, so that they come with the verdict.
    pub quick: bool,
    pub work: Box<dyn FnOnce() -> Result<Vec<Annotation>> + Send>,
}

/// A linter's notes that were not there in time for the verdict.
pub struct LateNotes {
    notes: Receiver<Vec<Annotation>>,
    quick: bool,
}

impl Lint {
    pub fn start(self) -> Option<LateNotes> {
        let (sender, notes) = channel();
        let lint = move || match (self.work)() {
            Ok(mut notes) => {
                notes.truncate(MAX_NOTES);
                sender.send(notes).ok();
            }
            Err(error) => tracing::warn!(%error, "a linter failed"),
        };
        std::thread::Builder::new().name("lint".into()).spawn(lint).ok()?;
        Some(LateNotes { notes, quick: self.quick })
    }
}

impl LateNotes {
    pub fn wait(self) -> Vec<Annotation> {
        self.notes.recv().unwrap_or_default()
    }

    /// Writes the notes if they are there, and otherwise stays to be waited for.
    pub(crate) fn deliver(self, sheet: &mut Sheet) -> Option<Self> {
        match self.notes.recv_timeout(if self.quick { GRACE } else { Duration::ZERO }) {
            Ok(notes) => notes.into_iter().for_each(|note| sheet.write(Command::AnnotateCode(note))),
            Err(RecvTimeoutError::Timeout) => return Some(self),
            Err(RecvTimeoutError::Disconnected) => {}
        }
        None
    }
}

/// A note without text, from one line and column up to another, all counted from 1.
pub fn spanning((line, column): (u32, u32), (end_line, end_column): (u32, u32)) -> Annotation {
    Annotation {
        row: line.saturating_sub(1),
        rows: Some(end_line.saturating_sub(line) + 1),
        column: Some(column.saturating_sub(1)),
        columns: (line == end_line).then(|| end_column.saturating_sub(column)),
        ..Annotation::default()
    }
}

/// The stdout of a linter that needs an exercise's own files, and so cannot be started ahead.
pub fn run_among(
    site: &Site,
    mounts: &[Mount],
    files: &[File],
    program: &Program,
    input: &str,
) -> Result<Vec<u8>> {
    let sandbox = site.sandbox(mounts)?;
    sandbox.background();
    sandbox.write(Path::new(WORKDIR), files)?;
    sandbox.limit(&LINT_LIMITS)?;
    let finished = sandbox.run(program, input.as_bytes())?;
    finished.end.map_err(|breach| Error::Runtime(format!("{} ended with {breach:?}", program.args[0])))?;
    Ok(finished.stdout)
}

/// A program that reads code on stdin and never runs it. It is started ahead, and its sandbox is reused.
pub struct Filter {
    waiting: Pool<(Sandbox, Process), Error>,
    program: Program,
    start_ahead: bool,
}

impl Filter {
    pub fn new(site: &Arc<Site>, mounts: Vec<Mount>, program: Program) -> Arc<Self> {
        Self::weighted(site, mounts, program, false)
    }

    /// For a linter whose notes may come after the verdict: it yields the processor to compilers and tests.
    pub fn in_background(site: &Arc<Site>, mounts: Vec<Mount>, program: Program) -> Arc<Self> {
        Self::weighted(site, mounts, program, true)
    }

    fn weighted(site: &Arc<Site>, mounts: Vec<Mount>, program: Program, background: bool) -> Arc<Self> {
        let program = Program { commands_on_stdin: true, ..program };
        let spawned = program.clone();
        let waiting = site.pool(move |site| {
            let sandbox = site.sandbox(&mounts)?;
            if background {
                sandbox.background();
            }
            let process = sandbox.spawn(&spawned)?;
            Ok((sandbox, process))
        });
        Arc::new(Self { waiting, program, start_ahead: site.warm > 0 })
    }

    /// The program's stdout for this input.
    pub fn run(&self, input: &str) -> Result<Vec<u8>> {
        let (sandbox, mut process) = self.waiting.take()?;
        sandbox.limit(&LINT_LIMITS)?;
        process.send(input.as_bytes());
        process.close_commands();
        let event = sandbox.wait(&mut process)?;
        if !matches!(event, Event::Exited(_)) {
            return Err(Error::Runtime(format!("{} ended with {event:?}", self.program.args[0])));
        }
        if self.start_ahead {
            let next = sandbox.spawn(&self.program)?;
            self.waiting.put((sandbox, next));
        }
        Ok(process.take_output().stdout)
    }
}
