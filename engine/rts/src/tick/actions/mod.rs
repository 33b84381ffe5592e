//! Carries out, one at a time, what units asked for when they thought.

mod arrival;

use tercio_core::Fx;
use tercio_nav::{Cell, Rect};

use super::planning::{PathRequest, Requests, RouteGoal};
use super::{combat, targeting};
use crate::derived::UnitIndex;
use crate::event::Event;
use crate::mechanics::effects::{casting, triggers};
use crate::mechanics::{
    Battlefield, Effects, Heroes, OnFoot, Spawner, Tasks, construction, gathering, transport,
};
use crate::rules::{LoadRules, MineRules, Resource, Trigger, UnitType};
use crate::scratch::Scratch;
use crate::setup::MatchSetup;
use crate::state::{
    AiMode, Arrivals, Control, DiceStreams, Loot, Players, Routes, Shots, StatEditor, State, Task,
    TaskKind, Terrain, Units, Vision,
};
use crate::store::{LEAD, prefetch};
use crate::time::ticks;
use crate::v1;
use crate::world::World;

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

/// The actions of one tick.
#[derive(Default)]
pub(crate) struct ActionQueue {
    /// Thinking fills a list for each block of slots.
    blocks: Vec<BlockActions>,
    /// Those of all the lists that are yet to be carried out, with the next one last.
    waiting: Vec<Action>,
    arriving: arrival::Arriving,
}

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
        self.blocks.resize_with(slots.div_ceil(tercio_nav::BLOCK), BlockActions::default);
        self.blocks.iter_mut().map(|block| &mut block.0)
    }
}

/// What an action leaves to be done that needs the whole world, because effects may follow from it.
enum FollowUp {
    Attacked { victim: usize },
    StartCast,
    GoOnCasting,
    Board,
    Unload,
}

/// Carries out the actions that thinking has asked for.
pub(super) fn run(effects: &mut Effects<'_>) {
    Actions::of(effects.world).line_up();
    let is_heard = effects.listener.is_some();
    while let Some((slot, follow_up)) = Actions::of(effects.world).run_to_follow_up(is_heard) {
        match follow_up {
            FollowUp::Attacked { victim } => {
                triggers::fire(effects, slot, Trigger::Attack, Some(victim), 0)
            }
            FollowUp::StartCast => casting::start(effects, slot),
            FollowUp::GoOnCasting => casting::go_on(effects, slot),
            FollowUp::Board => transport::finish_boarding(effects.world, slot),
            FollowUp::Unload => transport::finish_unloading(effects.world, slot),
        }
    }
}

/// Starts to load what the coming actions read if they are strikes, as most are.
#[inline]
fn prefetch_strikes(list: &[Action], units: &Units, control: &Control) {
    let ahead = |count| list.iter().nth_back(count).map(|it| it.slot as usize);
    if let Some(slot) = ahead(2 * LEAD) {
        prefetch(&control.ai[slot].foe);
        units.prefetch(slot);
    }
    if let Some(slot) = ahead(LEAD) {
        units.prefetch_victim(control.ai[slot].foe.slot());
    }
}

/// What the phase reads and writes. An action can be anything that a unit does, so this is the
/// widest of the phases. Each action passes on only the parts that its mechanic needs.
struct Actions<'a> {
    setup: &'a MatchSetup,
    tick: u32,
    salt: u32,
    vision: &'a Vision,
    dice: &'a mut DiceStreams,
    players: &'a mut Players,
    units: &'a mut Units,
    control: &'a mut Control,
    shots: &'a mut Shots,
    routes: &'a mut Routes,
    arrivals: &'a mut Arrivals,
    terrain: &'a mut Terrain,
    loot: &'a mut Loot,
    index: &'a mut UnitIndex,
    events: &'a mut Vec<Event>,
    queue: &'a mut ActionQueue,
    requests: &'a mut Requests,
}

impl<'a> Actions<'a> {
    #[inline]
    #[rustfmt::skip] // A line for each field would make this three times as long.
    fn of(world: &'a mut World) -> Self {
        let World { setup, state, derived, scratch: Scratch { events, actions, requests, .. } } = world;
        let State {
            tick, salt, vision, dice, players, units, control, shots, routes, arrivals, terrain, loot, ..
        } = state;
        Self {
            setup, tick: *tick, salt: *salt, vision, dice, players, units, control, shots, routes,
            arrivals, terrain, loot, index: &mut derived.index, events, queue: actions, requests,
        }
    }

    /// Puts the actions in the order of their slots. The dice choose upward or downward, so that a
    /// contest for a mine, an item or a kill favours no seat.
    fn line_up(self) {
        let ActionQueue { blocks, waiting, arriving } = self.queue;
        arriving.reset();
        blocks.iter_mut().for_each(|block| waiting.append(&mut block.0));
        if waiting.is_empty() {
            return;
        }
        let is_upward = if self.setup.is_v1() {
            let blocked = waiting.iter().filter(|it| matches!(it.kind, ActionKind::GiveUp));
            let slots = blocked.map(|it| it.slot as usize);
            v1::blockade::review_all(self.units, self.arrivals, self.control, slots);
            self.dice.ties.next_u32() & 1 == 0
        } else {
            // A stream of dice would be moved on by what happens in the fog.
            let mixed = (self.tick ^ self.salt).wrapping_mul(0x9e37_79b9);
            (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 31 == 0
        };
        if is_upward {
            waiting.reverse();
        }
    }

    /// Carries out actions until one has a follow-up, and returns that with its unit's slot. An attack
    /// has one only if it `is_heard` by the extension, or a trigger may wait for it.
    #[inline]
    fn run_to_follow_up(mut self, is_heard: bool) -> Option<(usize, FollowUp)> {
        loop {
            let Action { slot, kind } =
                self.queue.waiting.pop().filter(|_| !self.setup.is_cancelled())?;
            let (slot, identity) = (slot as usize, self.units.identity(slot as usize));
            prefetch_strikes(&self.queue.waiting, self.units, self.control);
            // An earlier action may have taken the unit aboard another.
            if !identity.is_active() {
                continue;
            }
            match self.carry_out(slot, kind) {
                Some(FollowUp::Attacked { .. }) if !is_heard && !identity.has_status => {}
                Some(follow_up) => return Some((slot, follow_up)),
                None => {}
            }
        }
    }

    #[inline]
    fn carry_out(&mut self, slot: usize, kind: ActionKind) -> Option<FollowUp> {
        match kind {
            ActionKind::Strike => return self.strike(slot),
            ActionKind::TakeArrivalSlot => {
                let Self {
                    setup,
                    tick,
                    vision,
                    units,
                    control,
                    arrivals,
                    terrain,
                    index,
                    queue,
                    ..
                } = self;
                let field = Battlefield { setup, tick: *tick, units, terrain, vision };
                arrival::take_slot(field, index, control, arrivals, queue, slot);
            }
            ActionKind::GiveUp if !self.setup.is_v1() => self.tasks().wait_for_way(slot),
            ActionKind::FinishTask | ActionKind::GiveUp => self.tasks().finish(slot),
            ActionKind::Interact => return self.interact(slot),
            ActionKind::FinishWork if self.control.tasks[slot].kind.is_cast() => {
                return Some(FollowUp::GoOnCasting);
            }
            ActionKind::FinishWork => self.finish_work(slot),
            ActionKind::LoseTarget => self.tasks().lose_target(slot),
            ActionKind::FindRoute(goal) => self.requests.routes.push(PathRequest { slot, goal }),
            ActionKind::ReviewWay(goal) => self.requests.reviews.push(PathRequest { slot, goal }),
            ActionKind::ReportJam => self.requests.jams.push(slot),
            ActionKind::FeelAround => self.feel_around(slot),
        }
        None
    }

    /// A shooter whose foe is doomed holds its fire, and stays ready until it has picked another.
    #[inline]
    fn strike(&mut self, slot: usize) -> Option<FollowUp> {
        let Self { setup, tick, dice, units, control, shots, events, .. } = self;
        let (rules, tick, foe) = (&setup.rules, *tick, control.ai[slot].foe);
        let victim = units.find(foe)?;
        if combat::is_overkill(units, tick, slot, victim) {
            let (ai, next) =
                (control.ai.edit(slot), (tick + 1).next_multiple_of(targeting::PERIOD));
            (ai.ready_at, ai.mode, ai.until) = (tick, AiMode::Aiming, next + 1);
            control.wake(slot, next);
            return None;
        }
        let dice = dice.combat(units.identity(slot).owner, units.identity(victim).owner);
        let shot = combat::roll_attack(setup, tick, units, dice, slot, victim)?;
        if !setup.is_v1() {
            combat::forecast(rules, units, control, slot, victim, &shot);
        }
        shots.push(shot);
        events.push(Event::Attacked { attacker: shot.attacker, target: foe, at: shot.from });
        Some(FollowUp::Attacked { victim })
    }

    /// A walker's team learns of the buildings that it touches.
    fn feel_around(&mut self, slot: usize) {
        let Self { setup, units, terrain, vision, index, .. } = self;
        let reach = Fx::from_int(i32::from(units.stats(slot).size) * 2 + 1);
        let near: Vec<usize> =
            index.of(&setup.map, units).within(units.positions[slot], reach).collect();
        let team = units.identity(slot).team;
        for other in near {
            if vision.ghost(setup, team, units.id(other)).is_none()
                && let Some(building) = units.building_mut(other)
            {
                building.known_by |= 1 << team;
                terrain.known.touch(units.footprint(&setup.rules, other));
            }
        }
    }

    fn interact(&mut self, slot: usize) -> Option<FollowUp> {
        match self.control.tasks[slot].kind {
            TaskKind::Cast | TaskKind::UseItem | TaskKind::Autocast => {
                return Some(FollowUp::StartCast);
            }
            TaskKind::Board => return Some(FollowUp::Board),
            TaskKind::Unload => return Some(FollowUp::Unload),
            TaskKind::Mine | TaskKind::Chop | TaskKind::Deliver => self.start_gathering(slot),
            TaskKind::Build => self.start_building(slot),
            TaskKind::Construct => self.start_shift(slot),
            TaskKind::PickUp | TaskKind::Drop => self.handle_item(slot),
            _ => self.tasks().finish(slot),
        }
        None
    }

    fn handle_item(&mut self, slot: usize) {
        let (task, here) = (self.control.tasks[slot], self.units.positions[slot]);
        let Self { setup, tick, units, control, terrain, loot, events, .. } = self;
        let mut heroes = Heroes {
            stats: StatEditor { rules: &setup.rules, tick: *tick, units, control },
            events,
        };
        let result = if task.kind == TaskKind::PickUp {
            heroes.pick_up(loot, slot, task.item())
        } else {
            // An item that is aimed at a wall falls on the hero's side of it.
            let near_side = OnFoot { ground: terrain.ground(), size: 1 }.near_side(here, task.to);
            let at = near_side.filter(|_| !setup.is_v1()).unwrap_or(task.to);
            heroes.put_down(terrain, loot, slot, task.detail.into(), at)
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
        let building = match construction::lay_foundation(&mut self.spawner(), owner, kind, at) {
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
        let (is_empty_handed, (_, load)) =
            (self.units.cargo[slot].gold == 0, self.load_from_mine(slot));
        match self.units.find(task.target).and_then(|mine| self.units.building_mut(mine)) {
            Some(mine) if mine.busy_until > tick => self.control.wake(slot, mine.busy_until),
            Some(mine) => {
                mine.busy_until = tick + ticks(load.time).max(1);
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
            let (ore, load) = self.load_from_mine(slot);
            let has_other_ore = cargo.gold > 0 && self.units.ore(slot).0 != ore;
            let room = if has_other_ore { 0 } else { load.amount.saturating_sub(cargo.gold) };
            let taken = gathering::dig(self.units, mine, room);
            if taken > 0 {
                self.units.ores.put(slot, ore.index() as u8);
            }
            self.units.cargo.edit(slot).gold += taken;
        }
        self.tasks().start_trip(slot);
    }

    /// What a worker digs from the mine of its task, and its load of that.
    fn load_from_mine(&self, worker: usize) -> (Resource, LoadRules) {
        let rules = |slot| self.setup.rules.unit(self.units.kind(slot));
        let mine = self
            .units
            .find(self.control.tasks[worker].target)
            .and_then(|it| rules(it).mine.as_ref());
        let ore = mine.map_or(Resource::Gold, MineRules::yields);
        (ore, rules(worker).load_of(ore).unwrap_or_default())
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

    fn spawner(&mut self) -> Spawner<'_> {
        let Self { setup, tick, vision, players, units, control, terrain, routes, index, .. } =
            self;
        Spawner { setup, tick: *tick, vision, players, units, control, terrain, routes, index }
    }
}
