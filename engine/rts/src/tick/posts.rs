//! Sends idle units back to their posts when a crowd has carried them off.

use tercio_core::Fx;

use crate::derived::UnitIndex;
use crate::mechanics::Battlefield;
use crate::state::{Control, SlotState, TaskKind};
use crate::time::{NEVER, SECOND};

/// Ticks between looks at the idle units.
const PERIOD: u32 = 2 * SECOND;
/// A unit stays where it was pushed to, if that is this near to its post.
const MAX_DRIFT: Fx = Fx::from_int(6);
/// It waits until nobody walks this near to it, so that it does not go back against the crowd.
const QUIET_RANGE: Fx = Fx::from_int(3);
/// Two units in a lane could push each other off their posts for ever.
const MAX_RETURNS: u8 = 2;

pub(super) fn run(field: Battlefield<'_>, index: &mut UnitIndex, control: &mut Control) {
    if !field.tick.is_multiple_of(PERIOD) || field.setup.is_v1() {
        return;
    }
    let units = field.units;
    for slot in 0..units.len() {
        let has_drifted = control.wakes[slot] == NEVER
            && units.identity(slot).state == SlotState::Unit
            && control.tasks[slot].kind == TaskKind::Idle
            && !units.positions[slot].is_within(MAX_DRIFT, control.tasks[slot].place);
        let is_walking_friend = |other: usize| {
            units.identity(other).team == units.identity(slot).team
                && control.bodies[other].stance().is_moving()
        };
        if has_drifted
            && units.stats(slot).pace > Fx::ZERO
            && control.holdups[slot].waits < MAX_RETURNS
            && !index
                .of(&field.setup.map, units)
                .within(units.positions[slot], QUIET_RANGE)
                .any(is_walking_friend)
        {
            control.holdups.edit(slot).waits += 1;
            control.ai.edit(slot).left_post = true;
            control.chases.edit(slot).origin = control.tasks[slot].place;
            control.wake(slot, field.tick);
        }
    }
}
