//! Checks that rules make sense, and turns the names that they mention into numbers.
//!
//! Rules arrive from files, peers and replays, and all of them pass through here.

mod abilities;
mod checks;

use tercio_core::Fx;
use tercio_nav::Body;

use self::checks::{At, Checked, Namespace, demand};
use super::limits::*;
use super::names::{Mention, Roster, UnitType};
use super::tables::{GameRules, Tables, WaveRules};
use super::units::{AttackRules, UnitRules};
use crate::document::{Fault, canonical};
use crate::ids::MAX_SEATS;
use crate::time::TICK_RATE;

struct Linker {
    units: Namespace,
    research: Namespace,
    abilities: Namespace,
    items: Namespace,
    damage: Namespace,
    armour: Namespace,
    factions: Namespace,
    is_building: Vec<bool>,
}

/// Links the tables, and returns the damage multipliers by damage type and armour type.
pub(super) fn link(tables: &mut Tables) -> Result<Vec<Vec<Fx>>, Fault> {
    let linker = Linker::new(tables)?;
    demand(!tables.unit.names.is_empty(), "unit", || {
        "the rules define no unit; add a `[unit.NAME]` table".into()
    })?;
    linker.armour.link(At(""), "armour_types", &mut tables.armour_types)?;
    for (name, unit) in tables.unit.names.iter().zip(&mut tables.unit.items) {
        linker.unit(At(&format!("unit.{name}")), unit)?;
    }
    for (name, research) in tables.research.names.iter().zip(&mut tables.research.items) {
        abilities::link_research(&linker, At(&format!("research.{name}")), research)?;
    }
    abilities::check_research_order(&tables.research)?;
    for (name, ability) in tables.ability.names.iter().zip(&mut tables.ability.items) {
        abilities::link_ability(&linker, At(&format!("ability.{name}")), ability)?;
    }
    for (name, item) in tables.item.names.iter().zip(&mut tables.item.items) {
        let path = format!("item.{name}");
        At(&path).range(0, MAX_PRICE, &[("gold", item.gold)])?;
        linker.abilities.link(At(&path), "ability", &mut item.ability)?;
    }
    for (name, faction) in tables.faction.names.iter().zip(&mut tables.faction.items) {
        let path = format!("faction.{name}");
        At(&path).range(0, MAX_PRICE, &[("gold", faction.gold), ("lumber", faction.lumber)])?;
        linker.roster(At(&path), &mut faction.units)?;
        linker.units_of(At(&path), "army", false, &mut faction.army)?;
    }
    for (name, camp) in tables.camp.names.iter().zip(&mut tables.camp.items) {
        linker.roster(At(&format!("camp.{name}")), &mut camp.units)?;
    }
    demand(tables.wave.len() <= MAX_NAMES, "wave", || format!("there are more than {MAX_NAMES}"))?;
    for (index, wave) in tables.wave.iter_mut().enumerate() {
        linker.wave(At(&format!("wave[{index}]")), wave)?;
    }
    linker.game(At("game"), &mut tables.game, &tables.unit.items)?;
    linker.multipliers(tables)
}

impl Linker {
    fn new(tables: &Tables) -> Result<Self, Fault> {
        let armour = tables.armour_types.iter().map(|mention| mention.name.clone()).collect();
        Namespace::new("camp", "camp", tables.camp.names.clone())?;
        Ok(Self {
            units: Namespace::new("unit", "unit", tables.unit.names.clone())?,
            research: Namespace::new("research", "research", tables.research.names.clone())?,
            abilities: Namespace::new("ability", "ability", tables.ability.names.clone())?,
            items: Namespace::new("item", "item", tables.item.names.clone())?,
            damage: Namespace::new("damage type", "damage", tables.damage.names.clone())?,
            armour: Namespace::new("armour type", "armour_types", armour)?,
            factions: Namespace::new("faction", "faction", tables.faction.names.clone())?,
            is_building: tables.unit.items.iter().map(UnitRules::is_building).collect(),
        })
    }

    /// Links a list that must hold buildings only, or none.
    fn units_of(
        &self,
        at: At<'_>,
        key: &str,
        buildings: bool,
        units: &mut [Mention<UnitType>],
    ) -> Checked {
        self.units.link(at, key, &mut *units)?;
        let cause =
            if buildings { "is not a building; give it a `footprint`" } else { "is a building" };
        match units.iter().find(|unit| self.is_building[usize::from(unit.id.0)] != buildings) {
            Some(unit) => Err(Fault::new(at.key(key), format!("`{}` {cause}", unit.name))),
            None => Ok(()),
        }
    }

    fn roster(&self, at: At<'_>, roster: &mut Roster) -> Checked {
        self.units.link(at, "units", roster.0.iter_mut().map(|(unit, _)| unit))?;
        roster.0.iter().try_for_each(|(unit, count)| {
            at.roll(&format!("units.{}", unit.name), *count, MAX_COUNT)
        })
    }

    fn unit(&self, at: At<'_>, unit: &mut UnitRules) -> Checked {
        unit_numbers(at, unit)?;
        unit_roles(at, unit)?;
        self.armour.link(at, "armour_type", &mut unit.armour_type)?;
        self.units.link(at, "requires", &mut unit.requires)?;
        self.research.link(at, "requires_research", &mut unit.requires_research)?;
        self.units_of(at, "trains", false, &mut unit.trains)?;
        self.units_of(at, "builds", true, &mut unit.builds)?;
        self.research.link(at, "researches", &mut unit.researches)?;
        self.items.link(at, "sells", &mut unit.sells)?;
        self.abilities.link(at, "abilities", &mut unit.abilities)?;
        self.items.link(at, "drops", unit.drops.iter_mut().map(|drop| &mut drop.item))?;
        unit.drops
            .iter()
            .try_for_each(|drop| at.range(Fx::ZERO, Fx::ONE, &[("drops", drop.chance)]))?;
        unit.attack.as_mut().map_or(Ok(()), |attack| self.attack(At(&at.key("attack")), attack))
    }

    fn attack(&self, at: At<'_>, attack: &mut AttackRules) -> Checked {
        at.roll("damage", attack.damage, MAX_AMOUNT)?;
        at.range(Fx::ratio(1, 4), MAX_RANGE, &[("range", attack.range)])?;
        at.range(Fx::ZERO, MAX_RANGE, &[("acquire", attack.acquire), ("splash", attack.splash)])?;
        at.range(Fx::ratio(1, TICK_RATE as i32), Fx::MAX, &[("cooldown", attack.cooldown)])?;
        at.not_negative(&[
            ("wind_up", attack.wind_up),
            ("projectile_speed", attack.projectile_speed),
        ])?;
        at.demand(
            "wind_up",
            attack.wind_up < attack.cooldown,
            "it must be shorter than the cooldown",
        )?;
        let slowest = attack.projectile_speed == Fx::ZERO || attack.projectile_speed >= Fx::ONE;
        at.demand("projectile_speed", slowest, "it must be 0, or at least 1")?;
        at.range(Fx::ZERO, Fx::from_int(100), &[("crit_multiplier", attack.crit_multiplier)])?;
        let shares = [
            ("crit_chance", attack.crit_chance),
            ("miss_chance", attack.miss_chance),
            ("splash_share", attack.splash_share),
        ];
        at.range(Fx::ZERO, Fx::ONE, &shares)?;
        at.demand("targets", !attack.targets.is_empty(), "name `ground`, `air` or both")?;
        self.damage.link(at, "damage_type", &mut attack.damage_type)
    }

    fn wave(&self, at: At<'_>, wave: &mut WaveRules) -> Checked {
        at.not_negative(&[("first", wave.first), ("growth", wave.growth)])?;
        at.demand(
            "every",
            wave.every == Fx::ZERO || wave.every >= Fx::ONE,
            "it must be 0, or at least 1",
        )?;
        (wave.from, wave.to) = (canonical(&wave.from), canonical(&wave.to));
        at.range(0, MAX_SEATS as u16 - 1, &[("seat", wave.seat.unwrap_or(0))])?;
        self.roster(at, &mut wave.units)
    }

    fn game(&self, at: At<'_>, game: &mut GameRules, units: &[UnitRules]) -> Checked {
        at.range(0, MAX_PRICE, &[("supply_limit", game.supply_limit)])?;
        at.range(1, MAX_PRICE, &[("tree_lumber", game.tree_lumber)])?;
        at.range(Fx::ZERO, Fx::ONE, &[("construction_refund", game.construction_refund)])?;
        let lengths = [
            ("leash", game.leash),
            ("experience_radius", game.experience_radius),
            ("shop_range", game.shop_range),
        ];
        at.not_negative(&lengths)?;
        at.demand("levels", game.levels.len() < MAX_STEPS, "a hero has at most 100 levels")?;
        at.demand(
            "levels",
            game.levels.is_sorted_by(|a, b| a < b),
            "each level needs more than the one before",
        )?;
        self.factions.link(at, "faction", &mut game.faction)?;
        self.units.link(at, "mine", &mut game.mine)?;
        let is_mine =
            game.mine.as_ref().is_none_or(|mine| units[usize::from(mine.id.0)].mine.is_some());
        at.demand("mine", is_mine, "that unit has no `mine` table")
    }

    fn multipliers(&self, tables: &Tables) -> Result<Vec<Vec<Fx>>, Fault> {
        let mut rows = Vec::new();
        for (name, table) in tables.damage.names.iter().zip(&tables.damage.items) {
            let path = format!("damage.{name}");
            let mut row = vec![Fx::ONE; self.armour.names.len()];
            for (armour, &multiplier) in table {
                At(&path).range(Fx::ZERO, Fx::from_int(100), &[(armour, multiplier)])?;
                row[usize::from(self.armour.find(&At(&path).key(armour), armour)?)] = multiplier;
            }
            rows.push(row);
        }
        Ok(rows)
    }
}

fn unit_numbers(at: At<'_>, unit: &UnitRules) -> Checked {
    at.range(1, MAX_AMOUNT, &[("health", unit.health)])?;
    at.range(0, MAX_AMOUNT, &[("mana", unit.mana)])?;
    at.range(Body::MIN_RADIUS, Body::MAX_RADIUS, &[("radius", unit.radius)])?;
    at.range(Fx::ZERO, Body::MAX_PACE * TICK_RATE as i32, &[("speed", unit.speed)])?;
    at.range(Fx::ZERO, MAX_SIGHT, &[("sight", unit.sight)])?;
    at.range(Fx::ZERO, Fx::ONE, &[("evasion", unit.evasion)])?;
    at.range(0, MAX_FOOTPRINT, &[("footprint", unit.footprint)])?;
    at.range(
        0,
        MAX_PRICE,
        &[("gold", unit.gold), ("lumber", unit.lumber), ("bounty", unit.bounty)],
    )?;
    at.range(0, MAX_PRICE, &[("supply", unit.supply), ("provides_supply", unit.provides_supply)])?;
    at.range(0, MAX_PRICE, &[("experience", unit.experience)])?;
    at.not_negative(&[
        ("regeneration", unit.regeneration),
        ("mana_regeneration", unit.mana_regeneration),
    ])?;
    at.not_negative(&[("time", unit.time)])?;
    if let Some(gather) = &unit.gather {
        at.not_negative(&[
            ("gather.gold_time", gather.gold_time),
            ("gather.lumber_time", gather.lumber_time),
        ])?;
    }
    unit.mine.as_ref().map_or(Ok(()), |mine| at.range(1, MAX_PRICE, &[("mine.gold", mine.gold)]))
}

/// Some keys are for buildings only, and some for the rest.
fn unit_roles(at: At<'_>, unit: &UnitRules) -> Checked {
    let for_buildings = [
        ("trains", !unit.trains.is_empty()),
        ("researches", !unit.researches.is_empty()),
        ("sells", !unit.sells.is_empty()),
        ("accepts", !unit.accepts.is_empty()),
        ("mine", unit.mine.is_some()),
    ];
    let for_the_rest = [
        ("speed", unit.speed > Fx::ZERO),
        ("flies", unit.flies),
        ("builds", !unit.builds.is_empty()),
        ("gather", unit.gather.is_some()),
        ("hero", unit.hero.is_some()),
    ];
    let (barred, cause) = if unit.is_building() {
        (for_the_rest, "a building cannot have this")
    } else {
        (for_buildings, "only a building can have this; give it a `footprint`")
    };
    barred.iter().try_for_each(|(key, given)| at.demand(key, !given, cause))?;
    at.demand("abilities", unit.abilities.len() <= ABILITY_SLOTS, "a unit has at most 4 abilities")
}
