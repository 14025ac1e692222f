//! Hand-ins, turns, leases and rejudges.

use std::collections::HashSet;
use std::time::Duration;

use selloi_feedback::{Locale, Status};
use selloi_store::{Appetite, HandIn, MAX_CODE_BYTES, QueueLimits, Recorded, Refusal, Scope, State};
use tokio::task::JoinSet;

use crate::class::{Class, appetite};

on_both_databases!(
    a_hand_in_goes_from_queued_to_its_verdict,
    limits_refuse_and_cancelling_makes_room,
    students_take_turns,
    only_a_live_lease_records,
    a_rejudge_keeps_the_old_verdict_until_the_new_one,
    a_crowd_is_claimed_once_and_a_bad_hand_in_fails_alone,
);

async fn a_hand_in_goes_from_queued_to_its_verdict(class: Class) {
    let id = class.offer("ada", "a\r\nb\rc\0").await.unwrap();
    assert_eq!(class.state(id).await, State::Queued);
    for unfit in [
        Appetite { memory: 99, ..appetite() },
        Appetite { only: vec!["java".into()], ..appetite() },
        Appetite { except: vec!["tested".into()], ..appetite() },
        Appetite { background: true, ..appetite() },
    ] {
        assert!(class.store.claim(unfit.clone()).await.unwrap().is_none(), "{unfit:?}");
    }
    let fit = Appetite { only: vec!["c".into(), "python".into()], ..appetite() };
    let job = class.store.claim(fit).await.unwrap().unwrap();
    assert_eq!((job.submission_id, job.code.as_str(), job.locale), (id, "a\nb\nc\0", Locale::Nl));
    assert_eq!((class.state(id).await, job.has_followers), (State::Running, false));

    let recorded = class.record(&job, Status::TimeLimitExceeded).await;
    assert_eq!(class.record(&job, Status::Wrong).await, recorded, "a repeat changes nothing");
    let submission = class.store.submission(id).await.unwrap().unwrap();
    assert_eq!(submission.status.as_str(), "time limit exceeded");
    let judgement = class.store.judgement(submission.judgement_id.unwrap()).await.unwrap();
    assert_eq!(
        (judgement.feedback.status, judgement.version_id),
        (Status::TimeLimitExceeded, Some(job.version.id))
    );
}

async fn limits_refuse_and_cancelling_makes_room(mut class: Class) {
    class.store = class.store.with_limits(QueueLimits { per_user: 2, in_all: 3 });
    assert_eq!(class.offer("ada", &"x".repeat(MAX_CODE_BYTES)).await, Err(Refusal::TooLong));
    let first = class.offer("ada", &"\r\n".repeat(MAX_CODE_BYTES - 1)).await.unwrap();
    let second = class.hand_in("ada").await;
    assert_eq!(class.offer("ada", "").await, Err(Refusal::TooManyWaiting));
    class.hand_in("bob").await;
    assert_eq!(class.offer("eve", "").await, Err(Refusal::Overloaded));

    class.claim().await;
    assert!(!class.store.cancel(first, "Cancelled").await.unwrap(), "it has started");
    assert!(class.store.cancel(second, "Cancelled").await.unwrap());
    assert_eq!(class.state(second).await, State::Cancelled);
    class.hand_in("ada").await;
}

async fn students_take_turns(class: Class) {
    let mut greedy = Vec::new();
    for _ in 0..5 {
        greedy.push(class.hand_in("greedy").await);
    }
    let ada = class.hand_in("ada").await;
    assert_eq!(class.store.place_in_queue(ada).await.unwrap(), Some(1));
    let jobs = [class.claim().await, class.claim().await, class.claim().await];
    assert_eq!(jobs.each_ref().map(|job| job.submission_id), [greedy[0], ada, greedy[1]]);
    assert!(jobs[2].has_followers);
    assert!(class.store.claim(appetite()).await.unwrap().is_none(), "one user runs two at most");

    let bob = class.hand_in("bob").await;
    assert_eq!(class.claim().await.submission_id, bob);
    class.record(&jobs[0], Status::Wrong).await;
    assert_eq!(class.claim().await.submission_id, greedy[2]);
}

async fn only_a_live_lease_records(class: Class) {
    let id = class.hand_in("ada").await;
    let paused = class.store.claim(Appetite { lease: Duration::ZERO, ..appetite() }).await.unwrap().unwrap();
    class.store.renew(vec![paused.run], Duration::from_secs(600)).await.unwrap();
    assert_eq!(class.record(&paused, Status::Wrong).await, Recorded::LeaseLost);
    assert_eq!(class.store.requeue_expired().await.unwrap(), 1);
    assert!(class.store.claim(Appetite { suspects: false, ..appetite() }).await.unwrap().is_none());

    let released = class.claim().await;
    class.store.release(&released).await.unwrap();
    let job = class.claim().await;
    assert_eq!(job.tries, 2, "giving work back is no try");
    assert_eq!(class.store.requeue_expired().await.unwrap(), 0);
    assert_eq!(class.record(&paused, Status::Wrong).await, Recorded::LeaseLost);
    class.record(&job, Status::Correct).await;
    assert_eq!(class.record(&released, Status::Wrong).await, Recorded::LeaseLost);
    assert_eq!(class.state(id).await, State::Judged(Status::Correct));
}

async fn a_rejudge_keeps_the_old_verdict_until_the_new_one(class: Class) {
    let (store, teacher) = (&class.store, class.user("teacher").await);
    let ids = [class.hand_in("ada").await, class.hand_in("bob").await];
    for _ in ids {
        class.record(&class.claim().await, Status::Wrong).await;
    }
    let background = Appetite { background: true, ..appetite() };
    store.rejudge(teacher, None, "one", Scope::Submission(ids[1])).await.unwrap();
    let overtaken = store.claim(background.clone()).await.unwrap().unwrap();

    let scope = Scope::Exercise { exercise_id: class.exercise_id, course_id: None };
    let rejudge = store.rejudge(teacher, None, "echo", scope).await.unwrap();
    assert_eq!(class.record(&overtaken, Status::RuntimeError).await, Recorded::LeaseLost);
    assert!(store.claim(appetite()).await.unwrap().is_none());
    assert!(store.claim(Appetite { memory: 99, ..background.clone() }).await.unwrap().is_none());
    for (id, status) in [(ids[1], Status::Correct), (ids[0], Status::Wrong)] {
        let job = store.claim(background.clone()).await.unwrap().unwrap();
        assert_eq!(class.state(id).await, State::Judged(Status::Wrong));
        class.record(&job, status).await;
        assert_eq!(class.state(id).await, State::Judged(status));
    }
    let progress = store.find_rejudge(rejudge).await.unwrap().unwrap();
    assert_eq!((progress.total, progress.remaining, progress.changed), (2, 0, 1));
    let changes = store.rejudge_changes(rejudge, 10, 0).await.unwrap();
    assert_eq!(
        changes.iter().map(|change| (change.submission_id, change.status)).collect::<Vec<_>>(),
        [(ids[1], Status::Correct)]
    );
}

async fn a_crowd_is_claimed_once_and_a_bad_hand_in_fails_alone(class: Class) {
    let mut work = Vec::new();
    for number in 0..40 {
        work.push(class.work(class.user(&format!("student{number}")).await, ""));
    }
    work[20] = HandIn { exercise_id: 999, ..work[20].clone() };
    let hand_ins: JoinSet<_> = (work.into_iter().zip(std::iter::repeat(class.store.clone())))
        .map(|(work, store)| async move { store.hand_in(work).await })
        .collect();
    let saved: HashSet<i64> = hand_ins.join_all().await.into_iter().flatten().flatten().collect();
    assert_eq!(saved.len(), 39);

    let stores = [class.store.clone(), class.web_node().await];
    let claims: JoinSet<_> = (stores.into_iter().cycle().take(60))
        .map(|store| async move { store.claim(appetite()).await.unwrap() })
        .collect();
    let claimed: Vec<i64> =
        claims.join_all().await.into_iter().flatten().map(|job| job.submission_id).collect();
    assert_eq!(claimed.len(), 39);
    assert_eq!(claimed.into_iter().collect::<HashSet<_>>(), saved);
}
