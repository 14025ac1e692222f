//! Publishing what a sync found in a repository.

use std::collections::{HashMap, HashSet};

use crate::columns::{Words, without_nul};
use crate::database::Tx;
use crate::judges::bind_judges;
use crate::{Flag, Result, Store, Time, new_secret};

/// An exercise as a sync found it. The fields are those of `Exercise` and `Version`.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub path: String,
    pub token: Option<String>,
    pub reading: bool,
    pub name_en: String,
    pub name_nl: String,
    pub problem: Option<String>,
    pub bundle: String,
    pub judge: String,
    pub languages: Vec<String>,
    pub memory: i64,
    pub sound: bool,
}

#[derive(sqlx::FromRow)]
struct Known {
    id: i64,
    path: String,
    token: Option<String>,
    version_id: i64,
    bundle: String,
    #[sqlx(try_from = "Flag")]
    sound: bool,
}

impl Store {
    /// Makes `found` the repository's exercises, all at once. The others are hidden. A sound
    /// version is never replaced by one that is not.
    pub async fn publish(&self, repository_id: i64, found: &[Found]) -> Result<()> {
        let mut tx = self.begin().await?;
        // Also locks the row, so that two syncs go one after the other.
        let synced = sqlx::query("UPDATE repositories SET synced_at = $2 WHERE id = $1 AND removed = 0");
        if synced.bind(repository_id).bind(Time::now()).execute(&mut *tx).await?.rows_affected() == 0 {
            return Ok(());
        }
        let known: Vec<Known> = sqlx::query_as(
            "SELECT e.id, e.path, e.token, e.version_id, v.bundle, v.sound
             FROM exercises e JOIN versions v ON v.id = e.version_id
             WHERE e.repository_id = $1 ORDER BY e.removed DESC, e.id",
        )
        .bind(repository_id)
        .fetch_all(&mut *tx)
        .await?;
        let hide = sqlx::query("UPDATE exercises SET removed = 1 WHERE repository_id = $1");
        hide.bind(repository_id).execute(&mut *tx).await?;
        for (position, (found, known)) in (0..).zip(found.iter().zip(recognise(found, &known))) {
            publish_exercise(&mut tx, repository_id, position, found, known).await?;
        }
        bind_judges(&mut tx).await?;
        Ok(tx.commit().await?)
    }
}

/// Matches by path, then by a token that only one of the remaining exercises on each side has.
fn recognise<'a>(found: &[Found], known: &'a [Known]) -> Vec<Option<&'a Known>> {
    let by_path: HashMap<&str, &Known> = known.iter().map(|known| (known.path.as_str(), known)).collect();
    let paths: HashSet<&str> = found.iter().map(|found| found.path.as_str()).collect();
    let mut by_token: HashMap<&str, (Vec<&Known>, usize)> = HashMap::new();
    for gone in known.iter().filter(|known| !paths.contains(known.path.as_str())) {
        gone.token.iter().for_each(|token| by_token.entry(token).or_default().0.push(gone));
    }
    for new in found.iter().filter(|found| !by_path.contains_key(found.path.as_str())) {
        new.token.iter().for_each(|token| by_token.entry(token).or_default().1 += 1);
    }
    let moved = |found: &Found| match by_token.get(found.token.as_deref()?)? {
        (gone, 1) if gone.len() == 1 => Some(gone[0]),
        _ => None,
    };
    found.iter().map(|found| by_path.get(found.path.as_str()).copied().or_else(|| moved(found))).collect()
}

async fn publish_exercise(
    tx: &mut Tx,
    repository_id: i64,
    position: i64,
    found: &Found,
    known: Option<&Known>,
) -> Result<()> {
    let id = match known {
        Some(known) => known.id,
        None => {
            let insert = sqlx::query_scalar(
                "INSERT INTO exercises (repository_id, path, reading, name_en, name_nl, secret, version_id, created_at)
                 VALUES ($1, '', 0, '', '', $2, 0, $3) RETURNING id",
            );
            insert.bind(repository_id).bind(new_secret()?).bind(Time::now()).fetch_one(&mut **tx).await?
        }
    };
    let last_good = known.filter(|known| known.sound && !found.sound);
    let version_id = match last_good
        .or(known.filter(|known| known.bundle == found.bundle && known.sound == found.sound))
    {
        Some(known) => known.version_id,
        None => add_version(tx, id, found).await?,
    };
    let place = "UPDATE exercises SET path = $2, version_id = $3, problem = $4, position = $5, removed = 0
                 WHERE id = $1";
    sqlx::query(place)
        .bind(id)
        .bind(found.path.as_str())
        .bind(version_id)
        .bind(found.problem.as_deref().map(without_nul))
        .bind(position)
        .execute(&mut **tx)
        .await?;
    if last_good.is_none() {
        sqlx::query(
            "UPDATE exercises SET token = $2, reading = $3, name_en = $4, name_nl = $5 WHERE id = $1",
        )
        .bind(id)
        .bind(found.token.as_deref().map(without_nul))
        .bind(Flag(found.reading))
        .bind(without_nul(&found.name_en))
        .bind(without_nul(&found.name_nl))
        .execute(&mut **tx)
        .await?;
    }
    Ok(())
}

async fn add_version(tx: &mut Tx, exercise_id: i64, found: &Found) -> Result<i64> {
    let languages: Vec<String> = found.languages.iter().map(|language| without_nul(language)).collect();
    let insert = sqlx::query_scalar(
        "INSERT INTO versions (exercise_id, bundle, judge, language, languages, memory, own_memory, sound, created_at)
         VALUES ($1, $2, $3, $4, $5, $6, $6, $7, $8) RETURNING id",
    );
    Ok(insert
        .bind(exercise_id)
        .bind(found.bundle.as_str())
        .bind(without_nul(&found.judge))
        .bind(languages.first().cloned().unwrap_or_default())
        .bind(Words(languages))
        .bind(found.memory)
        .bind(Flag(found.sound))
        .bind(Time::now())
        .fetch_one(&mut **tx)
        .await?)
}
