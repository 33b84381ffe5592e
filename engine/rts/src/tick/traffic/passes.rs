//! Shares a group out among the passes ahead, so that its last member gets through soonest.
//!
//! The narrowest gap on the group's way is closed on the overlay, and a search then gives the next
//! best way. A few rounds of that list the passes. Time is measured in the cells that a walker
//! covers in it, so a queue and a longer way can be compared.

use std::cmp::Reverse;

use tercio_core::{Fx, Offset, Pos};
use tercio_nav::Overlay;

use super::blockers::FAR;
use super::detour::END_SLACK;
use super::way::Sample;
use super::{Member, Review, Way};
use crate::state::length_of;

/// The most passes that one group uses at once.
const MAX_PASSES: usize = 4;
/// How far along a way its narrowest gap is looked for, in cells.
const LOOK_AHEAD: usize = 64;
/// A gap that is wider than this, in cells, holds nobody up.
const WIDE: i32 = 12;
/// A queue that costs less than this is not worth a search.
const SHORT_WAIT: Fx = Fx::from_int(10);
/// A walker leaves the present way only to gain at least this much.
const MIN_GAIN: Fx = Fx::from_int(3);
/// Walkers with no route that are held up this near to a gap are taken to be queueing for it.
const QUEUE_RANGE: Fx = Fx::from_int(10);
/// How far before a gap the walkers that are sent to it aim.
const MOUTH: Fx = Fx::ratio(3, 2);
/// How many times its own area a walker takes up as it goes through a gap.
const SPACING: Fx = Fx::ratio(3, 2);

/// A narrow place on a way.
struct Gap {
    at: Pos,
    /// The index of the way's next turn.
    leg: usize,
    /// Square to its span and toward the goal, one cell long.
    onward: Offset,
    /// The places across it, from wall to wall.
    span: Vec<Pos>,
    width: Fx,
}

/// One way to the goal, and the queue that is being laid out for it.
struct Pass {
    /// It has the gap as a point of its own.
    points: Vec<Pos>,
    /// What each walker adds to the queue.
    service: Fx,
    /// From the gap to the goal.
    rest: Fx,
    /// When the gap has let through all who were given to it so far.
    free_at: Fx,
    /// Those who could take it, with the nearest last.
    candidates: Vec<Candidate>,
}

#[derive(Clone, Copy)]
struct Candidate {
    walk: Fx,
    /// Its index in the group.
    member: usize,
    /// The leg that it can walk straight onto.
    leg: usize,
}

impl Review<'_, '_> {
    /// Returns whether a gap lies ahead.
    pub(super) fn share_out_among_passes(&mut self, group: &[Member]) -> bool {
        // The way of one near the rear has the gap ahead of it for as long as there is a queue.
        let rear = group.get(group.len() * 3 / 4);
        let Some(way) =
            rear.and_then(|it| Way::of(self.tasks.field, self.routes, self.tasks.control, it.slot))
        else {
            return true;
        };
        self.way = way;
        let mut passes = self.find_passes(group);
        if passes.len() < 2 {
            return !passes.is_empty();
        }
        let choices = assign(&mut passes, group);
        if choices.iter().flatten().all(|&(pass, _)| pass == 0) {
            return true;
        }
        for (index, pass) in passes.into_iter().enumerate() {
            let chosen = group.iter().zip(&choices).filter_map(|(member, choice)| {
                choice.filter(|&(pass, _)| pass == index).map(|(_, leg)| (member.slot, leg))
            });
            let chosen: Vec<_> = chosen.collect();
            if let Some(number) =
                chosen.first().and_then(|_| self.add_route(self.goal, pass.points))
            {
                chosen.into_iter().for_each(|(slot, leg)| self.send(slot, number, leg));
            }
        }
        true
    }

    /// The group's present way, and then the others that could be worth their length.
    fn find_passes(&mut self, group: &[Member]) -> Vec<Pass> {
        let size = self.tasks.field.units.stats(self.slot).size;
        let Some(mut gap) = narrowest(&self.overlay, &self.way, size, &[]) else {
            return Vec::new();
        };
        self.work += 16 * LOOK_AHEAD as u32;
        let mut passes = vec![self.pass_through(self.way.clone(), &gap, group)];
        let wait = passes[0].free_at + passes[0].service * passes[0].candidates.len() as i32;
        if wait < SHORT_WAIT {
            return passes;
        }
        let (start, end, length) = (self.way.start(), self.way.end(), self.way.length());
        self.close_blockers((Fx::from_int(LOOK_AHEAD as i32) + wait).min(FAR));
        let mut taken: Vec<Pos> =
            self.way.samples(Fx::ONE).take(2 * LOOK_AHEAD).map(|it| it.at).collect();
        while passes.len() < MAX_PASSES && !gap.span.is_empty() {
            gap.span.iter().for_each(|&place| self.overlay.close(place, Fx::ZERO));
            let longest = (length + wait / passes.len() as i32).ceil() as u32;
            let slack = END_SLACK + self.goal.reach;
            let Some(way) =
                self.router().route_to_point(start, end, slack, longest + longest / 12).map(Way)
            else {
                break;
            };
            let Some(next) =
                narrowest(&self.overlay, &way, size, &taken).or_else(|| widest(&way, gap.at))
            else {
                break;
            };
            taken.extend(way.samples(Fx::ONE).take(2 * LOOK_AHEAD).map(|it| it.at));
            passes.push(self.pass_through(way, &next, group));
            self.work += 16 * LOOK_AHEAD as u32;
            gap = next;
        }
        passes
    }

    fn pass_through(&mut self, Way(mut points): Way, gap: &Gap, group: &[Member]) -> Pass {
        let (field, control) = (self.tasks.field, &*self.tasks.control);
        let &Gap { at, onward, leg: mut gap_leg, .. } = gap;
        // Those who come from the side cannot see into the gap, but can see a point before it.
        let (before, mouth) = (points[gap_leg - 1], at - onward * MOUTH);
        let is_useful = !before.is_within(MOUTH * 2, at)
            && [before, at].iter().all(|&it| self.overlay.clear_line(it, mouth));
        if is_useful {
            points.insert(gap_leg, mouth);
            gap_leg += 1;
        }
        if points[gap_leg] != at {
            points.insert(gap_leg, at);
        }
        let service = |slot: usize| {
            let diameter = field.units.stats(slot).radius * 2;
            diameter * diameter * SPACING / gap.width.max(diameter)
        };
        let is_bound_for_gap = |other: usize| {
            let ai = &control.ai[other];
            match self.routes.get(ai.route).filter(|_| ai.is_on_route()) {
                Some(route) => {
                    route.points.iter().skip(ai.leg.into()).any(|it| it.is_within(MOUTH * 2, at))
                }
                None => ai.is_hindered() && field.units.positions[other].is_within(QUEUE_RANGE, at),
            }
        };
        let is_other_in_queue = |&other: &usize| {
            field.units.identity(other).team == field.units.identity(self.slot).team
                && control.tasks[other].to != control.tasks[self.slot].to
                && is_bound_for_gap(other)
        };
        // Walkers of other groups are in the queue if they are no further from the gap.
        let range =
            (self.way.start().distance(at) + MIN_GAIN).min(Fx::from_int(LOOK_AHEAD as i32 / 2));
        let free_at = self.nearby.within(at, range).filter(is_other_in_queue).map(service).sum();
        let rest = length_of(&points[gap_leg..]);
        let candidate = |(member, &Member { slot, .. }): (usize, &Member)| {
            let from = field.units.positions[slot];
            let is_beyond = (from - at).dot(onward) > Fx::ZERO;
            let is_through = |leg: usize| is_beyond && points[leg].is_within(MOUTH * 2, at);
            let mut legs = (1..=gap_leg).rev().filter(|&leg| !is_through(leg));
            let leg = legs.find(|&leg| self.overlay.clear_line(from, points[leg]))?;
            let walk = from.distance(points[leg]) + length_of(&points[leg..=gap_leg]);
            Some(Candidate { walk, member, leg })
        };
        let mut candidates: Vec<_> = group.iter().enumerate().filter_map(candidate).collect();
        candidates.sort_unstable_by_key(|it| Reverse((it.walk, it.member)));
        let service = service(self.slot);
        self.work += 4 * group.len() as u32;
        Pass { points, service, rest, free_at, candidates }
    }
}

/// For each member of a group, the pass that it should take and the leg at which it starts.
/// Whichever pass can deliver a walker soonest takes its nearest, so the parts of the group do not
/// cross.
fn assign(passes: &mut [Pass], group: &[Member]) -> Vec<Option<(usize, usize)>> {
    // One whose own way is shorter than all of these is through already.
    let mut is_waiting = vec![false; group.len()];
    for pass in passes.iter() {
        for &Candidate { walk, member, .. } in &pass.candidates {
            is_waiting[member] |= walk + pass.rest <= group[member].left + MIN_GAIN;
        }
    }
    let mut choices = vec![None; group.len()];
    loop {
        for pass in passes.iter_mut() {
            while pass.candidates.pop_if(|it| !is_waiting[it.member]).is_some() {}
        }
        let offers = passes.iter().enumerate().filter_map(|(index, pass)| {
            let next = *pass.candidates.last()?;
            let reluctance = if index == 0 { Fx::ZERO } else { MIN_GAIN };
            Some((next.walk.max(pass.free_at) + pass.rest + reluctance, index, next))
        });
        let Some((_, index, next)) = offers.min_by_key(|&(arrival, ..)| arrival) else {
            return choices;
        };
        let pass = &mut passes[index];
        pass.free_at = next.walk.max(pass.free_at) + pass.service;
        (choices[next.member], is_waiting[next.member]) = (Some((index, next.leg)), false);
    }
}

/// The first of the narrowest gaps ahead on a way, leaving out those that a place in `taken` lies
/// in.
fn narrowest(overlay: &Overlay<'_>, way: &Way, size: u8, taken: &[Pos]) -> Option<Gap> {
    let mut best: Option<Gap> = None;
    let ahead = way.samples(Fx::ONE).take(LOOK_AHEAD);
    for on_way in ahead.filter(|it| overlay.fits(it.at) && !it.at.is_within(END_SLACK, way.end())) {
        for (x, y) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
            let (across, centre) = (Offset::from_ints(x, y), overlay.place_of(on_way.at));
            let pitch = if x * y == 0 { Fx::ONE } else { Fx::ratio(17, 12) };
            if on_way.heading.dot(across).abs() > pitch * 3 / 4 {
                continue;
            }
            let narrowest = best.as_ref().map_or(Fx::from_int(WIDE), |it| it.width);
            let open = |sign: i32, most: i32| {
                (1..=most).take_while(|&it| overlay.fits(centre + across * (it * sign))).count()
                    as i32
            };
            let before = open(-1, narrowest.ceil());
            let after = open(1, narrowest.ceil() - before);
            let width = pitch * (before + after) + Fx::from_int(size.into());
            let span = (-before..=after).map(|step| centre + across * step);
            let is_shared =
                || span.clone().any(|place| taken.iter().any(|it| it.is_within(Fx::ONE, place)));
            if width < narrowest && !is_shared() {
                let square = Offset::new(across.y, -across.x).with_length(Fx::ONE);
                let onward = if square.dot(on_way.heading) < Fx::ZERO { -square } else { square };
                best = Some(Gap {
                    at: on_way.at,
                    leg: on_way.leg,
                    onward,
                    span: span.collect(),
                    width,
                });
            }
        }
    }
    best
}

/// For a way that has no gap, the point at which it passes `other` gap, as one that holds nobody
/// up.
fn widest(way: &Way, other: Pos) -> Option<Gap> {
    let Sample { at, heading, leg } =
        way.samples(Fx::ONE).take(2 * LOOK_AHEAD).min_by_key(|it| it.at.distance(other))?;
    Some(Gap { at, leg, onward: heading, span: Vec::new(), width: Fx::from_int(WIDE) })
}
