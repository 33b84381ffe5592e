//! Tercio's protocol over QUIC.
//!
//! This crate is internal: depend on `tercio`. It carries the state machines of `tercio-proto` over
//! tokio and quinn, proves who is at each end, and decides nothing about a match.

mod acceptor;
mod budget;
mod channel;
mod clock;
mod congestion;
mod connection;
mod connector;
mod datagrams;
mod endpoint;
mod error;
mod identity;
mod keyring;
mod limiter;
mod listing;
mod pacer;
mod peer_thread;
mod secret;
mod tls;
mod transport;
mod tuning;

pub use acceptor::{AcceptLimits, Acceptor, Arrival, Caller};
pub use budget::{Budget, Charge};
pub use channel::Channel;
pub use clock::Clock;
pub use connector::Connector;
pub use endpoint::{Destination, Endpoint, listen_address, runtime};
pub use error::{Error, ErrorKind};
pub use identity::{Fingerprint, Identity, hex, random_bytes, read_or_create_secret};
pub use keyring::Keyring;
pub use listing::list;
pub use peer_thread::{KeepBookmark, Origin, PeerThread, Storage};
pub use secret::{Password, secret};
pub use tls::Trust;
pub use transport::QuicTransport;
