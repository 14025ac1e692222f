//! What C and C++ share: one run of GCC, started ahead, builds the submission and its tests as one program.

use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex::Regex;
use selloi_sandbox::{Exit, File, Mount, Pool, Process, Program, Sandbox};
use selloi_toolchain::Spec;

use super::{cppcheck, messages};
use crate::lint::{Filter, Lint};
use crate::runner::Runner;
use crate::site::{BUILD, COMPILER_LIMITS, Site, file, finish, flattened, program, sources};
use crate::tested::diagnostics;
use crate::tested::language::{Job, Loaded, Runtime};
use crate::{Error, Result};

#[cfg(target_arch = "aarch64")]
pub const SYSROOT: &str = "sysroot_linux-aarch64=2.28";
#[cfg(not(target_arch = "aarch64"))]
pub const SYSROOT: &str = "sysroot_linux-64=2.28";

/// Newer binutils lack the gold linker, which takes a third of the time.
pub const TOOLCHAIN: Spec =
    Spec { name: "gcc", packages: &["gcc=10.4", "gxx=10.4", "binutils=2.39", SYSROOT, "cppcheck"] };

/// GCC reads the prelude, and then waits until its input names the file to compile.
const ENTRANCE: &str = "#include \"selloi_prelude.h\"\n#include \"/dev/stdin\"\n";
const EXECUTABLE: &str = "a.out";
/// The files of an exercise's working folder that a submission can include.
const INCLUDABLE: [&str; 8] = ["c", "cc", "cpp", "h", "hh", "hpp", "tpp", "inc"];

static FEATURE_MACRO: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[ \t]*#[ \t]*define[ \t]+_[A-Z_]+_SOURCE\b([ \t]+\w+)?").expect("the pattern is valid")
});

pub struct Dialect {
    /// As GCC's `-x` and Cppcheck's `--language` have it.
    pub name: &'static str,
    pub compiler: &'static str,
    pub standard: &'static str,
    pub libraries: &'static [&'static str],
    /// Its own part of the harness, with a `build.sh`.
    pub harness: fn() -> Vec<File>,
    /// The file that includes the submission and holds the contexts.
    pub tests: fn(&Job) -> String,
}

pub struct Gcc {
    site: Arc<Site>,
    dialect: &'static Dialect,
    toolchain: Mount,
    plain: Arc<Compilers>,
    /// For the few exercises that ask for `compiler_optimizations`.
    optimising: Mutex<Option<Arc<Compilers>>>,
    cppcheck: Arc<Filter>,
}

/// Compilers with one set of flags, each in the sandbox in which its program will run.
struct Compilers {
    waiting: Pool<(Sandbox, Process), Error>,
    compile: Program,
    check_only: Program,
}

impl Gcc {
    pub fn start(site: &Arc<Site>, dialect: &'static Dialect) -> Result<Arc<dyn Runtime>> {
        let toolchain = site.mount(&TOOLCHAIN)?;
        let mounts = vec![toolchain.clone()];
        Ok(Arc::new(Self {
            plain: Compilers::new(site, dialect, &toolchain, "-O0")?,
            optimising: Mutex::default(),
            cppcheck: Filter::in_background(site, mounts.clone(), cppcheck::program(&mounts, dialect.name)),
            site: site.clone(),
            dialect,
            toolchain,
        }))
    }

    fn compilers(&self, job: &Job) -> Result<Arc<Compilers>> {
        if !job.setting.options.compiler_optimizations {
            return Ok(self.plain.clone());
        }
        let mut slot = self.optimising.lock().unwrap_or_else(PoisonError::into_inner);
        match &*slot {
            Some(compilers) => Ok(compilers.clone()),
            None => {
                Ok(slot.insert(Compilers::new(&self.site, self.dialect, &self.toolchain, "-O3")?).clone())
            }
        }
    }
}

impl Compilers {
    fn new(site: &Arc<Site>, dialect: &Dialect, toolchain: &Mount, level: &str) -> Result<Arc<Self>> {
        let toolchains = std::slice::from_ref(toolchain);
        let flags = [dialect.standard, "-Wall", level];
        let shared = sources![
            "harness/selloi_wire.h",
            "harness/wire.c",
            "harness/selloi_program.h",
            "harness/program.c"
        ];
        let sources = flattened(shared.into_iter().chain((dialect.harness)()));
        let build = program(toolchains, &[&["/bin/sh", "build.sh"], &flags[..]].concat(), &[]);
        let harness = site.build(&format!("{}-harness", dialect.compiler), toolchains, &sources, &[build])?;

        let folder = harness.inside.to_string_lossy().into_owned();
        let compiler = |rest: &[&str]| {
            let terse = ["-fno-diagnostics-show-caret", "-fno-diagnostics-show-option", "-fmax-errors=20"];
            let input = ["-pipe", "-iquote", ".", "-iquote", &folder, "-x", dialect.name, "selloi_entrance"];
            let arguments = [&[dialect.compiler], &flags[..], &terse, &input, rest].concat();
            Program { folder: BUILD.into(), commands_on_stdin: true, ..program(toolchains, &arguments, &[]) }
        };
        let object = format!("{folder}/harness.o");
        // With `-z now`, symbols are looked up once instead of in every context.
        let mut link = vec!["-x", "none", &object, "-Wl,--wrap=main,-z,now", "-fno-use-linker-plugin"];
        link.extend(has_gold(toolchain).then_some("-fuse-ld=gold"));
        link.extend([&["-o", EXECUTABLE, "-L", &folder], dialect.libraries].concat());
        let (compile, check_only) = (compiler(&link), compiler(&["-fsyntax-only"]));
        let (mounts, ahead) = ([toolchain.clone(), harness], compile.clone());
        let waiting = site.pool(move |site| {
            let sandbox = site.sandbox(&mounts)?;
            sandbox.write(Path::new(BUILD), &[file("selloi_entrance", ENTRANCE)])?;
            let process = sandbox.spawn(&ahead)?;
            Ok((sandbox, process))
        });
        Ok(Arc::new(Self { waiting, compile, check_only }))
    }
}

fn has_gold(toolchain: &Mount) -> bool {
    let programs = toolchain.host.join("bin").read_dir().into_iter().flatten().flatten();
    programs.map(|program| program.file_name()).any(|name| name.to_string_lossy().ends_with("ld.gold"))
}

impl Runtime for Gcc {
    fn load(&self, job: &Job) -> Result<Loaded> {
        let compilers = self.compilers(job)?;
        let (sandbox, mut process) = compilers.waiting.take()?;
        let name = job.script.file_name();
        let includable =
            |file: &&File| file.path.extension().is_some_and(|end| INCLUDABLE.iter().any(|it| end == *it));
        let mut files: Vec<_> = job.setting.workdir.iter().filter(includable).cloned().collect();
        files.extend(job.script.oracle_files.iter().cloned());
        files.extend([file(&name, with_int_main(job.code)), file("selloi_tests", (self.dialect.tests)(job))]);
        sandbox.write(Path::new(BUILD), &files)?;
        // These must come before the first header, which the waiting compiler has read. C++ always has them all.
        let features: String = FEATURE_MACRO.find_iter(job.code).flat_map(|it| [it.as_str(), "\n"]).collect();
        if !features.is_empty() && self.dialect.name == "c" {
            sandbox.kill_all()?;
            sandbox.write(Path::new(BUILD), &[file("selloi_entrance", features + ENTRANCE)])?;
            process = sandbox.spawn(&compilers.compile)?;
        }
        sandbox.limit(&COMPILER_LIMITS)?;
        let exit = match finish(&sandbox, &mut process, "#include \"selloi_tests\"\n")? {
            Ok(exit) => exit,
            Err(breach) => return Ok(Loaded::Exhausted(breach)),
        };
        let output = String::from_utf8_lossy(&process.take_output().stderr).into_owned();
        if exit == Exit::Code(0) {
            let warnings = diagnostics::warnings(&messages::findings(&output, &name), &name);
            let runner = Runner::new(sandbox, Program::new([format!("{BUILD}/{EXECUTABLE}")]));
            return Ok(Loaded::Ready { runner: Box::new(runner), warnings });
        }
        if let Some(verdict) = messages::plain_failure(&output, &name, job.code) {
            return Ok(verdict);
        }
        // The tests follow the submission in one file, so an unclosed brace shows as an error in them.
        let alone = sandbox.run(&compilers.check_only, format!("#include \"{name}\"\n").as_bytes())?;
        Ok(match alone.end {
            Err(breach) => Loaded::Exhausted(breach),
            Ok(Exit::Code(0)) => {
                diagnostics::check_oracles(&messages::findings(&output, &name), job)?;
                Loaded::Mismatch(messages::errors(&output, &name))
            }
            Ok(_) => {
                let mut problems = messages::errors(&String::from_utf8_lossy(&alone.stderr), &name);
                for problem in problems.iter_mut().filter(|it| it.message.ends_with("at end of input")) {
                    problem.line = u32::try_from(job.code.trim_end().lines().count()).ok();
                }
                Loaded::Rejected(problems)
            }
        })
    }

    fn lint(&self, job: &Job) -> Option<Lint> {
        let (cppcheck, code) = (self.cppcheck.clone(), job.code.to_owned());
        Some(Lint { quick: false, work: Box::new(move || Ok(cppcheck::notes(&cppcheck.run(&code)?))) })
    }

    fn refill(&self) {
        self.plain.waiting.refill();
        if let Some(optimising) = self.optimising.try_lock().ok().and_then(|slot| slot.clone()) {
            optimising.waiting.refill();
        }
    }
}

/// TESTed accepts `void main`, which C++ forbids and which has no exit code in C.
fn with_int_main(code: &str) -> String {
    let is_main = |rest: &str| {
        let name = rest.trim_start().strip_prefix("main").filter(|_| rest.starts_with(char::is_whitespace));
        name.is_some_and(|rest| rest.trim_start().starts_with('('))
    };
    let line = |line: &str| match line.trim_start().strip_prefix("void") {
        Some(rest) if is_main(rest) => line.replacen("void", "int ", 1),
        _ => line.into(),
    };
    code.split_inclusive('\n').map(line).collect()
}
