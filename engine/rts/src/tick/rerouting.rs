//! Ends routes when the ground changes under them, or when nobody follows them any more.

use tercio_core::Pos;
use tercio_nav::{Cell, Rect};

use super::actor::STRIDE;
use super::planning::{LEAD, length_of};
use crate::state::{Route, World};

/// Ticks between sweeps for routes that nobody follows.
const SWEEP_PERIOD: u32 = 64;

impl World {
    /// Ends the routes that a new obstacle cuts, and warns those who walk straight.
    pub(super) fn reroute_around(&mut self, footprint: Rect) {
        let ground = &self.cache.ground;
        let cut = |route: &Route| {
            let crosses = |pair: &[Pos]| {
                may_cross(pair[0], pair[1], footprint)
                    && !ground.clear_line(route.size, pair[0], pair[1])
            };
            route.points.windows(2).any(crosses)
        };
        let numbers: Vec<u32> =
            self.routes.iter().filter(|(_, route)| cut(route)).map(|(number, _)| number).collect();
        self.end_routes(&numbers);
        self.traffic.edit().blocked.push((self.tick, footprint));
    }

    /// Ends the routes that could be shorter now that these cells are free, or that end short of their goal.
    pub(super) fn reroute_through(&mut self, opening: Rect) {
        let gains = |route: &Route| {
            let (start, end) = (route.points[0], route.points[route.points.len() - 1]);
            let length = length_of(&route.points);
            let through = start.distance(opening.centre()) + opening.centre().distance(end);
            through + LEAD < length || !end.is_within(route.half * 2 + LEAD / 2, route.anchor)
        };
        let numbers: Vec<u32> = self
            .routes
            .iter()
            .filter(|(_, route)| gains(route))
            .map(|(number, _)| number)
            .collect();
        self.end_routes(&numbers);
    }

    /// Followers notice at their next thought. The numbers stay unused until a sweep, so that none
    /// finds another route under its number.
    fn end_routes(&mut self, numbers: &[u32]) {
        for &number in numbers {
            self.routes.remove(number);
            let traffic = self.traffic.edit();
            traffic.next_route = traffic.next_route.max(number + 1);
        }
    }

    /// Whether a building went up near this line since a walker on it can last have thought.
    #[inline]
    pub(super) fn was_lately_blocked(&self, from: Pos, to: Pos) -> bool {
        self.traffic.blocked.iter().any(|&(_, footprint)| may_cross(from, to, footprint))
    }

    pub(super) fn tidy_routes(&mut self) {
        let (tick, is_old) = (self.tick, |at: u32, tick: u32| tick.saturating_sub(at) > STRIDE);
        if self.traffic.blocked.first().is_some_and(|&(at, _)| is_old(at, tick)) {
            self.traffic.edit().blocked.retain(|&(at, _)| !is_old(at, tick));
        }
        if !tick.is_multiple_of(SWEEP_PERIOD)
            || self.traffic.next_route == 0 && self.routes.is_empty()
        {
            return;
        }
        self.with_list(
            |world, used| {
                for mind in world.units.wills.minds.iter().filter(|mind| mind.is_on_route()) {
                    if used.last() != Some(&mind.route) {
                        used.push(mind.route);
                    }
                }
                used.sort_unstable();
            },
            Self::sweep_routes,
        );
    }

    /// Removes the routes that nobody follows, and lets their numbers be used again.
    fn sweep_routes(&mut self, used: &[u32]) {
        self.for_each(
            |world, unused| {
                unused.extend(
                    world
                        .routes
                        .iter()
                        .map(|(number, _)| number)
                        .filter(|number| used.binary_search(number).is_err()),
                )
            },
            |world, number| drop(world.routes.remove(number as u32)),
        );
        // A number that someone still holds after its route ended must not be given out yet.
        let ended = used.iter().filter(|&&number| self.routes.get(number).is_none()).max();
        let (next, routes) = (ended.map_or(0, |number| number.saturating_add(1)), &self.routes);
        let traffic = self.traffic.edit();
        traffic.next_route = next;
        traffic.recent.retain(|&number| routes.get(number).is_some());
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
