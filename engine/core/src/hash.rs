//! The hash of a state.

use std::fmt;
use std::str::FromStr;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::codec;
use crate::sparse::encode_sparse_into;

/// A BLAKE3 hash of a whole state. It prints, and parses, as 64 hexadecimal digits.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateHash([u8; 32]);

impl StateHash {
    /// Wraps a hash that was computed elsewhere.
    pub const fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// Hashes some bytes.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(*blake3::hash(bytes).as_bytes())
    }

    /// Hashes a value's encoding.
    ///
    /// # Panics
    /// As [`encode`](crate::encode) does.
    pub fn of_value<T: Serialize + ?Sized>(value: &T) -> Self {
        // Room for a small game's state, which is hashed every tick under rollback.
        let mut bytes = Vec::with_capacity(1_000);
        codec::encode_into(value, &mut bytes);
        Self::of_bytes(&bytes)
    }

    /// The hash's bytes.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// The first four bytes, read little-endian: what is compared and stored for each turn.
    pub const fn short(&self) -> u32 {
        u32::from_le_bytes([self.0[0], self.0[1], self.0[2], self.0[3]])
    }
}

impl fmt::Display for StateHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&blake3::Hash::from_bytes(self.0).to_hex())
    }
}

impl fmt::Debug for StateHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// The text is not a hash.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a hash is 64 hexadecimal digits")]
#[non_exhaustive]
pub struct ParseHashError;

impl FromStr for StateHash {
    type Err = ParseHashError;

    fn from_str(text: &str) -> Result<Self, ParseHashError> {
        blake3::Hash::from_hex(text).map(|hash| Self(*hash.as_bytes())).map_err(|_| ParseHashError)
    }
}

impl Serialize for StateHash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for StateHash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
        } else {
            Deserialize::deserialize(deserializer).map(Self)
        }
    }
}

/// Builds a [`StateHash`] from named sections.
///
/// A section that is zero or empty does not change the hash. So a game can gain state and keep the
/// hashes of its old replays, as long as the new state stays zero or empty in them.
///
/// ```
/// use tercio_core::StateHasher;
///
/// let hash = |gold: u32, wood: u32| StateHasher::new().value("gold", &gold).value("wood", &wood).finish();
/// assert_ne!(hash(1, 2), hash(2, 1));
/// ```
#[derive(Clone, Debug, Default)]
pub struct StateHasher(blake3::Hasher);

impl StateHasher {
    /// A hasher with no sections yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a section of bytes. An empty one adds nothing.
    pub fn bytes(&mut self, name: &str, bytes: &[u8]) -> &mut Self {
        if !bytes.is_empty() {
            for part in [name.as_bytes(), bytes] {
                self.0.update(&(part.len() as u64).to_le_bytes()).update(part);
            }
        }
        self
    }

    /// Adds a value as a section.
    ///
    /// Whatever is 0, `false`, `None`, empty, an enum's first variant or made of those adds nothing,
    /// whether it is the value or a field at any depth. Fields and variants count by their place, so
    /// they may be renamed, and new ones go at the end.
    ///
    /// # Panics
    /// As [`encode`](crate::encode) does.
    pub fn value<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> &mut Self {
        let mut bytes = Vec::with_capacity(256);
        encode_sparse_into(value, &mut bytes);
        self.bytes(name, &bytes)
    }

    /// The hash of the sections so far, in their order.
    pub fn finish(&self) -> StateHash {
        StateHash(*self.0.finalize().as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_survives_text() {
        let hash = StateHash::of_bytes(b"");
        assert!(hash.to_string().starts_with("af1349b9f5f9a1a6"));
        assert_eq!(hash.to_string().to_uppercase().parse(), Ok(hash));
        assert_eq!("af13".parse::<StateHash>(), Err(ParseHashError));
    }

    #[test]
    fn an_empty_section_adds_nothing_and_borders_count() {
        let plain = StateHasher::new().bytes("a", b"bc").finish();
        assert_eq!(StateHasher::new().bytes("new", b"").bytes("a", b"bc").finish(), plain);
        assert_ne!(StateHasher::new().bytes("ab", b"c").finish(), plain);
    }
}
