//! Repositories and judges, synced from git by the command line and the webhook.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use hmac::{Hmac, KeyInit, Mac};
use selloi_testbed::{Client, Installation, block_on, eventually, http};
use serde_json::json;

use crate::git_host::{GitHost, LOGIN};
use crate::server::{SELLOI, Server};

const EXERCISE: &str = r#"{"description": {"names": {"en": "Sum"}}, "evaluation": {"handler": "own"},
                           "internals": {"token": "a"}}"#;

/// A judge whose summary says which version it is, and what the exercise's test file holds.
fn judge(version: &str) -> String {
    let verdict = json!({"accepted": true, "status": "correct", "description": format!("{version} %s")});
    format!("#!/bin/sh\nprintf '{verdict}' \"$(cat \"${{0%/judge/run}}/resources/test\")\"\n")
}

/// A server, with the judge `own` and a course of one exercise, both from git.
struct School {
    server: Server,
    judge: GitHost,
    course: GitHost,
    student: Client,
    exercise: i64,
}

impl School {
    fn new() -> Self {
        let server = Server::start(&["--no-example"]);
        let [judge_host, course] =
            ["judge-own", "course"].map(|name| GitHost::new(server.folder.path().join(name)));
        judge_host.commit(&[("run", &judge("first"))]);
        course.commit(&[("a/config.json", EXERCISE), ("a/evaluation/test", "one")]);
        server.installation.run(&["repositories", "add", &course.file_url(), "--course"]).unwrap();
        server.installation.run(&["judges", "add", &judge_host.file_url()]).unwrap();
        let student = server.user("ada", "student");
        let exercise = block_on(student.exercise("Sum")).unwrap();
        Self { server, judge: judge_host, course, student, exercise }
    }

    fn run(&self, args: &[&str]) -> Result<String, String> {
        self.server.installation.run(args)
    }

    fn hand_in(&self) -> i64 {
        block_on(self.student.hand_in(self.exercise, "code")).unwrap()
    }

    fn summary_of(&self, submission: i64) -> String {
        block_on(self.student.verdict(submission))["summary"].as_str().unwrap().into()
    }

    fn summary(&self) -> String {
        self.summary_of(self.hand_in())
    }
}

fn fact(installation: &Installation, label: &str) -> String {
    let shown = installation.run(&["repositories", "show", "course"]).unwrap();
    shown.lines().find_map(|line| line.strip_prefix(label)).unwrap().trim().into()
}

#[test]
fn an_exercise_keeps_its_submissions_through_a_move_and_a_removal() {
    let school = School::new();
    let first = school.hand_in();
    assert_eq!(school.summary_of(first), "first one");

    school.course.git(&["mv", "a", "week één"]);
    school.course.commit(&[("week één/evaluation/test", "two")]);
    school.judge.commit(&[("run", &judge("second"))]);
    school.run(&["repositories", "sync"]).unwrap();
    assert_eq!(school.summary(), "first two");
    school.run(&["judges", "sync", "own"]).unwrap();
    assert_eq!(school.summary(), "second two");

    school.run(&["repositories", "remove", "course"]).unwrap();
    assert_eq!(block_on(school.student.exercise("Sum")), None);
    assert_eq!(school.summary_of(first), "first one");
    school.run(&["repositories", "add", &school.course.file_url(), "--course"]).unwrap();
    assert_eq!(block_on(school.student.exercise("Sum")), Some(school.exercise));

    school.run(&["judges", "remove", "own"]).unwrap();
    assert_eq!(school.summary(), "Internal error");
}

#[test]
fn a_failed_sync_leaves_the_previous_version_serving() {
    let school = School::new();
    let fails = |kind, cause| {
        let error = school.run(&[kind, "sync"]).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert!(school.run(&[kind, "list"]).unwrap().contains("the last sync failed"));
        assert_eq!(school.summary(), "first one");
    };
    school.judge.commit(&[("run", &judge("second")), (".dodonaignore", "r*")]);
    fails("judges", ".dodonaignore excludes it");
    school.judge.commit(&[(".dodonaignore", ""), ("config.json", "{\n\"memory_limit\": -1}")]);
    fails("judges", "config.json:2: memory_limit must be");
    std::os::unix::fs::symlink("../git/config", school.judge.folder.join("leak")).unwrap();
    school.judge.commit(&[("config.json", "{}")]);
    fails("judges", "leak: this link leaves the repository");

    school.course.commit(&[("dirconfig.json", "{"), ("a/evaluation/test", "two")]);
    fails("repositories", "dirconfig.json:1: invalid JSON");
    let away = school.course.folder.with_extension("away");
    fs::rename(&school.course.folder, &away).unwrap();
    fails("repositories", "git failed");
    fs::rename(away, &school.course.folder).unwrap();

    // A fault in one exercise fails no sync, and that exercise keeps its last good version.
    school.course.commit(&[("dirconfig.json", "{}"), ("a/config.json", "{"), ("b/config.json", "{}")]);
    assert!(school.run(&["repositories", "sync"]).unwrap().contains("2 exercises"));
    assert!(fact(&school.server.installation, "Problem:").contains("a/config.json:1: invalid JSON"));
    assert_eq!(school.summary(), "first one");
}

#[test]
fn tests_appear_live_and_a_running_submission_finishes_on_its_version() {
    let school = School::new();
    // It ends at its time limit, so its first test can only have been seen while it ran.
    let script = r#"#!/bin/sh
        echo '{"command":"start-judgement"}{"command":"start-tab","title":"T"}{"command":"start-context"}'
        echo '{"command":"start-testcase","description":"early"}{"command":"close-testcase"}'
        echo '{"command":"close-context"}'; sleep 600"#;
    school.judge.commit(&[("run", script), ("config.json", r#"{"time_limit": 2}"#)]);
    school.run(&["judges", "sync"]).unwrap();
    school.judge.commit(&[("run", &judge("second"))]);
    let running = school.hand_in();
    let mut events = block_on(school.student.events(running)).unwrap();
    let seen = std::iter::from_fn(|| block_on(events.next())).find(|(_, data)| data.contains("early"));
    assert_ne!(seen.unwrap().0, "verdict");
    school.run(&["judges", "sync"]).unwrap();
    assert_eq!(block_on(events.verdict()).as_deref(), Some("time limit exceeded"));
    assert_eq!(school.summary(), "second one");
}

#[test]
fn only_a_signed_webhook_syncs() {
    let school = School::new();
    let installation = &school.server.installation;
    let (path, secret) = (fact(installation, "Webhook path:"), fact(installation, "Webhook secret:"));
    let post = |path: &str, header, value: &str| {
        let request = http().post(format!("{}{path}", school.student.url)).header(header, value).body("{}");
        block_on(async { request.send().await }).unwrap().status()
    };
    let sign = |body: &str| {
        let digest =
            Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap().chain_update(body).finalize();
        digest.into_bytes().iter().fold("sha256=".to_owned(), |text, byte| format!("{text}{byte:02x}"))
    };
    for (header, value) in
        [("X-Hub-Signature-256", &*sign("other")), ("X-Gitlab-Token", "guess"), ("X-Gitlab-Token", "")]
    {
        assert_eq!(post(&path, header, value), 403);
    }
    assert_eq!(post("/webhooks/999", "X-Gitlab-Token", &secret), 403);
    for (header, value) in [("X-Hub-Signature-256", sign("{}")), ("X-Gitlab-Token", secret.clone())] {
        school.course.commit(&[("a/evaluation/test", header)]);
        assert_eq!(post(&path, header, &value), 202);
        eventually("the new version", || school.summary().ends_with(header).then_some(()));
    }
}

fn private_course() -> (tempfile::TempDir, Installation, GitHost) {
    let folder = tempfile::tempdir().unwrap();
    let course = GitHost::new(folder.path().join("course"));
    course.commit(&[("a/config.json", EXERCISE)]);
    let installation = Installation::new(SELLOI, &folder.path().join("our school's 100%"));
    (folder, installation, course)
}

#[test]
fn a_token_opens_a_private_repository_and_is_never_shown() {
    let (_folder, installation, course) = private_course();
    let url = course.http_url();
    assert!(installation.run(&["repositories", "add", &url]).unwrap_err().contains("Give a token"));
    let set_token = |token: &str| {
        let mut command = installation.command(&["repositories", "set-token", "course"]);
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        write!(child.stdin.take().unwrap(), "{token}\r\n").unwrap();
        assert!(child.wait().unwrap().success());
        installation.run(&["repositories", "sync"])
    };
    assert!(!set_token("teacher:wr0ng").unwrap_err().contains("wr0ng"));
    assert!(set_token(LOGIN).unwrap().contains("1 exercises"));

    installation.run(&["repositories", "remove", "course"]).unwrap();
    let with_login = url.replace("//", &format!("//{}@", LOGIN.replace('/', "%2F")));
    for args in [&["add", &*with_login][..], &["list"], &["show", "course"]] {
        let said = installation.run(&[&["repositories"], args].concat()).unwrap();
        assert!(!said.contains("s3cret"), "{said}");
    }
    let config = fs::read_to_string(installation.data.join("checkouts/1/git/config")).unwrap();
    assert!(!config.contains("s3cret"));
}

#[test]
fn a_deploy_key_opens_a_private_repository() {
    let (folder, installation, course) = private_course();
    let keys = folder.path().join("authorized_keys");
    let error = installation.run(&["repositories", "add", &course.ssh_url(&keys)]).unwrap_err();
    assert!(error.contains("Add this repository's deploy key"), "{error}");
    fs::write(&keys, fact(&installation, "Deploy key:")).unwrap();
    assert!(installation.run(&["repositories", "sync"]).unwrap().contains("1 exercises"));
    assert!(!installation.data.join("checkouts/1/key").exists());
}

#[test]
fn a_small_commit_that_unfolds_past_the_limit_is_refused() {
    for (content, doublings) in [(String::new(), 18), ("x".repeat(1 << 20), 11)] {
        let (_folder, installation, course) = private_course();
        course.commit(&[("data", &content)]);
        let mut tree = course.git(&["write-tree"]);
        for _ in 0..doublings {
            let listing = course.folder.join(".git/listing");
            fs::write(&listing, format!("040000 tree {tree}\ta\n040000 tree {tree}\tb\n")).unwrap();
            tree = course.git(&["-c", "alias.make=!git mktree < .git/listing", "make"]);
        }
        course.git(&["update-ref", "HEAD", &course.git(&["commit-tree", "-m", "Unfold", &tree])]);
        let error = installation.run(&["repositories", "add", &course.file_url()]).unwrap_err();
        assert!(error.contains("more than 2 GiB or 500000 files"), "{error}");
    }
}

#[test]
fn a_branch_of_a_git_url_is_served() {
    let (_folder, installation, course) = private_course();
    course.git(&["branch", "exam"]);
    course.commit(&[("a/config.json", &EXERCISE.replace("Sum", "Draft"))]);
    let node = installation.serve(&[&format!("{}#exam", course.file_url())]);
    assert!(block_on(node.client(&installation.token("ada", "student")).exercise("Sum")).is_some());
    assert!(node.process.log().contains("need the judge 'own'"));
}
