//! The judge for TESTed's suites. One core plans, runs and compares; `languages/` adds what differs.

mod channels;
pub mod check;
pub mod compile_server;
mod describe;
pub mod diagnostics;
pub mod driver;
pub mod language;
pub mod languages;
pub mod observe;
mod options;
pub mod plan;
mod run;
pub mod script;
pub mod syntax;
mod try_out;

pub use options::Options;
pub use plan::Plan;
pub use run::judge;
pub use try_out::try_out;
