//! Tercio's protocol over QUIC.
//!
//! This crate is internal: depend on `tercio`. It carries the state machines of `tercio-proto` over
//! tokio and quinn, proves who is at each end, and decides nothing about a match.

mod budget;
mod caller;
mod census;
mod channel;
mod congestion;
mod datagrams;
mod description;
mod dialler;
pub mod door;
mod endpoint;
mod error;
mod gate;
mod identity;
mod keyring;
mod link;
mod links;
mod pacer;
mod secret;
mod session;
mod tls;
mod tuning;

pub use budget::{Budget, Charge};
pub use caller::{Entrance, knock, list};
pub use channel::Channel;
pub use description::{Description, EncodedTurns};
pub use dialler::Dialler;
pub use endpoint::{Destination, Endpoint, listen_address, runtime};
pub use error::{Error, ErrorKind};
pub use gate::{Arrival, Gate, GateLimits};
pub use identity::{Fingerprint, Identity, hex, random_bytes, read_or_create_secret};
pub use keyring::Keyring;
pub use links::{Clock, Happening, Links};
pub use secret::{Password, secret};
pub use session::{KeepBookmark, Role, Session, Storage};
pub use tls::Trust;
