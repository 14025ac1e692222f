//! Repositories of exercises and of judges, with their credentials and the outcome of their last sync.

use crate::columns::without_nul;
use crate::judges::bind_judges;
use crate::{Flag, Result, Store, Time, new_secret};

/// For staff only: it holds the webhook's secret.
#[derive(Clone, sqlx::FromRow)]
pub struct Repository {
    pub id: i64,
    /// A judge's is the handler that exercises name.
    pub name: String,
    /// A folder or a git URL, without credentials.
    pub source: String,
    #[sqlx(try_from = "Flag")]
    pub is_judge: bool,
    /// The teacher who added it, if it was not the operator.
    pub owner_id: Option<i64>,
    /// For exercises that name no judge.
    pub default_judge: Option<String>,
    /// The deploy key, which the git host must be given.
    pub public_key: Option<String>,
    pub webhook_secret: String,
    #[sqlx(try_from = "Flag")]
    pub removed: bool,
    /// When a sync last succeeded.
    pub synced_at: Option<Time>,
    /// The commit that is served.
    pub revision: Option<String>,
    /// What is wrong with single exercises.
    #[sqlx(try_from = "String")]
    pub problems: Problems,
    /// Why the last sync failed, if it did.
    pub failure: Option<String>,
    /// A judge's current version.
    pub bundle: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Problems(pub Vec<String>);

impl TryFrom<String> for Problems {
    type Error = serde_json::Error;

    fn try_from(json: String) -> serde_json::Result<Self> {
        serde_json::from_str(&json).map(Self)
    }
}

/// Has no `Debug`, so that it cannot end up in a log.
#[derive(Clone, Default, sqlx::FromRow)]
pub struct Credentials {
    pub access_token: Option<String>,
    pub private_key: Option<String>,
    pub public_key: Option<String>,
}

#[derive(Clone, Default)]
pub struct NewRepository {
    pub name: String,
    pub source: String,
    pub is_judge: bool,
    pub owner_id: Option<i64>,
    pub default_judge: Option<String>,
    pub credentials: Credentials,
}

impl Store {
    /// The repository of exercises with that source, added or brought back if need be.
    pub async fn ensure_repository(&self, name: &str, source: &str) -> Result<Repository> {
        let mut tx = self.begin().await?;
        let query = sqlx::query_as(
            "INSERT INTO repositories (name, source, webhook_secret, created_at) VALUES ($1, $2, $3, $4)
             ON CONFLICT (source) DO UPDATE SET removed = 0 RETURNING *",
        );
        let query = query.bind(name).bind(source).bind(new_secret()?).bind(Time::now());
        let repository = query.fetch_one(&mut *tx).await?;
        tx.commit().await?;
        Ok(repository)
    }

    /// `None` if that source, or a judge of that name, is there already. A removed repository comes
    /// back under its old id, so that its exercises find their submissions again.
    pub async fn add_repository(&self, new: &NewRepository) -> Result<Option<Repository>> {
        let mut tx = self.begin().await?;
        let added = sqlx::query_as(
            "INSERT INTO repositories (name, source, is_judge, owner_id, default_judge, access_token,
                                       private_key, public_key, webhook_secret, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
             ON CONFLICT (source) DO UPDATE
             SET name = $1, is_judge = $3, owner_id = $4, default_judge = $5, access_token = $6,
                 private_key = $7, public_key = $8, webhook_secret = $9, removed = 0
             WHERE repositories.removed = 1 RETURNING *",
        )
        .bind(without_nul(&new.name))
        .bind(without_nul(&new.source))
        .bind(Flag(new.is_judge))
        .bind(new.owner_id)
        .bind(new.default_judge.as_deref().map(without_nul))
        .bind(new.credentials.access_token.as_deref())
        .bind(new.credentials.private_key.as_deref())
        .bind(new.credentials.public_key.as_deref())
        .bind(new_secret()?)
        .bind(Time::now())
        .fetch_optional(&mut *tx)
        .await;
        match added {
            Err(sqlx::Error::Database(error)) if error.is_unique_violation() => Ok(None),
            Err(error) => Err(error.into()),
            Ok(added) => Ok(tx.commit().await.map(|()| added)?),
        }
    }

    /// Unless it has been removed.
    pub async fn repository(&self, id: i64) -> Result<Option<Repository>> {
        let query = sqlx::query_as("SELECT * FROM repositories WHERE id = $1 AND removed = 0");
        Ok(query.bind(id).fetch_optional(&self.readers).await?)
    }

    pub async fn repositories(&self, is_judge: bool) -> Result<Vec<Repository>> {
        let query =
            sqlx::query_as("SELECT * FROM repositories WHERE is_judge = $1 AND removed = 0 ORDER BY id");
        Ok(query.bind(Flag(is_judge)).fetch_all(&self.readers).await?)
    }

    pub async fn credentials(&self, repository_id: i64) -> Result<Credentials> {
        let query =
            sqlx::query_as("SELECT access_token, private_key, public_key FROM repositories WHERE id = $1");
        Ok(query.bind(repository_id).fetch_one(&self.readers).await?)
    }

    pub async fn set_access_token(&self, repository_id: i64, token: Option<&str>) -> Result<()> {
        let mut tx = self.begin().await?;
        let query = sqlx::query("UPDATE repositories SET access_token = $2 WHERE id = $1");
        query.bind(repository_id).bind(token).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    pub async fn note_synced(
        &self,
        repository_id: i64,
        revision: Option<&str>,
        problems: &[String],
    ) -> Result<()> {
        let mut tx = self.begin().await?;
        let query =
            sqlx::query("UPDATE repositories SET revision = $2, problems = $3, failure = NULL WHERE id = $1");
        query
            .bind(repository_id)
            .bind(revision)
            .bind(serde_json::to_string(problems)?)
            .execute(&mut *tx)
            .await?;
        Ok(tx.commit().await?)
    }

    pub async fn note_failure(&self, repository_id: i64, failure: &str) -> Result<()> {
        let mut tx = self.begin().await?;
        let query = sqlx::query("UPDATE repositories SET failure = $2 WHERE id = $1");
        query.bind(repository_id).bind(without_nul(failure)).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    /// Whether a course follows this repository's folders.
    pub async fn is_mirrored(&self, repository_id: i64) -> Result<bool> {
        let query = sqlx::query("SELECT id FROM courses WHERE repository_id = $1 AND removed = 0");
        Ok(query.bind(repository_id).fetch_optional(&self.readers).await?.is_some())
    }

    /// Hides it with its exercises and forgets its credentials. Submissions stay.
    pub async fn remove_repository(&self, id: i64) -> Result<()> {
        let mut tx = self.begin().await?;
        for statement in [
            "UPDATE repositories SET removed = 1, access_token = NULL, private_key = NULL, public_key = NULL,
                    bundle = NULL, synced_at = NULL, revision = NULL, failure = NULL, problems = '[]'
             WHERE id = $1",
            "UPDATE exercises SET removed = 1 WHERE repository_id = $1",
            "UPDATE courses SET removed = 1 WHERE repository_id = $1",
        ] {
            sqlx::query(statement).bind(id).execute(&mut *tx).await?;
        }
        bind_judges(&mut tx).await?;
        Ok(tx.commit().await?)
    }
}
