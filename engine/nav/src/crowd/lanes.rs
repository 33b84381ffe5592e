//! Eight numbers at a time, and how they are loaded from and stored to rows of four.
//!
//! Two 16-bit numbers often share a 32-bit lane, so that one instruction gives a dot product.

use fearless_simd::prelude::*;
use fearless_simd::{i16x8, i16x16, i32x4, i32x8};

pub(super) const LANES: usize = 8;
pub(super) const IN_ORDER: [i32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Four numbers that belong to one body.
pub(super) type Row = [i32; 4];

/// Two 16-bit numbers in one.
#[inline(always)]
pub(super) const fn pack(low: i32, high: i32) -> i32 {
    low & 0xffff | high << 16
}

/// Low half times low half, plus high half times high half.
#[inline(always)]
pub(super) fn dot<S: Simd>(a: i32x8<S>, b: i32x8<S>) -> i32x8<S> {
    a.bitcast::<i16x16<S>>().pairwise_dot_product(b.bitcast::<i16x16<S>>())
}

/// Low half less low half, and high half less high half.
#[inline(always)]
pub(super) fn subtract_halves<S: Simd>(a: i32x8<S>, b: i32x8<S>) -> i32x8<S> {
    (a.bitcast::<i16x16<S>>() - b.bitcast::<i16x16<S>>()).bitcast()
}

/// The greater of the low halves, and the greater of the high halves.
#[inline(always)]
pub(super) fn greater_halves<S: Simd>(a: i32x4<S>, b: i32x4<S>) -> i32x4<S> {
    a.bitcast::<i16x8<S>>().max(b.bitcast::<i16x8<S>>()).bitcast()
}

/// The four columns of eight rows.
#[inline(always)]
pub(super) fn gather<S: Simd>(simd: S, rows: &[Row], at: &[i32; LANES]) -> [i32x8<S>; 4] {
    let mut joined = [i32x8::splat(simd, 0); 4];
    for (lane, joined) in joined.iter_mut().enumerate() {
        let low = i32x4::load_array(simd, rows[at[lane] as u32 as usize]);
        *joined = low.combine(i32x4::load_array(simd, rows[at[lane + 4] as u32 as usize]));
    }
    transpose(joined)
}

/// Turns four columns into eight rows, and merges each into its place in `rows`.
#[inline(always)]
pub(super) fn scatter<S: Simd>(
    columns: [i32x8<S>; 4],
    rows: &mut [Row],
    at: &[i32; LANES],
    merge: impl Fn(i32x4<S>, i32x4<S>) -> i32x4<S>,
) {
    for (lane, joined) in transpose(columns).into_iter().enumerate() {
        let (low, high) = joined.split();
        for (lane, half) in [(lane, low), (lane + 4, high)] {
            let row = &mut rows[at[lane] as u32 as usize];
            *row = merge(i32x4::load_array(half.simd, *row), half).to_array();
        }
    }
}

/// Transposes the low halves of four vectors, and likewise their high halves.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [i32x8<S>; 4]) -> [i32x8<S>; 4] {
    let ([ac_low, ac_high], [bd_low, bd_high]) = (zip_halves(a, c), zip_halves(b, d));
    let ([first, second], [third, fourth]) =
        (zip_halves(ac_low, bd_low), zip_halves(ac_high, bd_high));
    [first, second, third, fourth]
}

/// Interleaves the low halves of two vectors, and likewise their high halves.
#[inline(always)]
fn zip_halves<S: Simd>(a: i32x8<S>, b: i32x8<S>) -> [i32x8<S>; 2] {
    let (low, high) = a.interleave(b);
    let ((low_low, high_low), (low_high, high_high)) = (low.split(), high.split());
    [low_low.combine(low_high), high_low.combine(high_high)]
}

/// The first `length` items of a buffer, which grows if it must. They keep their old values.
#[inline(always)]
pub(super) fn room<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
    &mut buffer[..length]
}
