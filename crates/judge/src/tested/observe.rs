//! Takes a harness through one context and notes what each step does.

use super::script::{Action, Oracle, ScriptedContext, Step};
use crate::Result;
use crate::runner::{End, Report, Runner};

#[derive(Debug, Default)]
pub struct Observed {
    /// False if the context was over before this step could start.
    pub started: bool,
    /// Whether the step itself came to its end.
    pub finished: bool,
    pub stdout: String,
    pub stderr: String,
    pub report: Report,
    /// Set if the context ended during this step, or after it if it is the last.
    pub end: Option<End>,
}

/// A context in progress.
pub struct Observer<'a> {
    context: &'a ScriptedContext,
    /// Further words for the harness's `begin` command.
    flags: &'a str,
    next: usize,
    over: bool,
}

impl<'a> Observer<'a> {
    pub fn new(context: &'a ScriptedContext, flags: &'a str) -> Self {
        Self { context, flags, next: 0, over: false }
    }

    /// Runs the next step. After the last, the context ends as a program does.
    pub fn step(&mut self, runner: &mut Runner) -> Result<Observed> {
        let index = self.next;
        self.next += 1;
        let Some(step) = self.context.steps.get(index).filter(|_| !self.over) else {
            return Ok(Observed::default());
        };
        // All that can be sent without an answer goes at once, so a context of one step is one round trip.
        if index == 0 {
            self.begin(runner, step)?;
        } else if let Some(stdin) = &step.stdin {
            runner.set_input(stdin)?;
        }
        send_step(runner, index, step)?;
        let last = self.next == self.context.steps.len();
        if last {
            runner.send(&["end", &self.context.after])?;
        }

        let mut observed = Observed { started: true, ..Observed::default() };
        if index == 0 {
            observed.receive(runner)?;
            observed.started = observed.end.is_none() && observed.report.exception.is_none();
        }
        if observed.started {
            observed.receive(runner)?;
            observed.finished = observed.end.is_none();
        }
        if observed.end.is_none() && (last || !observed.started) {
            observed.end = Some(runner.reply()?.err().unwrap_or(End::Garbled));
        }
        (observed.stdout, observed.stderr) = runner.take_output();
        if observed.end == Some(End::Garbled) {
            runner.abandon()?;
        }
        self.over = observed.end.is_some();
        Ok(observed)
    }

    fn begin(&self, runner: &mut Runner, first: &Step) -> Result<()> {
        runner.revive()?;
        runner.set_input(first.stdin.as_deref().unwrap_or_default())?;
        let main = if self.context.runs_main() { "main" } else { "calls" };
        let own = if self.context.has_own_code { "own-code" } else { "neutral" };
        let flags = format!("{main} {own} {}", self.flags);
        runner.send(&["begin", &self.context.index.to_string(), flags.trim_end(), &self.context.before])
    }
}

impl Observed {
    fn receive(&mut self, runner: &mut Runner) -> Result<()> {
        match runner.reply()? {
            Ok(report) => self.report = report,
            Err(end) => self.end = Some(end),
        }
        Ok(())
    }
}

fn send_step(runner: &mut Runner, index: usize, step: &Step) -> Result<()> {
    let oracle = |oracle: &Option<Oracle>| match oracle {
        Some(oracle) => [oracle.module.clone(), oracle.function.clone(), oracle.arguments.join(", ")],
        None => Default::default(),
    };
    let (mode, rest) = match &step.action {
        Action::Main(arguments) => ("main", &arguments[..]),
        Action::Run(source) => ("run", std::slice::from_ref(source)),
        Action::Evaluate(source) => ("value", std::slice::from_ref(source)),
    };
    let (index, oracles) = (index.to_string(), [oracle(&step.value_oracle), oracle(&step.exception_oracle)]);
    let mut fields = vec!["step", &index, mode];
    fields.extend(oracles.iter().flatten().chain(rest).map(String::as_str));
    runner.send(&fields)
}
