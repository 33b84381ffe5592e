//! Hosting and joining matches, from a frame loop and without async code: over QUIC with the
//! feature `quic`, or over a [`transport`] of your own.
//!
//! A `Client` owns a [`Simulation`](crate::Simulation) and does all stepping, hashing and saving.
//! Under it lies a `Peer`, for engines that keep their own loop: it hands out sealed turns as
//! bytes and takes hashes. Over QUIC, a thread keeps the connection alive between the game's calls.
//!
#![cfg_attr(
    feature = "quic",
    doc = concat!("```\n", include_str!("../../examples/first_game.rs"), "```")
)]

#[cfg(feature = "quic")]
mod client;
#[cfg(feature = "quic")]
mod files;
#[cfg(feature = "quic")]
mod home;
#[cfg(feature = "quic")]
mod lease;
#[cfg(feature = "quic")]
mod options;
#[cfg(feature = "quic")]
mod peer;
#[cfg(feature = "quic")]
mod rejoin;
#[cfg(feature = "quic")]
mod search;
pub mod transport;

pub use tercio_proto::handshake::Listing;
pub use tercio_proto::meeting::Route;
pub use tercio_proto::{
    Answer, Charter, CommandId, ConfigError, Confirmation, DesyncReport, DesyncStates, Ending,
    Event, Failure, Invitation, InvitationError, Late, Limits, Lobby, LobbySeat, MatchConfig,
    Report, Request, Settings, Spectator, Step, SubmitError, SyncMode, Topology, Verdict,
};
#[cfg(feature = "quic")]
pub use tercio_quic::{Error, ErrorKind, Fingerprint, Identity, Trust};
pub use tercio_record::Recording;

#[cfg(feature = "quic")]
pub use self::{
    client::Client,
    home::Home,
    options::Options,
    peer::Peer,
    search::{best_relay, list_local_matches, list_matches, measure_round_trips},
};
