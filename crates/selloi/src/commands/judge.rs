use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use selloi_content::{Diagnostic, Exercise, Handler, read_text};
use selloi_feedback::{Feedback, Locale, Status};
use selloi_judge::{
    Engine, ExternalJudge, Prepared, Settings, Submission, broken, language_of_extension, prepare_with,
};

use crate::{FAILURE, terminal};

/// Judge one file against one exercise
///
/// Exits with 0 if the verdict is correct, 2 for an internal error and 1 for any other verdict.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  selloi judge course/greeting attempt.py")]
pub struct Args {
    /// The folder with the exercise's config.json
    exercise: PathBuf,
    /// The file with the code
    submission: PathBuf,
    /// The code's language [default: from the file's extension, else the exercise's]
    #[arg(long)]
    language: Option<String>,
    /// The language of the feedback: en or nl
    #[arg(long, default_value = "en")]
    locale: Locale,
    /// Run the external judge in this folder, whichever judge is named
    #[arg(long, value_name = "DIR")]
    judge: Option<PathBuf>,
    /// Let exercises with network_enabled reach public web servers
    #[arg(long, env = "SELLOI_ALLOW_NETWORK")]
    allow_network: bool,
    /// Print the feedback in Dodona's full output format
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let code = read_text(&args.submission)?;
    let prepared = Exercise::open(&args.exercise).and_then(|exercise| {
        let judge = args.judge.as_deref().map(ExternalJudge::open).transpose()?;
        Ok((prepare_with(&exercise, judge.as_ref())?, exercise))
    });
    let feedback = match (
        prepared,
        Engine::start(Settings { allow_network: args.allow_network, ..Settings::default() }),
    ) {
        (Err(diagnostic), _) => broken(&diagnostic, args.locale),
        (_, Err(error)) => Feedback::internal_error(error.to_string(), args.locale),
        (Ok((prepared, exercise)), Ok(engine)) => {
            prepared.warnings().iter().chain(engine.network_warning(&prepared)).for_each(warn);
            let language = args.language.or_else(|| language_of(&args.submission, &exercise));
            judge(&engine, &prepared, &Submission { code, language, locale: args.locale, background: false })
        }
    };
    let text =
        if args.json { serde_json::to_string(&feedback)? + "\n" } else { terminal::feedback(&feedback) };
    // A reader that has seen enough, such as `head`, does not change the verdict.
    std::io::stdout().write_all(text.as_bytes()).ok();
    Ok(match feedback.status {
        Status::Correct => ExitCode::SUCCESS,
        Status::InternalError => ExitCode::from(FAILURE),
        _ => ExitCode::FAILURE,
    })
}

fn judge(engine: &Engine, prepared: &Prepared, submission: &Submission) -> Feedback {
    let mut judged = engine.judge(prepared, submission, &mut |_| {});
    judged.feedback.annotations.extend(judged.late_notes.into_iter().flat_map(|notes| notes.wait()));
    judged.feedback
}

/// The language that a file's extension names, if the exercise's judge takes several.
pub fn language_of(file: &Path, exercise: &Exercise) -> Option<String> {
    let language = language_of_extension(file.extension()?.to_str()?)?;
    (exercise.config.evaluation.handler == Handler::Tested).then(|| language.into())
}

fn warn(diagnostic: &Diagnostic) {
    eprintln!("{} {diagnostic}", console::style("warning:").for_stderr().yellow().bold());
}
