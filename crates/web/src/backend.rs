//! What the pages need from the side that holds files and sandboxes.

pub use futures_util::future::BoxFuture;
use selloi_feedback::{Locale, Status};
use selloi_store::{Repository, Sample, Version};

/// The text of an error is fit for staff.
pub trait Backend: Send + Sync {
    /// The exercise as it is in that version.
    fn files(&self, version: Version) -> BoxFuture<'_, Result<selloi_content::Exercise, String>>;

    fn try_out(&self, run: TryOut) -> BoxFuture<'_, Result<TriedOut, NotTried>>;

    fn samples(&self, version: Version) -> BoxFuture<'_, Result<Vec<Sample>, String>>;

    /// Does not sync it yet.
    fn add_repository(&self, new: NewSource) -> BoxFuture<'_, Result<Repository, String>>;

    /// An empty token takes the old one away.
    fn set_token(&self, repository_id: i64, token: String) -> BoxFuture<'_, Result<(), String>>;

    fn remove_repository(&self, repository_id: i64) -> BoxFuture<'_, Result<(), String>>;

    /// The outcome is also stored with the repository.
    fn sync(&self, repository_id: i64) -> BoxFuture<'_, Result<(), String>>;

    /// Syncs a repository in the background.
    fn sync_soon(&self, repository_id: i64);
}

/// A repository as a teacher's form gives it: an empty field was left out.
pub struct NewSource {
    pub url: String,
    pub name: String,
    pub token: String,
    pub default_judge: String,
    pub is_judge: bool,
    pub owner_id: i64,
}

/// A run on the student's own input, which is no hand-in.
#[derive(Debug)]
pub struct TryOut {
    pub user_id: i64,
    pub version: Version,
    pub code: String,
    pub language: Option<String>,
    pub locale: Locale,
    pub input: String,
}

#[derive(Debug, Default)]
pub struct TriedOut {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: Option<i32>,
    /// The limit that ended it, if one did.
    pub limit: Option<Status>,
}

#[derive(Debug)]
pub enum NotTried {
    Busy,
    /// With the cause, which is for staff.
    Failed(String),
}
