//! Lets units go on with the orders that they could not finish, once the way has opened.

use std::collections::BTreeMap;

use tercio_core::Fx;
use tercio_nav::{Cell, Overlay, OverlayBuffer, Search};

use super::planning;
use super::traffic::END_SLACK;
use super::traffic::blockers::{self, Blockers, FAR, Router, WIDE_BERTH};
use crate::derived::UnitIndex;
use crate::mechanics::{OnFoot, Tasks};
use crate::space::Shape;
use crate::state::{Barrier, Goal, Routes, Task};
use crate::time::THINK_INTERVAL;

/// Ticks between looks at the goals, and at those that units block, which costs a search.
const PERIOD: u32 = THINK_INTERVAL;
const SEARCH_PERIOD: u32 = 4 * PERIOD;
/// What a look at one goal costs beside its search.
const CHECK_WORK: u32 = 20;
/// A unit that still cannot reach its goal moves only to get this much nearer.
const MIN_GAIN: Fx = Fx::from_int(2);
/// Units with one goal that stand in the same square of this many cells a side share a search.
const SQUARE_SHIFT: u32 = 3;

/// What the phase reads and writes.
pub(super) struct Goals<'a> {
    pub tasks: Tasks<'a>,
    pub routes: &'a mut Routes,
    pub index: &'a mut UnitIndex,
    pub search: &'a mut Search,
    pub overlay: &'a mut OverlayBuffer,
}

impl Goals<'_> {
    pub fn run(mut self) {
        let field = self.tasks.field;
        if !field.tick.is_multiple_of(PERIOD) {
            return;
        }
        blockers::forget_departed(field, self.tasks.control, self.routes);
        let is_due = |goal: &Goal| match goal.barrier {
            Barrier::Units => field.tick.is_multiple_of(SEARCH_PERIOD),
            _ => goal.is_stale || !goal.task.kind.is_march(),
        };
        let due = self.tasks.control.goals().filter(|(_, goal)| is_due(goal));
        let (mut due, mut searched) =
            (due.map(|(slot, it)| (slot, *it)).collect(), BTreeMap::new());
        planning::within_budget(
            field,
            &mut due,
            |it| it.0,
            |&(slot, goal): &(usize, Goal)| {
                let mut work = CHECK_WORK;
                let is_open = if goal.barrier == Barrier::Units {
                    let (identity, Cell { x, y }) =
                        (field.units.identity(slot), Cell::of(field.units.positions[slot]));
                    let group = (
                        identity.team,
                        identity.kind,
                        Cell::of(goal.task.to),
                        x >> SQUARE_SHIFT,
                        y >> SQUARE_SHIFT,
                    );
                    *searched
                        .entry(group)
                        .or_insert_with(|| self.is_unblocked(slot, &goal.task, &mut work))
                } else {
                    self.has_opened(slot, &goal)
                };
                if is_open {
                    self.tasks.resume(slot);
                } else if goal.is_stale {
                    self.tasks.control.remember_goal(slot, Goal { is_stale: false, ..goal });
                }
                work
            },
        );
    }

    /// Whether the ground now lets a unit reach its goal or get nearer to it. One that is breaking
    /// through a wall also thinks again whenever something has fallen.
    fn has_opened(&self, slot: usize, goal: &Goal) -> bool {
        let (field, task) = (self.tasks.field, &goal.task);
        let (on_foot, here) = (OnFoot::of(field, slot), field.units.positions[slot]);
        let target =
            (!task.kind.is_march()).then(|| field.known_shape(slot, task.target)).flatten();
        // A unit, unlike a place, may come out by itself.
        let has_moved = target.is_some_and(|it| it.centre != task.to);
        let is_nearer = || {
            let nearest = on_foot.ground.nearest_reachable(on_foot.size, here, task.to);
            nearest == task.to
                || nearest.distance(task.to) + MIN_GAIN <= goal.nearest.distance(task.to)
        };
        let is_reachable = || on_foot.can_reach(here, target.unwrap_or(Shape::point(task.to)));
        goal.is_stale
            && (goal.barrier == Barrier::Wall || is_nearer() || target.is_some() && is_reachable())
            || has_moved && is_reachable()
    }

    /// Whether there is now a way past the units that blocked a walk.
    fn is_unblocked(&mut self, slot: usize, task: &Task, work: &mut u32) -> bool {
        let Self { tasks: Tasks { field, control, .. }, routes, index, search, overlay } = self;
        let (OnFoot { ground, size }, here) =
            (OnFoot::of(*field, slot), field.units.positions[slot]);
        let (nearby, mut overlay) =
            (index.of(&field.setup.map, field.units), Overlay::new(overlay, ground, size));
        // A gap at which it has given up before must be narrower than it seems.
        let berth = if control.holdups[slot].waits > 1 { WIDE_BERTH } else { Fx::ZERO };
        *work +=
            Blockers::of(*field, control, nearby, slot).close(&mut overlay, routes, FAR, berth);
        let end = ground.nearest_reachable(size, here, task.to);
        Router { on_foot: OnFoot { ground, size }, overlay: &overlay, search, work }
            .route_to_point(here, end, END_SLACK, u32::MAX)
            .is_some()
    }
}
