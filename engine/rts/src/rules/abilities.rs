//! The rules of abilities and items.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tercio_core::Fx;

use super::custom::Custom;
use super::effects::{Effect, EffectKind, TriggerRules};
use super::names::{AbilityType, Keyed, Mention, ResearchType, UnitType};
use super::research::{Requirement, TimeOfDay};
use super::resources::{Goods, Resource};
use super::tags::Filter;

/// Something that a unit or an item can do: an `[ability.NAME]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AbilityRules {
    /// What players see it called.
    #[serde(default)]
    pub name: String,
    /// What players are told of it.
    #[serde(default)]
    pub description: String,
    /// The ability from which it takes the keys that it leaves out.
    #[serde(default)]
    pub(super) extends: Option<String>,
    /// What it is aimed at.
    pub target: Aim,
    /// Its target must have one of these tags. By default it is any unit, and no building.
    #[serde(default)]
    pub tags: Vec<Mention<u16>>,
    /// Its target must have none of these tags.
    #[serde(default)]
    pub except: Vec<Mention<u16>>,
    /// Lets a player choose whether the unit uses it by itself, and says how that starts.
    #[serde(default)]
    pub autocast: Option<Autocast>,
    /// Whether one order casts it again and again, for as long as it has something to do.
    #[serde(default)]
    pub repeats: bool,
    /// Whether a hero has the first rank without learning it.
    #[serde(default)]
    pub innate: bool,
    /// Its ranks, from the first.
    #[serde(rename = "rank")]
    pub ranks: Vec<RankRules>,
    /// Keys for a game's own code.
    #[serde(default)]
    pub custom: Custom,
    #[serde(skip)]
    pub(crate) filter: Filter,
}

impl AbilityRules {
    /// The effects of a passive rank that act on its unit for good. A conditional ability has none,
    /// since it gives buffs for as long as its conditions hold.
    pub(crate) fn permanent_effects<'a>(
        &self,
        rank: &'a RankRules,
    ) -> impl Iterator<Item = &'a Effect> + use<'a> {
        let is_permanent = !self.is_conditional();
        rank.effects.iter().filter(move |it| is_permanent && it.kind != EffectKind::Aura)
    }

    /// Whether a unit that has it may at times be unable or unwilling to use it.
    pub(crate) fn is_conditional(&self) -> bool {
        self.autocast.is_some() || self.ranks.iter().any(|rank| !rank.requirement().is_empty())
    }
}

/// What an ability is aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aim {
    /// It is never cast. Its effects and triggers last while it is known or carried.
    Passive,
    /// The caster itself.
    Caster,
    /// A place.
    Point,
    /// An enemy unit.
    Enemy,
    /// A unit of the caster's team.
    Ally,
    /// A unit of any team.
    Any,
    /// A corpse, which it uses up.
    Corpse,
}

impl Aim {
    /// Whether its target is another unit or building.
    pub fn is_at_unit(self) -> bool {
        matches!(self, Self::Enemy | Self::Ally | Self::Any)
    }
}

/// How the switch of an ability that units can use by themselves starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Autocast {
    /// The unit uses it until the player turns that off.
    On,
    /// The unit uses it once the player turns that on.
    Off,
}

/// One rank of an ability: an `[[ability.NAME.rank]]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RankRules {
    /// The level that a hero needs to learn it.
    pub level: u16,
    /// Finished units or buildings that the caster's owner must have.
    pub requires: Vec<Mention<UnitType>>,
    /// Research that the caster's owner must have.
    pub requires_research: Vec<Mention<ResearchType>>,
    /// The time of day at which alone it works.
    pub during: Option<TimeOfDay>,
    /// The mana that a cast takes.
    pub mana: i32,
    /// The resources that a cast takes.
    pub cost: Keyed<Resource, u32>,
    /// Seconds from one cast to the next.
    pub cooldown: Fx,
    /// The greatest gap between the caster and the target, in cells.
    pub range: Fx,
    /// The seconds for which the caster must stand before the cast takes effect.
    pub cast_time: Fx,
    /// The seconds for which the caster then stands and applies the effects again and again.
    pub channel: Fx,
    /// The seconds between two applications while it channels. The default is 1.
    pub every: Fx,
    /// The most corpses that a cast uses. The default is 1.
    pub corpses: u16,
    /// What it does, in order.
    pub effects: Vec<Effect>,
    /// What a passive ability does when something happens to its unit.
    pub triggers: Vec<TriggerRules>,
}

impl RankRules {
    /// The resources that a cast takes.
    pub fn price(&self) -> Goods {
        Goods::default().with_all(&self.cost)
    }

    /// Whether a cast takes no time.
    pub fn is_instant(&self) -> bool {
        self.cast_time == Fx::ZERO && self.channel == Fx::ZERO
    }

    /// Its own effects, and then those of its triggers.
    pub fn all_effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().chain(self.triggers.iter().flat_map(|it| &it.effects))
    }

    pub(crate) fn requirement(&self) -> Requirement<'_> {
        let (units, research) = (&self.requires, &self.requires_research);
        Requirement { units, research, during: self.during }
    }
}

/// Something that a hero carries: an `[item.NAME]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ItemRules {
    /// What players see it called.
    pub name: String,
    /// What players are told of it.
    pub description: String,
    /// The item from which it takes the keys that it leaves out.
    pub(super) extends: Option<String>,
    /// Its price in gold.
    pub gold: u32,
    /// Its price in other resources.
    pub cost: Keyed<Resource, u32>,
    /// What it does, at the ability's first rank: while carried if passive, or else when used.
    pub ability: Option<Mention<AbilityType>>,
    /// Whether using it uses it up. That is the same as having one charge.
    pub consumed: bool,
    /// How many uses it has before it disappears, or 0 for no limit.
    pub charges: u8,
    /// Keys for a game's own code.
    pub custom: Custom,
}

impl ItemRules {
    /// Its whole price in a shop.
    pub fn price(&self) -> Goods {
        Goods::new(self.gold, 0).with_all(&self.cost)
    }

    /// How many uses a new one has, if they are limited.
    pub fn uses(&self) -> Option<u8> {
        Some(self.charges.max(self.consumed.into())).filter(|&uses| uses > 0)
    }
}
