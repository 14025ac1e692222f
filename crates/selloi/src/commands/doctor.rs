use std::process::ExitCode;

use console::style;
use selloi_sandbox::doctor::{Check, Outcome, examine};

/// Check that this machine can confine programs
///
/// Tries each mechanism of the sandbox and prints the fix for what is missing. Exits with 1 if Selloi
/// would refuse to judge.
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    let checks = examine();
    for Check { name, outcome } in &checks {
        let (mark, finding, fix) = match outcome {
            Outcome::Passed(finding) => (style("ok").green(), finding, ""),
            Outcome::Warning { problem, fix } => (style("warning").yellow(), problem, fix.as_str()),
            Outcome::Failed { problem, fix } => (style("FAILED").red().bold(), problem, fix.as_str()),
        };
        say!("{mark:8}{name:15}{finding}");
        fix.lines().for_each(|line| say!("        {line}"));
    }
    if checks.iter().any(|check| matches!(check.outcome, Outcome::Failed { .. })) {
        say!("\nSelloi will not judge on this machine until that is fixed.");
        return Ok(ExitCode::FAILURE);
    }
    say!("\nThis machine can judge.");
    Ok(ExitCode::SUCCESS)
}
