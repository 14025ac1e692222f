//! C#: a warm Roslyn compiles the submission with its tests, and a runtime that waited runs them.

mod syntax;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use selloi_sandbox::{Breach, File, Pool, Program};
use selloi_suite::Kind;
use selloi_toolchain::Spec;
use serde::Deserialize;

use crate::lint::Lint;
use crate::runner::Runner;
use crate::site::{Site, file, program, sources};
use crate::tested::compile_server::{Answer, Blueprint, CompileServers, IN, OUT, Request};
use crate::tested::diagnostics::{self, Finding};
use crate::tested::language::{Job, Language, Loaded, Runtime, Support};
use crate::tested::script::Action;
use crate::tested::syntax::{Case, Naming};
use crate::{Error, Result};

/// Roslyn hashes sources with OpenSSL, and .NET 8 looks only for the versions of ICU near its own.
const TOOLCHAIN: Spec = Spec { name: "dotnet", packages: &["dotnet-sdk=8", "openssl=3", "icu<80"] };

const ENVIRONMENT: [(&str, &str); 5] = [
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_EnableDiagnostics", "0"),
    ("DOTNET_LTTng", "0"),
    // It doubles the cost of compiling a method, and guards nothing that the sandbox does not.
    ("DOTNET_EnableWriteXorExecute", "0"),
    // In hexadecimal. By default the young generation follows the processor's cache, past small limits.
    ("DOTNET_GCgen0size", "800000"),
];

/// Where the harness finds the compiled files.
const COMPILED: &str = ".compiled";

pub static CSHARP: Language = Language {
    name: "csharp",
    title: "C#",
    extensions: &["cs"],
    toolchains: &[TOOLCHAIN],
    naming: Naming {
        namespace: Case::Pascal,
        function: Case::Pascal,
        variable: Case::Pascal,
        property: Case::Pascal,
        class: Case::Pascal,
        global: Case::Upper,
    },
    syntax: &syntax::CSharpSyntax,
    lacks: &[],
    support: |kind| match kind {
        Kind::Char | Kind::Object | Kind::Undefined | Kind::Null => Support::Reduced,
        Kind::DoubleExtended | Kind::FixedPrecision | Kind::Any | Kind::Unknown => Support::Missing,
        _ => Support::Exact,
    },
    allows_key: |_, _| true,
    ignored_options: &[],
    start: CSharp::start,
};

struct CSharp {
    compilers: Arc<CompileServers>,
    processes: Pool<Runner, Error>,
}

#[derive(Deserialize)]
struct Compiled {
    findings: Vec<Finding>,
    /// What a context may leave behind, for the harness. Missing if the code does not compile.
    traces: Option<String>,
}

impl CSharp {
    fn start(site: &Arc<Site>) -> Result<Arc<dyn Runtime>> {
        let toolchain = [site.mount(&TOOLCHAIN)?];
        let root = format!("{}/lib/dotnet", toolchain[0].inside.display());
        let dotnet = |args: &[&str], env: &[(&str, &str)]| -> Program {
            program(&toolchain, args, &[&ENVIRONMENT[..], &[("DOTNET_ROOT", &root)], env].concat())
        };
        let sources = sources![
            "build.sh",
            "runtimeconfig.json",
            "Usings.cs",
            "harness/Context.cs",
            "harness/Oracles.cs",
            "harness/Program.cs",
            "harness/Values.cs",
            "harness/Wire.cs",
            "server/Server.cs",
            "server/Traces.cs",
        ];
        // The tests thereby lint the harness, with the SDK that they install anyway.
        let mode = if cfg!(debug_assertions) { "lint" } else { "plain" };
        let built = site.build(
            "csharp-harness",
            &toolchain,
            &sources,
            &[dotnet(&["/bin/sh", "build.sh", mode], &[])],
        )?;
        let (host, part) =
            (format!("{root}/dotnet"), |name| format!("{}/Selloi.{name}.dll", built.inside.display()));
        let harness = dotnet(&[&host, &part("Harness")], &[]);
        let server =
            dotnet(&[&host, &part("Server"), IN, OUT], &[("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")]);
        let mounts = vec![toolchain[0].clone(), built];
        let sample = request("main", "Submission", vec![file("Submission.cs", include_bytes!("Sample.cs"))]);
        let blueprint = Blueprint {
            mounts: mounts.clone(),
            program: server,
            start_time: Duration::from_secs(1),
            max_memory: 700 << 20,
            background: false,
            rehearsal: (sample, 40),
        };
        let processes = site.pool(move |site| {
            let mut runner = Runner::started(site.sandbox(&mounts)?, harness.clone())?;
            if site.warm > 0 {
                runner.send(&["rehearse"])?;
                runner.answer()?;
            }
            Ok(runner)
        });
        Ok(Arc::new(Self { compilers: CompileServers::new(site, blueprint), processes }))
    }

    fn compile(&self, job: &Job, tests: &str) -> Result<Result<Answer<Compiled>, Breach>> {
        let name = job.script.file_name();
        let others = job.setting.workdir.iter().chain(&job.script.oracle_files).filter(|other| {
            other.path.extension().is_some_and(|end| end == "cs") && other.path.as_os_str() != &*name
        });
        let files = [file(&name, job.code), file("__Tests.cs", tests)].into_iter().chain(others.cloned());
        let mut steps = job.contexts.iter().flat_map(|context| &context.steps);
        let main = if steps.any(|step| matches!(step.action, Action::Main(_))) { "main" } else { "calls" };
        let speed = if job.setting.options.compiler_optimizations { "optimize" } else { "debug" };
        self.compilers.ask(&request(&format!("{main} {speed}"), &job.script.namespace, files.collect()))
    }
}

/// The first file is the submission.
fn request(flags: &str, main_class: &str, files: Vec<File>) -> Request {
    let names = files.iter().map(|file| file.path.to_string_lossy().into_owned());
    Request { fields: [flags.into(), main_class.into()].into_iter().chain(names).collect(), files }
}

impl Runtime for CSharp {
    fn load(&self, job: &Job) -> Result<Loaded> {
        let (name, tests) = (job.script.file_name(), syntax::tests(job.contexts));
        let mut answer = match self.compile(job, &tests)? {
            Ok(answer) => answer,
            Err(breach) => return Ok(Loaded::Exhausted(breach)),
        };
        if answer.report.traces.is_none() {
            diagnostics::check_oracles(&answer.report.findings, job)?;
            let failure = diagnostics::failure(&answer.report.findings, &name);
            let other = syntax::with_open_lists(&tests).filter(|_| matches!(failure, Loaded::Mismatch(_)));
            match other.map(|tests| self.compile(job, &tests)).transpose()? {
                Some(Ok(second)) if second.report.traces.is_some() => answer = second,
                _ => return Ok(failure),
            }
        }
        let Answer { report: Compiled { findings, traces }, files } = answer;
        let mut runner = Box::new(self.processes.take()?);
        let files: Vec<_> = files
            .into_iter()
            .map(|file| File { path: Path::new(COMPILED).join(&file.path), ..file })
            .collect();
        runner.sandbox.write(Path::new("/tmp"), &files)?;
        runner.greet(&["load", &format!("/tmp/{COMPILED}/Tests"), &name, &traces.unwrap_or_default()])?;
        Ok(Loaded::Ready { runner, warnings: diagnostics::warnings(&findings, &name) })
    }

    /// The compiler's warnings are the notes.
    fn lint(&self, _: &Job) -> Option<Lint> {
        None
    }

    fn refill(&self) {
        self.compilers.refill();
        self.processes.refill();
    }
}
