//! Steers the bodies of one sector.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fearless_simd::Simd;
use tercio_core::{Cancellation, Pos};

use super::body::Body;
use super::pairs::Pairs;
use super::sectors::{Frame, List};
use super::sorting::Sorted;
use super::steering::Influences;

/// One thread's memory for steering a sector.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Steerer {
    sorted: Sorted,
    pairs: Pairs,
    influences: Influences,
}

impl Steerer {
    /// Writes to `out`, by slot, the step of every listed body that is not a ghost.
    #[inline(always)]
    pub fn steer<'a, S: Simd>(
        &mut self,
        simd: S,
        lists: impl Iterator<Item = &'a List> + Clone,
        frame: Frame,
        (positions, bodies): (&[Pos], &[Body]),
        out: &[AtomicU32],
        cancellation: &Cancellation,
    ) {
        let Self { sorted, pairs, influences } = self;
        sorted.load(simd, lists.clone(), frame, positions, bodies);
        influences.clear(sorted.rows().len());
        let mut next = 0;
        // Bodies that are heaped on one spot make very many pairs.
        while pairs.find(simd, sorted, &mut next) && !cancellation.is_cancelled() {
            influences.add(simd, sorted.rows(), pairs);
        }
        let steps = influences.steps(simd, sorted.rows());
        let (mut ranks, spare) = (sorted.ranks().iter(), AtomicU32::new(0));
        for List { slots, .. } in lists {
            // Ghosts are too random to branch on, so theirs go to a spare slot.
            for (&slot, &rank) in slots.iter().zip(&mut ranks) {
                out.get(slot as usize)
                    .unwrap_or(&spare)
                    .store(steps[rank as u32 as usize] as u32, Relaxed);
            }
        }
    }
}
