//! Finds the bodies that need no steering.
//!
//! A body that stood and wanted no step will want none again until something changes within its
//! reach. So skipping it changes no result.

use std::ops::Range;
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
    /// The patch of each of those.
    homes: Vec<u32>,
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
        self.homes.clear();
    }

    /// Wakes the patches round each body that has changed, or that wanted a step last time. All such
    /// bodies must be among the `suspects`. Returns false if so many are awake that all may as well
    /// be.
    pub fn update(
        &mut self,
        (width, height): (i32, i32),
        suspects: impl Iterator<Item = Range<usize>>,
        positions: &[Pos],
        bodies: &[Body],
        steps: &[AtomicU32],
    ) -> bool {
        self.paint(2 * self.spread, |_| Alertness::Asleep);
        self.disturbed.clear();
        let last = [width, height].map(|side| (side - 1) >> PATCH_SHIFT);
        if std::mem::replace(&mut self.last, last) != last || self.footings.len() > bodies.len() {
            self.forget();
        }
        self.columns = last[0] + 1 + 2 * BORDER;
        self.patches
            .resize((self.columns * (last[1] + 1 + 2 * BORDER)) as usize, Alertness::Asleep);

        let new_slots = self.footings.len()..bodies.len();
        self.footings.resize(bodies.len(), Footing::default());
        self.homes.resize(bodies.len(), 0);
        for slot in suspects.chain([new_slots]).flatten() {
            let new = Footing::of(positions[slot], &bodies[slot]);
            if new.difference(self.footings[slot]) | u64::from(steps[slot].load(Relaxed)) != 0 {
                self.wake(slot, new, &bodies[slot]);
            }
        }

        let is_worthwhile = self.disturbed.len() * BODIES_PER_PATCH < bodies.len();
        let reach = 2 * i32::from(self.extremes[0]) + i32::from(self.extremes[1]);
        self.spread = if is_worthwhile { (reach - 1) / (CELL << PATCH_SHIFT) + 1 } else { 0 };
        self.paint(2 * self.spread, |it| it.max(Alertness::Ghost));
        self.paint(self.spread, |it| it.max(Alertness::Steered));
        is_worthwhile
    }

    /// Calls `visit` with each of these slots that is not asleep.
    #[inline]
    pub fn for_each_awake(&self, slots: Range<usize>, mut visit: impl FnMut(usize, Alertness)) {
        let patches = &self.patches[..];
        for (first, homes) in slots.clone().step_by(16).zip(self.homes[slots].chunks(16)) {
            let of = |&home: &u32| patches[home as usize];
            if homes.iter().fold(0, |any, home| any | of(home) as u8) != 0 {
                let all = (first..).zip(homes.iter().map(of));
                all.filter(|it| it.1 != Alertness::Asleep).for_each(|(slot, it)| visit(slot, it));
            }
        }
    }

    #[inline]
    fn patch(&self, position: Pos) -> u32 {
        let index = |along: tercio_core::Fx, last: i32| {
            ((along.to_bits() >> (16 + PATCH_SHIFT)) as u32).min(last as u32) as i32 + BORDER
        };
        (index(position.y, self.last[1]) * self.columns + index(position.x, self.last[0])) as u32
    }

    #[inline]
    fn wake(&mut self, slot: usize, new: Footing, body: &Body) {
        self.extremes = [self.extremes[0].max(body.radius), self.extremes[1].max(body.pace)];
        let (old, home) =
            (std::mem::replace(&mut self.footings[slot], new), self.patch(new.position));
        for (footing, patch) in [(old, std::mem::replace(&mut self.homes[slot], home)), (new, home)]
        {
            let alertness = &mut self.patches[patch as usize];
            if *alertness == Alertness::Asleep && footing.is_present() {
                *alertness = Alertness::Disturbed;
                self.disturbed.push(patch);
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
