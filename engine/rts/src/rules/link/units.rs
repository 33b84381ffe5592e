//! Checks and links unit types and their weapons.

use tercio_core::Fx;
use tercio_nav::Body;

use super::Linker;
use super::checks::{At, Checked};
use crate::rules::limits::*;
use crate::rules::names::Named;
use crate::rules::{
    AttackRules, Filter, Flag, GatherRules, MineRules, Movement, Resource, Tags, TransportRules,
    UnitRules, UnitType,
};
use crate::time::TICK_RATE;

pub(super) fn link_all(linker: &Linker, units: &mut Named<UnitRules>) -> Checked {
    for (path, unit) in units.with_paths("unit") {
        let at = At(&path);
        at.labels(&unit.name, &unit.description, &unit.extends)?;
        check_numbers(at, unit)?;
        check_roles(at, unit)?;
        link_mentions(linker, at, unit)?;
        link_parts(linker, at, unit)?;
        unit.all_tags = Tags::of(unit);
    }
    for index in 0..units.items.len() {
        units.items[index].later_forms = later_forms(&units.items, index);
    }
    Ok(())
}

/// The types that upgrades lead to from the one at `first`, which is left out even in a circle.
fn later_forms(units: &[UnitRules], first: usize) -> Vec<UnitType> {
    let (mut is_found, mut found, mut next) = (vec![false; units.len()], Vec::new(), vec![first]);
    is_found[first] = true;
    while let Some(index) = next.pop() {
        for form in units[index].upgrades.iter().map(|it| it.id) {
            if !std::mem::replace(&mut is_found[usize::from(form.0)], true) {
                found.push(form);
                next.push(form.0.into());
            }
        }
    }
    found
}

fn check_numbers(at: At<'_>, unit: &UnitRules) -> Checked {
    at.range(1, MAX_AMOUNT, &[("health", unit.health)])?;
    at.range(0, MAX_AMOUNT, &[("mana", unit.mana)])?;
    at.range(Body::MIN_RADIUS, Body::MAX_RADIUS, &[("radius", unit.radius)])?;
    at.range(Fx::ZERO, Body::MAX_PACE * TICK_RATE as i32, &[("speed", unit.speed)])?;
    at.range(Fx::ZERO, MAX_SIGHT, &[("sight", unit.sight), ("detection", unit.detection)])?;
    let turns = unit.turn_rate == Fx::ZERO || (10..=3600).contains(&unit.turn_rate.floor());
    at.demand("turn_rate", turns, "it is in degrees a second: 0, or from 10 to 3600")?;
    at.shares(&[("evasion", unit.evasion)])?;
    at.range(0, MAX_FOOTPRINT, &[("footprint", unit.footprint)])?;
    at.range(1, MAX_CAPACITY, &[("bulk", unit.bulk)])?;
    let counts = [
        ("gold", unit.gold),
        ("lumber", unit.lumber),
        ("bounty", unit.bounty),
        ("supply", unit.supply),
        ("provides_supply", unit.provides_supply),
        ("experience", unit.experience),
    ];
    at.range(0, MAX_PRICE, &counts)?;
    at.not_negative(&[
        ("regeneration", unit.regeneration),
        ("mana_regeneration", unit.mana_regeneration),
        ("time", unit.time),
    ])?;
    unit.drops.iter().try_for_each(|drop| at.shares(&[("drops", drop.chance)]))
}

/// Some keys are for buildings only, and some for the rest.
fn check_roles(at: At<'_>, unit: &UnitRules) -> Checked {
    let for_buildings = [
        ("trains", !unit.trains.is_empty()),
        ("researches", !unit.researches.is_empty()),
        ("upgrades", !unit.upgrades.is_empty()),
        ("sells", !unit.sells.is_empty()),
        ("sells_units", !unit.sells_units.is_empty()),
        ("accepts", !unit.accepts.is_empty()),
        ("mine", unit.mine.is_some()),
        ("passable", unit.passable),
        ("coastal", unit.coastal),
    ];
    let for_the_rest = [
        ("speed", unit.speed > Fx::ZERO),
        ("flies", unit.flies),
        ("movement", unit.movement != Movement::Foot),
        ("turn_rate", unit.turn_rate > Fx::ZERO),
        ("builds", !unit.builds.is_empty()),
        ("gather", unit.gather.is_some()),
        ("hero", unit.hero.is_some()),
    ];
    if unit.is_building() {
        at.forbid(&for_the_rest, "a building cannot have this")?;
        let cause = "a building cannot be invisible; make a trap a unit with no `speed`";
        at.demand("flags", !unit.flags.contains(&Flag::Invisible), cause)?;
    } else {
        at.forbid(&for_buildings, "only a building can have this; give it a `footprint`")?;
    }
    let is_afloat = unit.movement != Movement::Foot;
    at.demand("movement", !(unit.flies && is_afloat), "a unit that flies crosses water anyway")?;
    let is_armed_aptly = unit.weapons().count() <= MAX_WEAPONS;
    at.demand("attacks", is_armed_aptly, &format!("a unit has at most {MAX_WEAPONS} weapons"))?;
    let cause = format!("a unit has at most {ABILITY_SLOTS} abilities");
    at.demand("abilities", unit.abilities.len() <= ABILITY_SLOTS, &cause)
}

fn link_mentions(linker: &Linker, at: At<'_>, unit: &mut UnitRules) -> Checked {
    linker.tags.link(at, "tags", &mut unit.tags)?;
    linker.armour.link(at, "armour_type", &mut unit.armour_type)?;
    linker.amounts(at, "cost", &mut unit.cost)?;
    linker.units.link(at, "requires", &mut unit.requires)?;
    linker.research.link(at, "requires_research", &mut unit.requires_research)?;
    linker.units_of(at, "trains", false, &mut unit.trains)?;
    linker.units_of(at, "builds", true, &mut unit.builds)?;
    linker.units_of(at, "upgrades", true, &mut unit.upgrades)?;
    linker.units_of(at, "sells_units", false, &mut unit.sells_units)?;
    linker.research.link(at, "researches", &mut unit.researches)?;
    linker.items.link(at, "sells", &mut unit.sells)?;
    linker.resources.link(at, "accepts", &mut unit.accepts)?;
    linker.abilities.link(at, "abilities", &mut unit.abilities)?;
    linker.items.link(at, "drops", unit.drops.iter_mut().map(|drop| &mut drop.item))
}

fn link_parts(linker: &Linker, at: At<'_>, unit: &mut UnitRules) -> Checked {
    if let Some(attack) = &mut unit.attack {
        link_weapon(linker, At(&at.key("attack")), attack)?;
    }
    for (index, attack) in unit.attacks.iter_mut().enumerate() {
        link_weapon(linker, At(&at.key(&format!("attacks[{index}]"))), attack)?;
    }
    if unit.attack.is_none() && !unit.attacks.is_empty() {
        unit.attack = Some(unit.attacks.remove(0));
    }
    if let Some(gather) = &mut unit.gather {
        link_gather(linker, At(&at.key("gather")), gather)?;
    }
    if let Some(mine) = &mut unit.mine {
        link_mine(linker, At(&at.key("mine")), mine)?;
    }
    let Some(transport) = &mut unit.transport else { return Ok(()) };
    link_transport(linker, At(&at.key("transport")), transport)
}

fn link_weapon(linker: &Linker, at: At<'_>, attack: &mut AttackRules) -> Checked {
    at.roll("damage", attack.damage, MAX_AMOUNT)?;
    at.range(Fx::ratio(1, 4), MAX_RANGE, &[("range", attack.range)])?;
    at.range(Fx::ZERO, MAX_RANGE, &[("acquire", attack.acquire), ("splash", attack.splash)])?;
    at.range(Fx::ratio(1, TICK_RATE as i32), Fx::MAX, &[("cooldown", attack.cooldown)])?;
    at.not_negative(&[
        ("wind_up", attack.wind_up),
        ("projectile_speed", attack.projectile_speed),
        ("min_range", attack.min_range),
    ])?;
    at.demand("wind_up", attack.wind_up < attack.cooldown, "it must be shorter than the cooldown")?;
    let has_room = attack.min_range == Fx::ZERO || attack.min_range + Fx::ONE <= attack.range;
    at.demand("min_range", has_room, "it must be at least a cell less than the range")?;
    let slowest = attack.projectile_speed == Fx::ZERO || attack.projectile_speed >= Fx::ONE;
    at.demand("projectile_speed", slowest, "it must be 0, or at least 1")?;
    at.range(Fx::ZERO, Fx::from_int(100), &[("crit_multiplier", attack.crit_multiplier)])?;
    at.shares(&[
        ("crit_chance", attack.crit_chance),
        ("miss_chance", attack.miss_chance),
        ("splash_share", attack.splash_share),
    ])?;
    at.demand("targets", !attack.targets.is_empty(), "name `ground`, `air` or both")?;
    linker.research.link(at, "requires_research", &mut attack.requires_research)?;
    linker.damage.link(at, "damage_type", &mut attack.damage_type)
}

fn link_gather(linker: &Linker, at: At<'_>, gather: &mut GatherRules) -> Checked {
    at.not_negative(&[("gold_time", gather.gold_time), ("lumber_time", gather.lumber_time)])?;
    let check = |key: &str, load: &crate::rules::LoadRules| at.not_negative(&[(key, load.time)]);
    linker.resources.link_keys(at, "loads", &mut gather.loads, check)?;
    let are_named = gather.loads.iter().all(|(it, _)| matches!(it, Resource::Named(_)));
    at.demand("loads", are_named, "write a load of gold or lumber as `gold = 10, gold_time = 1`")
}

fn link_mine(linker: &Linker, at: At<'_>, mine: &mut MineRules) -> Checked {
    linker.resources.link(at, "resource", &mut mine.resource)?;
    at.demand("resource", mine.yields() != Resource::Lumber, "lumber comes from trees")?;
    let is_gold = mine.resource.is_none() && mine.amount == 0;
    at.range(1, MAX_PRICE, &[if is_gold { ("gold", mine.gold) } else { ("amount", mine.amount) }])
}

fn link_transport(linker: &Linker, at: At<'_>, transport: &mut TransportRules) -> Checked {
    at.range(1, MAX_CAPACITY, &[("capacity", transport.capacity)])?;
    transport.filter =
        linker.filter(at, Filter::LAND, &mut transport.tags, &mut transport.except)?;
    Ok(())
}
