//! Walking distances from a few cells to all those around them.

use crate::{Cell, Grid, Rect};

/// The costs of a move, in fifths of a cell. A diagonal comes out 1% short.
const STRAIGHT: u32 = 5;
const DIAGONAL: u32 = 7;

/// How far it is to walk from the nearest of some cells, for laying out maps and bases.
///
/// ```
/// use tercio_nav::{Cell, Distances, Grid, Rect};
///
/// let mut grid = Grid::open(20, 20);
/// grid.fill(Rect::new(1, 0, 1, 5), false);
/// let distances = Distances::new(&grid, &[Cell::new(0, 0)], 15);
/// assert_eq!(distances.to(Cell::new(2, 0)), Some(12));
/// assert_eq!(distances.to(Cell::new(19, 19)), None);
/// ```
#[derive(Clone, Debug)]
pub struct Distances {
    area: Rect,
    /// One more than the cost, or 0 where there is none.
    costs: Vec<u32>,
}

impl Distances {
    /// Floods `grid` from the open cells among `sources`, for at most `limit` cells.
    pub fn new(grid: &Grid, sources: &[Cell], limit: i32) -> Distances {
        let limit = limit.clamp(0, Grid::MAX_SIDE.pow(2));
        let area = match sources {
            &[only] => Rect::around(only, 2 * limit + 1).intersection(grid.bounds()),
            _ => grid.bounds(),
        };
        let mut found = Distances { area, costs: vec![0; (area.width * area.height) as usize] };
        let mut buckets: [Vec<Cell>; DIAGONAL as usize + 1] = Default::default();
        for &source in sources.iter().filter(|cell| grid.is_open(cell.x, cell.y)) {
            let at = found.index(source);
            found.costs[at] = 1;
            buckets[1].push(source);
        }
        let last = limit as u32 * STRAIGHT + 1;
        for cost in 1..=last {
            let mut due = std::mem::take(&mut buckets[cost as usize % buckets.len()]);
            due.drain(..).for_each(|cell| found.spread(grid, cell, cost, last, &mut buckets));
            buckets[cost as usize % buckets.len()] = due;
            if buckets.iter().all(Vec::is_empty) {
                break;
            }
        }
        found
    }

    /// The distance to `cell` in whole cells, if it can be reached within the limit.
    #[inline]
    pub fn to(&self, cell: Cell) -> Option<i32> {
        let cost = self.area.contains(cell).then(|| self.costs[self.index(cell)])?;
        Some(((cost.checked_sub(1)? + STRAIGHT / 2) / STRAIGHT) as i32)
    }

    #[inline]
    fn spread(
        &mut self,
        grid: &Grid,
        from: Cell,
        cost: u32,
        last: u32,
        buckets: &mut [Vec<Cell>; 8],
    ) {
        if self.costs[self.index(from)] != cost {
            return;
        }
        let around = grid.around(from.x, from.y);
        for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let needed = 1 << (dy * 3 + dx + 4) | 1 << (dx + 4) | 1 << (dy * 3 + 4);
            let next = cost + if dx == 0 || dy == 0 { STRAIGHT } else { DIAGONAL };
            if around & needed == needed && next <= last {
                let to = Cell::new(from.x + dx, from.y + dy);
                let at = self.index(to);
                if self.costs[at].wrapping_sub(1) >= next {
                    self.costs[at] = next;
                    buckets[next as usize % 8].push(to);
                }
            }
        }
    }

    #[inline]
    fn index(&self, cell: Cell) -> usize {
        ((cell.y - self.area.y) * self.area.width + cell.x - self.area.x) as usize
    }
}
