//! A repository that is served as a course. Edits to a folder show without a restart.

use std::path::Path;
use std::time::Duration;

use selloi_content::Diagnostic;
use selloi_store::Repository;

use crate::edits::is_in_hidden_folder;
use crate::{Edits, Source, SyncError, Syncer};

const RETRY: Duration = Duration::from_secs(10);

pub struct Served {
    syncer: Syncer,
    repository: Repository,
    /// Only for a folder.
    edits: Option<Edits>,
    reported: Vec<String>,
}

impl Served {
    /// Returns once the exercises are listed. If they cannot be synced, those from last time will do.
    pub async fn open(syncer: Syncer, name: &str, source: Source) -> Result<Self, SyncError> {
        let mut edits = None;
        if let Some(folder) = source.folder() {
            refuse_data_within(folder, &syncer.data_folder.canonicalize()?)?;
            // Watch first, so that no edit falls between the sync and the watch.
            edits = Some(Edits::watch(std::slice::from_ref(folder)));
        }
        let repository = syncer.find_or_add(name, source).await?;
        let mut served = Self { syncer, repository, edits, reported: Vec::new() };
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
        let Some(edits) = self.edits.take() else { return };
        loop {
            edits.next().await;
            // Only an edit can mend a fault in the files.
            while self.sync().await.is_err_and(|error| !matches!(error, SyncError::Content(_))) {
                let _ = tokio::time::timeout(RETRY, edits.next()).await;
            }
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
