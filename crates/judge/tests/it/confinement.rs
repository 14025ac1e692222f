//! The sandbox as a submission meets it.

use selloi_feedback::{Permission, Status};
use selloi_judge::{Engine, Settings, Submission};
use selloi_testbed::Guest;
use selloi_toolchain::Toolchains;
use serde_json::json;

use crate::case::{Case, assert_all};

const TWICE: &str = "- tab: T\n  testcases:\n    - expression: twice(1)\n      return: 2\n";

fn twice(before: &str) -> Case {
    Case::new("python", TWICE, &format!("{before}\ndef twice(n):\n    return 2 * n\n"))
}

#[test]
#[ignore = "the next test runs it in a guest; on this machine, `cases::python` has the same cases"]
fn python_limits() {
    assert_all(Case::load("limits").into_iter().filter(|case| case.language == "python"));
}

#[test]
fn the_python_limits_hold_on_cgroup_v2_as_root_and_as_an_ordinary_user() {
    // Installs and builds here what the guest can only read.
    assert_eq!(twice("").judge().status, Status::Correct);
    let cache = Toolchains::open().unwrap().cache().to_owned();
    let guest = Guest::new().env("SELLOI_CACHE", &cache).show(cache).show(env!("CARGO_MANIFEST_DIR"));
    guest.pass_tests(&["--ignored", "--exact", "confinement::python_limits"]);
}

#[test]
fn a_memory_limit_below_the_interpreters_own_size_counts_only_the_program() {
    for (before, status) in [("", Status::Correct), ("keep = b'x' * 8_000_000", Status::MemoryLimitExceeded)]
    {
        let mut case = twice(before);
        case.evaluation.insert("memory_limit".into(), 4_000_000.into());
        assert_eq!(case.judge().status, status);
    }
}

#[test]
fn the_network_needs_both_the_exercise_and_the_operator() {
    // Only behind the gateway is every address local. Binding to one sends nothing.
    let mut case = twice("import socket; socket.socket().bind(('203.0.113.2', 0))");
    for (asked, allow_network) in [(false, false), (false, true), (true, false), (true, true)] {
        case.evaluation.insert("network_enabled".into(), asked.into());
        let engine = Engine::start(Settings { allow_network, ..Settings::default() }).unwrap();
        let submission = Submission { code: case.submission.clone(), ..Submission::default() };
        let feedback = engine.judge(&case.prepare().unwrap(), &submission, &mut |_| {}).feedback;
        assert_eq!(feedback.accepted, asked && allow_network);
        let is_told = |who| json!(feedback.clone().visible_to(who)).to_string().contains("--allow-network");
        assert_eq!(
            (is_told(Permission::Staff), is_told(Permission::Student)),
            (asked && !allow_network, false)
        );
    }
}

#[test]
fn a_check_function_has_the_network_where_the_submission_does() {
    let suite =
        "[{tab: T, testcases: [{stdin: a, stdout: {data: a, oracle: custom_check, file: check.py}}]}]";
    let check = "import socket, evaluation_utils\n\
                 def evaluate(_): return evaluation_utils.EvaluationResult(not socket.socket().bind(('203.0.113.2', 0)))";
    let mut case = Case::new("python", suite, "");
    case.files.insert("evaluation/check.py".into(), check.into());
    let engine = Engine::start(Settings { allow_network: true, ..Settings::default() }).unwrap();
    for (asked, status) in [(false, Status::InternalError), (true, Status::Correct)] {
        case.evaluation.insert("network_enabled".into(), asked.into());
        let judged = engine.judge(&case.prepare().unwrap(), &Submission::default(), &mut |_| {});
        assert_eq!(judged.feedback.status, status);
    }
}

#[test]
fn filling_the_scratch_space_is_the_students_failure() {
    let suite = "- tab: T\n  testcases:\n    - {stdin: a, stdout: a}\n    - {stdin: b, stdout: b}\n";
    let code = "import os\nfor name in os.listdir(): os.remove(name)\n\
                with open('/tmp/all', 'wb', 0) as file:\n    while True: file.write(bytes(1 << 20))\n";
    let expected = Case {
        status: "memory limit exceeded".into(),
        shows: vec!["no room".into()],
        ..Case::new("python", suite, code)
    };
    assert_all([expected]);
}
