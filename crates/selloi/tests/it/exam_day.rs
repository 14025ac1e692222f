//! Short forms of the drills. They check what comes out, never how fast.

use std::path::Path;
use std::time::Duration;

use selloi_drill::Database;

fn selloi() -> &'static Path {
    Path::new(crate::server::SELLOI)
}

#[test]
fn faults_lose_nothing_on_sqlite() {
    println!("{}", selloi_drill::faults(selloi(), Database::Sqlite, 60, 1));
}

#[test]
fn faults_lose_nothing_on_postgres() {
    println!("{}", selloi_drill::faults(selloi(), Database::Postgres, 80, 1));
}

#[test]
fn a_crowd_gets_its_verdicts_by_stream() {
    selloi_drill::crowd(selloi(), Database::Sqlite, 40);
}

#[test]
fn a_right_solution_passes_endless_loops() {
    selloi_drill::fairness(selloi(), Database::Sqlite, 6, 2);
}

#[test]
fn several_workers_drain_one_queue() {
    selloi_drill::throughput(3, 2, Duration::from_millis(10), Duration::from_millis(200));
}
