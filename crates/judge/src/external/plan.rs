//! A judge, and an exercise together with its judge.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use selloi_content::{Bundle, Diagnostic, Exercise, Version, merge, read_judge_config};
use serde_json::{Map, Value};
use tempfile::TempDir;

use crate::Error;

/// Dodona's defaults.
const TIME_LIMIT_SECONDS: u64 = 42;
const MEMORY_LIMIT: u64 = 100_000_000;

/// One version of a judge's repository. Cheap to clone.
#[derive(Clone)]
pub struct ExternalJudge {
    pub(super) files: Arc<Files>,
    version: Version,
    /// Its `config.json` over Dodona's defaults.
    config: Map<String, Value>,
}

pub(super) enum Files {
    Packed(Bundle),
    Unpacked(PathBuf),
}

impl ExternalJudge {
    /// Reads the judge in a folder as a sync would.
    pub fn open(folder: &Path) -> Result<Self, Diagnostic> {
        let bundle = Bundle::of_judge(folder)?;
        Self::new(folder, bundle.version, Files::Packed(bundle))
    }

    /// The judge in an unpacked bundle, which is mounted where it lies.
    pub fn unpacked(folder: &Path, version: Version) -> Result<Self, Diagnostic> {
        Self::new(folder, version, Files::Unpacked(folder.into()))
    }

    fn new(folder: &Path, version: Version, files: Files) -> Result<Self, Diagnostic> {
        let mut config = defaults();
        merge_set(&mut config, read_judge_config(folder)?);
        Ok(Self { files: Arc::new(files), version, config })
    }

    pub fn version(&self) -> Version {
        self.version
    }

    /// The bundle, if it was read with [`Self::open`].
    pub fn bundle(&self) -> Option<&Bundle> {
        match &*self.files {
            Files::Packed(bundle) => Some(bundle),
            Files::Unpacked(_) => None,
        }
    }

    /// For exercises that set none.
    pub fn memory_limit(&self) -> u64 {
        number(&self.config, "memory_limit") as u64
    }

    pub(super) fn unpack(&self, into: &Path) -> Result<(), Error> {
        Ok(match &*self.files {
            Files::Packed(bundle) => bundle.unpack(into),
            Files::Unpacked(folder) => Bundle::of_judge(folder)?.unpack(into),
        }?)
    }
}

pub(crate) struct Plan {
    exercise: Exercise,
    /// `None` as long as nobody has added the judge that the exercise names.
    judge: Option<ExternalJudge>,
    pub(super) config: Map<String, Value>,
    copy: OnceLock<Result<TempDir, Diagnostic>>,
}

impl Plan {
    pub fn new(exercise: &Exercise, judge: Option<&ExternalJudge>) -> Self {
        let mut config = judge.map_or_else(defaults, |judge| judge.config.clone());
        merge_set(&mut config, exercise.config.evaluation.raw.clone());
        Self { exercise: exercise.clone(), judge: judge.cloned(), config, copy: OnceLock::new() }
    }

    pub fn memory_limit(&self) -> u64 {
        number(&self.config, "memory_limit") as u64
    }

    pub fn time_limit(&self) -> Duration {
        Duration::from_secs_f64(number(&self.config, "time_limit"))
    }

    pub(super) fn image(&self) -> Option<&str> {
        self.config.get("image")?.as_str()
    }

    /// As the teacher spelt it, since that is what Dodona passes on.
    pub(super) fn language(&self) -> Option<&str> {
        self.exercise.config.written_language()
    }

    pub(super) fn judge(&self) -> Result<&ExternalJudge, Error> {
        self.judge.as_ref().ok_or_else(|| {
            Error::Runtime(format!(
                "This exercise needs the judge '{}'. Add it with `selloi judges add URL`, or name its \
                 folder with --judge.",
                self.exercise.config.evaluation.handler
            ))
        })
    }

    /// The exercise's folder in a state to be mounted: without links, and without what is ignored.
    pub(super) fn folder(&self) -> Result<&Path, Diagnostic> {
        if self.exercise.is_bundled {
            return Ok(&self.exercise.folder);
        }
        let copy = self.copy.get_or_init(|| {
            let bundle = Bundle::of_exercise(&self.exercise)?;
            let copied = tempfile::tempdir().and_then(|copy| bundle.unpack(copy.path()).map(|()| copy));
            copied.map_err(|error| Diagnostic::new(&self.exercise.folder, format!("cannot copy it: {error}")))
        });
        copy.as_ref().map(TempDir::path).map_err(Clone::clone)
    }
}

fn defaults() -> Map<String, Value> {
    Map::from_iter([
        ("memory_limit".into(), MEMORY_LIMIT.into()),
        ("time_limit".into(), TIME_LIMIT_SECONDS.into()),
        ("network_enabled".into(), false.into()),
    ])
}

/// A `null` does not take away a limit.
fn merge_set(config: &mut Map<String, Value>, mut over: Map<String, Value>) {
    over.retain(|key, value| !(value.is_null() && config.contains_key(key)));
    merge(config, over);
}

/// Limits have a default, and were checked when their file was read.
fn number(config: &Map<String, Value>, key: &str) -> f64 {
    config.get(key).and_then(Value::as_f64).unwrap_or_default()
}
