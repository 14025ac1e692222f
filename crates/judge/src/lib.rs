//! Turns a submission into feedback: the judges, and the warm runtimes that they run code in.

mod engine;
mod external;
mod lint;
mod prepared;
mod python;
mod runner;
mod sheet;
mod site;
mod tested;
mod words;

pub use engine::{Engine, Judged, Settings, Submission, TryOut};
pub use external::{ExternalJudge, TOOLCHAINS as JUDGE_TOOLCHAINS};
pub use lint::LateNotes;
pub use prepared::{Prepared, broken, prepare, prepare_with};
pub use tested::languages::{language_of_extension, toolchains};

/// A submission must be smaller than this.
pub const MAX_CODE_BYTES: usize = 64 << 10;

/// Why a submission could not be judged. A student's failure is feedback, never an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sandbox(#[from] selloi_sandbox::Error),
    #[error(transparent)]
    Toolchain(#[from] selloi_toolchain::Error),
    #[error(transparent)]
    Exercise(#[from] selloi_content::Diagnostic),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The exercise and the submission's language do not go together.
    #[error("{0}")]
    Unsupported(String),
    /// A harness, compiler or linter of ours misbehaved.
    #[error("{0}")]
    Runtime(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
