//! Rules as data: unit types, research, abilities, items, camps and waves.
//!
//! Old files and stored setups lack later keys, so a new key's default must mean the old behaviour.
//! Every table refuses keys that it does not know, so that a newer setup is unsupported.

mod abilities;
mod changes;
pub(crate) mod limits;
mod link;
mod names;
mod stats;
mod tables;
mod units;

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tercio_core::{Fx, SetupError};

pub use abilities::{
    AbilityRules, Affects, Aim, Effect, EffectKind, ItemRules, RankRules, ResearchRules,
};
pub use changes::{Changes, Stat};
pub use names::{AbilityType, Custom, ItemType, Mention, ResearchType, Roll, Roster, UnitType};
pub(crate) use stats::BUILDING_RANK;
pub(crate) use stats::Bonus;
pub use stats::Stats;
use tables::Tables;
pub use tables::{CampRules, FactionRules, GameRules, WaveRules};
pub use units::{
    AttackRules, DropRules, GatherRules, HeroRules, Layer, MineRules, Resource, UnitRules,
};

use crate::document::{Document, Fault};
use crate::input::InputError;

/// A game's rules, checked and with every default resolved. A clone shares them.
///
/// ```
/// use tercio_rts::Rules;
///
/// let text = "extends = 'built-in'\n[unit.archer]\nspeed = 4.25";
/// let rules = Rules::parse("fast.toml", text.as_bytes())?;
/// let archer = rules.unit_type("archer").unwrap();
/// assert_eq!(rules.unit(archer).speed.to_string(), "4.25");
/// # Ok::<(), tercio_rts::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules(Arc<Linked>);

/// The built-in rules.
impl Default for Rules {
    fn default() -> Self {
        Self::built_in()
    }
}

#[derive(Debug, PartialEq, Eq)]
struct Linked {
    tables: Tables,
    /// By damage type and armour type.
    multipliers: Vec<Vec<Fx>>,
}

macro_rules! lookups {
    ($($field:ident: $id:ident, $rules:ident, $find:ident, $all:ident, $name:ident, $need:ident;)*) => {$(
        #[doc = concat!("The [`", stringify!($id), "`] with this name, in any letter case.")]
        pub fn $find(&self, name: &str) -> Option<$id> {
            self.0.tables.$field.find(name).map($id)
        }

        #[doc = concat!("As [`", stringify!($find), "`](Self::", stringify!($find), "), for a game that cannot start without it.")]
        ///
        /// # Errors
        /// When the rules have no such name.
        pub fn $need(&self, name: &str) -> Result<$id, SetupError> {
            self.$find(name).ok_or_else(|| {
                SetupError::new(format!("this game needs `[{}.{name}]` in its rules", stringify!($field)))
            })
        }

        #[doc = concat!("Every [`", stringify!($id), "`], in order.")]
        pub fn $all(&self) -> impl ExactSizeIterator<Item = $id> + use<> {
            (0..self.0.tables.$field.items.len() as u16).map($id)
        }

        /// The rules of that type.
        ///
        /// # Panics
        /// If the type is not one of these rules'.
        #[inline]
        pub fn $field(&self, id: $id) -> &$rules {
            &self.0.tables.$field.items[usize::from(id.0)]
        }

        /// The name of that type, if it is one of these rules'.
        pub fn $name(&self, id: $id) -> Option<&str> {
            self.0.tables.$field.names.get(usize::from(id.0)).map(String::as_str)
        }
    )*};
}

impl Rules {
    /// The text of the built-in rules, as a start for one's own.
    pub const BUILT_IN_TEXT: &str = include_str!("built_in.toml");

    /// The built-in faction, with its creeps and items.
    pub fn built_in() -> Rules {
        static RULES: LazyLock<Rules> = LazyLock::new(|| {
            Rules::parse("built-in rules", Rules::BUILT_IN_TEXT.as_bytes())
                .expect("the built-in rules are valid")
        });
        RULES.clone()
    }

    /// Reads a rules file. `file_name` is for error messages.
    ///
    /// # Errors
    /// The first mistake in the file, with its line.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Rules, InputError> {
        let mut document = Document::parse(file_name, bytes)?;
        if document.has("extends") {
            document.extend(Document::parse("built-in rules", Self::BUILT_IN_TEXT.as_bytes())?);
        }
        Self::link(document.read()?).map_err(|fault| document.locate(fault))
    }

    fn link(mut tables: Tables) -> Result<Rules, Fault> {
        tables.extends = None;
        let multipliers = link::link(&mut tables)?;
        Ok(Self(Arc::new(Linked { tables, multipliers })))
    }

    lookups! {
        unit: UnitType, UnitRules, unit_type, unit_types, unit_name, require_unit;
        research: ResearchType, ResearchRules, research_type, research_types, research_name, require_research;
        ability: AbilityType, AbilityRules, ability_type, ability_types, ability_name, require_ability;
        item: ItemType, ItemRules, item_type, item_types, item_name, require_item;
    }

    pub(crate) fn has_unit(&self, kind: UnitType) -> bool {
        self.unit_name(kind).is_some()
    }

    pub(crate) fn has_building(&self, kind: UnitType) -> bool {
        self.has_unit(kind) && self.unit(kind).is_building()
    }

    pub(crate) fn has_item(&self, item: ItemType) -> bool {
        self.item_name(item).is_some()
    }

    pub(crate) fn has_research(&self, research: ResearchType) -> bool {
        self.research_name(research).is_some()
    }

    /// Whether the ability exists and has this rank, counted from 0.
    pub(crate) fn has_rank(&self, ability: AbilityType, rank: usize) -> bool {
        self.ability_name(ability).is_some() && rank < self.ability(ability).ranks.len()
    }

    /// The rules that are not about one type, from the `[game]` table.
    #[inline]
    pub fn game(&self) -> &GameRules {
        &self.0.tables.game
    }

    /// The top-level keys for a game's own code.
    pub fn custom(&self) -> &Custom {
        &self.0.tables.custom
    }

    /// The factions, by name.
    pub fn factions(&self) -> impl ExactSizeIterator<Item = (&str, &FactionRules)> {
        let factions = &self.0.tables.faction;
        factions.names.iter().map(String::as_str).zip(&factions.items)
    }

    /// The faction with this name, or with `None`, that of a seat that chooses none.
    pub fn faction(&self, name: Option<&str>) -> Option<&FactionRules> {
        let factions = &self.0.tables.faction;
        let default = self.game().faction.as_ref().map_or(0, Mention::id);
        factions.items.get(usize::from(name.map_or(Some(default), |name| factions.find(name))?))
    }

    /// The camps, by name.
    pub fn camps(&self) -> impl ExactSizeIterator<Item = (&str, &CampRules)> {
        let camps = &self.0.tables.camp;
        camps.names.iter().map(String::as_str).zip(&camps.items)
    }

    /// The timed waves.
    pub fn waves(&self) -> &[WaveRules] {
        &self.0.tables.wave
    }

    /// What the attack and armour types multiply the damage of `attacker` on `target` by.
    #[inline]
    pub fn damage_multiplier(&self, attacker: UnitType, target: UnitType) -> Fx {
        let row =
            self.unit(attacker).attack.as_ref().and_then(|attack| attack.damage_type.as_ref());
        match (row, &self.unit(target).armour_type) {
            (Some(row), Some(column)) => {
                self.0.multipliers[usize::from(row.id)][usize::from(column.id)]
            }
            _ => Fx::ONE,
        }
    }
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.tables.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::link(Tables::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
