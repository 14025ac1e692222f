use selloi_testbed::Installation;

use crate::server::SELLOI;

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
    let write = |name: &str, content: &str| {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, content).unwrap();
        file.display().to_string()
    };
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
