//! State sync: a referee alone simulates, and each thin client is sent only what it may see.
//!
//! This crate is internal: depend on `tercio`. It does no I/O and reads no clock.
//!
//! - [`StateSync`] holds a client's options, and turns into both halves.
//! - The server half runs within a [`Host`](tercio_proto::Host). It names, ranks and encodes what a
//!   [`Replicated`](tercio_core::Replicated) game shows each viewer.
//! - The client half runs within a [`Client`](tercio_proto::Client). It decodes, interpolates,
//!   predicts, and keeps the replica that the game draws. The game builds that in
//!   [`Replicated::puppet`](tercio_core::Replicated::puppet).

#![deny(clippy::float_arithmetic)]

mod bits;
mod client;
mod harness;
mod motion;
mod options;
mod packet;
mod patch;
mod rates;
mod server;

pub use harness::SyncHarness;
pub use options::{BotHand, Convergence, StateSync, Technique};
