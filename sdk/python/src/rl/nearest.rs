//! The few nearest of some points, for many points at once.

use fearless_simd::{Level, dispatch};

/// How many points are searched from together. The loops over them compile to vector instructions.
const LANES: usize = 16;

/// For each of `from`, the indexes of the `K` nearest of `to`, the nearest first. If there are fewer
/// than `K`, the rest mean nothing.
///
/// An index is kept in the lowest bits of its squared distance, so one minimum and one maximum insert
/// both. Distances that differ only in those bits go by index.
pub fn nearest<const K: usize>(from: &[[f32; 2]], to: &[[f32; 2]], found: &mut Vec<[u32; K]>) {
    dispatch!(Level::new(), _ => search(from, to, found));
}

/// It is compiled once for each set of vector instructions.
#[inline(always)]
fn search<const K: usize>(from: &[[f32; 2]], to: &[[f32; 2]], found: &mut Vec<[u32; K]>) {
    let index_bits = to.len().next_power_of_two() as u32 - 1;
    found.clear();
    for chunk in from.chunks(LANES) {
        let (mut xs, mut ys) = ([0.0; LANES], [0.0; LANES]);
        for (lane, &[x, y]) in chunk.iter().enumerate() {
            (xs[lane], ys[lane]) = (x, y);
        }
        let mut best = [[f32::MAX; LANES]; K];
        for (index, &[x, y]) in (0..).zip(to) {
            let mut keys = [0.0; LANES];
            for lane in 0..LANES {
                let (dx, dy) = (xs[lane] - x, ys[lane] - y);
                // Adding 1 avoids subnormal numbers, which are slow.
                keys[lane] =
                    f32::from_bits((dx * dx + dy * dy + 1.0).to_bits() & !index_bits | index);
            }
            for rank in &mut best {
                for lane in 0..LANES {
                    let (held, key) = (rank[lane], keys[lane]);
                    rank[lane] = if key < held { key } else { held };
                    keys[lane] = if key > held { key } else { held };
                }
            }
        }
        found.extend(
            (0..chunk.len()).map(|lane| best.map(|rank| rank[lane].to_bits() & index_bits)),
        );
    }
}
