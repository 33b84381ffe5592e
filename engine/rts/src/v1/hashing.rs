//! Every leaf of the hash is BLAKE3, and a column's leaves are whole blocks.

use tercio_core::StateHash;

use crate::store::Digest;

pub(crate) fn digest_of(bytes: &[u8]) -> Digest {
    *StateHash::of_bytes(bytes).as_bytes()
}
