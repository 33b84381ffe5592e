//! Tercio's relay server: many matches on one UDP port, each with a journal.
//!
//! This crate is internal: depend on `tercio`. It knows no game unless it is given one to referee.

mod agones;
mod bans;
mod capacity;
mod config;
mod cores;
mod delivery;
mod description;
mod disk;
mod games;
mod handshake;
mod http;
mod hub;
mod journal;
mod load;
mod meetings;
mod memory;
mod meta;
mod metrics;
mod opening;
mod overload;
mod publish;
mod refusal;
mod relay;
mod reporter;
mod results;
mod room;
mod rooms;
mod server;
mod store;
mod task;
mod watchdog;
mod web;
mod workers;

pub use config::{Config, RelayLimits};
pub use delivery::Bucket;
pub use http::match_from_json;
pub use load::{Load, LoadProgress, LoadReport};
pub use relay::{Relay, RelayBuilder};

use tercio_quic::{Error, ErrorKind, lock};

type Result<T> = std::result::Result<T, Error>;

fn bad_input(message: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Input, message)
}
