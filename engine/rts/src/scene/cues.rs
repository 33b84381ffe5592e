//! Checks a scenario's tables against its map and rules, and turns each into a cue.

use std::collections::BTreeMap;

use tercio_core::{Fx, SeatId};
use tercio_nav::Cell;

use super::file::{Action, File, Instruction, Spawn};
use crate::command::{Order, Target};
use crate::document::{Fault, canonical};
use crate::ids::{MAX_SEATS, MAX_UNITS, UnitId};
use crate::map::Map;
use crate::rules::{AbilityType, Rules, UnitType};
use crate::time::ticks;

/// Something that happens at a tick. Groups go by their place in [`Script::groups`].
#[derive(Clone, Copy)]
pub(super) enum Cue {
    Spawn {
        group: usize,
        seat: SeatId,
        kind: UnitType,
        at: Cell,
        count: u32,
    },
    /// An order that names a unit gets its `mark` when it is given.
    Order {
        group: usize,
        order: Order,
        mark: Option<Mark>,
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

#[derive(Clone, Copy)]
pub(super) enum Mark {
    /// Its first living member.
    Group(usize),
    /// Whatever stands there.
    Cell(Cell),
}

pub(super) struct Script {
    /// Their names, in the order of the file.
    pub groups: Vec<String>,
    /// Each with its tick: the spawns, then the orders, in the order of the file.
    pub cues: Vec<(u32, Cue)>,
}

impl Script {
    pub fn new(file: &File, map: &Map, rules: &Rules) -> Result<Self, Fault> {
        let mut checker =
            Checker { map, rules, groups: Vec::new(), places: BTreeMap::new(), units: 0 };
        let mut cues = Vec::new();
        for (index, spawn) in file.spawn.iter().enumerate() {
            let path = format!("spawn[{index}]");
            cues.push((
                time(format!("{path}.second"), spawn.second)?,
                checker.spawn(&path, spawn)?,
            ));
        }
        for (index, order) in file.order.iter().enumerate() {
            let path = format!("order[{index}]");
            cues.push((
                time(format!("{path}.second"), order.second)?,
                checker.order(&path, order)?,
            ));
        }
        Ok(Self { groups: checker.groups, cues })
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

    fn spawn(&mut self, path: &str, spawn: &Spawn) -> Result<Cue, Fault> {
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
        Ok(Cue::Spawn { group, seat: SeatId(spawn.player), kind, at, count })
    }

    fn order(&self, path: &str, given: &Instruction) -> Result<Cue, Fault> {
        let missing = |key: &str| Fault::new(path, format!("this order needs `{key}`"));
        let group = self.group(&format!("{path}.group"), &given.group)?;
        let cell = given.to.map(|to| self.cell(format!("{path}.to"), to)).transpose()?;
        let target = given.target.as_ref().map(|name| self.group(&format!("{path}.target"), name));
        let mut mark = target.transpose()?.map(Mark::Group);
        let to = || cell.ok_or_else(|| missing("to"));
        let someone = mark.map(|_| UnitId::NONE).ok_or_else(|| missing("target"));
        let kind = || self.kind(path, given.unit.as_ref().ok_or_else(|| missing("unit"))?);
        let ability =
            || self.ability(path, given.ability.as_ref().ok_or_else(|| missing("ability"))?);
        let order = match given.action {
            Action::Move => Order::Move(to()?.centre()),
            Action::AttackMove => Order::AttackMove(to()?.centre()),
            Action::Patrol => Order::Patrol(to()?.centre()),
            Action::Hold => Order::Hold,
            Action::Stop => Order::Stop,
            Action::Attack if mark.is_none() && cell.is_some() => Order::AttackMove(to()?.centre()),
            Action::Attack => Order::Attack(someone?),
            Action::Follow => Order::Follow(someone?),
            Action::Mine => {
                mark = Some(mark.map_or_else(|| to().map(Mark::Cell), Ok)?);
                Order::Mine(UnitId::NONE)
            }
            Action::Chop => Order::Chop(to()?),
            Action::Build => Order::Build(kind()?, to()?),
            Action::Cast => {
                Order::Cast(ability()?, cell.map_or(Target::None, |it| Target::Point(it.centre())))
            }
            Action::Learn => return Ok(Cue::Learn { group, ability: ability()? }),
            Action::Train => return Ok(Cue::Train { group, kind: kind()? }),
        };
        Ok(Cue::Order { group, order, mark, queue: given.queue })
    }
}
