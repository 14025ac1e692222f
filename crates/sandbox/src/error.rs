use std::io;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure of the sandbox itself. What a program does wrong is an [`Event`](crate::Event).
#[derive(Debug, Clone, thiserror::Error, Serialize, Deserialize)]
pub enum Error {
    #[error("could not {action}: {}", io::Error::from_raw_os_error(*errno))]
    System { action: String, errno: i32 },
    #[error("this machine cannot confine programs: {problem}. {fix}")]
    Unsupported { problem: String, fix: String },
    #[error("could not start {program} in the sandbox: {}", io::Error::from_raw_os_error(*errno))]
    Start { program: String, errno: i32 },
    #[error("the sandbox's scratch space is full")]
    ScratchFull,
    #[error("{} holds more than {limit}", folder.display())]
    TooLarge { folder: PathBuf, limit: String },
    #[error("{0}")]
    Invalid(String),
    #[error("the sandbox ended unexpectedly")]
    Gone,
}

impl Error {
    pub(crate) fn errno(&self) -> Option<i32> {
        match self {
            Self::System { errno, .. } | Self::Start { errno, .. } => Some(*errno),
            _ => None,
        }
    }
}

/// Names the step that failed. The text is only built on failure, as most steps are on the hot path.
pub(crate) trait Step<T>: Sized {
    fn step_with(self, action: impl FnOnce() -> String) -> Result<T>;

    fn step(self, action: &str) -> Result<T> {
        self.step_with(|| action.to_owned())
    }

    fn step_on(self, action: &str, path: impl AsRef<std::path::Path>) -> Result<T> {
        self.step_with(|| format!("{action} {}", path.as_ref().display()))
    }
}

impl<T, E: Into<io::Error>> Step<T> for Result<T, E> {
    fn step_with(self, action: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|error| {
            let error = error.into();
            match error.raw_os_error() {
                Some(errno) => Error::System { action: action(), errno },
                None => Error::Invalid(format!("could not {}: {error}", action())),
            }
        })
    }
}

/// The outcome of a C call that returns -1 and sets `errno`.
pub(crate) fn checked(returned: impl Into<i64>) -> io::Result<i64> {
    match returned.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
