//! Tercio's protocol as state machines. They own no socket, clock or thread: time and packets are
//! arguments, and what to send is a return value.
//!
//! This crate is internal: depend on `tercio`.
//!
//! - A [`Host`] runs the lobby, seals turns and compares hashes. It knows no game.
//! - A [`Peer`] follows a host and hands out sealed turns as bytes. It may hold a host of its own.
//! - A [`Client`] steps a [`Simulation`](tercio_core::Simulation) as its peer directs.
//! - A driver connects a host or a peer to a network through [`Machine`].

mod channel;
mod client;
mod config;
mod desync;
mod driver;
mod host;
mod lobby;
mod log;
mod peer;
mod prediction;
mod referee;
mod time;
mod verdict;
mod wire;

pub use client::{Client, PeerAccess};
pub use config::{Charter, ConfigError, Late, Limits, MatchConfig, Settings, SyncMode, Topology};
pub use desync::{DesyncReport, DesyncStates, Field};
pub use driver::{
    Action, ConnId, Identity, Input, MAX_DATAGRAM, MAX_MESSAGE_FROM_HOST, MAX_MESSAGE_TO_HOST,
    Machine, Record, Remote, Target,
};
pub use host::{Host, HostOptions, Phase};
pub use lobby::{Lobby, LobbySeat, MAX_CHAT_BYTES, MAX_NAME_BYTES, MAX_OPTIONS, Request};
pub use peer::{
    Answer, CommandId, Ending, Event, Failure, Forecast, Peer, PeerOptions, Report, Step,
    SubmitError,
};
pub use prediction::{Correction, Mark, MarkedEvent, Smoother};
pub use referee::{
    BotMove, Claim, MAX_FEEDBACK, MAX_PACKET, Mirror, Referee, SUBTICKS, ThinClock, ThinFrame,
    ThinNews,
};
pub use time::Time;
pub use verdict::{Label, Verdict};
pub use wire::PROTOCOL_VERSIONS;
