//! The worker's way to the judging engine, with each exercise version prepared once.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use selloi_content::{Bundles, Diagnostic};
use selloi_feedback::{Annotation, Command, Feedback};
use selloi_judge::{Engine, ExternalJudge, Prepared, Submission};
use selloi_store::{Job, Version};

/// Prepared exercises hold their files, so only those used most recently stay in memory.
const PREPARED_KEPT: usize = 256;

/// Blocks until something that goes on after the verdict has ended.
pub type Afterwards<T> = Box<dyn FnOnce() -> T + Send + Sync>;

pub struct Outcome {
    pub feedback: Feedback,
    pub judge_version: Option<String>,
    pub preparing: Duration,
    pub running: Duration,
    pub late_notes: Option<Afterwards<Vec<Annotation>>>,
    pub cleaning: Option<Afterwards<Duration>>,
}

impl From<Feedback> for Outcome {
    fn from(feedback: Feedback) -> Self {
        let (preparing, running) = Default::default();
        Self { feedback, judge_version: None, preparing, running, late_notes: None, cleaning: None }
    }
}

/// Something that judging needs is away, and may come back.
#[derive(Debug)]
pub struct Unavailable(pub String);

pub trait Judging: Send + Sync {
    /// Blocks, and reports the feedback as it grows.
    fn judge(&self, job: &Job, report: &mut dyn FnMut(&Command)) -> Result<Outcome, Unavailable>;
}

#[derive(Debug, thiserror::Error)]
pub enum NotPrepared {
    #[error(transparent)]
    Broken(#[from] Diagnostic),
    #[error("{0}")]
    Unavailable(String),
}

/// Locked while it is being filled, so that a class that hands in at once prepares only once.
type Entry = Arc<Mutex<Option<Arc<Prepared>>>>;

pub struct Judges {
    pub(crate) engine: Engine,
    bundles: Arc<Bundles>,
    prepared: Mutex<HashMap<i64, (Instant, Entry)>>,
}

impl Judges {
    pub fn new(engine: Engine, bundles: Arc<Bundles>) -> Arc<Self> {
        Arc::new(Self { engine, bundles, prepared: Mutex::default() })
    }

    /// Installs what this version needs and starts its sandboxes. Blocks.
    pub fn warm(&self, version: &Version) -> Result<(), String> {
        match self.prepared(version) {
            Ok(prepared) => self.engine.warm(&prepared).map_err(|error| error.to_string()),
            // It is as broken on any other machine, and its hand-ins say so.
            Err(NotPrepared::Broken(_)) => Ok(()),
            Err(NotPrepared::Unavailable(cause)) => Err(cause),
        }
    }

    pub(crate) fn prepared(&self, version: &Version) -> Result<Arc<Prepared>, NotPrepared> {
        let entry = self.entry(version.id);
        let mut entry = entry.lock().unwrap_or_else(PoisonError::into_inner);
        match &*entry {
            Some(prepared) => Ok(prepared.clone()),
            None => Ok(entry.insert(Arc::new(self.prepare(version)?)).clone()),
        }
    }

    fn entry(&self, version_id: i64) -> Entry {
        let mut entries = self.prepared.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.remove(&version_id).map(|(_, entry)| entry).unwrap_or_default();
        if entries.len() >= PREPARED_KEPT {
            let oldest = entries.values().map(|(used, _)| *used).min();
            entries.retain(|_, (used, _)| Some(*used) != oldest);
        }
        entries.insert(version_id, (Instant::now(), entry.clone()));
        entry
    }

    fn prepare(&self, version: &Version) -> Result<Prepared, NotPrepared> {
        let (bundle, folder) = self.unpacked(&version.bundle)?;
        let mut judge = None;
        if let Some(hash) = &version.judge_bundle {
            let (bundle, folder) = self.unpacked(hash)?;
            judge = Some(ExternalJudge::unpacked(&folder, bundle)?);
        }
        let prepared =
            self.bundles.exercise(&bundle).and_then(|it| selloi_judge::prepare_with(&it, judge.as_ref()));
        Ok(prepared.map_err(|problem| problem.relative_to(&folder))?)
    }

    fn unpacked(&self, hash: &str) -> Result<(selloi_content::Version, PathBuf), NotPrepared> {
        let never_opened =
            |_| Diagnostic::new("config.json", "the exercise does not open: see its repository's problems");
        let bundle = hash.parse().map_err(never_opened)?;
        let folder = self.bundles.folder(&bundle).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::InvalidData => NotPrepared::Broken(Diagnostic::new(hash, error)),
            _ => NotPrepared::Unavailable(error.to_string()),
        })?;
        Ok((bundle, folder))
    }
}

impl Judging for Judges {
    fn judge(&self, job: &Job, report: &mut dyn FnMut(&Command)) -> Result<Outcome, Unavailable> {
        let started = Instant::now();
        let prepared = match self.prepared(&job.version) {
            Ok(prepared) => prepared,
            Err(NotPrepared::Broken(problem)) => return Ok(selloi_judge::broken(&problem, job.locale).into()),
            Err(NotPrepared::Unavailable(cause)) => return Err(Unavailable(cause)),
        };
        let opening = started.elapsed();
        let submission = Submission {
            code: job.code.clone(),
            language: job.language.clone(),
            locale: job.locale,
            background: job.background,
        };
        let (judged, cleanup) =
            selloi_sandbox::with_cleanup(|| self.engine.judge(&prepared, &submission, report));
        Ok(Outcome {
            judge_version: job.version.judge_bundle.clone(),
            preparing: opening + judged.preparing,
            running: judged.running,
            late_notes: judged.late_notes.map(|notes| afterwards(notes, |notes| notes.wait())),
            cleaning: Some(afterwards(cleanup, |cleanup| cleanup.wait())),
            ..Outcome::from(judged.feedback)
        })
    }
}

fn afterwards<P: Send + 'static, T: 'static>(pending: P, wait: fn(P) -> T) -> Afterwards<T> {
    // The lock only makes it `Sync`.
    let pending = Mutex::new(pending);
    Box::new(move || wait(pending.into_inner().unwrap_or_else(PoisonError::into_inner)))
}
