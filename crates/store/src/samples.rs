//! Checking a repository's sample solutions. They go through the queue as background work, as
//! the submissions of an account that nobody can use.

use selloi_feedback::Status;

use crate::columns::{Named, without_nul};
use crate::group_commit::Group;
use crate::hub::Notice;
use crate::{Exercise, Flag, Repository, Result, State, Store, Time};

/// People's names are stored in lower case, so none can be this one or look it up.
pub(crate) const SAMPLES_USER: &str = "Samples";

#[derive(Clone, Debug)]
pub struct Sample {
    pub file: String,
    pub code: String,
    pub language: Option<String>,
    /// For a deliberately wrong solution, which proves that the tests catch it.
    pub must_fail: bool,
}

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct SampleResult {
    pub path: String,
    pub file: String,
    pub submission_id: i64,
    #[sqlx(try_from = "Flag")]
    pub must_fail: bool,
    #[sqlx(try_from = "Named<State>")]
    pub status: State,
    #[sqlx(try_from = "Flag")]
    accepted: bool,
}

impl SampleResult {
    pub fn has_failed(&self) -> bool {
        match self.status {
            State::Judged(Status::InternalError) => true,
            State::Judged(_) => self.accepted == self.must_fail,
            _ => false,
        }
    }
}

impl Store {
    /// The exercises whose served version has not been through [`Store::queue_samples`].
    pub async fn unchecked_exercises(&self, repository_id: i64) -> Result<Vec<Exercise>> {
        let query = sqlx::query_as(
            "SELECT e.* FROM exercises e JOIN versions v ON v.id = e.version_id
             WHERE e.repository_id = $1 AND e.removed = 0 AND e.reading = 0 AND v.bundle <> ''
               AND NOT EXISTS (SELECT 1 FROM samples WHERE version_id = v.id) ORDER BY e.position",
        );
        Ok(query.bind(repository_id).fetch_all(&self.readers).await?)
    }

    /// Makes what the samples of one check share, and returns it for [`Store::queue_samples`].
    pub async fn begin_check(&self, repository: &Repository) -> Result<Check> {
        let mut tx = self.begin().await?;
        let user = sqlx::query_scalar(
            "INSERT INTO users (username, role, disabled, created_at) VALUES ($1, 'student', 1, $2)
             ON CONFLICT (username) DO UPDATE SET disabled = 1 RETURNING id",
        );
        let user_id = user.bind(SAMPLES_USER).bind(Time::now()).fetch_one(&mut *tx).await?;
        // As a rejudge, they stay out of the figures on how long students wait.
        let rejudge = sqlx::query_scalar(
            "INSERT INTO rejudges (user_id, subject, total, created_at) VALUES ($1, $2, 0, $3) RETURNING id",
        );
        let rejudge_id = rejudge
            .bind(user_id)
            .bind(repository.name.as_str())
            .bind(Time::now())
            .fetch_one(&mut *tx)
            .await?;
        tx.commit().await?;
        Ok(Check { user_id, rejudge_id })
    }

    /// Does nothing if another check has got to this version first.
    pub async fn queue_samples(&self, check: Check, exercise: &Exercise, samples: &[Sample]) -> Result<()> {
        let mut group = Group {
            tx: self.writers.begin(false).await?,
            dialect: self.dialect(),
            notices: vec![Notice::Work],
        };
        let claim = sqlx::query("INSERT INTO samples VALUES ($1, '', 0, NULL) ON CONFLICT DO NOTHING");
        if claim.bind(exercise.version_id).execute(&mut *group.tx).await?.rows_affected() == 0 {
            return Ok(());
        }
        for sample in samples {
            let submission = sqlx::query_scalar(
                "INSERT INTO submissions (user_id, exercise_id, language, locale, created_at) VALUES ($1, $2, $3, 'en', $4) RETURNING id",
            );
            let submission = submission
                .bind(check.user_id)
                .bind(exercise.id)
                .bind(sample.language.as_deref())
                .bind(Time::now());
            let id: i64 = submission.fetch_one(&mut *group.tx).await?;
            let source =
                sqlx::query("INSERT INTO sources VALUES ($1, $2)").bind(id).bind(sample.code.as_bytes());
            let row = sqlx::query("INSERT INTO samples VALUES ($1, $2, $3, $4)").bind(exercise.version_id);
            let row = row.bind(without_nul(&sample.file)).bind(Flag(sample.must_fail)).bind(id);
            // The turn grows along the repository, so that a small rejudge need not wait for all of it.
            let queue = sqlx::query(
                "INSERT INTO queue (submission_id, user_id, exercise_id, background, turn, rejudge_id, created_at)
                 SELECT s.id, user_id, exercise_id, 1, position, $2, s.created_at
                 FROM submissions s JOIN exercises e ON e.id = s.exercise_id WHERE s.id = $1",
            );
            for statement in [source, row, queue.bind(id).bind(check.rejudge_id)] {
                statement.execute(&mut *group.tx).await?;
            }
        }
        group.commit(&self.hub).await
    }

    /// Of the versions that are served.
    pub async fn sample_results(&self, repository_id: i64) -> Result<Vec<SampleResult>> {
        let query = sqlx::query_as(
            "SELECT e.path, x.file, x.submission_id, x.must_fail, s.status, s.accepted
             FROM exercises e JOIN samples x ON x.version_id = e.version_id JOIN submissions s ON s.id = x.submission_id
             WHERE e.repository_id = $1 AND e.removed = 0 ORDER BY e.position, x.file",
        );
        Ok(query.bind(repository_id).fetch_all(&self.readers).await?)
    }

    pub async fn is_sample(&self, submission_id: i64) -> Result<bool> {
        let query = sqlx::query("SELECT file FROM samples WHERE submission_id = $1");
        Ok(query.bind(submission_id).fetch_optional(&self.readers).await?.is_some())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Check {
    user_id: i64,
    rejudge_id: i64,
}
