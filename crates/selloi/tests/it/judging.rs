//! `selloi judge` and `selloi check`.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

const SUITE: &str = "- tab: Twice\n  testcases:\n  - {stdin: '2', stdout: '4'}\n";
const RIGHT: &str = "print(2 * int(input()))";

fn repository(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let inherited = r#"{"programming_language": "python", "evaluation": {"test_suite": "suite.yaml"}}"#;
    let usual = [
        (".git/HEAD", ""),
        ("dirconfig.json", inherited),
        ("a b/config.json", "{}"),
        ("a b/evaluation/suite.yaml", SUITE),
    ];
    for (name, content) in usual.iter().chain(files) {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

/// The exit code, and stdout followed by stderr.
fn selloi(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_selloi")).args(arguments).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn judge_exits_by_the_verdict_and_shows_the_difference() {
    let large = "#".repeat(64 << 10);
    let folder =
        repository(&[("right.py", RIGHT), ("wrong.py", r"print('\x1b[2J5 ')"), ("large.py", &large)]);
    for (file, code, shown) in [
        ("right.py", 0, "Correct (1/1)"),
        ("wrong.py", 1, "- 4\n    + \\u{1b}[2J5·"),
        ("large.py", 1, "smaller than 65536 bytes"),
        ("missing.py", 2, "missing.py: No such file"),
    ] {
        let (actual, text) = selloi(folder.path(), &["judge", "a b", file]);
        assert!(actual == code && text.contains(shown), "{file}: {actual} {text}");
    }
}

#[test]
fn judge_prints_json_for_a_broken_exercise_too() {
    let folder =
        repository(&[("right.py", RIGHT), ("a b/evaluation/suite.yaml", "- tab: T\n  testcases: 3\n")]);
    let (code, text) = selloi(folder.path(), &["judge", "a b", "right.py", "--json"]);
    let feedback: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((code, feedback["status"].as_str()), (2, Some("internal error")));
    assert!(text.contains("suite.yaml:2: expected a list"), "{text}");
}

#[test]
fn check_passes_right_samples_and_those_that_are_meant_to_fail() {
    let samples =
        [("a b/solution/solution.py", RIGHT), ("a b/solution/wrong.py", ""), ("a b/solution/notes.md", "")];
    let (code, text) = selloi(repository(&samples).path(), &["check", "."]);
    assert!(code == 0 && text.contains("2 sample solutions passed, 0 failed"), "{text}");
}

#[test]
fn check_reports_a_failing_sample_and_a_broken_exercise_together() {
    let folder = repository(&[("a b/solution/solution.py", "print(5)"), ("c/config.json", "{\n,")]);
    let (code, text) = selloi(folder.path(), &["check", "."]);
    assert_eq!(code, 1);
    assert!(
        text.contains("broken: c/config.json:2") && text.contains("failed: a b/solution/solution.py: wrong"),
        "{text}"
    );
    let findings: Value = serde_json::from_str(&selloi(folder.path(), &["check", ".", "--json"]).1).unwrap();
    assert_eq!(findings["solutions"][0]["status"], "wrong");
}
