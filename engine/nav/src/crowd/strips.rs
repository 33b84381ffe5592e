//! Sorts bodies so that each finds all its neighbours close by in one array.
//!
//! The map is cut into horizontal strips, each sorted by x. A body near a strip's edge also stands
//! in the next strip as a ghost. Strips are grouped in bands, which threads take one at a time.
//! The cost follows the number of bodies and not the map's size. The order only decides which
//! pairs are looked at, and every pair in reach is, so it never changes a result.

use tercio_core::Pos;

use super::body::{Body, CELL, FINE_SHIFT, Stance};

/// Bodies are sorted by x in steps of `1 << X_SHIFT` of the crowd's measure.
const X_SHIFT: u32 = 8;
/// A band is `1 << BAND_SHIFT` strips, few enough that it stays in a core's own cache.
const BAND_SHIFT: u32 = 3;
/// Set in the low half of a ghost's entry.
pub(super) const GHOST: u32 = 1 << 31;

/// A sort key in the high half, and a slot in the low half.
pub(super) type Entry = u64;

/// The entries that one thread put in one band, on a cache line of their own.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Band(pub Vec<Entry>);

/// How the map is cut up for one tick.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// No body affects another that is further off than this.
    reach: i32,
    strip_shift: u32,
    last_strip: i32,
    last_column: i32,
    /// Neighbours' keys differ by at most this.
    pub window: i32,
}

impl Layout {
    pub fn new(width: i32, height: i32, reach: i32) -> Self {
        // A strip is at least twice the reach, so that a body needs one ghost at most.
        let strip_shift = ((2 * reach).max(4 * CELL) as u32).next_power_of_two().ilog2();
        Self {
            reach,
            strip_shift,
            last_strip: (height * CELL) >> strip_shift,
            last_column: (width * CELL) >> X_SHIFT,
            window: (reach >> X_SHIFT) + 1,
        }
    }

    /// Bands on the ground, then as many in the air.
    pub fn bands(&self) -> usize {
        2 * ((self.last_strip as usize >> BAND_SHIFT) + 1)
    }

    /// Keys in a strip, with a gap that keeps its end out of the next strip's window.
    fn stride(&self) -> i32 {
        self.last_column + self.window + 1
    }

    /// Adds an entry for each body, and its ghost, to the list of its band.
    pub fn bin(&self, first_slot: usize, positions: &[Pos], bodies: &[Body], bands: &mut [Band]) {
        let (air, stride) = (self.bands() / 2, self.stride());
        for (index, (position, body)) in positions.iter().zip(bodies).enumerate() {
            if body.stance == Stance::Absent {
                continue;
            }
            let column =
                (position.x.to_bits() >> (FINE_SHIFT + X_SHIFT)).clamp(0, self.last_column);
            let y = position.y.to_bits() >> FINE_SHIFT;
            let strip_at = |y: i32| (y >> self.strip_shift).clamp(0, self.last_strip);
            let (own, above, below) =
                (strip_at(y), strip_at(y - self.reach), strip_at(y + self.reach));
            let (slot, other) = ((first_slot + index) as u32, above + below - own);
            let band = |strip: i32| (strip as usize >> BAND_SHIFT) + usize::from(body.flies) * air;
            let entry = |strip: i32, slot: u32| {
                (((strip & ((1 << BAND_SHIFT) - 1)) * stride + column) as u64) << 32
                    | u64::from(slot)
            };
            if band(own) == band(other) {
                // Whether there is a ghost is too random to branch on: write it, then take it back.
                let list = &mut bands[band(own)].0;
                list.extend_from_slice(&[entry(own, slot), entry(other, slot | GHOST)]);
                list.truncate(list.len() - usize::from(own == other));
            } else {
                bands[band(own)].0.push(entry(own, slot));
                bands[band(other)].0.push(entry(other, slot | GHOST));
            }
        }
    }
}

/// Memory for sorting one band.
#[derive(Default)]
pub(super) struct Sorter {
    sorted: Vec<Entry>,
    halfway: Vec<Entry>,
}

/// Keys have at most 18 bits: 8 strips of 4,096 cells in quarters, and the gaps.
const LOW_BITS: u32 = 9;
const HIGH_DIGITS: usize = 1 << 9;

impl Sorter {
    /// Merges the lists and sorts them by key.
    pub fn sort<'a>(&mut self, lists: impl Iterator<Item = &'a [Entry]> + Clone) -> &[Entry] {
        let count: usize = lists.clone().map(<[Entry]>::len).sum();
        if count < 96 {
            self.sorted.clear();
            lists.for_each(|list| self.sorted.extend_from_slice(list));
            self.sorted.sort_unstable();
            return &self.sorted;
        }
        let low = |entry: Entry| (entry >> 32) as usize & ((1 << LOW_BITS) - 1);
        let high = |entry: Entry| (entry >> (32 + LOW_BITS)) as usize & (HIGH_DIGITS - 1);
        let (mut lows, mut highs) = ([0_u32; 1 << LOW_BITS], [0_u32; HIGH_DIGITS]);
        for list in lists.clone() {
            for &entry in list {
                lows[low(entry)] += 1;
                highs[high(entry)] += 1;
            }
        }
        counts_to_starts(&mut lows);
        counts_to_starts(&mut highs);
        for buffer in [&mut self.halfway, &mut self.sorted] {
            buffer.resize(buffer.len().max(count), 0);
        }
        lists.for_each(|list| scatter(list, &mut lows, low, &mut self.halfway));
        scatter(&self.halfway[..count], &mut highs, high, &mut self.sorted);
        &self.sorted[..count]
    }
}

fn counts_to_starts(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += std::mem::replace(count, total);
    }
}

#[inline]
fn scatter(from: &[Entry], starts: &mut [u32], digit: impl Fn(Entry) -> usize, to: &mut [Entry]) {
    for &entry in from {
        let start = &mut starts[digit(entry)];
        to[*start as usize] = entry;
        *start += 1;
    }
}
