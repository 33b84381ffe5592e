//! Tercio's protocol over QUIC.
//!
//! This crate is internal: depend on `tercio`. It carries the state machines of `tercio-proto` over
//! tokio and quinn, proves who is at each end, and decides nothing about a match.

mod acceptor;
mod browser_keys;
mod budget;
mod channel;
mod clock;
mod congestion;
mod connection;
mod connector;
mod datagrams;
mod endpoint;
mod error;
mod fast_path;
mod identity;
mod interfaces;
mod keyring;
mod lan;
mod limiter;
mod link;
mod meeting;
mod meeting_server;
mod network;
mod origin;
mod pacer;
mod peer_thread;
mod query;
mod secret;
mod socket;
mod tls;
mod transport;
mod tuning;
mod udp;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use acceptor::{AcceptLimits, Acceptor, Arrival, OpenSession, PendingConnection};
pub use browser_keys::BrowserKeys;
pub use budget::{Budget, Charge};
pub use channel::Channel;
pub use clock::Clock;
pub use connector::Connector;
pub use endpoint::{Destination, Endpoint, listen_address, runtime};
pub use error::{Error, ErrorKind};
pub use identity::{Fingerprint, Identity, hex, provider, random_bytes, read_or_create_secret};
pub use interfaces::public_address;
pub use keyring::Keyring;
pub use lan::list_local;
pub use limiter::{ConnectionLimiter, source_of};
pub use link::Link;
pub use meeting_server::{MeetingFigures, MeetingServer, Membership};
pub use origin::{Origin, Reach};
pub use pacer::Pacer;
pub use peer_thread::{KeepBookmark, PeerThread, Storage};
pub use query::{list, round_trip};
pub use secret::{Password, secret};
pub use tls::Trust;
pub use transport::QuicTransport;

/// Locks a mutex, even if a thread panicked while it held it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
