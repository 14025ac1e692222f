//! The benchmark, and rehearsals of exam day against the real program: a crowd, unfair neighbours, faults.
//!
//! Each panics if a hand-in is lost or misjudged, and returns its times. The tests run short forms,
//! and the `selloi-drill` program runs them in full.

mod bench;
mod crowd;
mod external;
mod fairness;
mod faults;
mod queue;
mod school;
mod students;

use std::time::Duration;

pub use bench::{Options, bench, repository};
pub use crowd::crowd;
pub use external::trivial_judge;
pub use fairness::fairness;
pub use faults::faults;
pub use queue::{pick_up, throughput};
pub use school::Database;

/// Prints as its median, 95th percentile and maximum.
pub struct Times(pub Vec<Duration>);

impl Times {
    pub fn percentile(&self, percent: usize) -> Duration {
        let mut times = self.0.clone();
        times.sort();
        times[(times.len() * percent).div_ceil(100) - 1]
    }
}

impl std::fmt::Display for Times {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [median, p95, max] = [50, 95, 100].map(|percent| self.percentile(percent));
        write!(out, "median {median:.1?}, 95th percentile {p95:.1?}, maximum {max:.1?} (of {})", self.0.len())
    }
}
