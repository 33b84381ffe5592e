//! Finds a route on the ground that a unit's team knows.
//!
//! A unit joins a recent route to the same place if it can walk straight onto it, so a group costs
//! one search.

use std::cmp::Reverse;

use tercio_core::{Fx, Pos};
use tercio_nav::Search;

use super::{PathRequest, widening};
use crate::mechanics::{Battlefield, OnFoot, on_foot};
use crate::state::{Control, ROUTE_LEAD, Route, Routes};

/// How far a unit walks to get onto a route.
const JOIN_RANGE: Fx = Fx::from_int(24);
/// How many routes to the same place a unit tries to join.
const JOIN_ATTEMPTS: usize = 8;

/// The number of a recent route to the same goal, and the leg that this unit can walk straight
/// onto.
pub(super) fn join(
    field: Battlefield<'_>,
    control: &Control,
    routes: &Routes,
    &PathRequest { slot, goal }: &PathRequest,
) -> Option<(u32, usize)> {
    let (from, size) = (field.units.positions[slot], field.units.stats(slot).size);
    let own = goal.rejoin.map(|_| control.ai[slot].route);
    if own.and_then(|number| routes.get(number)).is_some_and(|route| route.is_detour) {
        return None;
    }
    let viewpoint = field.terrain.viewpoint(field.units.identity(slot).team);
    let alike = routes.recent().filter(|&(number, route)| {
        Some(number) != own
            && (route.viewpoint, route.size) == (viewpoint, size)
            && route.movement == field.units.stats(slot).movement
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
            || distance(leg) <= JOIN_RANGE && field.ground_of(slot).clear_line(size, from, entry);
        (leads_on && can_enter()).then_some((number, leg))
    })
}

/// Searches for a new route. To rejoin an old one, it searches only that far and keeps the rest.
pub(super) fn find_route(
    field: Battlefield<'_>,
    control: &Control,
    routes: &Routes,
    search: &mut Search,
    &PathRequest { slot, goal }: &PathRequest,
    work: &mut u32,
) -> Option<Route> {
    let (from, size) = (field.units.positions[slot], field.units.stats(slot).size);
    let (ground, ai, shape) = (field.ground_of(slot), &control.ai[slot], goal.shape);
    let old = routes.get(ai.route);
    let rest = old.and_then(|route| route.points.get(usize::from(ai.leg)..));
    let can_rejoin =
        |&point: &Pos| point.is_within(JOIN_RANGE, from) && ground.connected(size, from, point);
    let (mut points, mut is_detour) = (Vec::new(), false);
    if let Some((point, rest)) = goal.rejoin.filter(can_rejoin).zip(rest) {
        *work = ground.route(search, size, from, point, &mut points);
        points.extend(rest);
        is_detour = old.is_some_and(|route| route.is_detour);
    } else {
        *work =
            on_foot::route(field.setup, OnFoot { ground, size }, search, from, shape, &mut points);
        if shape.radius == Fx::ZERO {
            *work += widening::widen(ground, search, &control.tasks[slot], size, from, &mut points);
        }
    }
    points.insert(0, from);
    points.dedup();
    points.truncate(usize::from(u16::MAX));
    let viewpoint = field.terrain.viewpoint(field.units.identity(slot).team);
    let (anchor, half) = (shape.centre, shape.half);
    (points.len() >= 2).then_some(Route {
        anchor,
        half,
        size,
        points,
        viewpoint,
        is_detour,
        pinned: 0,
        movement: field.units.stats(slot).movement,
    })
}

/// Whether `point` is within `margin` of the box around a line.
fn is_beside(from: Pos, to: Pos, point: Pos, margin: Fx) -> bool {
    let between =
        |a: Fx, b: Fx, along: Fx| (a.min(b) - margin..=a.max(b) + margin).contains(&along);
    between(from.x, to.x, point.x) && between(from.y, to.y, point.y)
}
