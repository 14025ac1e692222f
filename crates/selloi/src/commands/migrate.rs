//! `selloi migrate`: moves an installation from SQLite to PostgreSQL.

use std::process::ExitCode;

use anyhow::ensure;
use selloi_store::Location;

use crate::node::{self, DataArgs, Holdings};

/// Move an installation from SQLite to PostgreSQL
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (source, target) = (args.data.sqlite_file()?, args.data.location()?);
    ensure!(
        matches!(target, Location::Postgres(_)),
        "name the PostgreSQL database to move to with --database"
    );
    node::block_on(async {
        let (old, data) = (Holdings::in_file(&source).await?, args.data.open().await?);
        // A hand-in that came during the move would stay behind.
        let _lock = data.lock()?;
        let copied = old.copy_to(&Holdings::from(&data)).await?;
        old.store.close().await;
        say!("Copied {copied} to {target}. Serve with the same --database from now on.");
        say!("{} was kept, and is no longer needed.", source.display());
        Ok(ExitCode::SUCCESS)
    })
}
