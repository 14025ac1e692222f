//! Times syncing and checking a large repository.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use selloi_testbed::Installation;

use super::workloads;

pub fn repository(selloi: &Path, exercises: usize) {
    let scratch = tempfile::tempdir().expect("a folder");
    let folder = scratch.path().join("course");
    let ordinary = &workloads::all()[..3];
    let write = |number: usize, seed| {
        ordinary[number % 3].write(&folder.join(format!("{}/{number}", number / 20)), seed);
    };
    let commit = || {
        let identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"];
        for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Exercises"]] {
            let status = Command::new("git").args(identity).args(args).current_dir(&folder).status();
            assert!(status.expect("git runs").success());
        }
    };
    (0..exercises).for_each(|number| write(number, number as u64));
    commit();
    let installation = Installation::new(selloi, scratch.path());
    let time = |args: &[&str]| {
        let start = Instant::now();
        installation.run(args).expect("the command succeeds");
        start.elapsed()
    };
    let path = folder.to_string_lossy();
    let added = time(&["repositories", "add", &format!("file://{path}"), "--name", "course"]);
    write(0, u64::MAX);
    commit();
    let (synced, checked) = (time(&["repositories", "sync", "course"]), time(&["check", &path]));
    println!(
        "{exercises} exercises: first sync {added:.2?}, sync of one edit {synced:.2?}, check {checked:.2?}"
    );
}
