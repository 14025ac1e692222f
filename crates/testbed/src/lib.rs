//! Real servers on loopback, for tests and benchmarks. Whatever goes wrong here panics.

mod client;
mod disk;
mod guest;
mod node;
mod postgres;
mod process;
mod relay;
mod s3;

pub use client::{Client, Events, block_on, http};
pub use disk::SmallDisk;
pub use guest::Guest;
pub use node::{Installation, Node, write_exercise};
pub use postgres::Postgres;
pub use process::{Process, eventually, free_port};
pub use relay::Relay;
pub use rustix::process::Signal;
pub use s3::S3;
