//! Plays a scenario. Its orders are ordinary commands, so fog applies to them.

use tercio_core::{Fx, Pos, SeatId, Simulation, Start, StateHash};

use super::file::{Expect, File};
use super::pending_groups::PendingGroups;
use super::steps::{Arrival, Plan, Step, StepAction, TEAMS_ADVICE, TargetRef, time};
use super::{Scene, scripted};
use crate::command::{Command, Order, Selection, Target};
use crate::document::Fault;
use crate::event::{Event, Refusal};
use crate::ids::{Owner, UnitId};
use crate::mechanics::shops;
use crate::setup::Setup;
use crate::time::TICK_RATE;
use crate::world::World;

/// A scenario being played.
pub struct ScenarioRun {
    scene: Scene,
    length: u32,
    groups: Vec<Group>,
    /// What is still to happen, in reverse order.
    steps: Vec<Step>,
    /// The players' input that is still to come, likewise.
    inputs: Vec<(u32, SeatId, Command)>,
    expect: Expect,
    pending_groups: PendingGroups,
    refusals: Vec<(Fx, SeatId, Refusal)>,
    warnings: Vec<String>,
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
    /// The living ones, in the same order.
    pub members: Vec<UnitId>,
}

struct Group {
    name: String,
    /// Each member, and where it stood after the last tick.
    members: Vec<(UnitId, Pos)>,
    last_moved_tick: u32,
}

impl ScenarioRun {
    pub(super) fn new(file: &File, setup: Setup) -> Result<Self, Fault> {
        let length = time("seconds".to_owned(), file.seconds)?;
        let Plan { mut seats, groups, goods, research, steps } =
            Plan::new(file, setup.map(), setup.rules())?;
        scripted::choose_options(file, setup.script(), &mut seats[0])?;
        let (inputs, expect) = (scripted::inputs(file)?, file.expect.clone());
        let of_map = |warning| format!("{:?}: {warning}", file.map);
        // Whoever reads a custom game's folder reports on its map.
        let of_file = setup.map().warnings().into_iter().filter(|_| file.custom.is_none());
        let mut warnings: Vec<_> = of_file.map(of_map).collect();
        let players = seats.len() as u16;
        let start = Start::new(file.seed, TICK_RATE).with_seats(seats);
        let mut scene: Scene = Scene::new(setup, &start).map_err(|error| {
            Fault::new(if file.custom.is_some() { "custom" } else { "map" }, error.to_string())
        })?;
        scene.rts_mut().arrange(|world| {
            for seat in (0..players).map(SeatId) {
                world.grant_goods(seat, goods);
                research.iter().for_each(|&it| world.grant_research(seat, it));
            }
        });
        let group = |name| Group { name, members: Vec::new(), last_moved_tick: 0 };
        let groups = groups.into_iter().map(group).collect();
        warnings.extend(overdue(file, &steps, length));
        let late = inputs.iter().filter(|input| input.0 >= length);
        warnings.extend(
            late.map(|(_, seat, _)| format!("an input of player {seat} is due after the end")),
        );
        if !file.teams.is_empty() && file.teams.iter().all(|team| team.len() < 2) {
            warnings.push(format!("`teams` makes no allies; {TEAMS_ADVICE}"));
        }
        let (pending_groups, refusals) = Default::default();
        let mut run = Self {
            scene,
            length,
            groups,
            steps: Vec::new(),
            inputs,
            expect,
            pending_groups,
            refusals,
            warnings,
        };
        for (index, step) in steps.into_iter().enumerate() {
            let (0, StepAction::Spawn(arrival)) = (step.tick, &step.action) else {
                run.steps.push(step);
                continue;
            };
            let (placed, count) = (run.spawn(step.group, arrival), arrival.count);
            if placed < count {
                let cause = format!("there is room for only {placed} of {count} there");
                return Err(Fault::new(format!("spawn[{index}].count"), cause));
            }
        }
        run.steps.sort_by_key(|step| step.tick);
        run.steps.reverse();
        Ok(run)
    }

    /// The scenario's length in ticks.
    pub fn length(&self) -> u32 {
        self.length
    }

    /// Likely slips in the file and its map, which do not stop it from playing. Playing may add more.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The match as it stands.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Whether the file has units still to spawn.
    pub fn has_spawns_left(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.action, StepAction::Spawn(_)))
    }

    /// Gives a command beside the scenario's own orders. It runs in the next tick.
    pub fn command(&mut self, seat: SeatId, command: Command) {
        self.scene.command(seat, command);
    }

    /// Runs one tick. Returns false, and does nothing, once the time is up or a script has ended
    /// the match.
    pub fn step(&mut self) -> bool {
        let tick = self.scene.ticks() as u32;
        if tick >= self.length || self.scene.rts().is_over() {
            return false;
        }
        while let Some(step) = self.steps.pop_if(|step| step.tick <= tick) {
            self.play(step);
        }
        while let Some((_, seat, command)) = self.inputs.pop_if(|input| input.0 <= tick) {
            self.scene.command(seat, command);
        }
        let second = self.second();
        self.pending_groups.note_due(self.scene.rts().view_all());
        for event in self.scene.step() {
            match *event {
                Event::Refused { seat, reason } => self.refusals.push((second, seat, reason)),
                Event::Overloaded { owner } => self.warnings.push(format!(
                    "at {second} s the effects or summons of {} reached their limit on work, so \
                     some were left out",
                    match owner {
                        Owner::Seat(seat) => format!("player {seat}"),
                        _ => "the neutral units".to_owned(),
                    }
                )),
                _ => {}
            }
        }
        for (group, id) in
            self.pending_groups.take_new(self.scene.rts().view_all(), self.scene.events())
        {
            self.enlist(group, id);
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

    fn second(&self) -> Fx {
        Fx::ratio(self.scene.ticks() as i32, TICK_RATE.into())
    }

    /// Returns how many units appeared.
    fn spawn(&mut self, group: usize, arrival: &Arrival) -> u32 {
        let &Arrival { seat, kind, at, count, health, experience, ref items } = arrival;
        let ids = self.scene.rts_mut().arrange(|world| {
            let ids = world.spawn_group(seat, kind, at, count);
            for &id in &ids {
                world.grant_experience(id, experience);
                items.iter().for_each(|&item| _ = world.grant_item(id, item));
                let units = &mut world.state.units;
                if let Some((slot, health)) = units.find(id).zip(health) {
                    units.set_health(slot, health.min(units.health(slot) as u32) as i32);
                }
            }
            ids
        });
        ids.iter().for_each(|&id| self.enlist(group, id));
        ids.len() as u32
    }

    fn enlist(&mut self, group: usize, id: UnitId) {
        let at = self.scene.rts().view_all().unit(id).map_or(Pos::ZERO, |unit| unit.position());
        self.groups[group].members.push((id, at));
    }

    fn play(&mut self, Step { group, action, .. }: Step) {
        let Group { name, members, .. } = &self.groups[group];
        if members.is_empty() && !matches!(action, StepAction::Spawn(_)) {
            let second = self.second();
            self.warnings.push(format!("nobody has joined {name:?} by its order at {second} s"));
        }
        match action {
            StepAction::Spawn(arrival) => _ = self.spawn(group, &arrival),
            StepAction::Order { order, target_ref, queue, into } => {
                if let Order::Build(kind, at) = order {
                    for (seat, _) in self.living(group) {
                        let view = self.scene.rts().view_all();
                        self.pending_groups.expect_building(view, seat, kind, at, into);
                    }
                }
                let order = self.with_target(order, target_ref);
                self.send(self.living(group), |selection| Command::Order {
                    selection,
                    order,
                    queue,
                })
            }
            StepAction::Use { item, aim, target_ref, queue } => {
                for (seat, id) in self.living(group) {
                    let hero = self.scene.rts().view_all().unit(id).and_then(|it| it.hero());
                    let slot =
                        hero.and_then(|it| it.items().iter().position(|&it| it == Some(item)));
                    // A slot beyond the inventory is refused like an empty one.
                    let order = Order::UseItem(slot.map_or(u8::MAX, |it| it as u8), aim);
                    let order = self.with_target(order, target_ref);
                    self.send(vec![(seat, id)], |selection| Command::Order {
                        selection,
                        order,
                        queue,
                    });
                }
            }
            StepAction::Learn(ability) => {
                self.tell_each(group, |hero| Command::Learn { hero, ability })
            }
            StepAction::Autocast { ability, on } => self
                .send(self.living(group), |selection| Command::Autocast { selection, ability, on }),
            StepAction::Buy { item, shop } => {
                let shop = self.find(shop).unwrap_or_default();
                self.tell_each(group, |hero| Command::Buy { hero, shop, item })
            }
            StepAction::Job { job, into } => {
                self.act_at_once(group, |pending_groups, world, _, id| {
                    pending_groups.enqueue(world, id, job, into)
                });
            }
            StepAction::Cancel(kind) => {
                self.act_at_once(group, |pending_groups, world, _, id| {
                    pending_groups.cancel(world, id, kind)
                });
            }
            StepAction::Hire { kind, into } => {
                let hired = self.act_at_once(group, |_, world, seat, shop| {
                    shops::hire(world, seat.0 as u8, shop, kind)
                });
                into.into_iter()
                    .for_each(|into| hired.iter().for_each(|&id| self.enlist(into, id)));
            }
            StepAction::Rally(target_ref) => {
                for (seat, building) in self.living(group) {
                    let target = target_ref.map_or(Target::None, |it| self.rally_target(seat, it));
                    self.scene.command(seat, Command::Rally { building, target });
                }
            }
        }
    }

    /// A group's living members, each with its player.
    fn living(&self, group: usize) -> Vec<(SeatId, UnitId)> {
        let view = self.scene.rts().view_all();
        let owned = |&(id, _): &(UnitId, Pos)| match view.unit(id)?.owner() {
            Owner::Seat(seat) => Some((seat, id)),
            _ => None,
        };
        self.groups[group].members.iter().filter_map(owned).collect()
    }

    fn find(&self, target_ref: TargetRef) -> Option<UnitId> {
        match target_ref {
            TargetRef::Group(group) => self.living(group).first().map(|&(_, id)| id),
            TargetRef::Cell(cell) => {
                let view = self.scene.rts().view_all();
                view.units()
                    .find(|it| it.footprint().is_some_and(|cells| cells.contains(cell)))
                    .map(|it| it.id())
            }
        }
    }

    /// A cell stands for the mine or the friendly building on it, as a click there would.
    fn rally_target(&self, seat: SeatId, target_ref: TargetRef) -> Target {
        let (rts, id) = (self.scene.rts(), self.find(target_ref).unwrap_or_default());
        let owner = rts.view_all().unit(id).map(|unit| unit.owner());
        match target_ref {
            TargetRef::Cell(cell) if owner.is_none_or(|it| rts.view(seat).is_hostile(it)) => {
                Target::Point(cell.centre())
            }
            _ => Target::Unit(id),
        }
    }

    fn with_target(&self, order: Order, target_ref: Option<TargetRef>) -> Order {
        let Some(target_ref) = target_ref else { return order };
        let id = self.find(target_ref).unwrap_or_default();
        match order {
            Order::Attack(_) => Order::Attack(id),
            Order::Follow(_) => Order::Follow(id),
            Order::Mine(_) => Order::Mine(id),
            Order::Cast(ability, _) => Order::Cast(ability, Target::Unit(id)),
            Order::UseItem(slot, _) => Order::UseItem(slot, Target::Unit(id)),
            Order::Board(_) => Order::Board(id),
            other => other,
        }
    }

    /// Has each player select its own among `members`, and give a command to that selection.
    fn send(&mut self, mut members: Vec<(SeatId, UnitId)>, command: impl Fn(Selection) -> Command) {
        members.sort_unstable();
        for squad in members.chunk_by(|a, b| a.0 == b.0) {
            let (seat, selection) = (squad[0].0, Selection(0));
            self.scene.command(seat, Command::select(selection, squad.iter().map(|&(_, id)| id)));
            self.scene.command(seat, command(selection));
        }
    }

    fn tell_each(&mut self, group: usize, command: impl Fn(UnitId) -> Command) {
        for (seat, id) in self.living(group) {
            self.scene.command(seat, command(id));
        }
    }

    /// Has each member act between ticks, where each has an answer of its own.
    fn act_at_once<T>(
        &mut self,
        group: usize,
        act: impl Fn(&mut PendingGroups, &mut World, SeatId, UnitId) -> Result<T, Refusal>,
    ) -> Vec<T> {
        let (members, second) = (self.living(group), self.second());
        self.scene.rts_mut().arrange(|world| {
            let results = members.into_iter().filter_map(|(seat, id)| {
                let result = act(&mut self.pending_groups, world, seat, id);
                result.map_err(|reason| self.refusals.push((second, seat, reason))).ok()
            });
            results.collect()
        })
    }

    /// Each group: those of the spawns and then those that orders make, in the order of the file.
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
                members: living().map(|unit| unit.id()).collect(),
            }
        };
        self.groups.iter().map(report).collect()
    }

    /// The orders that did nothing: at which second, whose, and why.
    pub fn refusals(&self) -> &[(Fx, SeatId, Refusal)] {
        &self.refusals
    }

    /// The script's fault, and each way in which the match is not as the scenario expects at its end.
    pub fn failures(&self) -> Vec<String> {
        scripted::failures(&self.expect, self.scene.rts())
    }

    /// The hash of the state now.
    pub fn hash(&mut self) -> StateHash {
        self.scene.rts_mut().state_hash()
    }
}

/// A remark on each step that comes too late to be played.
fn overdue(file: &File, steps: &[Step], length: u32) -> Vec<String> {
    let spawns = (0..file.spawn.len()).map(|index| ("spawn", index));
    let tables = spawns.chain((0..file.order.len()).map(|index| ("order", index)));
    let late = tables.zip(steps).filter(|(_, step)| step.tick >= length.max(1));
    late.map(|((table, index), _)| format!("{table}[{index}] is due after the end")).collect()
}
