use std::time::Duration;

use selloi_feedback::Status;
use selloi_store::{Credentials, Found, NewRepository, Store};

use crate::class::{Class, found};

on_both_databases!(
    an_exercise_is_known_by_its_path_then_by_a_unique_token,
    a_judges_version_is_part_of_its_exercises_versions,
    a_bundle_is_needed_while_work_runs_on_it,
    a_removed_repository_forgets_its_credentials_and_can_come_back,
    the_content_lease_has_one_holder,
);

async fn repository_id(class: &Class) -> i64 {
    class.store.exercise(class.exercise_id).await.unwrap().unwrap().repository_id
}

async fn publish(class: &Class, exercises: &[(&str, &str)]) -> Vec<i64> {
    let id = repository_id(class).await;
    let with_token =
        |&(path, token): &(&str, &str)| Found { token: Some(token.into()), ..found(path, "one") };
    class.store.publish(id, &exercises.iter().map(with_token).collect::<Vec<_>>()).await.unwrap();
    class.store.exercises_of_repository(id).await.unwrap().iter().map(|exercise| exercise.id).collect()
}

fn judge(source: &str) -> NewRepository {
    NewRepository { name: "sql".into(), source: source.into(), is_judge: true, ..NewRepository::default() }
}

async fn an_exercise_is_known_by_its_path_then_by_a_unique_token(class: Class) {
    let first = publish(&class, &[("a", "1"), ("b", "2"), ("c", "3"), ("d", "3")]).await;
    let second = publish(&class, &[("moved", "1"), ("b", "new"), ("e", "3")]).await;
    assert_eq!(second[..2], first[..2]);
    assert!(!first.contains(&second[2]));
    assert!(class.store.exercise(first[2]).await.unwrap().unwrap().removed);
    assert_eq!(publish(&class, &[("c", "3")]).await, [first[2]]);
}

async fn a_judges_version_is_part_of_its_exercises_versions(class: Class) {
    let (store, id) = (&class.store, repository_id(&class).await);
    let current = async || {
        let exercise = store.exercise(class.exercise_id).await.unwrap().unwrap();
        let version = store.version(exercise.version_id).await.unwrap();
        (version.bundle, version.judge_bundle, version.memory)
    };
    let publish = async |bundle| {
        store.publish(id, &[Found { judge: "sql".into(), ..found("week/echo", bundle) }]).await.unwrap();
    };
    publish("two").await;
    assert_eq!(store.missing_judges(id).await.unwrap(), ["sql"]);

    let sql = store.add_repository(&judge("/sql")).await.unwrap().unwrap();
    assert!(store.add_repository(&judge("/another")).await.unwrap().is_none());
    store.publish_judge(sql.id, "judge one", 700).await.unwrap();
    assert_eq!(current().await, ("two".into(), Some("judge one".into()), 700));
    assert!(store.missing_judges(id).await.unwrap().is_empty());
    publish("three").await;
    store.publish_judge(sql.id, "judge two", 5).await.unwrap();
    assert_eq!(current().await, ("three".into(), Some("judge two".into()), 100));
    store.remove_repository(sql.id).await.unwrap();
    assert_eq!(current().await, ("three".into(), None, 100));
}

async fn a_bundle_is_needed_while_work_runs_on_it(class: Class) {
    let needed = async |seconds| {
        let mut bundles = class.store.needed_bundles(Duration::from_secs(seconds)).await.unwrap();
        bundles.sort();
        bundles
    };
    class.hand_in("ada").await;
    let job = class.claim().await;
    for bundle in ["two", "three"] {
        class.store.publish(repository_id(&class).await, &[found("week/echo", bundle)]).await.unwrap();
    }
    assert_eq!(needed(3600).await, ["one", "three", "two"]);
    assert_eq!(needed(0).await, ["one", "three"]);
    class.record(&job, Status::Correct).await;
    assert_eq!(needed(0).await, ["three"]);
}

async fn a_removed_repository_forgets_its_credentials_and_can_come_back(class: Class) {
    let (store, id) = (&class.store, repository_id(&class).await);
    let submission = class.hand_in("ada").await;
    let credentials = Credentials { access_token: Some("new".into()), ..Credentials::default() };
    let again = NewRepository { source: "/course".into(), credentials, ..NewRepository::default() };
    store.set_access_token(id, Some("old")).await.unwrap();
    assert!(store.add_repository(&again).await.unwrap().is_none());

    store.remove_repository(id).await.unwrap();
    // A sync that was under way must not bring it back.
    assert!(publish(&class, &[("week/echo", "")]).await.is_empty());
    assert!(store.repositories(false).await.unwrap().is_empty());
    assert_eq!(store.credentials(id).await.unwrap().access_token, None);
    assert!(store.submission(submission).await.unwrap().is_some());

    assert_eq!(store.add_repository(&again).await.unwrap().unwrap().id, id);
    assert_eq!(publish(&class, &[("week/echo", "")]).await, [class.exercise_id]);
}

async fn the_content_lease_has_one_holder(class: Class) {
    let [first, second] = [(); 2].map(|()| Store::new_lease_holder().unwrap());
    let hold = async |holder, seconds| {
        class.store.hold_content_lease(holder, Duration::from_secs(seconds)).await.unwrap()
    };
    assert!(hold(first, 600).await);
    assert!(!hold(second, 600).await);
    assert!(hold(first, 0).await);
    assert!(hold(second, 600).await);
}
