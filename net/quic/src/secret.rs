//! Passwords, tickets and tokens as a host keeps them.

use std::num::NonZeroU32;
use std::sync::OnceLock;

use ring::pbkdf2;
use serde::{Deserialize, Serialize};

use crate::identity::random_bytes;

/// OWASP's figure for PBKDF2 with HMAC-SHA-256.
const PASSWORD_ROUNDS: NonZeroU32 = NonZeroU32::new(600_000).unwrap();

/// A fast salted hash, for a random ticket or token, or for a password that is never stored.
#[derive(Clone, Serialize, Deserialize)]
pub struct Secret {
    salt: [u8; 32],
    hash: [u8; 32],
}

impl Secret {
    /// Remembers `text` without keeping it.
    pub fn of(text: &str) -> Self {
        let salt = random_bytes();
        Self { salt, hash: blake3::keyed_hash(&salt, text.as_bytes()).into() }
    }

    /// Whether `text` is the secret. The time taken tells nothing about it.
    pub fn is(&self, text: &str) -> bool {
        blake3::keyed_hash(&self.salt, text.as_bytes()) == self.hash
    }
}

/// A password under a slow salted hash, so that a stolen file is costly to guess from.
#[derive(Serialize, Deserialize)]
pub struct Password {
    salt: [u8; 32],
    hash: [u8; 32],
    /// Absent in the files of release 0.1, whose hash is that of a [`Secret`].
    #[serde(default)]
    rounds: Option<NonZeroU32>,
    /// Kept in memory once the password has been seen, so that the slow hash is needed only once.
    #[serde(skip)]
    seen: OnceLock<Secret>,
}

impl Password {
    /// Remembers `text` without keeping it. This takes about a tenth of a second.
    pub fn of(text: &str) -> Self {
        let salt = random_bytes();
        let hash = stretch(&salt, PASSWORD_ROUNDS, text);
        Self { salt, hash, rounds: Some(PASSWORD_ROUNDS), seen: Secret::of(text).into() }
    }

    /// Whether `text` is the password, if that can be told at once.
    pub fn is_quickly(&self, text: &str) -> Option<bool> {
        self.seen.get().map(|seen| seen.is(text))
    }

    /// Whether `text` is the password. This may take as long as [`of`](Self::of).
    pub fn is(&self, text: &str) -> bool {
        self.is_quickly(text).unwrap_or_else(|| {
            let hash = match self.rounds {
                Some(rounds) => stretch(&self.salt, rounds, text).into(),
                None => blake3::keyed_hash(&self.salt, text.as_bytes()),
            };
            // This type compares in constant time.
            hash == self.hash && self.seen.get_or_init(|| Secret::of(text)).is(text)
        })
    }
}

fn stretch(salt: &[u8], rounds: NonZeroU32, text: &str) -> [u8; 32] {
    let mut hash = [0; 32];
    pbkdf2::derive(pbkdf2::PBKDF2_HMAC_SHA256, rounds, salt, text.as_bytes(), &mut hash);
    hash
}

#[cfg(test)]
mod tests {
    use tercio_core::{decode_named, encode_named};

    use super::*;

    #[test]
    fn a_stored_password_takes_the_slow_hash_once() {
        let file = encode_named(&Password::of("sesame"));
        assert!(!decode_named::<Secret>(&file).unwrap().is("sesame"), "the fast hash is stored");
        let stored: Password = decode_named(&file).unwrap();
        assert_eq!((stored.rounds, stored.is_quickly("sesame")), (Some(PASSWORD_ROUNDS), None));
        assert!(stored.is("sesame"));
        assert_eq!(["sesame", "other"].map(|it| stored.is_quickly(it)), [Some(true), Some(false)]);
    }
}
