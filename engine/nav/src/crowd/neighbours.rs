//! Finds the pairs of a sector's bodies that are near each other.
//!
//! The bodies are sorted into a grid whose squares are as wide as their reach. Eight at a time then
//! look at two short runs: those after them in their own row, and those beside them in the next. So
//! each pair is found once. The grid only decides which pairs are looked at, and never changes a result.

use fearless_simd::prelude::*;
use fearless_simd::{i16x8, i16x16, i32x4, i32x8, mask32x8};
use tercio_core::Pos;

use super::body::{Body, CELL, FINE_SHIFT};
use super::lanes::{IN_ORDER, LANES, Row, dot, gather, pack, subtract_halves};
use super::sectors::GHOST;
use super::steering;

/// A sparse sector gets wider squares, so that it has about this many for each body.
const SQUARES_PER_BODY: u64 = 2;
/// Pairs are handed on in batches of about this many, which stay in the nearest cache.
const BATCH: usize = 256;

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

/// One sector's bodies.
#[derive(Default)]
pub(super) struct Neighbours {
    /// Their rows, in the order in which they were listed.
    listed: Vec<Row>,
    /// For each of those, first its square and then its index in the sorted order.
    ranks: Vec<u32>,
    /// Where each square's bodies start, with empty squares round the grid.
    starts: Vec<u32>,
    grid: Squares,
    /// The rows in sorted order, followed by a vector's worth of padding.
    rows: Vec<Row>,
    /// Half of each one's place, and half of its radius plus its pace.
    places: Vec<i32>,
    extents: Vec<i32>,
    /// The square of each, and for the padding, one that is far from all.
    squares: Vec<i32>,
}

/// The grid that a sector's bodies are sorted into.
#[derive(Clone, Copy, Default)]
struct Squares {
    corner: [i16; 2],
    /// `2^16` over a square's side, rounded down.
    scale: u16,
    /// Squares in a row, of which the last is empty.
    stride: u32,
}

impl Squares {
    /// The grid for bodies whose rows have these least and greatest numbers.
    fn over(least: [i16; 8], most: [i16; 8], bodies: usize) -> Self {
        let [width, height] = [0, 1].map(|it| most[it].abs_diff(least[it]));
        let area = u64::from(width) * u64::from(height);
        let roomy = 1 << ((area / (SQUARES_PER_BODY * bodies as u64)).max(1).ilog2() / 2);
        let scale = ((1 << 16) / steering::reach(most).max(roomy).max(CELL / 4)) as u16;
        let stride = ((u32::from(width) * u32::from(scale)) >> 16) + 2;
        Self { corner: [least[0], least[1]], scale, stride }
    }

    #[inline(always)]
    fn of(self, place: i32) -> u32 {
        let index = |along: i32, corner: i16| {
            (u32::from((along as u16).wrapping_sub(corner as u16)) * u32::from(self.scale)) >> 16
        };
        index(place >> 16, self.corner[1]) * self.stride + index(place, self.corner[0])
    }
}

/// Pairs of indexes into [`Neighbours::rows`].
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
}

impl Neighbours {
    /// Takes in the bodies in these slots, with their places counted from `centre`.
    #[inline(always)]
    pub fn load<'a, S: Simd>(
        &mut self,
        simd: S,
        lists: impl Iterator<Item = &'a [u32]>,
        centre: [i32; 2],
        positions: &[Pos],
        bodies: &[Body],
    ) {
        self.listed.clear();
        for slots in lists {
            self.listed.extend(slots.iter().map(|&slot| {
                let slot = (slot & !GHOST) as usize;
                let Pos { x, y } = positions[slot];
                let [x, y] = [x, y].map(|along| along.to_bits() >> FINE_SHIFT);
                steering::row_of(pack(x - centre[0], y - centre[1]), &bodies[slot])
            }));
        }
        self.count_into_squares(simd);
        self.sort(simd);
    }

    /// The sorted bodies, and their padding.
    pub fn rows(&self) -> &[Row] {
        &self.rows[..self.listed.len() + LANES]
    }

    /// For each body as it was listed, its index in [`rows`](Self::rows).
    pub fn ranks(&self) -> &[u32] {
        &self.ranks[..self.listed.len()]
    }

    /// Lays a grid over the bodies, and leaves in `starts` where each square's bodies will end.
    #[inline(always)]
    fn count_into_squares<S: Simd>(&mut self, simd: S) {
        let (mut least, mut most) = (i16x8::splat(simd, i16::MAX), i16x8::splat(simd, i16::MIN));
        for &row in &self.listed {
            let halves: i16x8<S> = i32x4::load_array(simd, row).bitcast();
            (least, most) = (least.min(halves), most.max(halves));
        }
        let (least, most) = (halves(least.bitcast()), halves(most.bitcast()));
        let grid = Squares::over(least, most, self.listed.len());
        let last = grid.of(pack(most[0].into(), most[1].into()));
        let (starts, ranks) = (
            room(&mut self.starts, (last + grid.stride + 3) as usize),
            room(&mut self.ranks, self.listed.len()),
        );
        ranks.iter_mut().zip(&self.listed).for_each(|(rank, row)| *rank = grid.of(row[0]));
        starts.fill(0);
        ranks.iter().for_each(|&square| starts[square as usize] += 1);
        let mut total = 0;
        for count in starts {
            total += *count;
            *count = total;
        }
        self.grid = grid;
    }

    #[inline(always)]
    fn sort<S: Simd>(&mut self, simd: S) {
        let (count, length) = (self.listed.len(), self.listed.len() + LANES);
        let (rows, starts) = (room(&mut self.rows, length), &mut self.starts[..]);
        let squares = room(&mut self.squares, length + LANES);
        for (row, rank) in self.listed.iter().zip(&mut self.ranks) {
            let start = &mut starts[*rank as usize];
            *start -= 1;
            (rows[*start as usize], squares[*start as usize]) = (*row, *rank as i32);
            *rank = *start;
        }
        rows[count..].fill(Row::default());
        squares[count..].fill(i32::MAX / 2);
        let (places, extents) =
            (room(&mut self.places, length + LANES), room(&mut self.extents, length + LANES));
        let columns = places.as_chunks_mut().0.iter_mut().zip(extents.as_chunks_mut().0);
        for (rows, (places, extents)) in rows.as_chunks::<LANES>().0.iter().zip(columns) {
            let [place, _, size, _] = gather(simd, rows, &IN_ORDER);
            // Halved, so that no offset within a sector overflows. The extent allows for rounding.
            (place.bitcast::<i16x16<S>>() >> 1).bitcast::<i32x8<S>>().store_array(places);
            (((size & 0xffff) + (size >> 16) + 3) >> 1).store_array(extents);
        }
    }

    /// Replaces `pairs` with those that the bodies from `*next` on are the first of, until there is
    /// a batch. Returns false if all bodies were done already.
    #[inline(always)]
    pub fn find_pairs<S: Simd>(&self, simd: S, next: &mut usize, pairs: &mut Pairs) -> bool {
        let (count, from) = (self.listed.len(), *next);
        pairs.count = 0;
        while *next < count && pairs.count < BATCH {
            self.pair_up(simd, *next, pairs);
            *next += LANES;
        }
        pairs.make_room(1);
        pairs.first[pairs.count..][..LANES].fill(count as i32);
        pairs.second[pairs.count..][..LANES].fill(count as i32);
        from < count
    }

    /// Adds each near pair of one of the eight bodies from `me` on and a later one.
    #[inline(always)]
    fn pair_up<S: Simd>(&self, simd: S, me: usize, pairs: &mut Pairs) {
        let (count, stride) = (self.listed.len(), self.grid.stride as usize);
        let [places, extents, squares] =
            [&self.places, &self.extents, &self.squares].map(|it| &it[..count + 2 * LANES]);
        let [first, last] = [me, count.min(me + LANES) - 1].map(|it| squares[it] as usize);
        let below =
            self.starts[first + stride - 1] as usize..self.starts[last + stride + 2] as usize;
        pairs.make_room(below.end - me);
        let (place, extent, square) =
            (load(simd, places, me), load(simd, extents, me), load(simd, squares, me));
        let beyond = square.simd_lt(i32::MAX / 2).select(square + 2, i32x8::splat(simd, 0));
        let mut found = Found {
            own: i32x8::splat(simd, me as i32),
            count: pairs.count,
            first: &mut pairs.first,
            second: &mut pairs.second,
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
        // In the next, all lanes meet one body at a time.
        for other in below {
            let near = are_near(place, i32x8::splat(simd, places[other]), extent + extents[other]);
            found.add(near & (square + 1).simd_lt(squares[other]), |_| {
                i32x8::splat(simd, other as i32)
            });
        }
        pairs.count = found.count;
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

/// The eight 16-bit numbers of a row, whatever the machine's byte order.
#[inline(always)]
fn halves<S: Simd>(row: i32x4<S>) -> [i16; 8] {
    std::array::from_fn(|it| (row[it / 2] >> (it % 2 * 16)) as i16)
}

/// The first `length` items of a buffer, which grows if it must. They keep their old values.
#[inline(always)]
pub(super) fn room<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
    &mut buffer[..length]
}
