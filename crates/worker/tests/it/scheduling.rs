//! What runs when. The judge here runs no code: a submission's text says how it behaves.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use selloi_feedback::{Command, Feedback, Locale, Status};
use selloi_store::{Appetite, Found, HandIn, Job, Location, MAX_TRIES, Role, Scope, State, Store};
use selloi_worker::{Judging, Outcome, Settings, Unavailable, Worker};
use tempfile::TempDir;
use tokio::task::JoinHandle;

const MEMORY_PER_RUN: u64 = 100;

#[derive(Default)]
struct Script {
    /// Whether "loop" submissions go on.
    looping: Mutex<bool>,
    released: Condvar,
}

impl Judging for Script {
    fn judge(&self, job: &Job, _: &mut dyn FnMut(&Command)) -> Result<Outcome, Unavailable> {
        match job.code.as_str() {
            "loop" => drop(self.released.wait_while(self.looping.lock().unwrap(), |looping| *looping)),
            "panic" => panic!("a fault of ours"),
            _ => {}
        }
        Ok(Feedback::default().into())
    }
}

struct Lab {
    store: Store,
    script: Arc<Script>,
    _folder: TempDir,
}

impl Drop for Lab {
    fn drop(&mut self) {
        self.set_looping(false);
    }
}

impl Lab {
    async fn open() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Location::Sqlite(folder.path().join("selloi.db"))).await.unwrap();
        let repository = store.ensure_repository("course", "/course").await.unwrap();
        store
            .publish(repository.id, &[Found { memory: MEMORY_PER_RUN as i64, ..Found::default() }])
            .await
            .unwrap();
        Self { store, script: Arc::default(), _folder: folder }
    }

    fn start(&self, runs_that_fit: u64) -> (Arc<Worker>, JoinHandle<()>) {
        let settings = Settings { slots: 2, memory: runs_that_fit * MEMORY_PER_RUN, ..Settings::default() };
        let worker = Worker::new(self.store.clone(), self.script.clone(), settings);
        (worker.clone(), tokio::spawn(worker.run()))
    }

    fn set_looping(&self, looping: bool) {
        *self.script.looping.lock().unwrap() = looping;
        self.script.released.notify_all();
    }

    async fn hand_in(&self, name: &str, code: &str) -> i64 {
        let user_id = self.store.ensure_user(name, Role::Student).await.unwrap().id;
        let (course_id, series_id, language) = (None, None, None);
        let hand_in = HandIn {
            user_id,
            exercise_id: 1,
            course_id,
            series_id,
            code: code.into(),
            language,
            locale: Locale::En,
        };
        self.store.hand_in(hand_in).await.unwrap().unwrap()
    }

    async fn verdict(&self, id: i64) -> State {
        self.store.await_verdict(id, Duration::from_secs(20)).await.unwrap();
        self.store.submission(id).await.unwrap().unwrap().status
    }

    /// Waits until the queue has this many hand-ins waiting and running.
    async fn await_depth(&self, expected: (i64, i64)) {
        for _ in 0..2000 {
            let depth = self.store.queue_depth().await.unwrap();
            if (depth.waiting, depth.running) == expected {
                return;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        panic!("expected {expected:?}, not {:?}", self.store.queue_depth().await);
    }
}

const CORRECT: State = State::Judged(Status::Correct);

#[tokio::test]
async fn endless_loops_and_rejudges_leave_room_for_a_short_run() {
    let lab = Lab::open().await;
    let (worker, running) = lab.start(100);
    for _ in 0..8 {
        lab.verdict(lab.hand_in("earlier", "loop").await).await;
    }
    lab.set_looping(true);
    lab.store.rejudge(1, None, "all", Scope::Exercise { exercise_id: 1, course_id: None }).await.unwrap();
    for name in ["greedy"; 10].into_iter().chain(["bob", "eve"]) {
        lab.hand_in(name, "loop").await;
    }
    lab.await_depth((8, 4)).await;
    assert_eq!(lab.verdict(lab.hand_in("ada", "quick").await).await, CORRECT);

    worker.stop();
    lab.set_looping(false);
    running.await.unwrap();
    // What had begun is finished, and the rest is still there for another worker.
    lab.await_depth((8, 0)).await;
    assert!(lab.store.queue_depth().await.unwrap().background >= 7);
}

#[tokio::test]
async fn memory_bounds_what_runs_at_once_but_the_largest_still_runs() {
    for (runs_that_fit, running) in [(3, 3), (0, 1)] {
        let lab = Lab::open().await;
        lab.set_looping(true);
        let mut last = 0;
        for name in ["a", "b", "c", "d", "e"] {
            last = lab.hand_in(name, "loop").await;
        }
        let _worker = lab.start(runs_that_fit);
        lab.await_depth((5 - running, running)).await;
        lab.store.await_verdict(last, Duration::from_millis(400)).await.unwrap();
        assert_eq!(lab.store.queue_depth().await.unwrap().running, running, "also once the slots are free");
        lab.set_looping(false);
        assert_eq!(lab.verdict(last).await, CORRECT);
    }
}

#[tokio::test]
async fn a_killer_of_workers_and_a_panic_end_as_internal_errors() {
    let lab = Lab::open().await;
    let (killer, bystander) = (lab.hand_in("eve", "").await, lab.hand_in("ada", "").await);
    for deaths in 1..=MAX_TRIES {
        // Its leases run out at once, as those of a dead worker do in time.
        let doomed = Appetite { memory: i64::MAX, suspects: true, ..Appetite::default() };
        assert_eq!(lab.store.claim(doomed.clone()).await.unwrap().unwrap().submission_id, killer);
        if deaths < MAX_TRIES {
            lab.store.claim(doomed).await.unwrap().unwrap();
        }
        lab.store.requeue_expired().await.unwrap();
    }
    let _worker = lab.start(100);
    assert_eq!(lab.verdict(killer).await, State::Judged(Status::InternalError));
    assert_eq!(lab.verdict(bystander).await, CORRECT);
    assert_eq!(lab.verdict(lab.hand_in("bob", "panic").await).await, State::Judged(Status::InternalError));
    assert_eq!(lab.verdict(lab.hand_in("bob", "").await).await, CORRECT);
}
