//! Students who hand in without pause, and try again whatever goes wrong.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use selloi_testbed::Client;
use tokio::time::sleep;

use crate::school::RIGHT;

const RETRY_PAUSE: Duration = Duration::from_millis(50);
const PATIENCE: Duration = Duration::from_secs(120);

/// The slow one makes sure that faults find work in flight.
const SOLUTIONS: [(&str, &str); 5] = [
    (RIGHT, "correct"),
    ("import time\ndef double(n):\n    time.sleep(0.004)\n    return n + n\n", "correct"),
    ("def double(n):\n    return n * n\n", "wrong"),
    ("def double(n):\n    return 2 * n if n < 19 else n / 0\n", "runtime error"),
    ("def double(n)\n", "compilation error"),
];

/// What the students and the bringer of faults know of each other.
#[derive(Default)]
pub struct Tally {
    pub acknowledged: AtomicUsize,
    pub unacknowledged: AtomicUsize,
    pub broken_streams: AtomicUsize,
    pub done: AtomicBool,
}

pub struct Acknowledged {
    pub id: i64,
    pub code: String,
    pub status: &'static str,
}

/// `ways` are the same student's clients for each web node.
pub async fn student(ways: Vec<Client>, exercise_id: i64, seed: u64, tally: Arc<Tally>) -> Vec<Acknowledged> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut acknowledged = Vec::new();
    while !tally.done.load(Relaxed) {
        let (solution, status) = SOLUTIONS[random.usize(..SOLUTIONS.len())];
        let code = format!("{solution}# {}\n", random.u64(..));
        let Ok(id) = ways[random.usize(..ways.len())].hand_in(exercise_id, &code).await else {
            tally.unacknowledged.fetch_add(1, Relaxed);
            sleep(RETRY_PAUSE).await;
            continue;
        };
        tally.acknowledged.fetch_add(1, Relaxed);
        let start = Instant::now();
        let streamed = loop {
            if let Ok(events) = ways[random.usize(..ways.len())].events(id).await
                && let Some(status) = events.verdict().await
            {
                break status;
            }
            assert!(start.elapsed() < PATIENCE, "the stream of submission {id} never gives a verdict");
            tally.broken_streams.fetch_add(1, Relaxed);
            sleep(RETRY_PAUSE).await;
        };
        assert_eq!(streamed, status, "the stream of submission {id}");
        acknowledged.push(Acknowledged { id, code, status });
    }
    acknowledged
}
