//! Adding and removing repositories.

use selloi_content::Handler;
use selloi_store::{Credentials, NewRepository, Repository};

use super::git::{self, Checkout};
use super::source::Place;
use super::{Source, SyncError, Syncer, blocking};

const MAX_NAME_CHARS: usize = 200;
const MAX_TOKEN_BYTES: usize = 4096;

pub struct Addition {
    pub source: Source,
    /// By default the last part of the source, for a judge without `judge-`.
    pub name: Option<String>,
    pub is_judge: bool,
    /// For https: `TOKEN`, or `USER:TOKEN` where the host cares for the user.
    pub token: Option<String>,
    pub default_judge: Option<String>,
    pub owner_id: Option<i64>,
}

impl From<Source> for Addition {
    fn from(source: Source) -> Self {
        Self { source, name: None, is_judge: false, token: None, default_judge: None, owner_id: None }
    }
}

impl Syncer {
    /// Does not sync: a repository that is reached by ssh first needs its new deploy key installed.
    pub async fn add(&self, addition: Addition) -> Result<Repository, SyncError> {
        let Addition { source, is_judge, owner_id, .. } = addition;
        let name = given(addition.name).unwrap_or_else(|| {
            let name = source.name();
            name.strip_prefix("judge-").filter(|_| is_judge).unwrap_or(&name).into()
        });
        let name = if is_judge { Handler::named(&name).name().into() } else { name };
        if name.is_empty() || name.chars().count() > MAX_NAME_CHARS {
            return Err(SyncError::Refused(format!("give it a name of at most {MAX_NAME_CHARS} characters")));
        }
        let access_token = checked_token(given(addition.token).or(source.token.clone()), &source)?;
        let credentials = match &source.place {
            Place::Git(remote) if remote.protocol == "ssh" => git::deploy_key().await?,
            _ => Credentials { access_token, ..Credentials::default() },
        };
        let default_judge = given(addition.default_judge);
        let new = NewRepository {
            name,
            source: source.to_string(),
            is_judge,
            owner_id,
            default_judge,
            credentials,
        };
        self.store.add_repository(&new).await?.ok_or_else(|| {
            let namesake =
                if is_judge { format!(", or another judge named '{}',", new.name) } else { String::new() };
            SyncError::Refused(format!("{source}{namesake} has been added already"))
        })
    }

    /// The repository of exercises with that source, which is added if it is new.
    pub(crate) async fn find_or_add(&self, name: &str, source: Source) -> Result<Repository, SyncError> {
        let known =
            self.store.repositories(false).await?.into_iter().find(|it| it.source == source.to_string());
        match known {
            Some(known) if source.token.is_some() => {
                self.set_token(known.id, source.token).await.map(|()| known)
            }
            Some(known) => Ok(known),
            // Unlike `add`, this is safe when several web nodes start at once.
            None if source.folder().is_some() => {
                Ok(self.store.ensure_repository(name, &source.to_string()).await?)
            }
            None => self.add(Addition { name: Some(name.into()), ..source.into() }).await,
        }
    }

    /// Replaces or takes away the token of a repository that is reached by https.
    pub async fn set_token(&self, id: i64, token: Option<String>) -> Result<(), SyncError> {
        let source = Source::from_operator(&self.existing(id).await?.source)?;
        Ok(self.store.set_access_token(id, checked_token(given(token), &source)?.as_deref()).await?)
    }

    /// Hides a repository and its exercises. Submissions stay.
    pub async fn remove(&self, id: i64) -> Result<(), SyncError> {
        self.existing(id).await?;
        super::lease::in_turn(&self.store, async { Ok(self.store.remove_repository(id).await?) }).await?;
        let folder = self.checkout_folder(id);
        blocking(move || {
            if folder.exists() {
                let _no_sync_uses_it = Checkout::open(folder.clone())?;
                std::fs::remove_dir_all(folder)?;
            }
            Ok(())
        })
        .await
    }
}

/// An empty field of a form means none.
fn given(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn checked_token(token: Option<String>, source: &Source) -> Result<Option<String>, SyncError> {
    let Some(text) = &token else { return Ok(None) };
    if !matches!(&source.place, Place::Git(remote) if remote.protocol.starts_with("http")) {
        return Err(SyncError::Refused("only an https URL takes a token; ssh uses a deploy key".into()));
    }
    if text.len() > MAX_TOKEN_BYTES || text.contains(char::is_control) {
        return Err(SyncError::Refused(format!("a token is one line of at most {MAX_TOKEN_BYTES} bytes")));
    }
    Ok(token)
}
