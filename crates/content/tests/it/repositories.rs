use std::path::Path;
use std::time::Duration;

use selloi_content::{Exercise, Handler, Kind, Scan, ScanOptions, example, read_text, scan, scan_with};

use crate::repository;

fn paths(scan: &Scan) -> Vec<&str> {
    scan.exercises.iter().map(|exercise| exercise.path.to_str().unwrap()).collect()
}

#[test]
fn configs_merge_from_the_root_down() {
    let root = repository(&[
        ("dirconfig.json", r#"{"labels": ["Loops"], "evaluation": {"handler": "TESTed", "time_limit": 5}}"#),
        (
            "week/dirconfig.json",
            "\u{feff}{\"programming_language\": \"Python\",\r\n\"labels\": [\"loops\", 1]}",
        ),
        ("week/één, twee/dirconfig.json", r#"{"evaluation": {"memory_limit": 1}}"#),
        (
            "week/één, twee/config.json",
            r#"{"description": {"names": {"nl": "Som", "en": ""}}, "internals": {"token": "t"},
                "evaluation": {"time_limit": 8, "plan_name": "a.yaml"}}"#,
        ),
    ]);
    let opened = Exercise::open(&root.path().join("week/één, twee")).unwrap();
    for exercise in [opened, scan(&root.path().join("week")).exercises.remove(0)] {
        let config = &exercise.config;
        assert_eq!(config.labels, ["1", "loops"]);
        assert_eq!(config.programming_language.as_deref(), Some("python"));
        assert_eq!((config.kind, config.token.as_deref()), (Kind::Exercise, Some("t")));
        assert_eq!(config.evaluation.handler, Handler::Tested);
        assert_eq!(config.evaluation.time_limit, Some(Duration::from_secs(8)));
        assert_eq!(config.evaluation.memory_limit, None);
        assert_eq!(config.evaluation.raw["plan_name"], "a.yaml");
        assert_eq!(exercise.name("en"), "Som");
    }
}

#[test]
fn a_broken_exercise_is_reported_and_stops_no_other() {
    let root = repository(&[
        ("10/config.json", r#"{"type": "content"}"#),
        ("10/inner/config.json", "{}"),
        ("2/config.json", "{}"),
        ("3/config.json", "{\n\"a\": 1,\n}"),
        ("4/config.json", "{\"evaluation\": {\n\n\"time_limit\": \"long\"}}"),
        ("5/dirconfig.json", "[]"),
        ("5/a/config.json", "{}"),
        ("6/config.json", "{}"),
        ("6/evaluation", "-> /usr"),
        (".hidden/config.json", "{}"),
        ("loop", "-> ."),
    ]);
    let scan = scan(root.path());
    assert_eq!(paths(&scan), ["2", "10"]);
    assert_eq!(scan.exercises[1].config.kind, Kind::Reading);
    assert_eq!(scan.broken, ["3", "4", "5", "6"].map(Path::new));
    let problems: Vec<_> =
        scan.problems.into_iter().map(|it| it.relative_to(root.path()).to_string()).collect();
    assert_eq!(
        problems,
        [
            "3/config.json:3: invalid JSON: trailing comma",
            "4/config.json:3: evaluation.time_limit must be a number of seconds, at most a day, not \"long\"",
            "5/dirconfig.json:1: invalid JSON: invalid type: sequence, expected a map",
            "6/evaluation: this link leaves the repository or points to nothing",
        ]
    );
}

#[test]
fn the_handler_is_inferred_from_the_files_unless_the_operator_sets_one() {
    let inherited = r#"{"programming_language": "python", "evaluation": {"test_suite": "tests.yaml"}}"#;
    for (file, handler) in
        [("tests.yaml", "tested"), ("0.in", "python"), ("tests.R", "r"), ("solution.sql", "sql")]
    {
        let root = repository(&[("config.json", inherited), (&format!("evaluation/{file}"), "")]);
        assert_eq!(Exercise::open(root.path()).unwrap().config.evaluation.handler.name(), handler);
        let options = ScanOptions { default_handler: Some(Handler::named("Java21")), ..Default::default() };
        assert_eq!(scan_with(root.path(), &options).exercises[0].config.evaluation.handler.name(), "java");
    }
}

#[test]
fn links_are_followed_only_within_the_repository() {
    let root = repository(&[
        (".git/config", "secret"),
        ("shared/data.txt", "1"),
        ("a/config.json", "{}"),
        ("a/evaluation", "-> ../shared"),
        ("a/workdir/out", "-> /usr/bin/env"),
        ("a/git/config", "-> ../../.git/config"),
        ("a/loop/again", "-> ."),
        ("a/description/media/out", "-> /usr/bin/env"),
        ("a/description/media/in.png", ""),
    ]);
    let exercise = Exercise::open(&root.path().join("a")).unwrap();
    assert_eq!(exercise.files("evaluation").unwrap(), [("data.txt".into(), b"1".to_vec(), false)]);
    assert_eq!(exercise.files("missing").unwrap(), []);
    for (folder, cause) in [("workdir", "leaves"), ("git", "leaves"), ("loop", "loop")] {
        assert!(exercise.files(folder).unwrap_err().message.contains(cause), "{folder}");
    }
    assert!(exercise.media("in.png").is_some());
    for name in ["out", "../../config.json", "/usr/bin/env", ""] {
        assert_eq!(exercise.media(name), None, "{name}");
    }
}

#[test]
fn ignore_patterns_are_rsyncs() {
    let root = repository(&[
        (".dodonaignore", "# drafts\r\n/drafts/\r\n+ keep.pyc\r\n*.pyc\r\nworkdir/big\r\n{a,b}\r\n"),
        ("drafts/x/config.json", "{}"),
        ("a/drafts/config.json", "{}"),
        ("a/drafts/workdir/big/1", ""),
        ("a/drafts/workdir/keep.pyc", ""),
        ("a/drafts/workdir/other.pyc", ""),
    ]);
    let scan = scan(root.path());
    assert_eq!(paths(&scan), ["a/drafts"]);
    assert_eq!(scan.exercises[0].files("workdir").unwrap(), [("keep.pyc".into(), vec![], false)]);
}

#[test]
fn text_in_another_encoding_is_refused_with_its_line() {
    let root = repository(&[]);
    std::fs::write(root.path().join("latin"), b"a\r\ncaf\xe9").unwrap();
    let problem = read_text(&root.path().join("latin")).unwrap_err();
    assert_eq!(problem.line, Some(2));
    assert!(problem.message.contains("UTF-8"));
}

#[test]
fn the_example_course_is_whole_in_both_languages() {
    let root = repository(&[]);
    example::write_to(root.path()).unwrap();
    let scan = scan(root.path());
    assert_eq!((scan.exercises.len(), &scan.problems[..]), (10, &[][..]));
    for exercise in scan.exercises {
        assert_eq!(exercise.description_languages(), ["en", "nl"]);
        assert_eq!((exercise.config.names.len(), exercise.solutions().len()), (2, 1));
    }
}

#[test]
fn comments_and_any_line_ends_are_read_as_dodona_reads_them() {
    let root = repository(&[
        ("a/config.json", "// Week 1\r{\"labels\": /* \" */ [\"a//b /* c */\"]}"),
        ("b/config.json", "/* one\r\ntwo */ {\r,}"),
    ]);
    let scan = scan(root.path());
    assert_eq!(scan.exercises[0].config.labels, ["a//b /* c */"]);
    assert_eq!(scan.problems[0].line, Some(3));
}

#[test]
fn a_name_in_other_letter_case_is_not_passed_over() {
    let root = repository(&[
        ("a/config.json", "{}"),
        ("a/Evaluation/0.in", ""),
        ("b/Config.json", "{}"),
        ("b/description/description.en.md", ""),
    ]);
    let problems: Vec<_> = scan(root.path()).problems.into_iter().map(|problem| problem.message).collect();
    assert_eq!(
        problems,
        ["rename this to evaluation, in lower case", "rename this to config.json, in lower case"]
    );
}
