//! Publishing and collecting take turns, across all processes that share the database.

use std::time::Duration;

use selloi_store::Store;
use tokio::time::sleep;

use super::SyncError;

/// So long, the others wait for a process that died during its turn.
const LEASE: Duration = Duration::from_secs(12);
const ASK_AGAIN: Duration = Duration::from_millis(100);

pub(super) async fn in_turn<T>(
    store: &Store,
    work: impl Future<Output = Result<T, SyncError>>,
) -> Result<T, SyncError> {
    let holder = Store::new_lease_holder()?;
    while !store.hold_content_lease(holder, LEASE).await? {
        sleep(ASK_AGAIN).await;
    }
    let renew = async {
        loop {
            sleep(LEASE / 4).await;
            if !store.hold_content_lease(holder, LEASE).await? {
                return Err(SyncError::Overtaken);
            }
        }
    };
    let done = tokio::select! {
        done = work => done,
        lost = renew => lost,
    };
    if let Err(error) = store.hold_content_lease(holder, Duration::ZERO).await {
        tracing::warn!(%error, "cannot end a turn at syncing: the next one waits for it to lapse");
    }
    done
}
