//! The cases in `tests/cases`, one test per language so that each starts its runtime once.

use crate::case::{Case, assert_all};
use crate::everywhere::{round_trip, shared_cases};

fn in_language(language: &str) {
    let cases = ["tested", "limits"].into_iter().flat_map(Case::load);
    let own = cases.filter(|case| case.language == language);
    assert_all(own.chain(shared_cases(language)).chain([round_trip(language)]));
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
