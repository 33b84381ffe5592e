//! Passwords, tickets and tokens as a host keeps them.

use serde::{Deserialize, Serialize};

use crate::identity::random_bytes;

/// A salted hash of a password, ticket or token.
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
