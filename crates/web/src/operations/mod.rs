//! For those who run the server: health, the waits on a page, and the same for Prometheus.

mod figures;
pub mod metrics;
pub mod waits;

use std::time::Duration;

use axum::http::StatusCode;
use axum::response::IntoResponse;

use crate::failure::Reply;
use crate::visit::Visit;

const DATABASE_PATIENCE: Duration = Duration::from_secs(2);

/// The process answers. It says nothing of the database, whose absence a restart would not cure.
pub async fn health(_: Visit) -> Reply {
    Ok("ok\n".into_response())
}

/// Whether a load balancer should send students here.
pub async fn readiness(visit: Visit) -> Reply {
    Ok(match tokio::time::timeout(DATABASE_PATIENCE, visit.store().ping()).await {
        Ok(Ok(())) => "ready\n".into_response(),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n").into_response(),
    })
}
