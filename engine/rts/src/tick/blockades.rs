//! Lets a whole group give up at a way that units have closed.
//!
//! Those in a queue are patient, since they cannot tell a slow gap from a closed one. Left alone,
//! each would step up to the blockade in turn and try it, for minutes.

use super::walking::{PATIENCE, QUEUE_GRACE};
use crate::state::{Life, World};
use crate::time::SECOND;

/// Each review reads every unit. A group that is passed over has more who will give up.
pub(super) const REVIEWS_PER_TICK: usize = 4;
/// One who got nearer more lately than this tries on.
const LATELY: u16 = SECOND as u16;

impl World {
    /// This unit gives up its march against those who do not make way. If three quarters of its
    /// group are held up too, they lose their patience with it.
    pub(super) fn review_blockade(&mut self, slot: usize) {
        let (to, owner) = (self.units.wills.tasks[slot].to, self.units.identities[slot].owner);
        // How long one of the group has got no nearer.
        let wait = |world: &Self, other: usize| {
            let (task, mind) = (&world.units.wills.tasks[other], &world.units.wills.minds[other]);
            let identity = world.units.identities[other];
            let belongs = task.to == to
                && task.verb.is_march()
                && identity.owner == owner
                && identity.life != Life::Free;
            belongs.then_some(if mind.foe.some().is_some() { 0 } else { mind.stalled })
        };
        let (mut members, mut held) = (0, 0);
        for ticks in (0..self.units.len()).filter_map(|other| wait(self, other)) {
            members += 1;
            held += u32::from(ticks >= QUEUE_GRACE);
        }
        if 4 * held < 3 * members {
            return;
        }
        for other in 0..self.units.len() {
            if wait(self, other).is_some_and(|ticks| ticks > LATELY) {
                self.units.wills.minds.edit(other).stalled = PATIENCE;
            }
        }
    }
}
