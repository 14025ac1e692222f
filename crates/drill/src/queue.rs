//! The queue alone, on PostgreSQL: real workers, each with connections of its own, and a judge that
//! only sleeps.

use std::sync::Arc;
use std::time::{Duration, Instant};

use selloi_feedback::{Command, Feedback, Locale};
use selloi_store::{Found, HandIn, Job, Location, Role, Store};
use selloi_testbed::{Postgres, block_on};
use selloi_worker::{Judging, Outcome, Settings, Unavailable, Worker};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::Times;

struct Sleeper {
    nap: Duration,
    starts: mpsc::UnboundedSender<Instant>,
}

impl Judging for Sleeper {
    fn judge(&self, _: &Job, _: &mut dyn FnMut(&Command)) -> Result<Outcome, Unavailable> {
        let _ = self.starts.send(Instant::now());
        std::thread::sleep(self.nap);
        Ok(Feedback::default().into())
    }
}

struct Cluster {
    web: Store,
    starts: mpsc::UnboundedReceiver<Instant>,
    _workers: JoinSet<()>,
}

impl Cluster {
    async fn start(postgres: &Postgres, workers: usize, slots: usize, nap: Duration) -> Self {
        let location = Location::Postgres(postgres.url().parse().expect("a URL"));
        let open = async || Store::open(&location).await.expect("a store");
        let web = open().await;
        let repository = web.ensure_repository("drill", "drill").await.expect("a repository");
        web.publish(repository.id, &[Found::default()]).await.expect("an exercise");
        let (sender, starts) = mpsc::unbounded_channel();
        let (sleeper, mut running) = (Arc::new(Sleeper { nap, starts: sender }), JoinSet::new());
        for _ in 0..workers {
            running.spawn(
                Worker::new(open().await, sleeper.clone(), Settings { slots, ..Settings::default() }).run(),
            );
        }
        Self { web, starts, _workers: running }
    }

    async fn enrol(&self, number: usize) -> i64 {
        self.web.ensure_user(&format!("student{number}"), Role::Student).await.expect("a student").id
    }
}

async fn hand_in_and_wait(web: &Store, user_id: i64) {
    let (course_id, series_id, language, code) = (None, None, None, "print()\n".repeat(60));
    let hand_in =
        HandIn { user_id, exercise_id: 1, course_id, series_id, code, language, locale: Locale::En };
    let id = web.hand_in(hand_in).await.expect("a commit").expect("no refusal");
    assert!(
        web.await_verdict(id, Duration::from_secs(60)).await.expect("a verdict"),
        "submission {id} is lost"
    );
}

/// From before the hand-in's commit until an idle worker's judge begins.
pub fn pick_up(tries: usize) -> Times {
    let postgres = Postgres::start();
    block_on(async {
        let mut cluster = Cluster::start(&postgres, 1, 2, Duration::from_millis(5)).await;
        let (user_id, mut times) = (cluster.enrol(0).await, Vec::new());
        for _ in 0..tries {
            tokio::time::sleep(Duration::from_millis(30)).await;
            let start = Instant::now();
            hand_in_and_wait(&cluster.web, user_id).await;
            times.push(cluster.starts.recv().await.expect("a start") - start);
        }
        Times(times)
    })
}

/// Submissions a second, from durable hand-in to durable verdict, with students who keep every slot busy.
pub fn throughput(workers: usize, slots: usize, nap: Duration, during: Duration) -> f64 {
    let postgres = Postgres::start();
    block_on(async {
        let cluster = Cluster::start(&postgres, workers, slots, nap).await;
        let mut users = Vec::new();
        for number in 0..workers * slots * 3 {
            users.push(cluster.enrol(number).await);
        }
        // The first second opens connections and prepares statements, and is not counted.
        let start = Instant::now() + Duration::from_secs(1);
        let student = |user_id| {
            let web = cluster.web.clone();
            async move {
                let mut verdicts = 0;
                while Instant::now() < start + during {
                    hand_in_and_wait(&web, user_id).await;
                    verdicts += usize::from((start..start + during).contains(&Instant::now()));
                }
                verdicts
            }
        };
        let verdicts = users.into_iter().map(student).collect::<JoinSet<_>>().join_all().await;
        verdicts.iter().sum::<usize>() as f64 / during.as_secs_f64()
    })
}
