//! What all requests share.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use selloi_feedback::Locale;
use selloi_store::{Store, Version};
use tokio::sync::{Semaphore, watch};

use crate::failure::{Failure, Outcome};
use crate::sign_in::Provider;
use crate::{Backend, Options};

/// Versions whose files are remembered. Past this all are forgotten, which costs a reread.
const REMEMBERED: usize = 4000;

pub struct App {
    pub store: Store,
    pub backend: Arc<dyn Backend>,
    pub options: Options,
    pub provider: Option<Provider>,
    /// Bounds the memory and the cores that password hashes take.
    pub hashing: Arc<Semaphore>,
    /// Turns true when the server stops, which ends the open streams.
    pub stopping: watch::Receiver<bool>,
    pub materials: Mutex<HashMap<i64, Arc<Material>>>,
    /// The repositories that a page of this process is syncing.
    pub syncs: Mutex<HashSet<i64>>,
}

/// A version of an exercise with what its files hold for the student.
pub struct Material {
    pub version: Version,
    /// `None` if the exercise has never opened.
    pub files: Option<selloi_content::Exercise>,
    boilerplates: [Option<String>; 2],
}

impl Material {
    pub fn boilerplate(&self, locale: Locale) -> Option<&str> {
        self.boilerplates[locale as usize].as_deref()
    }
}

impl App {
    pub async fn material(&self, version_id: i64) -> Outcome<Arc<Material>> {
        let materials = || self.materials.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = materials().get(&version_id) {
            return Ok(known.clone());
        }
        let version = self.store.version(version_id).await?;
        let files = match version.bundle.is_empty() {
            true => None,
            false => Some(self.backend.files(version.clone()).await.map_err(Failure::Internal)?),
        };
        // An unreadable boilerplate is the sync's to report; the exercise works without it.
        let boilerplates = Locale::ALL.map(|locale| files.as_ref()?.boilerplate(locale.as_str()).ok()?);
        let material = Arc::new(Material { version, files, boilerplates });
        let mut materials = materials();
        if materials.len() >= REMEMBERED {
            materials.clear();
        }
        materials.insert(version_id, material.clone());
        Ok(material)
    }
}

/// Runs work that may take long off the threads that serve requests.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Outcome<T> {
    tokio::task::spawn_blocking(work).await.map_err(Failure::internal)
}
