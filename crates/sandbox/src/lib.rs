//! Runs programs that nobody trusts.
//!
//! Three kinds of process take part:
//!
//! - The **supervisor** is whoever calls this crate. It sets each sandbox's limits, holds the outer
//!   ends of all pipes, and decides from its own counts when a limit is passed. It never resolves a
//!   path that a sandbox controls.
//! - The **launcher** (`inside/launcher.rs`) is one small single-threaded copy of the same executable
//!   per [`Host`]. It makes cgroups and inits, and removes them also after the supervisor is killed.
//! - An **init** (`inside/init.rs`) is process 1 of one sandbox. It builds the root, gives up its
//!   privileges, and then starts programs and opens files on the supervisor's request. When it ends,
//!   the kernel ends everything in the sandbox.
//!
//! They talk over Unix sockets (`wire.rs`). `docs/security.md` is the threat model.

#![allow(unsafe_code)]

mod cgroup;
mod cleanup;
pub mod doctor;
mod error;
mod files;
mod gateway;
mod host;
mod identity;
mod inside;
mod meter;
mod pool;
mod process;
mod sandbox;
mod spec;
mod wait;
mod wire;

pub use cleanup::{Cleanup, with_cleanup};
pub use doctor::verify;
pub use error::{Error, Result};
pub use host::Host;
pub use pool::Pool;
pub use process::{Output, Process};
pub use sandbox::Sandbox;
pub use spec::{File, HOME, Limits, MAX_LISTED, Mount, Program, Spec, Usage, WORKDIR};
pub use wait::{Breach, Event, Exit, Finished};
