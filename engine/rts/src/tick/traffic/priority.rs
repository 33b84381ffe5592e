//! Breaks up a jam of friends.
//!
//! Walkers that reach a gap side by side can lean on each other and on its walls, so that none gets
//! in. One of them then walks as if the others were not there, which nothing but a blocker can
//! stop.

use tercio_core::Fx;
use tercio_nav::{Cell, Rect, Stance};

use crate::derived::Nearby;
use crate::mechanics::Tasks;

/// A walker is in a jam when it and all the walkers next to it are stuck. After this many reviews
/// it need not wait for the others to be stuck too.
const PATIENCE: u8 = 3;
/// A walker this near to a friend in melee is taken to queue behind it.
const FIGHT_RANGE: Fx = Fx::from_int(4);

/// Gives priority to a walker that is jammed at a wall, unless one next to it has it. One that
/// queues behind a fight gets none, because it would only push into those in front.
pub(super) fn grant_if_jammed(tasks: &mut Tasks<'_>, nearby: Nearby<'_>, slot: usize) {
    let (field, units, control) = (tasks.field, tasks.field.units, &mut *tasks.control);
    let (stats, here, stuck) =
        (units.stats(slot), units.positions[slot], control.holdups[slot].stuck);
    let around = Rect::around(Cell::of(here), 1).grown(i32::from(stats.size) + 1);
    if stuck == 0 || field.ground_of(slot).is_free(around) {
        return;
    }
    let is_friend = |&other: &usize| {
        units.identity(other).team == units.identity(slot).team && !units.stats(other).flies
    };
    let comes_first = |other: usize| {
        let (holdup, is_walking) =
            (control.holdups[other], control.bodies[other].stance().is_moving());
        is_walking && (field.tick < holdup.priority_until || stuck < PATIENCE && holdup.stuck == 0)
    };
    let is_striking = |other: usize| {
        control.bodies[other].stance() == Stance::Firm && control.ai[other].has_foe()
    };
    let friends_within = |range| nearby.within(here, stats.radius + range).filter(is_friend);
    if friends_within(Fx::ONE).any(comes_first) || friends_within(FIGHT_RANGE).any(is_striking) {
        return;
    }
    // That is time enough to walk its own width, and so to be the one in front.
    let ticks = (stats.radius * 2 / stats.pace.max(Fx::ratio(1, 256))).ceil() as u32;
    control.holdups.edit(slot).priority_until = field.tick + ticks + 1;
    control.ai.edit(slot).veer = 0;
    control.wake(slot, field.tick + 1);
}
