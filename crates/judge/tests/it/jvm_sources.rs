//! Lints our Java and Kotlin sources. It is a test because the linters are in the judge's own toolchains.

use std::path::{Path, PathBuf};
use std::process::Command;

use selloi_toolchain::Toolchains;

fn toolchain(language: &str) -> PathBuf {
    let (_, specs) = selloi_judge::toolchains().find(|(name, _)| *name == language).unwrap();
    Toolchains::open().unwrap().install(&specs[0]).unwrap().host
}

fn sources(extension: &str) -> Vec<PathBuf> {
    let languages = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tested/languages");
    let folders = ["java", "kotlin", "jvm", "jvm/harness"].map(|folder| languages.join(folder));
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|file| file.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|end| end == extension)).collect()
}

/// Checkstyle's notes do not change its exit code, so any mention of a source counts.
fn assert_no_findings(command: &mut Command) {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && !text.contains("tested/languages"), "{text}");
}

#[test]
fn jvm_sources_pass_their_linters() {
    let (java, kotlin) = (toolchain("java"), toolchain("kotlin"));
    let checkstyle = java.join("libexec/checkstyle/checkstyle.jar");
    let ktlint = kotlin.join("libexec/ktlint/ktlint-cli-all.jar");
    let compiler = kotlin.join("libexec/kotlin/lib/kotlin-compiler.jar");
    let class_path = std::env::join_paths([&checkstyle, &compiler, &ktlint]).unwrap();
    let classes = tempfile::tempdir().unwrap();
    let mut javac = Command::new(java.join("bin/javac"));
    javac
        .args(["-proc:none", "-Xlint:all,-path", "-Werror", "-cp"])
        .arg(class_path)
        .arg("-d")
        .arg(classes.path());
    javac.arg("--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED");
    assert_no_findings(javac.args(sources("java")));

    let run = |jar: &Path| {
        let mut command = Command::new(java.join("bin/java"));
        command.args(["-XX:TieredStopAtLevel=1", "-jar"]).arg(jar);
        command
    };
    assert_no_findings(run(&checkstyle).arg("-c").args(sources("xml")).args(sources("java")));
    assert_no_findings(run(&ktlint).args(sources("kt")));
}
