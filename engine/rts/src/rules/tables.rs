//! The top level of a rules file, and its tables that concern a whole match.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tercio_core::Fx;

use super::abilities::{AbilityRules, ItemRules, ResearchRules};
use super::names::{Custom, Mention, Named, Roster, UnitType};
use super::units::UnitRules;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tables {
    pub extends: Option<Base>,
    pub armour_types: Vec<Mention<u16>>,
    pub game: GameRules,
    pub damage: Named<BTreeMap<String, Fx>>,
    pub faction: Named<FactionRules>,
    pub unit: Named<UnitRules>,
    pub research: Named<ResearchRules>,
    pub ability: Named<AbilityRules>,
    pub item: Named<ItemRules>,
    pub camp: Named<CampRules>,
    pub wave: Vec<WaveRules>,
    pub custom: Custom,
}

/// Rules that a file can start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Base {
    BuiltIn,
}

/// What holds for everyone: the `[game]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
        }
    }
}

/// What a player starts with: a `[faction.NAME]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FactionRules {
    /// Gold at the start.
    pub gold: u32,
    /// Lumber at the start.
    pub lumber: u32,
    /// Units and buildings at the start. The largest building stands on the start itself.
    pub units: Roster,
    /// The types of a match's extra soldiers, in equal shares.
    pub army: Vec<Mention<UnitType>>,
}

/// Neutral units that guard a place: a `[camp.NAME]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CampRules {
    /// Who guards it.
    pub units: Roster,
}

/// Units that appear on a timer and attack: a `[[wave]]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
