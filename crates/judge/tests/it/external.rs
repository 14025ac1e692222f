//! Small judges of our own, one for each way in which a judge can behave.

use std::fs;
use std::path::Path;

use selloi_content::Exercise;
use selloi_feedback::{Builder, Command, Feedback, Locale, Permission, Status};
use selloi_judge::{Engine, ExternalJudge, Prepared, Settings, Submission, prepare_with};
use serde_json::{Value, json};
use tempfile::TempDir;

const START: &str = r#"{"command":"start-judgement"}{"command":"start-tab","title":"T"}"#;
const PASSED: &str = r#"{"command":"start-context"}{"command":"start-testcase","description":"a"}
    {"command":"start-test","expected":"1"}{"command":"close-test","generated":"1","status":{"enum":"correct"}}
    {"command":"close-testcase"}{"command":"close-context"}"#;
const CLOSE: &str = r#"{"command":"close-tab"}{"command":"close-judgement"}"#;

struct Case {
    folder: TempDir,
}

impl Case {
    fn new(script: &str) -> Self {
        let case = Self { folder: tempfile::tempdir().unwrap() };
        case.with("judge/run", &format!("#!/bin/sh\n{script}\n")).evaluation(json!({}))
    }

    fn with(self, name: &str, content: &str) -> Self {
        let file = self.folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
        self
    }

    fn evaluation(self, mut evaluation: Value) -> Self {
        evaluation["handler"] = "own".into();
        self.with(
            "exercise/config.json",
            &json!({"programming_language": "R", "evaluation": evaluation}).to_string(),
        )
    }

    fn prepare(&self, with_judge: bool) -> Prepared {
        let judge = ExternalJudge::open(&self.folder.path().join("judge")).unwrap();
        let exercise = Exercise::open(&self.folder.path().join("exercise")).unwrap();
        prepare_with(&exercise, with_judge.then_some(&judge)).unwrap()
    }

    fn judge(&self) -> Feedback {
        judge(&self.prepare(true), |_| {})
    }
}

/// Also checks that the streamed commands build the same feedback.
fn judge(prepared: &Prepared, mut watch: impl FnMut(&Command)) -> Feedback {
    let submission = Submission { code: "the code".into(), locale: Locale::Nl, ..Submission::default() };
    let mut builder = Builder::new(Locale::Nl);
    let judged = Engine::start(Settings::default()).unwrap().judge(prepared, &submission, &mut |command| {
        watch(command);
        builder.apply(command.clone()).unwrap();
    });
    let streamed = builder.finish();
    assert_eq!((streamed.status, &streamed.tabs), (judged.feedback.status, &judged.feedback.tabs));
    judged.feedback
}

fn marks(feedback: &Feedback) -> Vec<bool> {
    feedback.testcases().map(|testcase| testcase.accepted).collect()
}

fn said(feedback: &Feedback) -> String {
    feedback.messages.iter().map(|message| message.description.as_str()).collect()
}

#[test]
fn the_configuration_merges_defaults_judge_and_exercise() {
    let case = Case::new("cat >&2; exit 1")
        .with("judge/config.json", r#"{"memory_limit": 200000000, "options": {"a": 1, "b": 1}}"#)
        .evaluation(json!({"options": {"b": 2}, "source": "mine"}));
    let said = said(&case.judge());
    let config: Value = serde_json::from_str(&said[said.find('{').unwrap()..]).unwrap();
    let top = Path::new(config["judge"].as_str().unwrap()).parent().unwrap();
    let expected = json!({
        "handler": "own", "time_limit": 42, "memory_limit": 200_000_000, "network_enabled": false,
        "options": {"a": 1, "b": 2}, "programming_language": "R", "natural_language": "nl",
        "judge": top.join("judge"), "resources": top.join("resources"), "source": top.join("submission/source"),
        "workdir": "/home/runner/workdir",
    });
    assert_eq!(config, expected);
}

#[test]
fn the_folders_are_writable_and_each_run_starts_afresh() {
    let script = r#"set -e; top="${0%/judge/run}"; test ! -e "$top/judge/notes"; test ! -e "$top/solution"
        seen="$(cat "$top/judge/lib/a" "$top/resources/b" c "$top/submission/source")"
        for file in "$top/judge/lib/a" "$top/resources/b" c "$top/submission/source"; do echo changed > "$file"; done
        echo "{\"accepted\": true, \"status\": \"correct\", \"description\": \"$seen\"}""#;
    let case = (Case::new(script).with("judge/lib/a", "a ").with("exercise/evaluation/b", "b "))
        .with("exercise/workdir/c", "c ")
        .with("exercise/solution/answer", "")
        .with("judge/notes", "")
        .with("judge/.dodonaignore", "notes");
    let prepared = case.prepare(true);
    for _ in 0..2 {
        let feedback = judge(&prepared, |_| {});
        assert_eq!(feedback.description, "a b c the code", "{feedback:?}");
    }
}

#[test]
fn full_output_arrives_whole() {
    let test = json!({"accepted": false, "expected": "1", "generated": "}{", "messages": ["why"]});
    let testcase = json!({"accepted": false, "description": "call", "tests": [test]});
    let full = json!({
        "accepted": false, "status": "wrong answer", "description": "1 failed",
        "messages": [{"format": "html", "description": "secret", "permission": "staff"}],
        "annotations": [{"row": 1, "text": "here", "type": "warning"}],
        "groups": [{"description": "T", "badgeCount": 7, "groups": [{"accepted": false, "groups": [testcase]}]}],
    });
    assert_eq!(Case::new(&format!("echo '{full:#}'")).judge(), serde_json::from_value(full).unwrap());
}

#[test]
fn hidden_and_staff_tabs_are_kept_from_students() {
    let tab = |settings| format!(r#"{{"command":"close-tab"}}{{"command":"start-tab",{settings}}}{PASSED}"#);
    let (hidden, staff) = (tab(r#""title":"H","hidden":true"#), tab(r#""title":"S","permission":"staff""#));
    let feedback = Case::new(&format!("echo '{START}{PASSED}{hidden}{staff}{CLOSE}'")).judge();
    let titles = |feedback: &Feedback| feedback.tabs.iter().map(|tab| tab.title.clone()).collect::<Vec<_>>();
    assert_eq!((feedback.status, feedback.accepted), (Status::Correct, true));
    assert_eq!(titles(&feedback), ["T", "S"]);
    assert_eq!(titles(&feedback.visible_to(Permission::Student)), ["T"]);
}

#[test]
fn a_limit_keeps_the_finished_tests() {
    let open = r#"{"command":"start-context"}{"command":"start-testcase","description":"b"}"#;
    for (rest, evaluation, status) in [
        ("sleep 600", json!({"time_limit": 0.5}), Status::TimeLimitExceeded),
        ("tail /dev/zero", json!({"memory_limit": 20_000_000}), Status::MemoryLimitExceeded),
        ("yes >&2", json!({}), Status::OutputLimitExceeded),
        ("printf '{\"a\":\"'; yes", json!({}), Status::OutputLimitExceeded),
    ] {
        let feedback =
            Case::new(&format!("echo '{START}{PASSED}{open}'; {rest}")).evaluation(evaluation).judge();
        assert_eq!(
            (feedback.status, feedback.accepted, marks(&feedback)),
            (status, false, vec![true, false])
        );
    }
}

#[test]
fn a_failing_judge_is_an_internal_error_with_the_cause_for_staff() {
    // Those that sleep would end at the time limit, if the fault were not seen while they run.
    for (script, cause) in [
        ("true".into(), "printed nothing"),
        ("echo oops >&2; exit 3".into(), "status 3.\n\nOn stderr:\noops"),
        ("kill -SEGV $$".into(), "signal 11"),
        ("kill -KILL $$".into(), "signal 9"),
        ("no-such-runtime".into(), "no-such-runtime"),
        ("echo Starting up; sleep 600".into(), "other than JSON:\nStarting up"),
        (r#"echo '{"command":"dance"}'; sleep 600"#.into(), "unknown variant `dance`"),
        (r#"echo '{"accepted":true,"status":"fine"}'"#.into(), "unknown status `fine`"),
        (format!("echo '{}'", r#"{"a":"#.repeat(500) + "1" + &"}".repeat(500)), "recursion limit"),
        (format!("echo '{PASSED}'"), "did not begin"),
        (format!("echo '{START}{START}'; sleep 600"), "out of order"),
        (format!("echo '{START}{PASSED}'"), "before it closed"),
        (format!("echo '{START}{{\"comm'"), "within a JSON object"),
        (format!("echo '{START}{PASSED}{CLOSE}'; exit 1"), "status 1"),
        (format!("echo '{START}{CLOSE}{START}{CLOSE}'"), "went on after"),
    ] {
        let feedback = Case::new(&script).judge();
        assert_eq!((feedback.status, feedback.accepted), (Status::InternalError, false), "{script}");
        assert!(said(&feedback).contains(cause), "{script}: {}", said(&feedback));
        assert!(!said(&feedback.visible_to(Permission::Student)).contains(cause));
    }
}

#[test]
fn what_is_missing_is_named() {
    let case = Case::new("").with("judge/run", "#!/usr/bin/env no-such-runtime\n");
    let case = case.with("judge/config.json", r#"{"image": "our-cobol"}"#);
    assert!(said(&case.judge()).contains("the image 'our-cobol'"));
    assert!(said(&judge(&case.prepare(false), |_| {})).contains("needs the judge 'own'"));
}

#[test]
fn java_tools_start_from_their_archive_and_say_nothing_of_it() {
    let script = r#"set -e; echo 'class A { public static void main(String[] a) { System.out.print(6 * 7); } }' > A.java
        noise="$(javac -J-Xshare:on A.java 2>&1; jar -J-Xshare:on -cf a.jar A.class 2>&1)"
        jq -n --arg d "$noise$(java -cp a.jar A)" '{accepted: true, status: "correct", description: $d}'"#;
    let config = r#"{"image": "dodona-java21", "memory_limit": 500000000}"#;
    let feedback = Case::new(script).with("judge/config.json", config).judge();
    assert_eq!(feedback.description, "42", "{feedback:?}");
}

#[test]
fn a_python_judge_has_its_libraries_and_its_own_bytecode() {
    let module = "import emmet, json, os\n\
                  print(json.dumps({'accepted': True, 'status': 'correct', 'description': str(os.path.exists(__cached__))}))";
    let case = Case::new(r#"cd "${0%/run}"; python -B -c 'import lib.verdict'"#)
        .with("judge/lib/verdict.py", module);
    let feedback = case.with("judge/config.json", r#"{"image": "dodona-html"}"#).judge();
    assert_eq!(feedback.description, "True", "{feedback:?}");
}
