//! Moves every body by one tick.

use crate::state::World;

impl World {
    pub(super) fn move_bodies(&mut self) {
        if self.scratch.fresh.crowd {
            return;
        }
        let (crowd, positions, bodies) =
            (&mut self.scratch.crowd, &mut self.units.positions, &mut self.units.wills.bodies);
        crowd.step(
            &self.cache.workers,
            &self.cache.ground,
            positions.unmarked_mut(),
            bodies.unmarked_mut(),
        );
        positions.mark(crowd.stirred());
        bodies.mark(crowd.stirred());
        if crowd.stirred().contains(&true) {
            self.disturb();
        } else {
            self.scratch.fresh.crowd = true;
        }
    }
}
