//! Computer players for Tercio's RTS, and matches among them with no network.
//!
//! This crate is internal: depend on `tercio`. It does no I/O and reads no clock.

#![deny(clippy::float_arithmetic)]

mod bot;
mod skirmish;
mod standard;

pub use bot::Bot;
pub use skirmish::Skirmish;
pub use standard::StandardBot;
