//! What a walker asks of the later phases when something holds it up.

use tercio_core::Fx;
use tercio_nav::{Cell, Rect};

use super::actor::Actor;
use crate::tick::actions::ActionKind;
use crate::tick::planning::RouteGoal;
use crate::tick::targeting;
use crate::time::SECOND;

/// Friends hold a walker up for long only if there is a wall within this many cells.
const QUEUE_RANGE: i32 = 16;

/// What a walker wants done about whatever holds it up. A group on a route also looks ahead.
#[inline]
pub(super) fn of(actor: &Actor<'_>, goal: RouteGoal) -> Option<ActionKind> {
    let (tick, ai, holdup) = (actor.field.tick, &*actor.ai, actor.holdup);
    let review = Some(ActionKind::ReviewWay(goal));
    let has_wall_within =
        |cells| !actor.ground.is_free(Rect::around(Cell::of(actor.position), 1).grown(cells));
    let (is_held_up, may_compare) =
        (ai.stalled > 0 && tick >= holdup.detour_at, tick >= holdup.passes_at);
    // The spatial index is built on the ticks on which targets are picked, so then a review costs
    // least.
    let looks_ahead =
        ai.is_on_route() && actor.task.spread > Fx::ONE && tick.is_multiple_of(targeting::PERIOD);
    if is_at_unknown_building(actor) {
        Some(ActionKind::FeelAround)
    } else if is_held_up
        && (actor.contacts.obstacle() || ai.veer > 0 || ai.diverted > 0 && holdup.stuck > 0)
        || may_compare && looks_ahead
        || may_compare && is_held_up && has_wall_within(QUEUE_RANGE)
    {
        review
    } else {
        (is_held_up && has_wall_within(i32::from(actor.stats.size) + 1))
            .then_some(ActionKind::ReportJam)
    }
}

/// Whether a walker that sees too little has been stopped by what its team does not know of.
#[inline]
fn is_at_unknown_building(actor: &Actor<'_>) -> bool {
    let around =
        || Rect::around(Cell::of(actor.position), 1).grown(actor.stats.size.into()).cells();
    let is_unknown = |Cell { x, y }| {
        actor.ground.layer(1).is_open(x, y)
            && !actor.field.terrain.grounds().of(actor.stats.movement).layer(1).is_open(x, y)
    };
    actor.ai.stalled >= SECOND as u16 && around().any(is_unknown)
}
