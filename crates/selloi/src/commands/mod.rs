//! One module per subcommand.

mod backup;
mod check;
mod completions;
mod doctor;
mod judge;
mod link;
mod migrate;
mod new;
mod repositories;
mod restore;
mod serve;
mod token;
mod toolchain;
mod worker;

use std::process::ExitCode;

pub use judge::language_of;

#[derive(clap::Subcommand)]
pub enum Command {
    Serve(Box<serve::Args>),
    Judge(judge::Args),
    Check(check::Args),
    New(new::Args),
    Doctor(doctor::Args),
    /// Add, list, sync and remove repositories of exercises
    #[command(after_help = "Example:\n  selloi repositories add git@example.org:school/python.git --course")]
    Repositories(repositories::Args),
    /// Add, list, sync and remove external judges
    #[command(after_help = "Example:\n  selloi judges add https://github.com/dodona-edu/judge-java")]
    Judges(repositories::Args),
    Toolchain(toolchain::Args),
    Worker(worker::Args),
    Token(token::Args),
    Link(link::Args),
    Backup(backup::Args),
    Restore(restore::Args),
    Migrate(migrate::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Serve(args) => serve::run(*args),
            Command::Judge(args) => judge::run(args),
            Command::Check(args) => check::run(args),
            Command::Doctor(args) => doctor::run(args),
            Command::New(args) => new::run(args),
            Command::Repositories(args) => repositories::run(args, repositories::Kind::Exercises),
            Command::Judges(args) => repositories::run(args, repositories::Kind::Judge),
            Command::Toolchain(args) => toolchain::run(args),
            Command::Worker(args) => worker::run(args),
            Command::Token(args) => token::run(args),
            Command::Link(args) => link::run(args),
            Command::Backup(args) => backup::run(args),
            Command::Restore(args) => restore::run(args),
            Command::Migrate(args) => migrate::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}
