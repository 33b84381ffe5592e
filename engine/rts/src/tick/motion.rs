//! Moves every body by one tick.

use tercio_core::Pos;
use tercio_nav::{Body, Crowd, Workers};

use crate::derived::Memo;
use crate::state::Terrain;
use crate::store::{Column, Revision};

/// A step that moves nobody leaves the revisions as they are, so a world at rest skips the next.
pub(super) fn run(
    workers: &Workers,
    terrain: &Terrain,
    positions: &mut Column<Pos>,
    bodies: &mut Column<Body>,
    last_motion: &mut Memo<[Revision; 3]>,
    crowd: &mut Crowd,
) {
    if last_motion.update([terrain.revision(), positions.revision(), bodies.revision()]) {
        positions.edit_with(bodies, |positions, bodies| {
            crowd.step(workers, terrain.ground(), positions, bodies);
            crowd.active_blocks()
        });
    }
}
