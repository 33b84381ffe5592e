//! How the rules say that research, a level, an item or an ability changes a unit.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tercio_core::Fx;

/// A number of a unit that can be changed.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stat {
    /// Health when unhurt.
    Health,
    /// Health regained in a second.
    Regeneration,
    /// Mana when full.
    Mana,
    /// Mana regained in a second.
    ManaRegeneration,
    /// Armour.
    Armour,
    /// The chance that an attack on it misses.
    Evasion,
    /// Cells a second.
    Speed,
    /// Cells of sight.
    Sight,
    /// Both ends of the damage roll.
    Damage,
    /// Seconds between blows.
    Cooldown,
    /// Cells of range.
    Range,
    /// The chance of a critical hit.
    CritChance,
    /// Cells within which it detects invisible units.
    Detection,
}

pub(super) const STAT_COUNT: usize = Stat::Detection as usize + 1;

/// Amounts by stat, written `{ armour = 2, speed = 0.5 }`.
pub type Changes = BTreeMap<Stat, Fx>;

/// Changes to stats, as a table of their own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Modifiers {
    /// What is added to stats.
    pub add: Changes,
    /// The percentages by which stats change.
    pub percent: Changes,
}

/// For each change, whether it leaves a unit worse off.
pub(super) fn are_for_the_worse(changes: &Changes) -> impl Iterator<Item = bool> {
    changes.iter().map(|(&stat, &amount)| (amount < Fx::ZERO) != (stat == Stat::Cooldown))
}
