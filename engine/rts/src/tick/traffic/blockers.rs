//! The units that do not make way for a walker, and the search for a way round them.

use tercio_core::{Fx, Pos};
use tercio_nav::{Overlay, Search, Stance};

use super::way::neighbours;
use crate::derived::Nearby;
use crate::ids::PASSIVE_TEAM;
use crate::mechanics::{Battlefield, OnFoot};
use crate::state::{Blocker, Control, Routes, TaskKind, length_of};
use crate::time::SECOND;

/// A walker can squeeze this far into the room that another needs.
const GIVE: Fx = Fx::ratio(1, 16);
/// The berth that is added for a walker that has failed to get through where there seemed to be
/// room.
pub(crate) const WIDE_BERTH: Fx = Fx::ratio(1, 4);
/// Units further off than this are left out of a long detour, in cells.
pub(crate) const FAR: Fx = Fx::from_int(256);
/// A route leads at least this near to the end of a way.
const MAX_SLACK: Fx = Fx::from_int(12);
/// Once this much work has been spent on the places of one goal, no further place is tried.
const MAX_WORK: u32 = 3000;

/// Tells who blocks one walker.
#[derive(Clone, Copy)]
pub(crate) struct Blockers<'a> {
    field: Battlefield<'a>,
    control: &'a Control,
    nearby: Nearby<'a>,
    walker: usize,
    /// Whether the walker attacks the enemies in its way, so that it need not go round them.
    fights_through: bool,
}

impl<'a> Blockers<'a> {
    /// The blockers of a walker under its present task, or under the order that it is waiting to
    /// finish.
    pub fn of(
        field: Battlefield<'a>,
        control: &'a Control,
        nearby: Nearby<'a>,
        walker: usize,
    ) -> Self {
        let (stats, present) = (field.units.stats(walker), control.tasks[walker].kind);
        let task = control
            .goal(walker)
            .filter(|_| present == TaskKind::Idle)
            .map_or(present, |it| it.task.kind);
        let fights_through =
            task.is_march() && task.picks_targets(stats) && !control.ai[walker].has_foe();
        Self { field, control, nearby, walker, fights_through }
    }

    /// The blockers within `range` of the walker.
    pub fn within(self, range: Fx) -> impl Iterator<Item = usize> {
        self.near(self.field.units.positions[self.walker], range)
    }

    /// Whether the walker could stand at a place.
    pub fn leave_room_at(self, place: Pos) -> bool {
        let stats = self.field.units.stats(self.walker);
        self.field.ground_of(self.walker).fits(stats.size, place)
            && self.near(place, stats.radius - GIVE).next().is_none()
    }

    /// The firm friends, and the enemies in sight that stand or are stuck, near a place.
    fn near(self, place: Pos, range: Fx) -> impl Iterator<Item = usize> {
        let Self { field, control, nearby, walker, fights_through } = self;
        let (units, team) = (field.units, field.units.identity(walker).team);
        let is_fought = move |other: usize, its_team: u8| {
            fights_through
                && its_team != PASSIVE_TEAM
                && units.stats(walker).can_hit(units.stats(other))
        };
        let (mut others, bodies) = (nearby.with_teams(place, range), &control.bodies[..]);
        std::iter::from_fn(move || {
            loop {
                let (other, its_team) = others.next()?;
                // Most of a crowd are friends who walk, so those are dropped first.
                let is_in_way = match bodies[other].stance() {
                    stance if its_team == team => stance == Stance::Firm,
                    Stance::Absent => false,
                    _ => stands(control, other) && !is_fought(other, its_team),
                };
                if is_in_way
                    && other != walker
                    && !units.stats(other).flies
                    && field.team_knows(team, other)
                {
                    return Some(other);
                }
            }
        })
    }

    /// Closes the places that the blockers within `range` take, those that the team only remembers
    /// included. Returns the work done.
    pub fn close(self, overlay: &mut Overlay<'_>, routes: &Routes, range: Fx, berth: Fx) -> u32 {
        let (field, units) = (self.field, self.field.units);
        let (team, here) = (units.identity(self.walker).team, units.positions[self.walker]);
        let is_unseen = |it: &&Blocker| {
            it.known_to == team
                && !self.fights_through
                && it.position.is_within(range, here)
                && !field.vision.team_sees(&field.setup.map, team, it.position)
        };
        let remembered =
            routes.blockers().iter().filter(is_unseen).map(|it| (it.position, it.radius));
        let seen = self.within(range).map(|it| (units.positions[it], units.stats(it).radius));
        let room = units.stats(self.walker).radius - GIVE + berth;
        // The units that it passes over are not counted, because some of them are hidden.
        let mut work = (range.floor().pow(2) / 16) as u32;
        seen.chain(remembered).for_each(|(at, radius)| {
            overlay.close(at, radius + room);
            work += 16;
        });
        work
    }
}

fn stands(control: &Control, slot: usize) -> bool {
    !control.bodies[slot].stance().is_moving() || control.ai[slot].stalled >= SECOND as u16
}

/// Makes each team forget the blockers whose places it sees to be free.
pub(crate) fn forget_departed(field: Battlefield<'_>, control: &Control, routes: &mut Routes) {
    routes.forget_blockers(|it| {
        let is_there = |slot: usize| {
            field.units.positions[slot].is_within(Fx::HALF, it.position) && stands(control, slot)
        };
        field.vision.team_sees(&field.setup.map, it.known_to, it.position)
            && !field.units.find(it.id).is_some_and(is_there)
    });
}

/// Searches an overlay on which blockers are closed.
pub(crate) struct Router<'a> {
    pub on_foot: OnFoot<'a>,
    pub overlay: &'a Overlay<'a>,
    pub search: &'a mut Search,
    pub work: &'a mut u32,
}

impl Router<'_> {
    /// The shortest of the routes from `from` to the first `count` of the `places` that can be
    /// reached within `longest` cells, with the tag of its place.
    pub fn route_to_any<T>(
        &mut self,
        from: Pos,
        places: impl Iterator<Item = (Pos, T)>,
        count: usize,
        longest: u32,
    ) -> Option<(Vec<Pos>, T)> {
        // A walker that touches a blocker may stand in a cell that counts as closed.
        let open = neighbours(self.overlay.place_of(from)).filter(|&it| self.overlay.fits(it));
        let start =
            if self.overlay.fits(from) { from } else { open.min_by_key(|it| it.distance(from))? };
        let (limit, mut found) = (*self.work + MAX_WORK, Vec::new());
        for (place, tag) in places {
            let mut points = Vec::new();
            *self.work += self.overlay.route(self.search, start, place, longest, &mut points);
            if !points.is_empty() {
                points.insert(0, from);
                points.dedup();
                found.push((points, tag));
            }
            if found.len() == count || *self.work >= limit {
                break;
            }
        }
        found.into_iter().min_by_key(|(points, _)| length_of(points))
    }

    /// A route to `end`, or if blockers stand on it or round it, to a place within `slack` of it
    /// and then straight on.
    pub fn route_to_point(
        &mut self,
        from: Pos,
        end: Pos,
        slack: Fx,
        longest: u32,
    ) -> Option<Vec<Pos>> {
        let OnFoot { ground, size } = self.on_foot;
        let beside = self
            .overlay
            .places(end, slack.min(MAX_SLACK))
            .filter(|&it| ground.clear_line(size, it, end));
        let mut places: Vec<Pos> = beside.collect();
        places.sort_by_key(|place| (place.distance(end), place.distance(from)));
        let places = [end].into_iter().chain(places).map(|place| (place, ()));
        let (mut points, ()) = self.route_to_any(from, places, 1, longest)?;
        points.push(end);
        points.dedup();
        Some(points)
    }
}
