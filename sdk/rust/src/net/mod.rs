//! Hosting and joining matches over QUIC, from a frame loop and without async code.
//!
//! A [`Client`] owns a [`Simulation`](crate::Simulation) and does all stepping, hashing and saving.
//! Under it lies a [`Peer`], for engines that keep their own loop: it hands out sealed turns as
//! bytes and takes hashes. A thread keeps the connection alive between the game's calls.
//!
//! ```
#![doc = include_str!("../../examples/first_game.rs")]
//! ```

mod client;
mod options;
mod peer;

pub use client::Client;
pub use options::Options;
pub use peer::{Peer, list_matches};
pub use tercio_proto::{
    Answer, Charter, CommandId, ConfigError, DesyncReport, DesyncStates, Ending, Event, Failure,
    Field, Label, Late, Limits, Lobby, LobbySeat, MatchConfig, Report, Request, Settings, Step,
    SubmitError, SyncMode, Topology, Verdict,
};
pub use tercio_quic::door::Listing;
pub use tercio_quic::{Error, ErrorKind, Fingerprint, Identity, Recording, Trust};
