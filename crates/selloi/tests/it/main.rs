//! Tests that drive the real `selloi` program.

mod exam_day;
mod keeping;
mod serve;
mod server;
