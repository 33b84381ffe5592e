//! Tercio's protocol as state machines. They own no socket, clock or thread: time and packets are
//! arguments, and what to send is a return value.
//!
//! This crate is internal: depend on `tercio`.
//!
//! - A [`Host`] runs the lobby, seals turns and compares hashes. It knows no game.
//! - A [`Peer`] follows a host and hands out sealed turns as bytes. It may hold a host of its own.
//! - A [`Client`] steps a [`Simulation`](tercio_core::Simulation) as its peer directs.
//! - A driver connects a host or a peer to a network through [`Machine`].
//!
//! Lockstep, rollback and state sync share one spine, and each adds to it at the statuses below.
//!
//! | Stage | All modes | Rollback adds | State sync adds |
//! |---|---|---|---|
//! | A player gives items | `follower/outbox` | `follower/present` | `follower/thin` |
//! | They travel | `channel`, `wire` | `host/rollback` | `host/refereeing` |
//! | A turn is sealed | `host/seal`, `log/assemble` | `host/rollback` | `host/vetting` |
//! | It joins the log | `log/log`, `state` | | `log/shadow` |
//! | The game shows it | `follower/playback`, `client` | `follower/forecast`, `prediction` | `mirror` |
//! | The match is judged | `host/vote`, `host/judge`, `host/finish` | | `host/refereeing` |

mod channel;
mod client;
mod config;
mod desync;
mod driver;
pub mod handshake;
mod host;
mod identity;
mod lobby;
mod log;
mod mirror;
mod peer;
mod prediction;
mod referee;
mod time;
mod wire;

pub use channel::{BaseDelay, CongestionWindow};
pub use client::{Client, PeerAccess};
pub use config::{
    Charter, ConfigError, Late, Limits, MatchConfig, MatchId, Settings, SyncMode, Topology,
};
pub use desync::{DesyncReport, DesyncStates};
pub use driver::{
    Action, ConnEvent, ConnId, DialTarget, MAX_DATAGRAM, MAX_MESSAGE_FROM_HOST,
    MAX_MESSAGE_TO_HOST, Machine, Record, Remote, Transport,
};
pub use host::{Host, HostOptions, Phase};
pub use identity::PeerId;
pub use lobby::{Lobby, LobbySeat, Request, SetupCheck, Spectator};
pub use mirror::Mirror;
pub use peer::{
    Answer, Bookmark, CommandId, Ending, Event, Failure, Forecast, Peer, PeerOptions, Report,
    SUBTICKS, Step, SubmitError, ThinClock, ThinFrame, ThinNews,
};
pub use prediction::{Correction, Mark, MarkedEvent, Smoother};
pub use referee::{BotMove, Claim, MAX_PACKET, Referee, Replication};
pub use tercio_core::{Confirmation, Verdict};
pub use time::Time;
