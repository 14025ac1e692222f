//! Signing in and out: by password, by one-time link, or through the school's provider.

pub mod link;
pub mod openid;
pub mod password;
mod provider;

use std::net::SocketAddr;

use axum::response::{IntoResponse, Redirect};
use selloi_store::{Role, Store, User};

pub use provider::Provider;

use crate::Options;
use crate::failure::Reply;
use crate::visit::Visit;

/// A link that signs the user in once, and lets them choose a password.
pub async fn sign_in_link(store: &Store, base: &str, user_id: i64) -> selloi_store::Result<String> {
    Ok(link_address(base, &store.create_link(user_id).await?))
}

pub(crate) fn link_address(base: &str, secret: &str) -> String {
    format!("{base}/links/{secret}")
}

/// A link for the operator, for as long as no admin has another way to sign in.
pub async fn first_admin_link(
    store: &Store,
    options: &Options,
    address: SocketAddr,
) -> selloi_store::Result<Option<String>> {
    if store.has_working_admin().await? {
        return Ok(None);
    }
    // An account that only happens to have the name must not become an admin's.
    let mut admin = store.ensure_user("admin", Role::Admin).await?;
    let mut number = 1;
    while admin.role != Role::Admin || admin.disabled {
        number += 1;
        admin = store.ensure_user(&format!("admin-{number}"), Role::Admin).await?;
    }
    let base = options.public_url.clone().unwrap_or_else(|| match address.ip().is_unspecified() {
        true => format!("http://localhost:{}", address.port()),
        false => format!("http://{address}"),
    });
    sign_in_link(store, &base, admin.id).await.map(Some)
}

async fn welcome(visit: &Visit, user: &User, next: &str) -> Reply {
    let session = visit.store().start_session(user).await?;
    Ok(([visit.set_cookie("session", &session, None)], Redirect::to(next)).into_response())
}

pub async fn sign_out(visit: Visit) -> Reply {
    if let Some(session) = visit.cookie("session") {
        visit.store().end_session(session).await?;
    }
    Ok(([visit.set_cookie("session", "", Some(0))], Redirect::to("/sign-in")).into_response())
}
