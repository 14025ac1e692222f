//! Claims submissions, judges them and records the verdicts. It also keeps served content current.

mod admission;
mod dispatch;
mod edits;
mod judges;
mod machine;
mod run;
mod served;
mod sync;
mod try_out;

pub use dispatch::{Settings, Worker};
pub use edits::Edits;
pub use judges::{Afterwards, Judges, Judging, Outcome, Unavailable};
pub use served::Served;
pub use sync::{Addition, Source, SyncError, Synced, Syncer};
pub use try_out::{TryOutError, TryOuts};
