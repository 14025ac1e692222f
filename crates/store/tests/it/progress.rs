//! Standings, sample solutions and identities.

use selloi_feedback::Status;
use selloi_store::{Appetite, Identity, Job, Person, Role, Sample, Scope};

use crate::class::{Class, appetite};

on_both_databases!(
    standings_hold_whatever_order_verdicts_come_in,
    samples_are_queued_once_and_belong_to_nobody,
    an_identity_never_takes_over_a_name,
);

async fn background_job(class: &Class) -> Job {
    class.store.claim(Appetite { background: true, ..appetite() }).await.unwrap().expect("work")
}

async fn standings_hold_whatever_order_verdicts_come_in(class: Class) {
    let (store, ann) = (&class.store, class.user("ann").await);
    let standing = async || {
        let listed = store.listed(ann, class.exercise_id, None).await.unwrap().unwrap();
        (listed.solved_at, listed.last_accepted.map(bool::from))
    };

    let mut times = Vec::new();
    for _ in 0..3 {
        let id = class.hand_in("ann").await;
        times.push(store.submission(id).await.unwrap().unwrap().created_at);
    }
    assert!(store.cancel(class.hand_in("ann").await, "").await.unwrap());
    assert_eq!(standing().await, (None, None));

    // A user has two runs at a time, so the third starts once the second has ended.
    let mut jobs = vec![class.claim().await, class.claim().await];
    class.record(&jobs[1], Status::Correct).await;
    jobs.push(class.claim().await);
    for (at, status) in [(2, Status::Wrong), (0, Status::Correct)] {
        class.record(&jobs[at], status).await;
    }
    assert_eq!(standing().await, (Some(times[0]), Some(false)));

    for (at, status, expected) in [
        (0, Status::Wrong, (Some(times[1]), Some(false))),
        (1, Status::Wrong, (None, Some(false))),
        (2, Status::Correct, (Some(times[2]), Some(true))),
    ] {
        store.rejudge(ann, None, "", Scope::Submission(jobs[at].submission_id)).await.unwrap();
        class.record(&background_job(&class).await, status).await;
        assert_eq!(standing().await, expected);
    }
}

async fn samples_are_queued_once_and_belong_to_nobody(class: Class) {
    let store = &class.store;
    let repository = store.repositories(false).await.unwrap().remove(0);
    let exercise = store.unchecked_exercises(repository.id).await.unwrap().remove(0);
    let samples = [("right.py", false), ("wrong.py", true)].map(|(file, must_fail)| Sample {
        file: file.into(),
        code: String::new(),
        language: None,
        must_fail,
    });
    for _ in 0..2 {
        store
            .queue_samples(store.begin_check(&repository).await.unwrap(), &exercise, &samples)
            .await
            .unwrap();
    }
    assert!(store.unchecked_exercises(repository.id).await.unwrap().is_empty());
    for _ in &samples {
        let job = background_job(&class).await;
        assert!(store.is_sample(job.submission_id).await.unwrap());
        class.record(&job, Status::Correct).await;
    }
    let results = store.sample_results(repository.id).await.unwrap();
    assert_eq!(results.iter().map(|result| result.has_failed()).collect::<Vec<_>>(), [false, true]);
    assert!(store.user_named("Samples").await.unwrap().is_none());
}

async fn an_identity_never_takes_over_a_name(class: Class) {
    let store = &class.store;
    store.ensure_user("root", Role::Admin).await.unwrap();
    let identity = Identity { issuer: "https://school.example".into(), subject: "1".into() };
    let person = Person { username: "ROOT".into(), ..Person::default() };
    store.create_user_with_identity(&person, &identity).await.unwrap();
    let user = store.user_by_identity(&identity).await.unwrap().unwrap();
    assert_eq!((user.username.as_str(), user.role), ("root-2", Role::Student));
    assert!(!store.has_working_admin().await.unwrap());
}
