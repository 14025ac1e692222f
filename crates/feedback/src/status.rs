use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Locale;

/// A verdict. The order runs from best to worst, so the verdict of a whole is the `max` of its parts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub enum Status {
    #[default]
    Correct,
    Wrong,
    OutputLimitExceeded,
    RuntimeError,
    CompilationError,
    MemoryLimitExceeded,
    TimeLimitExceeded,
    InternalError,
}

impl Status {
    pub const ALL: [Status; 8] = [
        Status::Correct,
        Status::Wrong,
        Status::OutputLimitExceeded,
        Status::RuntimeError,
        Status::CompilationError,
        Status::MemoryLimitExceeded,
        Status::TimeLimitExceeded,
        Status::InternalError,
    ];

    /// The name in Dodona's formats, then the English and the Dutch for people.
    fn names(self) -> [&'static str; 3] {
        match self {
            Status::Correct => ["correct", "Correct", "Correct"],
            Status::Wrong => ["wrong", "Wrong", "Fout"],
            Status::OutputLimitExceeded => ["output limit exceeded", "Too much output", "Te veel uitvoer"],
            Status::RuntimeError => ["runtime error", "Runtime error", "Uitvoeringsfout"],
            Status::CompilationError => ["compilation error", "Compilation error", "Compilatiefout"],
            Status::MemoryLimitExceeded => {
                ["memory limit exceeded", "Memory limit exceeded", "Geheugenlimiet overschreden"]
            }
            Status::TimeLimitExceeded => {
                ["time limit exceeded", "Time limit exceeded", "Tijdslimiet overschreden"]
            }
            Status::InternalError => ["internal error", "Internal error", "Interne fout"],
        }
    }

    pub fn as_str(self) -> &'static str {
        self.names()[0]
    }

    pub fn human(self, locale: Locale) -> &'static str {
        match locale {
            Locale::En => self.names()[1],
            Locale::Nl => self.names()[2],
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FromStr for Status {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "correct answer" => Ok(Status::Correct),
            "wrong answer" => Ok(Status::Wrong),
            _ => Self::ALL
                .into_iter()
                .find(|status| status.as_str() == text)
                .ok_or_else(|| format!("unknown status `{text}`")),
        }
    }
}

impl TryFrom<String> for Status {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Status> for &'static str {
    fn from(status: Status) -> Self {
        status.as_str()
    }
}
