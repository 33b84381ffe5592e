//! Finds routes for the units that asked, within a budget for each owner.
//!
//! A unit joins a recent route to the same place if it can walk straight onto it, so a group costs
//! one search.

mod widening;

use std::cmp::Reverse;

use tercio_core::{Fx, Pos};
use tercio_nav::Search;

use crate::event::Refusal;
use crate::ids::MAX_SEATS;
use crate::mechanics::{Battlefield, Tasks};
use crate::space::Shape;
use crate::state::{Control, PathState, ROUTE_LEAD, Route, Routes, Task, TaskKind, length_of};

/// The search work that an owner may start in a tick, and what each living unit adds to it.
const BUDGET: u32 = 15_000;
const BUDGET_PER_UNIT: u32 = 1;
/// What a request costs beside its search.
const REQUEST_WORK: u32 = 40;
/// How far a unit walks to get onto a route.
const JOIN_RANGE: Fx = Fx::from_int(24);
/// How many routes to the same place a unit tries to join.
const JOIN_ATTEMPTS: usize = 8;

/// A route must lead to within `reach` of `shape`.
#[derive(Clone, Copy)]
pub(super) struct RouteGoal {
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
    pub(super) slot: usize,
    pub(super) goal: RouteGoal,
}

/// Serves the requests and empties their list. A unit that is not served asks again next tick.
pub(super) fn run(
    tasks: &mut Tasks<'_>,
    routes: &mut Routes,
    requests: &mut Vec<PathRequest>,
    search: &mut Search,
) {
    let field = tasks.field;
    let budget = BUDGET + BUDGET_PER_UNIT * field.units.living() as u32;
    let mut spent = [0_u32; MAX_SEATS + 2];
    // The start of the list moves from tick to tick, so that nobody waits for ever.
    let start = (field.tick as usize % 4096 * 7919).checked_rem(requests.len()).unwrap_or(0);
    requests.rotate_left(start);
    for request in requests.drain(..) {
        let spent = &mut spent[usize::from(field.units.identity(request.slot).owner)];
        if *spent < budget {
            *spent = spent.saturating_add(REQUEST_WORK + serve(tasks, routes, search, &request));
        }
    }
}

/// Returns the search work done.
fn serve(
    tasks: &mut Tasks<'_>,
    routes: &mut Routes,
    search: &mut Search,
    request: &PathRequest,
) -> u32 {
    let (field, slot, mut work) = (tasks.field, request.slot, 0);
    let found = join(field, tasks.control, routes, request).or_else(|| {
        let route = find_route(field, tasks.control, routes, search, request, &mut work)?;
        Some((routes.add(route)?, 1))
    });
    let Some((route, (number, leg))) = found.and_then(|(number, _)| routes.get(number)).zip(found)
    else {
        give_up(tasks, slot, field.units.positions[slot]);
        return work;
    };
    let ai = tasks.control.ai.edit(slot);
    ai.path = if request.goal.rejoin.is_some() { PathState::Line } else { PathState::Route };
    (ai.route, ai.leg, ai.best_distance) = (number, leg as u16, Fx::ZERO);
    fit_task_to_route(tasks, request, route, leg);
    work
}

/// The number of a recent route to the same goal, and the leg that this unit can walk straight
/// onto.
fn join(
    field: Battlefield<'_>,
    control: &Control,
    routes: &Routes,
    &PathRequest { slot, goal }: &PathRequest,
) -> Option<(u32, usize)> {
    let (from, size) = (field.units.positions[slot], field.units.stats(slot).size);
    let own = goal.rejoin.map(|_| control.ai[slot].route);
    let alike = routes.recent().filter(|&(number, route)| {
        Some(number) != own
            && route.size == size
            && route.half == goal.shape.half
            && route.anchor.is_within(goal.slack(), goal.shape.centre)
    });
    alike.take(JOIN_ATTEMPTS).find_map(|(number, route)| {
        let is_near =
            |&leg: &usize| is_beside(route.points[leg - 1], route.points[leg], from, JOIN_RANGE);
        let distance = |leg: usize| route.point_ahead(leg, from, Fx::ZERO).distance(from);
        let legs = (1..route.points.len()).filter(is_near);
        let leg = legs.min_by_key(|&leg| (distance(leg), Reverse(leg)))?;
        let entry = route.point_ahead(leg, from, ROUTE_LEAD / 2);
        let leads_on = !entry.is_within(Fx::ONE, from) || leg + 1 < route.points.len();
        let can_enter =
            || distance(leg) <= JOIN_RANGE && field.terrain.ground().clear_line(size, from, entry);
        (leads_on && can_enter()).then_some((number, leg))
    })
}

/// Searches for a new route. To rejoin an old one, it searches only that far and keeps the rest.
fn find_route(
    field: Battlefield<'_>,
    control: &Control,
    routes: &Routes,
    search: &mut Search,
    &PathRequest { slot, goal }: &PathRequest,
    work: &mut u32,
) -> Option<Route> {
    let (from, size) = (field.units.positions[slot], field.units.stats(slot).size);
    let (ground, ai, shape) = (field.terrain.ground(), &control.ai[slot], goal.shape);
    let rest = routes.get(ai.route).and_then(|route| route.points.get(usize::from(ai.leg)..));
    let can_rejoin =
        |&point: &Pos| point.is_within(JOIN_RANGE, from) && ground.connected(size, from, point);
    let mut points = Vec::new();
    if let Some((point, rest)) = goal.rejoin.filter(can_rejoin).zip(rest) {
        *work = ground.route(search, size, from, point, &mut points);
        points.extend(rest);
    } else {
        let end = field.terrain.approach_point(from, size, shape);
        *work = ground.route(search, size, from, end, &mut points);
        if shape.radius == Fx::ZERO {
            *work += widening::widen(ground, search, &control.tasks[slot], size, from, &mut points);
        }
    }
    points.insert(0, from);
    points.dedup();
    points.truncate(usize::from(u16::MAX));
    (points.len() >= 2).then_some(Route { anchor: shape.centre, half: shape.half, size, points })
}

/// A route may end short of its goal, or be too long to be worth a chase. This changes the unit's
/// task to suit.
fn fit_task_to_route(
    tasks: &mut Tasks<'_>,
    &PathRequest { slot, goal }: &PathRequest,
    route: &Route,
    leg: usize,
) {
    let (task, stats) = (tasks.control.tasks[slot], tasks.field.units.stats(slot));
    let is_chasing = tasks.control.ai[slot].has_foe();
    if !is_chasing && (task.kind.is_march() || task.kind == TaskKind::Idle) {
        // A route leads to the group's goal, so a place in a formation is given up. An arrival slot
        // is the unit's own goal, and is kept.
        let (place, in_formation) =
            (tasks.field.standing_place(slot, route.end()), task.has_arrival_slot());
        if (task.place, task.in_formation) != (place, in_formation) {
            *tasks.control.tasks.edit(slot) = Task { place, in_formation, ..task };
        }
        return;
    }
    let is_too_far = is_chasing
        && task.kind != TaskKind::Attack
        && length_of(&route.points[leg..]) > stats.acquire * 2 + ROUTE_LEAD;
    if is_too_far || goal.shape.gap(route.end(), stats) > goal.reach + goal.slack() {
        give_up(tasks, slot, route.end());
    }
}

/// The unit can get no nearer to its goal than `nearest`.
fn give_up(tasks: &mut Tasks<'_>, slot: usize, nearest: Pos) {
    let task = tasks.control.tasks[slot];
    let go_near = |kind| Task { spread: task.spread, ..Task::at(kind, nearest) };
    match task.kind {
        TaskKind::Attack => tasks.begin(slot, go_near(TaskKind::AttackMove)),
        _ if tasks.control.ai[slot].has_foe() => {
            tasks.control.ai.edit(slot).give_up_chase(tasks.field.tick)
        }
        TaskKind::Follow => tasks.begin(slot, go_near(TaskKind::Move)),
        kind if kind.is_march() || kind == TaskKind::Idle => tasks.finish(slot),
        _ => tasks.abandon(slot, Refusal::Unreachable),
    }
}

/// Whether `point` is within `margin` of the box around a line.
fn is_beside(from: Pos, to: Pos, point: Pos, margin: Fx) -> bool {
    let between =
        |a: Fx, b: Fx, along: Fx| (a.min(b) - margin..=a.max(b) + margin).contains(&along);
    between(from.x, to.x, point.x) && between(from.y, to.y, point.y)
}
