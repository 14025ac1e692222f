//! Breaks one thing after another under working students, then audits the database.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::sleep;
use std::time::Duration;

use selloi_store::Location;
use selloi_testbed::{Client, Node, Relay, Signal, SmallDisk, block_on, eventually};
use sqlx::{AnyConnection, Connection};
use tokio::task::JoinSet;

use crate::Database;
use crate::school::{RIGHT, School};
use crate::students::{Acknowledged, Tally, student};

const STUDENTS: usize = 8;
/// These use up the room in the database's own files. One alone could reach the limit on waiting
/// hand-ins first, and would then never hear of the disk.
const BULKY_STUDENTS: usize = 30;
/// Each fault comes once in about this many hand-ins.
const ROUND: usize = 500;
const LONGER_THAN_A_LEASE: Duration = Duration::from_millis(2600);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    KilledServer,
    PausedWorker,
    CutConnections,
    FullDisk,
    // With SQLite, the server is also the worker and the database.
    KilledWorker,
    StoppedWorker,
    DatabaseRestart,
}

struct Saboteur<'a> {
    school: School,
    disk: &'a SmallDisk,
    /// Between the students and the web nodes.
    relays: Vec<Relay>,
    bulky_students: Vec<Client>,
    bulky: Vec<Acknowledged>,
    random: fastrand::Rng,
}

/// The seed fixes the order of the faults, their victims and the students' solutions.
pub fn faults(selloi: &Path, database: Database, hand_ins: usize, seed: u64) -> String {
    let disk = SmallDisk::mount(if database == Database::Sqlite { 64 } else { 192 });
    let school = School::open(selloi, database, Some(disk.path()));
    let relays: Vec<Relay> = school.webs.iter().map(|web| Relay::to(web.port)).collect();
    let (mut clients, exercise_id) = (school.enrol(STUDENTS + BULKY_STUDENTS), school.exercise_id);
    // An open connection of ours would spare SQLite its recovery after a kill.
    block_on(school.store.close());
    let bulky_students = clients.split_off(STUDENTS);
    let tally = Arc::new(Tally::default());
    let start = |(client, number): (Client, u64)| {
        let way =
            |relay: &Relay| Client { url: format!("http://127.0.0.1:{}", relay.port), ..client.clone() };
        student(
            relays.iter().map(way).collect(),
            exercise_id,
            seed.wrapping_mul(1000) + number,
            tally.clone(),
        )
    };
    let mut students: JoinSet<_> = block_on(async { clients.into_iter().zip(0..).map(start).collect() });

    let mut random = fastrand::Rng::with_seed(seed);
    let plan = plan(database, hand_ins.div_ceil(ROUND), &mut random);
    let mut saboteur = Saboteur { school, disk: &disk, relays, bulky_students, bulky: Vec::new(), random };
    let mut await_hand_ins = |count: usize| {
        // Also let each student get going again after the previous fault.
        let count = count.max(tally.acknowledged.load(Relaxed) + STUDENTS);
        eventually("more hand-ins", || {
            assert!(students.try_join_next().is_none(), "a student gave up");
            (tally.acknowledged.load(Relaxed) >= count).then_some(())
        });
    };
    let mut injected = BTreeMap::new();
    for (number, &fault) in (1..).zip(&plan) {
        await_hand_ins(hand_ins * number / (plan.len() + 1));
        saboteur.inject(fault);
        *injected.entry(fault).or_insert(0) += 1;
    }
    await_hand_ins(hand_ins);
    tally.done.store(true, Relaxed);
    let mut acknowledged: Vec<Acknowledged> = block_on(students.join_all()).into_iter().flatten().collect();
    acknowledged.append(&mut saboteur.bulky);
    audit(&saboteur.school.location, &acknowledged);

    let nodes = saboteur.school.webs.iter().chain(&saboteur.school.workers);
    let fenced: usize = nodes.map(|node| node.process.log().matches("dropped a verdict").count()).sum();
    format!(
        "{} acknowledged hand-ins each have one verdict, the right one, and their streams ended on it.\n\
         Faults: {injected:?}\n{} attempts went unacknowledged, {} streams were reopened, \
         and {fenced} verdicts came after their lease and were dropped.",
        acknowledged.len(),
        tally.unacknowledged.load(Relaxed),
        tally.broken_streams.load(Relaxed),
    )
}

fn plan(database: Database, rounds: usize, random: &mut fastrand::Rng) -> Vec<Fault> {
    let mut round = vec![Fault::KilledServer, Fault::PausedWorker, Fault::CutConnections, Fault::FullDisk];
    if database == Database::Postgres {
        round.extend([Fault::KilledWorker, Fault::StoppedWorker, Fault::DatabaseRestart]);
    }
    let mut plan = round.repeat(rounds);
    random.shuffle(&mut plan);
    plan
}

impl Saboteur<'_> {
    fn inject(&mut self, fault: Fault) {
        let School { webs, workers, relay, postgres, .. } = &mut self.school;
        let restart = |node: &mut Node, signal| {
            let status = node.process.stop(signal);
            assert!(signal == Signal::KILL || status.success(), "it ended with {status}");
            node.start_again();
        };
        let victims = if fault == Fault::KilledServer || workers.is_empty() { webs } else { workers };
        let victim = self.random.choice(victims).expect("a node");
        match fault {
            Fault::KilledServer | Fault::KilledWorker => restart(victim, Signal::KILL),
            Fault::StoppedWorker => restart(victim, Signal::TERM),
            Fault::PausedWorker => {
                victim.process.signal(Signal::STOP);
                sleep(LONGER_THAN_A_LEASE);
                victim.process.signal(Signal::CONT);
            }
            Fault::CutConnections => relay.iter().chain(&self.relays).for_each(Relay::cut),
            Fault::DatabaseRestart => {
                let postgres = postgres.as_mut().expect("planned for PostgreSQL only");
                postgres.crash();
                postgres.start_again();
            }
            Fault::FullDisk => self.fill_disk(),
        }
    }

    fn fill_disk(&mut self) {
        self.disk.fill();
        // A database has some room in its own files, so hand in until it has none.
        eventually("the full disk to refuse a hand-in", || {
            let padding: String =
                std::iter::repeat_with(|| self.random.alphanumeric()).take(60_000).collect();
            let code = format!("{RIGHT}# {padding}\n");
            let student = self.random.choice(&self.bulky_students).expect("a student");
            match block_on(student.hand_in(self.school.exercise_id, &code)) {
                Ok(id) => self.bulky.push(Acknowledged { id, code, status: "correct" }),
                Err(refusal) if refusal.contains("rate limited") => {}
                Err(_) => return Some(()),
            }
            None
        });
        sleep(Duration::from_millis(300));
        self.disk.make_room();
        // PostgreSQL stops when it cannot write its log.
        if let Some(postgres) = &mut self.school.postgres
            && postgres.has_ended()
        {
            postgres.start_again();
        }
    }
}

fn audit(location: &Location, acknowledged: &[Acknowledged]) {
    let url = match location {
        Location::Sqlite(file) => format!("sqlite://{}", file.display()),
        Location::Postgres(url) => url.to_string(),
    };
    let mut database = block_on(AnyConnection::connect(&url)).expect("the database");
    // This includes hand-ins that were saved but whose acknowledgement was lost.
    eventually("the queue to empty", || {
        let waiting =
            sqlx::query("SELECT 1 FROM queue UNION ALL SELECT 1 FROM submissions WHERE judgement_id IS NULL");
        block_on(waiting.fetch_optional(&mut database)).expect("the queue").is_none().then_some(())
    });
    for Acknowledged { id, code, status } in acknowledged {
        let verdicts = sqlx::query_as::<_, (Vec<u8>, String, String)>(
            "SELECT c.code, s.status, j.status FROM submissions s
             JOIN sources c ON c.submission_id = s.id JOIN judgements j ON j.submission_id = s.id WHERE s.id = $1",
        );
        let verdicts = block_on(verdicts.bind(id).fetch_all(&mut database)).expect("verdicts");
        assert_eq!(verdicts.len(), 1, "the number of verdicts of submission {id}");
        assert!(verdicts[0].0 == code.as_bytes(), "submission {id} holds other code");
        assert_eq!([&verdicts[0].1, &verdicts[0].2], [status; 2], "submission {id}");
    }
}
