//! A store with one exercise, and shorthands for its queue.

use std::time::Duration;

use selloi_feedback::{Feedback, Locale, Status};
use selloi_store::{Appetite, Found, HandIn, Job, Location, Recorded, Refusal, Role, State, Store, Verdict};
use selloi_testbed::Postgres;
use tempfile::TempDir;

pub struct Class {
    pub store: Store,
    pub location: Location,
    pub exercise_id: i64,
    _folder: TempDir,
    _postgres: Option<Postgres>,
}

pub fn appetite() -> Appetite {
    Appetite { lease: Duration::from_secs(600), memory: i64::MAX, suspects: true, ..Appetite::default() }
}

pub fn found(path: &str, bundle: &str) -> Found {
    Found {
        path: path.into(),
        bundle: bundle.into(),
        judge: "tested".into(),
        languages: vec!["python".into(), "java".into()],
        memory: 100,
        sound: true,
        ..Found::default()
    }
}

impl Class {
    pub async fn on_sqlite() -> Self {
        Self::open(None).await
    }

    pub async fn on_postgres() -> Self {
        Self::open(Some(Postgres::start())).await
    }

    async fn open(postgres: Option<Postgres>) -> Self {
        let folder = tempfile::Builder::new().prefix("a class #1?").tempdir().unwrap();
        let location = match &postgres {
            Some(postgres) => Location::Postgres(postgres.url().parse().unwrap()),
            None => Location::Sqlite(folder.path().join("selloi.db")),
        };
        let store = Store::open(&location).await.unwrap();
        let repository = store.ensure_repository("course", "/course").await.unwrap();
        store.publish(repository.id, &[found("week/echo", "one")]).await.unwrap();
        store.mirror_as_course(&repository).await.unwrap();
        let exercise_id = store.exercises_of_repository(repository.id).await.unwrap()[0].id;
        Self { store, location, exercise_id, _folder: folder, _postgres: postgres }
    }

    /// The store of a web node: another one where the database allows that.
    pub async fn web_node(&self) -> Store {
        if self.store.is_shared() { Store::open(&self.location).await.unwrap() } else { self.store.clone() }
    }

    pub async fn user(&self, name: &str) -> i64 {
        self.store.ensure_user(name, Role::Student).await.unwrap().id
    }

    pub fn work(&self, user_id: i64, code: &str) -> HandIn {
        HandIn {
            user_id,
            exercise_id: self.exercise_id,
            course_id: None,
            series_id: None,
            code: code.into(),
            language: None,
            locale: Locale::Nl,
        }
    }

    pub async fn offer(&self, name: &str, code: &str) -> Result<i64, Refusal> {
        self.store.hand_in(self.work(self.user(name).await, code)).await.unwrap()
    }

    pub async fn hand_in(&self, name: &str) -> i64 {
        self.offer(name, "print()").await.unwrap()
    }

    pub async fn claim(&self) -> Job {
        self.store.claim(appetite()).await.unwrap().expect("work")
    }

    pub async fn record(&self, job: &Job, status: Status) -> Recorded {
        self.record_expecting_notes(job, status, None).await
    }

    pub async fn record_expecting_notes(
        &self,
        job: &Job,
        status: Status,
        within: Option<Duration>,
    ) -> Recorded {
        let description = "a \0 in é".repeat(50);
        let feedback =
            Feedback { status, accepted: status == Status::Correct, description, ..Feedback::default() };
        let (preparing, running) = (Duration::from_millis(1), Duration::from_millis(20));
        let verdict =
            Verdict { feedback: &feedback, judge_version: None, preparing, running, notes_within: within };
        self.store.record(job, &verdict).await.unwrap()
    }

    pub async fn state(&self, id: i64) -> State {
        self.store.submission(id).await.unwrap().unwrap().status
    }
}
