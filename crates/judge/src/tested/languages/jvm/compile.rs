//! Compiles a submission with its tests, and tells whose fault an error is.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use selloi_feedback::Severity;
use selloi_sandbox::{Breach, File, Mount};

use super::Dialect;
use super::tests_code::{CLASS_PREFIX, Written};
use super::tool::{Answer, Built, Found, Tool, jar_path};
use crate::Result;
use crate::runner::Problem;
use crate::site::{Site, file};
use crate::tested::compile_server::{CompileServers, IN, Request};
use crate::tested::diagnostics::{self, Finding};
use crate::tested::language::{Job, Loaded};

/// Syntax errors hide errors of type, so the tests' code may need amending twice.
const MAX_AMENDMENTS: usize = 2;

pub struct Compiler {
    dialect: &'static Dialect,
    servers: Arc<CompileServers>,
    harness_jar: String,
}

pub struct Compiled {
    pub classes: Vec<File>,
    pub entries: Vec<[String; 3]>,
    pub warnings: Vec<Problem>,
}

impl Compiler {
    pub fn new(
        site: &Arc<Site>,
        dialect: &'static Dialect,
        toolchain: &Mount,
        harness: &Built,
    ) -> Result<Self> {
        let (harness_jar, (name, text)) = (jar_path(&harness.jar), dialect.sample);
        let sample =
            Request { fields: vec![harness_jar.clone(), name.into()], files: vec![file(name, text)] };
        let home = format!("-Dselloi.toolchain={}", toolchain.inside.display());
        let tool = Tool { options: &[dialect.compiler.options, &[&home]].concat(), ..dialect.compiler };
        let built = tool.build_server(site, toolchain, std::slice::from_ref(&harness.jar), &sample)?;
        let start_time = Duration::from_millis(dialect.compiler_start);
        let servers = built.servers(site, start_time, false, (sample, dialect.compiler_rehearsals));
        Ok(Self { dialect, servers, harness_jar })
    }

    pub fn refill(&self) {
        self.servers.refill();
    }

    pub fn compile(&self, job: &Job) -> Result<Result<Compiled, Loaded>> {
        let (submission, given) = (job.script.file_name(), self.given(job));
        let mut tests = self.dialect.tests.write(job);
        let mut amendments = 0;
        loop {
            let answer = match self.servers.ask::<Answer>(&self.request(job, &given, &tests))? {
                Ok(answer) if !answer.report.exhausted => answer,
                other => return Ok(Err(Loaded::Exhausted(other.err().unwrap_or(Breach::Memory)))),
            };
            let found = answer.report.findings;
            let errors: Vec<_> = found.iter().filter(|found| found.severity == Severity::Error).collect();
            let findings: Vec<_> = found.iter().map(finding).collect();
            if errors.is_empty() {
                let warnings = diagnostics::warnings(&findings, &submission);
                return Ok(Ok(Compiled { classes: answer.files, entries: tests.entries, warnings }));
            }
            diagnostics::check_oracles(&findings, job)?;
            let failure = diagnostics::failure(&findings, &submission);
            amendments += 1;
            if matches!(failure, Loaded::Rejected(_))
                || amendments > MAX_AMENDMENTS
                || !self.amend(&mut tests, &errors)
            {
                return Ok(Err(failure));
            }
        }
    }

    /// The submission, the oracles of these contexts, and the code in the exercise's working folder.
    fn given(&self, job: &Job) -> Vec<File> {
        let extension = job.script.language.extensions[0];
        let is_code =
            |file: &&File| file.path.extension().is_some_and(|end| end == extension || end == "class");
        let steps = job.contexts.iter().flat_map(|context| &context.steps);
        let oracles = steps.flat_map(|step| step.value_oracle.iter().chain(&step.exception_oracle));
        let is_used = |file: &&File| {
            oracles.clone().any(|oracle| file.path.file_stem() == Some(oracle.module.as_ref()))
        };
        let mut own: Vec<_> = job.script.oracle_files.iter().filter(is_used).cloned().collect();
        if !own.is_empty() {
            let (name, text) = self.dialect.evaluation_result;
            own.push(file(name, text));
        }
        own.push(file(job.script.file_name(), job.code));
        let is_free = |file: &&File| own.iter().all(|other| other.path != file.path);
        let helpers: Vec<_> = job.setting.workdir.iter().filter(is_code).filter(is_free).cloned().collect();
        [own, helpers].concat()
    }

    /// As under TESTed, what lies in a subfolder is only on the class path.
    fn request(&self, job: &Job, given: &[File], tests: &Written) -> Request {
        let tests = tests.files.iter().map(|(name, lines)| file(name, lines.join("\n")));
        let files: Vec<_> = given.iter().cloned().chain(tests).collect();
        let extension = job.script.language.extensions[0];
        let sources = files.iter().map(|file| file.path.to_string_lossy().into_owned());
        let sources = sources.filter(|path| path.ends_with(extension) && !path.contains('/'));
        Request { fields: [self.harness_jar.clone()].into_iter().chain(sources).collect(), files }
    }

    /// Says whether any line has changed.
    fn amend(&self, tests: &mut Written, errors: &[&Found]) -> bool {
        let mut amended = std::collections::HashMap::new();
        for error in errors {
            let file = tests.files.iter().position(|(name, _)| Path::new(name) == name_of(error));
            if let Some((file, line)) = file.zip(error.line.map(|line| line as usize - 1))
                && let Some(text) = tests.files[file].1.get(line)
                && let Some(text) = (self.dialect.tests.amend)(text, &error.message)
            {
                amended.insert((file, line), text);
            }
        }
        let changed = !amended.is_empty();
        for ((file, line), text) in amended {
            tests.files[file].1[line] = text;
        }
        changed
    }
}

fn name_of(found: &Found) -> &Path {
    let path = Path::new(&found.file);
    path.strip_prefix(IN).unwrap_or(path)
}

/// Without the lines that speak of the tests' own classes.
fn finding(found: &Found) -> Finding {
    let mut lines = found.message.lines();
    let first = lines.next().into_iter();
    let message: Vec<_> = first.chain(lines.filter(|line| !line.contains(CLASS_PREFIX))).collect();
    Finding {
        file: name_of(found).to_string_lossy().into(),
        is_error: found.severity == Severity::Error,
        is_syntax: found.rule == "syntax",
        problem: Problem { message: message.join("\n"), line: found.line, column: found.column },
    }
}
