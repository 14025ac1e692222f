use proptest::prelude::*;
use selloi_suite::{TextRules, python, same_value};

use crate::seeded;

fn same(expected: &str, actual: &str) -> bool {
    same_value(
        &python::value(expected).unwrap(),
        &python::value(actual).unwrap(),
        &|a, b| a.basic() == b.basic(),
        None,
    )
}

#[test]
fn values_compare_by_basic_kind_and_content() {
    for (expected, actual, right) in [
        ("1", "1.0", false),
        ("1.0", "1", false),
        ("1", "True", false),
        ("0.3", "0.30000000000000004", true),
        ("0.0", "1e-300", false),
        ("real('nan')", "real('nan')", true),
        ("real('inf')", "1e308", false),
        ("fixed_precision('1.50')", "fixed_precision('15E-1')", true),
        ("fixed_precision('1.5')", "fixed_precision('1.5000000000000000001')", false),
        ("[1, 2]", "[2, 1]", false),
        ("{1, 2}", "[1, 2]", false),
        ("{(0.3, 1), (0.3, 2)}", "{(0.30000000000000004, 1), (0.3, 2)}", true),
        ("{(0.3, 1), (0.3, 2)}", "{(0.30000000000000004, 1), (0.3, 1)}", false),
        ("{'a': 1, 'a': 2}", "{'a': 2}", true),
        ("{'a': 1, 'b': 2}", "{'a': 2, 'b': 1}", false),
    ] {
        assert_eq!(same(expected, actual), right, "{expected} and {actual}");
    }
}

#[test]
fn each_text_option_allows_its_own_difference_only() {
    let plain = TextRules::default();
    let floats = TextRules { try_floating_point: true, ..plain };
    let lines = TextRules { line_by_line: true, ignore_whitespace: true, ..plain };
    for (rules, expected, right, wrong) in [
        (plain, "a\r\nb\n", "a\nb\n", "a\nb"),
        (TextRules { ignore_whitespace: true, ..plain }, "a\n", "a \n\n", " a\n"),
        (TextRules { case_insensitive: true, ..plain }, "É\n", "é\n", "e\n"),
        (floats, "0.3\n", "3e-1", "0.3001\n"),
        (floats, "none\n", "none\n", "0\n"),
        (TextRules { apply_rounding: true, round_to: 0, ..floats }, "2", "2.5", "2.51"),
        (TextRules { apply_rounding: true, round_to: -2, ..floats }, "100", "149", "151"),
        (lines, "a\nb\n", "a \nb", "a\nb\n\n"),
    ] {
        assert!(!plain.accepts(expected, wrong) && !rules.accepts(expected, wrong), "{wrong:?}");
        assert!(rules.accepts(expected, right), "{right:?}");
    }
}

fn member() -> impl Strategy<Value = String> {
    let scalar = prop_oneof!["[0-3]", "[0-3]\\.[0-3]", "'[ab]{0,2}'", "True|False|None"];
    scalar.prop_recursive(3, 12, 3, |inner| {
        (prop::collection::vec(inner, 1..4), 0..3usize).prop_map(|(items, kind)| {
            format!("{}{},{}", ["[", "(", "{"][kind], items.join(", "), ["]", ")", "}"][kind])
        })
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_set_has_no_order_and_misses_no_member(
        (members, shuffled) in prop::collection::vec(member(), 1..8).prop_flat_map(|all| (Just(all.clone()), Just(all).prop_shuffle())),
    ) {
        let set = |members: &[String], more: &str| format!("{{{}{more}}}", members.join(", "));
        prop_assert!(same(&set(&members, ""), &set(&shuffled, "")));
        prop_assert!(!same(&set(&members, ", 'x'"), &set(&shuffled, ", 'y'")));
    }

    #[test]
    fn comparing_is_symmetric(a in member(), b in member()) {
        prop_assert!(same(&a, &a));
        prop_assert_eq!(same(&a, &b), same(&b, &a));
    }
}
