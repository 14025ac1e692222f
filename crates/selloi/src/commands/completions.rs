//! `selloi completions`: prints a shell's completion script.

use std::io::Write;
use std::process::ExitCode;

use clap::CommandFactory;

/// Print the script that completes Selloi's commands in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  selloi completions bash > ~/.local/share/bash-completion/completions/selloi"
)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    // Not straight to stdout: the generator panics if the reader has gone.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "selloi", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
