use selloi_feedback::{Annotation, Severity};
use selloi_sandbox::{Mount, Program};

use crate::site;

/// Cppcheck reads only regular files.
const COMMAND: &str = "cat > code && exec cppcheck \"$@\" code 2>&1";

pub fn program(toolchain: &[Mount], language: &str) -> Program {
    let language = format!("--language={language}");
    let template = "--template={line}\\t{column}\\t{severity}\\t{id}\\t{message}";
    let arguments =
        ["/bin/sh", "-c", COMMAND, "sh", "--quiet", "--enable=style,warning", template, &language];
    site::program(toolchain, &arguments, &[])
}

pub fn notes(output: &[u8]) -> Vec<Annotation> {
    String::from_utf8_lossy(output).lines().filter_map(note).collect()
}

fn note(line: &str) -> Option<Annotation> {
    let [row, column, severity, id, text] = line.splitn(5, '\t').collect::<Vec<_>>().try_into().ok()?;
    let severity = match (severity, id) {
        // The compiler reports what does not parse.
        ("information", _) | (_, "syntaxError" | "unknownMacro" | "internalAstError") => return None,
        ("error", _) => Severity::Error,
        ("warning", _) => Severity::Warning,
        _ => Severity::Info,
    };
    Some(Annotation {
        row: row.parse::<u32>().ok()?.checked_sub(1)?,
        column: column.parse::<u32>().ok()?.checked_sub(1),
        text: text.into(),
        severity,
        ..Annotation::default()
    })
}
