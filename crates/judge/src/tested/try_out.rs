//! Runs a submission as a program, on the student's own input.

use selloi_sandbox::Exit;

use super::language::{Job, Loaded};
use super::observe::Observer;
use super::plan::Setting;
use super::script::{Script, ScriptedContext};
use crate::Result;
use crate::engine::{Attempt, TryOut};
use crate::runner::{End, Problem};

pub fn try_out(attempt: &mut Attempt, setting: &Setting, input: &str) -> Result<TryOut> {
    let (language, code) = setting.language_of(attempt.code, attempt.language)?;
    let script = Script::new(language, setting, vec![ScriptedContext::main(input)]);
    let job = Job { code, setting, script: &script, contexts: &script.contexts };
    let mut runner = match attempt.runtime(language)?.load(&job)? {
        Loaded::Ready { runner, .. } => runner,
        Loaded::Exhausted(breach) => {
            return Ok(TryOut { limit: Some(End::Breach(breach).status()), ..TryOut::default() });
        }
        Loaded::Rejected(problems) | Loaded::Mismatch(problems) => {
            let line = |Problem { message, line, .. }: &Problem| match line {
                Some(line) => format!("{}:{line}: {message}\n", script.file_name()),
                None => format!("{message}\n"),
            };
            return Ok(TryOut { stderr: problems.iter().map(line).collect(), ..TryOut::default() });
        }
    };
    let limits = attempt.limits;
    attempt.start_clock(&runner.sandbox, &limits)?;
    runner.reset_workdir(&setting.workdir)?;
    let observed = Observer::new(&script.contexts[0], "").step(&mut runner)?;
    let mut outcome = TryOut { stdout: observed.stdout, stderr: observed.stderr, ..TryOut::default() };
    match (observed.report.exception, observed.end) {
        (_, Some(end @ End::Breach(_))) => outcome.limit = Some(end.status()),
        (Some(thrown), _) => {
            let traceback = attempt.sheet.traceback(&thrown);
            outcome.stderr +=
                &traceback.map_or_else(|| thrown.to_string(), |traceback| traceback.description);
            outcome.exit_code = Some(1);
        }
        (None, Some(End::Exit(Exit::Code(code)))) => outcome.exit_code = Some(code),
        (None, Some(end)) => {
            outcome.stderr += &attempt.sheet.ending(end, &limits, runner.sandbox.usage()).1.description
        }
        (None, None) => {}
    }
    Ok(outcome)
}
