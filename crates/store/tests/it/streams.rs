//! Live feedback, watched from another process where the database allows that.

use std::time::Duration;

use selloi_feedback::{Annotation, Command, Status};
use selloi_store::{Event, Recorded, Watch};

use crate::class::Class;

on_both_databases!(a_stream_replays_restarts_and_ends_after_late_notes);

async fn next(watch: &mut Watch) -> Event {
    watch.next().await.unwrap().expect("another event")
}

async fn a_stream_replays_restarts_and_ends_after_late_notes(class: Class) {
    let (worker, web) = (&class.store, class.web_node().await);
    assert!(web.watch(404).next().await.unwrap().is_none());
    let mut arrivals = web.work_arrivals();
    let id = class.hand_in("ada").await;
    arrivals.changed().await.unwrap();
    let mut watch = web.watch(id);

    let mut jobs = Vec::new();
    for _crash in 0..2 {
        worker.requeue_all().await.unwrap();
        let job = class.claim().await;
        let reporter = worker.reporter(&job);
        let follow = async {
            assert!(matches!(next(&mut watch).await, Event::Started { run } if run == job.run));
            for _ in 0..2 {
                reporter.report(&Command::StartJudgement);
                assert!(matches!(next(&mut watch).await, Event::Commands(new) if new.len() == 1));
            }
            let (mut reconnected, mut replayed) = (web.watch(id), 0);
            assert!(matches!(next(&mut reconnected).await, Event::Started { .. }));
            while replayed < 2 {
                let Event::Commands(commands) = next(&mut reconnected).await else { panic!("no replay") };
                replayed += commands.len();
            }
            assert_eq!(replayed, 2);
        };
        tokio::select! { () = follow => {}, never = worker.share_progress(&reporter) => match never {} }
        jobs.push(job);
    }

    let recorded =
        class.record_expecting_notes(&jobs[1], Status::Correct, Some(Duration::from_secs(600))).await;
    let Recorded::As { judgement_id } = recorded else { panic!("lost the lease") };
    assert!(matches!(next(&mut watch).await, Event::Verdict(verdict) if verdict.feedback.accepted));
    let notes = [Annotation { text: "unused".into(), ..Annotation::default() }];
    worker.record_late_notes(&jobs[1], judgement_id, &notes).await.unwrap();
    assert!(matches!(next(&mut watch).await, Event::Annotations(late) if late == notes));
    assert!(watch.next().await.unwrap().is_none());
    assert_eq!(web.judgement(judgement_id).await.unwrap().feedback.annotations, notes);

    // The notes of a worker that died never come.
    let mut watch = web.watch(class.hand_in("ada").await);
    class.record_expecting_notes(&class.claim().await, Status::Wrong, Some(Duration::ZERO)).await;
    assert!(matches!(next(&mut watch).await, Event::Verdict(_)));
    assert!(watch.next().await.unwrap().is_none());
}
