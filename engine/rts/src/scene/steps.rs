//! Checks a scenario's tables against its map and rules, and turns each into a step.

use std::collections::BTreeMap;

use tercio_core::{Fx, SeatId};
use tercio_nav::Cell;

use super::file::{File, OrderName, OrderTable, Spawn};
use crate::command::{Order, Target};
use crate::document::{Fault, canonical};
use crate::ids::{MAX_SEATS, MAX_UNITS, UnitId};
use crate::map::Map;
use crate::rules::{AbilityType, Rules, UnitType};
use crate::time::ticks;

/// Something that happens at a tick. Groups go by their place in [`Script::groups`].
#[derive(Clone, Copy)]
pub(super) enum Step {
    Spawn {
        group: usize,
        seat: SeatId,
        kind: UnitType,
        at: Cell,
        count: u32,
    },
    /// If the order names a unit, `target_ref` is resolved to one when the order is given.
    Order {
        group: usize,
        order: Order,
        target_ref: Option<TargetRef>,
        queue: bool,
    },
    Learn {
        group: usize,
        ability: AbilityType,
    },
    Train {
        group: usize,
        kind: UnitType,
    },
}

/// How a scenario names the target of an order.
#[derive(Clone, Copy)]
pub(super) enum TargetRef {
    /// Its first living member.
    Group(usize),
    /// Whatever stands there.
    Cell(Cell),
}

pub(super) struct Script {
    /// Their names, in the order of the file.
    pub groups: Vec<String>,
    /// Each with its tick: the spawns, then the orders, in the order of the file.
    pub steps: Vec<(u32, Step)>,
}

impl Script {
    pub fn new(file: &File, map: &Map, rules: &Rules) -> Result<Self, Fault> {
        let mut checker =
            Checker { map, rules, groups: Vec::new(), places: BTreeMap::new(), units: 0 };
        let mut steps = Vec::new();
        for (index, spawn) in file.spawn.iter().enumerate() {
            let path = format!("spawn[{index}]");
            steps.push((
                time(format!("{path}.second"), spawn.second)?,
                checker.spawn(&path, spawn)?,
            ));
        }
        for (index, order) in file.order.iter().enumerate() {
            let path = format!("order[{index}]");
            steps.push((
                time(format!("{path}.second"), order.second)?,
                checker.order(&path, order)?,
            ));
        }
        Ok(Self { groups: checker.groups, steps })
    }
}

/// The ticks in the seconds that are given at `path`.
pub(super) fn time(path: String, seconds: Fx) -> Result<u32, Fault> {
    if seconds < Fx::ZERO {
        Err(Fault::new(path, "it cannot be negative"))
    } else {
        Ok(ticks(seconds))
    }
}

struct Checker<'a> {
    map: &'a Map,
    rules: &'a Rules,
    groups: Vec<String>,
    /// Each group's place, by the one spelling of its name.
    places: BTreeMap<String, usize>,
    units: u64,
}

impl Checker<'_> {
    fn cell(&self, path: String, [x, y]: [i32; 2]) -> Result<Cell, Fault> {
        let cause = || {
            format!(
                "[{x}, {y}] is off the map, which is {} by {} cells",
                self.map.width(),
                self.map.height()
            )
        };
        Some(Cell::new(x, y))
            .filter(|&cell| self.map.bounds().contains(cell))
            .ok_or_else(|| Fault::new(path, cause()))
    }

    fn kind(&self, path: &str, name: &str) -> Result<UnitType, Fault> {
        let known = self.rules.unit_types().filter_map(|kind| self.rules.unit_name(kind));
        self.rules
            .unit_type(name)
            .ok_or_else(|| Fault::unknown(&format!("{path}.unit"), "unit", name, known))
    }

    fn ability(&self, path: &str, name: &str) -> Result<AbilityType, Fault> {
        let known =
            self.rules.ability_types().filter_map(|ability| self.rules.ability_name(ability));
        self.rules
            .ability_type(name)
            .ok_or_else(|| Fault::unknown(&format!("{path}.ability"), "ability", name, known))
    }

    fn group(&self, path: &str, name: &str) -> Result<usize, Fault> {
        let unknown =
            || Fault::unknown(path, "group", name, self.groups.iter().map(String::as_str));
        self.places.get(&canonical(name)).copied().ok_or_else(unknown)
    }

    fn spawn(&mut self, path: &str, spawn: &Spawn) -> Result<Step, Fault> {
        if usize::from(spawn.player) >= MAX_SEATS {
            let cause = format!("{} is not from 0 to {}", spawn.player, MAX_SEATS - 1);
            return Err(Fault::new(format!("{path}.player"), cause));
        }
        let count = spawn.count.unwrap_or(1);
        self.units += u64::from(count);
        if self.units > MAX_UNITS as u64 {
            let cause = format!("that makes {} units, and the most is {MAX_UNITS}", self.units);
            return Err(Fault::new(format!("{path}.count"), cause));
        }
        let group = *self.places.entry(canonical(&spawn.group)).or_insert_with(|| {
            self.groups.push(spawn.group.clone());
            self.groups.len() - 1
        });
        let (kind, at) =
            (self.kind(path, &spawn.unit)?, self.cell(format!("{path}.at"), spawn.at)?);
        Ok(Step::Spawn { group, seat: SeatId(spawn.player), kind, at, count })
    }

    fn order(&self, path: &str, given: &OrderTable) -> Result<Step, Fault> {
        let missing = |key: &str| Fault::new(path, format!("this order needs `{key}`"));
        let group = self.group(&format!("{path}.group"), &given.group)?;
        let cell = given.to.map(|to| self.cell(format!("{path}.to"), to)).transpose()?;
        let target = given.target.as_ref().map(|name| self.group(&format!("{path}.target"), name));
        let mut target_ref = target.transpose()?.map(TargetRef::Group);
        let to = || cell.ok_or_else(|| missing("to"));
        let someone = target_ref.map(|_| UnitId::NONE).ok_or_else(|| missing("target"));
        let kind = || self.kind(path, given.unit.as_ref().ok_or_else(|| missing("unit"))?);
        let ability =
            || self.ability(path, given.ability.as_ref().ok_or_else(|| missing("ability"))?);
        let order = match given.name {
            OrderName::Move => Order::Move(to()?.centre()),
            OrderName::AttackMove => Order::AttackMove(to()?.centre()),
            OrderName::Patrol => Order::Patrol(to()?.centre()),
            OrderName::Hold => Order::Hold,
            OrderName::Stop => Order::Stop,
            OrderName::Attack if target_ref.is_none() && cell.is_some() => {
                Order::AttackMove(to()?.centre())
            }
            OrderName::Attack => Order::Attack(someone?),
            OrderName::Follow => Order::Follow(someone?),
            OrderName::Mine => {
                target_ref = Some(target_ref.map_or_else(|| to().map(TargetRef::Cell), Ok)?);
                Order::Mine(UnitId::NONE)
            }
            OrderName::Chop => Order::Chop(to()?),
            OrderName::Build => Order::Build(kind()?, to()?),
            OrderName::Cast => {
                Order::Cast(ability()?, cell.map_or(Target::None, |it| Target::Point(it.centre())))
            }
            OrderName::Learn => return Ok(Step::Learn { group, ability: ability()? }),
            OrderName::Train => return Ok(Step::Train { group, kind: kind()? }),
        };
        Ok(Step::Order { group, order, target_ref, queue: given.queue })
    }
}
