//! Turning a folder of exercises into bundles, and publishing them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use selloi_content::{Bundle, Bundles, Diagnostic, Exercise, Kind};
use selloi_store::{Found, Store};

#[derive(Debug, thiserror::Error)]
pub enum SyncError {
    #[error(transparent)]
    Store(#[from] selloi_store::Error),
    #[error("cannot store a bundle: {0}")]
    Bundle(#[from] io::Error),
}

#[derive(Debug, Default)]
pub struct Synced {
    pub exercises: usize,
    pub problems: Vec<Diagnostic>,
}

/// One broken exercise stops no other, and keeps its last good version.
pub async fn sync_folder(
    store: &Store,
    bundles: &Arc<Bundles>,
    repository_id: i64,
    folder: &Path,
) -> Result<Synced, SyncError> {
    let known = store.exercises_of_repository(repository_id).await?;
    let known: Vec<String> = known.into_iter().map(|exercise| exercise.path).collect();
    let (bundles, folder) = (bundles.clone(), folder.to_owned());
    let survey = tokio::task::spawn_blocking(move || survey(&bundles, &folder, &known));
    let (found, problems) = survey.await.map_err(io::Error::other)??;
    store.publish(repository_id, &found).await?;
    Ok(Synced { exercises: found.len(), problems })
}

fn survey(bundles: &Bundles, folder: &Path, known: &[String]) -> io::Result<(Vec<Found>, Vec<Diagnostic>)> {
    let scan = selloi_content::scan(folder);
    let mut problems: Vec<_> = scan.problems.into_iter().map(|problem| problem.relative_to(folder)).collect();
    let mut found = Vec::new();
    let closed: Vec<(PathBuf, String)> =
        scan.broken.into_iter().zip(problems.iter().map(Diagnostic::to_string)).collect();
    for exercise in &scan.exercises {
        let (mut examined, problem) = examine(bundles, exercise)?;
        let problem = problem.map(|problem| problem.relative_to(folder));
        examined.problem = problem.as_ref().map(Diagnostic::to_string);
        problems.extend(problem);
        found.push(examined);
    }
    // What lies in a folder that does not open is broken, not removed.
    for (position, path) in known.iter().enumerate() {
        if let Some((_, problem)) = closed.iter().find(|(closed, _)| Path::new(path).starts_with(closed)) {
            let (name_en, name_nl, problem) = (path.clone(), path.clone(), Some(problem.clone()));
            let broken = Found { path: path.clone(), name_en, name_nl, problem, ..Found::default() };
            found.insert(position.min(found.len()), broken);
        }
    }
    Ok((found, problems))
}

fn examine(bundles: &Bundles, exercise: &Exercise) -> io::Result<(Found, Option<Diagnostic>)> {
    let mut found = Found {
        path: exercise.path.to_string_lossy().into_owned(),
        token: exercise.config.token.clone(),
        reading: exercise.config.kind == Kind::Reading,
        name_en: exercise.name("en"),
        name_nl: exercise.name("nl"),
        judge: exercise.config.evaluation.handler.name().into(),
        languages: exercise.config.programming_language.iter().cloned().collect(),
        ..Found::default()
    };
    let bundle = match Bundle::of_exercise(exercise) {
        Ok(bundle) => bundle,
        Err(problem) => return Ok((found, Some(problem))),
    };
    bundles.store(&bundle)?;
    found.bundle = bundle.version.to_string();
    if found.reading {
        return Ok((Found { sound: true, ..found }, None));
    }
    let prepared = match selloi_judge::prepare(exercise) {
        Ok(prepared) => prepared,
        Err(problem) => return Ok((found, Some(problem))),
    };
    if !prepared.languages().is_empty() {
        found.languages = prepared.languages().into_iter().map(String::from).collect();
    }
    found.memory = prepared.memory_limit().try_into().unwrap_or(i64::MAX);
    found.sound = !prepared.is_empty();
    let untested =
        || prepared.is_empty().then(|| Diagnostic::new(&exercise.folder, "this exercise has no tests"));
    Ok((found, prepared.warnings().first().cloned().or_else(untested)))
}
