//! Carries notices between processes, by PostgreSQL's `LISTEN` and `NOTIFY`.

use std::sync::Arc;
use std::time::Duration;

use sqlx::postgres::PgListener;
use tokio::time::{sleep, timeout};
use url::Url;

use crate::Result;
use crate::database::Tx;
use crate::hub::{Hub, Notice};

const CHANNEL: &str = "selloi";
/// A payload may have 8,000 bytes, and a notice takes at most 160.
const NOTICES_PER_PAYLOAD: usize = 40;
const RECONNECT_PAUSE: Duration = Duration::from_millis(200);
/// A cut connection can be silent, so a quiet one is tried after this long.
const QUIET: Duration = Duration::from_secs(10);

pub(crate) async fn send(tx: &mut Tx, process: i64, notices: &[Notice]) -> Result<()> {
    for notices in notices.chunks(NOTICES_PER_PAYLOAD) {
        let payload = serde_json::to_string(&(process, notices))?;
        sqlx::query("SELECT pg_notify($1, $2)").bind(CHANNEL).bind(payload).execute(&mut **tx).await?;
    }
    Ok(())
}

pub(crate) async fn listen(url: &Url) -> sqlx::Result<PgListener> {
    let mut listener = PgListener::connect(url.as_str()).await?;
    listener.eager_reconnect(false);
    listener.listen(CHANNEL).await?;
    Ok(listener)
}

pub(crate) async fn relay(mut listener: PgListener, url: Url, hub: Arc<Hub>) {
    loop {
        relay_until_cut(listener, &hub).await;
        tracing::warn!("lost the connection that listens to PostgreSQL");
        listener = loop {
            match timeout(QUIET, listen(&url)).await {
                Ok(Ok(listener)) => break listener,
                _ => sleep(RECONNECT_PAUSE).await,
            }
        };
        tracing::info!("listening to PostgreSQL again");
        // Notices sent in between are gone.
        hub.wake_all();
    }
}

async fn relay_until_cut(mut listener: PgListener, hub: &Hub) {
    loop {
        match timeout(QUIET, listener.try_recv()).await {
            Ok(Ok(Some(notification))) => {
                match serde_json::from_str::<(i64, Vec<Notice>)>(notification.payload()) {
                    Ok((process, _)) if process == hub.process => {}
                    Ok((_, notices)) => notices.into_iter().for_each(|notice| hub.deliver(notice)),
                    Err(_) => hub.wake_all(),
                }
            }
            Ok(Ok(None) | Err(_)) => return,
            Err(_) => {
                if !matches!(
                    timeout(QUIET, sqlx::raw_sql("SELECT 1").execute(&mut listener)).await,
                    Ok(Ok(_))
                ) {
                    return;
                }
            }
        }
    }
}
