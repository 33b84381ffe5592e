//! Passwords, tickets and tokens as a host keeps them.

use std::num::NonZeroU32;
use std::sync::OnceLock;

use ring::pbkdf2;
use serde::{Deserialize, Serialize};
use tercio_proto::handshake::Secret;

use crate::identity::random_bytes;

/// OWASP's figure for PBKDF2 with HMAC-SHA-256.
const PASSWORD_ROUNDS: NonZeroU32 = NonZeroU32::new(600_000).unwrap();

/// Remembers a random ticket or token, or a password that is never stored, without keeping it.
pub fn secret(text: &str) -> Secret {
    Secret::new(random_bytes(), text)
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
        Self { salt, hash, rounds: Some(PASSWORD_ROUNDS), seen: secret(text).into() }
    }

    /// Whether [`secret_for`](Self::secret_for) is quick, as it is once the password has been seen.
    pub fn is_seen(&self) -> bool {
        self.seen.get().is_some()
    }

    /// What a client's password is checked against: a fast hash of the password if `given` or an
    /// earlier client's is the right one, and otherwise one that nothing fits. This may take as long
    /// as [`of`](Self::of).
    pub fn secret_for(&self, given: Option<&str>) -> Secret {
        if let Some(text) = given.filter(|text| !self.is_seen() && self.fits_stored_hash(text)) {
            self.seen.get_or_init(|| secret(text));
        }
        self.seen.get().cloned().unwrap_or(Secret::UNKNOWN)
    }

    fn fits_stored_hash(&self, text: &str) -> bool {
        let hash: blake3::Hash = match self.rounds {
            Some(rounds) => stretch(&self.salt, rounds, text).into(),
            None => blake3::keyed_hash(&self.salt, text.as_bytes()),
        };
        // This type compares in constant time.
        hash == self.hash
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
        let admits = |text| stored.secret_for(Some(text)).is(text);
        assert!(stored.rounds == Some(PASSWORD_ROUNDS) && !admits("other") && !stored.is_seen());
        assert!(admits("sesame") && stored.is_seen() && !admits("other"));
    }
}
