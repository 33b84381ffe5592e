//! Tercio's protocol as state machines. They own no socket, clock or thread: time and packets are
//! arguments, and what to send is a return value.
//!
//! This crate is internal: depend on `tercio`.
//!
//! - A [`Host`] runs the lobby, seals turns and compares hashes. It knows no game.
//! - A [`Peer`] follows a host and hands out sealed turns as bytes. It may hold a host of its own.
//! - A [`Client`] steps a [`Simulation`](tercio_core::Simulation) as its peer directs.
//! - A [`meeting`] finds routes between players who are behind routers.
//! - A driver connects a host or a peer to a network through [`Machine`].
//!
//! A command takes the same path in every sync mode. Rollback and state sync add to it at the steps
//! below. `follower` is `peer/follower`.
//!
//! | Step | All modes | Rollback adds | State sync adds |
//! |---|---|---|---|
//! | A player gives items | `follower/outbox` | `follower/view/prediction_clock` | `follower/view/state` |
//! | They travel | `follower/host_channel`, `channel`, `wire` | `host/downlink` | `host/state_sync` |
//! | A turn is sealed | `host/sealer`, `log/assemble` | `host/schedule` | `host/state_sync/assemble` |
//! | It joins the log | `log/turn_log`, `log/state` | | `log/redact` |
//! | The game shows it | `follower/sim`, `follower/view`, `client` | `follower/view/forecast`, `prediction` | `replica` |
//! | The match is judged | `follower/sim/checksums`, `host/vote` | | `host/referee` |

mod channel;
mod client;
mod config;
mod desync;
mod driver;
mod error;
pub mod handshake;
mod host;
mod identity;
mod invitation;
mod lobby;
mod log;
pub mod meeting;
mod peer;
mod prediction;
mod referee;
mod replica;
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
pub use error::{Error, ErrorKind};
pub use host::{Host, HostOptions, Phase};
pub use identity::{Fingerprint, KeyPin, PeerId};
pub use invitation::{Invitation, InvitationError, Venue};
pub use lobby::{Lobby, LobbySeat, Request, SetupCheck, Spectator};
pub use peer::{
    Answer, Bookmark, CommandId, Ending, Event, Failure, Forecast, Peer, PeerOptions, Report,
    SUBTICKS, Step, SubmitError, ThinClock, ThinFrame, ThinInput,
};
pub use prediction::{Correction, Mark, MarkedEvent, Smoother};
pub use referee::{BotMove, Claim, MAX_PACKET, Referee, Replication};
pub use replica::ReplicaClient;
pub use tercio_core::{Confirmation, Verdict};
pub use time::Time;
