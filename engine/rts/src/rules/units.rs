//! The rules of one type of unit or building.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tercio_core::{Fx, Pos};
use tercio_nav::Rect;

use super::changes::{Changes, Modifiers};
use super::custom::Custom;
use super::names::{AbilityType, ItemType, Keyed, Mention, ResearchType, UnitType};
use super::research::Requirement;
use super::resources::{Goods, Resource};
use super::statuses::Flag;
use super::tags::{Filter, Tags};
use super::weapons::AttackRules;

/// A type of unit or building: a `[unit.NAME]` table. Lengths are in cells and times in seconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct UnitRules {
    /// What players see it called.
    pub name: String,
    /// What players are told of it.
    pub description: String,
    /// A PNG file beside the rules, with which the window draws it.
    pub picture: Option<String>,
    /// The unit from which it takes the keys that it leaves out.
    pub(super) extends: Option<String>,
    /// Words by which abilities and transports choose among types, such as `mechanical`.
    pub tags: Vec<Mention<u16>>,
    /// Health when unhurt.
    pub health: i32,
    /// Health regained in a second.
    pub regeneration: Fx,
    /// Mana when full.
    pub mana: i32,
    /// Mana regained in a second.
    pub mana_regeneration: Fx,
    /// Each point makes the unit last 6% longer under attack.
    pub armour: Fx,
    /// Its column in the damage tables.
    pub armour_type: Option<Mention<u16>>,
    /// The chance that an attack on it misses.
    pub evasion: Fx,
    /// Whether nothing can harm it.
    pub invulnerable: bool,
    /// What is always true of it, such as `invisible`.
    pub flags: Vec<Flag>,
    /// The radius of its body. Buildings have a footprint instead.
    pub radius: Fx,
    /// Cells a second.
    pub speed: Fx,
    /// Whether it flies over terrain and ground units.
    pub flies: bool,
    /// What it moves on, unless it flies.
    pub movement: Movement,
    /// Degrees a second, or 0 if it turns at once.
    pub turn_rate: Fx,
    /// How far it sees.
    pub sight: Fx,
    /// How far it detects invisible units.
    pub detection: Fx,
    /// How its stats change at night.
    pub at_night: Modifiers,
    /// The side of the square that it blocks. Above 0, it is a building.
    pub footprint: u8,
    /// Whether units walk through this building, as through an open gate.
    pub passable: bool,
    /// Whether this building must stand beside deep water.
    pub coastal: bool,
    /// Its price in gold.
    pub gold: u32,
    /// Its price in lumber.
    pub lumber: u32,
    /// Its price in other resources.
    pub cost: Keyed<Resource, u32>,
    /// The supply that it uses.
    pub supply: u32,
    /// The supply that it gives, once finished.
    pub provides_supply: u32,
    /// How long it takes to train or build.
    pub time: Fx,
    /// The most that a player may have at once, or 0 for no limit.
    pub limit: u32,
    /// Finished units or buildings that a player must have to order it.
    pub requires: Vec<Mention<UnitType>>,
    /// Research that a player must have to order it.
    pub requires_research: Vec<Mention<ResearchType>>,
    /// The units that this building trains.
    pub trains: Vec<Mention<UnitType>>,
    /// The research that this building does.
    pub researches: Vec<Mention<ResearchType>>,
    /// The buildings that this one can be upgraded into.
    pub upgrades: Vec<Mention<UnitType>>,
    /// The items that this building sells.
    pub sells: Vec<Mention<ItemType>>,
    /// The units that this building sells.
    pub sells_units: Vec<Mention<UnitType>>,
    /// What workers may deliver to this building.
    pub accepts: Vec<Mention<Resource>>,
    /// The buildings that this unit puts up.
    pub builds: Vec<Mention<UnitType>>,
    /// Its weapon.
    pub attack: Option<AttackRules>,
    /// Its further weapons. It uses the first of all its weapons that can hit its target.
    pub attacks: Vec<AttackRules>,
    /// What it gathers, if it is a worker.
    pub gather: Option<GatherRules>,
    /// What is in it, if it is a mine.
    pub mine: Option<MineRules>,
    /// How it grows, if it is a hero.
    pub hero: Option<HeroRules>,
    /// Whom it carries, if it is a transport or takes a garrison.
    pub transport: Option<TransportRules>,
    /// The room that it takes in a transport.
    pub bulk: u16,
    /// Its abilities. A hero learns them; other units have the first rank of each.
    pub abilities: Vec<Mention<AbilityType>>,
    /// The experience that enemy heroes share when it dies.
    pub experience: u32,
    /// The gold that its killer's owner gets.
    pub bounty: u32,
    /// What it may leave on the ground when it dies.
    pub drops: Vec<DropRules>,
    /// Whether it leaves a corpse. Buildings, heroes, ships, flyers and summoned units never do.
    pub leaves_corpse: bool,
    /// Whether it ignores its player's orders, as a minion of a custom game does.
    pub autonomous: bool,
    /// Keys for a game's own code.
    pub custom: Custom,
    /// Its own tags and the built-in ones that fit it.
    #[serde(skip)]
    pub(crate) all_tags: Tags,
    /// What it becomes by one upgrade or by several.
    #[serde(skip)]
    pub(super) later_forms: Vec<UnitType>,
}

impl Default for UnitRules {
    fn default() -> Self {
        Self {
            name: String::new(),
            description: String::new(),
            picture: None,
            extends: None,
            tags: Vec::new(),
            health: 100,
            regeneration: Fx::ZERO,
            mana: 0,
            mana_regeneration: Fx::ZERO,
            armour: Fx::ZERO,
            armour_type: None,
            evasion: Fx::ZERO,
            invulnerable: false,
            flags: Vec::new(),
            radius: Fx::HALF,
            speed: Fx::ZERO,
            flies: false,
            movement: Movement::Foot,
            turn_rate: Fx::ZERO,
            sight: Fx::from_int(16),
            detection: Fx::ZERO,
            at_night: Modifiers::default(),
            footprint: 0,
            passable: false,
            coastal: false,
            gold: 0,
            lumber: 0,
            cost: Keyed::default(),
            supply: 0,
            provides_supply: 0,
            time: Fx::from_int(10),
            limit: 0,
            requires: Vec::new(),
            requires_research: Vec::new(),
            trains: Vec::new(),
            researches: Vec::new(),
            upgrades: Vec::new(),
            sells: Vec::new(),
            sells_units: Vec::new(),
            accepts: Vec::new(),
            builds: Vec::new(),
            attack: None,
            attacks: Vec::new(),
            gather: None,
            mine: None,
            hero: None,
            transport: None,
            bulk: 1,
            abilities: Vec::new(),
            experience: 0,
            bounty: 0,
            drops: Vec::new(),
            leaves_corpse: true,
            autonomous: false,
            custom: Custom::default(),
            all_tags: Tags::default(),
            later_forms: Vec::new(),
        }
    }
}

impl UnitRules {
    /// Whether it blocks cells instead of having a body.
    pub fn is_building(&self) -> bool {
        self.footprint > 0
    }

    /// Its whole price.
    pub fn price(&self) -> Goods {
        Goods::new(self.gold, self.lumber).with_all(&self.cost)
    }

    /// All its weapons, in the order in which it prefers them.
    pub fn weapons(&self) -> impl Iterator<Item = &AttackRules> + Clone {
        self.attack.iter().chain(&self.attacks)
    }

    /// The weapon at an index of [`weapons`](Self::weapons).
    #[inline]
    pub fn weapon(&self, index: u8) -> Option<&AttackRules> {
        index.checked_sub(1).map_or(self.attack.as_ref(), |it| self.attacks.get(usize::from(it)))
    }

    /// The first of its weapons that can hit a unit of that type.
    pub fn weapon_against(&self, target: &UnitRules) -> Option<&AttackRules> {
        self.weapons().find(|weapon| weapon.can_hit(target))
    }

    /// Whether workers may deliver a resource here.
    pub fn takes_deliveries_of(&self, resource: Resource) -> bool {
        super::mentions(&self.accepts, resource)
    }

    /// How much of a resource it gathers on one trip, and in how many seconds, if it gathers any.
    pub fn load_of(&self, resource: Resource) -> Option<LoadRules> {
        let gather = self.gather.as_ref()?;
        let load = match resource {
            Resource::Gold => LoadRules { amount: gather.gold, time: gather.gold_time },
            Resource::Lumber => LoadRules { amount: gather.lumber, time: gather.lumber_time },
            _ => *gather.loads.get(resource)?,
        };
        (load.amount > 0).then_some(load)
    }

    /// The types that it trains, builds, hires out, or becomes by one upgrade.
    pub fn products(&self) -> impl Iterator<Item = UnitType> {
        let lists = [&self.trains, &self.builds, &self.upgrades, &self.sells_units];
        lists.into_iter().flatten().map(Mention::id)
    }

    /// The types that it becomes by one upgrade or by several. Each counts as this type for
    /// `requires` and `limit`.
    pub fn later_forms(&self) -> &[UnitType] {
        &self.later_forms
    }

    /// Whether it is a building that keeps units off its cells.
    pub fn blocks_ground(&self) -> bool {
        self.is_building() && !self.passable
    }

    pub(crate) fn requirement(&self) -> Requirement<'_> {
        Requirement { units: &self.requires, research: &self.requires_research, during: None }
    }

    /// Whether a unit of this type can turn into one of that type. A building keeps its cells, and
    /// a hero its ranks.
    pub(crate) fn can_become(&self, other: &UnitRules) -> bool {
        self.footprint == other.footprint
            && self.hero.is_some() == other.hero.is_some()
            && (self.hero.is_none() || self.abilities == other.abilities)
    }

    /// The cells that a building of this type blocks when it is centred on `centre`.
    pub(crate) fn footprint_at(&self, centre: Pos) -> Rect {
        let side = i32::from(self.footprint);
        let corner = |along: Fx| (along - Fx::ratio(side, 2)).round();
        Rect::new(corner(centre.x), corner(centre.y), side, side)
    }

    /// Whether units of this type have a status even while nothing acts on them.
    pub(crate) fn always_has_status(&self) -> bool {
        self.hero.is_some()
            || self.mana > 0
            || self.transport.is_some()
            || !(self.abilities.is_empty() && self.attacks.is_empty() && self.flags.is_empty())
    }

    /// The position of an ability in this type's list.
    pub(crate) fn ability_index(&self, ability: AbilityType) -> Option<usize> {
        self.abilities.iter().position(|it| it.id() == ability)
    }

    /// The ticks of work that a building of this type takes.
    pub(crate) fn construction_ticks(&self) -> u32 {
        crate::time::ticks(self.time).max(1)
    }
}

/// What a unit that does not fly moves on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Movement {
    /// Ground and shallows.
    #[default]
    Foot,
    /// Water and shallows.
    Ship,
    /// All three.
    Amphibious,
}

/// What a worker brings back from one trip: a `[unit.NAME.gather]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GatherRules {
    /// A load of gold, or 0 if it cannot mine.
    pub gold: u16,
    /// How long it works for a load of gold.
    pub gold_time: Fx,
    /// A load of lumber, or 0 if it cannot chop.
    pub lumber: u16,
    /// How long it works for a load of lumber.
    pub lumber_time: Fx,
    /// Its loads of other resources, which it digs from their mines.
    pub loads: Keyed<Resource, LoadRules>,
}

/// One load of a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LoadRules {
    /// Its size.
    pub amount: u16,
    /// How long a worker works for it.
    #[serde(default)]
    pub time: Fx,
}

/// A mine: a `[unit.NAME.mine]` table. One worker digs at a time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MineRules {
    /// The gold in it, unless the map says otherwise.
    pub gold: u32,
    /// The resource that it holds instead of gold.
    pub resource: Option<Mention<Resource>>,
    /// How much of that it holds, unless the map says otherwise.
    pub amount: u32,
}

impl MineRules {
    /// What is dug from it.
    pub fn yields(&self) -> Resource {
        self.resource.as_ref().map_or(Resource::Gold, Mention::id)
    }

    /// How much a new one holds.
    pub fn stock(&self) -> u32 {
        if self.amount > 0 { self.amount } else { self.gold }
    }
}

/// Whom a unit or building carries: a `[unit.NAME.transport]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TransportRules {
    /// The room in it. Each passenger takes its `bulk`.
    pub capacity: u16,
    /// A passenger must have one of these tags. The default is `land`.
    #[serde(default)]
    pub tags: Vec<Mention<u16>>,
    /// A passenger must have none of these tags.
    #[serde(default)]
    pub except: Vec<Mention<u16>>,
    /// Whether its weapons work only while someone is inside.
    #[serde(default)]
    pub crewed: bool,
    /// How each passenger changes its stats.
    #[serde(default)]
    pub per_passenger: Modifiers,
    /// Whether its passengers die with it even where they could step out.
    #[serde(default)]
    pub fatal: bool,
    #[serde(skip)]
    pub(crate) filter: Filter,
}

/// What a hero gains with each level: a `[unit.NAME.hero]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HeroRules {
    /// Added to its stats for each level after the first.
    pub per_level: Changes,
}

/// An item that a unit may leave when it dies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DropRules {
    /// The item.
    pub item: Mention<ItemType>,
    /// The chance that it is left.
    pub chance: Fx,
}
