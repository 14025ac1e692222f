//! Tells when files in some folders have been saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

/// An editor or git writes several files in a row. Wait until they have finished.
const SETTLING: Duration = Duration::from_millis(100);
/// How often to look where the system cannot tell of changes.
const POLL: Duration = Duration::from_secs(10);

pub struct Edits {
    changed: Arc<Notify>,
    watcher: Option<RecommendedWatcher>,
}

impl Edits {
    /// The paths must be canonical. What happens in hidden folders, such as `.git`, does not count.
    pub fn watch(folders: &[PathBuf]) -> Self {
        let changed = Arc::new(Notify::new());
        let watcher = watch(folders, changed.clone())
            .inspect_err(|error| tracing::warn!(%error, "cannot watch {folders:?}: edits will show late"));
        Self { changed, watcher: watcher.ok() }
    }

    /// Returns when something may have changed since the last call.
    pub async fn next(&self) {
        if self.watcher.is_none() {
            return sleep(POLL).await;
        }
        self.changed.notified().await;
        let settled = async { while timeout(SETTLING, self.changed.notified()).await.is_ok() {} };
        let _ = timeout(SETTLING * 20, settled).await;
    }
}

pub(crate) fn is_in_hidden_folder(relative: &Path) -> bool {
    relative.parent().into_iter().flatten().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

fn watch(folders: &[PathBuf], changed: Arc<Notify>) -> notify::Result<RecommendedWatcher> {
    let tops = folders.to_owned();
    let hidden =
        move |path: &PathBuf| tops.iter().any(|top| path.strip_prefix(top).is_ok_and(is_in_hidden_folder));
    let on_event = move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| !event.paths.is_empty() && event.paths.iter().all(&hidden)) {
            changed.notify_one();
        }
    };
    // Not reads, or each look at the files would cause the next.
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(on_event, config)?;
    folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
    Ok(watcher)
}
