//! A repository that is served as a course. Edits to a folder show without a restart.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use selloi_content::Diagnostic;
use selloi_store::Repository;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::{Source, SyncError, Syncer};

/// An editor or git writes several files in a row. Wait until they have finished.
const SETTLING: Duration = Duration::from_millis(100);
/// How often to look where the system cannot tell of changes, or after a sync has failed.
const RETRY: Duration = Duration::from_secs(10);

pub struct Served {
    syncer: Syncer,
    repository: Repository,
    is_folder: bool,
    changed: Arc<Notify>,
    watcher: Option<RecommendedWatcher>,
    reported: Vec<String>,
}

impl Served {
    /// Returns once the exercises are listed. If they cannot be synced, those from last time will do.
    pub async fn open(syncer: Syncer, name: &str, source: Source) -> Result<Self, SyncError> {
        let changed = Arc::new(Notify::new());
        let mut watcher = None;
        if let Some(folder) = source.folder() {
            refuse_data_within(folder, &syncer.data_folder.canonicalize()?)?;
            // Watch first, so that no edit falls between the sync and the watch.
            watcher = watch(folder, changed.clone())
                .inspect_err(|error| tracing::warn!(%error, "cannot watch {source}: edits will show late"))
                .ok();
        }
        let is_folder = source.folder().is_some();
        let repository = syncer.find_or_add(name, source).await?;
        let mut served = Self { syncer, repository, is_folder, changed, watcher, reported: Vec::new() };
        if let Err(error) = served.sync().await
            && served.repository.synced_at.is_none()
        {
            let key = served.repository.public_key.map(|key| format!("\nThe deploy key is:\n{key}"));
            return Err(SyncError::Refused(format!("{error}{}", key.unwrap_or_default())));
        }
        served.syncer.store().mirror_as_course(&served.repository).await?;
        Ok(served)
    }

    /// Syncs a folder after every edit, until it is dropped. A git repository has its webhook for that.
    pub async fn follow(mut self) {
        let mut failed = false;
        while self.is_folder {
            if self.watcher.is_some() && !failed {
                self.changed.notified().await;
            } else {
                sleep(RETRY).await;
            }
            let settled = async { while timeout(SETTLING, self.changed.notified()).await.is_ok() {} };
            let _ = timeout(SETTLING * 20, settled).await;
            // Only an edit can mend a fault in the files.
            failed = self.sync().await.is_err_and(|error| !matches!(error, SyncError::Content(_)));
        }
    }

    async fn sync(&mut self) -> Result<(), SyncError> {
        let source = &self.repository.source;
        let synced = self.syncer.sync(self.repository.id).await;
        let synced = synced.inspect_err(|error| tracing::warn!(%error, "cannot sync {source}"))?;
        let mut problems: Vec<String> = synced.problems.iter().map(Diagnostic::to_string).collect();
        for judge in self.syncer.store().missing_judges(self.repository.id).await? {
            problems
                .push(format!("some exercises need the judge '{judge}': add it with `selloi judges add`"));
        }
        for problem in problems.iter().filter(|problem| !self.reported.contains(problem)) {
            tracing::warn!("{problem}");
        }
        self.reported = problems;
        tracing::info!(exercises = synced.exercises, "serving {source}");
        Ok(())
    }
}

/// Scans would find the unpacked exercises there, and each sync would cause the next.
fn refuse_data_within(folder: &Path, data: &Path) -> Result<(), SyncError> {
    if data.strip_prefix(folder).is_ok_and(|below| !is_in_hidden_folder(&below.join("selloi.db"))) {
        let cause = "the data folder lies within it: choose another, or one whose name starts with a dot";
        return Err(SyncError::Refused(cause.into()));
    }
    Ok(())
}

fn is_in_hidden_folder(relative: &Path) -> bool {
    relative.parent().into_iter().flatten().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

fn watch(folder: &Path, changed: Arc<Notify>) -> notify::Result<RecommendedWatcher> {
    let top = folder.to_owned();
    let hidden = move |path: &PathBuf| path.strip_prefix(&top).is_ok_and(is_in_hidden_folder);
    let on_event = move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| !event.paths.is_empty() && event.paths.iter().all(&hidden)) {
            changed.notify_one();
        }
    };
    // Not reads, or each sync would cause the next.
    let edits = EventKindMask::CORE;
    let config = notify::Config::default().with_event_kinds(edits).with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(on_event, config)?;
    watcher.watch(folder, RecursiveMode::Recursive)?;
    Ok(watcher)
}
