//! Runs a drill in full and prints its figures.

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use selloi_drill::Database;

/// Measures Selloi, and rehearses exam day, on this machine.
#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    drill: Drill,
    /// The program to try
    #[arg(long, global = true, default_value = "target/release/selloi")]
    selloi: PathBuf,
    #[arg(long, global = true, default_value = "sqlite")]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Drill {
    /// Time every judge and language
    Bench(selloi_drill::Options),
    /// Time syncing and checking a repository
    Repository {
        #[arg(long, value_delimiter = ',', default_value = "300,3000")]
        exercises: Vec<usize>,
    },
    /// Everybody hands in within one second, with an open event stream
    Crowd {
        #[arg(long, default_value_t = 500)]
        students: usize,
    },
    /// An external judge that does nothing, with few files and with many, on SQLite
    External {
        #[arg(long, value_delimiter = ',', default_value = "10,10000")]
        files: Vec<usize>,
    },
    /// A right solution among endless loops
    Fairness {
        #[arg(long, default_value_t = 500)]
        rejudged: usize,
    },
    /// Kills, pauses, cut connections, a full disk and a database restart
    Faults {
        #[arg(long, default_value_t = 2000)]
        hand_ins: usize,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// The queue alone on PostgreSQL, with a judge that only sleeps
    Queue {
        #[arg(long, value_delimiter = ',', default_value = "1,2,4,8")]
        workers: Vec<usize>,
        #[arg(long, default_value_t = 4)]
        slots: usize,
        #[arg(long, default_value_t = 50)]
        sleep_ms: u64,
        #[arg(long, default_value_t = 3)]
        seconds: u64,
    },
}

fn main() {
    let Args { drill, selloi, database } = Args::parse();
    match drill {
        Drill::Bench(options) => selloi_drill::bench(&selloi, &options),
        Drill::Repository { exercises } => {
            exercises.into_iter().for_each(|count| selloi_drill::repository(&selloi, count))
        }
        Drill::Crowd { students } => {
            let (acknowledged, judged) = selloi_drill::crowd(&selloi, database, students);
            println!(
                "From the first hand-in\n  to each acknowledgement: {acknowledged}\n  to each verdict: {judged}"
            );
        }
        Drill::External { files } => {
            for count in files {
                let (first, others) = selloi_drill::trivial_judge(&selloi, count, 200);
                println!("{count} files, from hand-in to verdict: the first {first:.1?}, then {others}");
            }
        }
        Drill::Fairness { rejudged } => {
            println!("From hand-in to verdict: {}", selloi_drill::fairness(&selloi, database, rejudged, 20));
        }
        Drill::Faults { hand_ins, seed } => {
            println!("{}", selloi_drill::faults(&selloi, database, hand_ins, seed))
        }
        Drill::Queue { workers, slots, sleep_ms, seconds } => {
            println!("From hand-in to an idle worker's start: {}", selloi_drill::pick_up(50));
            let (nap, during) = (Duration::from_millis(sleep_ms), Duration::from_secs(seconds));
            for count in workers {
                let rate = selloi_drill::throughput(count, slots, nap, during);
                let bound = (count * slots) as f64 / nap.as_secs_f64();
                println!("{count} workers: {rate:.0} submissions a second (their sleep allows {bound:.0})");
            }
        }
    }
}
