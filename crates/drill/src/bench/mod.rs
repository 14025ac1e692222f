//! The benchmark: every judge and language, through the command line, the API and the browser.

mod peer;
mod repository;
mod tree;
mod workloads;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub use repository::repository;
use selloi_testbed::{Installation, block_on};

use self::workloads::Workload;
use crate::Times;

const INSTANT_JUDGE: &str = "#!/bin/sh\necho '{\"accepted\": true, \"status\": \"correct\"}'\n";
/// Hand-ins that are not timed, between the cold one and the warm ones.
const WARM_UPS: usize = 3;

#[derive(clap::Args)]
pub struct Options {
    /// Only the workloads whose names contain one of these
    only: Vec<String>,
    /// A checkout of TESTed whose `run` works in this shell, to time side by side
    #[arg(long)]
    peer: Option<PathBuf>,
    /// Also time key press to painted verdict, in Chromium
    #[arg(long)]
    browser: bool,
    /// Timed hand-ins for each workload
    #[arg(long, default_value_t = 20)]
    runs: usize,
    /// Fewer are timed once a workload has taken this many seconds
    #[arg(long, default_value_t = 10)]
    seconds: u64,
}

struct Bench<'a> {
    options: &'a Options,
    workload: &'a Workload,
    installation: Installation,
    course: PathBuf,
    exercise: PathBuf,
    judge: PathBuf,
}

/// Prints a Markdown table, a row as soon as it is known. Panics on a verdict that is not the expected one.
pub fn bench(selloi: &Path, options: &Options) {
    println!(
        "| Workload | CLI | Cold | Warm | 99th | Browser | Peak MB | Peer | Ratio |\n|---{}|",
        "|--:".repeat(8)
    );
    let chosen = |workload: &Workload| {
        options.only.is_empty() || options.only.iter().any(|part| workload.name.contains(part))
    };
    let ratios: Vec<f64> = workloads::all()
        .into_iter()
        .filter(chosen)
        .filter_map(|workload| row(selloi, options, &workload))
        .collect();
    if !ratios.is_empty() {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("\nTimes are in ms. The geometric mean of {} ratios is {mean:.1}.", ratios.len());
    }
}

fn row(selloi: &Path, options: &Options, workload: &Workload) -> Option<f64> {
    let scratch = tempfile::tempdir().expect("a folder");
    let bench = Bench::set_up(selloi, options, workload, scratch.path());
    // The first run installs the toolchain and builds the harness.
    bench.command_line();
    let command_line = Times((0..3).map(|_| bench.command_line()).collect()).percentile(50);
    let (cold, warm, peak) = bench.api();
    let browser = (options.browser && !workload.is_external()).then(|| bench.browser());
    let peer = options
        .peer
        .as_ref()
        .filter(|_| workload.has_peer())
        .map(|judge| peer::time(judge, workload, &bench.exercise));
    let ratio = peer.map(|peer| peer.div_duration_f64(warm.percentile(50)));
    let ms = |time: Option<Duration>| {
        time.map(|time| format!("{:.0}", time.as_secs_f64() * 1e3)).unwrap_or_default()
    };
    let times =
        [Some(command_line), Some(cold), Some(warm.percentile(50)), Some(warm.percentile(99)), browser]
            .map(ms);
    let shown = ratio.map(|ratio| format!("{ratio:.1}")).unwrap_or_default();
    println!("| {} | {} | {} | {} | {shown} |", workload.name, times.join(" | "), peak / 1_000_000, ms(peer));
    ratio
}

impl<'a> Bench<'a> {
    fn set_up(selloi: &Path, options: &'a Options, workload: &'a Workload, scratch: &Path) -> Self {
        let (course, judge) = (scratch.join("course"), scratch.join("instant"));
        let exercise = course.join(&workload.name);
        workload.write(&exercise, 1);
        let settings = scratch.join("toolchains.toml");
        let packages = if workload.code.contains("numpy") {
            "[toolchains.python]\npackages = [\"numpy\"]\n"
        } else {
            ""
        };
        fs::write(&settings, packages).expect("a file");
        let installation = Installation::new(selloi, scratch).with("SELLOI_TOOLCHAINS", settings.display());
        if workload.is_external() {
            fs::create_dir(&judge).and(fs::write(judge.join("config.json"), "{}")).expect("a judge");
            fs::write(judge.join("run"), INSTANT_JUDGE).expect("a judge");
            fs::set_permissions(judge.join("run"), fs::Permissions::from_mode(0o755)).expect("a judge");
            installation
                .run(&["judges", "add", &judge.to_string_lossy(), "--name", "instant"])
                .expect("a judge");
        }
        Self { options, workload, installation, course, exercise, judge }
    }

    /// One `selloi judge`, from start to exit.
    fn command_line(&self) -> Duration {
        let mut command = self.installation.command(&["judge", "--json"]);
        command.arg(&self.exercise).arg(self.exercise.join("solution/submission"));
        if self.workload.is_external() {
            command.arg("--judge").arg(&self.judge);
        }
        let start = Instant::now();
        let output = command.output().expect("selloi runs");
        let time = start.elapsed();
        let feedback: serde_json::Value = serde_json::from_slice(&output.stdout).expect("JSON");
        assert_eq!(
            feedback["status"],
            self.workload.status,
            "{}: {:.2000}",
            self.workload.name,
            feedback.to_string()
        );
        time
    }

    /// From POST to verdict: for a new server's first hand-in and for later ones. And the peak memory.
    fn api(&self) -> (Duration, Times, u64) {
        let token = self.installation.token("student", "student");
        let node = self.installation.serve(&[&self.course.to_string_lossy()]);
        let client = node.client(&token);
        let exercise = block_on(client.exercise(&self.workload.name)).expect("the exercise is listed");
        let hand_in = || {
            let start = Instant::now();
            assert_eq!(block_on(client.judge(exercise, &self.workload.code)), self.workload.status);
            start.elapsed()
        };
        let cold = hand_in();
        // A class does not hand in without pause: let the server finish its linting and warming.
        let after_pause = || {
            tree::await_idle(node.process.id());
            hand_in()
        };
        for _ in 0..WARM_UPS {
            after_pause();
        }
        let start = Instant::now();
        let in_time = |run: &usize| *run < 3 || start.elapsed().as_secs() < self.options.seconds;
        let warm = Times((0..self.options.runs).take_while(in_time).map(|_| after_pause()).collect());
        (cold, warm, tree::peak_memory(node.process.id(), hand_in))
    }

    fn browser(&self) -> Duration {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../web/benchmarks/workload.js");
        let mut command = Command::new("node");
        command
            .arg(script)
            .arg(&self.course)
            .arg(self.exercise.join("solution/submission"))
            .arg(self.workload.status);
        command
            .env("SELLOI", &self.installation.program)
            .args(self.installation.environment.iter().map(|(k, v)| format!("{k}={v}")));
        let output = command.stderr(std::process::Stdio::inherit()).output().expect("Node runs");
        let milliseconds: f64 =
            String::from_utf8_lossy(&output.stdout).trim().parse().expect("the browser's time");
        Duration::from_secs_f64(milliseconds / 1e3)
    }
}
