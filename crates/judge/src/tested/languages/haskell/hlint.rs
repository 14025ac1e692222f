use std::path::Path;

use selloi_feedback::{Annotation, Severity};
use selloi_sandbox::Program;
use serde::Deserialize;

use crate::lint::spanning;
use crate::{Error, Result};

/// conda-forge has no HLint, but a sandbox sees the host's `/usr`.
const PLACES: [&str; 2] = ["/usr/local/bin/hlint", "/usr/bin/hlint"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Idea {
    severity: String,
    hint: String,
    start_line: u32,
    start_column: u32,
    end_line: u32,
    end_column: u32,
    to: Option<String>,
}

pub fn program() -> Option<Program> {
    let hlint = PLACES.into_iter().find(|place| Path::new(place).is_file())?;
    Some(Program::new([hlint, "--json", "-"]))
}

pub fn notes(output: &[u8]) -> Result<Vec<Annotation>> {
    let ideas: Vec<Idea> =
        serde_json::from_slice(output).map_err(|error| Error::Runtime(format!("HLint's output: {error}")))?;
    // The compiler reports what does not parse.
    let ideas = ideas.into_iter().filter(|idea| !idea.hint.starts_with("Parse error"));
    let note = |idea: Idea| Annotation {
        severity: if idea.severity == "Suggestion" { Severity::Info } else { Severity::Warning },
        text: match idea.to.filter(|to| !to.is_empty()) {
            Some(to) => format!("{}: {to}", idea.hint),
            None => idea.hint,
        },
        ..spanning((idea.start_line, idea.start_column), (idea.end_line, idea.end_column))
    };
    Ok(ideas.map(note).collect())
}
