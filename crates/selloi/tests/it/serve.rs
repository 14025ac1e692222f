//! `selloi serve` on one machine.

use std::fs;

use selloi_testbed::{Signal, block_on, eventually, http, write_exercise};

use crate::server::{DOUBLE_SUITE, RIGHT, Server, WRONG, write_course};

#[test]
fn a_first_start_serves_the_example_course_and_one_sign_in_link() {
    let server = Server::start(&[]);
    let listed = block_on(server.user("ada", "student").json("/activities.json"));
    assert!(listed.as_array().unwrap().len() >= 8, "{listed}");
    let page = block_on(async { http().get(server.admin_link()).send().await.unwrap().status() });
    assert!(page.is_success() || page.is_redirection(), "{page}");

    let second = server.installation.run(&["serve", "--listen", "127.0.0.1:0"]).unwrap_err();
    assert!(second.contains("another Selloi is serving"), "{second}");
    assert!(server.installation.run(&["worker"]).unwrap_err().contains("needs PostgreSQL"));
}

#[test]
fn edits_show_and_a_broken_suite_keeps_its_last_good_version() {
    let mut server = Server::with_one_exercise();
    let ada = server.user("ada", "student");
    let double = block_on(ada.exercise("double")).unwrap();
    let status = |code| block_on(ada.judge(double, code));
    assert_eq!([status(RIGHT), status(WRONG)], ["correct", "wrong"]);

    // A sync is atomic, so a new exercise shows that the edit before it has been seen.
    let (course, mut edits) = (server.course(), 0);
    let mut edit = |file: &str, text: &str| {
        fs::write(course.join("week/double").join(file), text).unwrap();
        edits += 1;
        let marker = format!("marker{edits}");
        write_exercise(&course.join("zz").join(&marker), DOUBLE_SUITE);
        eventually("the edit to show", || block_on(ada.exercise(&marker)));
    };
    edit("evaluation/suite.yaml", &DOUBLE_SUITE.replace('4', "2"));
    assert_eq!(status(WRONG), "correct");
    for (file, text) in
        [("evaluation/suite.yaml", ""), ("evaluation/suite.yaml", "- tab: ["), ("config.json", "{")]
    {
        edit(file, text);
        assert_eq!([status(RIGHT), status(WRONG)], ["wrong", "correct"], "{file} became {text:?}");
    }
    assert!(server.node.process.stop(Signal::TERM).success());
    assert!(server.node.process.log().contains("week/double/evaluation/suite.yaml"));
    server.node.start_again();
    assert_eq!(status(RIGHT), "wrong", "the last good version outlasts a restart");
}

#[test]
fn running_work_is_finished_on_sigterm_and_taken_up_after_a_kill() {
    let mut server = Server::with_one_exercise();
    let ada = server.user("ada", "student");
    let double = block_on(ada.exercise("double")).unwrap();
    for signal in [Signal::TERM, Signal::KILL] {
        let id = block_on(ada.hand_in(double, &format!("import time\ntime.sleep(0.3)\n{RIGHT}"))).unwrap();
        let mut events = block_on(ada.events(id)).unwrap();
        let running = || block_on(ada.json("/submissions.json"))[0]["status"] != "queued";
        eventually("the run to start", || running().then_some(()));
        block_on(events.next()).unwrap();
        server.node.process.stop(signal);
        if signal == Signal::TERM {
            assert_eq!(block_on(events.verdict()).as_deref(), Some("correct"));
        }
        server.node.start_again();
        assert_eq!(block_on(ada.verdict(id))["status"], "correct");
    }
}

#[test]
fn a_hand_in_shows_in_the_metrics_the_waits_and_the_log() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(&[&write_course(folder.path()), "--log-format", "json"]);
    let admin = server.user("root", "admin");
    let text = |path: &str| block_on(async { admin.get(path).send().await.unwrap().text().await.unwrap() });
    assert_eq!([text("/health"), text("/ready")], ["ok\n", "ready\n"]);
    let id = block_on(admin.hand_in(block_on(admin.exercise("double")).unwrap(), RIGHT)).unwrap();
    block_on(admin.verdict(id));
    block_on(async {
        admin.post(&format!("/submissions/{id}/shown?milliseconds=500")).send().await.unwrap()
    });

    let metrics =
        eventually("the last stage", || Some(text("/metrics")).filter(|text| text.contains("delivery")));
    let python = r#"judge="tested",language="python""#;
    for line in [
        format!(r#"selloi_wait_seconds{{{python},stage="cleaning",percentile="99"}} "#),
        format!("selloi_on_screen_ratio{{{python},within=\"0.1\"}} 0\n"),
        format!("selloi_on_screen_ratio{{{python},within=\"1\"}} 1\n"),
        "selloi_queue_depth{state=\"waiting\"} 0\n".into(),
        "selloi_worker_memory_bytes{".into(),
    ] {
        assert!(metrics.contains(&line), "{line} is not in\n{metrics}");
    }
    let page = text("/waits?period=quarter");
    assert!(page.contains("<td>tested · python</td>") && page.contains("100.0%"), "{page}");

    let log = server.node.process.log();
    let mut lines = log.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let judged = lines.find(|line| line["message"] == "judged").expect(&log);
    assert!(judged["span"]["submission"] == id && judged["status"] == "correct", "{judged}");
}
