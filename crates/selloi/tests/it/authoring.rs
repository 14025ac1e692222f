use selloi_testbed::{Installation, Process};

use crate::server::SELLOI;

/// Returns the file's path.
fn write(folder: &std::path::Path, name: &str, content: impl AsRef<[u8]>) -> String {
    let file = folder.join(name);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(&file, content).unwrap();
    file.display().to_string()
}

#[test]
fn a_new_exercise_passes_its_check_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let selloi = Installation::new(SELLOI, folder.path());
    let exercise = folder.path().join("week 1/\"één\"").display().to_string();
    selloi.run(&["new", &exercise]).unwrap();
    let checked = selloi.run(&["check", &exercise]).unwrap();
    assert!(checked.contains("1 sample solutions passed, 0 failed, 0 broken, 0 warnings"), "{checked}");
    assert!(selloi.run(&["new", &exercise]).unwrap_err().contains("exists"));
}

#[test]
fn the_operators_toolchains_are_listed_and_given_to_judges() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, content: &str| write(folder.path(), name, content);
    let verdict = write("cobol/bin/verdict", r#"{"accepted": true, "status": "correct"}"#);
    let settings = format!("[toolchains.our-cobol]\nhost = '{}'", verdict.trim_end_matches("/bin/verdict"));
    let selloi =
        Installation::new(SELLOI, folder.path()).with("SELLOI_TOOLCHAINS", write("settings.toml", &settings));
    let listed = selloi.run(&["toolchain", "list"]).unwrap();
    assert!(
        listed.lines().any(|line| line.split_whitespace().take(2).eq(["our-cobol", "installed"])),
        "{listed}"
    );
    assert!(selloi.run(&["toolchain", "install", "python"]).unwrap().starts_with("python is in"));
    assert!(selloi.run(&["toolchain", "install", "pyton"]).unwrap_err().contains("'pyton'"));

    write("judge/config.json", r#"{"image": "school/our-cobol:latest"}"#);
    let run = write("judge/run", "#!/bin/sh\ncat \"${PATH%%:*}/verdict\"");
    let config = write("exercise/config.json", "{}");
    let (judge, exercise) = (run.trim_end_matches("run"), config.trim_end_matches("config.json"));
    assert!(selloi.run(&["judge", exercise, &config, "--judge", judge]).unwrap().contains("Correct"));
}

#[test]
fn completions_know_the_subcommands() {
    let folder = tempfile::tempdir().unwrap();
    for shell in ["bash", "zsh", "fish"] {
        let script = Installation::new(SELLOI, folder.path()).run(&["completions", shell]).unwrap();
        assert!(script.contains("set-token"), "{shell}");
    }
}

#[test]
fn a_judge_runs_in_the_image_that_the_operator_gives() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, content: &str| write(folder.path(), name, content);
    let config = r#"{"os": "linux", "architecture": "ARCH", "config": {"Env": ["STATUS=correct"]},
                     "rootfs": {"type": "layers", "diff_ids": ["sha256:DIGEST"]}}"#;
    write(
        "config.in",
        &config.replace("ARCH", if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" }),
    );
    write("manifest.json", r#"[{"Config": "c.json", "Layers": ["layer.tar"]}]"#);
    let build = r#"mkdir bin && cp /bin/busybox bin/sh && tar cf layer.tar bin &&
        sed "s/DIGEST/$(sha256sum layer.tar | cut -c-64)/" config.in > c.json && tar cf image.tar *.json layer.tar"#;
    assert!(
        std::process::Command::new("sh").args(["-c", build]).current_dir(&folder).status().unwrap().success()
    );

    let settings = format!("[images]\ndodona-java21 = '{}/image.tar'", folder.path().display());
    let selloi =
        Installation::new(SELLOI, folder.path()).with("SELLOI_TOOLCHAINS", write("settings.toml", &settings));
    let run =
        write("judge/run", r#"test ! -e /usr/bin && echo "{\"accepted\": true, \"status\": \"$STATUS\"}""#);
    let config = write("exercise/config.json", r#"{"evaluation": {"image": "dodona-java21"}}"#);
    let (judge, exercise) = (run.trim_end_matches("run"), config.trim_end_matches("config.json"));
    let judged = selloi.command(&["judge", exercise, &config, "--judge", judge]).output().unwrap();
    assert!(judged.status.success(), "{judged:?}");
}

#[test]
fn a_watched_check_judges_again_what_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let selloi = Installation::new(SELLOI, folder.path());
    let course = folder.path().join("course");
    for name in ["a", "b"] {
        selloi.run(&["new", course.join(name).to_str().unwrap()]).unwrap();
    }
    let mut command = selloi.command(&["check", "--watch", course.to_str().unwrap()]);
    let mut check = Process::start(&mut command, folder.path().join("log"));
    let mut expect = |text: &str| check.await_ready(|check| check.log().contains(text));
    expect("2 sample solutions passed, 0 failed");
    write(&course, "b/solution/solution.py", "def double(n):\n    return n\n");
    expect("0 sample solutions passed, 1 failed");
    write(&course, "a/config.json", "{");
    expect("a/config.json:1: invalid JSON");
}
