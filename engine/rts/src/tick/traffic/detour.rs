//! Leads walkers round units that do not make way.

use tercio_core::{Fx, Pos};

use super::blockers::{Blockers, FAR, Router, WIDE_BERTH};
use super::{Member, Review};
use crate::ids::PASSIVE_TEAM;
use crate::mechanics::{Battlefield, OnFoot, Tasks};
use crate::state::{Blocker, TaskKind};
use crate::tick::planning::RouteGoal;
use crate::tick::thinking::walking::{DIVERSION_COST, MAX_DIVERTED};

/// How far along its way a walker looks for blockers, in cells.
const LOOK_AHEAD: i32 = 16;
/// Within this walk of being in reach of its target, a unit looks for a place of its own there.
pub(super) const TARGET_RANGE: Fx = Fx::from_int(12);
/// A place counts as at a target if it is this near to being in reach, since places are a cell
/// apart.
const PLACE_SLACK: Fx = Fx::ratio(3, 4);
/// How near to the end of its way a detour must lead, if blockers stand there.
pub(crate) const END_SLACK: Fx = Fx::from_int(3);
/// Those within this distance of a walker can hem it in.
const WEDGE_RANGE: Fx = Fx::from_int(2);
/// How many other enemies a unit considers when its own foe has no free side.
const OTHER_FOES: usize = 12;
/// How many members of a group search for themselves in one review, if they cannot join the others.
const MAX_SEARCHES: usize = 8;
/// Each review that finds no way counts as this many diversions, so a march ends after a few.
const SEALED_COST: u8 = 4 * DIVERSION_COST;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// No blocker stands in the way.
    Clear,
    Rerouted,
    /// Blockers close every way.
    Sealed,
}

impl Review<'_, '_> {
    /// If blockers stand in the walker's way, sends it and the `affected` of its `group` round
    /// them.
    pub(super) fn go_round_blockers(&mut self, group: &[Member], affected: &[Member]) -> Outcome {
        self.close_blockers(Fx::from_int(LOOK_AHEAD));
        let is_blocked = self.is_way_closed();
        // One that is wedged between blockers beside an open way must first step back from them.
        let Tasks { control, .. } = &self.tasks;
        let is_wedged =
            control.holdups[self.slot].stuck > u8::from(control.ai[self.slot].veer == 0);
        if is_wedged {
            self.close_blockers_by(WEDGE_RANGE, WIDE_BERTH);
        }
        if !(is_blocked || is_wedged && (self.is_at_target() || self.is_way_closed())) {
            return Outcome::Clear;
        }
        let sent = if self.is_at_target() {
            self.find_free_side(group)
        } else {
            self.find_other_way(affected)
        };
        match (sent, is_blocked) {
            (Some(()), _) => Outcome::Rerouted,
            (None, false) if !self.is_at_target() => Outcome::Clear,
            (None, _) => {
                self.wait(affected);
                Outcome::Sealed
            }
        }
    }

    /// Whether the next stretch of the way, as far as the walker needs to go, is closed on the
    /// overlay.
    fn is_way_closed(&self) -> bool {
        let (field, RouteGoal { shape, reach, .. }) = (self.tasks.field, self.goal);
        let (ground, stats) = (field.ground_of(self.slot), field.units.stats(self.slot));
        let ahead = self.way.samples(Fx::HALF).take(2 * LOOK_AHEAD as usize).map(|it| it.at);
        let mut ahead = ahead.take_while(|&at| reach == Fx::ZERO || shape.gap(at, stats) > reach);
        ahead.any(|at| !self.overlay.fits(at) && ground.fits(stats.size, at))
    }

    fn blockers(&self) -> Blockers<'_> {
        Blockers::of(self.tasks.field, self.tasks.control, self.nearby, self.slot)
    }

    pub(super) fn close_blockers(&mut self, range: Fx) {
        let has_failed =
            self.tasks.control.ai[self.slot].diverted >= MAX_DIVERTED / 2 && !self.is_at_target();
        self.close_blockers_by(range, if has_failed { WIDE_BERTH } else { Fx::ZERO });
    }

    fn close_blockers_by(&mut self, range: Fx, berth: Fx) {
        let blockers = Blockers::of(self.tasks.field, self.tasks.control, self.nearby, self.slot);
        self.work += blockers.close(&mut self.overlay, self.routes, range, berth);
    }

    /// Whether the walker is after a foe that it picked itself.
    fn is_own_choice(&self) -> bool {
        let Tasks { control, .. } = &self.tasks;
        control.ai[self.slot].has_foe() && control.tasks[self.slot].kind != TaskKind::Attack
    }

    pub(super) fn router(&mut self) -> Router<'_> {
        Router {
            on_foot: OnFoot::of(self.tasks.field, self.slot),
            overlay: &self.overlay,
            search: self.search,
            work: &mut self.work,
        }
    }

    /// Sends the walker to a free place at its target. One that picked its foe itself may go for
    /// another enemy instead.
    fn find_free_side(&mut self, group: &[Member]) -> Option<()> {
        let (field, slot, here) = (self.tasks.field, self.slot, self.way.start());
        let leash = field.setup.rules.game().leash;
        let is_own_choice = self.is_own_choice();
        self.close_blockers(TARGET_RANGE * 2);
        self.close_crowd();
        let bound_for = |member: &Member| {
            let ai = &self.tasks.control.ai[member.slot];
            let route = self.routes.get(ai.route).filter(|it| ai.is_on_route() && it.is_detour)?;
            (member.slot != slot).then(|| route.end())
        };
        let taken: Vec<Pos> = group.iter().filter_map(bound_for).collect();
        let longest = if is_own_choice { TARGET_RANGE * 4 } else { FAR }.ceil() as u32;
        let search = |review: &mut Self, foes: &[Option<usize>]| {
            let mut places = Vec::new();
            for &foe in foes {
                places.extend(review.free_places(review.goal_at(foe), &taken).map(|it| (it, foe)));
            }
            review.work += 20 * (foes.len() + places.len()) as u32;
            places.sort_by_key(|(place, _)| place.distance(here));
            review.router().route_to_any(here, places.into_iter(), 3, longest)
        };
        let (points, foe) = search(self, &[None]).or_else(|| {
            let others = is_own_choice.then(|| self.other_foes())?;
            search(self, &others)
        })?;
        let Tasks { control, .. } = &self.tasks;
        if is_own_choice && !control.chases[slot].keeps_leash(&control.tasks[slot], leash, &points)
        {
            return None;
        }
        let number = self.add_route(self.goal_at(foe), points)?;
        if let Some(foe) = foe {
            self.tasks.control.ai.edit(slot).foe = field.units.id(foe);
        }
        self.send(slot, number, 1);
        Some(())
    }

    /// Closes the places of the held-up friends round the walker, so that a crowd is left from its
    /// edge.
    fn close_crowd(&mut self) {
        let Tasks { field: Battlefield { units, .. }, control, .. } = &self.tasks;
        for other in self.nearby.within(self.way.start(), WEDGE_RANGE).filter(|&it| it != self.slot)
        {
            if control.ai[other].stalled > 0 && !units.stats(other).flies {
                self.overlay.close(
                    units.positions[other],
                    units.stats(other).radius + units.stats(self.slot).radius / 2,
                );
            }
        }
    }

    /// The walker's goal if it went for another foe, or with `None`, its own.
    fn goal_at(&self, foe: Option<usize>) -> RouteGoal {
        RouteGoal {
            shape: foe.map_or(self.goal.shape, |it| self.tasks.field.units.shape(it)),
            ..self.goal
        }
    }

    /// The open places at a goal to which no friend is on its way.
    fn free_places(
        &self,
        RouteGoal { shape, reach, .. }: RouteGoal,
        taken: &[Pos],
    ) -> impl Iterator<Item = Pos> {
        let stats = self.tasks.field.units.stats(self.slot);
        let radius = shape.half * 3 / 2 + shape.radius + stats.radius + reach + PLACE_SLACK * 2;
        self.overlay.places(shape.centre, radius).filter(move |&place| {
            let short = shape.gap(place, stats) - reach;
            let stand = || place.towards(shape.nearest(place, Fx::ZERO), short);
            short <= PLACE_SLACK
                && !taken.iter().any(|it| it.is_within(stats.radius * 7 / 4, place))
                && (short <= Fx::ZERO || self.blockers().leave_room_at(stand()))
        })
    }

    /// The enemies nearest to the walker that it would pick as targets, and that stand still.
    fn other_foes(&self) -> Vec<Option<usize>> {
        let (field, units, here) = (self.tasks.field, self.tasks.field.units, self.way.start());
        let (stats, foe) =
            (units.stats(self.slot), units.find(self.tasks.control.ai[self.slot].foe));
        let is_target = |&other: &usize| {
            ![units.identity(self.slot).team, PASSIVE_TEAM].contains(&units.identity(other).team)
                && foe.is_some_and(|foe| {
                    foe != other && units.stats(other).target_rank <= units.stats(foe).target_rank
                })
                && !self.tasks.control.bodies[other].stance().is_moving()
                && stats.can_hit(units.stats(other))
                && field.is_in_sight(self.slot, other)
        };
        let mut others: Vec<usize> =
            self.nearby.within(here, stats.acquire).filter(is_target).collect();
        others.sort_unstable_by_key(|&other| (units.positions[other].distance(here), other));
        others.into_iter().take(OTHER_FOES).map(Some).collect()
    }

    /// Sends the walker and the `affected` round the blockers, however long the way is.
    fn find_other_way(&mut self, affected: &[Member]) -> Option<()> {
        let (units, team) =
            (self.tasks.field.units, self.tasks.field.units.identity(self.slot).team);
        let is_remembered = |&it: &usize| units.identity(it).team != team && !self.is_own_choice();
        let enemies = self.blockers().within(Fx::from_int(LOOK_AHEAD)).filter(is_remembered);
        for enemy in enemies.collect::<Vec<_>>() {
            let (position, radius) = (units.positions[enemy], units.stats(enemy).radius);
            self.routes.add_blocker(Blocker {
                known_to: team,
                id: units.id(enemy),
                position,
                radius,
            });
        }
        if self.tasks.control.ai[self.slot].diverted >= MAX_DIVERTED && self.goal.reach == Fx::ZERO
        {
            return None;
        }
        self.close_blockers(FAR);
        let (walker, mut numbers, mut searches) = (self.slot, Vec::new(), 0..MAX_SEARCHES);
        for slot in
            [walker].into_iter().chain(affected.iter().map(|it| it.slot).filter(|&it| it != walker))
        {
            let from = units.positions[slot];
            let joined = numbers.iter().find_map(|&number| {
                let turns = self.routes.get(number)?.points.iter().enumerate().skip(1).take(8);
                let (leg, _) =
                    turns.rev().find(|&(_, &turn)| self.overlay.clear_line(from, turn))?;
                Some((number, leg))
            });
            let found = joined.or_else(|| {
                let (end, slack) = (self.way.end(), END_SLACK + self.goal.reach);
                searches.next()?;
                let points = self.router().route_to_point(from, end, slack, u32::MAX)?;
                let number = self.add_route(self.goal, points)?;
                numbers.push(number);
                Some((number, 1))
            });
            match found {
                Some((number, leg)) => self.send(slot, number, leg),
                None if slot == walker => return None,
                None => {}
            }
        }
        let ai = self.tasks.control.ai.edit(walker);
        ai.diverted = ai.diverted.saturating_add(DIVERSION_COST);
        Some(())
    }

    /// A unit that finds no place at its target stands by until its next review. A march that has
    /// stood before a closed way for a few seconds comes to rest. It tries for longer if later
    /// orders would make it forget this one. Nobody gives up behind friends who fight, because a
    /// place will come free.
    fn wait(&mut self, affected: &[Member]) {
        let (units, control) = (self.tasks.field.units, &*self.tasks.control);
        let (task, ai, holdup) =
            (control.tasks[self.slot], control.ai[self.slot], control.holdups[self.slot]);
        let is_fighting_friend = |it: usize| {
            units.identity(it).team == units.identity(self.slot).team && control.ai[it].has_foe()
        };
        let is_behind_fight = self.blockers().within(TARGET_RANGE).any(is_fighting_friend);
        if self.is_own_choice() && !self.is_at_target() && !is_behind_fight {
            let tick = self.tasks.field.tick;
            return self.tasks.control.ai.edit(self.slot).give_up_chase(tick);
        }
        if holdup.stuck == 0 {
            return;
        }
        if is_behind_fight {
            affected.iter().for_each(|it| self.tasks.control.ai.edit(it.slot).stalled = 1);
        }
        if self.is_at_target() {
            // It stays a walker, because those behind would stop for no friend at rest.
            let body = self.tasks.control.bodies.edit(self.slot);
            body.walk(body.heading(), Fx::ONE, Fx::ZERO);
            self.tasks.control.wake(self.slot, holdup.detour_at);
        } else if task.kind.is_march() && !(ai.has_foe() || is_behind_fight) {
            let cost = if task.queued { DIVERSION_COST } else { SEALED_COST };
            let (here, range) = (self.way.start(), task.spread * 2 + END_SLACK);
            for &Member { slot, .. } in
                affected.iter().filter(|it| units.positions[it.slot].is_within(range, here))
            {
                if ai.diverted >= MAX_DIVERTED - cost {
                    self.tasks.wait_for_way(slot);
                } else {
                    let own = self.tasks.control.ai.edit(slot);
                    own.diverted = own.diverted.max(ai.diverted + cost);
                }
            }
        }
    }
}
