use selloi_feedback::{Annotation, Severity};
use selloi_sandbox::{Mount, Program};
use serde::Deserialize;

use crate::{Error, Result, site};

#[derive(Deserialize)]
struct Output {
    comments: Vec<Comment>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Comment {
    line: u32,
    end_line: u32,
    column: u32,
    end_column: u32,
    level: String,
    code: u32,
    message: String,
}

pub fn program(toolchain: &[Mount]) -> Program {
    site::program(toolchain, &["shellcheck", "--format=json1", "--shell=bash", "-"], &[])
}

pub fn notes(output: &[u8]) -> Result<Vec<Annotation>> {
    let Output { comments } = serde_json::from_slice(output)
        .map_err(|error| Error::Runtime(format!("ShellCheck's output: {error}")))?;
    let note = |comment: Comment| Annotation {
        severity: match &*comment.level {
            "error" => Severity::Error,
            "warning" => Severity::Warning,
            _ => Severity::Info,
        },
        external_url: Some(format!("https://www.shellcheck.net/wiki/SC{}", comment.code)),
        text: comment.message,
        ..crate::lint::spanning((comment.line, comment.column), (comment.end_line, comment.end_column))
    };
    Ok(comments.into_iter().map(note).collect())
}
