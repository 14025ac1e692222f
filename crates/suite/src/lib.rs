//! TESTed's suite formats, read into one model, and how values and text compare. No I/O.

mod compare;
mod document;
mod dsl;
mod expression;
mod model;
mod needs;
mod oracles;
mod plan;
pub mod python;
mod resources;
mod value;

pub use compare::{TextRules, output_text, same_value};
pub use expression::{Argument, Call, CallKind, Declared, Expression, Statement};
pub use model::*;
pub use needs::{Construct, Needs, Shape};
pub use resources::Resources;
pub use value::{Data, Kind, Value, python_float};

/// How deeply a document, an expression or a value may nest. Python's own parser stops here too.
pub const MAX_DEPTH: usize = 200;
/// The size of a suite, before and after its aliases are expanded.
pub const MAX_BYTES: usize = 32 << 20;

/// A teacher's mistake in a suite.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Fault {
    pub line: usize,
    pub message: String,
}

type Result<T, E = Fault> = std::result::Result<T, E>;

impl Suite {
    /// Reads the YAML form.
    pub fn from_yaml(text: &str, resources: Resources) -> Result<Suite> {
        dsl::suite(&document::yaml(within_size(text)?)?, resources)
    }

    /// Reads the JSON form.
    pub fn from_json(text: &str, resources: Resources) -> Result<Suite> {
        plan::suite(&document::json(within_size(text)?)?, resources)
    }
}

fn within_size(text: &str) -> Result<&str> {
    if text.len() > MAX_BYTES {
        return Err(Fault { line: 1, message: format!("the suite is larger than {} MiB", MAX_BYTES >> 20) });
    }
    Ok(text)
}
