//! `selloi token`: prints a new API token.

use std::process::ExitCode;

use anyhow::ensure;
use selloi_store::Role;

use crate::node::{self, DataArgs};

/// Print a new API token for a user
#[derive(clap::Args)]
pub struct Args {
    /// The user's name. A new user is made as a student
    name: String,
    /// The role of a new user. One who exists keeps theirs
    #[arg(long, value_parser = ["student", "teacher", "admin"], default_value = "student")]
    role: String,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let name = args.name.trim();
    ensure!(!name.is_empty(), "the name is empty");
    let role: Role = serde_json::from_value(args.role.as_str().into())?;
    node::block_on(async {
        let store = args.data.open().await?.store;
        let user = store.ensure_user(name, role).await?;
        say!("{}", store.create_api_token(user.id, "command line").await?);
        store.close().await;
        Ok(ExitCode::SUCCESS)
    })
}
