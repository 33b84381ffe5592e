//! Finds the bodies that need no steering.
//!
//! A body that stood and wanted no step will want none again until something changes within its
//! reach. So skipping it changes no result.

use tercio_core::Pos;

use super::body::{Body, CELL, Stance};

/// A patch is `1 << PATCH_SHIFT` cells a side.
const PATCH_SHIFT: u32 = 2;
/// Patches beyond each edge of the map, so that marking needs no clipping.
const BORDER: i32 = 4;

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
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Footing {
    position: Pos,
    traits: u32,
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
    /// How many patches a body's reach spans.
    spread: i32,
}

impl Sleep {
    /// Makes the next [`update`](Self::update) take every body as changed.
    pub fn forget(&mut self) {
        self.footings.clear();
    }

    /// Wakes the patches round each body that has changed, walks, or is restless.
    pub fn update(
        &mut self,
        (width, height): (i32, i32),
        reach: i32,
        positions: &[Pos],
        bodies: &[Body],
        is_restless: impl Iterator<Item = bool>,
    ) {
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
        let slots = positions.iter().zip(bodies).zip(is_restless);
        for (old, ((&position, body), is_restless)) in footings.iter_mut().zip(slots) {
            let new = Footing { position, traits: traits(body) };
            if is_restless || body.pace != 0 || new != *old {
                for footing in [*old, new].into_iter().filter(|it| it.traits != 0) {
                    self.disturb(footing.position);
                }
                *old = new;
            }
        }
        self.footings = footings;

        // It never shrinks, because a wide body that has just gone reached further than any other.
        self.spread = self.spread.max((reach - 1) / (CELL << PATCH_SHIFT) + 1);
        self.paint(2 * self.spread, |it| it.max(Alertness::Ghost));
        self.paint(self.spread, |it| it.max(Alertness::Steered));
    }

    #[inline]
    pub fn alertness(&self, position: Pos) -> Alertness {
        self.patches[self.patch(position)]
    }

    #[inline]
    fn patch(&self, position: Pos) -> usize {
        let index = |along: tercio_core::Fx, last: i32| {
            ((along.to_bits() >> (16 + PATCH_SHIFT)) as u32).min(last as u32) as i32 + BORDER
        };
        (index(position.y, self.last[1]) * self.columns + index(position.x, self.last[0])) as usize
    }

    fn disturb(&mut self, position: Pos) {
        let patch = self.patch(position);
        if std::mem::replace(&mut self.patches[patch], Alertness::Disturbed) == Alertness::Asleep {
            self.disturbed.push(patch as u32);
        }
    }

    /// Changes the patches within `spread` of each disturbed one.
    fn paint(&mut self, spread: i32, change: impl Fn(Alertness) -> Alertness) {
        for &patch in &self.disturbed {
            for row in -spread..=spread {
                let middle = patch as i32 + row * self.columns;
                for it in &mut self.patches[(middle - spread) as usize..=(middle + spread) as usize] {
                    *it = change(*it);
                }
            }
        }
    }
}

/// It is 0 for a body that takes no part.
#[inline]
fn traits(body: &Body) -> u32 {
    let Body { radius, stance, team, flies, .. } = *body;
    let all = u32::from(radius) | u32::from(flies) << 15 | (stance as u32) << 16 | u32::from(team) << 24;
    if stance == Stance::Absent { 0 } else { all }
}
