//! The way of one submission through a suite: compile, run each context, write the feedback.

use std::time::Duration;

use selloi_feedback::{Command, Message, Severity, Status};
use selloi_sandbox::{Exit, Limits, Sandbox};
use selloi_suite::{Context, Testcase};

use super::channels::Comparison;
use super::check::Checker;
use super::describe;
use super::language::{Job, Loaded};
use super::observe::{Observed, Observer};
use super::plan::Plan;
use super::script::{Script, ScriptedContext};
use crate::Result;
use crate::engine::Attempt;
use crate::runner::{End, Runner};

/// Under `parallel`, the tests may take as long as they could on this many cores.
const PARALLEL_CORES: u32 = 4;

pub fn judge(attempt: &mut Attempt, plan: &Plan) -> Result<()> {
    let (language, code) = plan.setting.language_of(attempt.code, attempt.language)?;
    let script = plan.script(language).inspect_err(|_| {
        attempt.sheet.say("unsupported-language", &[("language", language.title)]);
    })?;
    let runtime = attempt.runtime(language)?;
    let job = Job { code, setting: &plan.setting, script, contexts: &script.contexts };
    attempt.lint(&*runtime, &job);
    let cores = if plan.setting.options.parallel { PARALLEL_CORES } else { 1 };
    let mut run = Run {
        on_other_cores: attempt.limits.time * (cores - 1),
        attempt,
        plan,
        script,
        contexts: plan.suite.contexts().collect(),
        checker: Checker::new(&plan.setting, language),
        spent: Duration::ZERO,
        stopped: false,
        warned: false,
    };
    match runtime.load(&job)? {
        Loaded::Mismatch(_) if plan.setting.options.allow_fallback && plan.suite.tabs.len() > 1 => {
            for contexts in script.contexts.chunk_by(|a, b| a.tab == b.tab) {
                run.start_tab(contexts);
                let mut runner =
                    if run.stopped { None } else { run.accept(runtime.load(&Job { contexts, ..job })?)? };
                run.finish_tab(contexts, &mut runner, &mut None)?;
                run.spent += runner.map_or(Duration::ZERO, |runner| runner.sandbox.usage().time);
            }
        }
        loaded => {
            let (mut runner, mut folder) = (run.accept(loaded)?, None);
            for contexts in script.contexts.chunk_by(|a, b| a.tab == b.tab) {
                run.start_tab(contexts);
                run.finish_tab(contexts, &mut runner, &mut folder)?;
            }
        }
    }
    Ok(())
}

struct Run<'a, 'b> {
    attempt: &'a mut Attempt<'b>,
    plan: &'a Plan,
    script: &'a Script,
    contexts: Vec<&'a Context>,
    checker: Checker<'a>,
    /// The student's time in earlier sandboxes.
    spent: Duration,
    /// The time that contexts may still use without counting against the limit.
    on_other_cores: Duration,
    /// Whether a limit has ended the run.
    stopped: bool,
    /// Whether the compiler's warnings have been shown.
    warned: bool,
}

impl Run<'_, '_> {
    /// Shows what the compiler said, and gives the harness if there is one.
    fn accept(&mut self, loaded: Loaded) -> Result<Option<Box<Runner>>> {
        let sheet = &mut self.attempt.sheet;
        if matches!(loaded, Loaded::Mismatch(_)) {
            sheet.say("tests-do-not-compile", &[]);
        }
        match loaded {
            Loaded::Ready { runner, warnings } => {
                if !std::mem::replace(&mut self.warned, true) {
                    sheet.problems(&warnings, Severity::Warning);
                }
                let limits = Limits {
                    time: self.attempt.limits.time.saturating_sub(self.spent),
                    ..self.attempt.limits
                };
                self.attempt.start_clock(&runner.sandbox, &limits)?;
                return Ok(Some(runner));
            }
            Loaded::Rejected(problems) | Loaded::Mismatch(problems) => {
                sheet.problems(&problems, Severity::Error);
                sheet.escalate(Status::CompilationError);
            }
            Loaded::Exhausted(breach) => {
                sheet.say("compiler-exhausted", &[]);
                sheet.escalate(End::Breach(breach).status());
                self.stopped = true;
            }
        }
        Ok(None)
    }

    fn start_tab(&mut self, contexts: &[ScriptedContext]) {
        let tab = &self.plan.suite.tabs[contexts[0].tab];
        self.attempt.sheet.start_tab(&tab.name, tab.hidden);
    }

    /// `folder` is the working folder that the sandbox has now.
    fn finish_tab(
        &mut self,
        contexts: &[ScriptedContext],
        runner: &mut Option<Box<Runner>>,
        folder: &mut Option<usize>,
    ) -> Result<()> {
        for scripted in contexts {
            let context = self.contexts[scripted.index];
            let description = context.description.as_ref().map(Message::plain);
            self.attempt.sheet.write(Command::StartContext { description });
            match runner {
                _ if self.stopped => context.testcases.iter().for_each(|testcase| self.not_run(testcase)),
                // As under TESTed, a context that does not compile shows as its first testcase.
                None => self.not_run(&context.testcases[0]),
                Some(runner) => {
                    let needed = self.plan.folder_of[scripted.index];
                    if folder.replace(needed) != Some(needed) {
                        self.overlap(&runner.sandbox);
                        runner.reset_workdir(&self.plan.folders[needed])?;
                    }
                    self.context(context, scripted, runner)?;
                }
            }
            for message in describe::files(context, &self.attempt.sheet) {
                self.attempt.sheet.message(message);
            }
            self.attempt.sheet.write(Command::CloseContext { accepted: None });
        }
        self.attempt.sheet.write(Command::CloseTab { badge_count: None });
        Ok(())
    }

    /// TESTed runs contexts side by side where they share no folder. Here they take turns, and leave
    /// the cores to other students, but what has run so far is taken off the clock.
    fn overlap(&mut self, sandbox: &Sandbox) {
        if !self.on_other_cores.is_zero() {
            let time = sandbox.usage().time.min(self.on_other_cores);
            sandbox.refund(time);
            self.on_other_cores -= time;
        }
    }

    fn context(&mut self, context: &Context, scripted: &ScriptedContext, runner: &mut Runner) -> Result<()> {
        let mut observer = Observer::new(scripted, "");
        // Files are read once the program has ended, which closes those that it left open.
        let reads_files = context
            .testcases
            .iter()
            .any(|testcase| testcase.expects.files.is_some() || testcase.check_functions().next().is_some());
        let batch = if reads_files { context.testcases.len() } else { 1 };
        for testcases in context.testcases.chunks(batch) {
            let observed: Vec<_> = testcases.iter().map(|_| observer.step(runner)).collect::<Result<_>>()?;
            for (testcase, observed) in testcases.iter().zip(observed) {
                self.testcase(testcase, observed, runner)?;
            }
        }
        Ok(())
    }

    fn not_run(&mut self, testcase: &Testcase) {
        let sheet = &mut self.attempt.sheet;
        let notes = vec![sheet.sentence("not-run", &[])];
        sheet.testcase(describe::testcase(testcase, self.script), Vec::new(), notes, Status::Wrong);
    }

    fn testcase(&mut self, testcase: &Testcase, observed: Observed, runner: &Runner) -> Result<()> {
        if !observed.started && observed.end.is_none() {
            self.not_run(testcase);
            return Ok(());
        }
        let (end, started, finished) = (observed.end, observed.started, observed.finished);
        let (attempt, checker, language) = (&mut *self.attempt, &mut self.checker, self.script.language);
        let tests =
            Comparison { attempt, checker, language, sandbox: &runner.sandbox }.all(testcase, observed)?;
        let sheet = &mut self.attempt.sheet;
        let (mut status, mut notes) = (Status::Correct, Vec::new());
        if !started {
            status = Status::Wrong;
            notes.push(sheet.sentence("did-not-load", &[]));
        }
        match end {
            // Exiting is no fault in itself: it only explains a test that failed.
            Some(End::Exit(Exit::Code(_)))
                if finished || !started || tests.iter().all(|test| test.status == Status::Correct) => {}
            Some(end) => {
                let (ending, note) = sheet.ending(end, &self.attempt.limits, runner.sandbox.usage());
                status = ending;
                notes.push(note);
                self.stopped |= matches!(end, End::Breach(_));
            }
            None => {}
        }
        sheet.testcase(describe::testcase(testcase, self.script), tests, notes, status);
        Ok(())
    }
}
