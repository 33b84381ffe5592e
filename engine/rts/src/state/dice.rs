//! The match's random numbers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tercio_core::Dice;

use crate::setup::MatchSetup;

/// A stream of dice for each purpose, so that one kind of roll never shifts another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DiceStreams {
    combat: Dice,
    /// Decides who goes first when several act in one tick.
    pub ties: Dice,
    pub creeps: Dice,
    loot: Dice,
    /// For an extension. The engine never rolls it.
    pub custom: Dice,
    /// The match's seed, if each two owners have a stream for what the one does to the other. Then
    /// a fight in the fog changes no other player's luck. Without it, all share `combat` and
    /// `loot`.
    seed: Option<u64>,
    pairs: BTreeMap<(u8, u8), Dice>,
}

impl DiceStreams {
    pub fn new(setup: &MatchSetup, seed: u64) -> Self {
        let [combat, ties, creeps, loot, custom] =
            [1, 2, 3, 4, 5].map(|stream| Dice::new(seed, stream));
        let seed = (!setup.is_v1()).then_some(seed);
        Self { combat, ties, creeps, loot, custom, seed, pairs: BTreeMap::new() }
    }

    /// The dice for one owner's attacks and abilities on another's units.
    #[inline]
    pub fn combat(&mut self, owner: u8, victim: u8) -> &mut Dice {
        let Some(seed) = self.seed else { return &mut self.combat };
        let stream = u64::from_be_bytes([0, 0, 0, 0, 0, 1, owner, victim]);
        self.pairs.entry((owner, victim)).or_insert_with(|| Dice::new(seed, stream))
    }

    /// The dice for what another's units drop when this owner kills them.
    pub fn loot(&mut self, owner: u8, victim: u8) -> &mut Dice {
        if self.seed.is_some() { self.combat(owner, victim) } else { &mut self.loot }
    }
}
