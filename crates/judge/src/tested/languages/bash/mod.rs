//! Bash. A function's result is what it prints.

mod shellcheck;
mod syntax;

use std::sync::Arc;

use selloi_sandbox::{Exit, File, Mount, Pool, Process, Program};
use selloi_suite::{Construct, Kind};
use selloi_toolchain::Spec;

use crate::lint::{Filter, Lint, run_among};
use crate::runner::{Problem, Runner};
use crate::site::{COMPILER_LIMITS, Site, file, finish, program};
use crate::tested::language::{Job, Language, Loaded, Runtime, Support};
use crate::tested::script::{Action, ScriptedContext, Step};
use crate::tested::syntax::{Case, Naming};
use crate::{Error, Result};

#[rustfmt::skip]
const TOOLCHAIN: Spec = Spec {
    name: "bash",
    packages: &[
        "bash=5.1", "shellcheck=0.10", "bc", "coreutils", "diffutils", "dos2unix", "file", "findutils", "gawk",
        "grep", "gzip", "sed", "tar", "tree", "unzip", "zip",
    ],
};

/// The ways in which a script learns its own name, which has `./` before it in a fork.
const OWN_NAME: [&str; 6] = ["$0", "${0", "BASH_SOURCE", "BASH_ARGV", "caller", "/proc/"];

pub static BASH: Language = Language {
    name: "bash",
    title: "Bash",
    extensions: &["sh", "bash"],
    toolchains: &[TOOLCHAIN],
    naming: Naming { global: Case::Upper, ..Naming::UNCHANGED },
    syntax: &syntax::BashSyntax,
    lacks: &[
        Construct::Objects,
        Construct::Exceptions,
        Construct::NamedArguments,
        Construct::MixedArguments,
        Construct::MixedCollections,
    ],
    support: |kind| if kind.basic() == Kind::Text { Support::Reduced } else { Support::Missing },
    allows_key: |_, _| false,
    ignored_options: &[],
    start: Bash::start,
};

struct Bash {
    site: Arc<Site>,
    toolchain: Vec<Mount>,
    /// A harness, and beside it a shell that only parses its input.
    shells: Pool<(Runner, Process), Error>,
    shellcheck: Arc<Filter>,
}

impl Bash {
    fn start(site: &Arc<Site>) -> Result<Arc<dyn Runtime>> {
        let toolchain = vec![site.mount(&TOOLCHAIN)?];
        let mounts = toolchain.clone();
        let harness = program(&toolchain, &["bash", "-c", include_str!("harness.sh"), "test"], &[]);
        // A script that turns `extglob` on needs it to be parsed.
        let parser =
            Program { commands_on_stdin: true, ..program(&toolchain, &["bash", "-n", "-O", "extglob"], &[]) };
        let start_shells = move |site: &Site| {
            let sandbox = site.sandbox(&mounts)?;
            let parser = sandbox.spawn(&parser)?;
            Ok((Runner::started(sandbox, harness.clone())?, parser))
        };
        Ok(Arc::new(Self {
            site: site.clone(),
            shells: site.pool(start_shells),
            shellcheck: Filter::in_background(site, toolchain.clone(), shellcheck::program(&toolchain)),
            toolchain,
        }))
    }
}

impl Runtime for Bash {
    fn load(&self, job: &Job) -> Result<Loaded> {
        let ((mut runner, mut parser), name) = (self.shells.take()?, job.script.namespace.as_str());
        runner.sandbox.limit(&COMPILER_LIMITS)?;
        let exit = match finish(&runner.sandbox, &mut parser, job.code)? {
            Ok(exit) => exit,
            Err(breach) => return Ok(Loaded::Exhausted(breach)),
        };
        let problems = problems(&String::from_utf8_lossy(&parser.take_output().stderr));
        if exit != Exit::Code(0) {
            return Ok(Loaded::Rejected(problems));
        }
        let way = way(job);
        let code = match job.code.strip_prefix("#!") {
            Some(rest) if way == "script" => format!("# {rest}"),
            _ => job.code.into(),
        };
        runner.kept = vec![File { executable: true, ..file(name, code) }];
        runner.greet(&["load", name, way])?;
        Ok(Loaded::Ready { runner: Box::new(runner), warnings: problems })
    }

    fn lint(&self, job: &Job) -> Option<Lint> {
        let (site, toolchain, filter) = (self.site.clone(), self.toolchain.clone(), self.shellcheck.clone());
        let (code, config) = (job.code.to_owned(), job.option_file("shellcheck_config", ".shellcheckrc"));
        let work = move || {
            shellcheck::notes(&match config {
                Some(config) => {
                    run_among(&site, &toolchain, &[config], &shellcheck::program(&toolchain), &code)?
                }
                None => filter.run(&code)?,
            })
        };
        Some(Lint { quick: false, work: Box::new(work) })
    }

    fn refill(&self) {
        self.shells.refill();
    }
}

/// The harness has short cuts for two usual kinds of suite, if the submission could not tell.
fn way(job: &Job) -> &'static str {
    let is_one_call = |context: &ScriptedContext| match &context.steps[..] {
        [Step { action: Action::Evaluate(code), .. }] => {
            !context.has_own_code && code.starts_with(char::is_alphabetic)
        }
        _ => false,
    };
    if job.contexts.iter().all(ScriptedContext::only_runs_main)
        && !OWN_NAME.iter().any(|it| job.code.contains(it))
    {
        "script"
    } else if job.contexts.iter().all(is_one_call) && !job.code.contains("trap") {
        "call"
    } else {
        "any"
    }
}

/// Reads `bash: line 3: message`.
fn problems(output: &str) -> Vec<Problem> {
    let problem = |text: &str| {
        let placed = text.split_once(": line ").and_then(|(_, rest)| rest.split_once(": "));
        let (line, message) = placed.map_or((None, text), |(line, message)| (line.parse().ok(), message));
        // Bash repeats the line after an error, and the feedback shows it already.
        (!message.starts_with('`')).then(|| Problem { message: message.into(), line, column: None })
    };
    output.lines().filter_map(problem).collect()
}
