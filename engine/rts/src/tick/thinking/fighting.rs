//! How a unit with a foe closes in, winds up and strikes.

use tercio_core::Fx;

use super::actor::Actor;
use super::walking::{self, Progress};
use crate::space::Shape;
use crate::state::{AiMode, TaskKind};
use crate::tick::actions::ActionKind;
use crate::time::{SECOND, THINK_INTERVAL};

/// An attack that was started is still made if its target has moved this much out of range.
const RANGE_BUFFER: Fx = Fx::from_int(3);
/// A unit lets a foe of its own choosing go when it is this far beyond the unit's acquire range.
const CHASE_MARGIN: Fx = Fx::from_int(4);

/// Returns false if the unit has let its foe go, and is free for its task.
#[inline]
pub(super) fn fight(actor: &mut Actor<'_>) -> bool {
    let Some(foe) = actor.field.units.find(actor.ai.foe) else { return on_foe_died(actor) };
    if !actor.ai.retaliating && !actor.field.unit_sees(actor.slot, foe)
        || actor.stats.target_layers == 0
    {
        return disengage(actor);
    }
    let (shape, tick) = (actor.field.units.shape(foe), actor.field.tick);
    let gap = shape.gap(actor.position, actor.stats);
    if actor.ai.mode == AiMode::WindingUp {
        if tick < actor.ai.until {
            hold_until(actor, actor.ai.until);
            return true;
        }
        actor.ai.mode = AiMode::Ready;
        if gap <= actor.stats.range + RANGE_BUFFER {
            strike(actor);
            return true;
        }
    }
    if gap > actor.stats.range {
        return chase(actor, shape, gap);
    }
    let way = shape.centre - actor.position;
    actor.body.face(
        way,
        if shape.is_square() { way.length() } else { gap + shape.radius + actor.stats.radius },
    );
    actor.ai.clear_path();
    if tick < actor.ai.ready_at {
        hold_until(actor, actor.ai.ready_at);
    } else if actor.stats.wind_up == 0 {
        strike(actor);
    } else {
        (actor.ai.mode, actor.ai.until) = (AiMode::WindingUp, tick + actor.stats.wind_up);
        hold_until(actor, actor.ai.until);
    }
    true
}

/// A unit that picks its own targets stands still until targets are next picked. Otherwise it
/// would take a few steps toward its goal between every two kills.
fn on_foe_died(actor: &mut Actor<'_>) -> bool {
    disengage(actor);
    let pauses = actor.task.kind.auto_targets() && !actor.body.stance().is_moving();
    if pauses {
        hold_until(actor, actor.field.tick + THINK_INTERVAL / 2 + 1);
    }
    pauses
}

/// Returns false, for [`fight`] to pass on.
fn disengage(actor: &mut Actor<'_>) -> bool {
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

fn chase(actor: &mut Actor<'_>, shape: Shape, gap: Fx) -> bool {
    let (ordered, tick) = (actor.task.kind == TaskKind::Attack, actor.field.tick);
    // A unit that is only rooted for now keeps its order, and waits.
    let can_walk = || actor.field.rules_of(actor.slot).speed > Fx::ZERO;
    if actor.stats.pace == Fx::ZERO && !(ordered && can_walk()) || actor.task.kind == TaskKind::Hold
    {
        return disengage(actor);
    }
    if !ordered {
        let leash = actor.field.setup.rules.game().leash;
        if actor.task.kind == TaskKind::Idle && !actor.position.is_within(leash, actor.task.place) {
            disengage(actor);
            actor.ai.mode = AiMode::Leashed;
            return false;
        }
        let extra = if actor.ai.retaliating { leash } else { Fx::ZERO };
        if gap > actor.stats.acquire + CHASE_MARGIN + extra {
            return disengage(actor);
        }
    }
    // An ordered attack is not given up for a crowd in the way: a place will come free.
    if walking::approach(actor, shape, actor.stats.range, gap) == Progress::Stuck {
        if ordered {
            actor.ai.clear_path();
            actor.stand_until(tick + SECOND, false);
        } else {
            actor.ai.give_up_chase(tick);
            return false;
        }
    }
    true
}
