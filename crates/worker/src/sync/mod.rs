//! Keeps exercises and judges current with their folders and git repositories.
//!
//! A sync first stores every bundle and then publishes them in one transaction, so whatever goes
//! wrong on the way, the previous versions keep serving.

mod git;
mod lease;
mod register;
mod source;
mod survey;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use selloi_content::{Bundles, Diagnostic, Handler, ScanOptions, Version};
use selloi_judge::ExternalJudge;
use selloi_store::{Repository, Store};

pub use register::Addition;
pub use source::Source;

use git::Checkout;
use source::Place;
use survey::Survey;

/// A replaced version stays this long, for pages and trial runs that are still reading it.
const GRACE: Duration = Duration::from_secs(3600);

/// Its text is fit for staff: it never holds a credential.
#[derive(Debug, thiserror::Error)]
pub enum SyncError {
    /// The request itself is wrong, and nothing was changed.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Git(String),
    #[error(transparent)]
    Content(#[from] Diagnostic),
    #[error(transparent)]
    Store(#[from] selloi_store::Error),
    #[error("cannot store the repository's files: {0}")]
    Files(#[from] io::Error),
    #[error("this process stalled, and another took over syncing")]
    Overtaken,
}

#[derive(Debug, Default)]
pub struct Synced {
    pub exercises: usize,
    pub problems: Vec<Diagnostic>,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Syncer {
    store: Store,
    bundles: Arc<Bundles>,
    pub(crate) data_folder: PathBuf,
    lanes: Arc<Mutex<HashMap<i64, Arc<Lane>>>>,
}

/// One repository's syncs go one after the other.
#[derive(Default)]
struct Lane {
    turn: tokio::sync::Mutex<survey::Memory>,
    /// Whether a sync in the background is already waiting for its turn.
    booked: AtomicBool,
}

impl Syncer {
    pub fn new(store: Store, bundles: Arc<Bundles>, data_folder: &Path) -> Self {
        Self { store, bundles, data_folder: data_folder.into(), lanes: Arc::default() }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Syncs now, and notes the outcome with the repository. It goes on if the caller stops waiting.
    pub async fn sync(&self, id: i64) -> Result<Synced, SyncError> {
        let (syncer, lane) = (self.clone(), self.lane(id));
        let sync = async move { syncer.sync_and_note(id, &mut *lane.turn.lock().await).await };
        tokio::spawn(sync).await.map_err(io::Error::other)?
    }

    /// Syncs in the background. However often it is asked, one sync runs and one waits.
    pub fn sync_soon(&self, id: i64) {
        let (syncer, lane) = (self.clone(), self.lane(id));
        if lane.booked.swap(true, Ordering::SeqCst) {
            return;
        }
        tokio::spawn(async move {
            let mut memory = lane.turn.lock().await;
            lane.booked.store(false, Ordering::SeqCst);
            match syncer.sync_and_note(id, &mut memory).await {
                Ok(synced) => tracing::info!(repository = id, problems = synced.problems.len(), "synced"),
                Err(error) => tracing::warn!(repository = id, %error, "cannot sync"),
            }
        });
    }

    /// Deletes the versions that nothing has needed for `grace`, and tells how many archives went.
    pub async fn collect(&self, grace: Duration) -> Result<usize, SyncError> {
        let collect = async {
            let needed = self.store.needed_bundles(grace).await?;
            let needed: HashSet<Version> = needed.iter().filter_map(|hash| hash.parse().ok()).collect();
            let bundles = self.bundles.clone();
            blocking(move || {
                let mut old = bundles.archives().list()?;
                old.retain(|version| !needed.contains(version));
                old.iter().try_for_each(|version| bundles.archives().remove(version))?;
                bundles.keep_unpacked(&needed)?;
                Ok(old.len())
            })
            .await
        };
        lease::in_turn(&self.store, collect).await
    }

    /// Collects old versions now and then, until it is dropped.
    pub async fn keep_tidy(self) {
        loop {
            tokio::time::sleep(GRACE / 4).await;
            if let Err(error) = self.collect(GRACE).await {
                tracing::warn!(%error, "cannot collect old versions");
            }
        }
    }

    fn checkout_folder(&self, id: i64) -> PathBuf {
        self.data_folder.join("checkouts").join(id.to_string())
    }

    fn lane(&self, id: i64) -> Arc<Lane> {
        self.lanes.lock().unwrap_or_else(PoisonError::into_inner).entry(id).or_default().clone()
    }

    async fn existing(&self, id: i64) -> Result<Repository, SyncError> {
        self.store
            .repository(id)
            .await?
            .ok_or_else(|| SyncError::Refused("there is no such repository".into()))
    }

    async fn sync_and_note(&self, id: i64, memory: &mut survey::Memory) -> Result<Synced, SyncError> {
        let synced = self.fetch_and_publish(&self.existing(id).await?, memory).await;
        if let Err(error) = &synced {
            self.store.note_failure(id, &error.to_string()).await?;
        }
        synced
    }

    async fn fetch_and_publish(
        &self,
        repository: &Repository,
        memory: &mut survey::Memory,
    ) -> Result<Synced, SyncError> {
        let (folder, revision, _checkout) = match Source::from_operator(&repository.source)?.place {
            Place::Folder(folder) => (folder, None, None),
            Place::Git(remote) => {
                let folder = self.checkout_folder(repository.id);
                let checkout = blocking(|| Ok(Checkout::open(folder)?)).await?;
                let revision =
                    checkout.update(&remote, &self.store.credentials(repository.id).await?).await?;
                (checkout.files(), Some(revision), Some(checkout))
            }
        };
        let publish = async {
            let synced = if repository.is_judge {
                self.publish_judge(repository, folder).await?
            } else {
                self.publish_exercises(repository, folder, revision.is_some(), memory).await?
            };
            let problems: Vec<_> = synced.problems.iter().map(Diagnostic::to_string).collect();
            self.store.note_synced(repository.id, revision.as_deref(), &problems).await?;
            Ok(synced)
        };
        lease::in_turn(&self.store, publish).await
    }

    async fn publish_judge(&self, repository: &Repository, folder: PathBuf) -> Result<Synced, SyncError> {
        let bundles = self.bundles.clone();
        let judge = blocking(move || {
            let judge = ExternalJudge::open(&folder).map_err(|problem| problem.relative_to(&folder))?;
            judge.bundle().into_iter().try_for_each(|bundle| bundles.store(bundle))?;
            Ok(judge)
        });
        let judge = judge.await?;
        let memory = judge.memory_limit().try_into().unwrap_or(i64::MAX);
        self.store.publish_judge(repository.id, &judge.version().to_string(), memory).await?;
        Ok(Synced::default())
    }

    async fn publish_exercises(
        &self,
        repository: &Repository,
        folder: PathBuf,
        is_root: bool,
        memory: &mut survey::Memory,
    ) -> Result<Synced, SyncError> {
        let known = self.store.exercises_of_repository(repository.id).await?;
        let known: Vec<_> = known.into_iter().map(|exercise| exercise.path).collect();
        let options =
            ScanOptions { default_handler: repository.default_judge.as_deref().map(Handler::named), is_root };
        let (bundles, mut lent) = (self.bundles.clone(), std::mem::take(memory));
        let survey = blocking(move || {
            let surveyed =
                Survey { bundles: &bundles, folder: &folder, options, known: &known }.run(&mut lent)?;
            Ok((surveyed, lent))
        });
        let ((found, problems), returned) = survey.await?;
        *memory = returned;
        self.store.publish(repository.id, &found).await?;
        if self.store.is_mirrored(repository.id).await? {
            self.store.mirror_as_course(repository).await?;
        }
        Ok(Synced { exercises: found.len(), problems })
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, SyncError> + Send + 'static,
) -> Result<T, SyncError> {
    tokio::task::spawn_blocking(work).await.map_err(io::Error::other)?
}
