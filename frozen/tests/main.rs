//! What was written against each release still compiles, runs, and has not been edited.

mod manifest;

// Neither a later style nor a later lint may force an edit.
#[rustfmt::skip]
#[allow(warnings, clippy::all)]
#[path = "../v0.1/rust/mod.rs"]
mod v0_1;
