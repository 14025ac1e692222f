//! One-time links: an invitation, or the way back in after a forgotten password.
//!
//! Opening a link does not use it up, because mail scanners and chat previews open links too.

use askama::Template;
use axum::http::StatusCode;
use selloi_store::{Role, User};

use super::{password, welcome};
use crate::failure::{Failure, Outcome, Reply};
use crate::text::Text;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "link.html")]
struct Form<'a> {
    t: Text,
    visit: &'a Visit,
    user: &'a User,
}

fn gone(visit: &Visit) -> Failure {
    Failure::Refused(StatusCode::NOT_FOUND, visit.t.say("link-gone"))
}

pub async fn owner(visit: &Visit, secret: &str) -> Outcome<User> {
    visit.store().user_by_link(secret).await?.ok_or_else(|| gone(visit))
}

pub async fn use_up(visit: &Visit, secret: &str) -> Outcome<()> {
    if visit.store().use_link(secret).await? { Ok(()) } else { Err(gone(visit)) }
}

/// An admin can get a new link from the terminal; anyone else would be locked out.
fn needs_password(user: &User) -> bool {
    user.role != Role::Admin
}

pub async fn form(visit: Visit) -> Reply {
    let user = owner(&visit, visit.param("secret")).await?;
    Ok(visit.layout(&visit.t.say("sign-in")).narrow().leads_to_provider().show(&Form {
        t: visit.t,
        visit: &visit,
        user: &user,
    }))
}

pub async fn sign_in(visit: Visit) -> Reply {
    let user = owner(&visit, visit.param("secret")).await?;
    let has_password = needs_password(&user) || !visit.field("password").is_empty();
    let hash = if has_password { Some(password::hash(&visit).await?) } else { None };
    use_up(&visit, visit.param("secret")).await?;
    if let Some(hash) = hash {
        visit.store().set_password_hash(user.id, &hash).await?;
    }
    welcome(&visit, &user, "/").await
}
