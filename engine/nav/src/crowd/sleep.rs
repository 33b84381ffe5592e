//! Finds the bodies that need no steering.
//!
//! A body that stood and wanted no step will want none again until something changes within its
//! reach. So skipping it changes no result.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tercio_core::Pos;

use super::body::{Body, CELL, Stance};

/// A patch is `1 << PATCH_SHIFT` cells a side.
const PATCH_SHIFT: u32 = 2;
/// Patches beyond each edge of the map, so that marking needs no clipping.
const BORDER: i32 = 4;
/// With more than one disturbed patch for this many bodies, hardly any of them would sleep.
const BODIES_PER_PATCH: usize = 16;

/// What is done with the bodies in a patch.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Alertness {
    #[default]
    Asleep,
    /// They are within reach of bodies that are steered.
    Ghost,
    Steered,
    /// They are steered, and one of them has woken the patches around.
    Disturbed,
}

/// All that matters to others of a body that stands.
#[derive(Clone, Copy, Default)]
struct Footing {
    position: Pos,
    /// Its radius, pace, stance and team, and whether it flies.
    traits: u64,
}

impl Footing {
    #[inline(always)]
    fn of(position: Pos, body: &Body) -> Self {
        let [_, _, _, _, traits @ ..] = body.to_bytes();
        Self { position, traits: u64::from_le_bytes(traits) << 8 }
    }

    /// It is 0 if they are the same.
    #[inline(always)]
    fn difference(self, other: Self) -> u64 {
        let bits = |Pos { x, y }| u64::from(x.to_bits() as u32) | (y.to_bits() as u64) << 32;
        bits(self.position) ^ bits(other.position) | self.traits ^ other.traits
    }

    fn is_present(self) -> bool {
        (self.traits >> 40) as u8 != Stance::Absent as u8
    }
}

#[derive(Default)]
pub(super) struct Sleep {
    /// Each slot as the last step found it. It is empty if that step kept no record.
    footings: Vec<Footing>,
    patches: Vec<Alertness>,
    columns: i32,
    /// The highest column and row of the map's own patches, counted without the border.
    last: [i32; 2],
    disturbed: Vec<u32>,
    /// The greatest radius and pace so far. A wide body that has gone must still wake its neighbours.
    extremes: [u16; 2],
    /// How many patches were woken on each side of a disturbed one.
    spread: i32,
}

impl Sleep {
    /// Makes the next [`update`](Self::update) take every body as changed.
    pub fn forget(&mut self) {
        self.footings.clear();
    }

    /// Wakes the patches round each body that has changed, or that wanted a step last time. Returns
    /// false if so many are awake that all may as well be.
    pub fn update(
        &mut self,
        (width, height): (i32, i32),
        positions: &[Pos],
        bodies: &[Body],
        steps: &[AtomicU32],
    ) -> bool {
        self.paint(2 * self.spread, |_| Alertness::Asleep);
        self.disturbed.clear();
        self.last = [width, height].map(|side| (side - 1) >> PATCH_SHIFT);
        self.columns = self.last[0] + 1 + 2 * BORDER;
        let count = self.columns * (self.last[1] + 1 + 2 * BORDER);
        self.patches.resize(count as usize, Alertness::Asleep);

        let mut footings = std::mem::take(&mut self.footings);
        if footings.len() > bodies.len() {
            footings.clear();
        }
        footings.resize(bodies.len(), Footing::default());
        let slots = positions.iter().zip(bodies).zip(steps);
        for (old, ((&position, body), step)) in footings.iter_mut().zip(slots) {
            let new = Footing::of(position, body);
            if new.difference(*old) | u64::from(step.load(Relaxed)) != 0 {
                self.wake(std::mem::replace(old, new), new, body);
            }
        }
        self.footings = footings;

        let is_worthwhile = self.disturbed.len() * BODIES_PER_PATCH < bodies.len();
        let reach = 2 * i32::from(self.extremes[0]) + i32::from(self.extremes[1]);
        self.spread = if is_worthwhile { (reach - 1) / (CELL << PATCH_SHIFT) + 1 } else { 0 };
        self.paint(2 * self.spread, |it| it.max(Alertness::Ghost));
        self.paint(self.spread, |it| it.max(Alertness::Steered));
        is_worthwhile
    }

    /// The slots, counted from the first of these positions, of those that are not asleep.
    #[inline]
    pub fn awake(&self, positions: &[Pos]) -> impl Iterator<Item = (usize, Alertness)> {
        let all = positions.iter().map(|&position| self.patches[self.patch(position)]).enumerate();
        all.filter(|&(_, alertness)| alertness != Alertness::Asleep)
    }

    #[inline]
    fn patch(&self, position: Pos) -> usize {
        let index = |along: tercio_core::Fx, last: i32| {
            ((along.to_bits() >> (16 + PATCH_SHIFT)) as u32).min(last as u32) as i32 + BORDER
        };
        (index(position.y, self.last[1]) * self.columns + index(position.x, self.last[0])) as usize
    }

    #[inline(never)]
    fn wake(&mut self, old: Footing, new: Footing, body: &Body) {
        self.extremes = [self.extremes[0].max(body.radius), self.extremes[1].max(body.pace)];
        for footing in [old, new].into_iter().filter(|it| it.is_present()) {
            let patch = self.patch(footing.position);
            if std::mem::replace(&mut self.patches[patch], Alertness::Disturbed)
                == Alertness::Asleep
            {
                self.disturbed.push(patch as u32);
            }
        }
    }

    /// Changes the patches within `spread` of each disturbed one.
    fn paint(&mut self, spread: i32, change: impl Fn(Alertness) -> Alertness) {
        for &patch in &self.disturbed {
            for row in -spread..=spread {
                let middle = patch as i32 + row * self.columns;
                for it in &mut self.patches[(middle - spread) as usize..=(middle + spread) as usize]
                {
                    *it = change(*it);
                }
            }
        }
    }
}
