//! A teacher's mistake, with the place to look.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const MAX_TEXT_BYTES: u64 = 32 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub file: PathBuf,
    /// Counted from 1.
    pub line: Option<usize>,
    pub message: String,
}

impl Diagnostic {
    pub fn new(file: impl Into<PathBuf>, message: impl ToString) -> Self {
        Self { file: file.into(), line: None, message: message.to_string() }
    }

    #[must_use]
    pub fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Names the file as seen from `folder`, if it lies there.
    #[must_use]
    pub fn relative_to(mut self, folder: &Path) -> Self {
        if let Ok(relative) = self.file.strip_prefix(folder) {
            self.file = if relative.as_os_str().is_empty() { ".".into() } else { relative.into() };
        }
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "{}:{line}: {}", self.file.display(), self.message),
            None => write!(out, "{}: {}", self.file.display(), self.message),
        }
    }
}

impl std::error::Error for Diagnostic {}

/// Reads UTF-8 text, without its byte order mark and with CRLF and CR as LF.
pub fn read_text(file: &Path) -> Result<String, Diagnostic> {
    let mut bytes = Vec::new();
    std::fs::File::open(file)
        .and_then(|opened| opened.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Diagnostic::new(file, error))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(Diagnostic::new(file, format!("the file is larger than {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    match std::str::from_utf8(&bytes) {
        Ok(text) => {
            Ok(text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n"))
        }
        Err(error) => Err(Diagnostic::new(file, "this is not UTF-8 text: save the file as UTF-8")
            .at(line_after(&bytes[..error.valid_up_to()]))),
    }
}

/// The number of the line on which `before` ends.
pub(crate) fn line_after(before: &[u8]) -> usize {
    before.split(|&byte| byte == b'\n').count()
}
