//! One module per subcommand.

mod check;
mod judge;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Judge(judge::Args),
    Check(check::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Judge(args) => judge::run(args),
            Command::Check(args) => check::run(args),
        }
    }
}
