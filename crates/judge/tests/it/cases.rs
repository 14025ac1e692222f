//! The cases in `tests/cases`, one test per language so that each starts its runtime once.

use crate::case::{Case, assert_all};

fn in_language(language: &str) {
    let cases = ["tested", "limits"].into_iter().flat_map(Case::load);
    assert_all(cases.filter(|case| case.language == language));
}

#[test]
fn python() {
    in_language("python");
}
