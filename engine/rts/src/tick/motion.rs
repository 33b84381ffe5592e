//! Moves every body by one tick.

use tercio_nav::{Body, Crowd};

use crate::derived::Memo;
use crate::setup::MatchSetup;
use crate::state::{Terrain, Units};
use crate::store::{Column, Revision};

/// A step that moves nobody leaves the revisions as they are, so a world at rest skips the next.
pub(super) fn run(
    setup: &MatchSetup,
    terrain: &Terrain,
    units: &mut Units,
    bodies: &mut Column<Body>,
    last_motion: &mut Memo<[Revision; 3]>,
    crowd: &mut Crowd,
) {
    let ((positions, identities), grounds) = (units.positions_and_identities(), terrain.grounds());
    if last_motion.update([terrain.revision(), positions.revision(), bodies.revision()]) {
        positions.edit_with(bodies, |positions, bodies| {
            let ground_of =
                |slot: usize| grounds.of(setup.rules.unit(identities[slot].kind()).movement);
            match grounds.is_all_land() {
                true => crowd.step(&setup.workers, grounds.land(), positions, bodies),
                false => {
                    crowd.step_on(&setup.workers, grounds.land(), ground_of, positions, bodies)
                }
            }
            crowd.active_runs()
        });
    }
}
