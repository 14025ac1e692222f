//! What Java and Kotlin share: a compile server, JVMs that are started ahead, one harness and a linter.

mod compile;
mod linter;
pub mod literals;
mod tests_code;
mod tool;

use std::path::Path;
use std::sync::Arc;

use selloi_sandbox::Pool;

pub use self::linter::Linter;
pub use self::tests_code::{MAIN, TestsCode};
pub use self::tool::{Source, Tool};
use self::{compile::Compiler, linter::WarmLinter, tool::Built};
use crate::lint::Lint;
use crate::runner::Runner;
use crate::site::Site;
use crate::tested::language::{Job, Loaded, Runtime};
use crate::tested::syntax::{Case, Naming};
use crate::{Error, Result};

/// A file of this name beside the caller.
macro_rules! source {
    ($name:literal) => {
        ($name, include_str!($name))
    };
}
pub(super) use source;

pub const NAMING: Naming = Naming {
    namespace: Case::Pascal,
    function: Case::Camel,
    variable: Case::Camel,
    property: Case::Camel,
    class: Case::Pascal,
    global: Case::Upper,
};

const HARNESS: &[Source] = &[
    source!("harness/ClassFile.java"),
    source!("harness/Console.java"),
    source!("harness/Context.java"),
    source!("harness/Harness.java"),
    source!("harness/Rehearsal.java"),
    source!("harness/Steps.java"),
    source!("harness/Submission.java"),
    source!("harness/Values.java"),
];

/// The exercise is not known yet when a JVM starts, so the sandbox enforces the memory limit. The heap
/// starts small and grows only when a full collection has not made room.
const HARNESS_OPTIONS: &[&str] = &[
    "-Xms40m",
    "-Xmn24m",
    "-Xmx8g",
    "-XX:MinHeapFreeRatio=15",
    "-XX:-OmitStackTraceInFastThrow",
    "-Djdk.reflect.useNativeAccessorOnly=true",
];

/// Outside the working folder, which is emptied between contexts.
const CLASSES: &str = "/tmp/.classes";

/// What differs between the languages. Paths are relative to the toolchain.
pub struct Dialect {
    pub toolchain: selloi_toolchain::Spec,
    /// The jars that a submission runs with.
    pub libraries: &'static [&'static str],
    /// Further contexts that a waiting JVM practises, as `harness/Rehearsal.java` is one.
    pub rehearsals: &'static [Source],
    pub compiler: Tool<'static>,
    /// About how long a new compile server takes over its first request, in milliseconds.
    pub compiler_start: u64,
    /// How many requests it takes to get up to speed.
    pub compiler_rehearsals: usize,
    /// What the compiler and the linter practise on.
    pub sample: Source,
    /// The class that oracles return.
    pub evaluation_result: Source,
    pub tests: TestsCode,
    pub linter: Linter,
}

pub struct Jvm {
    site: Arc<Site>,
    harness: Built,
    waiting: Pool<Runner, Error>,
    compiler: Compiler,
    linter: Arc<WarmLinter>,
}

impl Jvm {
    pub fn start(site: &Arc<Site>, dialect: &'static Dialect) -> Result<Arc<dyn Runtime>> {
        let toolchain = site.mount(&dialect.toolchain)?;
        let own = dialect.rehearsals.iter().map(|(name, _)| name.trim_end_matches(".java"));
        let rehearse: Vec<_> = ["rehearse", "Rehearsal"].into_iter().chain(own).collect();
        let harness = Tool {
            main: "Harness",
            sources: &[HARNESS, dialect.rehearsals].concat(),
            libraries: dialect.libraries,
            exported: None,
            options: HARNESS_OPTIONS,
        };
        let harness = harness.build(site, &toolchain, &[], &[], &rehearse[1..])?;
        let compiler = Compiler::new(site, dialect, &toolchain, &harness)?;
        let ahead = harness.clone();
        let waiting = site.pool(move |site| {
            let mut runner = launch(site, &ahead)?;
            runner.send(&rehearse)?;
            runner.answer()?;
            Ok(runner)
        });
        let linter = WarmLinter::new(site, dialect, toolchain);
        Ok(Arc::new(Self { site: site.clone(), harness, waiting, compiler, linter }))
    }
}

/// A JVM that is still starting.
fn launch(site: &Site, harness: &Built) -> Result<Runner> {
    let mut runner = Runner::new(site.sandbox(&harness.mounts)?, harness.program.clone());
    runner.revive()?;
    Ok(runner)
}

impl Runtime for Jvm {
    fn load(&self, job: &Job) -> Result<Loaded> {
        // If none is waiting, one starts while the compiler works, and does not stop to practise.
        let starting =
            (self.waiting.waiting() == 0).then(|| launch(&self.site, &self.harness)).transpose()?;
        let compiled = match self.compiler.compile(job)? {
            Ok(compiled) => compiled,
            Err(failure) => return Ok(failure),
        };
        let mut runner = Box::new(starting.map_or_else(|| self.waiting.take(), Ok)?);
        runner.sandbox.write(Path::new(CLASSES), &compiled.classes)?;
        let (name, lines) = (job.script.file_name(), job.code.lines().count().to_string());
        let entries = compiled.entries.iter().flatten().map(String::as_str);
        runner.greet(&["load", CLASSES, &name, &lines].into_iter().chain(entries).collect::<Vec<_>>())?;
        Ok(Loaded::Ready { runner, warnings: compiled.warnings })
    }

    fn lint(&self, job: &Job) -> Option<Lint> {
        Some(self.linter.lint(job))
    }

    fn refill(&self) {
        self.waiting.refill();
        self.compiler.refill();
    }
}
