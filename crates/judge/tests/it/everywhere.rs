//! What must hold in every language alike.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

use crate::case::{Case, seeded};

/// The cases of `everywhere.toml`, with this language's code from `solutions.toml`.
pub fn shared_cases(language: &str) -> Vec<Case> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/solutions.toml");
    let solutions: toml::Table = toml::from_str(&std::fs::read_to_string(folder).unwrap()).unwrap();
    let for_language = |case: Case| {
        let submission = solutions[&case.submission][language].as_str().unwrap().into();
        Case { language: language.into(), submission, ..case }
    };
    Case::load("everywhere").into_iter().map(for_language).collect()
}

/// A kind of value: the name of its function, C's type for it, and its written forms.
type Family = (&'static str, &'static str, BoxedStrategy<String>);

fn families(language: &str) -> Vec<Family> {
    // A C string ends at its first NUL, and a shell can hold none.
    let lowest = if matches!(language, "c" | "bash") { '\u{1}' } else { '\0' };
    let character = prop_oneof![prop::char::range(lowest, '\u{7f}'), prop::char::range(lowest, char::MAX)];
    let text =
        prop::collection::vec(character, 0..24).prop_map(|text| json!(String::from_iter(text)).to_string());
    let small = prop_oneof![Just(i32::MIN), Just(i32::MAX), any::<i32>()].prop_map(|n| n.to_string());
    let long = prop_oneof![Just(i64::MIN), Just(i64::MAX), any::<i64>()].prop_map(|n| format!("int64({n})"));
    let extreme = prop::sample::select(vec![f64::MAX, f64::MIN_POSITIVE, 5e-324, -0.1, 1e21]);
    let real = prop_oneof![extreme, prop::num::f64::NORMAL].prop_map(|x| format!("double_precision({x:?})"));
    let list = |item: BoxedStrategy<String>| {
        prop::collection::vec(item, 1..4).prop_map(|all| format!("[{}]", all.join(", "))).boxed()
    };
    let map =
        prop::collection::btree_map(text.clone(), list(small.clone().boxed()), 1..4).prop_map(|pairs| {
            format!(
                "{{{}}}",
                pairs.iter().map(|(key, value)| format!("{key}: {value}")).collect::<Vec<_>>().join(", ")
            )
        });
    let nested = list(list(text.clone().boxed()));
    let all: [(Family, &[&str]); 7] = [
        (("words", "char *", text.boxed()), &[]),
        (("small", "int", small.boxed()), &["bash"]),
        (("large", "long long", long.boxed()), &["bash"]),
        (("ratio", "double", real.boxed()), &["bash"]),
        (("truth", "_Bool", "True|False".boxed()), &["bash"]),
        (("nested", "", nested), &["bash", "c"]),
        (("table", "", map.boxed()), &["bash", "c", "haskell"]),
    ];
    all.into_iter().filter(|(_, lacking)| !lacking.contains(&language)).map(|(family, _)| family).collect()
}

fn identity(language: &str, name: &str, c_type: &str) -> String {
    match language {
        "python" => format!("def same_{name}(x): return x"),
        "bash" => format!("same_{name}() {{ printf %s \"$1\"; }}"),
        "c" => format!("{c_type} same_{name}({c_type} x) {{ return x; }}"),
        "cpp" => format!("template <class T> T same_{name}(T x) {{ return x; }}"),
        _ => {
            let name = name[..1].to_uppercase() + &name[1..];
            match language {
                "csharp" => format!("public static T Same{name}<T>(T x) => x;"),
                "haskell" => format!("same{name} :: a -> a\nsame{name} x = x"),
                "java" => format!("static <T> T same{name}(T x) {{ return x; }}"),
                "javascript" => format!("function same{name}(x) {{ return x; }}"),
                "kotlin" => format!("fun <T> same{name}(x: T): T = x"),
                _ => format!("function same{name}<T>(x: T): T {{ return x; }}"),
            }
        }
    }
}

/// Seeded random values go in as arguments and must come back as results. A last testcase must fail.
pub fn round_trip(language: &str) -> Case {
    let mut random = TestRunner::new(seeded(1));
    let (mut functions, mut testcases) = (Vec::new(), Vec::new());
    let testcase = |name, given: &str, wanted: &str| {
        // YAML takes only printable characters as they are.
        let quoted = |text: &str| {
            let escape =
                |c: char| if c.is_ascii_alphanumeric() { c.into() } else { format!("\\U{:08x}", c as u32) };
            format!("\"{}\"", text.chars().map(escape).collect::<String>())
        };
        format!(
            "{{expression: {}, return: !expression {}}}",
            quoted(&format!("same_{name}({given})")),
            quoted(wanted)
        )
    };
    for (name, c_type, values) in families(language) {
        functions.push(identity(language, name, c_type));
        for _ in 0..8 {
            let value = values.new_tree(&mut random).unwrap().current();
            testcases.push(testcase(name, &value, &value));
        }
    }
    let marks = format!("1{{{}}}0", testcases.len());
    testcases.push(testcase("words", "'é'", "'e'"));
    let mut submission = functions.join("\n") + "\n";
    if matches!(language, "java" | "csharp") {
        submission = format!("public class Submission {{\n{submission}}}\n");
    }
    let case =
        Case::new(language, &format!("[{{tab: T, testcases: [{}]}}]", testcases.join(",\n")), &submission);
    Case { name: "round trip".into(), status: "wrong".into(), testcases: Some(marks), ..case }
}
