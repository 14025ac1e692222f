//! Teachers' Python check functions, which run in a second sandbox.

use std::any::Any;
use std::path::Path;
use std::time::Duration;

use selloi_feedback::Message;
use selloi_sandbox::{Error as SandboxError, Exit, File, Limits, MAX_LISTED, Sandbox};
use selloi_suite::{CheckFunction, Value};

use super::language::Language;
use super::languages::python::{PYTHON, Python};
use super::plan::Setting;
use super::syntax::Writer;
use crate::engine::Attempt;
use crate::runner::{Checked, End, Runner};
use crate::site::{HOME, OWN_LIMITS, WORKDIR, file, fits};
use crate::{Error, Result};

/// How much of the student's working folder a check function gets to see.
const MAX_WORKDIR_BYTES: u64 = 64 << 20;
/// Check functions together get the exercise's time limit, and at least this.
const LEAST_TIME: Duration = Duration::from_secs(10);

/// The sandbox for one submission's check functions. It is taken when the first one is called.
pub struct Checker<'a> {
    setting: &'a Setting,
    language: &'static Language,
    runner: Option<Runner>,
    reads_workdir: bool,
}

impl<'a> Checker<'a> {
    pub fn new(setting: &'a Setting, language: &'static Language) -> Self {
        Self { setting, language, runner: None, reads_workdir: false }
    }

    pub fn call(
        &mut self,
        attempt: &mut Attempt,
        student: &Sandbox,
        function: &CheckFunction,
        expected: &Value,
        actual: &Value,
    ) -> Result<Checked> {
        let writer = Writer { language: &PYTHON, namespace: Some(&self.setting.namespace) };
        let values: Vec<_> =
            [expected, actual].into_iter().chain(&function.arguments).map(|v| writer.value(v)).collect();
        let values = format!("[{}]", values.join(", "));
        let (language, locale) = (self.language.name, attempt.sheet.locale.as_str());
        let may_read = if function.languages.is_empty() { "" } else { "may-read" };
        self.runner(attempt)?;
        let workdir = self.reads_workdir.then(|| student.read_tree(Path::new(WORKDIR), MAX_WORKDIR_BYTES));
        let workdir = match workdir.transpose() {
            // It is the student's doing, unless the exercise's own files are too many already.
            Err(SandboxError::TooLarge { .. })
                if fits(&self.setting.workdir, MAX_WORKDIR_BYTES, MAX_LISTED) =>
            {
                let (size, count) = ((MAX_WORKDIR_BYTES >> 20).to_string(), MAX_LISTED.to_string());
                let note = attempt.sheet.sentence("too-many-files", &[("size", &size), ("count", &count)]);
                return Ok(Checked { messages: vec![note], ..Checked::default() });
            }
            workdir => workdir?,
        };
        self.ask(
            attempt,
            workdir.as_deref(),
            &["check", &function.file, &function.name, &values, language, locale, may_read],
        )
    }

    /// Sends a command that the harness answers with a check's result.
    pub fn ask(
        &mut self,
        attempt: &mut Attempt,
        workdir: Option<&[File]>,
        command: &[&str],
    ) -> Result<Checked> {
        let runner = self.runner(attempt)?;
        if let Some(files) = workdir {
            runner.reset_workdir(files).map_err(no_room)?;
        }
        runner.revive()?;
        runner.send(command)?;
        let reply = runner.reply()?;
        let (stdout, stderr) = runner.take_output();
        let mut checked = match reply {
            Ok(report) => {
                report.value_check.ok_or_else(|| Error::Runtime("the check gave no answer".into()))?
            }
            Err(end) => {
                let how = match end {
                    End::Exit(Exit::Code(code)) => format!("it exited with code {code}"),
                    _ => end.status().to_string(),
                };
                Checked {
                    crash: Some(format!("The check function gave no answer: {how}.")),
                    ..Checked::default()
                }
            }
        };
        let printed = [stdout, stderr].into_iter().filter(|text| !text.is_empty());
        checked.messages.extend(printed.map(|text| Message::code(text).for_staff()));
        Ok(checked)
    }

    fn runner(&mut self, attempt: &mut Attempt) -> Result<&mut Runner> {
        if let Some(runner) = self.runner.take() {
            return Ok(self.runner.insert(runner));
        }
        let runtime = attempt.runtime(&PYTHON)?;
        let python = (&*runtime as &dyn Any).downcast_ref::<Python>().expect("Python's own runtime");
        let runner = python.fresh()?;
        // Dodona's layout: check functions open `../submission/source` from the judge's folder.
        runner
            .sandbox
            .write(Path::new(HOME), &[file("submission/source", attempt.code), file("judge/run", "")])?;
        let resources = Path::new(HOME).join("resources");
        runner.sandbox.write(&resources, &self.setting.evaluation).map_err(|error| no_room(error.into()))?;
        let limits = Limits { time: attempt.limits.time.max(LEAST_TIME), ..OWN_LIMITS };
        attempt.start_clock(&runner.sandbox, &limits)?;
        // Copying the folder for every call is dear, and a function can only find it by this name.
        let mut sources = self
            .setting
            .evaluation
            .iter()
            .filter(|file| file.path.extension().is_some_and(|end| end == "py"));
        self.reads_workdir =
            sources.any(|file| String::from_utf8_lossy(&file.content).contains("execution_dir"));
        Ok(self.runner.insert(runner))
    }
}

/// A full sandbox is otherwise put down to the student.
fn no_room(error: Error) -> Error {
    match error {
        Error::Sandbox(SandboxError::ScratchFull) => {
            Error::Unsupported("the `evaluation` folder is too large for a check function's sandbox".into())
        }
        other => other,
    }
}
