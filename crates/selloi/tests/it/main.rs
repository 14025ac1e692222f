//! Tests that drive the real `selloi` program.

mod authoring;
mod cluster;
mod doctor;
mod exam_day;
mod git_host;
mod judging;
mod keeping;
mod serve;
mod server;
mod soak;
mod sync;
mod web;
