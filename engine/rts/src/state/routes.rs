//! The routes that units follow round the terrain.
//!
//! Routes are state and not a cache: which route a unit gets, and when, decides where it walks. A
//! unit refers to its route by number, and notices at its next decision that the route has ended.

use serde::{Deserialize, Serialize};
use tercio_core::{Fx, Pos, SetupError};
use tercio_nav::{Body, Cell, Rect};

use super::{AiState, Grounds, check};
use crate::ids::UnitId;
use crate::rules::Movement;
use crate::setup::MatchSetup;
use crate::store::{Table, Tracked, reusing_clone};
use crate::time::THINK_INTERVAL;

/// How far ahead of a unit its way onto a route lies. Differences in length below this are ignored.
pub(crate) const ROUTE_LEAD: Fx = Fx::from_int(6);
/// How many of the latest routes of a viewpoint other units may join.
const MAX_RECENT: usize = 64;
const ROUTE_NUMBERS: u32 = 1 << 20;
/// Ticks between sweeps for routes that nobody follows.
const SWEEP_PERIOD: u32 = 64;
/// How many blockers a team remembers. The oldest is forgotten first.
const MAX_BLOCKERS: usize = 512;

/// Whose idea of the ground something rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Viewpoint {
    #[default]
    Truth,
    Team(u8),
}

/// An enemy that stood in a team's way. The team plans round it until it sees that it has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Blocker {
    pub known_to: u8,
    pub id: UnitId,
    pub position: Pos,
    pub radius: Fx,
}

/// A way round the terrain, which any number of units follow.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The centre of what it leads to.
    pub anchor: Pos,
    /// Half the side of what it leads to, if that is a building or a tree.
    pub half: Fx,
    /// The size of the units that it is for.
    pub size: u8,
    /// The start, each turn and the end. There are at least two.
    pub points: Vec<Pos>,
    /// The ground that it was planned on.
    pub viewpoint: Viewpoint,
    /// Whether it avoids traffic, and so is only for the units that were sent along it.
    pub is_detour: bool,
    /// The points up to this index lead round units, so a walker cuts none of those corners.
    pub pinned: u16,
    /// What the units that it is for move on.
    pub movement: Movement,
}

impl Route {
    pub fn end(&self) -> Pos {
        self.points[self.points.len() - 1]
    }

    /// The point on a leg that is `lead` further along than a walker at `from`.
    pub fn point_ahead(&self, leg: usize, from: Pos, lead: Fx) -> Pos {
        let (start, end) = (self.points[leg - 1], self.points[leg]);
        let left = from.distance(end).min(start.distance(end));
        end.towards(start, (left - lead).max(Fx::ZERO))
    }
}

pub(crate) fn length_of(points: &[Pos]) -> Fx {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct RouteHistory {
    /// The numbers of the latest routes, with the newest last.
    recent: Vec<u32>,
    /// Each footprint that was blocked so lately that a walker may not have thought since, with the
    /// tick at which it was.
    blocked: Vec<(u32, Rect, Viewpoint)>,
    /// Where the search for an unused route number starts.
    next_route: u32,
    /// The oldest first.
    blockers: Vec<Blocker>,
}

reusing_clone! {
    #[derive(Default)]
    pub(crate) struct Routes {
        pub(super) by_number: Table<Route, 4>,
        pub(super) history: Tracked<RouteHistory>,
    }
}

impl Routes {
    #[inline]
    pub fn get(&self, number: u32) -> Option<&Route> {
        self.by_number.get(number)
    }

    /// The routes that other units may join, with the newest first.
    pub fn recent(&self) -> impl Iterator<Item = (u32, &Route)> {
        self.history.recent.iter().rev().filter_map(|&number| Some((number, self.get(number)?)))
    }

    /// Returns the new route's number, unless all numbers are in use.
    pub fn add(&mut self, route: Route) -> Option<u32> {
        let number = (self.history.next_route..ROUTE_NUMBERS).find(|&it| self.get(it).is_none())?;
        let history = self.history.edit();
        history.next_route = number + 1;
        if !route.is_detour {
            let viewpoint = |&it: &u32| self.by_number.get(it).map(|it| it.viewpoint);
            let is_alike = |it: &u32| viewpoint(it).unwrap_or_default() == route.viewpoint;
            make_room(&mut history.recent, MAX_RECENT, is_alike);
            history.recent.push(number);
        }
        *self.by_number.entry(number) = route;
        Some(number)
    }

    pub fn blockers(&self) -> &[Blocker] {
        &self.history.blockers
    }

    pub fn add_blocker(&mut self, blocker: Blocker) {
        if !self.blockers().contains(&blocker) {
            let blockers = &mut self.history.edit().blockers;
            make_room(blockers, MAX_BLOCKERS, |it| it.known_to == blocker.known_to);
            blockers.push(blocker);
        }
    }

    pub fn forget_blockers(&mut self, is_gone: impl Fn(&Blocker) -> bool) {
        if self.blockers().iter().any(&is_gone) {
            self.history.edit().blockers.retain(|it| !is_gone(it));
        }
    }

    /// Whether a building went up near this line so lately that a walker on it may not know.
    #[inline]
    pub fn was_lately_blocked(&self, viewpoint: Viewpoint, from: Pos, to: Pos) -> bool {
        let mut blocked = self.history.blocked.iter();
        blocked.any(|&(_, footprint, known)| known == viewpoint && may_cross(from, to, footprint))
    }

    /// Ends the routes that a new obstacle cuts, and notes it for those who walk straight.
    pub fn on_blocked(
        &mut self,
        viewpoint: Viewpoint,
        grounds: &Grounds,
        tick: u32,
        footprint: Rect,
    ) {
        self.end_where(viewpoint, |route| {
            route.points.windows(2).any(|leg| {
                may_cross(leg[0], leg[1], footprint)
                    && !grounds.of(route.movement).clear_line(route.size, leg[0], leg[1])
            })
        });
        self.history.edit().blocked.push((tick, footprint, viewpoint));
    }

    /// Ends the routes that could be shorter now that these cells are free, and those that stop
    /// short of their goal.
    pub fn on_opened(&mut self, viewpoint: Viewpoint, opening: Rect) {
        self.end_where(viewpoint, |route| {
            let (start, end) = (route.points[0], route.end());
            let through = start.distance(opening.centre()) + opening.centre().distance(end);
            through + ROUTE_LEAD < length_of(&route.points)
                || !end.is_within(route.half * 2 + ROUTE_LEAD / 2, route.anchor)
        });
    }

    /// The numbers of ended routes stay unused until a sweep, so that no unit finds another route
    /// under the number that it holds.
    fn end_where(&mut self, viewpoint: Viewpoint, should_end: impl Fn(&Route) -> bool) {
        let ending =
            self.by_number.iter().filter(|(_, it)| it.viewpoint == viewpoint && should_end(it));
        for number in ending.map(|(number, _)| number).collect::<Vec<_>>() {
            self.by_number.remove(number);
            let history = self.history.edit();
            history.next_route = history.next_route.max(number + 1);
        }
    }

    /// Forgets the obstacles that every walker has had time to notice. Now and then, it also
    /// removes the routes that no unit follows, and lets their numbers be used again.
    pub fn tidy(&mut self, tick: u32, units: &[AiState], followed: &mut Vec<usize>) {
        let is_old = |&(at, ..): &(u32, Rect, Viewpoint)| tick.saturating_sub(at) > THINK_INTERVAL;
        if self.history.blocked.first().is_some_and(is_old) {
            self.history.edit().blocked.retain(|it| !is_old(it));
        }
        let is_unused = || self.history.next_route == 0 && self.by_number.is_empty();
        if !tick.is_multiple_of(SWEEP_PERIOD) || is_unused() {
            return;
        }
        followed.clear();
        for number in units.iter().filter(|ai| ai.is_on_route()).map(|ai| ai.route as usize) {
            if followed.last() != Some(&number) {
                followed.push(number);
            }
        }
        followed.sort_unstable();
        self.by_number.retain(|number| followed.binary_search(&(number as usize)).is_ok());
        // A number that someone still holds after its route ended must not be given out yet.
        let ended = followed.iter().map(|&it| it as u32).filter(|&it| self.get(it).is_none()).max();
        let history = self.history.edit();
        history.next_route = ended.map_or(0, |number| number.saturating_add(1));
        history.recent.retain(|&number| self.by_number.get(number).is_some());
    }

    pub(super) fn check(&self, setup: &MatchSetup) -> Result<(), SetupError> {
        let is_route = |route: &Route| {
            (2..=usize::from(u16::MAX)).contains(&route.points.len())
                && route.points.iter().all(|&point| setup.is_on_map(point))
        };
        check("routes", self.by_number.iter().all(|(_, route)| is_route(route)))?;
        let is_footprint = |rect: &Rect| {
            setup.map.bounds().contains(Cell::new(rect.x, rect.y))
                && [rect.width, rect.height].iter().all(|side| (0..32).contains(side))
        };
        check("traffic", self.history.blocked.iter().all(|(_, rect, _)| is_footprint(rect)))?;
        let is_body = |it: &Blocker| setup.is_on_map(it.position) && it.radius <= Body::MAX_RADIUS;
        check("traffic", self.blockers().iter().all(is_body))
    }
}

/// Removes the first of the items that count toward a limit, if one more would pass it.
fn make_room<T>(list: &mut Vec<T>, limit: usize, counts: impl Fn(&T) -> bool) {
    if let Some(first) = list.iter().position(&counts)
        && list.iter().filter(|it| counts(it)).count() >= limit
    {
        list.remove(first);
    }
}

/// Whether the box around a line comes near enough to a footprint for the largest unit to touch it.
#[inline]
fn may_cross(from: Pos, to: Pos, footprint: Rect) -> bool {
    let (from, to, near) = (Cell::of(from), Cell::of(to), footprint.grown(3));
    from.x.max(to.x) >= near.x
        && from.x.min(to.x) < near.right()
        && from.y.max(to.y) >= near.y
        && from.y.min(to.y) < near.bottom()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::PathState;
    use crate::testing::{at, world};

    fn along_row(y: i32) -> Route {
        Route { anchor: at(12, y), size: 1, points: vec![at(1, y), at(12, y)], ..Route::default() }
    }

    #[test]
    fn a_new_building_ends_only_the_routes_that_it_cuts() {
        let (mut terrain, mut routes) = (world().state.terrain, Routes::default());
        let [cut, clear] = [2, 6].map(|y| routes.add(along_row(y)).unwrap());
        terrain.try_block(&mut routes, 0, Rect::new(5, 1, 3, 3), |_| Some(())).unwrap();
        assert!(routes.get(cut).is_none() && routes.get(clear).is_some());

        assert!(routes.was_lately_blocked(Viewpoint::Truth, at(1, 2), at(12, 2)));
        routes.tidy(THINK_INTERVAL + 1, &[], &mut Vec::new());
        assert!(!routes.was_lately_blocked(Viewpoint::Truth, at(1, 2), at(12, 2)));
    }

    #[test]
    fn the_number_of_an_ended_route_is_not_reused_while_a_unit_holds_it() {
        let mut routes = Routes::default();
        let route = routes.add(along_row(2)).unwrap();
        routes.end_where(Viewpoint::Truth, |_| true);
        let follower = AiState { path: PathState::Route, route, ..AiState::default() };
        routes.tidy(SWEEP_PERIOD, &[follower], &mut Vec::new());
        assert_ne!(routes.add(along_row(3)), Some(route));

        routes.tidy(2 * SWEEP_PERIOD, &[], &mut Vec::new());
        assert_eq!((routes.recent().count(), routes.add(along_row(4))), (0, Some(route)));
    }
}
