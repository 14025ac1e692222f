use selloi_feedback::Status;
use serde_json::json;

use crate::case::{Case, assert_all};

fn cases() -> impl Iterator<Item = Case> {
    Case::load("python-judge").into_iter().map(|case| Case { language: "python".into(), ..case })
}

fn pair(input: &str, output: &str) -> Case {
    let files = [("evaluation/0.in".into(), input.into()), ("evaluation/0.out".into(), output.into())].into();
    let evaluation = json!({"handler": "python"}).as_object().unwrap().clone();
    Case { language: "python".into(), evaluation, files, ..Case::default() }
}

#[test]
fn every_setting_flag_and_tag() {
    assert_all(cases());
}

#[test]
fn files_saved_on_windows_give_the_same_verdicts() {
    let windows = |text: &str| format!("\u{feff}{}", text.trim_end_matches('\n').replace('\n', "\r\n"));
    assert_all(cases().filter(|case| case.status != "time limit exceeded").map(|mut case| {
        for (name, extension) in [("evaluation/0.in", "IN"), ("evaluation/0.out", "Out")] {
            let text = case.files.remove(name).unwrap();
            case.files.insert(format!("evaluation/0.{extension}"), windows(&text));
        }
        case
    }));
}

#[test]
fn a_malformed_file_is_named_with_its_line_and_cause() {
    let blocks = "1\n---\nblock count: multi\ninput block size: 2\noutput block size: 1\n";
    let (source, statements) = ("x".repeat(1_000_000), ">>> 1\n".repeat(40));
    let sticky = format!(">>> 1\n<OUTPUTPROCESSOR sticky=\"\">{source}\n</OUTPUTPROCESSOR>\n{statements}");
    for (case, expected) in [
        (
            pair("1\n", "1\n---\ntab name: T\ncase sensitive: maybe\n"),
            "0.out:4: `case sensitive` must be true or false",
        ),
        (pair(&sticky, ""), "0.in:36: repeating the sticky tags takes more than 32 MiB"),
        (pair("1\n2\n3\n", blocks), "0.in:3: this block should have 2 lines"),
        (pair("1\n2\n3\n4\n", blocks), "0.out:1: the input has 2 blocks and the output 1"),
        (pair(">>> 1\n1\n\n>>> 2\n<DEFINITION>\n", ""), "0.in:5: `<DEFINITION>` is never closed"),
        (
            pair(">>> 1\n1\n", "---\n<LANGUAGE code=\"nl\">\n<fixed to=\"a\" />\n</LANGUAGE>"),
            "0.out:3: `<fixed>` needs `from`",
        ),
    ] {
        let error = case.prepare().err().expect(expected).to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn an_unknown_setting_or_flag_is_a_warning() {
    let prepared =
        pair(">>> 1 #doctest: +ELLIPSIS\n1\n", "---\ntab name: T\ncolour: red\n").prepare().unwrap();
    let warnings: Vec<_> =
        prepared.warnings().iter().map(|warning| (warning.line, &warning.message[..])).collect();
    assert_eq!(warnings, [(Some(1), "unknown flag `+ELLIPSIS`"), (Some(3), "unknown setting `colour: red`")]);
}

#[test]
fn many_unknown_settings_are_counted() {
    let prepared =
        pair("1\n", &format!("1\n---\nblock count: single\n{}", "a: 1\n".repeat(10))).prepare().unwrap();
    let [_, _, last] = prepared.warnings() else { panic!("{:?}", prepared.warnings()) };
    assert_eq!((last.line, &last.message[..]), (Some(6), "unknown setting `a: 1`, and 7 more below"));
}

#[test]
fn translations_that_feed_each_other_stop_growing() {
    let rules = "<fixed from=\"a\" to=\"aa\" />\n<regex from=\"a\" to=\"aa\" />\n".repeat(40);
    let case = pair(">>> len('a')\n4096\n", &format!("---\n<LANGUAGE code=\"nl\">\n{rules}</LANGUAGE>"));
    assert_all([Case { submission: "aa = 1".into(), status: "correct".into(), ..case }]);
}

#[test]
fn a_working_folder_that_fills_the_sandbox_is_refused() {
    let with_size = |size| {
        let mut case = pair(">>> open('data').seek(0, 2) >> 20\n120\n", "");
        case.files.insert("workdir/data".into(), "x".repeat(size));
        case
    };
    assert_all([Case { status: "correct".into(), ..with_size(120 << 20) }]);
    let error = with_size((120 << 20) + 1).prepare().err().unwrap().to_string();
    assert!(error.contains("workdir: this folder holds more than 120 MiB"), "{error}");
}

#[test]
fn a_broken_processor_or_function_is_an_internal_error() {
    let processor = pair(">>> 1\n<OUTPUTPROCESSOR>\nMissing()\n</OUTPUTPROCESSOR>\n1\n", "");
    let function = pair("", "1\n---\n<DEFINITION>\ndef check(a, b):\n    return missing\n</DEFINITION>\n");
    for case in [processor, function] {
        assert_eq!(case.judge().status, Status::InternalError);
    }
}

#[test]
fn each_file_is_a_tab_with_a_namespace_of_its_own_in_the_order_of_their_numbers() {
    let mut case = pair(">>> seen.append(0)\n", "");
    case.files.insert("evaluation/10.in".into(), ">>> seen\n[]\n".into());
    case.files.insert("evaluation/2.in".into(), ">>> __import__('os')._exit(3)\n>>> 1\n1\n".into());
    let feedback = Case { submission: "seen = []".into(), ..case }.judge();
    let tabs: Vec<_> = feedback.tabs.iter().map(|tab| (&tab.title[..], tab.badge_count)).collect();
    assert_eq!(tabs, [("Test 0", 0), ("Test 2", 2), ("Test 10", 0)]);
}

proptest::proptest! {
    #![proptest_config(crate::case::seeded(300))]

    #[test]
    fn any_mix_of_the_formats_pieces_is_read_or_refused_with_a_line(input in pieces(), output in pieces()) {
        if let Err(diagnostic) = pair(&input, &output).prepare() {
            proptest::prop_assert!(diagnostic.line.is_some(), "{diagnostic}");
        }
    }
}

fn pieces() -> impl proptest::strategy::Strategy<Value = String> {
    use proptest::prelude::*;
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "\n", "\n", "\n", " ", "é", "\u{a0}", "0", "2", "---\n", ">>> ", ">>>", "... ", "#doctest: +REPR", "<", "/>", ">", "\"",
        "<FILE name=\"a\"", "</FILE>", "<LANGUAGE code=\"nl\">", "</LANGUAGE>", "<regex from=\"(\" to=\"&#9;\"/>",
        "<DEFINITION>", "</DEFINITION>", "block count: multi\n", "block count: ends with", "input block size: ",
        "output block size: input block size\n", "Traceback (most recent call last):",
    ];
    prop::collection::vec(prop::sample::select(PIECES), 0..14).prop_map(|pieces| pieces.concat())
}
