//! Java: javac and Checkstyle, on what `jvm` shares with Kotlin.

mod syntax;

use selloi_suite::{Construct, Kind};
use selloi_toolchain::Spec;

use super::jvm::{Dialect, Jvm, Linter, MAIN, NAMING, TestsCode, Tool, source};
use crate::tested::driver::Driver;
use crate::tested::language::{Language, Support};

const TOOLCHAIN: Spec = Spec { name: "java", packages: &["openjdk=21", "checkstyle=10.23"] };

pub static JAVA: Language = Language {
    name: "java",
    title: "Java",
    extensions: &["java"],
    toolchains: &[TOOLCHAIN],
    naming: NAMING,
    syntax: &syntax::JavaSyntax,
    lacks: &[Construct::NamedArguments],
    support: |kind| match kind {
        Kind::Uint8 | Kind::Uint16 | Kind::Uint32 | Kind::Uint64 | Kind::DoubleExtended => Support::Reduced,
        Kind::Tuple | Kind::Object | Kind::Undefined | Kind::Null => Support::Reduced,
        Kind::Any | Kind::Unknown => Support::Missing,
        _ => Support::Exact,
    },
    allows_key: |_, _| true,
    ignored_options: &[],
    start: |site| Jvm::start(site, &DIALECT),
};

static DIALECT: Dialect = Dialect {
    toolchain: TOOLCHAIN,
    libraries: &[],
    rehearsals: &[],
    compiler: Tool {
        main: "JavacServer",
        sources: &[source!("JavacServer.java")],
        libraries: &[],
        exported: Some("jdk.compiler/com.sun.tools.javac.api"),
        options: &["-Xms48m", "-Xmx512m"],
    },
    compiler_start: 400,
    compiler_rehearsals: 150,
    sample: source!("Sample.java"),
    evaluation_result: source!("EvaluationResult.java"),
    tests: TestsCode {
        driver: DRIVER,
        // Teachers' own code may rely on these imports.
        file: "import java.io.*; import java.util.*; import java.util.function.*;\n\
               import java.math.BigDecimal; import java.math.BigInteger;\n\
               public class «class» {\n«methods»}\n",
        method: "public static void «method»() throws Throwable {\n«body»}\n",
        expression: "public static Object «method»() throws Throwable {\n\
                     Object selloiValue = «body»;\nreturn selloiValue; }\n",
        class_suffix: "",
        amend,
        main: |job| format!("{}.main(selloi.Steps.arguments())", job.script.namespace),
    },
    linter: Linter {
        tool: Tool {
            main: "CheckstyleServer",
            sources: &[source!("CheckstyleServer.java")],
            libraries: &["libexec/checkstyle/checkstyle.jar"],
            exported: None,
            options: &["-Xms24m", "-Xmx384m"],
        },
        configuration: source!("checkstyle.xml"),
        configuration_option: "checkstyle_config",
        rules_option: None,
        link: |rule| {
            let path = rule.strip_prefix("com.puppycrawl.tools.checkstyle.checks.")?.strip_suffix("Check")?;
            let (group, name) = path.rsplit_once('.').unwrap_or(("misc", path));
            let group = if group == "indentation" { "misc" } else { group };
            Some(format!("https://checkstyle.org/checks/{group}/{}.html", name.to_lowercase()))
        },
    },
};

const STEP: &str = "selloi.Steps.next(); «declaration»\ntry {\n«action»;\n\
                    } catch (Throwable selloiError) { selloi.Steps.caught(selloiError); }\n«thrown»";

const DRIVER: Driver = Driver {
    context: "«before»\n«steps»selloi.Steps.next();\n«after»\n",
    entry: "",
    step: STEP,
    declaring_step: STEP,
    main: MAIN,
    run: "«code»",
    evaluate: "Object selloiValue = «code»;\nselloi.Steps.value(selloiValue)",
    check_value: "var selloiValue = «code»;\n\
                  try { selloi.Steps.checked(\"value_check\", «module».«function»(selloiValue«arguments»)); }\n\
                  catch (Throwable selloiCrash) { selloi.Steps.crashed(\"value_check\", selloiCrash); }",
    thrown: "",
    check_thrown: "try {\n\
                   selloi.Steps.checked(\"exception_check\", «module».«function»(selloi.Steps.thrown()«arguments»));\n\
                   } catch (Throwable selloiCrash) { selloi.Steps.crashed(\"exception_check\", selloiCrash); }\n",
    argument: ", «code»",
};

/// A call without a value counts as null, and an expression that is no statement gets a variable.
fn amend(line: &str, error: &str) -> Option<String> {
    match line.strip_prefix("Object selloiValue = ").or(line.strip_prefix("var selloiValue = ")) {
        Some(call) => error.contains("void").then(|| format!("{call} Object selloiValue = null;")),
        None => (error == "not a statement").then(|| format!("Object selloiIgnored = {line}")),
    }
}
