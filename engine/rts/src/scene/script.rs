//! Checks a scenario's script and plays it. Its orders are ordinary commands, so fog applies to them.

use tercio_core::{Fx, Pos, SeatId, Simulation, Start, StateHash};
use tercio_nav::Cell;

use super::Scene;
use super::scenario::{Action, File, Instruction, Spawn};
use crate::command::{Command, Order, Selection, Target};
use crate::document::{Fault, canonical};
use crate::event::{Event, Refusal};
use crate::ids::{MAX_SEATS, MAX_UNITS, UnitId};
use crate::map::Map;
use crate::rules::{AbilityType, Rules, UnitType};
use crate::setup::Setup;
use crate::time::{TICK_RATE, ticks};

/// A scenario being played.
pub struct ScenarioRun {
    scene: Scene,
    length: u32,
    groups: Vec<Group>,
    /// What is still to happen, the last first.
    cues: Vec<(u32, Cue)>,
    refusals: Vec<(Fx, SeatId, Refusal)>,
}

/// How a scenario's group stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GroupReport {
    /// As the file first spells it.
    pub name: String,
    /// How many have appeared.
    pub spawned: usize,
    /// How many of the living have no order and no foe.
    pub idle: usize,
    /// The end of the last tick in which one moved, in ticks; 0 if none has.
    pub last_moved_tick: u32,
    /// Where each living one stands.
    pub positions: Vec<Pos>,
}

struct Group {
    name: String,
    /// Each member, and where it stood after the last tick.
    members: Vec<(UnitId, Pos)>,
    last_moved_tick: u32,
}

#[derive(Clone, Copy)]
enum Cue {
    Spawn {
        group: usize,
        seat: SeatId,
        kind: UnitType,
        at: Cell,
        count: u32,
    },
    /// An order that names a unit gets the first living member of `target`.
    Order {
        group: usize,
        order: Order,
        target: Option<usize>,
        queue: bool,
    },
}

struct Checker<'a> {
    file: &'a File,
    map: &'a Map,
    rules: &'a Rules,
    groups: Vec<Group>,
}

impl Checker<'_> {
    fn time(&self, path: &str, second: Fx) -> Result<u32, Fault> {
        let within = (Fx::ZERO..=self.file.seconds).contains(&second);
        let cause =
            || format!("{second} is not within the scenario's {} seconds", self.file.seconds);
        within.then(|| ticks(second)).ok_or_else(|| Fault::new(format!("{path}.second"), cause()))
    }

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

    /// The group spelt exactly so, or else the first that differs only as keys may.
    fn group(&self, path: &str, name: &str) -> Result<usize, Fault> {
        let names = || self.groups.iter().map(|group| group.name.as_str());
        let place = names()
            .position(|known| known == name)
            .or_else(|| names().position(|known| canonical(known) == canonical(name)));
        place.ok_or_else(|| Fault::unknown(path, "group", name, names()))
    }

    fn spawn(&mut self, path: &str, spawn: &Spawn) -> Result<(u32, Cue), Fault> {
        if usize::from(spawn.player) >= MAX_SEATS {
            return Err(Fault::new(
                format!("{path}.player"),
                format!("{} is not from 0 to {}", spawn.player, MAX_SEATS - 1),
            ));
        }
        let group =
            self.groups.iter().position(|group| group.name == spawn.group).unwrap_or_else(|| {
                self.groups.push(Group {
                    name: spawn.group.clone(),
                    members: Vec::new(),
                    last_moved_tick: 0,
                });
                self.groups.len() - 1
            });
        let (kind, at) =
            (self.kind(path, &spawn.unit)?, self.cell(format!("{path}.at"), spawn.at)?);
        Ok((
            self.time(path, spawn.second)?,
            Cue::Spawn {
                group,
                seat: SeatId(spawn.player),
                kind,
                at,
                count: spawn.count.unwrap_or(1),
            },
        ))
    }

    fn order(&self, path: &str, given: &Instruction) -> Result<(u32, Cue), Fault> {
        let missing = |key: &str| Fault::new(path, format!("this order needs `{key}`"));
        let to = || self.cell(format!("{path}.to"), given.to.ok_or_else(|| missing("to"))?);
        let target = given
            .target
            .as_ref()
            .map(|name| self.group(&format!("{path}.target"), name))
            .transpose()?;
        let someone = target.map(|_| UnitId::NONE).ok_or_else(|| missing("target"));
        let order = match given.action {
            Action::Move => Order::Move(to()?.centre()),
            Action::AttackMove => Order::AttackMove(to()?.centre()),
            Action::Patrol => Order::Patrol(to()?.centre()),
            Action::Hold => Order::Hold,
            Action::Stop => Order::Stop,
            Action::Attack if target.is_none() && given.to.is_some() => {
                Order::AttackMove(to()?.centre())
            }
            Action::Attack => Order::Attack(someone?),
            Action::Follow => Order::Follow(someone?),
            Action::Mine => Order::Mine(someone?),
            Action::Chop => Order::Chop(to()?),
            Action::Build => Order::Build(
                self.kind(path, given.unit.as_ref().ok_or_else(|| missing("unit"))?)?,
                to()?,
            ),
            Action::Cast => {
                let aim =
                    if given.to.is_some() { Target::Point(to()?.centre()) } else { Target::None };
                Order::Cast(
                    self.ability(path, given.ability.as_ref().ok_or_else(|| missing("ability"))?)?,
                    aim,
                )
            }
        };
        let group = self.group(&format!("{path}.group"), &given.group)?;
        Ok((
            self.time(path, given.second)?,
            Cue::Order { group, order, target, queue: given.queue },
        ))
    }
}

impl ScenarioRun {
    pub(super) fn new(file: &File, map: Map, rules: Rules) -> Result<Self, Fault> {
        if file.seconds < Fx::ZERO {
            return Err(Fault::new("seconds", "it cannot be negative"));
        }
        let (mut checker, mut cues, mut total) =
            (Checker { file, map: &map, rules: &rules, groups: Vec::new() }, Vec::new(), 0);
        for (index, spawn) in file.spawn.iter().enumerate() {
            total += u64::from(spawn.count.unwrap_or(1));
            if total > MAX_UNITS as u64 {
                return Err(Fault::new(
                    format!("spawn[{index}].count"),
                    format!("that makes {total} units, and the most is {MAX_UNITS}"),
                ));
            }
            cues.push(checker.spawn(&format!("spawn[{index}]"), spawn)?);
        }
        for (index, order) in file.order.iter().enumerate() {
            cues.push(checker.order(&format!("order[{index}]"), order)?);
        }
        let (groups, players) =
            (checker.groups, file.spawn.iter().map(|spawn| spawn.player + 1).max().unwrap_or(1));
        let start = Start::new(file.seed, TICK_RATE).with_players(players);
        let scene = Scene::new(Setup::new(map, rules).sandbox(), &start)
            .map_err(|error| Fault::new("map", error.to_string()))?;
        let mut run = Self {
            scene,
            length: ticks(file.seconds),
            groups,
            cues: Vec::new(),
            refusals: Vec::new(),
        };
        for (index, (tick, cue)) in cues.into_iter().enumerate() {
            match cue {
                Cue::Spawn { count, .. } if tick == 0 => match run.play(cue) {
                    placed if placed < count => {
                        return Err(Fault::new(
                            format!("spawn[{index}].count"),
                            format!("there is room for only {placed} of {count} there"),
                        ));
                    }
                    _ => {}
                },
                _ => run.cues.push((tick, cue)),
            }
        }
        run.cues.sort_by_key(|&(tick, _)| tick);
        run.cues.reverse();
        Ok(run)
    }

    /// The scenario's length in ticks.
    pub fn length(&self) -> u32 {
        self.length
    }

    /// The match as it stands.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Runs one tick. Returns false, and does nothing, once the time is up.
    pub fn step(&mut self) -> bool {
        let tick = self.scene.ticks() as u32;
        if tick >= self.length {
            return false;
        }
        while let Some((_, cue)) = self.cues.pop_if(|(due, _)| *due <= tick) {
            self.play(cue);
        }
        for event in self.scene.step() {
            if let Event::Refused { seat, reason } = *event {
                self.refusals.push((Fx::ratio(tick as i32, TICK_RATE.into()), seat, reason));
            }
        }
        let view = self.scene.rts().view_all();
        for group in &mut self.groups {
            for (id, last) in &mut group.members {
                if let Some(now) =
                    view.unit(*id).map(|unit| unit.position()).filter(|now| now != last)
                {
                    (*last, group.last_moved_tick) = (now, tick + 1);
                }
            }
        }
        true
    }

    /// Returns how many units appeared.
    fn play(&mut self, cue: Cue) -> u32 {
        match cue {
            Cue::Spawn { group, seat, kind, at, count } => {
                let ids =
                    self.scene.rts_mut().arrange(|world| world.spawn_group(seat, kind, at, count));
                let view = self.scene.rts().view_all();
                self.groups[group]
                    .members
                    .extend(ids.iter().filter_map(|&id| Some((id, view.unit(id)?.position()))));
                ids.len() as u32
            }
            Cue::Order { group, order, target, queue } => {
                self.send(group, order, target, queue);
                0
            }
        }
    }

    fn send(&mut self, group: usize, order: Order, target: Option<usize>, queue: bool) {
        let view = self.scene.rts().view_all();
        let living = |group: usize| {
            self.groups[group].members.iter().filter_map(move |&(id, _)| view.unit(id))
        };
        let id =
            target.and_then(|target| living(target).next()).map_or(UnitId::NONE, |unit| unit.id());
        let order = match order {
            Order::Attack(_) => Order::Attack(id),
            Order::Follow(_) => Order::Follow(id),
            Order::Mine(_) => Order::Mine(id),
            Order::Cast(ability, _) if target.is_some() => Order::Cast(ability, Target::Unit(id)),
            other => other,
        };
        let own = |seat: SeatId| {
            living(group)
                .filter(|unit| unit.owner() == seat.into())
                .map(|unit| unit.id())
                .collect::<Vec<_>>()
        };
        let squads: Vec<_> = view
            .players()
            .map(|player| (player.seat(), own(player.seat())))
            .filter(|(_, ids)| !ids.is_empty())
            .collect();
        for (seat, ids) in squads {
            self.scene.command(seat, Command::select(Selection(0), ids));
            self.scene.command(seat, Command::Order { selection: Selection(0), order, queue });
        }
    }

    /// Each group, in the order of the file.
    pub fn groups(&self) -> Vec<GroupReport> {
        let view = self.scene.rts().view_all();
        let report = |group: &Group| {
            let living = || group.members.iter().filter_map(|&(id, _)| view.unit(id));
            GroupReport {
                name: group.name.clone(),
                spawned: group.members.len(),
                idle: living().filter(|unit| unit.is_idle()).count(),
                last_moved_tick: group.last_moved_tick,
                positions: living().map(|unit| unit.position()).collect(),
            }
        };
        self.groups.iter().map(report).collect()
    }

    /// The orders that did nothing: at which second, whose, and why.
    pub fn refusals(&self) -> &[(Fx, SeatId, Refusal)] {
        &self.refusals
    }

    /// The hash of the state now.
    pub fn hash(&mut self) -> StateHash {
        self.scene.rts_mut().state_hash()
    }
}
