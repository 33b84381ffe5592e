//! A small action game at 60 ticks a second: the sample of a user's own game.
//!
//! Fighters run among pillars with a held [`Stick`], and attack with a [`Command`]: a strike that
//! winds up and can be blocked, an instant shot, or a rocket. The first team to enough kills wins.
//! Start reading at [`Arena`].
//!
//! This crate is internal: depend on `tercio`. It does no I/O and reads no clock.

#![deny(clippy::float_arithmetic)]

mod arena;
mod bot;
mod controls;
mod event;
mod fighter;
mod history;
mod rocket;
mod score;
mod setup;
mod sync;
mod weapons;

pub use arena::{Arena, TICK_RATE};
pub use bot::Bot;
pub use controls::{Command, Stick, Weapon};
pub use event::Event;
pub use fighter::{Fighter, Life};
pub use rocket::Rocket;
pub use setup::{Pillar, Setup};
pub use sync::Entity;
