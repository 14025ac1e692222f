//! TypeScript: a warm server checks and translates it, and then it runs as JavaScript does.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use selloi_toolchain::Spec;
use serde::Deserialize;

use super::{JAVASCRIPT, NODE, Node, Source, modules, syntax};
use crate::Result;
use crate::lint::Lint;
use crate::site::{Site, file, program};
use crate::tested::compile_server::{Blueprint, CompileServers, IN, Request};
use crate::tested::diagnostics::{self, Finding};
use crate::tested::language::{Job, Language, Loaded, Runtime};

/// conda-forge has neither Dodona's version of the compiler nor Node's type declarations.
const COMPILER: Spec =
    Spec { name: "typescript", packages: &["nodejs=22", "npm:typescript@5.6.3", "npm:@types/node@22"] };

const TESTS: &str = "__tests.ts";

pub static TYPESCRIPT: Language = Language {
    name: "typescript",
    title: "TypeScript",
    extensions: &["ts"],
    toolchains: &[NODE, COMPILER],
    start: TypeScript::start,
    ..JAVASCRIPT
};

struct TypeScript {
    node: Node,
    compilers: Arc<CompileServers>,
}

#[derive(Deserialize)]
struct Compiled {
    findings: Vec<Finding>,
    sources: BTreeMap<String, Source>,
}

impl TypeScript {
    fn start(site: &Arc<Site>) -> Result<Arc<dyn Runtime>> {
        let (node, compiler) = (Node::start(site, "ts")?, site.mount(&COMPILER)?);
        let modules = modules(&compiler);
        let server = format!("{}/typescript/server.js", node.harness.inside.display());
        let mounts = vec![node.toolchain.clone(), node.harness.clone(), compiler];
        let sample = file("sample.ts", include_bytes!("sample.ts"));
        let blueprint = Blueprint {
            program: program(&mounts[..1], &["node", &server, IN, &modules], &[("NODE_PATH", &modules)]),
            mounts,
            start_time: Duration::from_secs(1),
            max_memory: 700 << 20,
            background: false,
            rehearsal: (Request { fields: vec!["sample.ts".into()], files: vec![sample] }, 20),
        };
        Ok(Arc::new(Self { node, compilers: CompileServers::new(site, blueprint) }))
    }
}

impl Runtime for TypeScript {
    fn load(&self, job: &Job) -> Result<Loaded> {
        let (name, tests) = (job.script.file_name(), syntax::tests(job));
        let others = job.setting.workdir.iter().chain(&job.script.oracle_files).filter(|other| {
            other.path.extension().is_some_and(|end| end == "ts") && other.path.as_os_str() != &*name
        });
        let mut files: Vec<_> = [file(&name, job.code)].into_iter().chain(others.cloned()).collect();
        // Only a teacher's own code can have types in it.
        files.extend(job.contexts.iter().any(|context| context.has_own_code).then(|| file(TESTS, &tests)));
        let paths = files.iter().map(|file| file.path.to_string_lossy().into_owned());
        let fields = paths.filter(|path| !path.ends_with(".d.ts")).collect();
        let Compiled { findings, mut sources } = match self.compilers.ask(&Request { fields, files })? {
            Ok(answer) => answer.report,
            Err(breach) => return Ok(Loaded::Exhausted(breach)),
        };
        if !findings.is_empty() {
            return Ok(diagnostics::failure(&findings, &name));
        }
        let tests = sources.remove(TESTS).map_or(tests, |translated| translated.code);
        self.node.run(job, &sources, &tests)
    }

    fn lint(&self, job: &Job) -> Option<Lint> {
        self.node.lint(job)
    }

    fn refill(&self) {
        self.compilers.refill();
        self.node.refill();
    }
}
