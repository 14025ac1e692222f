//! `selloi new`: starts an exercise.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

/// Start an exercise that passes its own check
#[derive(clap::Args)]
#[command(after_help = "Example:\n  selloi new week1/leap-years --name 'Leap years'")]
pub struct Args {
    /// The folder to make
    folder: PathBuf,
    /// The name that students see [default: the folder's]
    #[arg(long)]
    name: Option<String>,
}

pub fn run(Args { folder, name }: Args) -> anyhow::Result<ExitCode> {
    let name = name.unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into());
    selloi_content::example::start_exercise(&folder, &name)
        .with_context(|| format!("cannot make {}", folder.display()))?;
    say!("Made {}. Edit its description, evaluation/suite.yaml and solution, then run", folder.display());
    say!("\n    selloi check {folder:?}");
    Ok(ExitCode::SUCCESS)
}
