//! `selloi link`: the way back in for someone whom no page can help, such as the only admin.

use std::process::ExitCode;

use anyhow::Context;

use crate::node::{self, DataArgs};

/// Print a link with which a user signs in once and chooses a password
#[derive(clap::Args)]
pub struct Args {
    /// The user's name
    name: String,
    /// The address that users type
    #[arg(long, env = "SELLOI_PUBLIC_URL", value_name = "URL", default_value = "http://localhost:3000")]
    public_url: String,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    node::block_on(async {
        let store = args.data.open().await?.store;
        let user = store.user_named(&args.name).await?.filter(|user| !user.disabled);
        let user =
            user.with_context(|| format!("there is no user {}, or the account is disabled", args.name))?;
        say!("{}", selloi_web::sign_in_link(&store, args.public_url.trim_end_matches('/'), user.id).await?);
        store.close().await;
        Ok(ExitCode::SUCCESS)
    })
}
