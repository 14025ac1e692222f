//! Python: a warm interpreter per submission. The Python judge and check functions use it too.

mod ruff;
mod syntax;

use std::path::Path;
use std::sync::Arc;

use selloi_sandbox::Pool;
use selloi_suite::Kind;
use selloi_toolchain::Spec;
pub use syntax::literal;

use self::ruff::Ruff;
use crate::lint::Lint;
use crate::runner::Runner;
use crate::site::{Site, WORKDIR, file, program};
use crate::tested::language::{Job, Language, Loaded, Runtime, Support};
use crate::tested::syntax::{Case, Naming};
use crate::{Error, Result};

const TOOLCHAIN: Spec = Spec { name: "python", packages: &["python=3.12", "ruff"] };

macro_rules! harness {
    ($($path:literal),* $(,)?) => { [$(file($path, include_bytes!(concat!("harness/", $path)))),*] };
}

pub static PYTHON: Language = Language {
    name: "python",
    title: "Python",
    extensions: &["py"],
    toolchains: &[TOOLCHAIN],
    naming: Naming { class: Case::Pascal, global: Case::Upper, ..Naming::UNCHANGED },
    syntax: &syntax::PythonSyntax,
    lacks: &[],
    support: |kind| match kind {
        // Python has one type of integer, of text and of map, whatever a harness calls it.
        Kind::FixedPrecision | Kind::List | Kind::Tuple => Support::Exact,
        Kind::Any | Kind::Unknown => Support::Missing,
        _ => Support::Reduced,
    },
    allows_key: |_, key| key == Kind::Tuple || !matches!(key.basic(), Kind::Sequence | Kind::Set | Kind::Map),
    ignored_options: &["pylint_config"],
    start: Python::start,
};

pub struct Python {
    interpreters: Pool<Runner, Error>,
    ruff: Arc<Ruff>,
}

impl Python {
    fn start(site: &Arc<Site>) -> Result<Arc<dyn Runtime>> {
        let toolchain = [site.mount(&TOOLCHAIN)?];
        let sources = harness![
            "main.py",
            "evaluation_utils.py",
            "_selloi/__init__.py",
            "_selloi/checks.py",
            "_selloi/context.py",
            "_selloi/examples.py",
            "_selloi/images.py",
            "_selloi/outcome.py",
            "_selloi/processors.py",
            "_selloi/server.py",
            "_selloi/streams.py",
            "_selloi/submission.py",
            "_selloi/typed.py",
            "_selloi/values.py",
            "_selloi/wire.py",
        ];
        let compile =
            ["python3", "-I", "-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash", "."];
        let harness =
            site.build("python-harness", &toolchain, &sources, &[program(&toolchain, &compile, &[])])?;
        let main = format!("{}/main.py", harness.inside.display());
        // Numerical libraries would start threads, which a fork does not carry over.
        let env = [("OPENBLAS_NUM_THREADS", "1"), ("OMP_NUM_THREADS", "1"), ("MPLBACKEND", "Agg")];
        let interpreter = program(&toolchain, &["python3", "-I", "-B", "-X", "utf8", &main], &env);
        let mounts = [toolchain[0].clone(), harness];
        Ok(Arc::new(Self {
            interpreters: site.pool(move |site| Runner::started(site.sandbox(&mounts)?, interpreter.clone())),
            ruff: Ruff::new(site, toolchain[0].clone()),
        }))
    }

    /// An interpreter that has run nothing yet.
    pub fn fresh(&self) -> Result<Runner> {
        self.interpreters.take()
    }
}

impl Runtime for Python {
    fn load(&self, job: &Job) -> Result<Loaded> {
        let mut runner = Box::new(self.fresh()?);
        runner.kept = [&job.script.oracle_files[..], &[file(job.script.file_name(), job.code)]].concat();
        // A second copy, for a restart after the student has emptied the working folder.
        let source = format!("/tmp/.{}", job.script.file_name());
        runner.sandbox.write(Path::new("/tmp"), &[file(&source["/tmp/".len()..], job.code)])?;
        let shown_as = format!("{WORKDIR}/{}", job.script.file_name());
        let problems = runner.greet(&["load", &job.script.namespace, &source, &shown_as])?.problems;
        Ok(if problems.is_empty() {
            Loaded::Ready { runner, warnings: Vec::new() }
        } else {
            Loaded::Rejected(problems)
        })
    }

    fn lint(&self, job: &Job) -> Option<Lint> {
        let (ruff, code) = (self.ruff.clone(), job.code.to_owned());
        Some(Lint { quick: true, work: Box::new(move || ruff.notes(&code)) })
    }

    fn refill(&self) {
        self.interpreters.refill();
    }
}
