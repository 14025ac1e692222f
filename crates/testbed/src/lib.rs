//! Real servers on loopback, for tests and benchmarks. Whatever goes wrong here panics.

mod postgres;
mod process;

pub use postgres::Postgres;
pub use process::{Process, eventually, free_port};
pub use rustix::process::Signal;
