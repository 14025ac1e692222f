//! What the long-running commands, and those that touch their data, have in common.

mod archives;
mod backend;
mod data;
mod judging;
mod logs;
mod s3;
mod transfer;

pub use backend::Backend;
pub use data::{Data, DataArgs};
pub use judging::{JudgingArgs, Signals};
pub use logs::LogArgs;
pub use transfer::Holdings;

/// Runs a command's asynchronous part.
pub fn block_on<T>(task: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(task);
    // A run that was given back may still hold a thread. Its sandbox dies with this process.
    runtime.shutdown_background();
    result
}
