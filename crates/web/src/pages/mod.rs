//! Handlers by subject. Those that Dodona's API shares answer in JSON when that is asked for.

pub mod account;
pub mod activities;
pub mod courses;
pub mod failures;
pub mod grid;
pub mod home;
pub mod members;
pub mod parts;
pub mod people;
pub mod rejudges;
pub mod repositories;
pub mod series;
pub mod submissions;
