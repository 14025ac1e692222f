//! An exercise's sample solutions, for `selloi check` and for the repository's page.

use std::path::{Path, PathBuf};

use selloi_content::{Exercise, Handler};
use selloi_judge::language_of_extension;

/// Solution folders also hold notes and data. Only an external judge's files cannot be told from those.
pub fn files(exercise: &Exercise) -> Vec<PathBuf> {
    let is_code = |file: &PathBuf| {
        let language = file.extension().map(|extension| extension.to_str().and_then(language_of_extension));
        matches!(exercise.config.evaluation.handler, Handler::External(_)) || language != Some(None)
    };
    exercise.solutions().into_iter().filter(is_code).collect()
}

pub fn must_fail(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("wrong"))
}
