//! The `DONE` chunk, which ends a file: the result, the log's digest and the signature.

use std::fmt;

use ed25519_dalek::Signer;
use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};
use tercio_core::{Chain, Outcome, StateHash, decode_named, encode_named};
use tercio_core::{Confirmation, Verdict};

use crate::chunk::{Cursor, malformed};
use crate::error::{ReadError, Result};
use crate::keys::{PublicKey, SigningKey};

/// Domain separation: a replay's signature is valid for no other kind of message.
const CONTEXT: &[u8] = b"tercio replay signature 1";
const MAX_FOOTER_BYTES: usize = 4 << 20;

/// What the recorder knew when the match ended. The outcome that counts comes from simulating.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Footer {
    final_hash: Option<StateHash>,
    outcome: Option<Outcome>,
    confirmation: Option<String>,
    ended_at: Option<u64>,
}

impl Footer {
    /// A footer with no field set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the hash of the state after the last turn.
    #[must_use]
    pub fn with_final_hash(mut self, hash: impl Into<Option<StateHash>>) -> Self {
        self.final_hash = hash.into();
        self
    }

    /// Sets the outcome.
    #[must_use]
    pub fn with_outcome(mut self, outcome: impl Into<Option<Outcome>>) -> Self {
        self.outcome = outcome.into();
        self
    }

    /// Sets the [`confirmation`](Self::confirmation).
    #[must_use]
    pub fn with_confirmation(mut self, confirmation: impl fmt::Display) -> Self {
        self.confirmation = Some(confirmation.to_string());
        self
    }

    /// Sets when the match ended, in seconds since 1970 UTC.
    #[must_use]
    pub fn with_ended_at(mut self, unix_seconds: u64) -> Self {
        self.ended_at = Some(unix_seconds);
        self
    }

    /// The hash of the state after the last turn.
    pub fn final_hash(&self) -> Option<StateHash> {
        self.final_hash
    }

    /// The outcome that the recorder claims.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// How sure the recorder was of it: `refereed`, `agreed`, `disputed` or `unconfirmed`. It is
    /// text because a later release may write another word.
    pub fn confirmation(&self) -> Option<&str> {
        self.confirmation.as_deref()
    }

    /// The verdict that it holds, for a match of so many turns.
    #[doc(hidden)]
    pub fn verdict(&self, turns: u64) -> Option<Verdict> {
        let word: StrDeserializer<'_, Error> = self.confirmation()?.into_deserializer();
        let confirmation = Confirmation::deserialize(word).ok()?;
        Some(Verdict::new(confirmation, turns, self.outcome.clone()?, self.final_hash))
    }

    /// When the match ended, in seconds since 1970 UTC.
    pub fn ended_at(&self) -> Option<u64> {
        self.ended_at
    }
}

/// What a host announced, without a time.
impl From<&Verdict> for Footer {
    fn from(verdict: &Verdict) -> Self {
        Self::new()
            .with_final_hash(verdict.final_hash())
            .with_outcome(verdict.outcome().clone())
            .with_confirmation(verdict.confirmation())
    }
}

/// A signature covers the first chunk, and the last chunk up to the signature itself. The last
/// chunk holds the log's digest, so the turns are covered too, apart from chat.
fn signed_message(head: &blake3::Hash, footer: &[u8]) -> Vec<u8> {
    [CONTEXT, head.as_bytes(), blake3::hash(footer).as_bytes()].concat()
}

pub(crate) fn encode(
    head: &blake3::Hash,
    log: Chain,
    footer: &Footer,
    key: Option<&SigningKey>,
) -> Vec<u8> {
    let mut payload = tercio_core::encode(&(log.turns(), log.digest()));
    crate::chunk::put_blob(&mut payload, &encode_named(footer));
    if let Some(key) = key {
        let signature = key.0.sign(&signed_message(head, &payload));
        payload.extend(key.public_key().0.into_iter().chain(signature.to_bytes()));
    }
    payload
}

/// Checks the chunk against the rest of the file, and returns the signer if there is one.
pub(crate) fn decode(
    head: &blake3::Hash,
    log: Chain,
    payload: &[u8],
) -> Result<(Footer, Option<PublicKey>)> {
    let mut cursor = Cursor(payload);
    let (turns, digest) = cursor.value()?;
    if Chain::resume(turns, digest) != log {
        return Err(ReadError::damaged("its turns are not those that its last chunk vouches for"));
    }
    let footer = decode_named(&cursor.blob(MAX_FOOTER_BYTES)?).map_err(|error| {
        ReadError::newer(format_args!("its footer is not understood ({error})"))
    })?;
    if cursor.0.is_empty() {
        return Ok((footer, None));
    }
    let message = signed_message(head, &payload[..payload.len() - cursor.0.len()]);
    let (key, signature) = cursor.0.split_first_chunk().ok_or_else(malformed)?;
    let signature = ed25519_dalek::Signature::from_slice(signature).map_err(|_| malformed())?;
    ed25519_dalek::VerifyingKey::from_bytes(key)
        .and_then(|key| key.verify_strict(&message, &signature))
        .map_err(|_| ReadError::damaged("it was changed after it was signed"))?;
    Ok((footer, Some(PublicKey(*key))))
}
