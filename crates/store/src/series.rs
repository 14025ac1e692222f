//! Series, their order and their exercises.

use serde::{Deserialize, Serialize};

use crate::columns::{Named, named, without_nul};
use crate::courses::{AS_USER, ATTENDS, TEACHES, flag};
use crate::database::{Tx, composed};
use crate::{Flag, Result, Store, Time, User, new_secret};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Visibility {
    Open,
    /// For the members who have followed its link.
    Hidden,
    /// For teachers only.
    Closed,
}
named!(Visibility);

impl Visibility {
    pub const ALL: [Visibility; 3] = [Visibility::Open, Visibility::Hidden, Visibility::Closed];

    pub fn as_str(self) -> &'static str {
        ["open", "hidden", "closed"][self as usize]
    }
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Series {
    pub id: i64,
    pub course_id: i64,
    pub name: String,
    pub description: String,
    /// Set if its exercises follow a folder of a served repository.
    pub folder: Option<String>,
    pub position: i64,
    pub deadline: Option<Time>,
    #[sqlx(try_from = "Named<Visibility>")]
    pub visibility: Visibility,
    pub secret: Option<String>,
    pub created_at: Time,
    pub updated_at: Option<Time>,
    /// Whether the user may see it.
    #[sqlx(try_from = "Flag")]
    pub visible: bool,
    /// Whether the user is on the course's list of members.
    #[sqlx(try_from = "Flag")]
    pub enrolled: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Move {
    Up,
    Down,
}

/// The series `s` that exist, with their courses `c`, for the user `$1`. It ends in a `WHERE`.
pub(crate) fn all_series() -> String {
    format!("series s JOIN courses c ON c.id = s.course_id {AS_USER} WHERE s.removed = 0 AND c.removed = 0")
}

/// The one rule for who sees a series, and so its exercises. A condition on [`all_series`].
pub(crate) fn visible() -> String {
    format!(
        "({TEACHES} OR ({ATTENDS} AND (s.visibility = 'open' OR (s.visibility = 'hidden'
            AND EXISTS (SELECT 1 FROM series_keys k WHERE k.series_id = s.id AND k.user_id = me.id)))))"
    )
}

impl Store {
    async fn select_series(&self, user: &User, rest: &str, value: i64) -> Result<Vec<Series>> {
        let (visible, enrolled) = (flag(&visible()), flag("m.role IS NOT NULL"));
        let sql = format!(
            "SELECT s.*, {visible} AS visible, {enrolled} AS enrolled FROM {} AND {rest}",
            all_series()
        );
        Ok(sqlx::query_as(composed(sql)).bind(user.id).bind(value).fetch_all(&self.readers).await?)
    }

    /// Whether or not the user may see it.
    pub async fn series(&self, user: &User, id: i64) -> Result<Option<Series>> {
        Ok(self.select_series(user, "s.id = $2", id).await?.pop())
    }

    /// Those that the user may see, in order.
    pub async fn series_of_course(&self, user: &User, course_id: i64) -> Result<Vec<Series>> {
        self.select_series(user, &format!("c.id = $2 AND {} ORDER BY s.position, s.id", visible()), course_id)
            .await
    }

    /// The series in which the user can reach the exercise, those of the newest course first.
    pub async fn series_with_exercise(&self, user: &User, exercise_id: i64) -> Result<Vec<Series>> {
        let holds = "s.id IN (SELECT series_id FROM series_exercises WHERE exercise_id = $2)";
        self.select_series(
            user,
            &format!("{holds} AND {} ORDER BY c.id DESC, s.position", visible()),
            exercise_id,
        )
        .await
    }

    /// The next ten deadlines in the user's own courses.
    pub async fn series_due(&self, user: &User) -> Result<Vec<Series>> {
        let rest = format!("s.deadline > $2 AND {ATTENDS} AND {} ORDER BY s.deadline LIMIT 10", visible());
        self.select_series(user, &rest, Time::now().0.as_microsecond()).await
    }

    /// From now on the user sees this series while it is hidden.
    pub async fn unlock_series(&self, series_id: i64, user_id: i64) -> Result<()> {
        self.write([sqlx::query("INSERT INTO series_keys VALUES ($1, $2) ON CONFLICT DO NOTHING")
            .bind(series_id)
            .bind(user_id)])
            .await
    }

    /// It starts closed, so that students do not see it half made.
    pub async fn create_series(&self, course_id: i64, name: &str) -> Result<i64> {
        let mut tx = self.begin().await?;
        let insert = sqlx::query_scalar(
            "INSERT INTO series (course_id, name, position, visibility, created_at)
             SELECT $1, $2, COALESCE(MAX(position) + 1, 0), 'closed', $3 FROM series WHERE course_id = $1 RETURNING id",
        );
        let id = insert.bind(course_id).bind(without_nul(name)).bind(Time::now()).fetch_one(&mut *tx).await?;
        tx.commit().await?;
        Ok(id)
    }

    /// Saves the name, the description, the deadline and the visibility.
    pub async fn update_series(&self, series: &Series) -> Result<()> {
        let update = sqlx::query(
            "UPDATE series SET name = $2, description = $3, deadline = $4, visibility = $5,
                               secret = COALESCE(secret, $6), updated_at = $7 WHERE id = $1",
        )
        .bind(series.id)
        .bind(without_nul(&series.name))
        .bind(without_nul(&series.description))
        .bind(series.deadline)
        .bind(Named(series.visibility))
        .bind(new_secret()?)
        .bind(Time::now());
        self.write([update]).await
    }

    pub async fn remove_series(&self, id: i64) -> Result<()> {
        self.write([sqlx::query("UPDATE series SET removed = 1 WHERE id = $1").bind(id)]).await
    }

    /// Adds to the end, in this order, those that exist and are not in it yet.
    pub async fn add_to_series(&self, series_id: i64, exercise_ids: &[i64]) -> Result<()> {
        let mut tx = self.begin().await?;
        for exercise_id in exercise_ids {
            let insert = sqlx::query(
                "INSERT INTO series_exercises
                 SELECT $1, id, (SELECT COALESCE(MAX(position) + 1, 0) FROM series_exercises WHERE series_id = $1)
                 FROM exercises WHERE id = $2 AND removed = 0 ON CONFLICT DO NOTHING",
            );
            insert.bind(series_id).bind(exercise_id).execute(&mut *tx).await?;
        }
        Ok(tx.commit().await?)
    }

    pub async fn take_from_series(&self, series_id: i64, exercise_id: i64) -> Result<()> {
        let delete = sqlx::query("DELETE FROM series_exercises WHERE series_id = $1 AND exercise_id = $2");
        self.write([delete.bind(series_id).bind(exercise_id)]).await
    }

    pub async fn move_series(&self, series: &Series, direction: Move) -> Result<()> {
        let list = "SELECT id FROM series WHERE course_id = $1 AND removed = 0 ORDER BY position, id";
        let place = "UPDATE series SET position = $3 WHERE course_id = $1 AND id = $2";
        reorder(self.begin().await?, [list, place], series.course_id, series.id, direction).await
    }

    pub async fn move_in_series(&self, series_id: i64, exercise_id: i64, direction: Move) -> Result<()> {
        let list = "SELECT exercise_id FROM series_exercises x JOIN exercises e ON e.id = x.exercise_id
                    WHERE series_id = $1 AND e.removed = 0 ORDER BY x.position, e.id";
        let place = "UPDATE series_exercises SET position = $3 WHERE series_id = $1 AND exercise_id = $2";
        reorder(self.begin().await?, [list, place], series_id, exercise_id, direction).await
    }
}

async fn reorder(
    mut tx: Tx,
    [list, place]: [&'static str; 2],
    parent: i64,
    moved: i64,
    direction: Move,
) -> Result<()> {
    let mut ids: Vec<i64> = sqlx::query_scalar(list).bind(parent).fetch_all(&mut *tx).await?;
    match (ids.iter().position(|&id| id == moved), direction) {
        (Some(at), Move::Up) if at > 0 => ids.swap(at, at - 1),
        (Some(at), Move::Down) if at + 1 < ids.len() => ids.swap(at, at + 1),
        _ => return Ok(()),
    }
    for (position, id) in (0_i64..).zip(ids) {
        sqlx::query(place).bind(parent).bind(id).bind(position).execute(&mut *tx).await?;
    }
    Ok(tx.commit().await?)
}
