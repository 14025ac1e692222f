//! The end of an exam: everybody hands in within one second, and watches the stream.

use std::path::Path;
use std::time::Duration;

use selloi_testbed::block_on;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use crate::school::{RIGHT, School};
use crate::{Database, Times};

/// Returns when each was acknowledged and when each had a verdict, counted from the first hand-in.
pub fn crowd(selloi: &Path, database: Database, students: usize) -> (Times, Times) {
    let school = School::open(selloi, database, None);
    let (clients, exercise_id) = (school.enrol(students), school.exercise_id);
    let times = block_on(async {
        assert_eq!(clients[0].judge(exercise_id, RIGHT).await, "correct");
        let start = Instant::now();
        let student = |(number, client): (usize, selloi_testbed::Client)| async move {
            sleep_until(start + Duration::from_secs(1).mul_f64(number as f64 / students as f64)).await;
            let id = client.hand_in(exercise_id, &format!("{RIGHT}# {number}\n")).await.expect("no refusal");
            let acknowledged = start.elapsed();
            let status = client.events(id).await.expect("a stream").verdict().await;
            assert_eq!(status.as_deref(), Some("correct"), "submission {id}");
            (acknowledged, start.elapsed())
        };
        clients.into_iter().enumerate().map(student).collect::<JoinSet<_>>().join_all().await
    });
    let (acknowledged, judged) = times.into_iter().unzip();
    (Times(acknowledged), Times(judged))
}
