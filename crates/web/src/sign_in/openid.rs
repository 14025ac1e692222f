//! Signing in with a school account. An account is found by issuer and subject, never by address.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use selloi_store::User;
use serde::{Deserialize, Serialize};
use url::form_urlencoded::{byte_serialize, parse};

use super::provider::{Attempt, Vouched};
use super::{link, welcome};
use crate::failure::{Failure, Outcome, Reply};
use crate::layout::local;
use crate::reach::is_secret;
use crate::visit::Visit;

const COOKIE: &str = "openid";

/// Kept in a cookie, so that any web node can take the provider's answer.
#[derive(Serialize, Deserialize)]
struct Pending {
    attempt: Attempt,
    next: String,
    /// The secret of the invitation that is being accepted, if any.
    link: String,
    /// Whether a user who is signed in is adding the school account to their own.
    connect: bool,
}

fn provider_failed(visit: &Visit, cause: String) -> Failure {
    tracing::warn!(cause, "OpenID Connect failed");
    Failure::Refused(StatusCode::BAD_GATEWAY, visit.t.say("provider-failed"))
}

pub async fn start(visit: Visit) -> Reply {
    let provider = visit.app.provider.as_ref().ok_or(Failure::NotFound)?;
    let (next, link) = (visit.next().into(), visit.field("link").into());
    let pending =
        Pending { attempt: Attempt::new()?, next, link, connect: !visit.field("connect").is_empty() };
    let address = provider.address(&pending.attempt).await.map_err(|cause| provider_failed(&visit, cause))?;
    let value: String = byte_serialize(&serde_json::to_vec(&pending).map_err(Failure::internal)?).collect();
    Ok(([visit.set_cookie(COOKIE, &value, Some(15 * 60))], Redirect::to(&address)).into_response())
}

pub async fn callback(visit: Visit) -> Reply {
    let provider = visit.app.provider.as_ref().ok_or(Failure::NotFound)?;
    let pending = visit
        .cookie(COOKIE)
        .and_then(|value| serde_json::from_str::<Pending>(&parse(value.as_bytes()).next()?.0).ok());
    // The state ties the answer to this browser: nobody can sign a victim in to an account of their own.
    let pending = pending.filter(|pending| is_secret(visit.field("state"), Some(&pending.attempt.state)));
    let pending = pending.ok_or_else(|| visit.refuse("sign-in-expired"))?;
    let vouched = match visit.field("error") {
        "" => provider.redeem(&pending.attempt, visit.field("code")).await,
        error => Err(format!("{error}: {}", visit.field("error_description"))),
    };
    let user = account(&visit, &pending, vouched.map_err(|cause| provider_failed(&visit, cause))?).await?;
    let mut response = welcome(&visit, &user, local(&pending.next)).await?;
    let (name, spent) = visit.set_cookie(COOKIE, "", Some(0));
    response.headers_mut().append(name, spent.parse().map_err(Failure::internal)?);
    Ok(response)
}

async fn account(
    visit: &Visit,
    pending: &Pending,
    Vouched { identity, person, is_of_school }: Vouched,
) -> Outcome<User> {
    let store = visit.store();
    let not_admitted = || Failure::Refused(StatusCode::FORBIDDEN, visit.t.say("not-admitted"));
    let claimant = match pending.link.as_str() {
        "" if pending.connect => Some(visit.session_user()?.clone()),
        "" => None,
        secret => Some(link::owner(visit, secret).await?),
    };
    match (store.user_by_identity(&identity).await?, claimant) {
        (Some(known), Some(claimant)) if known.id != claimant.id => Err(visit.refuse("identity-taken")),
        (_, Some(claimant)) => {
            if !pending.link.is_empty() {
                link::use_up(visit, &pending.link).await?;
            }
            store.connect_identity(claimant.id, &identity).await?;
            Ok(claimant)
        }
        (Some(known), None) => Some(known).filter(|known| !known.disabled).ok_or_else(not_admitted),
        (None, None) if is_of_school => Ok(store.create_user_with_identity(&person, &identity).await?),
        (None, None) => Err(not_admitted()),
    }
}
