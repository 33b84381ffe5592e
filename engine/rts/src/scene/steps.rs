//! Checks a scenario's tables against its map and rules, and turns each into a step.

use std::collections::BTreeMap;

use tercio_core::{Fx, Seat, SeatId};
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
        /// The group that a new building joins.
        into: Option<usize>,
    },
    Learn {
        group: usize,
        ability: AbilityType,
    },
    Train {
        group: usize,
        kind: UnitType,
        into: Option<usize>,
    },
    /// With no target, the rally point is cleared.
    Rally {
        group: usize,
        target_ref: Option<TargetRef>,
    },
    Cancel {
        group: usize,
        kind: Option<UnitType>,
    },
}

impl Step {
    /// The group that is told to do something.
    pub fn ordered_group(self) -> Option<usize> {
        match self {
            Step::Spawn { .. } => None,
            Step::Order { group, .. }
            | Step::Learn { group, .. }
            | Step::Train { group, .. }
            | Step::Rally { group, .. }
            | Step::Cancel { group, .. } => Some(group),
        }
    }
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
    pub seats: Vec<Seat>,
    /// Their names: those of the spawns and then those that orders make, in the order of the file.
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
        for name in file.order.iter().filter_map(|order| order.into.as_ref()) {
            checker.define_group(name);
        }
        for (index, order) in file.order.iter().enumerate() {
            let path = format!("order[{index}]");
            steps.push((
                time(format!("{path}.second"), order.second)?,
                checker.order(&path, order)?,
            ));
        }
        Ok(Self { seats: seats(file)?, groups: checker.groups, steps })
    }
}

/// A seat for each player up to the highest that the file names. A team has the number of its
/// lowest player.
fn seats(file: &File) -> Result<Vec<Seat>, Fault> {
    let mut teams = BTreeMap::new();
    for (index, team) in file.teams.iter().enumerate() {
        let (path, lowest) = (format!("teams[{index}]"), team.iter().min());
        for &player in team {
            if teams.insert(seat(&path, player)?.0, lowest).is_some() {
                let fault = Fault::new(path, format!("player {player} is listed twice"));
                return Err(Fault { suggestion: Some(TEAMS_ADVICE.into()), ..fault });
            }
        }
    }
    let players = file.spawn.iter().map(|spawn| spawn.player).chain(teams.keys().copied());
    let team_of = |player| teams.get(&player).copied().flatten().copied().unwrap_or(player);
    let numbers = 0..=players.max().unwrap_or(0);
    Ok(numbers.map(|player| Seat::new(format!("Player {player}"), team_of(player))).collect())
}

pub(super) const TEAMS_ADVICE: &str = "list the players of each team, as in [[0, 1], [2, 3]]";

fn seat(path: &str, player: u16) -> Result<SeatId, Fault> {
    if usize::from(player) >= MAX_SEATS {
        return Err(Fault::new(path, format!("{player} is not from 0 to {}", MAX_SEATS - 1)));
    }
    Ok(SeatId(player))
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

    fn define_group(&mut self, name: &str) -> usize {
        *self.places.entry(canonical(name)).or_insert_with(|| {
            self.groups.push(name.into());
            self.groups.len() - 1
        })
    }

    fn spawn(&mut self, path: &str, spawn: &Spawn) -> Result<Step, Fault> {
        let seat = seat(&format!("{path}.player"), spawn.player)?;
        let count = spawn.count.unwrap_or(1);
        self.units += u64::from(count);
        if self.units > MAX_UNITS as u64 {
            let cause = format!("that makes {} units, and the most is {MAX_UNITS}", self.units);
            return Err(Fault::new(format!("{path}.count"), cause));
        }
        let group = self.define_group(&spawn.group);
        let (kind, at) =
            (self.kind(path, &spawn.unit)?, self.cell(format!("{path}.at"), spawn.at)?);
        Ok(Step::Spawn { group, seat, kind, at, count })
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
        let into = given.into.as_ref().map(|name| self.group(path, name)).transpose()?;
        if into.is_some() && !matches!(given.name, OrderName::Train | OrderName::Build) {
            let cause = "only `train` and `build` make something that can join a group";
            return Err(Fault::new(format!("{path}.into"), cause));
        }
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
            OrderName::Train => return Ok(Step::Train { group, kind: kind()?, into }),
            OrderName::Rally if cell.is_some() && target_ref.is_some() => {
                return Err(Fault::new(path, "a rally point takes `to` or `target`, not both"));
            }
            OrderName::Rally => {
                let target_ref = target_ref.or(cell.map(TargetRef::Cell));
                return Ok(Step::Rally { group, target_ref });
            }
            OrderName::Cancel if cell.is_some() || target_ref.is_some() => {
                let fault = Fault::new(path, "`cancel` acts on the buildings in its own `group`");
                let advice = "name a new building's group with `into` in its `build` order";
                return Err(Fault { suggestion: Some(advice.into()), ..fault });
            }
            OrderName::Cancel => {
                let kind = given.unit.is_some().then(kind).transpose()?;
                return Ok(Step::Cancel { group, kind });
            }
        };
        Ok(Step::Order { group, order, target_ref, queue: given.queue, into })
    }
}
