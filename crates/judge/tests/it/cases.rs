//! The cases in `tests/cases`, one test per language so that each starts its runtime once.

use crate::case::{Case, assert_all};
use crate::everywhere::{round_trip, shared_cases};

fn in_language(language: &str) {
    let cases = ["tested", "limits"].into_iter().flat_map(Case::load);
    let own = cases.filter(|case| case.language == language);
    assert_all(own.chain(shared_cases(language)).chain([round_trip(language)]));
    // Races show only when submissions compete for the processors.
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_all((0..2).flat_map(|_| shared_cases(language))));
        }
    });
}

#[test]
fn a_right_result_fits_although_its_report_is_over_the_usual_output_limit() {
    let suite =
        format!("[{{tab: T, testcases: [{{expression: f(), return: [{}]}}]}}]", ".0,".repeat(450_000));
    let case = Case::new("python", &suite, "def f(): return [0.0] * 450_000");
    assert_all([Case { status: "correct".into(), ..case }]);
}

#[test]
fn python() {
    in_language("python");
}

#[test]
fn javascript() {
    in_language("javascript");
}

#[test]
fn typescript() {
    in_language("typescript");
}

#[test]
fn csharp() {
    in_language("csharp");
}

#[test]
fn java() {
    in_language("java");
}

#[test]
fn kotlin() {
    in_language("kotlin");
}

#[test]
fn bash() {
    in_language("bash");
}

#[test]
fn c() {
    in_language("c");
}

#[test]
fn cpp() {
    in_language("cpp");
}

#[test]
fn haskell() {
    in_language("haskell");
    assert_all(Case::load("tested-haskell").into_iter().filter(|case| case.language == "runhaskell"));
}
