//! Finds the bodies that need no steering.
//!
//! A body that stood and wanted no step will want none again until something changes within its
//! reach. So skipping it changes no result.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tercio_core::{Fx, Pos};

use super::body::{Body, CELL, Stance};

/// A patch is `1 << PATCH_SHIFT` cells a side.
const PATCH_SHIFT: u32 = 2;
/// Patches beyond each edge of the map, so that marking needs no clipping.
const BORDER: usize = 4;
/// A row of patches is marked this many at a time, which is more than twice the border.
const STROKE: usize = 16;
/// With more than one disturbed patch for this many bodies, hardly any of them would sleep.
const BODIES_PER_PATCH: usize = 24;

/// The marks of a patch: its bodies are within reach of some that are steered, they are steered
/// themselves, or one of them has changed.
const NEAR: u8 = 1;
const STEERED: u8 = 2;
const DISTURBED: u8 = 4;

/// All that matters to others of a body that stands.
#[derive(Clone, Copy, Default)]
struct RestingBody {
    position: Pos,
    /// Its radius and pace.
    size: u32,
    /// Its stance and team, and whether it flies.
    flags: u32,
}

impl RestingBody {
    #[inline(always)]
    fn of(position: Pos, &Body { radius, pace, stance, team, flies, .. }: &Body) -> Self {
        let flags = u32::from_le_bytes([stance as u8, team, flies.into(), 0]);
        Self { position, size: u32::from(radius) | u32::from(pace) << 16, flags }
    }

    /// It is 0 if they are the same.
    #[inline(always)]
    fn difference(self, other: Self) -> u32 {
        let (a, b) = (self.position, other.position);
        let moved = a.x.to_bits() ^ b.x.to_bits() | a.y.to_bits() ^ b.y.to_bits();
        moved as u32 | self.size ^ other.size | self.flags ^ other.flags
    }

    fn is_present(self) -> bool {
        self.flags as u8 != Stance::Absent as u8
    }
}

#[derive(Default)]
pub(super) struct Sleep {
    /// Each slot as the last step found it. It is empty if that step kept no record.
    resting_bodys: Vec<RestingBody>,
    /// The patch of each of those.
    homes: Vec<u32>,
    patches: Patches,
    /// The greatest radius and pace so far. A wide body that has gone must still wake its neighbours.
    extremes: [u16; 2],
}

impl Sleep {
    /// Makes the next [`update`](Self::update) take every body as changed.
    pub fn forget(&mut self) {
        self.resting_bodys.clear();
        self.homes.clear();
    }

    /// Wakes the patches round each body that has changed, or that wanted a step last time. All such
    /// bodies must be among the `suspects`. Returns false if so many are awake that all may as well
    /// be.
    pub fn update(
        &mut self,
        sides: [i32; 2],
        suspects: impl Iterator<Item = Range<usize>>,
        positions: &[Pos],
        bodies: &[Body],
        steps: &[AtomicU32],
    ) -> bool {
        if !self.patches.clear(sides) || self.resting_bodys.len() > bodies.len() {
            self.forget();
        }
        let new_slots = self.resting_bodys.len()..bodies.len();
        self.resting_bodys.resize(bodies.len(), RestingBody::default());
        self.homes.resize(bodies.len(), 0);
        for slots in suspects.chain([new_slots]) {
            let rows = positions[slots.clone()]
                .iter()
                .zip(&bodies[slots.clone()])
                .zip(&steps[slots.clone()]);
            let records = self.resting_bodys[slots.clone()].iter_mut().zip(&mut self.homes[slots]);
            for (((&position, body), step), (old, home)) in rows.zip(records) {
                let new = RestingBody::of(position, body);
                if new.difference(*old) | step.load(Relaxed) != 0 {
                    self.extremes =
                        [self.extremes[0].max(body.radius), self.extremes[1].max(body.pace)];
                    self.patches.disturb(*home, old.is_present());
                    (*old, *home) = (new, self.patches.at(position));
                    self.patches.disturb(*home, new.is_present());
                }
            }
        }
        let is_worthwhile = self.patches.disturbed.len() * BODIES_PER_PATCH < bodies.len();
        if is_worthwhile {
            self.patches.spread(2 * i32::from(self.extremes[0]) + i32::from(self.extremes[1]));
        }
        is_worthwhile
    }

    /// Calls `visit` with each of these slots that is not asleep, and with whether it is steered.
    #[inline]
    pub fn for_each_awake(&self, slots: Range<usize>, mut visit: impl FnMut(usize, bool)) {
        let marks = &self.patches.marks[..];
        for (first, homes) in slots.clone().step_by(32).zip(self.homes[slots].chunks(32)) {
            let of = |&home: &u32| marks[home as usize];
            let mut awake =
                homes.iter().rev().fold(0_u32, |bits, home| bits << 1 | u32::from(of(home) & NEAR));
            while awake != 0 {
                let index = awake.trailing_zeros() as usize;
                awake &= awake - 1;
                visit(first + index, of(&homes[index]) & STEERED != 0);
            }
        }
    }
}

/// The marks of each patch of the map.
#[derive(Default)]
struct Patches {
    marks: Vec<u8>,
    columns: usize,
    /// The highest column and row of the map's own patches, counted without the border.
    last: [u32; 2],
    disturbed: Vec<u32>,
    /// How many rows above and below each of those have marks.
    rows: usize,
}

impl Patches {
    /// Removes all marks. Returns whether the map is still of the same size.
    fn clear(&mut self, sides: [i32; 2]) -> bool {
        self.mark(|_, _| [0; STROKE]);
        self.disturbed.clear();
        let last = sides.map(|side| (side - 1) as u32 >> PATCH_SHIFT);
        let [columns, rows] = last.map(|last| last as usize + 1 + 2 * BORDER);
        self.marks.resize(columns * rows + STROKE, 0);
        (self.columns, self.rows) = (columns, 0);
        std::mem::replace(&mut self.last, last) == last
    }

    #[inline]
    fn at(&self, position: Pos) -> u32 {
        let index = |along: Fx, last: u32| {
            (along.to_bits() as u32 >> (16 + PATCH_SHIFT)).min(last) + BORDER as u32
        };
        index(position.y, self.last[1]) * self.columns as u32 + index(position.x, self.last[0])
    }

    #[inline]
    fn disturb(&mut self, patch: u32, is_present: bool) {
        if is_present && std::mem::replace(&mut self.marks[patch as usize], DISTURBED) == 0 {
            self.disturbed.push(patch);
        }
    }

    /// Marks what is within `reach` of a disturbed patch as steered, and within twice that as near.
    fn spread(&mut self, reach: i32) {
        let span = ((reach - 1) / (CELL << PATCH_SHIFT) + 1) as usize;
        let within = |column: usize, span: usize| u8::from(column.abs_diff(BORDER) <= span);
        let outer: [u8; STROKE] = std::array::from_fn(|it| within(it, 2 * span) * NEAR);
        let inner: [u8; STROKE] =
            std::array::from_fn(|it| outer[it] | (within(it, span) * STEERED));
        self.rows = 2 * span;
        self.mark(|row, old| {
            let new = if row <= span { inner } else { outer };
            std::array::from_fn(|it| old[it] | new[it])
        });
    }

    /// Changes a stroke in each row round each disturbed patch, given how far off that row is.
    #[inline]
    fn mark(&mut self, change: impl Fn(usize, [u8; STROKE]) -> [u8; STROKE]) {
        for &patch in &self.disturbed {
            let corner = patch as usize - BORDER - self.rows * self.columns;
            for row in 0..2 * self.rows + 1 {
                if let Some(stroke) = self.marks[corner + row * self.columns..].first_chunk_mut() {
                    *stroke = change(row.abs_diff(self.rows), *stroke);
                }
            }
        }
    }
}
