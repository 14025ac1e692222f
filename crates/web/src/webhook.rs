//! GitHub's and GitLab's notice that a repository has changed.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use hmac::{Hmac, KeyInit, Mac};
use selloi_store::digest;
use sha2::Sha256;

use crate::failure::{Failure, Reply};
use crate::visit::Visit;

/// A notice lists every file of every commit that was pushed.
pub const MAX_BYTES: usize = 5 << 20;

/// Answers at once, since hosts wait ten seconds at most. Of the body, only the signature counts.
pub async fn receive(visit: Visit) -> Reply {
    let repository = visit.store().repository(visit.id("repository")?).await?;
    let repository =
        repository.filter(|it| is_authentic(&visit, &it.webhook_secret)).ok_or(Failure::Forbidden)?;
    visit.app.backend.sync_soon(repository.id);
    Ok(StatusCode::ACCEPTED.into_response())
}

fn is_authentic(visit: &Visit, secret: &str) -> bool {
    let Ok(mac) = Hmac::<Sha256>::new_from_slice(secret.as_bytes()) else { return false };
    let signature = mac.chain_update(&visit.body).finalize().into_bytes();
    let signature: String = signature.iter().map(|byte| format!("{byte:02x}")).collect();
    // Through digests, so that the time a comparison takes tells nothing of the right value.
    let has = |header, right: &str| digest(visit.header(header)) == digest(right);
    has("x-hub-signature-256", &format!("sha256={signature}")) || has("x-gitlab-token", secret)
}
