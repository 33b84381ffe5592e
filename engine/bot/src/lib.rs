//! Computer players for Tercio's RTS, and matches among them with no network.
//!
//! This crate is internal: depend on `tercio`. It does no I/O and reads no clock.

#![deny(clippy::float_arithmetic)]

mod bot;
mod skill;
mod skirmish;
mod standard;

pub use bot::{Bot, ExtensionBot};
pub use skill::Skill;
pub use skirmish::Skirmish;
pub use standard::StandardBot;
