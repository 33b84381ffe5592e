//! The rules of one type of unit or building.

use serde::{Deserialize, Serialize};
use tercio_core::{Fx, Pos};
use tercio_nav::Rect;

use super::changes::Changes;
use super::names::{AbilityType, Custom, ItemType, Mention, ResearchType, Roll, UnitType};

/// A type of unit or building: a `[unit.NAME]` table. Lengths are in cells and times in seconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct UnitRules {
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
    /// The radius of its body. Buildings have a footprint instead.
    pub radius: Fx,
    /// Cells a second.
    pub speed: Fx,
    /// Whether it flies over terrain and ground units.
    pub flies: bool,
    /// How far it sees.
    pub sight: Fx,
    /// The side of the square that it blocks. Above 0, it is a building.
    pub footprint: u8,
    /// Its price in gold.
    pub gold: u32,
    /// Its price in lumber.
    pub lumber: u32,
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
    /// The items that this building sells.
    pub sells: Vec<Mention<ItemType>>,
    /// What workers may deliver to this building.
    pub accepts: Vec<Resource>,
    /// The buildings that this unit puts up.
    pub builds: Vec<Mention<UnitType>>,
    /// Its weapon.
    pub attack: Option<AttackRules>,
    /// What it gathers, if it is a worker.
    pub gather: Option<GatherRules>,
    /// The gold in it, if it is a mine.
    pub mine: Option<MineRules>,
    /// How it grows, if it is a hero.
    pub hero: Option<HeroRules>,
    /// Up to four abilities. A hero learns them; other units have the first rank of each.
    pub abilities: Vec<Mention<AbilityType>>,
    /// The experience that enemy heroes share when it dies.
    pub experience: u32,
    /// The gold that its killer's owner gets.
    pub bounty: u32,
    /// What it may leave on the ground when it dies.
    pub drops: Vec<DropRules>,
    /// Keys for a game's own code.
    pub custom: Custom,
}

impl Default for UnitRules {
    fn default() -> Self {
        Self {
            health: 100,
            regeneration: Fx::ZERO,
            mana: 0,
            mana_regeneration: Fx::ZERO,
            armour: Fx::ZERO,
            armour_type: None,
            evasion: Fx::ZERO,
            invulnerable: false,
            radius: Fx::HALF,
            speed: Fx::ZERO,
            flies: false,
            sight: Fx::from_int(16),
            footprint: 0,
            gold: 0,
            lumber: 0,
            supply: 0,
            provides_supply: 0,
            time: Fx::from_int(10),
            limit: 0,
            requires: Vec::new(),
            requires_research: Vec::new(),
            trains: Vec::new(),
            researches: Vec::new(),
            sells: Vec::new(),
            accepts: Vec::new(),
            builds: Vec::new(),
            attack: None,
            gather: None,
            mine: None,
            hero: None,
            abilities: Vec::new(),
            experience: 0,
            bounty: 0,
            drops: Vec::new(),
            custom: Custom::default(),
        }
    }
}

impl UnitRules {
    /// Whether it blocks cells instead of having a body.
    pub fn is_building(&self) -> bool {
        self.footprint > 0
    }

    /// The cells that a building of this type blocks when it is centred on `centre`.
    pub(crate) fn footprint_at(&self, centre: Pos) -> Rect {
        let side = i32::from(self.footprint);
        let corner = |along: Fx| (along - Fx::ratio(side, 2)).round();
        Rect::new(corner(centre.x), corner(centre.y), side, side)
    }

    /// Whether units of this type have a status even while nothing acts on them.
    pub(crate) fn always_has_status(&self) -> bool {
        self.hero.is_some() || self.mana > 0 || !self.abilities.is_empty()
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

/// What workers gather.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resource {
    /// From mines.
    Gold,
    /// From trees.
    Lumber,
}

/// Where a target is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Layer {
    /// Walkers and buildings.
    Ground,
    /// Flyers.
    Air,
}

/// A weapon: a `[unit.NAME.attack]` table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AttackRules {
    /// The damage of a hit, before armour.
    pub damage: Roll,
    /// The `[damage.NAME]` table that scales it against each armour type.
    pub damage_type: Option<Mention<u16>>,
    /// The greatest gap between the attacker's edge and the target's.
    pub range: Fx,
    /// The gap within which it picks targets by itself. It is at least the range.
    pub acquire: Fx,
    /// Whether it picks targets and strikes back without an order.
    pub automatic: bool,
    /// From one blow to the next.
    pub cooldown: Fx,
    /// From starting a blow to landing or loosing it. It is part of the cooldown.
    pub wind_up: Fx,
    /// Cells a second, or 0 for a blow that lands at once.
    pub projectile_speed: Fx,
    /// Whether the projectile follows its target. If not, it falls where the target stood.
    pub homing: bool,
    /// The radius within which others are hit too.
    pub splash: Fx,
    /// The share of the damage that those others take.
    pub splash_share: Fx,
    /// Whether splash harms friends.
    pub friendly_fire: bool,
    /// What it can hit.
    pub targets: Vec<Layer>,
    /// The chance that a hit is critical.
    pub crit_chance: Fx,
    /// What a critical hit multiplies damage by.
    pub crit_multiplier: Fx,
    /// The chance that an attack misses.
    pub miss_chance: Fx,
}

impl Default for AttackRules {
    fn default() -> Self {
        Self {
            damage: Roll { low: 10, high: 10 },
            damage_type: None,
            range: Fx::HALF,
            acquire: Fx::from_int(10),
            automatic: true,
            cooldown: Fx::ONE,
            wind_up: Fx::ZERO,
            projectile_speed: Fx::ZERO,
            homing: true,
            splash: Fx::ZERO,
            splash_share: Fx::HALF,
            friendly_fire: false,
            targets: vec![Layer::Ground],
            crit_chance: Fx::ZERO,
            crit_multiplier: Fx::from_int(2),
            miss_chance: Fx::ZERO,
        }
    }
}

/// What a worker brings back from one trip: a `[unit.NAME.gather]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
}

/// A gold mine: a `[unit.NAME.mine]` table. One worker digs at a time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MineRules {
    /// What it holds, unless the map says otherwise.
    pub gold: u32,
}

/// What a hero gains with each level: a `[unit.NAME.hero]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HeroRules {
    /// Added to its stats for each level after the first.
    pub per_level: Changes,
}

/// An item that a unit may leave when it dies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DropRules {
    /// The item.
    pub item: Mention<ItemType>,
    /// The chance that it is left.
    pub chance: Fx,
}
