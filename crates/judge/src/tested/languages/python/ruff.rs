use selloi_feedback::{Annotation, Severity};
use selloi_sandbox::{Mount, Program};
use serde::Deserialize;

use crate::{Error, Result, site};

/// Likely mistakes and plainly simpler ways, for beginners. Nothing on layout, names or imports with `*`.
const RULES: &str = "F,E711,E712,E713,E714,E722,W605,A001,A002,B002,B006,B012,B015,B016,B018,B020,B025,B033,\
                     PLE,PLR0124,PLR0133,PLR1714,PLR5501,PLW0120,PLW0127,PLW0604,SIM103,SIM201,SIM202,SIM208";
const IGNORED: &str = "F403,F405,F541";

#[derive(Deserialize)]
struct Finding {
    code: Option<String>,
    message: String,
    location: Place,
    end_location: Place,
    url: Option<String>,
}

#[derive(Deserialize)]
struct Place {
    row: u32,
    column: u32,
}

pub fn program(toolchain: &[Mount]) -> Program {
    let arguments = [
        ["ruff", "check", "--isolated", "--no-cache", "--exit-zero", "--output-format=json"],
        ["--target-version=py312", "--select", RULES, "--ignore", IGNORED, "-"],
    ];
    site::program(toolchain, arguments.as_flattened(), &[("RAYON_NUM_THREADS", "1")])
}

pub fn notes(output: &[u8]) -> Result<Vec<Annotation>> {
    let findings: Vec<Finding> =
        serde_json::from_slice(output).map_err(|error| Error::Runtime(format!("Ruff's output: {error}")))?;
    let notes = findings.into_iter().filter_map(
        |Finding { code, message, location: start, end_location: end, url }| {
            // Python itself reports syntax errors, which have no rule's code.
            let code = code.filter(|code| code.ends_with(|c: char| c.is_ascii_digit()))?;
            let is_mistake = ["F", "B", "PLE"].iter().any(|family| code.starts_with(family));
            Some(Annotation {
                row: start.row.saturating_sub(1),
                rows: Some(end.row.saturating_sub(start.row) + 1),
                column: Some(start.column.saturating_sub(1)),
                columns: (start.row == end.row).then(|| end.column.saturating_sub(start.column)),
                text: message,
                severity: if is_mistake { Severity::Warning } else { Severity::Info },
                external_url: url,
            })
        },
    );
    Ok(notes.collect())
}
