//! Moves every body by one tick.

use std::ops::Range;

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
    edited: &mut Vec<Range<usize>>,
) {
    let ((positions, identities), grounds) = (units.positions_and_identities(), terrain.grounds());
    let [_, moved, changed] = last_motion.inputs().unwrap_or_default();
    if !last_motion.update([terrain.revision(), positions.revision(), bodies.revision()]) {
        return;
    }
    edited.clear();
    edited.extend(positions.edited_since(moved).chain(bodies.edited_since(changed)));
    edited.sort_unstable_by_key(|page| page.start);
    edited.dedup();
    positions.edit_with(bodies, |positions, bodies| {
        let (workers, land, edited) = (&setup.workers, grounds.land(), edited.iter().cloned());
        let ground_of =
            |slot: usize| grounds.of(setup.rules.unit(identities[slot].kind()).movement);
        match grounds.is_all_land() {
            true => crowd.step_on(workers, land, |_| land, edited, positions, bodies),
            false => crowd.step_on(workers, land, ground_of, edited, positions, bodies),
        }
        crowd.active_runs()
    });
}
