//! A folder that is served as a course, whose edits show without a restart.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use selloi_content::{Bundles, Diagnostic};
use selloi_store::{Repository, Store};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::{SyncError, sync_folder};

/// An editor or git writes several files in a row. Wait until they have finished.
const SETTLING: Duration = Duration::from_millis(100);
/// How often to look where the system cannot tell of changes, or after a sync has failed.
const RETRY: Duration = Duration::from_secs(10);

pub struct Served {
    store: Store,
    bundles: Arc<Bundles>,
    repository: Repository,
    folder: PathBuf,
    changed: Arc<Notify>,
    watcher: Option<RecommendedWatcher>,
    reported: Vec<String>,
}

impl Served {
    /// Returns once the exercises of `folder`, a canonical path, are listed.
    pub async fn open(
        store: Store,
        bundles: Arc<Bundles>,
        name: &str,
        folder: PathBuf,
    ) -> Result<Self, SyncError> {
        let repository = store.ensure_repository(name, &folder.to_string_lossy()).await?;
        let changed = Arc::new(Notify::new());
        // Watch first, so that no edit falls between the sync and the watch.
        let watcher = watch(&folder, changed.clone())
            .inspect_err(
                |error| tracing::warn!(%error, "cannot watch {}: edits will show late", folder.display()),
            )
            .ok();
        let mut served = Self { store, bundles, repository, folder, changed, watcher, reported: Vec::new() };
        served.sync().await?;
        Ok(served)
    }

    /// Syncs after every edit, until it is dropped.
    pub async fn follow(mut self) {
        let mut failed = false;
        loop {
            if self.watcher.is_some() && !failed {
                self.changed.notified().await;
            } else {
                sleep(RETRY).await;
            }
            let settled = async { while timeout(SETTLING, self.changed.notified()).await.is_ok() {} };
            let _ = timeout(SETTLING * 20, settled).await;
            let synced = self.sync().await;
            failed = synced
                .inspect_err(|error| tracing::warn!(%error, "cannot sync {}", self.folder.display()))
                .is_err();
        }
    }

    async fn sync(&mut self) -> Result<(), SyncError> {
        let synced = sync_folder(&self.store, &self.bundles, self.repository.id, &self.folder).await?;
        self.store.mirror_as_course(&self.repository).await?;
        let problems: Vec<String> = synced.problems.iter().map(Diagnostic::to_string).collect();
        for problem in problems.iter().filter(|problem| !self.reported.contains(problem)) {
            tracing::warn!("{problem}");
        }
        self.reported = problems;
        tracing::info!(exercises = synced.exercises, "serving {}", self.folder.display());
        Ok(())
    }
}

fn watch(folder: &Path, changed: Arc<Notify>) -> notify::Result<RecommendedWatcher> {
    let top = folder.to_owned();
    let in_git = move |path: &PathBuf| path.strip_prefix(&top).is_ok_and(|path| path.starts_with(".git"));
    let on_event = move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| !event.paths.is_empty() && event.paths.iter().all(&in_git)) {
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
