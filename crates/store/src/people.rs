//! Users and their API tokens.

use serde::{Deserialize, Serialize};

use crate::columns::{Named, named};
use crate::{Result, Store, Time, digest, new_secret};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Student,
    Teacher,
    Admin,
}
named!(Role);

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct User {
    pub id: i64,
    pub username: String,
    pub first_name: String,
    pub last_name: String,
    pub email: Option<String>,
    #[sqlx(try_from = "Named<Role>")]
    pub role: Role,
    pub created_at: Time,
}

impl Store {
    /// The user of that name, made with `role` if new.
    pub async fn ensure_user(&self, username: &str, role: Role) -> Result<User> {
        let mut tx = self.begin().await?;
        sqlx::query(
            "INSERT INTO users (username, role, created_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        )
        .bind(username)
        .bind(Named(role))
        .bind(Time::now())
        .execute(&mut *tx)
        .await?;
        let user = sqlx::query_as("SELECT * FROM users WHERE username = $1")
            .bind(username)
            .fetch_one(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok(user)
    }

    /// Returns the token itself, which is not stored.
    pub async fn create_api_token(&self, user_id: i64, name: &str) -> Result<String> {
        let token = new_secret()?;
        let mut tx = self.begin().await?;
        sqlx::query("INSERT INTO api_tokens (user_id, digest, name, created_at) VALUES ($1, $2, $3, $4)")
            .bind(user_id)
            .bind(digest(&token))
            .bind(name)
            .bind(Time::now())
            .execute(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok(token)
    }

    pub async fn user_by_api_token(&self, token: &str) -> Result<Option<User>> {
        let query = sqlx::query_as(
            "SELECT u.* FROM api_tokens t JOIN users u ON u.id = t.user_id WHERE t.digest = $1",
        );
        Ok(query.bind(digest(token)).fetch_optional(&self.readers).await?)
    }
}
