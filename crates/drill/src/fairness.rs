//! A right solution, handed in while endless loops are being rejudged and one student has ten queued.

use std::path::Path;
use std::time::{Duration, Instant};

use selloi_store::Scope;
use selloi_testbed::{block_on, eventually};

use crate::school::{RIGHT, School, suite};
use crate::{Database, Times};

const ENDLESS: &str = "def double(n):\n    while n > 0:\n        pass\n    return 0\n";
const SUITE_THAT_ENDS: &str = "- tab: Double\n  testcases:\n    - expression: double(0)\n      return: 0\n";

/// Returns the right solution's times from hand-in to verdict. The first follows the ten at once.
pub fn fairness(selloi: &Path, database: Database, rejudged: usize, tries: usize) -> Times {
    let school = School::open(selloi, database, None);
    let (clients, exercise_id) = (school.enrol(3), school.exercise_id);
    let [earlier, greedy, patient] = &clients[..] else { unreachable!("three were enrolled") };

    // The loops get their first verdict quickly, from a suite that does not set them off.
    replace_suite(&school, SUITE_THAT_ENDS);
    for _ in 0..rejudged {
        assert_eq!(block_on(earlier.judge(exercise_id, ENDLESS)), "correct");
    }
    replace_suite(&school, &suite());
    block_on(async {
        let scope = Scope::Exercise { exercise_id, course_id: None };
        let rejudge = school.store.rejudge(1, None, "drill", scope).await.expect("a rejudge");
        // On SQLite, the server finds another process's rows within a second.
        tokio::time::sleep(Duration::from_millis(1100)).await;
        for _ in 0..10 {
            greedy.hand_in(exercise_id, ENDLESS).await.expect("no refusal");
        }
        let mut times = Vec::new();
        for _ in 0..tries {
            let start = Instant::now();
            assert_eq!(patient.judge(exercise_id, RIGHT).await, "correct");
            times.push(start.elapsed());
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        let depth = school.store.queue_depth().await.expect("the queue");
        let rejudge = school.store.find_rejudge(rejudge).await.expect("the rejudge").expect("the rejudge");
        assert!(
            depth.waiting > 0 && depth.running > 0 && rejudge.remaining > 0,
            "the loops are gone: {depth:?}"
        );
        Times(times)
    })
}

fn replace_suite(school: &School, suite: &str) {
    let version = || block_on(school.store.typical_versions()).expect("versions")[0].id;
    let before = version();
    std::fs::write(&school.suite, suite).expect("a suite");
    eventually("the new suite", || (version() != before).then_some(()));
}
