//! Every leaf of the hash is BLAKE3, and the leaves are a column's whole blocks and a table's
//! whole pages.

use serde::Serialize;
use tercio_core::{StateHash, encode_sparse_into};

use crate::store::{Digest, Tracked};

pub(crate) fn digest_of(bytes: &[u8]) -> Digest {
    *StateHash::of_bytes(bytes).as_bytes()
}

pub(crate) fn write_page<T: Serialize>(entries: &[(u32, Tracked<T>)], out: &mut Vec<u8>) {
    encode_sparse_into(entries, out);
}
