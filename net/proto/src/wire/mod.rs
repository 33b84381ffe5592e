//! What travels between processes.
//!
//! It is encoded by position with postcard. Public types that may gain fields travel
//! [with their names](named) instead.

mod datagram;
mod marks;
mod message;
mod named;
mod outlet;
#[cfg(test)]
mod tests;

pub(crate) use datagram::*;
pub(crate) use marks::mark_size;
pub(crate) use message::*;
pub(crate) use outlet::Outlet;
use serde::{Deserialize, Serialize};
use tercio_core::{Chain, StateHash, encode};

use crate::config::MatchId;

/// The version of all that is here. Peers of two versions refuse each other.
pub(crate) const PROTOCOL: u16 = 2;

/// The start of a state's hash: what peers compare each turn.
pub(crate) type Check = [u8; 8];

/// A dedicated relay's MAC over its log up to some turn.
pub(crate) type Tag = [u8; 8];

pub(crate) fn check_of(hash: StateHash) -> Check {
    std::array::from_fn(|index| hash.as_bytes()[index])
}

/// A relay must know its own tags again after a restart, which may be as a later release.
pub(crate) fn tag_of(key: &[u8; 32], id: MatchId, chain: &Chain) -> Tag {
    let mac = blake3::keyed_hash(key, &encode(&(id, chain)));
    std::array::from_fn(|index| mac.as_bytes()[index])
}

/// A stretch of a numbered sequence.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Run<T> {
    pub first: u64,
    pub values: Vec<T>,
}

/// The bytes that postcard takes for a number.
pub(crate) fn varint_size(value: u64) -> usize {
    (value.max(1).ilog2() / 7 + 1) as usize
}
