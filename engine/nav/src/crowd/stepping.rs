//! Takes the steps that the bodies want, as far as walls allow.

use std::sync::atomic::AtomicU32;

use tercio_core::Pos;

use super::body::{Body, CELL, FINE_SHIFT, Stance};
use super::steering::{FRICTION, Step};
use super::walls;
use crate::{Cell, Ground};

/// What a run of slots has done in a tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Activity {
    /// How many wanted a step.
    pub restless: u16,
    /// Whether any moved, or tried to walk.
    pub has_moved: bool,
}

/// Moves the bodies in a run of slots, and replaces each wanted step with the one that was taken.
#[inline(always)]
pub(super) fn take<'a>(
    ground_of: &impl Fn(usize) -> &'a Ground,
    first_slot: usize,
    positions: &mut [Pos],
    bodies: &mut [Body],
    steps: &mut [AtomicU32],
) -> Activity {
    let restless = steps.iter_mut().map(|step| u32::from(*step.get_mut() != 0)).sum::<u32>() as u16;
    if restless == 0 {
        return Activity::default();
    }
    for (slot, ((&position, body), step)) in
        (first_slot..).zip(positions.iter().zip(bodies).zip(&mut *steps))
    {
        let (wanted, ground) = (Step(*step.get_mut()), ground_of(slot));
        if ground.open_areas.contains(Cell::of(position))
            && !wanted.has(Step::STACKED)
            && body.stance != Stance::Absent
        {
            body.contacts.0 |= wanted.contacts();
        } else if wanted != Step::default() {
            *step.get_mut() = check_step(ground, slot, position, body, wanted).0;
        }
    }
    let mut activity = 0;
    for (position, step) in positions.iter_mut().zip(steps) {
        let step = Step(*step.get_mut());
        *position = Pos::from_bits(
            position.x.to_bits() + (step.x() << FINE_SHIFT),
            position.y.to_bits() + (step.y() << FINE_SHIFT),
        );
        activity |= step.0;
    }
    Activity { restless, has_moved: activity & !Step::RESTLESS != 0 }
}

/// The step of a body that may be near a wall, or on top of another.
#[inline(never)]
fn check_step(ground: &Ground, slot: usize, position: Pos, body: &mut Body, wanted: Step) -> Step {
    if body.stance == Stance::Absent {
        return Step::default();
    }
    body.contacts.0 |= wanted.contacts();
    let [x, y] = match [wanted.x(), wanted.y()] {
        _ if wanted.has(Step::STACKED) => allowed(ground, position, body, nudge(slot)),
        [0, 0] => [0, 0],
        step => allowed(ground, position, body, step),
    };
    Step(Step::new(x, y).0 | wanted.0 & Step::WALKS | Step::RESTLESS)
}

/// As much of a step as walls, or for a flyer the map's edges, allow.
fn allowed(ground: &Ground, position: Pos, body: &Body, step: [i32; 2]) -> [i32; 2] {
    let from = [position.x, position.y].map(|along| along.to_bits() >> FINE_SHIFT);
    let to = if body.flies {
        let sides = [ground.layer(1).width(), ground.layer(1).height()];
        [0, 1].map(|axis| (from[axis] + step[axis]).clamp(1, sides[axis] * CELL - 1))
    } else {
        walls::slide(ground, body.radius.into(), from, step)
    };
    let step = [to[0] - from[0], to[1] - from[1]];
    // Someone who is pressed against a wall does not creep along it.
    if body.pace == 0 && step[0].abs().max(step[1].abs()) <= 2 * FRICTION { [0, 0] } else { step }
}

/// A small step that differs between slots, to part bodies that stand on the same spot.
fn nudge(slot: usize) -> [i32; 2] {
    let mixed = (slot as u32 + 1).wrapping_mul(0x9e37_79b9);
    [mixed >> 25, mixed >> 18 & 0x7f].map(|bits| bits as i32 * 2 - 127)
}
