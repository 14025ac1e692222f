//! Puts what GCC and its linker say on the student's own lines.

use std::sync::LazyLock;

use regex::Regex;

use crate::runner::Problem;
use crate::tested::diagnostics::{self, COLON_STYLE, Finding};
use crate::tested::language::Loaded;

/// A line that leads up to an error in a template or a header.
static ORIGIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:(?:In file included| +) from )?(?:\./)?(?<file>[^\s:]+):(?<line>\d+)(?:[:,]$|:\d+: +required from)")
        .expect("the pattern is valid")
});
static UNDEFINED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"undefined reference to [`'](?<name>.*)'").expect("the pattern is valid"));

/// The errors and warnings. An error in a header goes to the student's line that led there.
pub fn findings(output: &str, submission: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut origin = None;
    for line in output.lines() {
        if let Some(found) = ORIGIN.captures(line).filter(|found| &found["file"] == submission) {
            origin = found["line"].parse().ok();
        }
        for mut finding in diagnostics::parse(line, &COLON_STYLE, |_| false) {
            if let Some(line) = origin.take().filter(|_| finding.is_error && finding.file != submission) {
                finding.file = submission.into();
                (finding.problem.line, finding.problem.column) = (Some(line), None);
            }
            findings.push(finding);
        }
    }
    findings
}

/// The errors to show. Without any that can be read, such as when the disk is full, it is all of the output.
pub fn errors(output: &str, submission: &str) -> Vec<Problem> {
    match diagnostics::failure(&findings(output, submission), submission) {
        Loaded::Rejected(problems) | Loaded::Mismatch(problems) if !problems.is_empty() => problems,
        _ => {
            let message = output.trim().lines().take(10).collect::<Vec<_>>().join("\n");
            vec![Problem { message, ..Problem::default() }]
        }
    }
}

/// The verdict on a failed build, where the output shows whose fault it is.
pub fn plain_failure(output: &str, submission: &str, code: &str) -> Option<Loaded> {
    let mut undefined: Vec<_> =
        UNDEFINED.captures_iter(output).map(|found| found.extract::<1>().1[0]).collect();
    undefined.sort_unstable();
    undefined.dedup();
    if !undefined.is_empty() {
        let problem = |name: &&str| Problem {
            message: format!("undefined reference to '{name}'"),
            line: first_mention(code, name),
            column: None,
        };
        // What the submission only declares may be needed by one tab alone.
        let problems = undefined.iter().map(problem).collect();
        let is_own = |line: &str| UNDEFINED.is_match(line) && !line.contains("selloi_context");
        let by_gold = output.contains(": error: undefined reference");
        return Some(if by_gold && output.lines().any(is_own) {
            Loaded::Rejected(problems)
        } else {
            Loaded::Mismatch(problems)
        });
    }
    // The student's template may only fail for the arguments of one tab.
    let first = findings(output, submission).into_iter().find(|finding| finding.is_error)?;
    (first.file == submission && !output.contains("required from here"))
        .then(|| Loaded::Rejected(errors(output, submission)))
}

/// The first line that has the name of a function such as `Stack::push(int)`.
fn first_mention(code: &str, signature: &str) -> Option<u32> {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let name =
        signature.split(['(', '[', '<']).next()?.rsplit(is_gap).next().filter(|name| !name.is_empty())?;
    (1..)
        .zip(code.lines())
        .find(|(_, line)| line.split(is_gap).any(|word| word == name))
        .map(|(number, _)| number)
}
