//! Checks that rules make sense, and turns the names that they mention into numbers.
//!
//! Rules arrive from files, peers and replays, and all of them pass through here. What release 0.1
//! accepted must go on passing, so a new doubt about its keys is one of the [`warnings`](super::warnings).

mod abilities;
mod checks;
mod effects;
mod research;
mod units;

use std::collections::BTreeSet;

use tercio_core::Fx;

use self::checks::{At, Checked, Namespace, demand};
use super::limits::*;
use super::names::{Keyed, Mention, Roster, UnitType};
use super::tables::{FactionRules, GameRules, Tables, WaveRules};
use super::tags::{BUILT_IN_TAGS, Filter};
use super::units::UnitRules;
use super::{AbilityType, Aim, BuffRules, EffectKind, RankRules, Resource};
use crate::document::{Fault, canonical};
use crate::ids::MAX_SEATS;
use crate::input::InputError;

/// The tables, and what follows from them.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Linked {
    pub tables: Tables,
    /// By damage type and armour type.
    pub multipliers: Vec<Vec<Fx>>,
    pub resources: Vec<String>,
    pub tags: Vec<String>,
    pub buffs: Vec<BuffRules>,
    pub uses_corpses: bool,
    pub warnings: Warnings,
}

/// What the reader had to say about a file. It is neither stored nor compared.
#[derive(Debug, Default, Eq)]
pub(super) struct Warnings(pub Vec<InputError>);

impl PartialEq for Warnings {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

struct Linker {
    units: Namespace,
    research: Namespace,
    abilities: Namespace,
    statuses: Namespace,
    items: Namespace,
    resources: Namespace,
    tags: Namespace,
    damage: Namespace,
    armour: Namespace,
    factions: Namespace,
    is_building: Vec<bool>,
}

pub(super) fn link(mut tables: Tables) -> Result<Linked, Fault> {
    tables.extends = None;
    super::pictures::check(&tables.pictures)?;
    let linker = Linker::new(&tables)?;
    demand(!tables.unit.names.is_empty(), "unit", || {
        "the rules define no unit; add a `[unit.NAME]` table".into()
    })?;
    linker.armour.link(At(""), "armour_types", &mut tables.armour_types)?;
    for (path, resource) in tables.resource.with_paths("resource") {
        At(&path).labels(&resource.name, &resource.description, &None)?;
    }
    units::link_all(&linker, &mut tables.unit)?;
    research::link_all(&linker, &mut tables.research, &mut tables.unit.items)?;
    let buffs = abilities::link_all(&linker, &mut tables.ability, &mut tables.status)?;
    for (path, item) in tables.item.with_paths("item") {
        let at = At(&path);
        at.labels(&item.name, &item.description, &item.extends)?;
        at.range(0, MAX_PRICE, &[("gold", item.gold)])?;
        linker.amounts(at, "cost", &mut item.cost)?;
        linker.abilities.link(at, "ability", &mut item.ability)?;
    }
    check_triggers(&tables, &buffs)?;
    for (path, faction) in tables.faction.with_paths("faction") {
        linker.faction(At(&path), faction)?;
    }
    for (path, camp) in tables.camp.with_paths("camp") {
        linker.roster(At(&path), &mut camp.units)?;
    }
    demand(tables.wave.len() <= MAX_NAMES, "wave", || format!("there are more than {MAX_NAMES}"))?;
    for (index, wave) in tables.wave.iter_mut().enumerate() {
        linker.wave(At(&format!("wave[{index}]")), wave)?;
    }
    linker.game(At("game"), &mut tables.game, &tables.unit.items)?;
    Ok(Linked {
        multipliers: linker.multipliers(&tables)?,
        resources: linker.resources.names,
        tags: linker.tags.names,
        buffs,
        uses_corpses: tables.ability.items.iter().any(|it| it.target == Aim::Corpse),
        warnings: Warnings::default(),
        tables,
    })
}

/// A unit's triggers are looked through in every tick, so only so many may come together.
fn check_triggers(tables: &Tables, buffs: &[BuffRules]) -> Checked {
    let of_rank = |rank: &RankRules| {
        let own = rank.effects.iter().filter(|it| it.kind != EffectKind::Aura);
        let statuses = own.filter_map(|it| Some(&buffs[it.resolved.buff?.0 as usize].status));
        rank.triggers.len() + statuses.map(|it| it.triggers.len()).sum::<usize>()
    };
    let counts = tables.ability.items.iter().map(|ability| {
        let ranks = ability.ranks.iter().filter(|_| ability.target == Aim::Passive);
        ranks.map(of_rank).max().unwrap_or(0)
    });
    let counts: Vec<usize> = counts.collect();
    let count = |ability: &Mention<AbilityType>| counts[usize::from(ability.id.0)];
    let of_item = tables.item.items.iter().flat_map(|it| &it.ability).map(count).max().unwrap_or(0);
    tables.unit.iter().try_for_each(|(name, unit)| {
        let items = if unit.hero.is_some() { ITEM_SLOTS } else { 0 };
        let total = unit.abilities.iter().map(count).sum::<usize>() + items * of_item;
        demand(total <= MAX_TRIGGERS, &format!("unit.{name}"), || {
            format!("its abilities and items can give it {total} triggers, and the most is {MAX_TRIGGERS}")
        })
    })
}

/// The built-in names of one sort, and then the others.
fn with_built_in<'a>(
    word: &'static str,
    path: &str,
    built_in: &[&'a str],
    most: usize,
    given: impl Iterator<Item = &'a str>,
) -> Result<Namespace, Fault> {
    let others: BTreeSet<_> = given.filter(|name| !built_in.contains(name)).collect();
    let names: Vec<String> = built_in.iter().chain(&others).map(|&it| it.to_owned()).collect();
    demand(names.len() <= most, path, || {
        format!("there are more than {most} {word}s, counting {}", built_in.join(", "))
    })?;
    Namespace::new(word, path, names)
}

impl Linker {
    fn new(tables: &Tables) -> Result<Self, Fault> {
        let armour = tables.armour_types.iter().map(|mention| mention.name.clone()).collect();
        let resources = tables.resource.iter().map(|(name, _)| name);
        let tags = tables.unit.items.iter().flat_map(|unit| &unit.tags).map(Mention::name);
        Namespace::new("camp", "camp", tables.camp.names.clone())?;
        Ok(Self {
            units: Namespace::new("unit", "unit", tables.unit.names.clone())?,
            research: Namespace::new("research", "research", tables.research.names.clone())?,
            abilities: Namespace::new("ability", "ability", tables.ability.names.clone())?,
            statuses: Namespace::new("status", "status", tables.status.names.clone())?,
            items: Namespace::new("item", "item", tables.item.names.clone())?,
            resources: with_built_in(
                "resource",
                "resource",
                &["gold", "lumber"],
                MAX_RESOURCES,
                resources,
            )?,
            tags: with_built_in("tag", "tags", &BUILT_IN_TAGS, MAX_TAGS, tags)?,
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

    /// Links the keys `tags` and `except`, and narrows a filter by them.
    fn filter(
        &self,
        at: At<'_>,
        outer: Filter,
        tags: &mut [Mention<u16>],
        except: &mut [Mention<u16>],
    ) -> Result<Filter, Fault> {
        self.tags.link(at, "tags", &mut *tags)?;
        self.tags.link(at, "except", &mut *except)?;
        Ok(outer.narrowed(tags, except))
    }

    fn amounts(&self, at: At<'_>, key: &str, amounts: &mut Keyed<Resource, u32>) -> Checked {
        self.resources.link_keys(at, key, amounts, |key, &it| at.range(0, MAX_PRICE, &[(key, it)]))
    }

    fn roster(&self, at: At<'_>, roster: &mut Roster) -> Checked {
        self.units.link_keys(at, "units", &mut roster.0, |key, &it| at.roll(key, it, MAX_COUNT))
    }

    fn faction(&self, at: At<'_>, faction: &mut FactionRules) -> Checked {
        at.labels(&faction.name, &faction.description, &faction.extends)?;
        at.range(0, MAX_PRICE, &[("gold", faction.gold), ("lumber", faction.lumber)])?;
        self.amounts(at, "stock", &mut faction.stock)?;
        self.roster(at, &mut faction.units)?;
        self.units_of(at, "army", false, &mut faction.army)?;
        let is_weight = |key: &str, &it: &Fx| at.range(Fx::ZERO, Fx::from_int(100), &[(key, it)]);
        self.units.link_keys(at, "bot.weights", &mut faction.bot.weights, is_weight)?;
        let steps = &mut faction.bot.build_order;
        at.demand("bot.build_order", steps.len() <= MAX_NAMES, "the list is too long")?;
        let known = || self.units.names.iter().chain(&self.research.names).map(String::as_str);
        for step in steps {
            *step = canonical(step);
            if !known().any(|name| name == step) {
                let path = at.key("bot.build_order");
                return Err(Fault::unknown(&path, "unit or research", step, known()));
            }
        }
        Ok(())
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
        at.shares(&[
            ("construction_refund", game.construction_refund),
            ("uphill_miss", game.uphill_miss),
        ])?;
        at.not_negative(&[
            ("leash", game.leash),
            ("experience_radius", game.experience_radius),
            ("shop_range", game.shop_range),
            ("day", game.day),
            ("night", game.night),
            ("corpse_time", game.corpse_time),
        ])?;
        at.demand("levels", game.levels.len() < MAX_STEPS, "a hero has at most 100 levels")?;
        at.demand(
            "levels",
            game.levels.is_sorted_by(|a, b| a < b),
            "each level needs more than the one before",
        )?;
        let rises = game.upkeep.is_sorted_by(|a, b| a.above < b.above);
        at.demand("upkeep", rises, "each `above` must be higher than the one before")?;
        at.demand("upkeep", game.upkeep.len() <= MAX_STEPS, "the list is too long")?;
        for (index, band) in game.upkeep.iter_mut().enumerate() {
            let key = format!("upkeep[{index}].tax");
            self.resources
                .link_keys(at, &key, &mut band.tax, |key, &it| at.shares(&[(key, it)]))?;
        }
        self.factions.link(at, "faction", &mut game.faction)?;
        self.units.link(at, "mine", &mut game.mine)?;
        let is_mine =
            game.mine.as_ref().is_none_or(|mine| units[usize::from(mine.id.0)].mine.is_some());
        at.demand("mine", is_mine, "that unit has no `mine` table")
    }

    fn multipliers(&self, tables: &Tables) -> Result<Vec<Vec<Fx>>, Fault> {
        let mut rows = Vec::new();
        for (name, table) in tables.damage.iter() {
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
