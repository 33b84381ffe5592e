//! Finds routes for the units that asked, within a budget for each owner.

mod breach;
mod finding;
mod planner;
mod widening;

use tercio_core::{Fx, Pos};
use tercio_nav::Search;

use self::breach::Breaches;
use self::planner::Planner;
use crate::mechanics::{Battlefield, Tasks};
use crate::space::Shape;
use crate::state::{PathState, Routes, Task, TaskKind};
use crate::v1;

/// The search work that an owner may start in a tick, and what each of its units adds to it.
pub(crate) const BUDGET: u32 = 15_000;
pub(crate) const BUDGET_PER_UNIT: u32 = 1;
/// What a request costs beside its search.
const REQUEST_WORK: u32 = 40;

/// A route must lead to within `reach` of `shape`.
#[derive(Clone, Copy)]
pub(crate) struct RouteGoal {
    pub shape: Shape,
    pub reach: Fx,
    /// For a unit that was pushed off its route, the point of that route to get back to.
    pub rejoin: Option<Pos>,
}

impl RouteGoal {
    /// A route to a unit may end a little way off, because units move.
    fn slack(&self) -> Fx {
        if self.shape.radius > Fx::ZERO { Fx::ONE } else { Fx::ZERO }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct PathRequest {
    pub slot: usize,
    pub goal: RouteGoal,
}

/// What units have asked for in this tick.
#[derive(Default)]
pub(crate) struct Requests {
    pub routes: Vec<PathRequest>,
    /// From walkers that want a better way through the traffic.
    pub reviews: Vec<PathRequest>,
    /// The slots of walkers that may be jammed.
    pub jams: Vec<usize>,
}

/// Serves the requests and empties their list. A unit that is not served asks again next tick.
pub(super) fn run(
    tasks: &mut Tasks<'_>,
    routes: &mut Routes,
    requests: &mut Vec<PathRequest>,
    search: &mut Search,
) {
    let (field, mut breaches) = (tasks.field, Breaches::default());
    let serve = |request: &PathRequest| {
        REQUEST_WORK
            + Planner { tasks, routes, search, breaches: &mut breaches, work: 0 }.serve(request)
    };
    if field.setup.is_v1() {
        return v1::budget::within_budget(field, requests, serve);
    }
    within_budget(field, requests, |it| it.slot, serve);
}

/// Empties a list of requests, and has `serve` take as many as each owner's budget allows. It
/// returns the work that one took.
pub(super) fn within_budget<T>(
    field: Battlefield<'_>,
    requests: &mut Vec<T>,
    slot_of: impl Fn(&T) -> usize,
    mut serve: impl FnMut(&T) -> u32,
) {
    let owner_of = |request: &T| field.units.identity(slot_of(request)).owner;
    requests.sort_unstable_by_key(|request| (owner_of(request), slot_of(request)));
    for own in requests.chunk_by_mut(|a, b| owner_of(a) == owner_of(b)) {
        let units = field.units.counts().of_owner(owner_of(&own[0])).units as u32;
        let mut left = BUDGET + BUDGET_PER_UNIT * units;
        rotate(field.tick, own);
        for request in own {
            if left > 0 {
                left = left.saturating_sub(serve(request));
            }
        }
    }
    requests.clear();
}

/// Moves the start of a list from tick to tick, so that nobody waits for ever.
pub(crate) fn rotate<T>(tick: u32, requests: &mut [T]) {
    requests.rotate_left((tick as usize % 4096 * 7919).checked_rem(requests.len()).unwrap_or(0));
}

/// Makes a unit follow the route with this number, which ends at `end`, from one of its legs.
pub(super) fn put_on_route(tasks: &mut Tasks<'_>, slot: usize, number: u32, leg: usize, end: Pos) {
    let (task, ai) = (tasks.control.tasks[slot], tasks.control.ai.edit(slot));
    (ai.path, ai.route, ai.leg, ai.best_distance) =
        (PathState::Route, number, leg as u16, Fx::ZERO);
    // A way round an obstacle may first lead away from the foe.
    ai.committed |= ai.has_foe() && !tasks.field.setup.is_v1();
    if !ai.has_foe() && (task.kind.is_march() || task.kind == TaskKind::Idle) {
        // A route leads to the group's goal, so a place in a formation is given up. An arrival slot
        // is the unit's own goal, and is kept.
        let (place, in_formation) =
            (tasks.field.standing_place(slot, end), task.has_arrival_slot());
        tasks.control.tasks.put(slot, Task { place, in_formation, ..task });
    }
}
