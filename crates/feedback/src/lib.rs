//! What a judge says about a submission: statuses, the feedback tree, the command stream that
//! builds it, and who may see what. The JSON forms are Dodona's full and partial output formats.

mod audience;
mod builder;
mod command;
mod locale;
mod message;
mod status;
mod tree;

pub use audience::Audience;
pub use builder::{Builder, Level, Misplaced};
pub use command::{Command, Outcome};
pub use locale::Locale;
pub use message::{Annotation, Message, Permission, Severity};
pub use status::Status;
pub use tree::{Context, Feedback, Tab, Test, Testcase};
