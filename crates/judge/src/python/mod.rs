//! Dodona's Python judge: pairs of `N.in` and `N.out` files, as input and output or as doctests.
//!
//! It runs on the TESTed judge's Python runtime. `docs/python-judge.md` has the format.

mod blocks;
mod compare;
mod doctest;
mod examples;
mod output;
mod plan;
mod settings;
mod text;
mod translate;

use std::time::Duration;

pub use plan::Plan;
use selloi_feedback::{Command, Message, Severity, Status};
use selloi_sandbox::Limits;

use self::plan::Tests;
use self::settings::Settings;
use crate::Result;
use crate::engine::Attempt;
use crate::runner::{End, Runner};
use crate::sheet::Compared;
use crate::tested::check::Checker;
use crate::tested::language::{Job, Loaded};
use crate::tested::languages::python::PYTHON;
use crate::tested::script::Script;

pub fn judge(attempt: &mut Attempt, plan: &Plan) -> Result<()> {
    let runtime = attempt.runtime(&PYTHON)?;
    let script = Script::new(&PYTHON, &plan.setting, Vec::new());
    let job = Job { code: attempt.code, setting: &plan.setting, script: &script, contexts: &[] };
    attempt.lint(&*runtime, &job);
    let mut runner = match runtime.load(&job)? {
        Loaded::Ready { runner, .. } => *runner,
        Loaded::Rejected(problems) | Loaded::Mismatch(problems) => {
            attempt.sheet.problems(&problems, Severity::Error);
            attempt.sheet.escalate(Status::CompilationError);
            return Ok(());
        }
        Loaded::Exhausted(breach) => {
            attempt.sheet.escalate(End::Breach(breach).status());
            return Ok(());
        }
    };
    // Unlike TESTed, this judge does not put the submission in the working folder.
    runner.kept.clear();
    runner.reset_workdir(&plan.setting.workdir)?;
    let translations =
        translate::detect(plan.files.iter().map(|file| &file.settings.translations[..]), attempt.code);
    let whole = attempt.limits;
    let mut run = Run { attempt, runner, checker: Checker::new(&plan.setting, &PYTHON), halt: Halt::No };
    let mut spent = Duration::ZERO;
    for (index, (file, translation)) in plan.files.iter().zip(translations).enumerate() {
        let left = whole.time.saturating_sub(spent);
        let limits = Limits { time: file.settings.time_limit.map_or(left, |own| own.min(left)), ..whole };
        run.attempt.start_clock(&run.runner.sandbox, &limits)?;
        // A student is told of the limit that the teacher set, not of what was left of it.
        run.attempt.limits.time = file.settings.time_limit.filter(|own| *own < left).unwrap_or(whole.time);
        let translator = file.translator(translation);
        run.attempt.sheet.start_tab(&translator.name(&file.title), false);
        match &file.tests {
            Tests::Output(blocks) => output::judge(&mut run, &file.settings, blocks, translator)?,
            Tests::Doctest(examples) => {
                let tests = examples.in_language(translation, translator);
                doctest::judge(&mut run, &file.settings, tests, translator, index + 1 == plan.files.len())?;
            }
        }
        run.attempt.sheet.write(Command::CloseTab { badge_count: None });
        spent += run.runner.sandbox.usage().time;
        if run.halt == Halt::File {
            run.halt = Halt::No;
        }
    }
    Ok(())
}

/// How far the tests that follow are left out.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Halt {
    No,
    File,
    All,
}

struct Run<'a, 'b> {
    attempt: &'a mut Attempt<'b>,
    runner: Runner,
    checker: Checker<'a>,
    halt: Halt,
}

/// All that is said about one testcase.
#[derive(Default)]
struct Finding {
    tests: Vec<Compared>,
    notes: Vec<Message>,
    /// What it has besides its tests.
    status: Status,
}

impl Finding {
    fn worst(&self) -> Status {
        self.tests.iter().map(|test| test.status).fold(self.status, Status::max)
    }
}

impl Run<'_, '_> {
    fn not_run(&self) -> Finding {
        Finding {
            notes: vec![self.attempt.sheet.sentence("not-run", &[])],
            status: Status::Wrong,
            tests: Vec::new(),
        }
    }

    /// Adds that the program ended before its test did.
    fn ended(&mut self, end: End, finding: &mut Finding) {
        let (status, note) =
            self.attempt.sheet.ending(end, &self.attempt.limits, self.runner.sandbox.usage());
        finding.status = status;
        finding.notes.push(note);
        if matches!(end, End::Breach(_)) {
            self.halt = Halt::All;
        }
    }

    /// Writes a testcase, and stops the file if its settings ask for that.
    fn record(&mut self, settings: &Settings, description: Message, mut finding: Finding) {
        let go_on = match finding.worst() {
            Status::Correct => true,
            Status::Wrong => settings.continue_upon_wrong_answer,
            _ => settings.continue_upon_failure,
        };
        if !go_on && self.halt == Halt::No {
            self.halt = Halt::File;
        }
        if !settings.show_expected_output {
            finding.tests.iter_mut().for_each(|test| test.expected.clear());
        }
        self.attempt.sheet.testcase(description, finding.tests, finding.notes, finding.status);
    }
}
