//! The rules of research, abilities and items.

use serde::{Deserialize, Serialize};
use tercio_core::Fx;

use super::changes::Changes;
use super::names::{AbilityType, Custom, Mention, ResearchType, Roll, UnitType};

/// A lasting improvement: a `[research.NAME]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ResearchRules {
    /// Its price in gold.
    pub gold: u32,
    /// Its price in lumber.
    pub lumber: u32,
    /// How many seconds it takes.
    pub time: Fx,
    /// Finished units or buildings that a player must have to order it.
    pub requires: Vec<Mention<UnitType>>,
    /// Research that must come first.
    pub requires_research: Vec<Mention<ResearchType>>,
    /// The types that it improves.
    pub units: Vec<Mention<UnitType>>,
    /// What it adds to their stats.
    pub add: Changes,
    /// The percentages by which it changes their stats.
    pub percent: Changes,
    /// Keys for a game's own code.
    pub custom: Custom,
}

/// Something that a unit or an item can do: an `[ability.NAME]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AbilityRules {
    /// What it is aimed at.
    pub target: Aim,
    /// Its ranks, from the first.
    #[serde(rename = "rank")]
    pub ranks: Vec<RankRules>,
    /// Keys for a game's own code.
    #[serde(default)]
    pub custom: Custom,
}

/// What an ability is aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aim {
    /// It is never cast. Its modifiers and auras last while it is known or carried.
    Passive,
    /// The caster itself.
    Caster,
    /// A place.
    Point,
    /// An enemy unit.
    Enemy,
    /// A unit of the caster's team.
    Ally,
}

/// One rank of an ability: an `[[ability.NAME.rank]]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RankRules {
    /// The level that a hero needs to learn it.
    pub level: u16,
    /// The mana that a cast takes.
    pub mana: i32,
    /// Seconds from one cast to the next.
    pub cooldown: Fx,
    /// The greatest gap between the caster and the target, in cells.
    pub range: Fx,
    /// What it does, in order.
    pub effects: Vec<Effect>,
}

/// One thing that an ability does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Effect {
    /// Which thing.
    #[serde(rename = "do")]
    pub kind: EffectKind,
    /// The damage, the healing, or the number of units summoned.
    #[serde(default)]
    pub amount: Roll,
    /// How long a stun, modifier or summoned unit lasts. A summoned unit with 0 stays for good.
    #[serde(default)]
    pub seconds: Fx,
    /// Above 0, it acts on all units this near the target, instead of on the target.
    #[serde(default)]
    pub radius: Fx,
    /// Whom it acts on within the radius.
    #[serde(default)]
    pub affects: Option<Affects>,
    /// What a modifier or aura adds to stats.
    #[serde(default)]
    pub add: Changes,
    /// The percentages by which a modifier or aura changes stats.
    #[serde(default)]
    pub percent: Changes,
    /// The type that is summoned.
    #[serde(default)]
    pub unit: Option<Mention<UnitType>>,
}

/// The things that abilities are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EffectKind {
    /// Takes health, whatever the armour.
    Damage,
    /// Gives health.
    Heal,
    /// Stops a unit from doing anything for a while.
    Stun,
    /// Changes stats: for a while when cast, and for good when passive.
    Modifier,
    /// Changes the stats of units near the bearer of a passive ability.
    Aura,
    /// Calls up units for the caster's owner.
    Summon,
}

/// Whom an effect with a radius acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Affects {
    /// Other teams. The default for damage and stuns.
    Enemies,
    /// The caster's team. The default for the rest.
    Allies,
    /// Both.
    Everyone,
}

impl Effect {
    /// Whom it acts on within its radius, with the default resolved.
    pub fn audience(&self) -> Affects {
        let harms = matches!(self.kind, EffectKind::Damage | EffectKind::Stun);
        self.affects.unwrap_or(if harms { Affects::Enemies } else { Affects::Allies })
    }
}

/// Something that a hero carries: an `[item.NAME]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ItemRules {
    /// Its price in a shop.
    pub gold: u32,
    /// What it does, at the ability's first rank: while carried if passive, or else when used.
    pub ability: Option<Mention<AbilityType>>,
    /// Whether using it uses it up.
    pub consumed: bool,
    /// Keys for a game's own code.
    pub custom: Custom,
}
