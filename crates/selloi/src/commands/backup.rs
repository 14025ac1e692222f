//! `selloi backup`: writes one moment's data to one file, while the server goes on.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use selloi_store::Location;

use crate::node::{self, DataArgs, Holdings};

/// Write all data to one file, also while serving
#[derive(clap::Args)]
pub struct Args {
    /// The file to write. It must not exist
    file: PathBuf,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let file = std::path::absolute(&args.file)?;
    ensure!(!file.exists(), "{} exists, and is not overwritten", file.display());
    if let Location::Sqlite(source) = args.data.location()? {
        ensure!(source.is_file(), "there is nothing to back up: {} does not exist", source.display());
    }
    let folder = file.parent().context("the backup needs a file name")?;
    // The file gets its name only when it is whole.
    let scratch =
        tempfile::tempdir_in(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    let partial = tempfile::NamedTempFile::new_in(&scratch)?.into_temp_path();
    let copied = node::block_on(async {
        let (data, backup) = (args.data.open().await?, Holdings::in_file(&partial).await?);
        let copied = Holdings::from(&data).copy_to(&backup).await?;
        backup.store.close_as_one_file().await?;
        Ok(copied)
    })?;
    partial.persist_noclobber(&file)?;
    std::fs::File::open(folder)?.sync_all()?;
    say!("Wrote {copied} to {}", file.display());
    Ok(ExitCode::SUCCESS)
}
