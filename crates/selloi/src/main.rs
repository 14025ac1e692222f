//! The `selloi` command line.

/// `println!`, but a reader that has seen enough, such as `head`, is no reason to panic.
macro_rules! say {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stdout(), $($words)*).ok();
    }};
}

mod commands;
mod node;
mod samples;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

/// A self-hosted judge for programming classes.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// The exit code for wrong usage and for errors of ours. 1 is kept for a verdict other than correct.
const FAILURE: u8 = 2;

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
        eprintln!("{} {error:#}", console::style("error:").for_stderr().red().bold());
        ExitCode::from(FAILURE)
    })
}
