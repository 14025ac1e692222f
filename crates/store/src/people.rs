//! Users.

use selloi_feedback::Locale;
use serde::{Deserialize, Serialize};

use crate::columns::{Named, named, without_nul};
use crate::database::{Tx, composed};
use crate::samples::SAMPLES_USER;
use crate::{Flag, Result, Store, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Student,
    Teacher,
    Admin,
}
named!(Role);

impl Role {
    pub const ALL: [Role; 3] = [Role::Student, Role::Teacher, Role::Admin];

    pub fn as_str(self) -> &'static str {
        ["student", "teacher", "admin"][self as usize]
    }
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct User {
    pub id: i64,
    pub username: String,
    pub first_name: String,
    pub last_name: String,
    pub email: Option<String>,
    #[sqlx(try_from = "Named<Role>")]
    pub role: Role,
    /// The language that the user has chosen, if any.
    pub locale: Option<String>,
    /// Set once an OpenID Connect identity is connected.
    pub issuer: Option<String>,
    #[sqlx(try_from = "Flag")]
    pub disabled: bool,
    pub created_at: Time,
}

impl User {
    pub fn name(&self) -> String {
        match format!("{} {}", self.first_name, self.last_name).trim() {
            "" => self.username.clone(),
            name => name.into(),
        }
    }
}

/// What a class list or an identity provider says about someone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Person {
    pub username: String,
    pub first_name: String,
    pub last_name: String,
    pub email: Option<String>,
}

/// Orders users `u` as a class list does.
pub(crate) const BY_NAME: &str = "LOWER(u.last_name), LOWER(u.first_name), u.username";

/// Names that differ in letter case are the same name.
pub(crate) fn canonical(username: &str) -> String {
    without_nul(username.trim()).to_lowercase()
}

/// A `LIKE` pattern, to use with `ESCAPE '!'`, for text that contains these words.
pub(crate) fn containing(words: &str) -> String {
    format!("%{}%", without_nul(words.trim()).replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

/// `None` if the name is taken.
pub(crate) async fn insert_user(tx: &mut Tx, person: &Person, role: Role) -> Result<Option<User>> {
    let insert = sqlx::query_as(
        "INSERT INTO users (username, first_name, last_name, email, role, created_at)
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING *",
    );
    Ok(insert
        .bind(canonical(&person.username))
        .bind(without_nul(&person.first_name))
        .bind(without_nul(&person.last_name))
        .bind(person.email.as_deref().map(without_nul))
        .bind(Named(role))
        .bind(Time::now())
        .fetch_optional(&mut **tx)
        .await?)
}

/// The user of that name, and whether it was made just now.
pub(crate) async fn find_or_insert_user(tx: &mut Tx, person: &Person, role: Role) -> Result<(User, bool)> {
    if let Some(user) = insert_user(tx, person, role).await? {
        return Ok((user, true));
    }
    let known = sqlx::query_as("SELECT * FROM users WHERE username = $1").bind(canonical(&person.username));
    Ok((known.fetch_one(&mut **tx).await?, false))
}

impl Store {
    /// The user of that name, made with `role` if new.
    pub async fn ensure_user(&self, username: &str, role: Role) -> Result<User> {
        let mut tx = self.begin().await?;
        let person = Person { username: username.into(), ..Person::default() };
        let (user, _) = find_or_insert_user(&mut tx, &person, role).await?;
        tx.commit().await?;
        Ok(user)
    }

    /// `None` if the name is taken.
    pub async fn create_user(&self, person: &Person, role: Role) -> Result<Option<User>> {
        let mut tx = self.begin().await?;
        let user = insert_user(&mut tx, person, role).await?;
        tx.commit().await?;
        Ok(user)
    }

    pub async fn user(&self, id: i64) -> Result<Option<User>> {
        Ok(sqlx::query_as("SELECT * FROM users WHERE id = $1").bind(id).fetch_optional(&self.readers).await?)
    }

    pub async fn user_named(&self, username: &str) -> Result<Option<User>> {
        let query = sqlx::query_as("SELECT * FROM users WHERE username = $1");
        Ok(query.bind(canonical(username)).fetch_optional(&self.readers).await?)
    }

    pub async fn search_users(&self, words: &str, page: crate::Page) -> Result<Vec<User>> {
        let query = sqlx::query_as(composed(format!(
            "SELECT * FROM users u
             WHERE LOWER(username || ' ' || first_name || ' ' || last_name) LIKE LOWER($1) ESCAPE '!'
               AND username <> '{SAMPLES_USER}'
             ORDER BY {BY_NAME} LIMIT $2 OFFSET $3"
        )));
        Ok(query.bind(containing(words)).bind(page.size).bind(page.offset).fetch_all(&self.readers).await?)
    }

    /// Saves the names, the address, the role and whether the account is disabled. A link that
    /// was made for the user as they were no longer signs in.
    pub async fn update_user(&self, user: &User) -> Result<()> {
        let update = sqlx::query(
            "UPDATE users SET first_name = $2, last_name = $3, email = $4, role = $5, disabled = $6 WHERE id = $1",
        )
        .bind(user.id)
        .bind(without_nul(&user.first_name))
        .bind(without_nul(&user.last_name))
        .bind(user.email.as_deref().map(without_nul))
        .bind(Named(user.role))
        .bind(Flag(user.disabled));
        let withdraw = sqlx::query(
            "DELETE FROM links WHERE user_id IN (SELECT id FROM users WHERE id = $1 AND role <> $2)",
        );
        self.write([withdraw.bind(user.id).bind(Named(user.role)), update]).await
    }

    pub async fn set_locale(&self, user_id: i64, locale: Locale) -> Result<()> {
        self.write([sqlx::query("UPDATE users SET locale = $2 WHERE id = $1")
            .bind(user_id)
            .bind(Named(locale))])
            .await
    }

    /// Whether some admin has a lasting way to sign in.
    pub async fn has_working_admin(&self) -> Result<bool> {
        let query = sqlx::query(
            "SELECT id FROM users
             WHERE role = 'admin' AND disabled = 0 AND (password IS NOT NULL OR subject IS NOT NULL) LIMIT 1",
        );
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }
}
