//! The rules of what can act on a unit for a time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::changes::{Changes, are_for_the_worse};
use super::custom::Custom;
use super::effects::{Subject, Trigger, TriggerRules};
use super::names::{AbilityType, StatusType};

/// Something that acts on a unit for a time: a `[status.NAME]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StatusRules {
    /// What players see it called.
    pub name: String,
    /// What players are told of it.
    pub description: String,
    /// The status from which it takes the keys that it leaves out.
    pub(super) extends: Option<String>,
    /// What it adds to stats.
    pub add: Changes,
    /// The percentages by which it changes stats.
    pub percent: Changes,
    /// The flags that it sets.
    pub flags: Vec<Flag>,
    /// What it does when something happens to its unit.
    pub triggers: Vec<TriggerRules>,
    /// What ends it early.
    pub ends_on: Vec<Trigger>,
    /// Whether only a dispel that names it ends it.
    pub resists_dispel: bool,
    /// Keys for a game's own code.
    pub custom: Custom,
}

impl StatusRules {
    /// For each thing that it does to its unit, whether that is for the worse.
    pub(super) fn harms(&self) -> impl Iterator<Item = bool> {
        use super::EffectKind::{Damage, Heal, Mana, Stun};
        let timers = self.triggers.iter().filter(|it| !it.on.has_other_party());
        let on_bearer = timers.flat_map(|it| &it.effects).filter(|it| {
            matches!(it.kind, Damage | Heal | Mana | Stun)
                && it.subject() == Subject::Target
                && it.radius == tercio_core::Fx::ZERO
        });
        are_for_the_worse(&self.add)
            .chain(are_for_the_worse(&self.percent))
            .chain(self.flags.iter().map(|flag| flag.is_harmful()))
            .chain(on_bearer.map(|it| matches!(it.kind, Damage | Stun) || it.amount.low < 0))
    }
}

/// Something that is true of a unit or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Flag {
    /// It does nothing at all.
    Stunned,
    /// It cannot move.
    Rooted,
    /// It cannot attack.
    Disarmed,
    /// It cannot cast its abilities.
    Silenced,
    /// Enemies see it only with detection.
    Invisible,
    /// Enemies see it even if it is invisible.
    Revealed,
    /// Nothing harms it, and no effect of an enemy's acts on it.
    Invulnerable,
    /// No effect of an enemy's acts on it.
    SpellImmune,
}

impl Flag {
    fn is_harmful(self) -> bool {
        !matches!(self, Self::Invisible | Self::Invulnerable | Self::SpellImmune)
    }
}

/// Some flags, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags(u8);

impl Flags {
    #[must_use]
    pub fn and(self, more: &[Flag]) -> Self {
        Self(more.iter().fold(self.0, |bits, &flag| bits | 1 << flag as u8))
    }

    #[inline]
    pub fn has(self, flag: Flag) -> bool {
        self.0 >> flag as u8 & 1 != 0
    }
}

/// Numbers a [`BuffRules`]. The statuses with names come first, under their own numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BuffType(pub u32);

impl From<StatusType> for BuffType {
    fn from(status: StatusType) -> Self {
        Self(status.0.into())
    }
}

/// A status with a name, or one that an effect spells out, as a modifier or damage over time does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BuffRules {
    pub status: StatusRules,
    pub origin: BuffOrigin,
}

/// Where the rules define a buff.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BuffOrigin {
    /// In a `[status.NAME]` table.
    Named(StatusType),
    /// In the effect with this index among those of an ability's rank.
    Rank { ability: AbilityType, rank: u8, effect: u8 },
    /// In a trigger of this ability, or of a status.
    Trigger(Option<AbilityType>),
}
