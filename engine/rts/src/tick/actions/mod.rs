//! Carries out, one at a time, what units asked for when they thought.

mod arrival;

use tercio_core::Fx;
use tercio_nav::{Cell, Rect};

use super::planning::{PathRequest, Requests, RouteGoal};
use super::{combat, targeting};
use crate::derived::UnitIndex;
use crate::event::Event;
use crate::mechanics::{Battlefield, Effects, Heroes, OnFoot, Tasks, construction, gathering};
use crate::rules::UnitType;
use crate::setup::MatchSetup;
use crate::state::{
    AiMode, Arrivals, Control, DiceStreams, Loot, Players, Routes, Shots, StatEditor, Task,
    TaskKind, Terrain, Units, Vision,
};
use crate::time::ticks;
use crate::v1;

/// What a unit wants done, because it touches more than the unit's own row.
#[derive(Clone, Copy)]
pub(super) struct Action {
    pub slot: u32,
    pub kind: ActionKind,
}

#[derive(Clone, Copy)]
pub(crate) enum ActionKind {
    /// It attacks its foe.
    Strike,
    /// Its task is done.
    FinishTask,
    /// It gives up its walk, because units that do not make way block it.
    GiveUp,
    /// It nears the goal of its group, and needs a spot of its own there.
    TakeArrivalSlot,
    /// It has reached what its task is about.
    Interact,
    /// Its piece of work there is done.
    FinishWork,
    /// The target of its task is gone or out of sight.
    LoseTarget,
    FindRoute(RouteGoal),
    /// It wants to know of a better way through the traffic.
    ReviewWay(RouteGoal),
    /// It is held up beside a wall, where friends may have jammed it.
    ReportJam,
    /// It has walked into a building that its team has not seen.
    FeelAround,
}

/// The actions of one tick, in a list for each block of slots.
#[derive(Default)]
pub(crate) struct ActionQueue(Vec<BlockActions>);

/// Threads push to neighbouring lists, so each list has a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
struct BlockActions(Vec<Action>);

impl ActionQueue {
    /// The list for each block of this many slots.
    pub(super) fn blocks(
        &mut self,
        slots: usize,
    ) -> impl ExactSizeIterator<Item = &mut Vec<Action>> + DoubleEndedIterator + Send {
        self.0.resize_with(slots.div_ceil(tercio_nav::BLOCK), BlockActions::default);
        self.0.iter_mut().map(|block| &mut block.0)
    }
}

/// What the phase reads and writes. An action can be anything that a unit does, so this is the
/// widest of the phases. Each action passes on only the parts that its mechanic needs.
pub(super) struct Actions<'a> {
    pub setup: &'a MatchSetup,
    pub tick: u32,
    pub salt: u32,
    pub vision: &'a Vision,
    pub dice: &'a mut DiceStreams,
    pub players: &'a mut Players,
    pub units: &'a mut Units,
    pub control: &'a mut Control,
    pub shots: &'a mut Shots,
    pub routes: &'a mut Routes,
    pub arrivals: &'a mut Arrivals,
    pub terrain: &'a mut Terrain,
    pub loot: &'a mut Loot,
    pub index: &'a mut UnitIndex,
    pub events: &'a mut Vec<Event>,
}

impl Actions<'_> {
    /// Carries out the actions in the order of their slots. The dice choose upward or downward, so
    /// that a contest for a mine, an item or a kill favours no seat.
    pub fn run(mut self, queue: &mut ActionQueue, requests: &mut Requests) {
        if queue.0.iter().all(|block| block.0.is_empty()) {
            return;
        }
        let all = queue.0.iter().flat_map(|block| &block.0);
        let is_upward = if self.setup.is_v1() {
            let blocked = all.clone().filter(|it| matches!(it.kind, ActionKind::GiveUp));
            v1::blockade::review_all(
                self.units,
                self.arrivals,
                self.control,
                blocked.map(|it| it.slot as usize),
            );
            self.dice.ties.next_u32() & 1 == 0
        } else {
            // A stream of dice would be moved on by what happens in the fog.
            let mixed = (self.tick ^ self.salt).wrapping_mul(0x9e37_79b9);
            (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 31 == 0
        };
        if is_upward {
            all.for_each(|&action| self.carry_out(action, requests));
        } else {
            all.rev().for_each(|&action| self.carry_out(action, requests));
        }
        queue.0.iter_mut().for_each(|block| block.0.clear());
    }

    #[inline]
    fn carry_out(&mut self, Action { slot, kind }: Action, requests: &mut Requests) {
        let slot = slot as usize;
        match kind {
            ActionKind::Strike => self.strike(slot),
            ActionKind::TakeArrivalSlot => {
                let Self { setup, tick, vision, units, control, arrivals, terrain, index, .. } =
                    self;
                let field = Battlefield { setup, tick: *tick, units, terrain, vision };
                arrival::take_slot(field, index, control, arrivals, slot);
            }
            ActionKind::GiveUp if !self.setup.is_v1() => self.tasks().wait_for_way(slot),
            ActionKind::FinishTask | ActionKind::GiveUp => self.tasks().finish(slot),
            ActionKind::Interact => self.interact(slot),
            ActionKind::FinishWork => self.finish_work(slot),
            ActionKind::LoseTarget => self.tasks().lose_target(slot),
            ActionKind::FindRoute(goal) => requests.routes.push(PathRequest { slot, goal }),
            ActionKind::ReviewWay(goal) => requests.reviews.push(PathRequest { slot, goal }),
            ActionKind::ReportJam => requests.jams.push(slot),
            ActionKind::FeelAround => self.feel_around(slot),
        }
    }

    /// A shooter whose foe is doomed holds its fire, and stays ready until it has picked another.
    #[inline]
    fn strike(&mut self, slot: usize) {
        let Self { setup, tick, dice, units, control, shots, events, .. } = self;
        let (rules, tick, foe) = (&setup.rules, *tick, control.ai[slot].foe);
        let Some(victim) = units.find(foe) else { return };
        if combat::is_overkill(units, tick, slot, victim) {
            let (ai, next) =
                (control.ai.edit(slot), (tick + 1).next_multiple_of(targeting::PERIOD));
            (ai.ready_at, ai.mode, ai.until) = (tick, AiMode::Aiming, next + 1);
            return control.wake(slot, next);
        }
        let dice = dice.combat(units.identity(slot).owner, units.identity(victim).owner);
        if let Some(shot) = combat::roll_attack(rules, tick, units, dice, slot, victim) {
            if !setup.is_v1() {
                combat::forecast(rules, units, control, slot, victim, &shot);
            }
            shots.push(shot);
            events.push(Event::Attacked { attacker: shot.attacker, target: foe, at: shot.from });
        }
    }

    /// A walker's team learns of the buildings that it touches.
    fn feel_around(&mut self, slot: usize) {
        let Self { setup, units, terrain, index, .. } = self;
        let reach = Fx::from_int(i32::from(units.stats(slot).size) * 2 + 1);
        let near: Vec<usize> =
            index.of(&setup.map, units).within(units.positions[slot], reach).collect();
        let team = units.identity(slot).team;
        for other in near {
            if let Some(building) = units.building_mut(other) {
                building.known_by |= 1 << team;
                terrain.known.touch(units.footprint(&setup.rules, other));
            }
        }
    }

    fn interact(&mut self, slot: usize) {
        let (task, here) = (self.control.tasks[slot], self.units.positions[slot]);
        let Self { setup, tick, players, units, control, terrain, loot, events, .. } = self;
        let stats = StatEditor { rules: &setup.rules, tick: *tick, players, units, control };
        let mut heroes = Heroes { stats, events };
        let result = match task.kind {
            TaskKind::Mine | TaskKind::Chop | TaskKind::Deliver => {
                return self.start_gathering(slot);
            }
            TaskKind::Build => return self.start_building(slot),
            TaskKind::Construct => return self.start_shift(slot),
            TaskKind::Cast | TaskKind::UseItem => self.effects().cast(slot, &task),
            TaskKind::PickUp => heroes.pick_up(loot, slot, task.item()),
            TaskKind::Drop => {
                // An item that is aimed at a wall falls on the hero's side of it.
                let near_side =
                    OnFoot { ground: terrain.ground(), size: 1 }.near_side(here, task.to);
                let at = near_side.filter(|_| !setup.is_v1()).unwrap_or(task.to);
                heroes.put_down(terrain, loot, slot, task.detail.into(), at)
            }
            _ => Ok(()),
        };
        match result {
            Ok(()) => self.tasks().finish(slot),
            Err(reason) => self.tasks().abandon(slot, reason),
        }
    }

    fn finish_work(&mut self, slot: usize) {
        self.control.ai.edit(slot).mode = AiMode::Ready;
        if self.control.tasks[slot].kind != TaskKind::Construct {
            return self.take_load(slot);
        }
        if let Some((building, shift)) = self.next_shift(slot) {
            let Self { setup, tick, players, units, events, .. } = self;
            construction::credit_shift(setup, *tick, players, units, events, building, shift);
        }
        self.start_shift(slot);
    }

    /// A worker has reached the site of a new building.
    fn start_building(&mut self, worker: usize) {
        let (task, owner) = (self.control.tasks[worker], self.units.identity(worker).owner);
        let (kind, at) = (UnitType(task.detail), task.to);
        let building =
            match construction::lay_foundation(&mut self.effects().spawner(), owner, kind, at) {
                Ok(slot) => self.units.id(slot),
                Err(reason) => return self.tasks().abandon(worker, reason),
            };
        self.events.extend(self.setup.seat(owner).map(|seat| Event::Placed {
            seat,
            building,
            kind,
            at,
        }));
        self.tasks().begin(worker, Task { kind: TaskKind::Construct, target: building, ..task });
    }

    fn start_shift(&mut self, worker: usize) {
        match self.next_shift(worker) {
            Some((_, shift)) => self.control.work_until(worker, self.tick + shift),
            None => self.tasks().finish(worker),
        }
    }

    /// The building that a worker is constructing, and the ticks of its next shift there.
    fn next_shift(&self, worker: usize) -> Option<(usize, u32)> {
        let building = self.units.find(self.control.tasks[worker].target)?;
        Some((building, construction::next_shift(&self.setup.rules, self.units, worker, building)?))
    }

    /// A worker has reached a mine, a tree or the building to which it brings its load.
    fn start_gathering(&mut self, slot: usize) {
        let (setup, tick, task) = (self.setup, self.tick, self.control.tasks[slot]);
        let Some(gather) = &setup.rules.unit(self.units.kind(slot)).gather else {
            return self.tasks().finish(slot);
        };
        if self.control.ai[slot].mode == AiMode::Returning {
            if let Some(building) = self.units.find(task.drop_off) {
                gathering::deliver(setup, self.players, self.units, self.events, slot, building);
            }
            // Gathering never ends by itself, so a queued order starts after the next delivery.
            return if task.queued {
                self.tasks().finish(slot)
            } else {
                self.tasks().start_trip(slot)
            };
        }
        if task.kind == TaskKind::Chop && self.terrain.lumber_at(setup, Cell::of(task.to)) > 0 {
            return self.control.work_until(slot, tick + ticks(gather.lumber_time).max(1));
        }
        let is_empty_handed = self.units.cargo[slot].gold == 0;
        match self.units.find(task.target).and_then(|mine| self.units.building_mut(mine)) {
            Some(mine) if mine.busy_until > tick => self.control.wake(slot, mine.busy_until),
            Some(mine) => {
                mine.busy_until = tick + ticks(gather.gold_time).max(1);
                self.control.work_until(slot, mine.busy_until);
            }
            None if task.kind == TaskKind::Mine && is_empty_handed => self.tasks().finish(slot),
            None => {
                self.reveal_stump(slot, Cell::of(task.to));
                self.tasks().start_trip(slot)
            }
        }
    }

    /// A worker has dug or chopped long enough.
    fn take_load(&mut self, slot: usize) {
        let (setup, task, cargo) = (self.setup, self.control.tasks[slot], self.units.cargo[slot]);
        let Some(gather) = &setup.rules.unit(self.units.kind(slot)).gather else {
            return self.tasks().finish(slot);
        };
        if task.kind == TaskKind::Chop {
            let (tree, room) = (Cell::of(task.to), gather.lumber.saturating_sub(cargo.lumber));
            let taken = self.terrain.chop(setup, self.routes, tree, room.into());
            self.units.cargo.edit(slot).lumber += taken as u16;
            if taken > 0 && self.terrain.lumber_at(setup, tree) == 0 {
                self.events.push(Event::Felled { at: tree.centre() });
            }
            self.reveal_stump(slot, tree);
        } else if let Some(mine) = self.units.find(task.target) {
            let taken = gathering::dig(self.units, mine, gather.gold.saturating_sub(cargo.gold));
            self.units.cargo.edit(slot).gold += taken;
        }
        self.tasks().start_trip(slot);
    }

    /// If the tree at which a worker stands has fallen, its team and all who watch know at once.
    fn reveal_stump(&mut self, worker: usize, tree: Cell) {
        let watching = self.vision.teams_seeing(&self.setup.map, Rect::around(tree, 1));
        let teams = watching | 1 << self.units.identity(worker).team;
        self.terrain.reveal_stump(&self.setup.map, tree, teams);
    }

    fn tasks(&mut self) -> Tasks<'_> {
        let Self { setup, tick, units, terrain, vision, control, events, .. } = self;
        Tasks { field: Battlefield { setup, tick: *tick, units, terrain, vision }, control, events }
    }

    fn effects(&mut self) -> Effects<'_> {
        let Self {
            setup,
            tick,
            vision,
            dice,
            players,
            units,
            control,
            terrain,
            routes,
            index,
            events,
            ..
        } = self;
        Effects {
            setup,
            tick: *tick,
            vision,
            dice,
            players,
            units,
            control,
            terrain,
            routes,
            index,
            events,
        }
    }
}
