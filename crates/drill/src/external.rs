//! What it costs to run an external judge that does nothing, however many files it has.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use selloi_testbed::{Installation, block_on};

use crate::Times;

const RUN: &str = "#!/bin/sh\necho '{\"accepted\": true, \"status\": \"correct\"}'\n";
const EXERCISE: &str = r#"{"evaluation": {"handler": "trivial"}}"#;

/// From hand-in to verdict: the first, which unpacks the judge, and the others.
pub fn trivial_judge(selloi: &Path, files: usize, hand_ins: usize) -> (Duration, Times) {
    let folder = tempfile::tempdir().expect("a folder");
    let write = |name: &str, content: &str| {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().expect("a parent"))
            .and_then(|()| fs::write(file, content))
            .expect("a file");
    };
    write("course/exercise/config.json", EXERCISE);
    write("trivial/run", RUN);
    (1..files).for_each(|number| write(&format!("trivial/{}/{number}", number / 100), &number.to_string()));

    let path = |name| folder.path().join(name).display().to_string();
    let installation = Installation::new(selloi, folder.path());
    let node = installation.serve(&[&path("course")]);
    installation.run(&["judges", "add", &path("trivial")]).expect("a judge");
    let student = node.client(&installation.token("student", "student"));
    let exercise = block_on(student.exercise("exercise")).expect("the exercise");
    let hand_in = |_| {
        let start = Instant::now();
        assert_eq!(block_on(student.judge(exercise, "code")), "correct");
        start.elapsed()
    };
    (hand_in(0), Times((0..hand_ins).map(hand_in).collect()))
}
