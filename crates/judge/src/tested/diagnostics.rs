//! Reads a compiler's messages, and tells the student's errors from those in the tests' code.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::language::{Job, Loaded};
use crate::runner::Problem;
use crate::{Error, Result};

/// How GCC and GHC begin an error of syntax.
const SYNTAX_ERRORS: [&str; 5] =
    ["expected ", "stray ", "missing terminating", "parse error", "lexical error"];

/// `file:line:column: error: message`, as GCC, GHC, javac and kotlinc write it.
pub static COLON_STYLE: LazyLock<Regex> = LazyLock::new(|| {
    let place = r"(?<file>[^\s:][^:]*):(?<line>\d+)(?::(?<column>\d+))?";
    Regex::new(&format!(r"^{place}: (?:fatal )?(?<severity>error|warning|note):\s*(?<message>.*)"))
        .expect("the pattern is valid")
});

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Finding {
    /// Without its folder.
    pub file: String,
    pub is_error: bool,
    #[serde(default)]
    pub is_syntax: bool,
    pub problem: Problem,
}

/// The errors and warnings in a compiler's output. `header` matches the first line of each, with the
/// groups of [`COLON_STYLE`]. Of the lines below it, those that `is_detail` accepts join its message.
pub fn parse(output: &str, header: &Regex, is_detail: impl Fn(&str) -> bool) -> Vec<Finding> {
    let mut findings = Vec::<Finding>::new();
    let mut open = false;
    for line in output.lines() {
        if let Some(found) = header.captures(line) {
            let text = |group| found.name(group).map_or("", |part| part.as_str());
            let (line, column) = (text("line").parse().ok(), text("column").parse().ok());
            open = text("severity") != "note";
            findings.extend(open.then(|| Finding {
                file: Path::new(text("file")).file_name().unwrap_or_default().to_string_lossy().into(),
                is_error: text("severity") != "warning",
                is_syntax: false,
                problem: Problem { message: text("message").into(), line, column },
            }));
        } else if let Some(last) = findings.last_mut().filter(|_| open && is_detail(line)) {
            let message = &mut last.problem.message;
            message.extend([if message.is_empty() { "" } else { "\n" }, line.trim()]);
        }
    }
    for finding in &mut findings {
        finding.is_syntax = SYNTAX_ERRORS.iter().any(|start| finding.problem.message.starts_with(start));
    }
    findings
}

/// An oracle that does not parse is the teacher's fault. Its other errors may follow from what the
/// submission lacks, and so may all errors after the first.
pub fn check_oracles(findings: &[Finding], job: &Job) -> Result<()> {
    let is_oracle = |name: &str| job.script.oracle_files.iter().any(|file| file.path == Path::new(name));
    match findings.iter().find(|finding| finding.is_error) {
        Some(Finding { file, is_syntax: true, problem, .. }) if is_oracle(file) => {
            let (line, message) = (problem.line.unwrap_or(1), &problem.message);
            Err(Error::Unsupported(format!("an oracle does not compile: {file}:{line}: {message}")))
        }
        _ => Ok(()),
    }
}

/// The warnings about the submission's file.
pub fn warnings(findings: &[Finding], submission: &str) -> Vec<Problem> {
    let own = findings.iter().filter(|finding| !finding.is_error && finding.file == submission);
    distinct(own.map(|finding| finding.problem.clone()))
}

/// What a failed compilation means. Errors in the submission's file hide all others, which may
/// only follow from them. The others lose their place, since the student cannot see that code.
pub fn failure(findings: &[Finding], submission: &str) -> Loaded {
    let errors = findings.iter().filter(|finding| finding.is_error);
    let (own, others): (Vec<_>, Vec<_>) = errors.partition(|finding| finding.file == submission);
    if own.is_empty() {
        let placeless = |finding: &Finding| Problem { line: None, column: None, ..finding.problem.clone() };
        Loaded::Mismatch(distinct(others.into_iter().map(placeless)))
    } else {
        Loaded::Rejected(distinct(own.into_iter().map(|finding| finding.problem.clone())))
    }
}

fn distinct(problems: impl Iterator<Item = Problem>) -> Vec<Problem> {
    let mut seen = HashSet::new();
    problems.filter(|problem| seen.insert((problem.message.clone(), problem.line))).collect()
}
