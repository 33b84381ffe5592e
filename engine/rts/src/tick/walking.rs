//! How a unit gets to a goal: straight if it can, else along a route, and round those in its way.

use tercio_core::{Angle, Fx, Offset, Pos};
use tercio_nav::Contacts;

use super::actor::{Actor, Progress, STRIDE};
use super::planning::length_of;
use crate::space::Site;
use crate::state::{Course, DeedKind, Route, Verb};
use crate::time::SECOND;

/// Near enough to be there.
const THERE: Fx = Fx::ratio(1, 16);
/// How far ahead a walker checks that the way is still clear.
const LOOK_AHEAD: Fx = Fx::from_int(6);
/// Within this distance of a turn, a walker tries to cut the corner.
const CORNER: Fx = Fx::from_int(12);
/// A walker gives up after getting no nearer for this long.
const PATIENCE: u16 = 15 * SECOND as u16;
/// Beyond this, waiting behind friends who also walk counts only once in `QUEUE_PERIOD` ticks, so
/// that the queue for a gap is given over ten minutes.
const QUEUE_GRACE: u16 = 5 * SECOND as u16;
const QUEUE_PERIOD: u32 = 64;
/// What a diversion adds to a walker's count of them, and the count at which it gives up. A thought
/// spent walking freely takes 1 off. Each new route starts its other counts afresh.
const LOST_WAY: u8 = 8;
const EXASPERATED: u8 = 16 * LOST_WAY;
/// The furthest that a walker veers, in twelfths of a turn.
const MOST_VEER: u8 = 4;
/// Within this distance of its foe, a unit goes round the friends who queue in front of it.
const FRAY: Fx = Fx::from_int(6);
/// For how many thoughts a walker that was held up squeezes past friends.
const PUSHY_THOUGHTS: u8 = 12;

/// Where a walker is going.
struct Journey {
    /// What a route must lead to, and how near.
    site: Site,
    reach: Fx,
    /// The point to walk straight at, when the way is clear.
    goal: Pos,
    /// From the walker to the goal, and how much of that it needs to walk.
    distance: Fx,
    needed: Fx,
    pace: Fx,
}

impl Route {
    /// The point of a leg for a walker at `from` to aim at: `lead` further on than the walker is.
    pub fn lure(&self, leg: usize, from: Pos, lead: Fx) -> Pos {
        let (start, end) = (self.points[leg - 1], self.points[leg]);
        let left = from.distance(end).min(start.distance(end));
        end.towards(start, (left - lead).max(Fx::ZERO))
    }
}

impl Actor<'_> {
    /// Walks to the task's place. One of a group first gets a berth of its own when it nears the goal.
    pub fn march(&mut self) -> Progress {
        let (task, distance) = (self.task, self.position.distance(self.task.place));
        let needs_berth =
            task.spread > Fx::ZERO && !task.in_formation && !task.queued && task.verb.is_march();
        if !needs_berth && self.is_near_enough(distance) {
            return Progress::Arrived;
        }
        let pace =
            if task.pace > Fx::ZERO { task.pace.min(self.stats.pace) } else { self.stats.pace };
        let journey = Journey {
            site: Site::point(task.to),
            reach: Fx::ZERO,
            goal: task.place,
            distance,
            needed: distance,
            pace,
        };
        let progress = self.travel(&journey);
        if self.mind.course == Course::Waiting && distance <= Fx::HALF {
            // Only the tip of a corner is in the way.
            return Progress::Arrived;
        }
        let nears = if self.contacts.resting_friend() {
            task.spread * 3
        } else {
            task.spread + Fx::from_int(2)
        };
        if needs_berth
            && self.deed.is_none()
            && distance <= nears
            && self.walk_left(distance) <= nears
        {
            self.deed = Some(DeedKind::Berth);
            self.wake = self.world.tick + 1;
        }
        progress
    }

    /// Near is enough once others stand in the way, and the longer they do, the less near.
    #[inline]
    fn is_near_enough(&mut self, distance: Fx) -> bool {
        let (task, mind) = (self.task, &mut *self.mind);
        let furthest = task.spread * 3 + Fx::from_int(6);
        if distance > furthest {
            return false;
        }
        let spread = if task.in_formation { Fx::ZERO } else { task.spread };
        let passes_by = task.queued || task.verb == Verb::Idle;
        let mut near_enough = if passes_by { spread.max(self.stats.radius) } else { THERE };
        if self.contacts.resting_friend()
            || self.contacts.obstacle()
            || mind.stalled > STRIDE as u16
        {
            mind.crowded = mind.crowded.saturating_add(if mind.stalled > 0 { 4 } else { 1 });
            let impatience = Fx::ratio(mind.crowded.saturating_sub(4).into(), 6);
            near_enough = (spread + self.stats.radius * 2 + impatience).min(furthest);
        }
        distance <= THERE || distance <= near_enough && self.walk_left(distance) <= near_enough
    }

    /// How far it still has to walk to a goal that is `distance` off; very far, if it knows no way yet.
    fn walk_left(&self, distance: Fx) -> Fx {
        if self.mind.course == Course::Direct {
            return distance;
        }
        let route = self.world.routes.get(self.mind.route).filter(|_| self.mind.is_on_route());
        match route.and_then(|route| route.points.get(usize::from(self.mind.leg)..)) {
            Some(rest @ [next, ..]) => self.position.distance(*next) + length_of(rest),
            _ => Fx::MAX,
        }
    }

    /// Walks until the `gap` to `site` is within `reach`.
    #[inline]
    pub fn approach(&mut self, site: Site, reach: Fx, gap: Fx) -> Progress {
        let (goal, distance) = if site.is_square() {
            let goal = site.nearest(self.position, Site::standoff(self.stats));
            (goal, self.position.distance(goal))
        } else {
            (site.centre, gap + site.radius + self.stats.radius)
        };
        let needed = (gap - reach + THERE).min(distance);
        self.travel(&Journey { site, reach, goal, distance, needed, pace: self.stats.pace })
    }

    fn travel(&mut self, journey: &Journey) -> Progress {
        if self.stats.pace == Fx::ZERO {
            self.stand_until(self.world.tick + STRIDE, false);
            return Progress::Going;
        }
        if self.mind.is_on_route() {
            if let Some(progress) = self.follow_route(journey) {
                return progress;
            }
            (self.mind.course, self.mind.best) = (Course::Unplanned, Fx::ZERO);
        }
        if !self.stats.flies
            && (self.mind.course == Course::Waiting || !self.is_straight_way_clear(journey))
        {
            let progress = self.ask_the_way(journey, None);
            self.mind.course = Course::Waiting;
            return progress;
        }
        self.mind.course = Course::Direct;
        self.head_for(
            journey.goal - self.position,
            journey.distance,
            journey.distance,
            journey.needed,
            journey.pace,
        )
    }

    /// Asking again and again without getting anywhere counts as being stuck. Waiting for an answer does not.
    fn ask_the_way(&mut self, journey: &Journey, rejoin: Option<Pos>) -> Progress {
        let mind = &mut *self.mind;
        if mind.course != Course::Waiting {
            let is_turned_aside =
                self.contacts.obstacle() || self.contacts.resting_friend() || mind.veer > 0;
            if mind.stalled >= PATIENCE || is_turned_aside && mind.diverted >= EXASPERATED {
                return Progress::Stuck;
            }
            mind.stalled += 1;
            mind.diverted =
                mind.diverted.saturating_add(if is_turned_aside { LOST_WAY } else { 0 });
        }
        self.ask(DeedKind::Plan { site: journey.site, reach: journey.reach, rejoin });
        Progress::Going
    }

    /// Checks the whole line when it is new or may have changed, and otherwise the next few cells.
    fn is_straight_way_clear(&mut self, journey: &Journey) -> bool {
        let known =
            self.mind.course == Course::Direct && journey.goal.is_within(Fx::ONE, self.mind.aim);
        if !known {
            (self.mind.aim, self.mind.best) = (journey.goal, Fx::ZERO);
        }
        let whole = !known || self.world.was_lately_blocked(self.position, journey.goal);
        let length = if whole { journey.needed } else { journey.needed.min(LOOK_AHEAD) };
        self.sees(self.along(journey.goal, journey.distance, length))
    }

    /// The point `length` along the way to `to`, which is `distance` off.
    #[inline]
    fn along(&self, to: Pos, distance: Fx, length: Fx) -> Pos {
        if length >= distance {
            to
        } else {
            self.position + (to - self.position) * (length / distance)
        }
    }

    #[inline]
    fn sees(&self, point: Pos) -> bool {
        self.world.cache.ground.clear_line(self.stats.size, self.position, point)
    }

    /// `None` when the route is gone, is used up, or no longer leads to the site.
    fn follow_route(&mut self, journey: &Journey) -> Option<Progress> {
        let route = self.world.routes.get(self.mind.route)?;
        let (mut leg, last) = (usize::from(self.mind.leg), route.points.len() - 1);
        if !(1..=last).contains(&leg)
            || !route
                .anchor
                .is_within((journey.distance / 4).max(Fx::from_int(2)), journey.site.centre)
        {
            return None;
        }
        let mut distance = self.position.distance(route.points[leg]);
        while leg < last && distance <= CORNER {
            let beyond = route.points[leg].towards(route.points[leg + 1], LOOK_AHEAD / 2);
            if distance > journey.pace && !self.sees(beyond) {
                break;
            }
            leg += 1;
            distance = self.position.distance(route.points[leg]);
            (self.mind.leg, self.mind.course, self.mind.best, self.mind.stalled) =
                (leg as u16, Course::Route, Fx::ZERO, 0);
        }
        let goal_in_sight = || {
            journey.needed <= CORNER * 4
                && self.sees(self.along(journey.goal, journey.distance, journey.needed))
        };
        if leg == last && (distance <= THERE || goal_in_sight()) {
            return None;
        }
        // Straight at the next turn, so that a group keeps its width; or else back toward the line.
        let turn = route.points[leg];
        if self.mind.course == Course::Route && self.sees(self.along(turn, distance, CORNER)) {
            return Some(self.head_for(
                turn - self.position,
                distance,
                distance,
                distance.min(journey.needed),
                journey.pace,
            ));
        }
        self.mind.course = Course::Line;
        let lures = [CORNER, LOOK_AHEAD / 2, Fx::ZERO]
            .into_iter()
            .map(|lead| route.lure(leg, self.position, lead));
        let Some(lure) = lures
            .into_iter()
            .find(|&lure| !lure.is_within(THERE, self.position) && self.sees(lure))
        else {
            let rejoin = Some(route.lure(leg, self.position, LOOK_AHEAD));
            return Some(self.ask_the_way(journey, rejoin));
        };
        let length = self.position.distance(lure);
        Some(self.head_for(
            lure - self.position,
            length,
            distance,
            length.min(journey.needed),
            journey.pace,
        ))
    }

    /// Sets off along `way`, which is `length` long, and sleeps until it has walked `needed` or a stride.
    /// `left` is what remains of this leg, by which it notices being stuck.
    #[inline]
    fn head_for(&mut self, way: Offset, length: Fx, left: Fx, needed: Fx, pace: Fx) -> Progress {
        let mind = &mut *self.mind;
        if mind.best == Fx::ZERO {
            mind.best = left;
        } else if left <= mind.best - pace / 2 {
            (mind.best, mind.stalled) = (left, 0);
            let walks_freely =
                self.contacts == Contacts::default() && (left > FRAY || mind.is_on_route());
            mind.crowded = mind.crowded.saturating_sub(walks_freely.into());
            mind.diverted = mind.diverted.saturating_sub(walks_freely.into());
        } else if mind.stalled < QUEUE_GRACE
            || !self.contacts.walking_friend()
            || self.contacts.obstacle()
        {
            mind.stalled =
                mind.stalled.saturating_add(if mind.veer > 0 { STRIDE / 2 } else { STRIDE } as u16);
        } else {
            mind.stalled =
                mind.stalled.saturating_add(u16::from(self.world.tick % QUEUE_PERIOD < STRIDE));
        }
        let (blocked, stalled) = (self.contacts.obstacle(), mind.stalled);
        if stalled >= PATIENCE {
            return Progress::Stuck;
        }
        let way = self.veer(way, length, left);
        let ticks = if stalled > 0 || self.mind.veer > 0 {
            if blocked || self.mind.veer > 0 { STRIDE / 2 } else { STRIDE }
        } else {
            (needed.to_bits().max(1) as u32)
                .div_ceil(pace.to_bits().max(1) as u32)
                .min(self.ticks_to_next_stride())
        };
        self.body.walk(way, length, pace.min(length / ticks as i32));
        if self.mind.pushy > 0 && self.mind.veer == 0 {
            self.body.pass();
        }
        let provoked =
            self.mind.foe.some().is_none() && (stalled > 0 || self.contacts.resting_friend());
        self.mind.pushy = if provoked { PUSHY_THOUGHTS } else { self.mind.pushy.saturating_sub(1) };
        self.wake = self.world.tick + ticks;
        Progress::Going
    }

    /// Turns further aside for as long as units that will not make way hold it up, and back as they end.
    #[inline]
    fn veer(&mut self, way: Offset, length: Fx, left: Fx) -> Offset {
        let left_handed = self.habit() & STRIDE != 0;
        let (mind, contacts) = (&mut *self.mind, self.contacts);
        let queueing = mind.foe.some().is_some()
            && left <= FRAY
            && contacts.walking_friend()
            && mind.veer < MOST_VEER - 1;
        // A wall and a resting friend can balance a walker exactly. Any turn upsets that.
        let wedged =
            contacts.resting_friend() && mind.stalled > 2 * SECOND as u16 && mind.veer == 0;
        if wedged {
            (mind.veer, mind.veers_left) = (2, !mind.veers_left);
        } else if mind.stalled > 0 && (contacts.obstacle() || queueing) {
            // It sets off to a side that is free. With both free, neighbours split between them.
            match contacts.flanks() {
                _ if mind.veer > 0 => {}
                [true, true] => return way,
                [false, false] if mind.stalled > 2 * STRIDE as u16 => {}
                [false, false] => mind.veers_left = left_handed,
                [_, right] => mind.veers_left = right,
            }
            mind.veer = (mind.veer.max(1) + 1).min(MOST_VEER);
        } else if !contacts.obstacle() {
            mind.veer = mind.veer.saturating_sub(1);
        }
        if mind.veer == 0 {
            return way;
        }
        let turned = |left: bool| {
            way.rotated(Angle::turns(i32::from(mind.veer) * if left { -1 } else { 1 }, 12))
        };
        let step = self.position + turned(mind.veers_left) * (Fx::ONE / length.max(THERE));
        if !self.stats.flies && !self.world.cache.ground.fits(self.stats.size, step) {
            let other = turned(!mind.veers_left);
            mind.veers_left = !mind.veers_left;
            return other;
        }
        turned(mind.veers_left)
    }
}
