//! Tasks of the form "go there and do something": following, working, casting, handling items,
//! boarding and unloading.

use tercio_core::Fx;

use super::actor::Actor;
use super::walking::{self, Progress};
use crate::mechanics::transport::BOARDING_RANGE;
use crate::mechanics::{Spell, construction};
use crate::rules::UnitType;
use crate::space::Shape;
use crate::state::{AiMode, TaskKind};
use crate::tick::actions::ActionKind;
use crate::time::THINK_INTERVAL;

/// How near a unit must be to work on something or handle it.
const INTERACT_RANGE: Fx = Fx::HALF;
const FOLLOW_RANGE: Fx = Fx::ratio(3, 2);

pub(super) fn interact(actor: &mut Actor<'_>) {
    let tick = actor.field.tick;
    let Some((shape, reach)) = interaction_target(actor) else {
        return actor.request(ActionKind::LoseTarget);
    };
    if matches!(actor.ai.mode, AiMode::Working | AiMode::Channelling) {
        return if tick < actor.ai.until {
            actor.stand_until(actor.ai.until, actor.task.kind.is_cast())
        } else {
            actor.request(ActionKind::FinishWork)
        };
    }
    let (gap, follows) =
        (shape.gap(actor.position, actor.stats), actor.task.kind == TaskKind::Follow);
    if follows && !actor.field.setup.is_v1() {
        actor.seen_at = Some(shape.centre);
    }
    // Followers who meet others standing round their leader are near enough.
    let is_crowded_out = follows && actor.contacts.resting_friend() && gap <= reach * 4;
    if gap > reach && !is_crowded_out {
        // A unit that is only rooted for now waits, but one that can never walk gives up.
        if actor.field.rules_of(actor.slot).speed == Fx::ZERO {
            actor.request(ActionKind::FinishTask);
        } else if walking::approach(actor, shape, reach, gap) == Progress::Stuck {
            let is_v1 = actor.field.setup.is_v1();
            actor.request(if is_v1 { ActionKind::FinishTask } else { ActionKind::GiveUp });
        }
        return;
    }
    let way = shape.centre - actor.position;
    actor.body.face(way, way.length());
    actor.ai.clear_path();
    if !follows {
        actor.request(ActionKind::Interact);
    } else if actor.task.queued {
        actor.request(ActionKind::FinishTask);
    } else {
        actor.stand_until(tick + THINK_INTERVAL, false);
    }
}

/// What the unit must go to and how near, unless that is gone or out of sight.
fn interaction_target(actor: &Actor<'_>) -> Option<(Shape, Fx)> {
    let (field, task, rules) = (*actor.field, actor.task, &actor.field.setup.rules);
    let unit = |id| field.known_shape(actor.slot, id);
    Some(match task.kind {
        _ if actor.ai.mode == AiMode::Returning => (unit(task.drop_off)?, INTERACT_RANGE),
        TaskKind::Follow => (unit(task.target)?, FOLLOW_RANGE),
        TaskKind::Mine | TaskKind::Construct => (unit(task.target)?, INTERACT_RANGE),
        TaskKind::Chop => (Shape::square(task.to, Fx::HALF), INTERACT_RANGE),
        TaskKind::Build => (
            construction::site_shape(
                field,
                field.units.identity(actor.slot).team,
                UnitType(task.detail),
                task.to,
            ),
            INTERACT_RANGE,
        ),
        TaskKind::Cast | TaskKind::UseItem | TaskKind::Autocast => {
            let shape = task.target.some().map_or(Some(Shape::point(task.to)), unit)?;
            (
                shape,
                Spell::in_hand(rules, field.units, actor.slot, task, actor.ai.mode).ok()?.range(),
            )
        }
        TaskKind::Board => unit(task.target)
            .map(|it| (it, if it.is_square() { INTERACT_RANGE } else { BOARDING_RANGE }))?,
        TaskKind::Unload if field.rules_of(actor.slot).speed == Fx::ZERO => {
            (Shape::point(actor.position), FOLLOW_RANGE)
        }
        TaskKind::Unload => (Shape::point(task.place), FOLLOW_RANGE),
        TaskKind::PickUp | TaskKind::Drop => (Shape::point(task.to), INTERACT_RANGE * 2),
        _ => return None,
    })
}
