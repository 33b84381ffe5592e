//! What travels between processes once the [handshake](crate::handshake) is done.
//!
//! It is encoded by position with postcard. Types whose serde form needs field names travel
//! [with them](named).

mod actions;
mod batch_ends;
mod datagram;
mod message;
mod named;

pub(crate) use actions::{ActionQueue, LOCAL};
pub(crate) use batch_ends::batch_end_size;
pub(crate) use datagram::*;
pub(crate) use message::*;
use serde::{Deserialize, Serialize};
use tercio_core::{Chain, StateHash, encode};

use crate::config::MatchId;

/// The version of all that is here. Peers of two versions refuse each other.
pub(crate) const PROTOCOL: u16 = 2;

/// The start of a state's hash: what peers compare each turn.
pub(crate) type Checksum = [u8; 8];

/// A dedicated relay's MAC over its log up to some turn.
pub(crate) type Mac = [u8; 8];

pub(crate) fn checksum_of(hash: StateHash) -> Checksum {
    std::array::from_fn(|index| hash.as_bytes()[index])
}

/// A relay must know its own MACs again after a restart, which may be as a later release.
pub(crate) fn mac_of(key: &[u8; 32], id: MatchId, chain: &Chain) -> Mac {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relay_knows_the_macs_that_release_0_1_gave() {
        let chain = Chain::resume(300, [3; 32]);
        assert_eq!(mac_of(&[9; 32], [7; 16], &chain), 0x2e69_ab4a_3f01_9bc5_u64.to_be_bytes());
    }
}
