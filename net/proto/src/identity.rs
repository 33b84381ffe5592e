//! Who is at the other end.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The public name of a process's identity. The transport proves it, and seats belong to it. Over
/// QUIC it is the fingerprint of a key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PeerId(pub [u8; 32]);

impl fmt::Display for PeerId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&blake3::Hash::from_bytes(self.0).to_hex())
    }
}

impl fmt::Debug for PeerId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self:.8}")
    }
}

/// The first half of a [`PeerId`]. No other key with the same half can be found, so it names a key
/// as surely, in fewer characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct KeyPin(pub [u8; 16]);

impl KeyPin {
    /// Whether it names this identity.
    pub fn fits(self, identity: PeerId) -> bool {
        self == identity.into()
    }
}

impl From<PeerId> for KeyPin {
    fn from(identity: PeerId) -> Self {
        Self(std::array::from_fn(|index| identity.0[index]))
    }
}
