//! Finds routes for the units that asked, within a budget for each owner.
//!
//! A unit joins a recent route to the same place if it can see the way onto it, so a group costs
//! one search. Routes are state: what was found, and when, does not rest on any cache.

use tercio_core::{Fx, Pos};

use super::fighting::BAFFLED_TICKS;
use crate::event::Refusal;
use crate::ids::{MAX_SEATS, UnitId};
use crate::state::{Course, Request, Route, Stage, Task, Verb, World};

/// The search work that an owner may start in a tick, and what each unit alive adds to it.
const BUDGET: u32 = 15_000;
const BUDGET_PER_UNIT: u32 = 1;
/// What a request costs beside its search.
pub(super) const REQUEST_WORK: u32 = 40;
/// How many routes are open for joining.
const RECENT: usize = 64;
/// How far a unit walks to get onto a route.
const JOIN_RANGE: Fx = Fx::from_int(24);
/// How far ahead of a unit its way onto a route lies.
pub(super) const LEAD: Fx = Fx::from_int(6);
const ROUTE_NUMBERS: u32 = 1 << 20;

impl World {
    pub(super) fn plan_routes(&mut self) {
        self.tidy_routes();
        self.forget_berths();
        let mut requests = std::mem::take(&mut self.scratch.requests);
        let budget = BUDGET + BUDGET_PER_UNIT * self.cache.living as u32;
        let mut spent = [0_u32; MAX_SEATS + 2];
        // Whoever is not served asks again next tick. The start moves, so that nobody waits for ever.
        let start = (self.tick as usize % 4096 * 7919).checked_rem(requests.len()).unwrap_or(0);
        requests.rotate_left(start);
        for request in requests.drain(..) {
            let spent = &mut spent[usize::from(self.units.identities[request.slot].owner)];
            if *spent < budget {
                *spent = spent.saturating_add(REQUEST_WORK + self.serve(request));
            }
        }
        self.scratch.requests = requests;
    }

    /// Returns the search work done.
    fn serve(&mut self, request: Request) -> u32 {
        let mut work = 0;
        let found = self.join(&request).or_else(|| self.search(&request, &mut work));
        let Some((number, leg)) = found else {
            self.give_up(request.slot, self.units.positions[request.slot]);
            return work;
        };
        let mind = self.units.wills.minds.edit(request.slot);
        (mind.course, mind.route, mind.leg, mind.best) =
            (Course::Line, number, leg as u16, Fx::ZERO);
        if request.rejoin.is_none() {
            mind.course = Course::Route;
        }
        self.accept(&request, number, leg);
        work
    }

    /// A recent route to the same site, and the leg of it that this unit can walk straight onto.
    fn join(&self, request: &Request) -> Option<(u32, usize)> {
        let (from, size, site) =
            (self.units.positions[request.slot], self.stats(request.slot).size, request.site);
        let own = request.rejoin.map(|_| self.units.wills.minds[request.slot].route);
        let slack = if site.radius > Fx::ZERO { Fx::ONE } else { Fx::ZERO };
        let recent = self.traffic.recent.iter().rev().filter(|&&number| Some(number) != own);
        let routes = recent.filter_map(|&number| Some((number, self.routes.get(number)?)));
        let alike = routes.filter(|(_, route)| {
            route.size == size
                && route.half == site.half
                && route.anchor.is_within(slack, site.centre)
        });
        alike.take(8).find_map(|(number, route)| {
            let near = |&leg: &usize| {
                is_beside(route.points[leg - 1], route.points[leg], from, JOIN_RANGE)
            };
            let off = |leg: usize| route.lure(leg, from, Fx::ZERO).distance(from);
            let leg = (1..route.points.len())
                .filter(near)
                .min_by_key(|&leg| (off(leg), std::cmp::Reverse(leg)))?;
            let lure = route.lure(leg, from, LEAD / 2);
            let useful = !lure.is_within(Fx::ONE, from) || leg + 1 < route.points.len();
            (useful && off(leg) <= JOIN_RANGE && self.cache.ground.clear_line(size, from, lure))
                .then_some((number, leg))
        })
    }

    /// Searches for a new route. To rejoin, it searches only that far and keeps the rest of the old one.
    fn search(&mut self, request: &Request, work: &mut u32) -> Option<(u32, usize)> {
        let (from, size, site) =
            (self.units.positions[request.slot], self.stats(request.slot).size, request.site);
        let (ground, mind) = (&self.cache.ground, self.units.wills.minds[request.slot]);
        let old =
            self.routes.get(mind.route).and_then(|route| route.points.get(usize::from(mind.leg)..));
        let detour = request.rejoin.zip(old).filter(|&(point, _)| {
            point.is_within(JOIN_RANGE, from) && ground.connected(size, from, point)
        });
        let goal = detour.map_or_else(|| self.doorstep(from, size, site), |(point, _)| point);
        let mut points = Vec::new();
        let mut search = std::mem::take(&mut self.scratch.search);
        *work = ground.route(&mut search, size, from, goal, &mut points);
        if detour.is_none() && site.radius == Fx::ZERO {
            *work += self.widen(&mut search, request.slot, &mut points);
        }
        points.extend(detour.map_or(&[][..], |(_, rest)| rest));
        self.scratch.search = search;
        points.insert(0, from);
        points.dedup();
        points.truncate(usize::from(u16::MAX));
        if points.len() < 2 {
            return None;
        }
        let number = (self.traffic.next_route..ROUTE_NUMBERS)
            .find(|&number| self.routes.get(number).is_none())?;
        *self.routes.entry(number) = Route { anchor: site.centre, half: site.half, size, points };
        let traffic = self.traffic.edit();
        traffic.next_route = number + 1;
        traffic.recent.drain(..traffic.recent.len().saturating_sub(RECENT - 1));
        traffic.recent.push(number);
        Some((number, 1))
    }

    /// Settles what the route means for the unit's task: it may end short, or be too long to be worth it.
    fn accept(&mut self, request: &Request, number: u32, leg: usize) {
        let (slot, Some(route)) = (request.slot, self.routes.get(number)) else { return };
        let (task, stats, end) =
            (self.units.wills.tasks[slot], self.stats(slot), route.points[route.points.len() - 1]);
        let chasing = self.units.wills.minds[slot].foe.some().is_some();
        if !chasing && (task.verb.is_march() || task.verb == Verb::Idle) {
            let place = self.standing_place(slot, end);
            // A route leads to the group's goal, so a place in a formation is given up; a berth is not.
            let in_formation = task.in_formation && task.place == task.to;
            if (task.in_formation, task.place) != (in_formation, place) {
                *self.units.wills.tasks.edit(slot) = Task { place, in_formation, ..task };
            }
            return;
        }
        let length = || length_of(&route.points[leg..]);
        let too_far = chasing && task.verb != Verb::Attack && length() > stats.acquire * 2 + LEAD;
        let slack = if request.site.radius > Fx::ZERO { Fx::ONE } else { Fx::ZERO };
        if too_far || request.site.gap(end, stats) > request.reach + slack {
            self.give_up(slot, end);
        }
    }

    /// The unit can get no nearer to its goal than `nearest`.
    fn give_up(&mut self, slot: usize, nearest: Pos) {
        let task = self.units.wills.tasks[slot];
        let mind = self.units.wills.minds.edit(slot);
        let go_near = |verb: Verb| Task {
            verb,
            to: nearest,
            place: nearest,
            spread: task.spread,
            ..Task::default()
        };
        match task.verb {
            Verb::Attack => self.begin(slot, go_near(Verb::AttackMove)),
            _ if mind.foe.some().is_some() => {
                mind.turn_on(UnitId::NONE);
                (mind.stage, mind.until) = (Stage::Baffled, self.tick + BAFFLED_TICKS);
            }
            Verb::Follow => self.begin(slot, go_near(Verb::Move)),
            verb if verb.is_march() || verb == Verb::Idle => self.finish(slot),
            _ => self.abandon(slot, Refusal::Unreachable),
        }
    }
}

pub(super) fn length_of(points: &[Pos]) -> Fx {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// Whether `point` is within `margin` of the box around a line.
fn is_beside(from: Pos, to: Pos, point: Pos, margin: Fx) -> bool {
    let between =
        |a: Fx, b: Fx, along: Fx| (a.min(b) - margin..=a.max(b) + margin).contains(&along);
    between(from.x, to.x, point.x) && between(from.y, to.y, point.y)
}
