//! Real servers on loopback, for tests and benchmarks. Whatever goes wrong here panics.

mod client;
mod guest;
mod node;
mod postgres;
mod process;

pub use client::{Client, Events, block_on, http};
pub use guest::Guest;
pub use node::{Installation, Node, write_exercise};
pub use postgres::Postgres;
pub use process::{Process, eventually, free_port};
pub use rustix::process::Signal;
