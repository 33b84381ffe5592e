//! Who is at the other end.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::error::Error;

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

/// Names a key: the SHA-256 of its DER `SubjectPublicKeyInfo`.
///
/// It prints as 64 hexadecimal digits, and parses in either case, with or without colons.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// Wraps a fingerprint's bytes.
    pub const fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The fingerprint of a DER `SubjectPublicKeyInfo`.
    #[doc(hidden)]
    pub fn of_key(der: &[u8]) -> Self {
        Self(Sha256::digest(der).into())
    }

    /// The fingerprint's bytes.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl From<Fingerprint> for PeerId {
    fn from(fingerprint: Fingerprint) -> Self {
        Self(fingerprint.0)
    }
}

#[doc(hidden)]
impl From<Fingerprint> for KeyPin {
    fn from(fingerprint: Fingerprint) -> Self {
        PeerId(fingerprint.0).into()
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&blake3::Hash::from_bytes(self.0).to_hex())
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let digits = blake3::Hash::from_hex(text.trim().replace(':', ""));
        digits.map(|digits| Self(*digits.as_bytes())).map_err(|_| {
            Error::input(
                "a fingerprint is the 64 hexadecimal digits that the host prints when it starts",
            )
        })
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Fingerprint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[test]
fn a_fingerprint_parses_as_other_tools_print_it() {
    let fingerprint = Fingerprint::from_bytes([0xab; 32]);
    assert_eq!(["AB"; 32].join(":").parse::<Fingerprint>().unwrap(), fingerprint);
    assert!("abab".parse::<Fingerprint>().is_err());
}
