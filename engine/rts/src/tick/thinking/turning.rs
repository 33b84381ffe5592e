//! A unit with a turn rate must face the way before it walks, strikes or works.

use tercio_core::{Angle, Fx, Offset};
use tercio_nav::{Body, Stance};

use super::actor::Actor;
use crate::time::THINK_INTERVAL;

/// The widest bend, as the bits of an angle, that a walker takes without stopping.
const WIDEST_BEND: i32 = 1 << 13;

/// Lets a unit decide, but if the decision turns it too far, takes it back and turns the unit a
/// little that way instead. Nothing else changes meanwhile, so it decides the same next tick.
#[inline(never)]
pub(super) fn decide_once_facing(
    actor: &mut Actor<'_>,
    body: Body,
    decide: impl Fn(&mut Actor<'_>),
) {
    let (ai, step) = (*actor.ai, i32::from(actor.stats.turn));
    decide(actor);
    let facing = body.heading().angle();
    let turn = i32::from((actor.body.heading().angle() - facing).to_bits() as i16);
    let is_bend = body.stance().is_moving() && actor.body.stance().is_moving();
    let bend = if is_bend { (step * THINK_INTERVAL as i32).min(WIDEST_BEND) } else { 0 };
    if turn.abs() > step.max(bend) {
        (*actor.body, *actor.ai, actor.action) = (body, ai, None);
        let turned = facing + Angle::from_bits((step * turn.signum()) as u16);
        actor.body.face(Offset::polar(turned, Fx::ONE), Fx::ONE);
        actor.stand_until(actor.field.tick + 1, body.stance() == Stance::Firm);
    }
}
