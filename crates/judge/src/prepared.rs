//! An exercise version, read once and ready for any number of submissions.

use std::time::Duration;

use selloi_content::{Diagnostic, Exercise, Handler};
use selloi_feedback::{Feedback, Locale};
use selloi_sandbox::{File, Limits};

use crate::python;
use crate::{ExternalJudge, external, tested};

const DEFAULT_TIME: Duration = Duration::from_secs(42);
const OUTPUT_LIMIT: u64 = 10 << 20;
const MAX_OUTPUT_LIMIT: u64 = 64 << 20;
/// `.0,` in a suite is `"double_precision","0.0",` in a report.
const REPORTED_PER_WRITTEN: u64 = 9;

pub struct Prepared {
    pub(crate) tests: Tests,
    pub(crate) limits: Limits,
    /// Set if the exercise asks for the network: what to tell the teacher where that is not allowed.
    pub(crate) if_offline: Option<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

/// The tests, in the form of the judge that runs them.
pub(crate) enum Tests {
    Tested(Box<tested::Plan>),
    Python(Box<python::Plan>),
    External(Box<external::Plan>),
}

impl Tests {
    /// A right answer to large tests must fit, and a returned value takes more room than it does in a suite.
    fn output_limit(&self) -> u64 {
        let files = match self {
            Tests::Tested(plan) => &plan.setting.evaluation[..],
            Tests::Python(plan) => &plan.setting.evaluation,
            Tests::External(_) => &[],
        };
        let size: u64 = files.iter().map(|file| file.content.len() as u64).sum();
        (size * REPORTED_PER_WRITTEN).clamp(OUTPUT_LIMIT, MAX_OUTPUT_LIMIT)
    }
}

/// Reads and checks an exercise's tests.
pub fn prepare(exercise: &Exercise) -> Result<Prepared, Diagnostic> {
    prepare_with(exercise, None)
}

/// Like [`prepare`]. An external judge takes the place of whichever judge the exercise names.
pub fn prepare_with(exercise: &Exercise, judge: Option<&ExternalJudge>) -> Result<Prepared, Diagnostic> {
    let evaluation = &exercise.config.evaluation;
    let offline = "network_enabled has no effect, because Selloi was started without --allow-network";
    let if_offline =
        evaluation.network_enabled.then(|| Diagnostic::new(exercise.folder.join("config.json"), offline));
    if judge.is_some() || matches!(evaluation.handler, Handler::External(_)) {
        let plan = external::Plan::new(exercise, judge);
        let limits = Limits { time: plan.time_limit(), memory: plan.memory_limit(), output: OUTPUT_LIMIT };
        return Ok(Prepared {
            tests: Tests::External(plan.into()),
            limits,
            if_offline,
            warnings: Vec::new(),
        });
    }
    let mut warnings = Vec::new();
    let (tests, default_memory) = match &evaluation.handler {
        Handler::Tested => (Tests::Tested(tested::Plan::read(exercise, &mut warnings)?.into()), 500_000_000),
        Handler::Python => (Tests::Python(python::Plan::read(exercise, &mut warnings)?.into()), 100_000_000),
        other => {
            let cause = format!("there is no judge named `{}`", other.name());
            return Err(Diagnostic::new(exercise.folder.join("config.json"), cause));
        }
    };
    let limits = Limits {
        time: evaluation.time_limit.unwrap_or(DEFAULT_TIME),
        memory: evaluation.memory_limit.unwrap_or(default_memory),
        output: tests.output_limit(),
    };
    let mut prepared = Prepared { tests, limits, if_offline, warnings };
    if prepared.is_empty() {
        let cause = "the exercise has no tests, so any code that compiles is accepted";
        prepared.warnings.push(Diagnostic::new(exercise.folder.join("evaluation"), cause));
    }
    Ok(prepared)
}

impl Prepared {
    /// What the teacher should know, though it does not keep the exercise from working.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn is_empty(&self) -> bool {
        match &self.tests {
            Tests::Tested(plan) => plan.is_empty(),
            Tests::Python(plan) => plan.is_empty(),
            Tests::External(_) => false,
        }
    }

    pub fn memory_limit(&self) -> u64 {
        self.limits.memory
    }

    /// The languages that a student may choose, the exercise's own first.
    pub fn languages(&self) -> Vec<&'static str> {
        match &self.tests {
            Tests::Tested(plan) => plan.languages(),
            Tests::Python(_) => vec!["python"],
            Tests::External(_) => Vec::new(),
        }
    }
}

/// The feedback on a submission to an exercise that does not open.
pub fn broken(diagnostic: &Diagnostic, locale: Locale) -> Feedback {
    Feedback::internal_error(diagnostic.to_string(), locale)
}

/// The files of one of an exercise's folders, ready for a sandbox.
pub(crate) fn files(exercise: &Exercise, folder: &str) -> Result<Vec<File>, Diagnostic> {
    let files = exercise.files(folder)?.into_iter();
    Ok(files.map(|(path, content, executable)| File { path, content: content.into(), executable }).collect())
}
