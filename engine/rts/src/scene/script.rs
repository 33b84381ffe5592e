//! Plays a scenario's script. Its orders are ordinary commands, so fog applies to them.

use tercio_core::{Fx, Pos, SeatId, Simulation, Start, StateHash};

use super::Scene;
use super::file::File;
use super::recruits::Recruits;
use super::steps::{Script, Step, TEAMS_ADVICE, TargetRef, time};
use crate::command::{Command, Order, Selection, Target};
use crate::document::Fault;
use crate::event::{Event, Refusal};
use crate::ids::{Owner, UnitId};
use crate::map::Map;
use crate::rules::Rules;
use crate::setup::Setup;
use crate::time::TICK_RATE;
use crate::world::World;

/// A scenario being played.
pub struct ScenarioRun {
    scene: Scene,
    length: u32,
    groups: Vec<Group>,
    /// What is still to happen, in reverse order.
    steps: Vec<(u32, Step)>,
    recruits: Recruits,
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
}

struct Group {
    name: String,
    /// Each member, and where it stood after the last tick.
    members: Vec<(UnitId, Pos)>,
    last_moved_tick: u32,
}

impl ScenarioRun {
    pub(super) fn new(file: &File, map: Map, rules: Rules) -> Result<Self, Fault> {
        let length = time("seconds".to_owned(), file.seconds)?;
        let Script { seats, groups, steps } = Script::new(file, &map, &rules)?;
        let of_map = |warning| format!("{:?}: {warning}", file.map);
        let mut warnings: Vec<_> = map.warnings().into_iter().map(of_map).collect();
        let players = seats.len() as u16;
        let start = Start::new(file.seed, TICK_RATE).with_seats(seats);
        let mut scene: Scene = Scene::new(Setup::new(map, rules).sandbox(), &start)
            .map_err(|error| Fault::new("map", error.to_string()))?;
        scene.rts_mut().arrange(|world| {
            (0..players).for_each(|seat| world.grant(SeatId(seat), file.gold, file.lumber));
        });
        let group = |name| Group { name, members: Vec::new(), last_moved_tick: 0 };
        let groups = groups.into_iter().map(group).collect();
        warnings.extend(overdue(file, &steps, length));
        if !file.teams.is_empty() && file.teams.iter().all(|team| team.len() < 2) {
            warnings.push(format!("`teams` makes no allies; {TEAMS_ADVICE}"));
        }
        let (recruits, refusals) = Default::default();
        let mut run =
            Self { scene, length, groups, steps: Vec::new(), recruits, refusals, warnings };
        for (index, (tick, step)) in steps.into_iter().enumerate() {
            let (0, Step::Spawn { count, .. }) = (tick, step) else {
                run.steps.push((tick, step));
                continue;
            };
            let placed = run.play(step);
            if placed < count {
                let cause = format!("there is room for only {placed} of {count} there");
                return Err(Fault::new(format!("spawn[{index}].count"), cause));
            }
        }
        run.steps.sort_by_key(|&(tick, _)| tick);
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

    /// Runs one tick. Returns false, and does nothing, once the time is up.
    pub fn step(&mut self) -> bool {
        let tick = self.scene.ticks() as u32;
        if tick >= self.length {
            return false;
        }
        while let Some((_, step)) = self.steps.pop_if(|(due, _)| *due <= tick) {
            self.play(step);
        }
        let second = self.second();
        self.recruits.note_due(self.scene.rts().view_all());
        for event in self.scene.step() {
            if let Event::Refused { seat, reason } = *event {
                self.refusals.push((second, seat, reason));
            }
        }
        let view = self.scene.rts().view_all();
        for (group, id) in self.recruits.take_new(view, self.scene.events()) {
            let at = view.unit(id).map_or(Pos::ZERO, |unit| unit.position());
            self.groups[group].members.push((id, at));
        }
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
    fn play(&mut self, step: Step) -> u32 {
        let ordered = step.ordered_group().map(|group| &self.groups[group]);
        if let Some(Group { name, .. }) = ordered.filter(|group| group.members.is_empty()) {
            let second = self.second();
            self.warnings.push(format!("nobody has joined {name:?} by its order at {second} s"));
        }
        match step {
            Step::Spawn { group, seat, kind, at, count } => {
                let ids =
                    self.scene.rts_mut().arrange(|world| world.spawn_group(seat, kind, at, count));
                let view = self.scene.rts().view_all();
                let placed = ids.iter().filter_map(|&id| Some((id, view.unit(id)?.position())));
                self.groups[group].members.extend(placed);
                return ids.len() as u32;
            }
            Step::Order { group, order, target_ref, queue, into } => {
                if let Order::Build(kind, at) = order {
                    for (seat, _) in self.living(group) {
                        let view = self.scene.rts().view_all();
                        self.recruits.expect_building(view, seat, kind, at, into);
                    }
                }
                self.send(group, self.with_target(order, target_ref), queue)
            }
            Step::Learn { group, ability } => {
                self.tell_each(group, |hero| Command::Learn { hero, ability })
            }
            Step::Train { group, kind, into } => {
                self.change_jobs(group, |recruits, world, id| recruits.train(world, id, kind, into))
            }
            Step::Cancel { group, kind } => {
                self.change_jobs(group, |recruits, world, id| recruits.cancel(world, id, kind))
            }
            Step::Rally { group, target_ref } => {
                for (seat, building) in self.living(group) {
                    let target = target_ref.map_or(Target::None, |it| self.rally_target(seat, it));
                    self.scene.command(seat, Command::Rally { building, target });
                }
            }
        }
        0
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
            other => other,
        }
    }

    fn send(&mut self, group: usize, order: Order, queue: bool) {
        let mut members = self.living(group);
        members.sort_unstable();
        for squad in members.chunk_by(|a, b| a.0 == b.0) {
            let (seat, selection) = (squad[0].0, Selection(0));
            self.scene.command(seat, Command::select(selection, squad.iter().map(|&(_, id)| id)));
            self.scene.command(seat, Command::Order { selection, order, queue });
        }
    }

    fn tell_each(&mut self, group: usize, command: impl Fn(UnitId) -> Command) {
        for (seat, id) in self.living(group) {
            self.scene.command(seat, command(id));
        }
    }

    fn change_jobs(
        &mut self,
        group: usize,
        change: impl Fn(&mut Recruits, &mut World, UnitId) -> Result<(), Refusal>,
    ) {
        let (members, second) = (self.living(group), self.second());
        self.scene.rts_mut().arrange(|world| {
            for (seat, id) in members {
                let refusal = change(&mut self.recruits, world, id).err();
                self.refusals.extend(refusal.map(|reason| (second, seat, reason)));
            }
        });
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

/// A remark on each step that comes too late to be played.
fn overdue(file: &File, steps: &[(u32, Step)], length: u32) -> Vec<String> {
    let spawns = (0..file.spawn.len()).map(|index| ("spawn", index));
    let tables = spawns.chain((0..file.order.len()).map(|index| ("order", index)));
    let late = tables.zip(steps).filter(|(_, (tick, _))| *tick >= length.max(1));
    late.map(|((table, index), _)| format!("{table}[{index}] is due after the end")).collect()
}
