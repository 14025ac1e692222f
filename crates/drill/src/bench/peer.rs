//! Times another Dodona judge, bare: with no queue, no copying and no container.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use selloi_feedback::{Builder, Locale};
use serde_json::json;

use super::workloads::Workload;

pub fn time(judge: &Path, workload: &Workload, exercise: &Path) -> Duration {
    let scratch = tempfile::tempdir().expect("a folder");
    let [source, workdir, input] = ["source", "workdir", "input"].map(|name| scratch.path().join(name));
    let config = json!({
        "time_limit": 300, "memory_limit": 500_000_000, "test_suite": "suite.yaml",
        "natural_language": "en", "programming_language": workload.language,
        "resources": exercise.join("evaluation"), "source": source, "judge": judge, "workdir": workdir,
    });
    fs::write(&source, &workload.code)
        .and(fs::create_dir(&workdir))
        .and(fs::write(&input, config.to_string()))
        .expect("files");
    let mut command = Command::new(judge.join("run"));
    command.stdin(fs::File::open(input).expect("a file")).stderr(Stdio::null());
    let start = Instant::now();
    let output = command.output().expect("the peer runs");
    let time = start.elapsed();

    let mut builder = Builder::new(Locale::En);
    for command in serde_json::Deserializer::from_slice(&output.stdout).into_iter() {
        builder.apply(command.expect("a command from the peer")).expect("well-formed feedback");
    }
    assert_eq!(builder.finish().status.as_str(), workload.status, "the peer's verdict on {}", workload.name);
    time
}
