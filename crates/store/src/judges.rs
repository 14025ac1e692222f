//! External judges. An exercise's version names its judge's, so one id says all that judged a submission.

use crate::database::Tx;
use crate::{Result, Store, Time};

impl Store {
    /// Makes this the judge's version, for all of its exercises at once.
    pub async fn publish_judge(&self, repository_id: i64, bundle: &str, memory: i64) -> Result<()> {
        let mut tx = self.begin().await?;
        let query = sqlx::query(
            "UPDATE repositories SET bundle = $2, memory = $3, synced_at = $4 WHERE id = $1 AND removed = 0",
        );
        query.bind(repository_id).bind(bundle).bind(memory).bind(Time::now()).execute(&mut *tx).await?;
        bind_judges(&mut tx).await?;
        Ok(tx.commit().await?)
    }

    /// The judges that a repository's exercises name, and that nobody has added.
    pub async fn missing_judges(&self, repository_id: i64) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT DISTINCT v.judge FROM exercises e JOIN versions v ON v.id = e.version_id
             WHERE e.repository_id = $1 AND e.removed = 0 AND e.reading = 0
               AND v.judge_bundle IS NULL AND v.judge NOT IN ('', 'tested', 'python') ORDER BY v.judge",
        );
        Ok(query.bind(repository_id).fetch_all(&self.readers).await?)
    }
}

/// Gives a new version to each exercise whose judge has come, changed or gone.
pub(crate) async fn bind_judges(tx: &mut Tx) -> Result<()> {
    let added: Vec<(i64, i64)> = sqlx::query_as(
        "INSERT INTO versions (exercise_id, bundle, judge, judge_bundle, language, languages, memory, own_memory,
                               sound, created_at)
         SELECT v.exercise_id, v.bundle, v.judge, j.bundle, v.language, v.languages,
                CASE WHEN j.memory > v.own_memory THEN j.memory ELSE v.own_memory END, v.own_memory, v.sound, $1
         FROM exercises e JOIN versions v ON v.id = e.version_id
         LEFT JOIN repositories j ON j.is_judge = 1 AND j.removed = 0 AND j.name = v.judge
         WHERE e.removed = 0 AND e.reading = 0 AND COALESCE(v.judge_bundle, '') <> COALESCE(j.bundle, '')
         RETURNING exercise_id, id",
    )
    .bind(Time::now())
    .fetch_all(&mut **tx)
    .await?;
    for (exercise_id, version_id) in added {
        let query = sqlx::query("UPDATE exercises SET version_id = $2 WHERE id = $1");
        query.bind(exercise_id).bind(version_id).execute(&mut **tx).await?;
    }
    Ok(())
}
