//! The course that mirrors a served repository, with its folders as series.

use crate::database::Tx;
use crate::{Repository, Result, Store, Time};

impl Store {
    /// Brings the course up to date with the published exercises, and returns its id. Series keep
    /// what a teacher has set on them, and those that a teacher added are left alone.
    pub async fn mirror_as_course(&self, repository: &Repository) -> Result<i64> {
        let exercises = self.exercises_of_repository(repository.id).await?;
        let mut folders: Vec<(&str, Vec<i64>)> = Vec::new();
        for exercise in &exercises {
            let folder = exercise.path.rsplit_once('/').map_or("", |(folder, _)| folder);
            match folders.iter_mut().rfind(|(known, _)| *known == folder) {
                Some((_, ids)) => ids.push(exercise.id),
                None => folders.push((folder, vec![exercise.id])),
            }
        }

        let mut tx = self.begin().await?;
        let course = sqlx::query_scalar(
            "INSERT INTO courses (name, repository_id, created_at) VALUES ($1, $2, $3)
             ON CONFLICT (repository_id) DO UPDATE SET removed = 0 RETURNING id",
        );
        let course_id: i64 = course
            .bind(repository.name.as_str())
            .bind(repository.id)
            .bind(Time::now())
            .fetch_one(&mut *tx)
            .await?;
        for reset in [
            "UPDATE series SET removed = 1 WHERE course_id = $1 AND folder IS NOT NULL",
            "DELETE FROM series_exercises
             WHERE series_id IN (SELECT id FROM series WHERE course_id = $1 AND folder IS NOT NULL)",
        ] {
            sqlx::query(reset).bind(course_id).execute(&mut *tx).await?;
        }
        for (position, (folder, exercise_ids)) in (0..).zip(folders) {
            let name = if folder.is_empty() { repository.name.clone() } else { folder.replace('/', " / ") };
            let series_id = mirror_folder(&mut tx, course_id, folder, &name, position).await?;
            for (position, exercise_id) in (0_i64..).zip(exercise_ids) {
                sqlx::query(
                    "INSERT INTO series_exercises (series_id, exercise_id, position) VALUES ($1, $2, $3)",
                )
                .bind(series_id)
                .bind(exercise_id)
                .bind(position)
                .execute(&mut *tx)
                .await?;
            }
        }
        tx.commit().await?;
        Ok(course_id)
    }
}

async fn mirror_folder(tx: &mut Tx, course_id: i64, folder: &str, name: &str, position: i64) -> Result<i64> {
    let update = sqlx::query_scalar(
        "UPDATE series SET removed = 0, position = $3 WHERE course_id = $1 AND folder = $2 RETURNING id",
    );
    if let Some(id) = update.bind(course_id).bind(folder).bind(position).fetch_optional(&mut **tx).await? {
        return Ok(id);
    }
    let insert = sqlx::query_scalar(
        "INSERT INTO series (course_id, folder, position, name, created_at) VALUES ($1, $2, $3, $4, $5) RETURNING id",
    );
    Ok(insert
        .bind(course_id)
        .bind(folder)
        .bind(position)
        .bind(name)
        .bind(Time::now())
        .fetch_one(&mut **tx)
        .await?)
}
