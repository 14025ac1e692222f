//! C, and what C++ shares with it.

mod cppcheck;
pub mod gcc;
mod messages;
pub mod syntax;

use selloi_sandbox::File;
use selloi_suite::{Construct, Kind};

use self::gcc::{Dialect, Gcc};
use crate::site::sources;
use crate::tested::driver::Driver;
use crate::tested::language::{Job, Language, Support};
use crate::tested::script::ScriptedContext;
use crate::tested::syntax::{Case, Naming};

pub static C: Language = Language {
    name: "c",
    title: "C",
    extensions: &["c"],
    toolchains: &[gcc::TOOLCHAIN],
    naming: Naming { global: Case::Upper, ..Naming::UNCHANGED },
    syntax: &syntax::CSyntax,
    lacks: &[
        Construct::Objects,
        Construct::Exceptions,
        Construct::NamedArguments,
        Construct::DefaultParameters,
        Construct::MixedArguments,
        Construct::MixedCollections,
    ],
    support: |kind| match kind {
        Kind::Int8 | Kind::Uint8 => Support::Reduced,
        _ => scalar_support(kind),
    },
    allows_key: |_, _| false,
    ignored_options: &[],
    start: |site| Gcc::start(site, &DIALECT),
};

static DIALECT: Dialect = Dialect {
    name: "c",
    compiler: "gcc",
    standard: "-std=c11",
    libraries: &["-Wl,--as-needed", "-lm"],
    harness: || {
        sources![
            "harness/build.sh",
            "harness/evaluation_result.h",
            "harness/selloi_prelude.h",
            "harness/support.c"
        ]
        .into()
    },
    tests: |job| tests(job, &DRIVER, |_| String::new()),
};

pub const DRIVER: Driver = Driver {
    context: "static void selloi_context_«index»(void) {\n«before»\n«steps»selloi_next();\n«after»\n}\n",
    entry: "case «index»: selloi_context_«index»(); break;\n",
    step: "selloi_step(); «action»\n",
    declaring_step: "selloi_step(); «action»\n",
    main: "selloi_main((void *)main, SELLOI_NAME);",
    run: "«code»\n;",
    evaluate: "SELLOI_REPORT(«code»\n)",
    check_value: "selloi_checked(«function»(«code»\n«arguments»));",
    thrown: "",
    check_thrown: "",
    argument: ", «code»",
};

const TESTS: &str = "#include \"«submission»\"\n«oracles»#define SELLOI_NAME \"«name»\"\n«contexts»\
                     void selloi_context(selloi_number selloi_index) {\n\
                     switch (selloi_index) {\n«entries»default: «program»;\n}\n}\n";

/// The code of a job's contexts. `introduce` gives what must follow the oracle with this name.
pub fn tests(job: &Job, driver: &Driver, introduce: fn(&str) -> String) -> String {
    let include = |file: &File| {
        let module = file.path.file_stem().unwrap_or_default().to_string_lossy();
        format!("#include \"evaluation_result.h\"\n#include {:?}\n{}", file.path, introduce(&module))
    };
    let oracles: String = job.script.oracle_files.iter().map(include).collect();
    let (mains, others): (Vec<_>, Vec<_>) = job.contexts.iter().partition(|context| context.only_runs_main());
    let program =
        mains.first().map(|main: &&ScriptedContext| driver.step(&main.steps[0])).unwrap_or_default();
    let (submission, name) = (job.script.file_name(), job.script.namespace.as_str());
    let holes = [("submission", &*submission), ("oracles", &oracles), ("name", name), ("program", &program)];
    driver.write(TESTS, others, &holes)
}

/// The types that are no collections, in C and C++.
pub fn scalar_support(kind: Kind) -> Support {
    match kind.basic() {
        Kind::Nothing | Kind::Text if kind != Kind::Char => Support::Reduced,
        _ if syntax::type_name(kind).is_some() => Support::Exact,
        _ => Support::Missing,
    }
}
