//! Finds the pairs of a sector's bodies that are near each other.
//!
//! Eight bodies at a time look at two short runs of the sorted order: those after them in their own
//! row of squares, and those beside them in the next. So each pair is found once.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8};

use super::lanes::{LANES, dot, room, subtract_halves};
use super::sorting::{NO_SQUARE, Sorted};

/// Pairs are handed on in batches of about this many, which stay in the nearest cache.
const BATCH: usize = 768;

/// For each mask of lanes, the numbers of those that are set, and then zeros.
static SET_LANES: [[i32; LANES]; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut mask = 1;
    while mask < table.len() {
        let last = mask.ilog2();
        table[mask] = table[mask ^ 1 << last];
        table[mask][mask.count_ones() as usize - 1] = last as i32;
        mask += 1;
    }
    table
};

/// Pairs of indexes into [`Sorted::rows`].
#[derive(Default)]
pub(super) struct Pairs {
    first: Vec<i32>,
    second: Vec<i32>,
    count: usize,
}

impl Pairs {
    #[inline(always)]
    fn make_room(&mut self, vectors: usize) {
        room(&mut self.first, self.count + vectors * LANES);
        room(&mut self.second, self.count + vectors * LANES);
    }

    /// The pairs, a vector at a time. The last vector is filled up with pairs of padding.
    #[inline(always)]
    pub fn vectors(&self) -> impl Iterator<Item = (&[i32; LANES], &[i32; LANES])> {
        let length = self.count.next_multiple_of(LANES);
        self.first[..length].as_chunks().0.iter().zip(self.second[..length].as_chunks().0)
    }

    /// Replaces these pairs with those that the bodies from `*next` on are the first of, until there is
    /// a batch. Returns false if all bodies were done already.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, bodies: &Sorted, next: &mut usize) -> bool {
        let (count, from) = (bodies.count, *next);
        self.count = 0;
        while *next < count && self.count < BATCH {
            self.pair_up(simd, bodies, *next);
            *next += LANES;
        }
        self.make_room(1);
        self.first[self.count..][..LANES].fill(count as i32);
        self.second[self.count..][..LANES].fill(count as i32);
        from < count
    }

    /// Adds each near pair of one of the eight bodies from `me` on and a later one.
    #[inline(always)]
    fn pair_up<S: Simd>(&mut self, simd: S, bodies: &Sorted, me: usize) {
        let (count, stride) = (bodies.count, bodies.stride);
        let [places, extents, squares] =
            [&bodies.places, &bodies.extents, &bodies.squares].map(|it| &it[..count + 2 * LANES]);
        let [first, last] = [me, count.min(me + LANES) - 1].map(|it| squares[it] as usize);
        let below =
            bodies.starts[first + stride - 1] as usize..bodies.starts[last + stride + 2] as usize;
        self.make_room(below.end - me);
        let (place, extent, square) =
            (load(simd, places, me), load(simd, extents, me), load(simd, squares, me));
        let beyond = square.simd_lt(NO_SQUARE).select(square + 2, i32x8::splat(simd, 0));
        let mut found = Found {
            own: i32x8::splat(simd, me as i32),
            count: self.count,
            second: &mut self.second[..self.first.len()],
            first: &mut self.first,
        };
        // In its own row, each lane meets the body that is so many places after it.
        for other in me + 1..count {
            let is_beside = load(simd, squares, other).simd_lt(beyond);
            if is_beside.all_false() {
                break;
            }
            let near =
                are_near(place, load(simd, places, other), extent + load(simd, extents, other));
            found.add(near & is_beside, |own| own + (other - me) as i32);
        }
        // In the next, all lanes meet one body at a time. Only where rows are short can that be a
        // body which a lane has met already.
        let unmet = (bodies.starts[last + 2] as usize).clamp(below.start, below.end);
        for other in below.start..unmet {
            let near = are_near(place, i32x8::splat(simd, places[other]), extent + extents[other]);
            found.add(near & (square + 1).simd_lt(squares[other]), |_| {
                i32x8::splat(simd, other as i32)
            });
        }
        let others = places[unmet..below.end].iter().zip(&extents[unmet..below.end]);
        for (other, (&its_place, &its_extent)) in (unmet as i32..).zip(others) {
            let near = are_near(place, i32x8::splat(simd, its_place), extent + its_extent);
            found.add(near, |_| i32x8::splat(simd, other));
        }
        self.count = found.count;
    }
}

/// The pairs that are being added for eight bodies.
struct Found<'a, S: Simd> {
    /// The index of the first of them, in each lane.
    own: i32x8<S>,
    first: &'a mut [i32],
    second: &'a mut [i32],
    count: usize,
}

impl<S: Simd> Found<'_, S> {
    /// Adds a pair for each of these lanes. `others` gives their partners from their indexes.
    #[inline(always)]
    fn add(&mut self, lanes: mask32x8<S>, others: impl Fn(i32x8<S>) -> i32x8<S>) {
        let (lanes, at) = (lanes.to_bitmask() as u8, self.count..self.count + LANES);
        let own = i32x8::load_array(self.own.simd, SET_LANES[usize::from(lanes)]) + self.own;
        own.store_slice(&mut self.first[at.clone()]);
        others(own).store_slice(&mut self.second[at]);
        self.count += lanes.count_ones() as usize;
    }
}

#[inline(always)]
fn are_near<S: Simd>(a: i32x8<S>, b: i32x8<S>, reach: i32x8<S>) -> mask32x8<S> {
    let offset = subtract_halves(a, b);
    dot(offset, offset).simd_lt(dot(reach, reach))
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &[i32], at: usize) -> i32x8<S> {
    i32x8::from_slice(simd, &column[at..at + LANES])
}
