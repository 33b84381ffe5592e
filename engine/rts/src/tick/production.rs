//! Buildings finish the jobs that are due: a unit comes out, or research takes effect.

use tercio_core::{Fx, Pos};
use tercio_nav::Cell;

use crate::command::{Order, Target};
use crate::derived::UnitIndex;
use crate::event::Event;
use crate::mechanics::{Battlefield, Orders, Tasks, UnitSpawner, jobs};
use crate::rules::UnitType;
use crate::setup::MatchSetup;
use crate::state::{Control, Job, Loot, Players, Terrain, Units, Vision, raise};
use crate::time::SECOND;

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
    pub fn run(mut self, due: &mut Vec<usize>) {
        let busy = self.units.buildings().filter(|(_, building)| !building.queue().is_empty());
        due.clear();
        due.extend(busy.filter(|(_, it)| it.done_at <= self.tick).map(|(slot, _)| slot));
        for &slot in due.iter() {
            match self.units.building(slot).map(|it| (it.queue()[0], it.rally)) {
                Some((Job::Train(kind), rally)) => self.train(slot, kind, rally),
                Some((Job::Research(research), _)) => {
                    let Self { setup, tick, players, units, control, events, .. } = &mut self;
                    units.dequeue_job(&setup.rules, *tick, slot, 0);
                    let owner = units.identity(slot).owner;
                    events.extend(jobs::complete_research(
                        setup, *tick, players, units, control, owner, research,
                    ));
                }
                None => {}
            }
        }
    }

    /// The unit comes out on the side of the rally point, or else on that of the map's middle.
    fn train(&mut self, building: usize, kind: UnitType, rally: Target) {
        let tick = self.tick;
        let Self { setup, terrain, vision, players, units, control, index, events, .. } = self;
        let rally = match rally {
            Target::Point(point) => Some((None, point)),
            Target::Unit(id) => jobs::rally_target(
                Battlefield { setup, tick, units, terrain, vision },
                building,
                id,
            ),
            Target::None => None,
        };
        let owner = units.identity(building).owner;
        let toward = rally.map_or(setup.map.bounds().centre(), |(_, point)| point);
        let margin = units.base_stats(owner, kind).radius + Fx::ratio(1, 8);
        let exit = units.shape(building).nearest(toward, margin);
        let mut spawner = UnitSpawner { setup, tick, terrain, players, units, control, index };
        let Some(&slot) = spawner.add_group(owner, kind, exit, 1).first() else {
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
    fn send_to_rally(&mut self, slot: usize, target: Option<usize>, point: Pos) {
        let Self { setup, tick, terrain, vision, loot, players, units, control, events, .. } = self;
        let leader = target.filter(|&target| !units.identity(target).is_building());
        let choices = [
            target.map(|target| Order::Mine(units.id(target))),
            target.map(|target| Order::Construct(units.id(target))),
            leader.map(|leader| Order::Follow(units.id(leader))),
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
