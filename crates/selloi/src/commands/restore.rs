//! `selloi restore`: fills an empty installation from a backup.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use crate::node::{self, DataArgs, Holdings};

/// Fill an empty installation from a backup
#[derive(clap::Args)]
pub struct Args {
    /// A file that `selloi backup` wrote
    file: PathBuf,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let name = args.file.display();
    let mut original = std::fs::File::open(&args.file).with_context(|| format!("cannot read {name}"))?;
    node::block_on(async {
        let data = args.data.open().await?;
        let _lock = data.lock()?;
        data.store.require_empty().await?;
        // Opening a backup brings its tables up to date, so work on a copy.
        let scratch = tempfile::tempdir_in(&data.folder)?;
        let copy = scratch.path().join("backup");
        std::io::copy(&mut original, &mut std::fs::File::create(&copy)?)
            .with_context(|| format!("cannot copy {name}"))?;
        let backup = Holdings::in_file(&copy).await.with_context(|| format!("cannot restore {name}"))?;
        ensure!(backup.store.require_empty().await.is_err(), "{name} holds no Selloi data");
        let copied =
            backup.copy_to(&Holdings::from(&data)).await.with_context(|| format!("cannot restore {name}"))?;
        data.store.close().await;
        say!("Restored {copied} to {}", args.data.location()?);
        Ok(ExitCode::SUCCESS)
    })
}
