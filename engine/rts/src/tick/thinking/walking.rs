//! How a unit gets to a goal: straight if it can, else along a route, and round those in its way.

use tercio_core::{Angle, Fx, Offset, Pos};
use tercio_nav::Contacts;

use super::actor::Actor;
use super::concerns;
use crate::space::Shape;
use crate::state::{PathState, TaskKind, length_of};
use crate::tick::actions::ActionKind;
use crate::tick::planning::RouteGoal;
use crate::tick::traffic::END_SLACK;
use crate::time::{SECOND, THINK_INTERVAL};

/// A unit that is this near to a point has reached it.
const ARRIVAL_TOLERANCE: Fx = Fx::ratio(1, 16);
/// How far ahead a walker checks that the way is still clear.
const LOOK_AHEAD: Fx = Fx::from_int(6);
/// Within this distance of a turn, a walker tries to cut the corner.
const CORNER_RANGE: Fx = Fx::from_int(12);
/// A walker gives up after getting no nearer for this long.
const MAX_STALL: u16 = 15 * SECOND as u16;
/// Once a walker has stalled this long behind friends who also walk, its stall grows by only 1 in
/// every `QUEUE_PERIOD` ticks. So a unit waits over ten minutes in the queue for a gap.
const QUEUE_GRACE: u16 = 5 * SECOND as u16;
const QUEUE_PERIOD: u32 = 64;
/// Each time that others push a walker off its way, this is added to its `diverted`. Each decision
/// at which it walks freely takes 1 off. It gives up at `MAX_DIVERTED`.
pub(crate) const DIVERSION_COST: u8 = 8;
pub(crate) const MAX_DIVERTED: u8 = 16 * DIVERSION_COST;
/// The furthest that a walker veers, in twelfths of a turn.
const MAX_VEER: u8 = 4;
/// Within this distance of its foe, a unit goes round the friends who queue in front of it.
const MELEE_RANGE: Fx = Fx::from_int(6);
/// For how many decisions a walker that was held up squeezes past friends.
const SQUEEZE_DECISIONS: u8 = 12;
/// A walker has passed a turn of a way round other units when it is this near to it.
const PIN_TOLERANCE: Fx = Fx::ratio(3, 8);

/// How a walk is going.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    Going,
    Arrived,
    Stuck,
}

/// Where a walker is going.
struct Destination {
    /// What a route must lead to, and how near.
    shape: Shape,
    reach: Fx,
    /// The point to walk straight at, when the way is clear.
    goal: Pos,
    /// From the walker to the goal, and how much of that it needs to walk.
    distance: Fx,
    needed: Fx,
    pace: Fx,
}

/// Walks to the task's place. A unit of a group asks for an arrival slot when it nears the goal.
pub(super) fn march(actor: &mut Actor<'_>) -> Progress {
    let (task, distance) = (actor.task, actor.position.distance(actor.task.place));
    let needs_slot =
        task.spread > Fx::ZERO && !task.in_formation && !task.queued && task.kind.is_march();
    if !needs_slot && is_near_enough(actor, distance) {
        let is_kept_off = actor.contacts.obstacle() && distance > task.spread + END_SLACK;
        return if is_kept_off && !actor.field.setup.is_v1() {
            Progress::Stuck
        } else {
            Progress::Arrived
        };
    }
    let pace =
        if task.pace > Fx::ZERO { task.pace.min(actor.stats.pace) } else { actor.stats.pace };
    let destination = Destination {
        shape: Shape::point(task.to),
        reach: Fx::ZERO,
        goal: task.place,
        distance,
        needed: distance,
        pace,
    };
    let progress = travel(actor, &destination);
    // The straight line from where it last fought says nothing of a way that has bent since.
    let has_moved_on = actor.ai.is_on_route() && !actor.ai.has_fought_lately(actor.field.tick);
    actor.ai.left_post &= task.kind == TaskKind::Idle || !has_moved_on;
    if actor.ai.path == PathState::Waiting && distance <= Fx::HALF {
        // Only the tip of a corner is in the way.
        return Progress::Arrived;
    }
    let nears = if actor.contacts.resting_friend() {
        task.spread * 3
    } else {
        task.spread + Fx::from_int(2)
    };
    if needs_slot
        && actor.action.is_none()
        && distance <= nears
        && walk_left(actor, distance) <= nears
    {
        actor.action = Some(ActionKind::TakeArrivalSlot);
        actor.wake = actor.field.tick + 1;
    }
    progress
}

/// Whether the unit may stop here. Once others stand in its way it need not reach its place
/// exactly, and the longer they do, the further off it may stop.
#[inline]
fn is_near_enough(actor: &mut Actor<'_>, distance: Fx) -> bool {
    let (task, ai) = (actor.task, &mut *actor.ai);
    let furthest = task.spread * 3 + Fx::from_int(6);
    if distance > furthest {
        return false;
    }
    let spread = if task.in_formation { Fx::ZERO } else { task.spread };
    let passes_by = task.queued || task.kind == TaskKind::Idle;
    let mut near_enough =
        if passes_by { spread.max(actor.stats.radius) } else { ARRIVAL_TOLERANCE };
    if actor.contacts.resting_friend()
        || actor.contacts.obstacle()
        || ai.stalled > THINK_INTERVAL as u16
    {
        ai.crowded = ai.crowded.saturating_add(if ai.stalled > 0 { 4 } else { 1 });
        let impatience = Fx::ratio(ai.crowded.saturating_sub(4).into(), 6);
        near_enough = (spread + actor.stats.radius * 2 + impatience).min(furthest);
    }
    distance <= ARRIVAL_TOLERANCE
        || distance <= near_enough && walk_left(actor, distance) <= near_enough
}

/// How far it still has to walk to a goal that is `distance` off, or `Fx::MAX` if it has no way
/// yet.
fn walk_left(actor: &Actor<'_>, distance: Fx) -> Fx {
    if actor.ai.path == PathState::Direct {
        return distance;
    }
    let route = actor.routes.get(actor.ai.route).filter(|_| actor.ai.is_on_route());
    match route.and_then(|route| route.points.get(usize::from(actor.ai.leg)..)) {
        Some(rest @ [next, ..]) => actor.position.distance(*next) + length_of(rest),
        _ => Fx::MAX,
    }
}

/// Walks until the `gap` to `shape` is within `reach`.
#[inline]
pub(crate) fn approach(actor: &mut Actor<'_>, shape: Shape, reach: Fx, gap: Fx) -> Progress {
    let (goal, distance) = if shape.is_square() {
        let goal = shape.nearest(actor.position, Shape::standoff(actor.stats));
        (goal, actor.position.distance(goal))
    } else {
        (shape.centre, gap + shape.radius + actor.stats.radius)
    };
    let needed = (gap - reach + ARRIVAL_TOLERANCE).min(distance);
    travel(actor, &Destination { shape, reach, goal, distance, needed, pace: actor.stats.pace })
}

fn travel(actor: &mut Actor<'_>, destination: &Destination) -> Progress {
    let progress = take_next_steps(actor, destination);
    let may_ask = progress == Progress::Going && actor.action.is_none() && !actor.stats.flies;
    if may_ask && !actor.field.setup.is_v1() {
        let Destination { shape, reach, .. } = *destination;
        actor.action = concerns::of(actor, RouteGoal { shape, reach, rejoin: None });
    }
    progress
}

fn take_next_steps(actor: &mut Actor<'_>, destination: &Destination) -> Progress {
    if actor.stats.pace == Fx::ZERO {
        actor.stand_until(actor.field.tick + THINK_INTERVAL, false);
        return Progress::Going;
    }
    if actor.ai.is_on_route() {
        if let Some(progress) = follow_route(actor, destination) {
            return progress;
        }
        (actor.ai.path, actor.ai.best_distance) = (PathState::Unplanned, Fx::ZERO);
    }
    if !actor.stats.flies
        && (actor.ai.path == PathState::Waiting || !is_straight_way_clear(actor, destination))
    {
        let progress = request_route(actor, destination, None);
        actor.ai.path = PathState::Waiting;
        return progress;
    }
    actor.ai.path = PathState::Direct;
    head_for(
        actor,
        destination.goal - actor.position,
        destination.distance,
        destination.distance,
        destination.needed,
        destination.pace,
    )
}

/// Asks planning for a route. Asking again and again without getting anywhere counts as being
/// stuck, but waiting for an answer does not.
fn request_route(
    actor: &mut Actor<'_>,
    destination: &Destination,
    rejoin: Option<Pos>,
) -> Progress {
    let ai = &mut *actor.ai;
    if ai.path != PathState::Waiting {
        let is_turned_aside =
            actor.contacts.obstacle() || actor.contacts.resting_friend() || ai.veer > 0;
        if ai.stalled >= MAX_STALL || is_turned_aside && ai.diverted >= MAX_DIVERTED {
            return Progress::Stuck;
        }
        ai.stalled += 1;
        ai.diverted = ai.diverted.saturating_add(if is_turned_aside { DIVERSION_COST } else { 0 });
    }
    let Destination { shape, reach, .. } = *destination;
    actor.request(ActionKind::FindRoute(RouteGoal { shape, reach, rejoin }));
    Progress::Going
}

/// Checks the whole line when it is new or may have changed, and otherwise the next few cells.
fn is_straight_way_clear(actor: &mut Actor<'_>, destination: &Destination) -> bool {
    let known = actor.ai.path == PathState::Direct
        && destination.goal.is_within(Fx::ONE, actor.ai.clear_to);
    if !known {
        (actor.ai.clear_to, actor.ai.best_distance) = (destination.goal, Fx::ZERO);
    }
    let viewpoint = actor.field.terrain.viewpoint(actor.field.units.identity(actor.slot).team);
    let whole =
        !known || actor.routes.was_lately_blocked(viewpoint, actor.position, destination.goal);
    let length = if whole { destination.needed } else { destination.needed.min(LOOK_AHEAD) };
    can_walk_toward(actor, destination, length)
}

/// Whether the walker can go `length` straight toward its goal. If it is then to be in reach of its
/// target, no wall may hold it back there.
#[inline]
fn can_walk_toward(actor: &Actor<'_>, destination: &Destination, length: Fx) -> bool {
    let Destination { shape, reach, goal, distance, needed, .. } = *destination;
    let ends_in_reach = length == needed && reach > Fx::ZERO && !actor.field.setup.is_v1();
    if !ends_in_reach && is_in_open_country(actor, goal, length) {
        return true;
    }
    let end = along(actor, goal, distance, length);
    has_clear_line_to(actor, end)
        && (!ends_in_reach || actor.field.can_act_from(actor.slot, end, shape, reach))
}

/// Whether no wall is near the next `length` of the way to `goal`, which needs no division to tell.
#[inline]
fn is_in_open_country(actor: &Actor<'_>, goal: Pos, length: Fx) -> bool {
    // The margin covers the rounding in `along`.
    let (here, most) = (actor.position, length + Fx::ratio(1, 8));
    let within = |to: Fx, from: Fx| to.min(from + most).max(from - most);
    length >= Fx::ZERO
        && actor.ground.is_surely_open(
            actor.stats.size,
            here,
            Pos::new(within(goal.x, here.x), within(goal.y, here.y)),
        )
}

/// The point `length` along the way to `to`, which is `distance` off.
#[inline]
fn along(actor: &Actor<'_>, to: Pos, distance: Fx, length: Fx) -> Pos {
    if length >= distance {
        to
    } else {
        actor.position + (to - actor.position) * (length / distance)
    }
}

#[inline]
fn has_clear_line_to(actor: &Actor<'_>, point: Pos) -> bool {
    actor.ground.clear_line(actor.stats.size, actor.position, point)
}

/// Returns `None` when the route is gone, is used up, or no longer leads to the destination.
fn follow_route(actor: &mut Actor<'_>, destination: &Destination) -> Option<Progress> {
    let route = actor.routes.get(actor.ai.route)?;
    let (mut leg, last) = (usize::from(actor.ai.leg), route.points.len() - 1);
    if !(1..=last).contains(&leg)
        || !route
            .anchor
            .is_within((destination.distance / 4).max(Fx::from_int(2)), destination.shape.centre)
    {
        return None;
    }
    let mut distance = actor.position.distance(route.points[leg]);
    let pinned = usize::from(route.pinned);
    while leg < last && distance <= CORNER_RANGE {
        let beyond = route.points[leg].towards(route.points[leg + 1], LOOK_AHEAD / 2);
        let may_cut = leg > pinned || has_passed(actor, &route.points[leg - 1..=leg], distance);
        if distance > destination.pace && !(may_cut && has_clear_line_to(actor, beyond)) {
            break;
        }
        leg += 1;
        distance = actor.position.distance(route.points[leg]);
        (actor.ai.leg, actor.ai.path, actor.ai.best_distance, actor.ai.stalled) =
            (leg as u16, PathState::Route, Fx::ZERO, 0);
    }
    let goal_in_sight = || {
        destination.needed <= CORNER_RANGE * 4
            && can_walk_toward(actor, destination, destination.needed)
    };
    let is_free_to_leave = || leg > pinned || distance <= PIN_TOLERANCE;
    if leg == last && (distance <= ARRIVAL_TOLERANCE || is_free_to_leave() && goal_in_sight()) {
        return None;
    }
    // It heads straight for the next turn if it can, so that a group keeps its width. Otherwise it
    // heads back toward the line of the leg.
    let turn = route.points[leg];
    if actor.ai.path == PathState::Route
        && has_clear_line_to(actor, along(actor, turn, distance, CORNER_RANGE))
    {
        return Some(head_for(
            actor,
            turn - actor.position,
            distance,
            distance,
            distance.min(destination.needed),
            destination.pace,
        ));
    }
    actor.ai.path = PathState::Line;
    let aims = [CORNER_RANGE, LOOK_AHEAD / 2, Fx::ZERO]
        .into_iter()
        .map(|lead| route.point_ahead(leg, actor.position, lead));
    let Some(aim) = aims.into_iter().find(|&aim| {
        !aim.is_within(ARRIVAL_TOLERANCE, actor.position) && has_clear_line_to(actor, aim)
    }) else {
        let rejoin = Some(route.point_ahead(leg, actor.position, LOOK_AHEAD));
        return Some(request_route(actor, destination, rejoin));
    };
    let length = actor.position.distance(aim);
    Some(head_for(
        actor,
        aim - actor.position,
        length,
        distance,
        length.min(destination.needed),
        destination.pace,
    ))
}

/// Whether a walker has come to the end of a leg, which is `distance` off, or has been carried past
/// it. One that is held up there need not come so near.
fn has_passed(actor: &Actor<'_>, leg: &[Pos], distance: Fx) -> bool {
    let is_beyond =
        (actor.position - leg[1]).dot((leg[1] - leg[0]).with_length(Fx::ONE)) > Fx::ZERO;
    let is_crowded_out = actor.contacts.walking_friend() && actor.ai.stalled > 0;
    distance <= PIN_TOLERANCE || distance <= Fx::from_int(2) && (is_beyond || is_crowded_out)
}

/// Sets off along `way`, which is `length` long, and sleeps until it has walked `needed` or its
/// next regular decision is due. `left` is what remains of this leg. If that does not shrink, the
/// unit is stalled.
#[inline]
fn head_for(
    actor: &mut Actor<'_>,
    way: Offset,
    length: Fx,
    left: Fx,
    needed: Fx,
    pace: Fx,
) -> Progress {
    let ai = &mut *actor.ai;
    if ai.best_distance == Fx::ZERO {
        ai.best_distance = left;
    } else if left <= ai.best_distance - pace / 2 {
        (ai.best_distance, ai.stalled) = (left, 0);
        let walks_freely =
            actor.contacts == Contacts::default() && (left > MELEE_RANGE || ai.is_on_route());
        ai.crowded = ai.crowded.saturating_sub(walks_freely.into());
        ai.diverted = ai.diverted.saturating_sub(walks_freely.into());
    } else if ai.stalled < QUEUE_GRACE
        || !actor.contacts.walking_friend()
        || actor.contacts.obstacle()
    {
        ai.stalled =
            ai.stalled.saturating_add(
                if ai.veer > 0 { THINK_INTERVAL / 2 } else { THINK_INTERVAL } as u16,
            );
    } else {
        ai.stalled =
            ai.stalled.saturating_add(u16::from(actor.field.tick % QUEUE_PERIOD < THINK_INTERVAL));
    }
    let (blocked, stalled) = (actor.contacts.obstacle(), ai.stalled);
    if stalled >= MAX_STALL {
        return Progress::Stuck;
    }
    let way = veer(actor, way, length, left);
    // Far from its goal, as it nearly always is, a walker is spared two divisions.
    let is_far = pace > Fx::ZERO && needed.min(length) >= pace * THINK_INTERVAL as i32;
    let ticks = if stalled > 0 || actor.ai.veer > 0 {
        if blocked || actor.ai.veer > 0 { THINK_INTERVAL / 2 } else { THINK_INTERVAL }
    } else if is_far {
        actor.ticks_to_next_decision()
    } else {
        (needed.to_bits().max(1) as u32)
            .div_ceil(pace.to_bits().max(1) as u32)
            .min(actor.ticks_to_next_decision())
    };
    actor.body.walk(way, length, if is_far { pace } else { pace.min(length / ticks as i32) });
    if actor.field.tick < actor.holdup.priority_until {
        actor.body.take_priority();
    } else if actor.ai.squeezing > 0 && actor.ai.veer == 0 {
        actor.body.pass();
    }
    // One that has just left a fight would squeeze into those who are still in it.
    let has_left_fight = actor.ai.avoids_chasing(actor.field.tick) && !actor.field.setup.is_v1();
    let is_held_up =
        !actor.ai.has_foe() && !has_left_fight && (stalled > 0 || actor.contacts.resting_friend());
    actor.ai.squeezing =
        if is_held_up { SQUEEZE_DECISIONS } else { actor.ai.squeezing.saturating_sub(1) };
    actor.wake = actor.field.tick + ticks;
    Progress::Going
}

/// Turns `way` further aside for as long as units that will not make way hold this one up, and
/// back again once they no longer do.
#[inline]
fn veer(actor: &mut Actor<'_>, way: Offset, length: Fx, left: Fx) -> Offset {
    let left_handed = actor.quirk() & THINK_INTERVAL != 0;
    let (ai, contacts) = (&mut *actor.ai, actor.contacts);
    let queueing =
        ai.has_foe() && left <= MELEE_RANGE && contacts.walking_friend() && ai.veer < MAX_VEER - 1;
    // A wall and a resting friend can balance a walker exactly. Any turn upsets that.
    let wedged = contacts.resting_friend() && ai.stalled > 2 * SECOND as u16 && ai.veer == 0;
    // So can the corner of a wall alone, if the walker's line only just clears it.
    let snagged = contacts == Contacts::default() && ai.stalled >= SECOND as u16 && ai.veer == 0;
    if wedged || snagged && !actor.field.setup.is_v1() {
        (ai.veer, ai.veers_left) = (2, !ai.veers_left);
    } else if ai.stalled > 0 && (contacts.obstacle() || queueing) {
        // It sets off to a side that is free. With both free, neighbours split between them.
        match contacts.flanks() {
            _ if ai.veer > 0 => {}
            [true, true] => return way,
            [false, false] if ai.stalled > 2 * THINK_INTERVAL as u16 => {}
            [false, false] => ai.veers_left = left_handed,
            [_, right] => ai.veers_left = right,
        }
        ai.veer = (ai.veer.max(1) + 1).min(MAX_VEER);
    } else if !contacts.obstacle() {
        ai.veer = ai.veer.saturating_sub(1);
    }
    if ai.veer == 0 {
        return way;
    }
    let turned =
        |left: bool| way.rotated(Angle::turns(i32::from(ai.veer) * if left { -1 } else { 1 }, 12));
    let step = actor.position + turned(ai.veers_left) * (Fx::ONE / length.max(ARRIVAL_TOLERANCE));
    if !actor.stats.flies && !actor.ground.fits(actor.stats.size, step) {
        let other = turned(!ai.veers_left);
        ai.veers_left = !ai.veers_left;
        return other;
    }
    turned(ai.veers_left)
}
