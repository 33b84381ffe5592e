//! How a browser proves its key, which it cannot do in TLS.
//!
//! It sends a [`Claim`], gets a [challenge](super::Reply::Challenge), and sends its signature as a
//! message of 64 bytes. Its [`Hello`](super::Hello) follows.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::identity::{Fingerprint, KeyPin};

/// What stands before an Ed25519 key in its `SubjectPublicKeyInfo`, by RFC 8410.
const KEY_PREFIX: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00";

/// Who a browser says that it is, and whom it means to reach.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    public_key: [u8; 32],
    /// The relay's key, from the invitation.
    pub relay: KeyPin,
}

impl Claim {
    /// No claim is longer than this.
    pub const MAX_BYTES: usize = 256;

    /// The key's fingerprint, if `signature` answers the challenge.
    pub fn verify(&self, challenge: &[u8; 32], signature: &[u8]) -> Option<Fingerprint> {
        let key = VerifyingKey::from_bytes(&self.public_key).ok()?;
        key.verify_strict(
            &statement(self.relay, challenge),
            &Signature::from_slice(signature).ok()?,
        )
        .ok()?;
        Some(fingerprint_of(&key))
    }
}

/// A browser's secret key.
#[derive(Clone, Debug)]
pub struct Prover(SigningKey);

impl Prover {
    /// Derives it from 32 secret, random bytes.
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(seed))
    }

    /// The same as TLS would give for this key.
    pub fn fingerprint(&self) -> Fingerprint {
        fingerprint_of(&self.0.verifying_key())
    }

    /// Its first message to this relay.
    pub fn claim(&self, relay: KeyPin) -> Claim {
        Claim { public_key: self.0.verifying_key().to_bytes(), relay }
    }

    /// Its second.
    pub fn sign(&self, relay: KeyPin, challenge: &[u8; 32]) -> [u8; 64] {
        self.0.sign(&statement(relay, challenge)).to_bytes()
    }
}

fn statement(relay: KeyPin, challenge: &[u8; 32]) -> Vec<u8> {
    [b"tercio key proof".as_slice(), &relay.0, challenge].concat()
}

fn fingerprint_of(key: &VerifyingKey) -> Fingerprint {
    Fingerprint::of_key(&[KEY_PREFIX, key.as_bytes()].concat())
}

#[test]
fn a_signature_holds_for_one_key_relay_and_challenge() {
    let ([ana, bo], [here, there]) =
        ([1, 2].map(|it| Prover::from_seed(&[it; 32])), [3, 4].map(|it| KeyPin([it; 16])));
    let verify = |signature: [u8; 64]| ana.claim(here).verify(&[5; 32], &signature);
    assert_eq!(verify(ana.sign(here, &[5; 32])), Some(ana.fingerprint()));
    let others = [bo.sign(here, &[5; 32]), ana.sign(there, &[5; 32]), ana.sign(here, &[6; 32])];
    assert_eq!(others.map(verify), [None; 3]);
}
