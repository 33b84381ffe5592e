//! The hashes at the leaves of the state's hash tree.

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use crate::v1;

/// How the leaves are hashed. The root is always BLAKE3.
///
/// A leaf need only show a desync, and peers compare just 32 bits of the root. So nothing rests on
/// leaves being hard to forge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LeafHash {
    /// As in a match of release 0.1.
    Blake3,
    Xxh3,
}

/// The hash of a leaf, padded with zeros.
pub(crate) type Digest = [u8; 32];

impl LeafHash {
    /// Zeros hash to zeros, so that unused state adds nothing.
    pub fn of(self, bytes: &[u8]) -> Digest {
        let is_zero = |chunk: &[u8]| chunk.iter().fold(0, |bits, byte| bits | byte) == 0;
        let mut digest = Digest::default();
        match self {
            _ if bytes.chunks(64).all(is_zero) => {}
            Self::Blake3 => digest = v1::hashing::digest_of(bytes),
            Self::Xxh3 => digest[..16].copy_from_slice(&XxHash3_128::oneshot(bytes).to_le_bytes()),
        }
        digest
    }

    /// The hash of what `write` appends to `room`, which is then as it was.
    pub fn of_written(self, room: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) -> Digest {
        let start = room.len();
        write(room);
        let digest = self.of(&room[start..]);
        room.truncate(start);
        digest
    }

    /// Appends a digest without its padding.
    #[inline]
    pub fn append(self, digest: &Digest, out: &mut Vec<u8>) {
        match self {
            Self::Blake3 => out.extend_from_slice(digest),
            Self::Xxh3 => out.extend_from_slice(&digest[..16]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leaf_is_the_standard_xxh3_of_128_bits() {
        let digest = LeafHash::Xxh3.of(b"abc");
        assert_eq!(digest[..16], 0x06b0_5ab6_733a_6185_78af_5f94_892f_3950_u128.to_le_bytes());
    }
}
