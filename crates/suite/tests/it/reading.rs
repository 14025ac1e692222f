use proptest::prelude::*;
use selloi_suite::{Data, Kind, MAX_BYTES, MAX_DEPTH, Value, python, python_float};

use crate::{expected, json, returned, seeded, yaml};

#[test]
fn scalars_mean_what_they_do_in_yaml_1_1() {
    let big = "123456789012345678901234567890";
    for (kind, cases) in [
        (Kind::Boolean, &[("yes", "true"), ("Off", "false"), ("TRUE", "true")][..]),
        (
            Kind::Integer,
            &[("010", "8"), ("-0x1F", "-31"), ("0b11", "3"), ("1_000", "1000"), ("1:30", "90"), (big, big)],
        ),
        (
            Kind::Real,
            &[("1.", "1"), (".5", "0.5"), ("1.0e+3", "1000"), ("-.inf", "-inf"), ("1:30.5", "90.5")],
        ),
        (
            Kind::Text,
            &[("y", "y"), ("1e3", "1e3"), ("1.0e3", "1.0e3"), ("08", "08"), ("1:60", "1:60"), ("-.5", "-.5")],
        ),
        (Kind::Text, &[("'1'", "1"), ("!!str yes", "yes"), ("2027-01-02", "2027-01-02"), ("tRue", "tRue")]),
        (Kind::Int64, &[("!int64 5", "5"), ("!expression int64(5)", "5")]),
    ] {
        for (written, meaning) in cases {
            assert_eq!(returned(written), Value::scalar(kind, meaning).unwrap(), "{written}");
        }
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let testcase = |text| format!("- tab: T\n  testcases:\n  - stdout: a\n  - {text}");
    for (text, cause) in [
        ("stdot: a", "no key `stdot`"),
        ("expression: f(1", "EOF"),
        ("expression: f(1 + 2)", "language-specific"),
        ("{expression: f(), return: !lisst [1]}", "`!lisst` is not a type"),
        ("{statement: x = 1, return: 1}", "no return value"),
        ("{stdout: {data: a, oracle: custom_check, file: c.py}}", "no file `evaluation/c.py`"),
        ("{output_files: [{path: ../a, content: b}]}", "leaves its folder"),
        ("{stdout: {data: a, config: {roundTo: two}}}", "whole number"),
        ("stdout: *nowhere", "unknown alias"),
        ("stdout: a: b", "invalid YAML"),
        ("stdout: \u{1}", "control characters"),
    ] {
        let fault = yaml(&testcase(text)).unwrap_err();
        assert!(fault.line == 4 && fault.message.contains(cause), "{text}: {fault}");
    }
    assert_eq!(json("{\n\"tabs\": [\n{\"name\": 1}]}").unwrap_err().line, 3);
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(matches!(returned(&nested(MAX_DEPTH - 10)).data, Data::Items(_)));
    assert!(yaml(&nested(100_000)).unwrap_err().message.contains("nested"));
    assert!(json(&nested(100_000)).unwrap_err().message.contains("depth"));
    for source in
        [nested(100_000), "-".repeat(100_000) + "1", "a.".repeat(100_000) + "a", "not ".repeat(100_000)]
    {
        assert!(python::statement(&source).unwrap_err().contains("nested"));
    }
    let levels = (1..30).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)));
    assert!(
        yaml(&format!("a0: &a0 []\n{}", levels.collect::<String>())).unwrap_err().message.contains("aliases")
    );
    let chain = (1..1000).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1));
    assert!(
        yaml(&format!("a0: &a0 []\n{}", chain.collect::<String>())).unwrap_err().message.contains("nested")
    );
    assert!(yaml(&" ".repeat(MAX_BYTES + 1)).unwrap_err().message.contains("larger"));
}

#[test]
fn a_wide_value_is_not_mistaken_for_a_deep_one() {
    let source = format!("[{}]", "(-1.5, 'a[(', {'k': [1]}), ".repeat(5000));
    assert_eq!(python::literal(&source).unwrap().parts().len(), 5000);
}

/// Pieces that reach every branch of the readers far more often than random text does.
fn pieces(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..16).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn text_is_the_same_in_all_three_syntaxes(text in "\\PC{0,12}[\"'\\\\\n\t]{0,3}") {
        let (quoted, value) = (serde_json::to_string(&text).unwrap(), Value::text(text));
        let plan = r#"{"tabs": [{"name": "T", "contexts": [{"testcases": [{"input": "x", "output": {"result": {"value": {"type": "text", "data": DATA}}}}]}]}]}"#;
        prop_assert_eq!(&returned(&quoted), &value);
        prop_assert_eq!(&python::value(&quoted).unwrap(), &value);
        prop_assert_eq!(&expected(&json(&plan.replace("DATA", &quoted)).unwrap()), &value);
    }

    #[test]
    fn numbers_keep_every_digit(integer: i128, real in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL) {
        let digits = Data::Integer(integer.to_string());
        prop_assert_eq!(&returned(&integer.to_string()).data, &digits);
        let hexadecimal = format!("{}{:#x}", if integer < 0 { "-" } else { "" }, integer.unsigned_abs());
        prop_assert_eq!(&python::value(&hexadecimal).unwrap().data, &digits);
        prop_assert_eq!(python::value(&python_float(real)).unwrap().data, Data::Real(real));
    }

    #[test]
    fn any_testcase_is_read_or_refused_on_a_line_of_the_file(text in pieces(&[
        "{", "}", "[", "]", ", ", ": ", "\n    ", "é", "0", "x", ".", "'", "&a ", "*a ", "<<", "!set ", "!!float ",
        "!oracle ", "!expression ", "return", "stdout", "data", "expression", "f(", ")", "=", "#",
    ])) {
        let suite = format!("- tab: T\n  testcases:\n  - {text}");
        if let Err(fault) = yaml(&suite) {
            prop_assert!((1..=suite.lines().count() + 2).contains(&fault.line), "{fault}");
        }
        prop_assert!(python::without_comments(&text).len() <= text.len());
        prop_assert!(python::literal(&text).is_none() || !text.trim().is_empty());
    }

    #[test]
    fn a_report_is_read_only_if_it_is_exactly_one_value(words in prop::collection::vec(
        prop::sample::select(&["list", "map", "int32", "text", "real", "0", "1", "2", "99999999999999999", "x"][..]), 0..10,
    )) {
        let mut words: Vec<_> = words.into_iter().map(String::from).collect();
        if Value::from_report(&words).is_ok() {
            words.pop();
            prop_assert!(Value::from_report(&words).is_err());
        }
    }
}
