//! C++. The compiler, the linter and the process per context are C's.

mod mangling;
mod syntax;

use selloi_suite::{Construct, Kind};

use super::c::gcc::{self, Dialect, Gcc};
use super::c::{self, scalar_support};
use crate::site::sources;
use crate::tested::driver::Driver;
use crate::tested::language::{Job, Language, Support};
use crate::tested::syntax::{Case, Naming};

pub static CPP: Language = Language {
    name: "cpp",
    title: "C++",
    extensions: &["cpp", "cc", "cxx"],
    toolchains: &[gcc::TOOLCHAIN],
    naming: Naming {
        variable: Case::Camel,
        property: Case::Camel,
        class: Case::Pascal,
        global: Case::Upper,
        ..Naming::UNCHANGED
    },
    syntax: &syntax::CppSyntax,
    lacks: &[Construct::NamedArguments],
    support: |kind| match kind.basic() {
        Kind::Sequence | Kind::Set => Support::Exact,
        Kind::Map => Support::Reduced,
        _ => scalar_support(kind),
    },
    allows_key: |_, _| true,
    ignored_options: &[],
    start: |site| Gcc::start(site, &DIALECT),
};

static DIALECT: Dialect = Dialect {
    name: "c++",
    compiler: "g++",
    standard: "-std=c++20",
    // The archive only supplies what the shared library lacks.
    libraries: &["-lstdc++", "-lselloi_strings"],
    harness: || {
        sources![
            "harness/build.sh",
            "harness/evaluation_result.h",
            "harness/instantiate.cpp",
            "harness/selloi_prelude.h",
            "harness/selloi_values.h",
            "harness/strings.cpp",
            "harness/support.cpp",
        ]
        .into()
    },
    tests,
};

/// A step that declares a variable has no `try` of its own, so an exception in it ends the context.
const DRIVER: Driver = Driver {
    context: "static void selloi_context_«index»() {\n«before»\n«steps»selloi_end();\n«after»\n}\n",
    step: "selloi::step(); try { «action» } catch (...) { «thrown» }\n",
    declaring_step: "selloi::step(); «action»\n",
    evaluate: "selloi::finish(((«code»\n), selloi::Unreported{}));",
    check_value: "auto &&selloi_actual = «code»\n;\
                  try { selloi_checked(SELLOI_VALUE_CHECK, SELLOI_IN_«module» «function»(std::move(selloi_actual)«arguments»)); }\
                  catch (...) { selloi::oracle_failed(SELLOI_VALUE_CHECK); }",
    thrown: "selloi::thrown();",
    check_thrown: "selloi::thrown();\
                   try { selloi_checked(SELLOI_THROWN_CHECK, SELLOI_IN_«module» «function»(std::current_exception()«arguments»)); }\
                   catch (...) { selloi::oracle_failed(SELLOI_THROWN_CHECK); }",
    ..c::DRIVER
};

/// Compiles sooner, for contexts of one step: the harness catches their exceptions and ends them.
const LEAN_DRIVER: Driver = Driver {
    context: "static void selloi_context_«index»() {\n«steps»}\n",
    step: DRIVER.declaring_step,
    ..DRIVER
};

fn tests(job: &Job) -> String {
    let is_lean = job.contexts.iter().all(|context| context.steps.len() == 1 && !context.has_own_code);
    c::tests(job, if is_lean { &LEAN_DRIVER } else { &DRIVER }, |oracle| {
        // An oracle's file is named after its class, or after an object of it.
        let access = if oracle.starts_with(char::is_uppercase) { "::" } else { "." };
        format!("#define SELLOI_IN_{oracle} {oracle}{access}\n")
    })
}
