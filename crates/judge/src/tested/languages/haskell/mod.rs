//! Haskell: a warm compiler makes a shared library, which a waiting runner loads and forks per context.

mod driver;
mod ghc;
mod hlint;
mod source;
mod syntax;

use std::sync::{Arc, LazyLock};

use regex::Regex;
use selloi_sandbox::{Exit, Mount, Pool, Program};
use selloi_suite::{Construct, Kind};
use selloi_toolchain::Spec;

use self::ghc::Ghc;
use super::c::gcc::SYSROOT;
use crate::lint::{Filter, Lint, run_among};
use crate::runner::{Problem, Runner};
use crate::site::{COMPILER_LIMITS, Site, file, flattened, program, sources};
use crate::tested::compile_server::OUT;
use crate::tested::diagnostics::{self, Finding};
use crate::tested::language::{Job, Language, Loaded, Runtime, Support};
use crate::tested::syntax::{Case, Naming};
use crate::{Error, Result};

const TOOLCHAIN: Spec = Spec { name: "ghc", packages: &["ghc=8.10.7", "gcc=10.4", "binutils=2.39", SYSROOT] };
const HARNESS: &str = "haskell-harness";

/// A span, as in `(3,1)-(4,9)` or `3:1-9`, counts by its start.
static HEADER: LazyLock<Regex> = LazyLock::new(|| {
    let place = r"(?<file>[^\s:][^:]*):\(?(?<line>\d+)[:,](?<column>\d+)[-(),\d]*|<no location info>";
    Regex::new(&format!(r"^(?:{place}): (?<severity>error|warning):\s*(?:\[[^\]]*\]\s*)*(?<message>.*)"))
        .expect("the pattern is valid")
});

const LANGUAGE: Language = Language {
    name: "haskell",
    title: "Haskell",
    extensions: &["hs"],
    toolchains: &[TOOLCHAIN],
    naming: Naming {
        namespace: Case::Pascal,
        function: Case::Camel,
        variable: Case::Camel,
        global: Case::Camel,
        ..Naming::UNCHANGED
    },
    syntax: &syntax::HaskellSyntax,
    lacks: &[
        Construct::Objects,
        Construct::NamedArguments,
        Construct::DefaultParameters,
        Construct::MixedArguments,
        Construct::MixedCollections,
    ],
    support: |kind| match kind {
        Kind::Char | Kind::List | Kind::Tuple => Support::Exact,
        Kind::Boolean | Kind::Integer | Kind::Real | Kind::Sequence => Support::Exact,
        _ if syntax::type_name(kind).is_some() => Support::Exact,
        _ if matches!(kind.basic(), Kind::Nothing | Kind::Text) => Support::Reduced,
        _ => Support::Missing,
    },
    allows_key: |_, _| false,
    ignored_options: &[],
    start: Haskell::start,
};

pub static HASKELL: Language = LANGUAGE;
/// TESTed interprets under this name. Compiling is quicker here.
pub static RUNHASKELL: Language = Language { name: "runhaskell", title: "Haskell (runhaskell)", ..LANGUAGE };

struct Haskell {
    site: Arc<Site>,
    mounts: [Mount; 2],
    plain: Ghc,
    optimising: Ghc,
    runners: Pool<Runner, Error>,
    hlint: Option<Arc<Filter>>,
}

impl Haskell {
    fn start(site: &Arc<Site>) -> Result<Arc<dyn Runtime>> {
        let toolchain = [site.mount(&TOOLCHAIN)?];
        let sources = flattened(sources![
            "../c/harness/selloi_wire.h",
            "../c/harness/wire.c",
            "harness/build.sh",
            "harness/runner.c",
            "harness/Compiler.hs",
            "harness/EvaluationUtils.hs",
            "harness/Selloi.hs",
            "harness/SelloiValues.hs",
        ]);
        let home = format!("/opt/selloi/{HARNESS}");
        let build = program(&toolchain, &["/bin/sh", "build.sh", &home], &[]);
        let mounts = [toolchain[0].clone(), site.build(HARNESS, &toolchain, &sources, &[build])?];
        let (runner, own) = (Program::new([format!("{home}/runner")]), mounts.clone());
        Ok(Arc::new(Self {
            plain: Ghc::new(site, &mounts, "-O0")?,
            optimising: Ghc::new(site, &mounts, "-O2")?,
            runners: site.pool(move |site| Runner::started(site.sandbox(&own)?, runner.clone())),
            hlint: hlint::program().map(|hlint| Filter::in_background(site, Vec::new(), hlint)),
            site: site.clone(),
            mounts,
        }))
    }

    /// Links against nothing, which is quick: the runner has the libraries.
    fn link(&self, runner: &mut Runner, objects: &[String]) -> Result<Vec<Problem>> {
        let mut link = program(&self.mounts[..1], &["ld", "-shared", "-Bsymbolic", "-o", "tests.so"], &[]);
        link.args.extend(objects.iter().map(|object| format!("./{object}")));
        let linked = runner.sandbox.run(&Program { folder: OUT.into(), ..link }, b"")?;
        if linked.end != Ok(Exit::Code(0)) {
            return Ok(vec![Problem {
                message: String::from_utf8_lossy(&linked.stderr).into(),
                ..Problem::default()
            }]);
        }
        let libraries = self.mounts[1].inside.join("libraries.so");
        Ok(runner.greet(&["load", &format!("{OUT}/tests.so"), &libraries.to_string_lossy()])?.problems)
    }
}

impl Runtime for Haskell {
    fn load(&self, job: &Job) -> Result<Loaded> {
        let (mut runner, name) = (Box::new(self.runners.take()?), job.script.file_name());
        let modules =
            job.setting.workdir.iter().filter(|file| file.path.extension().is_some_and(|end| end == "hs"));
        let mut files: Vec<_> = modules.chain(&job.script.oracle_files).cloned().collect();
        let tests = driver::tests(job);
        let teachers = files.iter().map(|file| String::from_utf8_lossy(&file.content));
        let is_inert = source::is_inert(job.code)
            && teachers.chain([(&tests).into()]).all(|code| source::is_inert(&code));
        files.extend([
            file(&name, source::as_module(job.code, &job.script.namespace)),
            file(ghc::TESTS, tests),
        ]);

        runner.sandbox.limit(&COMPILER_LIMITS)?;
        let ghc = if job.setting.options.compiler_optimizations { &self.optimising } else { &self.plain };
        let compiled = match ghc.compile(&runner.sandbox, files, is_inert)? {
            Ok(compiled) => compiled,
            Err(breach) => return Ok(Loaded::Exhausted(breach)),
        };
        let findings = findings(&compiled.messages);
        if !compiled.succeeded {
            diagnostics::check_oracles(&findings, job)?;
            return Ok(match diagnostics::failure(&findings, &name) {
                Loaded::Mismatch(problems) if problems.is_empty() => {
                    Loaded::Rejected(vec![Problem { message: compiled.messages, ..Problem::default() }])
                }
                failure => failure,
            });
        }
        let problems = self.link(&mut runner, &compiled.objects)?;
        Ok(if problems.is_empty() {
            Loaded::Ready { runner, warnings: diagnostics::warnings(&findings, &name) }
        } else {
            Loaded::Rejected(problems)
        })
    }

    fn lint(&self, job: &Job) -> Option<Lint> {
        let (site, filter, program) = (self.site.clone(), self.hlint.clone()?, hlint::program()?);
        let (code, config) = (job.code.to_owned(), job.option_file("hlint_config", ".hlint.yaml"));
        let work = move || {
            hlint::notes(&match config {
                Some(config) => run_among(&site, &[], &[config], &program, &code)?,
                None => filter.run(&code)?,
            })
        };
        Some(Lint { quick: false, work: Box::new(work) })
    }

    fn refill(&self) {
        self.runners.refill();
        self.plain.refill();
    }
}

/// GHC's messages. Those about the tests stop where they begin to quote the harness.
fn findings(messages: &str) -> Vec<Finding> {
    let is_detail = |line: &str| line.starts_with(' ') && !line.contains("Use -v");
    let mut findings = diagnostics::parse(messages, &HEADER, is_detail);
    for Finding { problem, .. } in findings.iter_mut().filter(|finding| finding.file == ghc::TESTS) {
        let lines = problem.message.lines().take_while(|line| !line.starts_with("• In "));
        problem.message = lines.collect::<Vec<_>>().join("\n").replace("SelloiSubmission.", "");
    }
    findings
}
