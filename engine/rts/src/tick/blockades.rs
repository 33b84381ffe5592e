//! Lets a whole group give up at a way that units have closed.
//!
//! Those in a queue are patient, since they cannot tell a slow gap from a closed one. Left alone,
//! each would step up to the blockade in turn and try it, for minutes.

use crate::state::{Life, Stage, World};

/// Each review reads every unit. A group that is passed over has more who will give up.
pub(super) const REVIEWS_PER_TICK: usize = 4;

impl World {
    /// This unit gives up its march against those who do not make way. Unless some of its group
    /// are getting through or fighting, the rest give up with it.
    pub(super) fn review_blockade(&mut self, slot: usize) {
        let (task, own) = (self.units.wills.tasks[slot], self.units.identities[slot]);
        let belongs = |world: &Self, other: usize| {
            let (theirs, identity) =
                (&world.units.wills.tasks[other], world.units.identities[other]);
            (theirs.to, identity.owner) == (task.to, own.owner)
                && theirs.verb.is_march()
                && identity.life != Life::Free
        };
        let is_unhindered = |other: usize| {
            let mind = &self.units.wills.minds[other];
            mind.foe.some().is_some() || mind.is_unhindered()
        };
        if self.berths.iter().any(|berths| (berths.goal, berths.team) == (task.place, own.team))
            || (0..self.units.len()).any(|other| belongs(self, other) && is_unhindered(other))
        {
            return;
        }
        for other in 0..self.units.len() {
            if belongs(self, other) {
                self.units.wills.minds.edit(other).stage = Stage::Balked;
            }
        }
    }
}
