//! Turns a folder of exercises into stored bundles, and says what there is to publish.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use selloi_content::{Bundle, Bundles, Diagnostic, Exercise, Kind, ScanOptions, Version};
use selloi_store::Found;

use super::SyncError;

/// What earlier surveys made of each exercise, so that an edit costs the parsing of one suite.
pub(super) type Memory = HashMap<(PathBuf, Version), (Found, Option<Diagnostic>)>;

pub(super) struct Survey<'a> {
    pub bundles: &'a Bundles,
    pub folder: &'a Path,
    pub options: ScanOptions,
    /// The paths of the exercises that are served now, in order.
    pub known: &'a [String],
}

impl Survey<'_> {
    /// One broken exercise stops no other. A fault in the repository as a whole is an error.
    pub fn run(&self, memory: &mut Memory) -> Result<(Vec<Found>, Vec<Diagnostic>), SyncError> {
        let scan = selloi_content::scan_with(self.folder, &self.options);
        let mut problems: Vec<_> = scan.problems.into_iter().map(|it| it.relative_to(self.folder)).collect();
        let closed: Vec<_> = scan.broken.into_iter().zip(problems.clone()).collect();
        if let Some((_, problem)) = closed.iter().find(|(folder, _)| folder.as_os_str().is_empty()) {
            return Err(problem.clone().into());
        }
        let mut earlier = std::mem::take(memory);
        let mut found = Vec::new();
        for exercise in &scan.exercises {
            let (examined, problem) = match Bundle::of_exercise(exercise) {
                Err(problem) => (outline(exercise), Some(problem)),
                Ok(bundle) => {
                    self.bundles.store(&bundle)?;
                    let key = (exercise.path.clone(), bundle.version);
                    let examined = earlier.remove(&key).unwrap_or_else(|| examine(exercise, &bundle));
                    memory.insert(key, examined.clone());
                    examined
                }
            };
            let problem = problem.map(|problem| problem.relative_to(self.folder));
            found.push(Found { problem: problem.as_ref().map(Diagnostic::to_string), ..examined });
            problems.extend(problem);
        }
        // What lies in a folder that does not open is broken, not removed.
        for (position, path) in self.known.iter().enumerate() {
            if let Some((_, problem)) = closed.iter().find(|(closed, _)| Path::new(path).starts_with(closed))
            {
                let (name_en, name_nl, problem) = (path.clone(), path.clone(), Some(problem.to_string()));
                let broken = Found { path: path.clone(), name_en, name_nl, problem, ..Found::default() };
                found.insert(position.min(found.len()), broken);
            }
        }
        Ok((found, problems))
    }
}

fn outline(exercise: &Exercise) -> Found {
    Found {
        path: exercise.path.to_string_lossy().into_owned(),
        token: exercise.config.token.clone(),
        reading: exercise.config.kind == Kind::Reading,
        name_en: exercise.name("en"),
        name_nl: exercise.name("nl"),
        judge: exercise.config.evaluation.handler.name().into(),
        languages: exercise.config.programming_language.iter().cloned().collect(),
        ..Found::default()
    }
}

fn examine(exercise: &Exercise, bundle: &Bundle) -> (Found, Option<Diagnostic>) {
    let mut found = Found { bundle: bundle.version.to_string(), ..outline(exercise) };
    let unreadable = || {
        let languages = exercise.description_languages();
        languages
            .iter()
            .find_map(|language| exercise.description(language).and(exercise.boilerplate(language)).err())
    };
    if found.reading {
        return (Found { sound: true, ..found }, unreadable());
    }
    let prepared = match selloi_judge::prepare(exercise) {
        Ok(prepared) => prepared,
        Err(problem) => return (found, Some(problem)),
    };
    if !prepared.languages().is_empty() {
        found.languages = prepared.languages().into_iter().map(String::from).collect();
    }
    found.memory = prepared.memory_limit().try_into().unwrap_or(i64::MAX);
    found.sound = !prepared.is_empty();
    let untested =
        || prepared.is_empty().then(|| Diagnostic::new(&exercise.folder, "this exercise has no tests"));
    (found, prepared.warnings().first().cloned().or_else(untested).or_else(unreadable))
}
