//! Hosting and joining matches, from a frame loop and without async code: over QUIC with the
//! feature `quic`, from a browser with `web`, or over a [`transport`] of your own.
//!
//! A `Client` owns a [`Simulation`](crate::Simulation) and does all stepping, hashing and saving.
//! Under it lies a `Peer`, for engines that keep their own loop: it hands out sealed turns as
//! bytes and takes hashes. Over QUIC, a thread keeps the connection alive between the game's calls.
//!
#![cfg_attr(
    quic,
    doc = concat!("```\n", include_str!("../../examples/first_game.rs"), "```")
)]

#[cfg(web)]
mod browser;
#[cfg(online)]
mod client;
#[cfg(online)]
mod home;
#[cfg(quic)]
mod native;
#[cfg(online)]
mod options;
#[cfg(online)]
mod peer;
#[cfg(online)]
mod rejoin;
pub mod transport;

pub use tercio_proto::handshake::Listing;
pub use tercio_proto::meeting::Route;
pub use tercio_proto::{
    Answer, Charter, CommandId, ConfigError, Confirmation, DesyncReport, DesyncStates, Ending,
    Event, Failure, Invitation, InvitationError, Late, Limits, Lobby, LobbySeat, MatchConfig,
    Report, Request, Settings, Spectator, Step, SubmitError, SyncMode, Topology, Verdict,
};
#[cfg(online)]
pub use tercio_proto::{Error, ErrorKind, Fingerprint};
pub use tercio_record::Recording;

#[cfg(web)]
use self::browser as platform;
#[cfg(quic)]
use self::native as platform;
#[cfg(quic)]
pub use self::native::search::{best_relay, list_local_matches, list_matches, measure_round_trips};
#[cfg(online)]
pub use self::{
    client::Client,
    home::Home,
    options::Options,
    peer::Peer,
    platform::{Identity, Trust},
};
