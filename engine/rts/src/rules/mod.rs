//! Rules as data: unit types, research, abilities, statuses, items, camps and waves.
//!
//! Old files and stored setups lack later keys, so a new key's default must mean the old behaviour.
//! Every table refuses keys that it does not know, so that a newer setup is unsupported.

mod abilities;
mod changes;
mod custom;
mod effects;
mod file;
pub(crate) mod limits;
mod link;
mod names;
mod pictures;
mod printing;
mod research;
mod resources;
mod schema;
mod stats;
mod statuses;
mod tables;
mod tags;
mod units;
mod warnings;
mod weapons;

use std::io;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tercio_core::{Fx, SetupError};

pub use abilities::{AbilityRules, Aim, Autocast, ItemRules, RankRules};
pub use changes::{Changes, Modifiers, Stat};
pub use custom::Custom;
pub use effects::{Affects, Effect, EffectKind, Subject, Trigger, TriggerRules};
use link::Linked;
pub(crate) use names::mentions;
pub use names::{
    AbilityType, ItemType, Keyed, Mention, ResearchType, Roll, Roster, StatusType, UnitType,
};
pub(crate) use research::Requirement;
pub use research::{ResearchRules, TimeOfDay};
pub use resources::{Goods, Resource, ResourceRules, UpkeepRules};
pub use stats::Stats;
pub(crate) use stats::{BUILDING_RANK, Bonus};
pub(crate) use statuses::{BuffOrigin, BuffRules, BuffType};
pub use statuses::{Flag, StatusRules};
pub(crate) use tables::Tables;
pub use tables::{BotRules, CampRules, FactionRules, GameRules, WaveRules};
pub(crate) use tags::{Filter, Tags};
pub use units::{
    DropRules, GatherRules, HeroRules, LoadRules, MineRules, Movement, TransportRules, UnitRules,
};
pub use weapons::{AttackRules, Layer};

use crate::document::{Fault, canonical};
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

macro_rules! lookups {
    ($($field:ident: $id:ident, $rules:ident, $find:ident, $all:ident, $name:ident, $need:ident, $title:ident;)*) => {$(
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

        /// What to call that type before players: its key `name`, or else its own name in words.
        /// It is empty if the type is not one of these rules'.
        pub fn $title(&self, id: $id) -> String {
            self.$name(id).map_or_else(String::new, |name| title(&self.$field(id).name, name))
        }
    )*};
}

impl Rules {
    /// The text of the built-in rules, as a start for one's own.
    pub const BUILT_IN_TEXT: &str = concat!(
        include_str!("built_in/game.toml"),
        include_str!("built_in/tercio.toml"),
        include_str!("built_in/corsair.toml"),
        include_str!("built_in/creeps.toml"),
    );

    /// The built-in factions, with their creeps and items.
    pub fn built_in() -> Rules {
        static RULES: LazyLock<Rules> = LazyLock::new(|| {
            Rules::parse("built-in rules", Rules::BUILT_IN_TEXT.as_bytes())
                .expect("the built-in rules are valid")
        });
        RULES.clone()
    }

    /// Reads a rules file that extends no other, or only the built-in rules. `file_name` is for
    /// error messages.
    ///
    /// # Errors
    /// The first mistake in the file, with its line.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Rules, InputError> {
        Self::parse_with(file_name, bytes, |_| {
            Err(io::Error::other("only these rules themselves were given"))
        })
    }

    /// Like [`Rules::parse`], with `load` to fetch the files that this one extends. It is given
    /// each path relative to this file's folder.
    ///
    /// # Errors
    /// The first mistake in any of the files, with its line.
    pub fn parse_with(
        file_name: &str,
        bytes: &[u8],
        mut load: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Rules, InputError> {
        let document = file::read(file_name, bytes, &mut load)?;
        let mut tables = document.read()?;
        let linked = pictures::load(&mut tables, &mut load).and_then(|()| link::link(tables));
        let mut linked = linked.map_err(|fault| document.locate(fault))?;
        linked.warnings.0 = warnings::find(&linked.tables, &document);
        Ok(Self(Arc::new(linked)))
    }

    /// What is allowed, but does nothing or the opposite of what it seems to say. Show it to
    /// whoever chose the rules. Rules that were not read from a file have none.
    pub fn warnings(&self) -> &[InputError] {
        &self.0.warnings.0
    }

    /// These rules with a change to their tables.
    pub(crate) fn edited(&self, edit: impl FnOnce(&mut Tables)) -> Result<Rules, Fault> {
        let mut tables = self.0.tables.clone();
        edit(&mut tables);
        Ok(Self(Arc::new(link::link(tables)?)))
    }

    lookups! {
        unit: UnitType, UnitRules, unit_type, unit_types, unit_name, require_unit, unit_title;
        research: ResearchType, ResearchRules, research_type, research_types, research_name, require_research, research_title;
        ability: AbilityType, AbilityRules, ability_type, ability_types, ability_name, require_ability, ability_title;
        status: StatusType, StatusRules, status_type, status_types, status_name, require_status, status_title;
        item: ItemType, ItemRules, item_type, item_types, item_name, require_item, item_title;
    }

    /// The most resources that rules can have, with gold and lumber.
    pub const MAX_RESOURCES: usize = limits::MAX_RESOURCES;

    /// Gold, lumber, and then the resources that these rules add.
    pub fn resources(&self) -> impl ExactSizeIterator<Item = Resource> + use<> {
        (0..self.0.resources.len() as u16).map(Resource::from)
    }

    /// The resource with this name, in any letter case.
    pub fn resource(&self, name: &str) -> Option<Resource> {
        self.resources().find(|&it| self.resource_name(it) == Some(&canonical(name)))
    }

    /// The name of a resource, if it is one of these rules'.
    pub fn resource_name(&self, resource: Resource) -> Option<&str> {
        self.0.resources.get(resource.index()).map(String::as_str)
    }

    /// The `[resource.NAME]` table of a resource, if it has one.
    pub fn resource_rules(&self, resource: Resource) -> Option<&ResourceRules> {
        let table = &self.0.tables.resource;
        table.items.get(usize::from(table.find(self.resource_name(resource)?)?))
    }

    /// What to call a resource before players.
    pub fn resource_title(&self, resource: Resource) -> String {
        let given = self.resource_rules(resource).map_or("", |it| &it.name);
        title(given, self.resource_name(resource).unwrap_or_default())
    }

    /// The level of some research: 1, and one more for each that it `follows`.
    pub fn research_level(&self, research: ResearchType) -> usize {
        let before = |&it: &ResearchType| self.research(it).follows.as_ref().map(Mention::id);
        std::iter::successors(Some(research), before).count()
    }

    /// Whether a type has a tag, which may be a built-in one such as `hero`.
    pub fn has_tag(&self, kind: UnitType, tag: &str) -> bool {
        let number = self.0.tags.iter().position(|it| *it == canonical(tag));
        number.is_some_and(|number| self.unit(kind).all_tags.has(number))
    }

    pub(crate) fn buff(&self, buff: BuffType) -> Option<&BuffRules> {
        self.0.buffs.get(buff.0 as usize)
    }

    /// Whether any ability uses corpses. If none does, none is kept.
    pub(crate) fn uses_corpses(&self) -> bool {
        self.0.uses_corpses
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
        self.0.tables.faction.iter()
    }

    /// The faction with this name, or with `None`, that of a seat that chooses none.
    pub fn faction(&self, name: Option<&str>) -> Option<&FactionRules> {
        self.0.tables.faction.items.get(usize::from(self.faction_number(name)?))
    }

    /// The name under which the rules define the faction that [`faction`](Self::faction) gives.
    pub fn faction_name(&self, name: Option<&str>) -> Option<&str> {
        Some(&self.0.tables.faction.names[usize::from(self.faction_number(name)?)])
    }

    /// What to call that faction before players.
    pub fn faction_title(&self, name: Option<&str>) -> Option<String> {
        Some(title(&self.faction(name)?.name, self.faction_name(name)?))
    }

    /// The place of that faction in [`factions`](Self::factions).
    pub(crate) fn faction_number(&self, name: Option<&str>) -> Option<u16> {
        let factions = &self.0.tables.faction;
        let default = self.game().faction.as_ref().map_or(0, Mention::id);
        name.map_or(Some(default), |name| factions.find(name))
            .filter(|_| !factions.names.is_empty())
    }

    /// The camps, by name.
    pub fn camps(&self) -> impl ExactSizeIterator<Item = (&str, &CampRules)> {
        self.0.tables.camp.iter()
    }

    /// The timed waves.
    pub fn waves(&self) -> &[WaveRules] {
        &self.0.tables.wave
    }

    /// What the attack and armour types multiply the damage of one of these rules' weapons by.
    #[inline]
    pub fn weapon_multiplier(&self, weapon: &AttackRules, target: UnitType) -> Fx {
        match (&weapon.damage_type, &self.unit(target).armour_type) {
            (Some(row), Some(column)) => {
                self.0.multipliers[usize::from(row.id)][usize::from(column.id)]
            }
            _ => Fx::ONE,
        }
    }
}

/// The `given` name for players, or else `name` as words with a capital letter.
fn title(given: &str, name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    match letters.next() {
        Some(first) if given.is_empty() => first.to_uppercase().chain(letters).collect(),
        _ => given.to_owned(),
    }
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.tables.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let linked = link::link(Tables::deserialize(deserializer)?);
        Ok(Self(Arc::new(linked.map_err(serde::de::Error::custom)?)))
    }
}
