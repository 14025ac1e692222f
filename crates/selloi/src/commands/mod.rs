//! One module per subcommand.

mod check;
mod judge;
mod new;
mod toolchain;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Judge(judge::Args),
    Check(check::Args),
    New(new::Args),
    Toolchain(toolchain::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Judge(args) => judge::run(args),
            Command::Check(args) => check::run(args),
            Command::New(args) => new::run(args),
            Command::Toolchain(args) => toolchain::run(args),
        }
    }
}
