//! Runs Dodona's judges as they are: a `run` program that reads a configuration and prints feedback.

mod bytecode;
mod environment;
mod full;
mod java;
mod output;
mod plan;
mod run;

pub use environment::TOOLCHAINS;
pub use plan::ExternalJudge;
pub(crate) use plan::Plan;
pub(crate) use run::{judge, warm};
