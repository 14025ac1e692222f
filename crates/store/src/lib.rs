//! All of Selloi's SQL, written once for SQLite and PostgreSQL.
//!
//! Queries keep to what both databases share: `$1` parameters, `BIGINT` for every number, flag
//! and time (see [`Flag`] and [`Time`]), and `CAST(SUM(..) AS BIGINT)`. Reads use the pool of
//! readers. Writes happen only in a transaction from `Store::begin`, or, on the way of a
//! submission, as a `Change` that shares its commit with others.

mod archives;
mod catalogue;
mod columns;
mod content_lease;
mod copy;
mod courses;
mod credentials;
mod database;
mod error;
mod exercises;
mod group_commit;
mod hand_in;
mod history;
mod hub;
mod judgements;
mod judges;
mod members;
mod migrate;
mod mirror;
mod notices;
mod people;
mod publish;
mod queue;
mod rejudge;
mod repositories;
mod samples;
mod secrets;
mod series;
mod standings;
mod statements;
mod submissions;
mod waits;
mod watch;

pub use catalogue::Listed;
pub use columns::{Flag, Time};
pub use courses::Course;
pub use credentials::{ApiToken, Identity};
pub use database::{Location, Store};
pub use error::{Error, Result};
pub use exercises::*;
pub use hand_in::{HandIn, MAX_CODE_BYTES, QueueLimits, Refusal};
pub use history::{Attempt, Failed, Selection};
pub use hub::{Activity, Reporter};
pub use judgements::{Judgement, Recorded, Verdict};
pub use members::Enrolled;
pub use people::{Person, Role, User};
pub use publish::Found;
pub use queue::{Appetite, Job, MAX_TRIES};
pub use rejudge::{Rejudge, RejudgeChange, Scope};
pub use repositories::*;
pub use samples::{Check, Sample, SampleResult};
pub use secrets::{digest, new_secret};
pub use series::{Move, Series, Visibility};
pub use standings::Standing;
pub use statements::Page;
pub use submissions::{State, Submission};
pub use waits::{QueueDepth, WaitSample, Waits, WorkerState};
pub use watch::{Event, Watch};
