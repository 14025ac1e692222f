//! Copies, the schema's version, and the figures for operators.

use std::time::Duration;

use selloi_feedback::Status;
use selloi_store::{Error, Location, State, Store, Time};
use sqlx::{AnyConnection, Connection};

use crate::class::{Class, appetite};

on_both_databases!(a_copy_holds_everything_and_goes_on, newer_data_is_refused_untouched, waits_are_kept);

async fn a_copy_holds_everything_and_goes_on(class: Class) {
    let judged = class.offer("ada", "é\0").await.unwrap();
    class.record(&class.claim().await, Status::Wrong).await;
    let running = class.hand_in("ada").await;
    class.claim().await;

    let folder = tempfile::tempdir().unwrap();
    let copy = Store::open(&Location::Sqlite(folder.path().join("copy"))).await.unwrap();
    assert!(class.store.copy_to(&copy).await.unwrap() > 10);
    assert!(matches!(copy.copy_to(&class.store).await, Err(Error::NotEmpty)));

    assert_eq!(copy.code(judged).await.unwrap().unwrap(), "é\0");
    let submission = copy.submission(judged).await.unwrap().unwrap();
    assert_eq!(submission.status, State::Judged(Status::Wrong));
    assert_eq!(
        copy.judgement(submission.judgement_id.unwrap()).await.unwrap().feedback.status,
        Status::Wrong
    );
    assert_eq!(copy.claim(appetite()).await.unwrap().unwrap().submission_id, running);
    assert_eq!(copy.hand_in(class.work(submission.user_id, "")).await.unwrap(), Ok(running + 1));
}

async fn newer_data_is_refused_untouched(class: Class) {
    use sqlx::ConnectOptions;
    let url = match &class.location {
        Location::Sqlite(file) => sqlx::sqlite::SqliteConnectOptions::new().filename(file).to_url_lossy(),
        Location::Postgres(url) => url.clone(),
    };
    let mut newer = AnyConnection::connect(url.as_str()).await.unwrap();
    sqlx::raw_sql("INSERT INTO schema_version VALUES (999); DROP TABLE workers")
        .execute(&mut newer)
        .await
        .unwrap();
    assert!(matches!(Store::open(&class.location).await, Err(Error::Newer { found: 999, .. })));
    assert!(sqlx::raw_sql("SELECT * FROM workers").execute(&mut newer).await.is_err());
}

async fn waits_are_kept(class: Class) {
    let (store, since) = (&class.store, Time::now());
    let ids = [class.hand_in("ada").await, class.hand_in("bob").await];
    let job = class.claim().await;
    let depth = store.queue_depth().await.unwrap();
    assert_eq!((depth.waiting, depth.running, depth.background), (1, 1, 0));
    class.record(&job, Status::Correct).await;
    class.record(&class.claim().await, Status::Correct).await;

    let millis = Duration::from_millis;
    store.note_aftermath(ids[1], millis(2), Some(millis(3))).await.unwrap();
    for (name, after) in [("ada", 1), ("bob", 40), ("bob", 2)] {
        store.note_on_screen(ids[1], class.user(name).await, millis(after)).await.unwrap();
    }
    let sample = store.waits(since, 1).await.unwrap();
    assert_eq!((sample.total, sample.waits.len()), (2, 1));
    let waits = &sample.waits[0];
    assert_eq!((waits.judge.as_str(), waits.language.as_str(), waits.depth), ("tested", "python", 1));
    assert_eq!((waits.running, waits.recording, waits.cleaning), (20_000, Some(2000), Some(3000)));
    assert_eq!(waits.on_screen, Some(40_000), "only its author reports it, once");
}
