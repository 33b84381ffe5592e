//! The match's random numbers.

use serde::{Deserialize, Serialize};
use tercio_core::Dice;

/// A stream of dice for each purpose, so that one kind of roll never shifts another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DiceStreams {
    pub combat: Dice,
    /// Decides who goes first when several act in one tick.
    pub ties: Dice,
    pub creeps: Dice,
    pub loot: Dice,
    /// For an extension. The engine never rolls it.
    pub custom: Dice,
}

impl DiceStreams {
    pub fn new(seed: u64) -> Self {
        let [combat, ties, creeps, loot, custom] =
            [1, 2, 3, 4, 5].map(|stream| Dice::new(seed, stream));
        Self { combat, ties, creeps, loot, custom }
    }
}
