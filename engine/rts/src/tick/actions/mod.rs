//! Carries out, one at a time, what units asked for when they thought.

mod arrival;
mod blockade;

use tercio_nav::Cell;

use super::combat;
use super::planning::{PathRequest, RouteGoal};
use crate::derived::UnitIndex;
use crate::event::Event;
use crate::mechanics::{Battlefield, Effects, Heroes, Tasks, construction, gathering};
use crate::rules::UnitType;
use crate::setup::MatchSetup;
use crate::state::{
    AiMode, Arrivals, Control, DiceStreams, Loot, Players, Routes, Shots, StatEditor, Task,
    TaskKind, Terrain, Units, Vision,
};
use crate::time::ticks;

/// What a unit wants done, because it touches more than the unit's own row.
#[derive(Clone, Copy)]
pub(super) struct Action {
    pub slot: u32,
    pub kind: ActionKind,
}

#[derive(Clone, Copy)]
pub(super) enum ActionKind {
    /// It attacks its foe.
    Strike,
    /// Its task is done.
    FinishTask,
    /// It gives up its march, because units that do not make way block it.
    GiveUpMarch,
    /// It nears the goal of its group, and needs a spot of its own there.
    TakeArrivalSlot,
    /// It has reached what its task is about.
    Interact,
    /// Its piece of work there is done.
    FinishWork,
    /// The target of its task is gone or out of sight.
    LoseTarget,
    FindRoute(RouteGoal),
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
    pub fn run(mut self, queue: &mut ActionQueue, path_requests: &mut Vec<PathRequest>) {
        if queue.0.iter().all(|block| block.0.is_empty()) {
            return;
        }
        let all = queue.0.iter().flat_map(|block| &block.0);
        let blocked = all.clone().filter(|action| matches!(action.kind, ActionKind::GiveUpMarch));
        for action in blocked.take(blockade::REVIEWS_PER_TICK) {
            blockade::review(self.units, self.arrivals, self.control, action.slot as usize);
        }
        if self.dice.ties.next_u32() & 1 == 0 {
            all.for_each(|&action| self.carry_out(action, path_requests));
        } else {
            all.rev().for_each(|&action| self.carry_out(action, path_requests));
        }
        queue.0.iter_mut().for_each(|block| block.0.clear());
    }

    #[inline]
    fn carry_out(&mut self, Action { slot, kind }: Action, path_requests: &mut Vec<PathRequest>) {
        let (slot, tick) = (slot as usize, self.tick);
        let Self {
            setup,
            vision,
            dice,
            units,
            control,
            shots,
            arrivals,
            terrain,
            index,
            events,
            ..
        } = self;
        match kind {
            ActionKind::Strike => {
                let (rules, foe) = (&setup.rules, control.ai[slot].foe);
                if let Some(shot) =
                    combat::roll_attack(rules, tick, units, &mut dice.combat, slot, foe)
                {
                    shots.push(shot);
                    events.push(Event::Attacked {
                        attacker: shot.attacker,
                        target: foe,
                        at: shot.from,
                    });
                }
            }
            ActionKind::TakeArrivalSlot => {
                let field = Battlefield { setup, tick, units, terrain, vision };
                arrival::take_slot(field, index, control, arrivals, slot);
            }
            ActionKind::FinishTask | ActionKind::GiveUpMarch => self.tasks().finish(slot),
            ActionKind::Interact => self.interact(slot),
            ActionKind::FinishWork => self.finish_work(slot),
            ActionKind::LoseTarget => self.tasks().lose_target(slot),
            ActionKind::FindRoute(goal) => path_requests.push(PathRequest { slot, goal }),
        }
    }

    fn interact(&mut self, slot: usize) {
        let task = self.control.tasks[slot];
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
            TaskKind::Drop => heroes.put_down(terrain, loot, slot, task.detail.into(), task.to),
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
        match self.units.find(task.target).and_then(|mine| self.units.building_mut(mine)) {
            Some(mine) if mine.busy_until > tick => self.control.wake(slot, mine.busy_until),
            Some(mine) => {
                mine.busy_until = tick + ticks(gather.gold_time).max(1);
                self.control.work_until(slot, mine.busy_until);
            }
            None => self.tasks().start_trip(slot),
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
        } else if let Some(mine) = self.units.find(task.target) {
            let taken = gathering::dig(self.units, mine, gather.gold.saturating_sub(cargo.gold));
            self.units.cargo.edit(slot).gold += taken;
        }
        self.tasks().start_trip(slot);
    }

    fn tasks(&mut self) -> Tasks<'_> {
        let Self { setup, tick, units, terrain, vision, control, events, .. } = self;
        Tasks { field: Battlefield { setup, tick: *tick, units, terrain, vision }, control, events }
    }

    fn effects(&mut self) -> Effects<'_> {
        let (tick, dice) = (self.tick, &mut self.dice.combat);
        let Self { setup, vision, players, units, control, terrain, routes, index, events, .. } =
            self;
        Effects {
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
        }
    }
}
