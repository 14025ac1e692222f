//! Bash. A function's result is what it prints.

mod shellcheck;
mod syntax;

use std::path::Path;
use std::sync::Arc;

use selloi_sandbox::{Exit, File, Mount, Pool, Sandbox};
use selloi_suite::{Construct, Kind};
use selloi_toolchain::Spec;

use crate::lint::{Filter, Lint, run_among};
use crate::runner::{Problem, Runner};
use crate::site::{COMPILER_LIMITS, Site, WORKDIR, file, program};
use crate::tested::language::{Job, Language, Loaded, Runtime, Support};
use crate::tested::script::ScriptedContext;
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

/// The ways in which a script learns its own name.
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
    sandboxes: Pool<Sandbox, Error>,
    shellcheck: Arc<Filter>,
}

impl Bash {
    fn start(site: &Arc<Site>) -> Result<Arc<dyn Runtime>> {
        let toolchain = vec![site.mount(&TOOLCHAIN)?];
        let mounts = toolchain.clone();
        Ok(Arc::new(Self {
            site: site.clone(),
            sandboxes: site.pool(move |site| site.sandbox(&mounts)),
            shellcheck: Filter::new(site, toolchain.clone(), shellcheck::program(&toolchain)),
            toolchain,
        }))
    }
}

impl Runtime for Bash {
    fn load(&self, job: &Job) -> Result<Loaded> {
        let (sandbox, name) = (self.sandboxes.take()?, job.script.namespace.as_str());
        // In a fork the script would find `./` before its name.
        let forks = job.contexts.iter().all(ScriptedContext::only_runs_main)
            && !OWN_NAME.iter().any(|way| job.code.contains(way));
        let code = match job.code.strip_prefix("#!") {
            Some(rest) if forks => format!("# {rest}"),
            _ => job.code.into(),
        };
        let script = File { executable: true, ..file(name, code) };
        sandbox.write(Path::new(WORKDIR), std::slice::from_ref(&script))?;
        sandbox.limit(&COMPILER_LIMITS)?;

        // A script that turns `extglob` on needs it to be parsed.
        let parsed =
            sandbox.run(&program(&self.toolchain, &["bash", "-O", "extglob", "-n", name], &[]), b"")?;
        let problems = problems(&String::from_utf8_lossy(&parsed.stderr), name);
        Ok(match parsed.end {
            Err(breach) => Loaded::Exhausted(breach),
            Ok(Exit::Code(0)) => {
                let start = if forks { "forks" } else { "subshells" };
                let harness = ["bash", "-c", include_str!("harness.sh"), "test", name, start];
                let mut runner = Box::new(Runner::new(sandbox, program(&self.toolchain, &harness, &[])));
                runner.kept = vec![script];
                Loaded::Ready { runner, warnings: problems }
            }
            Ok(_) => Loaded::Rejected(problems),
        })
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
        self.sandboxes.refill();
    }
}

/// Reads `name: line 3: message`.
fn problems(output: &str, name: &str) -> Vec<Problem> {
    let problem = |text: &str| {
        let placed = text.strip_prefix(name).and_then(|rest| rest.strip_prefix(": line ")?.split_once(": "));
        let (line, message) = placed.map_or((None, text), |(line, message)| (line.parse().ok(), message));
        // Bash repeats the line after an error, and the feedback shows it already.
        (!message.starts_with('`')).then(|| Problem { message: message.into(), line, column: None })
    };
    output.lines().filter_map(problem).collect()
}
