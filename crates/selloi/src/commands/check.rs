use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use console::style;
use indicatif::{ProgressBar, ProgressStyle};
use selloi_content::{Bundle, Diagnostic, Exercise, Kind, Scan, read_text, scan};
use selloi_feedback::{Feedback, Status};
use selloi_judge::{Engine, ExternalJudge, Prepared, Settings, Submission, prepare_with};
use selloi_worker::Edits;
use serde::Serialize;

use super::judge::language_of;
use crate::{samples, terminal};

/// Judge every sample solution in a repository
///
/// Exits with 1 if an exercise is broken or a sample solution fails. A sample whose name starts
/// with "wrong" must fail instead.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  selloi check examples/course")]
pub struct Args {
    /// A repository, or any folder of exercises in one
    repository: PathBuf,
    /// Run the external judge in this folder, whichever judge is named
    #[arg(long, value_name = "DIR")]
    judge: Option<PathBuf>,
    /// Let exercises with network_enabled reach public web servers
    #[arg(long, env = "SELLOI_ALLOW_NETWORK")]
    allow_network: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Keep running, and check an exercise again whenever it or the judge is saved
    #[arg(long)]
    watch: bool,
}

#[derive(Default, Serialize)]
struct Findings {
    exercises: usize,
    solutions: Vec<Solution>,
    /// Exercises that cannot be judged.
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Solution {
    file: PathBuf,
    status: Status,
    passed: bool,
    /// Only if it did not pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    feedback: Option<Feedback>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let root = canonical(&args.repository)?;
    let settings = Settings { lint: false, allow_network: args.allow_network, ..Settings::default() };
    if args.watch {
        return watch(&args, &root, &Engine::start(settings)?);
    }
    let found = scan(&root);
    anyhow::ensure!(
        !(found.exercises.is_empty() && found.problems.is_empty()),
        "{} has no exercises: each is a folder with a config.json",
        args.repository.display()
    );
    let judge = args.judge.as_deref().map(ExternalJudge::open).transpose()?;
    let passed = report(&args, &root, &Engine::start(settings)?, found, judge.as_ref())?;
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Ends only by a signal or an error.
fn watch(args: &Args, root: &Path, engine: &Engine) -> anyhow::Result<ExitCode> {
    let folders = [&args.repository].into_iter().chain(&args.judge).map(|folder| canonical(folder));
    let edits = Edits::watch(&folders.collect::<Result<Vec<_>, _>>()?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (mut checked, mut known_problems) = (HashSet::new(), None);
    loop {
        let mut found = scan(root);
        let judge = args.judge.as_deref().map(ExternalJudge::open).transpose().unwrap_or_else(|problem| {
            found = Scan { problems: vec![problem], ..Scan::default() };
            None
        });
        let earlier = std::mem::take(&mut checked);
        found.exercises.retain(|exercise| {
            let version =
                Bundle::of_exercise(exercise).map(|bundle| bundle.version).map_err(|it| it.to_string());
            let state = (exercise.path.clone(), version, judge.as_ref().map(ExternalJudge::version));
            checked.insert(state.clone());
            !earlier.contains(&state)
        });
        if !found.exercises.is_empty() || known_problems.as_ref() != Some(&found.problems) {
            known_problems = Some(found.problems.clone());
            report(args, root, engine, found, judge.as_ref())?;
            eprintln!("{}", style("Waiting for changes. Ctrl+C stops.").for_stderr().dim());
        }
        runtime.block_on(edits.next());
    }
}

fn canonical(folder: &Path) -> Result<PathBuf, Diagnostic> {
    folder.canonicalize().map_err(|error| Diagnostic::new(folder, error))
}

/// Checks and prints, and tells whether all is well.
fn report(
    args: &Args,
    root: &Path,
    engine: &Engine,
    found: Scan,
    judge: Option<&ExternalJudge>,
) -> anyhow::Result<bool> {
    let start = Instant::now();
    let exercises: Vec<_> =
        found.exercises.iter().filter(|found| found.config.kind == Kind::Exercise).collect();
    let mut findings = Findings { errors: found.problems, ..Findings::default() };
    for part in check_all(engine, &exercises, judge)? {
        findings.exercises += part.exercises;
        findings.solutions.extend(part.solutions);
        findings.errors.extend(part.errors);
        findings.warnings.extend(part.warnings);
    }
    findings.tidy(root);
    let text = if args.json { serde_json::to_string(&findings)? + "\n" } else { findings.summary(start) };
    std::io::stdout().write_all(text.as_bytes()).ok();
    Ok(findings.errors.is_empty() && findings.solutions.iter().all(|solution| solution.passed))
}

/// Checks the exercises on all cores, and gives each core's findings.
fn check_all(
    engine: &Engine,
    exercises: &[&Exercise],
    judge: Option<&ExternalJudge>,
) -> anyhow::Result<Vec<Findings>> {
    let progress = ProgressBar::new(exercises.len() as u64)
        .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?);
    let next = AtomicUsize::new(0);
    let work = || {
        let mut findings = Findings::default();
        // A course's slow exercises come last, and one that starts late leaves the other cores idle.
        while let Some(exercise) = exercises.iter().nth_back(next.fetch_add(1, Ordering::Relaxed)) {
            progress.set_message(exercise.path.display().to_string());
            findings.check(engine, exercise, judge);
            progress.inc(1);
        }
        findings
    };
    let findings = std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        threads.into_iter().map(|thread| thread.join().expect("checking does not panic")).collect()
    });
    progress.finish_and_clear();
    Ok(findings)
}

impl Findings {
    fn check(&mut self, engine: &Engine, exercise: &Exercise, judge: Option<&ExternalJudge>) {
        self.exercises += 1;
        let prepared = match prepare_with(exercise, judge) {
            Ok(prepared) => prepared,
            Err(error) => return self.errors.push(error),
        };
        self.warnings.extend_from_slice(prepared.warnings());
        self.warnings.extend(engine.network_warning(&prepared).cloned());
        let samples = samples::files(exercise);
        if samples.is_empty() {
            self.warnings.push(Diagnostic::new(&exercise.folder, "there is no sample solution to check"));
        }
        for file in samples {
            match Solution::judge(engine, &prepared, language_of(&file, exercise), file) {
                Ok(solution) => self.solutions.push(solution),
                Err(error) => self.errors.push(error),
            }
        }
    }

    /// Names files from the root, in a fixed order.
    fn tidy(&mut self, root: &Path) {
        for list in [&mut self.errors, &mut self.warnings] {
            *list = list.drain(..).map(|diagnostic| diagnostic.relative_to(root)).collect();
            list.sort_by(|a, b| a.file.cmp(&b.file));
        }
        for solution in &mut self.solutions {
            solution.file = solution.file.strip_prefix(root).unwrap_or(&solution.file).into();
        }
        self.solutions.sort_by(|a, b| a.file.cmp(&b.file));
    }

    fn summary(&self, start: Instant) -> String {
        let mut text = String::new();
        text.extend(
            self.warnings.iter().map(|warning| format!("{} {warning}\n", style("warning:").yellow())),
        );
        text.extend(self.errors.iter().map(|error| format!("{} {error}\n", style("broken:").red().bold())));
        let failed: Vec<_> = self.solutions.iter().filter(|solution| !solution.passed).collect();
        for Solution { file, status, feedback, .. } in &failed {
            let note = if *status == Status::Correct { ", but its name says that it is wrong" } else { "" };
            text += &format!("{} {}: {status}{note}\n", style("failed:").red().bold(), file.display());
            text.extend(feedback.as_ref().map(terminal::first_failure));
        }
        let (passed, seconds) = (self.solutions.len() - failed.len(), start.elapsed().as_secs_f64());
        text + &format!(
            "{} exercises in {seconds:.1} s: {passed} sample solutions passed, {} failed, {} broken, {} warnings\n",
            self.exercises,
            failed.len(),
            self.errors.len(),
            self.warnings.len(),
        )
    }
}

impl Solution {
    fn judge(
        engine: &Engine,
        prepared: &Prepared,
        language: Option<String>,
        file: PathBuf,
    ) -> Result<Self, Diagnostic> {
        let submission = Submission { code: read_text(&file)?, language, ..Submission::default() };
        let feedback = engine.judge(prepared, &submission, &mut |_| {}).feedback;
        let must_fail = samples::must_fail(&file);
        let passed = feedback.status != Status::InternalError && feedback.accepted != must_fail;
        Ok(Self { file, status: feedback.status, passed, feedback: (!passed).then_some(feedback) })
    }
}
