//! Kotlin: kotlinc and ktlint, on what `jvm` shares with Java.

mod syntax;

use std::sync::LazyLock;

use regex::Regex;
use selloi_suite::Kind;
use selloi_toolchain::Spec;

use super::jvm::{Dialect, Jvm, Linter, MAIN, NAMING, TestsCode, Tool, source};
use crate::tested::driver::Driver;
use crate::tested::language::{Job, Language, Support};

const TOOLCHAIN: Spec = Spec { name: "kotlin", packages: &["openjdk=21", "kotlin=2.3", "ktlint=1.8"] };

pub static KOTLIN: Language = Language {
    name: "kotlin",
    title: "Kotlin",
    extensions: &["kt"],
    toolchains: &[TOOLCHAIN],
    naming: NAMING,
    syntax: &syntax::KotlinSyntax,
    lacks: &[],
    support: |kind| match kind {
        Kind::DoubleExtended | Kind::Tuple | Kind::Object | Kind::Undefined | Kind::Null => Support::Reduced,
        Kind::Any | Kind::Unknown => Support::Missing,
        _ => Support::Exact,
    },
    allows_key: |_, _| true,
    ignored_options: &[],
    start: |site| Jvm::start(site, &DIALECT),
};

static DIALECT: Dialect = Dialect {
    toolchain: TOOLCHAIN,
    libraries: &["libexec/kotlin/lib/kotlin-stdlib.jar", "libexec/kotlin/lib/kotlin-reflect.jar"],
    rehearsals: &[source!("KotlinRehearsal.java")],
    compiler: Tool {
        main: "KotlincServer",
        sources: &[source!("KotlincServer.java")],
        libraries: &["libexec/kotlin/lib/kotlin-compiler.jar"],
        exported: None,
        options: &["-Xms256m", "-Xmx640m", "-XX:ReservedCodeCacheSize=160m"],
    },
    compiler_start: 3000,
    compiler_rehearsals: 25,
    sample: source!("Sample.kt"),
    evaluation_result: source!("EvaluationResult.kt"),
    tests: TestsCode {
        driver: DRIVER,
        // Teachers' own code may rely on these imports.
        file: "import java.io.PrintWriter\nimport java.math.BigDecimal\nimport java.math.BigInteger\n«methods»",
        method: "fun «method»() {\n«body»}\n",
        expression: "fun «method»(): Any? = «body»\n",
        class_suffix: "Kt",
        amend,
        main,
    },
    linter: Linter {
        tool: Tool {
            main: "KtlintServer",
            sources: &[source!("KtlintServer.java")],
            libraries: &["libexec/ktlint/ktlint-cli-all.jar"],
            exported: None,
            options: &["-Xms32m", "-Xmx384m"],
        },
        configuration: source!("ktlint.editorconfig"),
        configuration_option: "editorconfig",
        rules_option: Some("ktlint_ruleset"),
        link: |rule| {
            let name = rule.strip_prefix("standard:")?;
            Some(format!("https://pinterest.github.io/ktlint/1.8.0/rules/standard/#{name}"))
        },
    },
};

const STEP: &str = "selloi.Steps.next()\n«declaration»\ntry {\n«action»\n\
                    } catch (selloiError: Throwable) { selloi.Steps.caught(selloiError) }\n«thrown»";

const DRIVER: Driver = Driver {
    context: "«before»\n«steps»selloi.Steps.next();\n«after»\n",
    entry: "",
    step: STEP,
    declaring_step: STEP,
    main: MAIN,
    run: "«code»",
    evaluate: "selloi.Steps.value(«code»)",
    check_value: "val selloiValue = «code»\n\
                  try { selloi.Steps.checked(\"value_check\", «module».«function»(selloiValue«arguments»)) }\n\
                  catch (selloiCrash: Throwable) { selloi.Steps.crashed(\"value_check\", selloiCrash) }",
    thrown: "",
    check_thrown: "try {\n\
                   selloi.Steps.checked(\"exception_check\", «module».«function»(selloi.Steps.thrown()«arguments»))\n\
                   } catch (selloiCrash: Throwable) { selloi.Steps.crashed(\"exception_check\", selloiCrash) }\n",
    argument: ", «code»",
};

const MAINS: [&str; 2] = ["main()", "main(selloi.Steps.arguments())"];

/// A guess, which saves compiling twice.
fn main(job: &Job) -> String {
    static WITH_ARGUMENTS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"fun\s+main\s*\(\s*\w").expect("the pattern is valid"));
    MAINS[usize::from(WITH_ARGUMENTS.is_match(job.code))].into()
}

fn amend(line: &str, error: &str) -> Option<String> {
    match MAINS.iter().position(|main| *main == line) {
        _ if error.starts_with("Unresolved reference") => None,
        Some(guessed) => Some(MAINS[1 - guessed].into()),
        None => syntax::with_empty_types(line),
    }
}
