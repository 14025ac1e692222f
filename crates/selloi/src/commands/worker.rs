//! `selloi worker`: judges from a queue that it shares with other processes.

use std::process::ExitCode;

use anyhow::ensure;
use selloi_store::Location;

use crate::node::{self, DataArgs, JudgingArgs, LogArgs, Signals};

/// Judge submissions from a shared PostgreSQL queue
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    #[command(flatten)]
    judging: JudgingArgs,
    #[command(flatten)]
    logs: LogArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let shared = matches!(args.data.location()?, Location::Postgres(_));
    ensure!(
        shared,
        "a separate worker needs PostgreSQL (--database); on SQLite, `selloi serve` judges by itself"
    );
    args.logs.start()?;
    node::block_on(async {
        let data = args.data.open().await?;
        let judge = args.judging.start(&data).await?;
        args.judging.warm(&data, &judge).await?;
        tokio::spawn(data.syncer.clone().keep_tidy());
        let mut signals = Signals::catch()?;
        tracing::info!("waiting for submissions");
        signals.run_worker(&judge.worker).await;
        Ok(ExitCode::SUCCESS)
    })
}
