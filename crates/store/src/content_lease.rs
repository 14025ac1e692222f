//! Which bundles are still needed, and the lease that keeps collecting apart from publishing.
//!
//! A sync skips storing a bundle that is there already. Without the lease, another process could
//! collect that bundle just before the sync publishes it.

use std::time::Duration;

use crate::columns::micros;
use crate::database::composed;
use crate::{Result, Store, Time, secrets};

impl Store {
    pub fn new_lease_holder() -> Result<i64> {
        secrets::unique_number()
    }

    /// Takes or renews the lease, and tells whether that worked. No time at all gives it up.
    pub async fn hold_content_lease(&self, holder: i64, time: Duration) -> Result<bool> {
        let now = self.dialect().now();
        let mut tx = self.writers.begin(false).await?;
        let query = sqlx::query(composed(format!(
            "INSERT INTO content_lease (id, holder, lease_until) VALUES (1, $1, {now} + $2)
             ON CONFLICT (id) DO UPDATE SET holder = $1, lease_until = {now} + $2
             WHERE content_lease.holder = $1 OR content_lease.lease_until <= {now}"
        )));
        let held = query.bind(holder).bind(micros(time)).execute(&mut *tx).await?.rows_affected() == 1;
        tx.commit().await?;
        Ok(held)
    }

    /// The bundles that are served, those that work is running on, and those that were replaced
    /// within `grace`, which a page or a trial run may still be reading. A hidden exercise keeps its last.
    pub async fn needed_bundles(&self, grace: Duration) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "WITH needed AS (
                 SELECT bundle, judge_bundle FROM versions v
                 WHERE id IN (SELECT version_id FROM exercises)
                    OR id IN (SELECT version_id FROM queue WHERE version_id IS NOT NULL)
                    OR NOT EXISTS (SELECT 1 FROM versions later
                                   WHERE later.exercise_id = v.exercise_id AND later.id > v.id
                                     AND later.created_at <= $1))
             SELECT bundle FROM needed
             UNION SELECT judge_bundle FROM needed WHERE judge_bundle IS NOT NULL
             UNION SELECT bundle FROM repositories WHERE bundle IS NOT NULL",
        );
        Ok(query.bind(Time::now().minus(grace)).fetch_all(&self.readers).await?)
    }
}
