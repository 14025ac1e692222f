//! Passwords.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use selloi_store::User;

use super::welcome;
use crate::app::blocking;
use crate::failure::{Failure, Outcome, Reply};
use crate::text::Text;
use crate::visit::Visit;

const LENGTH: std::ops::RangeInclusive<usize> = 8..=200;

#[derive(Template)]
#[template(path = "sign_in.html")]
struct Form<'a> {
    t: Text,
    visit: &'a Visit,
    problem: Option<String>,
}

fn page(visit: &Visit, problem: Option<String>) -> Response {
    visit.layout(&visit.t.say("sign-in")).narrow().leads_to_provider().show(&Form {
        t: visit.t,
        visit,
        problem,
    })
}

pub async fn form(visit: Visit) -> Reply {
    Ok(page(&visit, None))
}

pub async fn sign_in(visit: Visit) -> Reply {
    match verify(&visit, visit.field("username"), visit.field("password")).await {
        Ok(user) => welcome(&visit, &user, visit.next()).await,
        Err(Failure::Refused(status, problem)) => Ok((status, page(&visit, Some(problem))).into_response()),
        Err(failure) => Err(failure),
    }
}

pub async fn change(visit: Visit) -> Reply {
    let user = visit.session_user()?;
    if visit.store().password_hash(user.id).await?.is_some() {
        verify(&visit, &user.username, visit.field("current")).await?;
    }
    visit.store().set_password_hash(user.id, &hash(&visit).await?).await?;
    welcome(&visit, user, "/account?done=password").await
}

/// The hash of the form's new password.
pub async fn hash(visit: &Visit) -> Outcome<String> {
    let password = visit.field("password").to_owned();
    if !LENGTH.contains(&password.chars().count()) {
        return Err(visit.refuse("password-length"));
    }
    let hash = in_turn(visit, move || {
        Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string())
    });
    hash.await?.map_err(Failure::internal)
}

/// A class shares one network address, so tries are limited by account.
async fn verify(visit: &Visit, username: &str, password: &str) -> Outcome<User> {
    if let Some(wait) = visit.store().count_password_try(username).await? {
        let problem = visit.t.count("too-many-tries", wait.as_secs() as i64 / 60 + 1);
        return Err(Failure::Refused(StatusCode::TOO_MANY_REQUESTS, problem));
    }
    let user = visit.store().user_named(username).await?.filter(|user| !user.disabled);
    let stored = match &user {
        Some(user) => visit.store().password_hash(user.id).await?,
        None => None,
    };
    let password = password.to_owned();
    let is_right = in_turn(visit, move || match stored.as_deref().map(PasswordHash::new) {
        Some(Ok(stored)) => Argon2::default().verify_password(password.as_bytes(), &stored).is_ok(),
        // The same work for an unknown name, so that the time taken does not give it away.
        _ => std::hint::black_box(Argon2::default().hash_password(password.as_bytes())).is_ok_and(|_| false),
    })
    .await?;
    user.filter(|_| is_right).ok_or_else(|| visit.refuse("wrong-password"))
}

async fn in_turn<T: Send + 'static>(visit: &Visit, work: impl FnOnce() -> T + Send + 'static) -> Outcome<T> {
    // The permit goes with the work, which goes on even if its visitor hangs up.
    let permit = visit.app.hashing.clone().acquire_owned().await.map_err(Failure::internal)?;
    blocking(move || (work(), permit).0).await
}
