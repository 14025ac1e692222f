//! Tests that drive the real `selloi` program.
