//! The worker against a real store.

mod scheduling;
mod sync;
