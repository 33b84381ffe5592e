//! How a unit with a foe closes in, winds up and strikes.

use tercio_core::{Angle, Fx, Offset, Pos};

use super::actor::Actor;
use super::walking::{self, Progress};
use crate::mechanics::{Battlefield, Sighting};
use crate::rules::Stats;
use crate::space::Shape;
use crate::state::{AiMode, TaskKind};
use crate::tick::actions::ActionKind;
use crate::time::{SECOND, THINK_INTERVAL};
use crate::v1;

/// An attack that was started is still made if its target has moved this much out of range.
const RANGE_BUFFER: Fx = Fx::from_int(3);
/// A unit lets a foe of its own choosing go when it is this far beyond the unit's acquire range.
pub(crate) const CHASE_MARGIN: Fx = Fx::from_int(4);

/// Returns false if the unit has let its foe go, and is free for its task.
#[inline]
pub(super) fn fight(actor: &mut Actor<'_>) -> bool {
    if actor.field.setup.is_v1() {
        return v1::combat::fight(actor);
    }
    let keeps_fighting = pursue(actor);
    if !actor.ai.has_foe() {
        actor.ai.until = actor.ai.until.max(actor.field.tick);
    }
    keeps_fighting
}

#[inline]
fn pursue(actor: &mut Actor<'_>) -> bool {
    if actor.stats.target_layers == 0 {
        return disengage(actor);
    }
    let is_ordered = actor.task.kind == TaskKind::Attack;
    match actor.field.sighting(actor.slot, actor.ai.foe) {
        Some(Sighting::Seen(foe)) => {
            let shape = actor.field.units.shape(foe);
            actor.seen_at = is_ordered.then_some(shape.centre);
            if actor.ai.mode == AiMode::Searching {
                actor.ai.mode = AiMode::Ready;
            }
            let units = actor.field.units;
            if actor.stats.is_particular || units.identity(foe).has_status {
                actor.stats = units.stats_against(actor.slot, units.stats(foe));
                if !actor.stats.can_hit(units.stats(foe)) {
                    return disengage(actor);
                }
                if is_too_near(actor, shape) {
                    return back_off(actor, shape);
                }
            }
            attack(actor, shape).is_none_or(|gap| chase(actor, shape, actor.stats.range, gap))
        }
        Some(Sighting::Remembered(building)) => seek(actor, building),
        None if actor.ai.mode == AiMode::Searching => {
            seek(actor, Shape::point(actor.chase.last_seen))
        }
        None => match hidden_end_of_route(actor).filter(|_| !is_ordered) {
            Some(place) => seek(actor, Shape::point(place)),
            None if actor.field.units.find(actor.ai.foe).is_none() => on_foe_died(actor),
            None => disengage(actor),
        },
    }
}

fn is_too_near(actor: &Actor<'_>, shape: Shape) -> bool {
    let least = actor.stats.min_range;
    least > Fx::ZERO
        && actor.ai.mode != AiMode::WindingUp
        && shape.gap(actor.position, actor.stats) < least
}

/// Steps away from an ordered target, as straight as walls allow. Any other foe is let go.
fn back_off(actor: &mut Actor<'_>, shape: Shape) -> bool {
    if actor.task.kind != TaskKind::Attack || !can_chase(actor) {
        return disengage(actor);
    }
    let (here, Stats { pace, size, flies, .. }) = (actor.position, *actor.stats);
    let (away, stride) = ((here - shape.centre).angle(), pace * THINK_INTERVAL as i32);
    let mut ways = [0, 45, -45, 90, -90]
        .into_iter()
        .map(|it| Offset::polar(away + Angle::from_degrees(it), stride));
    let is_open = |&way: &Offset| {
        actor.field.setup.is_on_map(here + way)
            && (flies || actor.ground.clear_line(size, here, here + way))
    };
    match ways.find(is_open).filter(|_| pace > Fx::ZERO) {
        Some(way) => actor.body.walk(way, stride, pace),
        None => actor.body.stand(false),
    }
    actor.ai.clear_path();
    actor.wake = actor.field.tick + THINK_INTERVAL;
    true
}

/// Where the foe stood, if the way round an obstacle to it has taken that place out of sight.
fn hidden_end_of_route(actor: &Actor<'_>) -> Option<Pos> {
    let Battlefield { setup, units, vision, .. } = actor.field;
    let place = actor.routes.get(actor.ai.route).filter(|_| actor.ai.is_on_route())?.anchor;
    (!vision.team_sees(&setup.map, units.identity(actor.slot).team, place)).then_some(place)
}

/// Walks to where the foe should be, until that place comes into sight.
fn seek(actor: &mut Actor<'_>, place: Shape) -> bool {
    let gap = place.gap(actor.position, actor.stats);
    let reach = if gap > actor.stats.range { actor.stats.range } else { Fx::HALF };
    if gap <= reach { disengage(actor) } else { chase(actor, place, reach, gap) }
}

/// Winds up or strikes. If the foe is out of range, it returns the gap to it instead.
#[inline]
pub(crate) fn attack(actor: &mut Actor<'_>, shape: Shape) -> Option<Fx> {
    let (gap, tick) = (shape.gap(actor.position, actor.stats), actor.field.tick);
    if actor.ai.mode == AiMode::WindingUp {
        if tick < actor.ai.until {
            hold_until(actor, actor.ai.until);
            return None;
        }
        actor.ai.mode = AiMode::Ready;
        if gap <= actor.stats.range + RANGE_BUFFER {
            strike(actor);
            return None;
        }
    }
    if gap > actor.stats.range {
        return Some(gap);
    }
    let way = shape.centre - actor.position;
    actor.body.face(
        way,
        if shape.is_square() { way.length() } else { gap + shape.radius + actor.stats.radius },
    );
    actor.ai.clear_path();
    if tick < actor.ai.ready_at {
        hold_until(actor, actor.ai.ready_at);
    } else if actor.stats.wind_up == 0 || actor.ai.mode == AiMode::Aiming && tick < actor.ai.until {
        strike(actor);
    } else {
        (actor.ai.mode, actor.ai.until) = (AiMode::WindingUp, tick + actor.stats.wind_up);
        hold_until(actor, actor.ai.until);
    }
    None
}

/// A unit that picks its own targets stands still until targets are next picked. Otherwise it
/// would take a few steps toward its goal between every two kills.
pub(crate) fn on_foe_died(actor: &mut Actor<'_>) -> bool {
    disengage(actor);
    let pauses = actor.task.kind.auto_targets() && !actor.body.stance().is_moving();
    if pauses {
        hold_until(actor, actor.field.tick + THINK_INTERVAL / 2 + 1);
    }
    pauses
}

/// Returns false, for [`fight`] to pass on.
pub(crate) fn disengage(actor: &mut Actor<'_>) -> bool {
    actor.ai.disengage();
    false
}

/// Those who fight at a distance let friends behind nudge them forward, so that more get in range.
#[inline]
fn hold_until(actor: &mut Actor<'_>, until: u32) {
    actor.stand_until(until, actor.stats.melee || actor.task.kind == TaskKind::Hold);
}

#[inline]
fn strike(actor: &mut Actor<'_>) {
    actor.ai.ready_at = actor.field.tick + actor.stats.cooldown - actor.stats.wind_up;
    actor.action = Some(ActionKind::Strike);
    hold_until(actor, actor.ai.ready_at);
}

fn chase(actor: &mut Actor<'_>, shape: Shape, reach: Fx, gap: Fx) -> bool {
    if !can_chase(actor) {
        return disengage(actor);
    }
    if actor.task.kind != TaskKind::Attack {
        let leash = actor.field.setup.rules.game().leash;
        // It looks as far ahead as it may walk before it next thinks.
        let next =
            actor.position + actor.body.heading() * (actor.stats.pace * THINK_INTERVAL as i32);
        if !actor.chase.keeps_leash(actor.task, leash, &[next]) {
            actor.ai.give_up_chase(actor.field.tick);
            if actor.task.kind == TaskKind::Idle {
                actor.ai.mode = AiMode::Leashed;
            }
            return false;
        }
        let extra = if actor.ai.committed { leash } else { Fx::ZERO };
        if gap > actor.stats.acquire + CHASE_MARGIN + extra {
            return disengage(actor);
        }
    }
    close_in(actor, shape, reach, gap)
}

/// A unit that is only rooted for now keeps an ordered attack, and waits.
pub(crate) fn can_chase(actor: &Actor<'_>) -> bool {
    let waits =
        || actor.task.kind == TaskKind::Attack && actor.field.rules_of(actor.slot).speed > Fx::ZERO;
    actor.task.kind != TaskKind::Hold && (actor.stats.pace > Fx::ZERO || waits())
}

/// Walks toward a foe. An ordered attack is not given up for a crowd in the way, because a place
/// will come free.
pub(crate) fn close_in(actor: &mut Actor<'_>, shape: Shape, reach: Fx, gap: Fx) -> bool {
    if walking::approach(actor, shape, reach, gap) == Progress::Stuck {
        if actor.task.kind != TaskKind::Attack {
            actor.ai.give_up_chase(actor.field.tick);
            return false;
        }
        actor.ai.clear_path();
        actor.stand_until(actor.field.tick + SECOND, false);
    }
    true
}
