//! Buildings finish the jobs that are due: a unit comes out, research takes effect, or the
//! building becomes another.

use tercio_core::Pos;
use tercio_nav::Cell;

use crate::command::{Order, Target};
use crate::derived::UnitIndex;
use crate::event::Event;
use crate::ids::UnitId;
use crate::mechanics::{Battlefield, Orders, Tasks, UnitSpawner, exits, jobs, transforming};
use crate::rules::{ResearchType, UnitType};
use crate::setup::MatchSetup;
use crate::state::{Control, Job, Loot, Players, Terrain, Units, Vision, Work, raise};
use crate::time::SECOND;
use crate::world::World;

/// What the phase reads and writes.
pub(super) struct Production<'a> {
    pub setup: &'a MatchSetup,
    pub tick: u32,
    pub terrain: &'a Terrain,
    pub vision: &'a Vision,
    pub loot: &'a Loot,
    pub players: &'a mut Players,
    pub units: &'a mut Units,
    pub control: &'a mut Control,
    pub index: &'a mut UnitIndex,
    pub events: &'a mut Vec<Event>,
}

impl Production<'_> {
    /// Leaves in `due` the slots of the buildings that were due. Upgrades are left to [`upgrade`].
    pub fn run(mut self, due: &mut Vec<usize>) {
        let busy = self.units.buildings().filter(|(_, building)| !building.queue().is_empty());
        due.clear();
        due.extend(busy.filter(|(_, it)| it.done_at <= self.tick).map(|(slot, _)| slot));
        for &slot in due.iter() {
            if self.setup.is_cancelled() {
                return;
            }
            match self.units.building(slot).map(|it| (it.queue()[0], it.rally)) {
                Some((Job::Train(_), _)) if self.is_overloaded(slot) => {}
                Some((Job::Train(kind), rally)) => self.train(slot, kind, rally),
                Some((Job::Research(research), _)) if self.is_redundant(slot, research) => {
                    _ = jobs::cancel(
                        &self.setup.rules,
                        self.tick,
                        self.players,
                        self.units,
                        slot,
                        0,
                    );
                }
                Some((Job::Research(research), _)) => {
                    let Self { setup, tick, players, units, control, events, .. } = &mut self;
                    units.dequeue_job(&setup.rules, *tick, slot, 0);
                    let owner = units.identity(slot).owner;
                    events.extend(jobs::complete_research(
                        setup, *tick, players, units, control, owner, research,
                    ));
                }
                Some((Job::Upgrade(_), _)) | None => {}
            }
        }
    }

    /// Whether a building must keep its new unit inside for another tick.
    fn is_overloaded(&self, building: usize) -> bool {
        self.players.is_overloaded(self.units, self.units.identity(building).owner, Work::Placing)
    }

    /// An owner may have come by some research in another way, as when it inherits this building.
    fn is_redundant(&self, building: usize, research: ResearchType) -> bool {
        let owner = self.units.identity(building).owner;
        self.players[owner].researched().contains(&research) && !self.setup.is_v1()
    }

    fn train(&mut self, building: usize, kind: UnitType, rally: Target) {
        let tick = self.tick;
        let Self { setup, terrain, vision, players, units, control, index, events, .. } = self;
        let field = Battlefield { setup, tick, units, terrain, vision };
        let rally = match rally {
            Target::Point(point) => Some((None, point)),
            Target::Unit(id) => jobs::rally_point(field, building, id).map(|at| (Some(id), at)),
            Target::None => None,
        };
        let owner = units.identity(building).owner;
        let exits = exits::of(
            field,
            building,
            units.base_stats(owner, kind),
            rally.map(|(_, point)| point),
        );
        let mut spawner = UnitSpawner { setup, tick, terrain, players, units, control, index };
        let Some(slot) =
            exits.into_iter().find_map(|it| spawner.add_group(owner, kind, it, 1).pop())
        else {
            // There is no room for the unit, so it waits inside and tries again.
            if let Some(building) = units.building_mut(building) {
                building.done_at = tick + SECOND;
            }
            return;
        };
        units.dequeue_job(&setup.rules, tick, building, 0);
        raise(&mut players.edit(owner).tally.trained, 1_u8);
        let (unit, at) = (units.id(slot), units.positions[slot]);
        events.extend(setup.seat(owner).map(|seat| Event::Trained { seat, unit, kind, at }));
        if let Some((target, point)) = rally {
            self.send_to_rally(slot, target, point);
        }
    }

    /// Tries the orders that may suit the rally point, and gives the first that the unit can
    /// follow.
    fn send_to_rally(&mut self, slot: usize, target: Option<UnitId>, point: Pos) {
        let Self { setup, tick, terrain, vision, loot, players, units, control, events, .. } = self;
        let is_unit =
            |&id: &UnitId| units.find(id).is_some_and(|it| !units.identity(it).is_building());
        let choices = [
            target.map(Order::Mine),
            target.map(Order::Construct),
            target.filter(is_unit).map(Order::Follow),
            Some(Order::Chop(Cell::of(point))),
            Some(Order::Move(point)),
        ];
        let field = Battlefield { setup, tick: *tick, units, terrain, vision };
        let mut orders = Orders { tasks: Tasks { field, control, events }, players, loot };
        for order in choices.into_iter().flatten() {
            if orders.give(&[slot], order, false).is_ok() {
                return;
            }
        }
    }
}

/// Finishes a building's upgrade, if that is due. One that has no room yet tries again later.
pub(super) fn upgrade(world: &mut World, slot: usize) {
    let (tick, building) = (world.state.tick, world.state.units.building_mut(slot));
    let Some(building) = building.filter(|it| it.done_at <= tick) else { return };
    if let Some(&Job::Upgrade(kind)) = building.queue().first() {
        building.done_at = tick + SECOND;
        if transforming::morph(world, slot, kind, None) {
            world.state.units.dequeue_job(&world.setup.rules, tick, slot, 0);
        }
    }
}
