//! JavaScript and TypeScript: a Node process per submission, started ahead.

mod lint;
mod syntax;
mod typescript;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use selloi_sandbox::{Mount, Pool};
use selloi_suite::Kind;
use selloi_toolchain::Spec;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::lint::Lint;
use crate::runner::Runner;
use crate::site::{Site, file, program, sources};
use crate::tested::language::{Job, Language, Loaded, Runtime, Support};
use crate::tested::syntax::{Case, Naming};
use crate::{Error, Result};

pub use lint::ESLINT;
pub use typescript::TYPESCRIPT;

const NODE: Spec = Spec { name: "node", packages: &["nodejs=22", "oxlint=1"] };

/// The file in `/tmp` from which the harness loads the submission and the tests' code.
const PROGRAM: &str = ".program.json";

pub static JAVASCRIPT: Language = Language {
    name: "javascript",
    title: "JavaScript",
    extensions: &["js"],
    toolchains: &[NODE],
    naming: Naming {
        namespace: Case::Camel,
        function: Case::Camel,
        variable: Case::Camel,
        property: Case::Camel,
        class: Case::Pascal,
        global: Case::Upper,
    },
    syntax: &syntax::JavaScriptSyntax,
    lacks: &[],
    support: |kind| match kind {
        Kind::Undefined | Kind::Null | Kind::BigInt | Kind::Dictionary | Kind::Object => Support::Exact,
        Kind::FixedPrecision | Kind::Any | Kind::Unknown => Support::Missing,
        _ if kind.basic() == Kind::Real => Support::WithIntegers,
        _ => Support::Reduced,
    },
    allows_key: |outer, key| outer != Kind::Object || key.basic() == Kind::Text,
    ignored_options: &[],
    start: |site| Ok(Arc::new(Node::start(site, "js")?)),
};

struct Node {
    toolchain: Mount,
    harness: Mount,
    processes: Pool<Runner, Error>,
    linter: lint::Linter,
}

/// JavaScript, with a source map if it was TypeScript.
#[derive(Serialize, Deserialize)]
struct Source {
    code: String,
    map: Option<String>,
}

impl Node {
    fn start(site: &Arc<Site>, extension: &str) -> Result<Self> {
        let toolchain = site.mount(&NODE)?;
        let sources = sources![
            "harness/context.js",
            "harness/main.js",
            "harness/streams.js",
            "harness/submission.js",
            "harness/traces.js",
            "harness/values.js",
            "harness/wire.js",
            "lint/oxlint.json",
            "typescript/server.js",
        ];
        let harness = site.build("node-harness", &[], &sources, &[])?;
        let mounts = [toolchain.clone(), harness.clone()];
        let main = format!("{}/harness/main.js", harness.inside.display());
        // V8 cannot see the memory limit, and would let garbage pile up far beyond it.
        let arguments = [
            "node",
            "--initial-old-space-size=24",
            "--heap-growing-percent=50",
            "--max-semi-space-size=4",
            &main,
        ];
        let node = program(&mounts[..1], &arguments, &[("NODE_PATH", &modules(&toolchain))]);
        Ok(Self {
            linter: lint::Linter::new(site, &toolchain, &harness, extension),
            processes: site.pool(move |site| Runner::started(site.sandbox(&mounts)?, node.clone())),
            toolchain,
            harness,
        })
    }

    /// `sources` stand in for the files of the same names, among them the submission's.
    fn run(&self, job: &Job, sources: &BTreeMap<String, Source>, tests: &str) -> Result<Loaded> {
        let (mut runner, name) = (Box::new(self.processes.take()?), job.script.file_name());
        runner.kept = [&job.script.oracle_files[..], &[file(&name, job.code)]].concat();
        let program = json!({"name": name, "sources": sources, "tests": tests}).to_string();
        runner.sandbox.write(Path::new("/tmp"), &[file(PROGRAM, program)])?;
        let problems = runner.greet(&["load", &format!("/tmp/{PROGRAM}")])?.problems;
        Ok(match problems.first() {
            None => Loaded::Ready { runner, warnings: Vec::new() },
            Some(problem) if problem.line.is_some() => Loaded::Rejected(problems),
            Some(_) => Loaded::Mismatch(problems),
        })
    }
}

impl Runtime for Node {
    fn load(&self, job: &Job) -> Result<Loaded> {
        let submission = (job.script.file_name(), Source { code: job.code.into(), map: None });
        self.run(job, &[submission].into(), &syntax::tests(job))
    }

    fn lint(&self, job: &Job) -> Option<Lint> {
        Some(self.linter.lint(job))
    }

    fn refill(&self) {
        self.processes.refill();
    }
}

/// Where a toolchain has its npm packages.
fn modules(toolchain: &Mount) -> String {
    format!("{}/lib/node_modules", toolchain.inside.display())
}
