//! The ways in which a user proves who they are. Secrets are stored as digests.

use std::time::Duration;

use crate::columns::without_nul;
use crate::database::Tx;
use crate::people::{canonical, insert_user};
use crate::{Person, Result, Role, Store, Time, User, digest, new_secret};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const SESSION_LIFE: Duration = DAY.saturating_mul(14);
const LINK_LIFE: Duration = DAY.saturating_mul(14);
/// A name gets this many passwords per window.
const PASSWORD_TRIES: i64 = 10;
const PASSWORD_WINDOW: Duration = Duration::from_secs(10 * 60);

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct ApiToken {
    pub id: i64,
    pub name: String,
    pub created_at: Time,
}

/// Who someone is at an OpenID Connect provider.
#[derive(Clone, Debug)]
pub struct Identity {
    pub issuer: String,
    pub subject: String,
}

pub(crate) async fn insert_link(tx: &mut Tx, user_id: i64) -> Result<String> {
    let secret = new_secret()?;
    let insert = sqlx::query(
        "INSERT INTO links VALUES ($1, $2, $3)
         ON CONFLICT (user_id) DO UPDATE SET digest = excluded.digest, expires_at = excluded.expires_at",
    );
    insert.bind(user_id).bind(digest(&secret)).bind(Time::now().plus(LINK_LIFE)).execute(&mut **tx).await?;
    Ok(secret)
}

impl Store {
    /// Returns the token itself, which is not stored.
    pub async fn create_api_token(&self, user_id: i64, name: &str) -> Result<String> {
        let token = new_secret()?;
        let insert =
            sqlx::query("INSERT INTO api_tokens (user_id, digest, name, created_at) VALUES ($1, $2, $3, $4)");
        self.write([insert.bind(user_id).bind(digest(&token)).bind(without_nul(name)).bind(Time::now())])
            .await?;
        Ok(token)
    }

    pub async fn user_by_api_token(&self, token: &str) -> Result<Option<User>> {
        let query = sqlx::query_as(
            "SELECT u.* FROM api_tokens t JOIN users u ON u.id = t.user_id WHERE t.digest = $1 AND disabled = 0",
        );
        Ok(query.bind(digest(token)).fetch_optional(&self.readers).await?)
    }

    pub async fn api_tokens(&self, user_id: i64) -> Result<Vec<ApiToken>> {
        let query = sqlx::query_as("SELECT * FROM api_tokens WHERE user_id = $1 ORDER BY id");
        Ok(query.bind(user_id).fetch_all(&self.readers).await?)
    }

    pub async fn revoke_api_token(&self, user_id: i64, id: i64) -> Result<()> {
        self.write([sqlx::query("DELETE FROM api_tokens WHERE user_id = $1 AND id = $2")
            .bind(user_id)
            .bind(id)])
            .await
    }

    /// Returns the secret for the cookie. The user may try passwords afresh.
    pub async fn start_session(&self, user: &User) -> Result<String> {
        let (secret, now) = (new_secret()?, Time::now());
        self.write([
            sqlx::query("DELETE FROM sessions WHERE user_id = $1 AND expires_at < $2")
                .bind(user.id)
                .bind(now),
            sqlx::query("DELETE FROM password_tries WHERE digest = $1").bind(digest(&user.username)),
            sqlx::query("INSERT INTO sessions VALUES ($1, $2, $3)")
                .bind(digest(&secret))
                .bind(user.id)
                .bind(now.plus(SESSION_LIFE)),
        ])
        .await?;
        Ok(secret)
    }

    pub async fn user_by_session(&self, secret: &str) -> Result<Option<User>> {
        let query = sqlx::query_as(
            "SELECT u.* FROM sessions s JOIN users u ON u.id = s.user_id
             WHERE s.digest = $1 AND expires_at > $2 AND disabled = 0",
        );
        Ok(query.bind(digest(secret)).bind(Time::now()).fetch_optional(&self.readers).await?)
    }

    pub async fn end_session(&self, secret: &str) -> Result<()> {
        self.write([sqlx::query("DELETE FROM sessions WHERE digest = $1").bind(digest(secret))]).await
    }

    /// Returns the secret of a link that signs in once. It replaces the user's earlier link.
    pub async fn create_link(&self, user_id: i64) -> Result<String> {
        let mut tx = self.begin().await?;
        let secret = insert_link(&mut tx, user_id).await?;
        tx.commit().await?;
        Ok(secret)
    }

    pub async fn user_by_link(&self, secret: &str) -> Result<Option<User>> {
        let query = sqlx::query_as(
            "SELECT u.* FROM links l JOIN users u ON u.id = l.user_id
             WHERE l.digest = $1 AND expires_at > $2 AND disabled = 0",
        );
        Ok(query.bind(digest(secret)).bind(Time::now()).fetch_optional(&self.readers).await?)
    }

    /// Whether the link was still there. Of two who use it at once, one succeeds.
    pub async fn use_link(&self, secret: &str) -> Result<bool> {
        let mut tx = self.begin().await?;
        let used =
            sqlx::query("DELETE FROM links WHERE digest = $1").bind(digest(secret)).execute(&mut *tx).await?;
        tx.commit().await?;
        Ok(used.rows_affected() > 0)
    }

    /// Counts a try before the password is checked, so that tries at the same time count too.
    /// Returns how long to wait if there have been too many.
    pub async fn count_password_try(&self, username: &str) -> Result<Option<Duration>> {
        let now = Time::now();
        let mut tx = self.writers.begin(false).await?;
        sqlx::query("DELETE FROM password_tries WHERE expires_at < $1").bind(now).execute(&mut *tx).await?;
        let count = sqlx::query_as(
            "INSERT INTO password_tries VALUES ($1, 1, $2)
             ON CONFLICT (digest) DO UPDATE SET tries = password_tries.tries + 1 RETURNING tries, expires_at",
        );
        let (tries, until): (i64, Time) = count
            .bind(digest(&canonical(username)))
            .bind(now.plus(PASSWORD_WINDOW))
            .fetch_one(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok((tries > PASSWORD_TRIES).then(|| until.since(now)))
    }

    pub async fn password_hash(&self, user_id: i64) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT password FROM users WHERE id = $1");
        Ok(query.bind(user_id).fetch_one(&self.readers).await?)
    }

    /// Also ends every session of the user.
    pub async fn set_password_hash(&self, user_id: i64, hash: &str) -> Result<()> {
        self.write([
            sqlx::query("UPDATE users SET password = $2 WHERE id = $1").bind(user_id).bind(hash),
            sqlx::query("DELETE FROM sessions WHERE user_id = $1").bind(user_id),
        ])
        .await
    }

    pub async fn user_by_identity(&self, identity: &Identity) -> Result<Option<User>> {
        let query = sqlx::query_as("SELECT * FROM users WHERE issuer = $1 AND subject = $2");
        Ok(query
            .bind(identity.issuer.as_str())
            .bind(identity.subject.as_str())
            .fetch_optional(&self.readers)
            .await?)
    }

    pub async fn connect_identity(&self, user_id: i64, identity: &Identity) -> Result<()> {
        let mut tx = self.begin().await?;
        set_identity(&mut tx, user_id, identity).await?;
        Ok(tx.commit().await?)
    }

    /// A new student. If the name is taken it gets a number: a name never leads to another's account.
    pub async fn create_user_with_identity(&self, person: &Person, identity: &Identity) -> Result<User> {
        let mut tx = self.begin().await?;
        let mut candidate = person.clone();
        let mut number = 1;
        let user = loop {
            if let Some(user) = insert_user(&mut tx, &candidate, Role::Student).await? {
                break user;
            }
            number += 1;
            candidate.username = format!("{}-{number}", person.username);
        };
        set_identity(&mut tx, user.id, identity).await?;
        tx.commit().await?;
        Ok(user)
    }
}

async fn set_identity(tx: &mut Tx, user_id: i64, identity: &Identity) -> Result<()> {
    let update = sqlx::query("UPDATE users SET issuer = $2, subject = $3 WHERE id = $1").bind(user_id);
    update.bind(identity.issuer.as_str()).bind(identity.subject.as_str()).execute(&mut **tx).await?;
    Ok(())
}
