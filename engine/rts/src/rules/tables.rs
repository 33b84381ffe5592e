//! The top level of a rules file, and its tables that concern a whole match.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tercio_core::Fx;

use super::abilities::{AbilityRules, ItemRules};
use super::changes::Modifiers;
use super::custom::Custom;
use super::names::{Keyed, Mention, Named, Roster, UnitType};
use super::pictures::Pictures;
use super::research::{ResearchRules, TimeOfDay};
use super::resources::{Goods, Resource, ResourceRules, UpkeepRules};
use super::statuses::StatusRules;
use super::units::UnitRules;
use crate::time::ticks;

/// A rules file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tables {
    /// The files from which it takes what it leaves out. `built-in` names the built-in rules.
    pub extends: Option<Vec<String>>,
    /// The columns of the damage tables.
    pub armour_types: Vec<Mention<u16>>,
    /// What holds for everyone.
    pub game: GameRules,
    /// For each damage type, its multiplier against each armour type.
    pub damage: Named<BTreeMap<String, Fx>>,
    /// The resources beside gold and lumber.
    pub resource: Named<ResourceRules>,
    /// What players can start with.
    pub faction: Named<FactionRules>,
    /// The types of units and buildings.
    pub unit: Named<UnitRules>,
    /// The research.
    pub research: Named<ResearchRules>,
    /// The abilities of units and items.
    pub ability: Named<AbilityRules>,
    /// What can act on a unit for a time.
    pub status: Named<StatusRules>,
    /// What heroes carry.
    pub item: Named<ItemRules>,
    /// The groups of creeps that guard the map.
    pub camp: Named<CampRules>,
    /// The groups that appear on a timer.
    pub wave: Vec<WaveRules>,
    /// Keys for a game's own code.
    pub custom: Custom,
    /// No file gives this key. It is filled from the files that the units name.
    #[schemars(skip)]
    pub pictures: Pictures,
}

/// What holds for everyone: the `[game]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GameRules {
    /// The faction of a seat that chooses none; by default, the first in alphabetical order.
    pub faction: Option<Mention<u16>>,
    /// The most supply that a player can have.
    pub supply_limit: u32,
    /// The share of its price that cancelling a building under construction gives back.
    pub construction_refund: Fx,
    /// The lumber in a tree.
    pub tree_lumber: u32,
    /// The type that stands on a map's mines; by default, the first with a `mine` table.
    pub mine: Option<Mention<UnitType>>,
    /// How many cells an idle unit chases an enemy before it goes back.
    pub leash: Fx,
    /// The experience that a hero needs for level 2, level 3, and so on.
    pub levels: Vec<u32>,
    /// How near to a death a hero must be to share its experience, in cells.
    pub experience_radius: Fx,
    /// How near to a shop a hero must be to buy, in cells.
    pub shop_range: Fx,
    /// The taxes on the income of a player with a large army, from the smallest army up.
    pub upkeep: Vec<UpkeepRules>,
    /// The seconds of one day.
    pub day: Fx,
    /// The seconds of one night, or 0 if there is none.
    pub night: Fx,
    /// How every unit's stats change at night.
    pub at_night: Modifiers,
    /// The chance that a shot from the ground at higher ground misses.
    pub uphill_miss: Fx,
    /// The seconds for which a corpse lies.
    pub corpse_time: Fx,
    /// Whether the units and resources of a player who resigns or leaves pass to its allies.
    pub allies_inherit: bool,
}

impl Default for GameRules {
    fn default() -> Self {
        Self {
            faction: None,
            supply_limit: 100,
            construction_refund: Fx::ratio(3, 4),
            tree_lumber: 100,
            mine: None,
            leash: Fx::from_int(20),
            levels: vec![200, 500, 900, 1400, 2000, 2700, 3500, 4400, 5400],
            experience_radius: Fx::from_int(24),
            shop_range: Fx::from_int(6),
            upkeep: Vec::new(),
            day: Fx::from_int(240),
            night: Fx::ZERO,
            at_night: Modifiers::default(),
            uphill_miss: Fx::ratio(1, 4),
            corpse_time: Fx::from_int(60),
            allies_inherit: true,
        }
    }
}

impl GameRules {
    /// Whether it is day or night after so many ticks, and how many more ticks that lasts. A day
    /// that never ends has none.
    pub fn time_of_day(&self, tick: u32) -> (TimeOfDay, Option<u32>) {
        if self.night == Fx::ZERO {
            return (TimeOfDay::Day, None);
        }
        let (day, night) = (ticks(self.day), ticks(self.night).max(1));
        match tick % (day + night) {
            since_dawn if since_dawn < day => (TimeOfDay::Day, Some(day - since_dawn)),
            since_dawn => (TimeOfDay::Night, Some(day + night - since_dawn)),
        }
    }

    /// The share of a load that a player who uses so much supply loses.
    pub fn tax(&self, supply: u64, resource: Resource) -> Fx {
        let band = self.upkeep.iter().rfind(|band| supply > u64::from(band.above));
        band.and_then(|band| band.tax.get(resource)).copied().unwrap_or_default()
    }
}

/// What a player starts with: a `[faction.NAME]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FactionRules {
    /// What players see it called.
    pub name: String,
    /// What players are told of it.
    pub description: String,
    /// The faction from which it takes the keys that it leaves out.
    pub(super) extends: Option<String>,
    /// Gold at the start.
    pub gold: u32,
    /// Lumber at the start.
    pub lumber: u32,
    /// Other resources at the start.
    pub stock: Keyed<Resource, u32>,
    /// Units and buildings at the start. The largest building stands on the start itself.
    pub units: Roster,
    /// The types of a match's extra soldiers, in equal shares.
    pub army: Vec<Mention<UnitType>>,
    /// Advice for a bot that plays it.
    pub bot: BotRules,
}

impl FactionRules {
    /// All its resources at the start.
    pub fn goods(&self) -> Goods {
        Goods::new(self.gold, self.lumber).with_all(&self.stock)
    }
}

/// Advice for a bot: a `[faction.NAME.bot]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct BotRules {
    /// The names of the units, buildings and research that it gets first, in order.
    pub build_order: Vec<String>,
    /// How much it likes to train each type, where 1 is the default and 0 is never.
    pub weights: Keyed<UnitType, Fx>,
}

/// Neutral units that guard a place: a `[camp.NAME]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CampRules {
    /// Who guards it.
    pub units: Roster,
}

/// Units that appear on a timer and attack: a `[[wave]]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct WaveRules {
    /// The second of the first wave.
    pub first: Fx,
    /// Seconds between waves, or 0 for one wave only.
    #[serde(default)]
    pub every: Fx,
    /// How many waves come, or 0 for no end.
    #[serde(default)]
    pub count: u32,
    /// The kind of map object at which they appear.
    pub from: String,
    /// The kind of map object that they attack-move to.
    pub to: String,
    /// If true, one group goes to each `to` from the nearest `from`. If false, one group leaves
    /// each `from` for the nearest `to`.
    #[serde(default)]
    pub each_destination: bool,
    /// The first wave.
    pub units: Roster,
    /// The share of the first wave that each later one adds.
    #[serde(default)]
    pub growth: Fx,
    /// The seat that owns them. Without one, they are creeps, hostile to all.
    #[serde(default)]
    pub seat: Option<u16>,
}
