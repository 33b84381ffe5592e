//! What a client sends to create a match on a relay.

use serde::{Deserialize, Serialize};
use tercio_core::{DecodeError, Turn};

use crate::config::MatchConfig;

/// A new match, or one that goes on from a saved game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// The game, seats and settings.
    pub config: MatchConfig,
    /// The turns of the saved game.
    #[serde(default)]
    pub earlier_turns: EncodedTurns,
}

impl From<MatchConfig> for Description {
    fn from(config: MatchConfig) -> Self {
        Self { config, earlier_turns: EncodedTurns::default() }
    }
}

/// The first turns of a match, one after another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EncodedTurns(#[serde(with = "serde_bytes")] Vec<u8>);

impl EncodedTurns {
    /// Encodes turns that count from 0.
    pub fn new(turns: &[Turn]) -> Self {
        let mut bytes = Vec::new();
        turns.iter().for_each(|turn| turn.encode_into(&mut bytes));
        Self(bytes)
    }

    /// Their size in bytes.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Decodes them one at a time, and ends after the first that fails.
    pub fn decode(&self) -> impl Iterator<Item = Result<Turn, DecodeError>> {
        let mut rest = &self.0[..];
        (0..).map_while(move |number| {
            let bytes = Some(std::mem::take(&mut rest)).filter(|bytes| !bytes.is_empty())?;
            Some(Turn::decode_from(number, bytes).map(|(turn, after)| {
                rest = after;
                turn
            }))
        })
    }
}
