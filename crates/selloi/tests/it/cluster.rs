//! A web node and workers that share nothing but PostgreSQL.

use selloi_testbed::{Installation, Postgres, block_on};

use crate::server::{RIGHT, SELLOI, write_course};

#[test]
fn only_an_able_worker_takes_a_hand_in_and_its_tests_arrive_live() {
    let (folder, mut postgres) = (tempfile::tempdir().unwrap(), Postgres::start());
    let url = postgres.url();
    let machine =
        |name: &str| Installation::new(SELLOI, &folder.path().join(name)).with("SELLOI_DATABASE", &url);
    let course = write_course(folder.path());
    let suite = "- tab: Double\n  testcases:\n    - {expression: double(2), return: 4}\n    - {expression: slow(), return: 1}\n";
    selloi_testbed::write_exercise(&folder.path().join("course/week/double"), suite);
    let code = format!("import time\n{RIGHT}def slow():\n    time.sleep(1)\n    return 1\n");
    let web = machine("web").serve(&[&course, "--web-only", "--max-waiting", "1"]);

    let no_python = folder.path().join("toolchains.toml");
    std::fs::write(&no_python, "[toolchains.python]\nhost = '/nowhere'\n").unwrap();
    let unable = machine("unable").with("SELLOI_TOOLCHAINS", no_python.display()).worker(&[]);
    assert!(unable.process.log().contains("cannot get ready for python"));
    let unwilling = machine("unwilling").worker(&["--only", "Java, c"]);

    let ada = web.client(&machine("web").token("ada", "student"));
    let double = block_on(ada.exercise("double")).unwrap();
    let id = block_on(ada.hand_in(double, &code)).unwrap();
    let mut events = block_on(ada.events(id)).unwrap();
    assert_eq!(block_on(events.next()).unwrap().0, "queued");
    let refusal = block_on(ada.hand_in(double, RIGHT)).unwrap_err();
    assert!(refusal.starts_with("422") && refusal.contains("The queue is full"), "{refusal}");

    let _able = machine("able").worker(&["--only", "python"]);
    let mut names = std::iter::from_fn(|| block_on(events.next())).map(|(name, _)| name);
    assert_eq!(names.find(|name| name == "contexts" || name == "verdict").unwrap(), "contexts");
    assert_eq!(block_on(events.verdict()).as_deref(), Some("correct"));
    assert!(![unable, unwilling].iter().any(|worker| worker.process.log().contains("judged")));

    let status = |path| {
        block_on(async { selloi_testbed::http().get(web.url() + path).send().await.unwrap().status() })
    };
    postgres.crash();
    assert_eq!([status("/health"), status("/ready")], [200, 503]);
    postgres.start_again();
    assert_eq!(status("/ready"), 200);
}
