//! Reviews the ways of walkers that other units hold up.
//!
//! Routes are planned on the ground alone, and walkers sidestep or push past most of those whom
//! they meet. This phase deals with the rest:
//!
//! | In the way | Answer |
//! |---|---|
//! | Units that do not make way | A [`detour`] round them, to another pass or to a free side of the target |
//! | A queue of friends at a gap | The group is shared out among the [`passes`] |
//! | Friends that are wedged together | One of them gets [`priority`] |

pub(super) mod blockers;
mod detour;
mod passes;
mod priority;
mod way;

use tercio_core::{Fx, Pos};
use tercio_nav::{Overlay, OverlayBuffer, Search};

pub(super) use self::detour::END_SLACK;
use self::detour::Outcome;
pub(super) use self::way::Way;
use super::planning::{self, PathRequest, Requests, RouteGoal};
use crate::derived::{Nearby, UnitIndex};
use crate::mechanics::Tasks;
use crate::state::{AiMode, Route, Routes, Task};
use crate::time::SECOND;

/// The least ticks between two searches for a detour, and between two comparisons of passes.
const DETOUR_PERIOD: u32 = SECOND;
const PASSES_PERIOD: u32 = 2 * SECOND;
/// A review covers the members of a group that are this near, beyond the group's packed width.
const GROUP_RANGE: Fx = Fx::from_int(24);
/// What a review costs beside its searches and the units that it looks at.
const REVIEW_WORK: u32 = 200;
/// What each friend within the range of a group adds.
const FRIEND_WORK: u32 = 4;

/// Serves the requests and empties their lists. A unit that is not served asks again.
pub(super) fn run(
    tasks: &mut Tasks<'_>,
    routes: &mut Routes,
    index: &mut UnitIndex,
    requests: &mut Requests,
    search: &mut Search,
    buffer: &mut OverlayBuffer,
) {
    let field = tasks.field;
    planning::within_budget(
        field,
        &mut requests.reviews,
        |it| it.slot,
        |&PathRequest { slot, goal }| {
            let timers = tasks.control.holdups[slot];
            let is_due = field.tick >= timers.detour_at.min(timers.passes_at);
            let Some(way) = is_due.then(|| Way::of(field, routes, tasks.control, slot)).flatten()
            else {
                return 0;
            };
            let nearby = index.of(&field.setup.map, field.units);
            let overlay = Overlay::new(buffer, field.ground_of(slot), field.units.stats(slot).size);
            Review { tasks, routes, search, nearby, overlay, slot, goal, way, work: REVIEW_WORK }
                .run()
        },
    );
    if !requests.jams.is_empty() {
        let nearby = index.of(&field.setup.map, field.units);
        requests.jams.iter().for_each(|&slot| note_progress(tasks, slot));
        requests.jams.drain(..).for_each(|slot| priority::grant_if_jammed(tasks, nearby, slot));
    }
}

/// Notes whether a walker has got anywhere since its last review, and sets the time of its next.
fn note_progress(tasks: &mut Tasks<'_>, slot: usize) {
    let (tick, here) = (tasks.field.tick, tasks.field.units.positions[slot]);
    let (stats, holdup) = (tasks.field.units.stats(slot), tasks.control.holdups.edit(slot));
    if tick >= holdup.detour_at {
        let is_stuck =
            here.is_within((stats.pace * DETOUR_PERIOD as i32 / 4).min(Fx::ONE), holdup.place);
        holdup.stuck = if is_stuck { holdup.stuck.saturating_add(1) } else { 0 };
        (holdup.place, holdup.detour_at) = (here, tick + DETOUR_PERIOD);
    }
}

/// The review of one walker's way, and of those who share it.
struct Review<'a, 'b> {
    tasks: &'a mut Tasks<'b>,
    routes: &'a mut Routes,
    search: &'a mut Search,
    nearby: Nearby<'a>,
    /// The walker's ground, on which the review closes what it must avoid.
    overlay: Overlay<'a>,
    slot: usize,
    goal: RouteGoal,
    way: Way,
    work: u32,
}

/// A walker of the same size with the same destination.
#[derive(Clone, Copy)]
struct Member {
    slot: usize,
    /// How far it still has to walk.
    left: Fx,
}

impl Review<'_, '_> {
    /// Returns the work done.
    fn run(mut self) -> u32 {
        let (tick, timers) = (self.tasks.field.tick, self.tasks.control.holdups[self.slot]);
        let group = self.group();
        let mut outcome = Outcome::Clear;
        if tick >= timers.detour_at {
            // Those in front may be past the trouble. At a target, each needs a place of its own.
            let front = self.way.length() - Fx::from_int(2);
            let is_affected =
                |it: &&Member| it.slot == self.slot || !self.is_at_target() && it.left >= front;
            let affected: Vec<Member> = group.iter().filter(is_affected).copied().collect();
            affected.iter().for_each(|member| note_progress(self.tasks, member.slot));
            outcome = self.go_round_blockers(&group, &affected);
            for member in affected.iter().filter(|_| outcome != Outcome::Sealed) {
                priority::grant_if_jammed(self.tasks, self.nearby, member.slot);
            }
        }
        if tick >= timers.passes_at {
            let has_queue = outcome != Outcome::Clear
                || self.is_at_target()
                || self.share_out_among_passes(&group);
            let next = tick + if has_queue { PASSES_PERIOD } else { 2 * PASSES_PERIOD };
            group.iter().for_each(|it| self.tasks.control.holdups.edit(it.slot).passes_at = next);
        }
        self.work
    }

    /// The walker and those near it who share its destination, with the foremost first.
    fn group(&mut self) -> Vec<Member> {
        let Tasks { field, control, .. } = &*self.tasks;
        let destination = |slot: usize| {
            let (ai, Task { kind, to, drop_off, .. }) = (&control.ai[slot], control.tasks[slot]);
            let errand = (kind, to, (ai.mode == AiMode::Returning).then_some(drop_off));
            let stats = field.units.stats(slot);
            (
                field.units.identity(slot).team,
                stats.size,
                (stats.flies, stats.movement),
                ai.foe,
                (!ai.has_foe()).then_some(errand),
            )
        };
        let (own, here, mut group) = (destination(self.slot), self.way.start(), Vec::new());
        let range = if self.is_at_target() {
            detour::TARGET_RANGE
        } else {
            GROUP_RANGE + control.tasks[self.slot].spread * 2
        };
        for (slot, _) in self.nearby.with_teams(here, range).filter(|&(_, team)| team == own.0) {
            self.work += FRIEND_WORK;
            if control.ai[slot].foe == own.3
                && control.bodies[slot].stance().is_moving()
                && field.units.positions[slot].is_within(range, here)
                && destination(slot) == own
            {
                let left = Way::length_left(*field, self.routes, control, slot);
                group.extend(left.map(|left| Member { slot, left }));
            }
        }
        group.sort_unstable_by_key(|member| (member.left, member.slot));
        group
    }

    /// Whether the walker is in the last stretch of its way to a unit or a building.
    fn is_at_target(&self) -> bool {
        self.goal.reach > Fx::ZERO && self.way.length() <= self.goal.reach + detour::TARGET_RANGE
    }

    /// Keeps a route with these points, which were found on the overlay. Returns its number.
    fn add_route(&mut self, goal: RouteGoal, mut points: Vec<Pos>) -> Option<u32> {
        let field = self.tasks.field;
        let (ground, size) = (field.ground_of(self.slot), field.units.stats(self.slot).size);
        let is_beside_unit = |&turn: &Pos| {
            let mut around = way::neighbours(turn);
            around.any(|place| ground.fits(size, place) && !self.overlay.fits(place))
        };
        points.truncate(usize::from(u16::MAX));
        let pinned = points.iter().rposition(is_beside_unit).unwrap_or(0) as u16;
        let viewpoint = field.terrain.viewpoint(field.units.identity(self.slot).team);
        let (anchor, half) = (goal.shape.centre, goal.shape.half);
        points.get(1)?;
        let (is_detour, movement) = (true, field.units.stats(self.slot).movement);
        self.routes.add(Route {
            anchor,
            half,
            size,
            points,
            viewpoint,
            is_detour,
            pinned,
            movement,
        })
    }

    /// Sends a walker along a route from one of its legs, starting with its next step.
    fn send(&mut self, slot: usize, number: u32, leg: usize) {
        if let Some(end) = self.routes.get(number).map(Route::end) {
            planning::put_on_route(self.tasks, slot, number, leg, end);
            self.tasks.control.ai.edit(slot).veer = 0;
            self.tasks.control.wake(slot, self.tasks.field.tick + 1);
        }
    }
}
