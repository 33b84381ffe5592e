//! Steers the bodies of one sector.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fearless_simd::Simd;
use tercio_core::Pos;

use super::body::Body;
use super::neighbours::{Neighbours, Pairs};
use super::steering::Influences;

/// One thread's memory for steering a sector.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Steerer {
    neighbours: Neighbours,
    pairs: Pairs,
    influences: Influences,
}

impl Steerer {
    /// Writes to `out`, by slot, the step of every listed body that is not a ghost.
    #[inline(always)]
    pub fn steer<'a, S: Simd>(
        &mut self,
        simd: S,
        lists: impl Iterator<Item = &'a [u32]> + Clone,
        centre: [i32; 2],
        positions: &[Pos],
        bodies: &[Body],
        out: &[AtomicU32],
    ) {
        let Self { neighbours, pairs, influences } = self;
        neighbours.load(simd, lists.clone(), centre, positions, bodies);
        influences.clear(neighbours.rows().len());
        let mut next = 0;
        while neighbours.find_pairs(simd, &mut next, pairs) {
            influences.add(simd, neighbours.rows(), pairs);
        }
        let steps = influences.steps(simd, neighbours.rows());
        let (mut ranks, spare) = (neighbours.ranks().iter(), AtomicU32::new(0));
        for slots in lists {
            // Ghosts are too random to branch on, so theirs go to a spare slot.
            for (&slot, &rank) in slots.iter().zip(&mut ranks) {
                out.get(slot as usize)
                    .unwrap_or(&spare)
                    .store(steps[rank as usize] as u32, Relaxed);
            }
        }
    }
}
