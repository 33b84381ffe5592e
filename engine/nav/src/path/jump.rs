//! Jump point search (Harabor and Grastien, 2011 and 2014) on bit rows, with no preparation.
//!
//! Two things are added to it. A diagonal that leads away from the goal is put back in the queue
//! instead of being followed to its end, so a short search stays small in open country. And a
//! diagonal is abandoned when a jump point in sight proves that there is a cheaper way onto it.

use super::frontier::{NONE, Search, Visit};
use super::scan::scan;
use super::{DIAGONAL, STRAIGHT, bend, octile};
use crate::Cell;
use crate::layer::Layer;

/// How far a diagonal may raise the estimate before it waits its turn, at the least.
const SLACK: u64 = 2 * STRAIGHT;

/// Leaves in `search.path` a shortest path, or nothing if none costs `limit` or less, and returns
/// the work done. Both cells must be open.
pub(super) fn find(layer: &Layer, search: &mut Search, start: Cell, goal: Cell, limit: u64) -> u32 {
    let floor = octile(start, goal);
    search.reset(floor);
    let mut jumps = Jumps { layer, search, goal, parent: NONE, limit: 0, work: 0 };
    jumps.reach(start, 0, 0, 0);
    while let Some(number) = jumps.search.queue.pop() {
        let visit = jumps.search.visits[number as usize];
        if visit.cell() == goal {
            jumps.retrace(visit);
            break;
        }
        let estimate = visit.cost + octile(visit.cell(), goal);
        if estimate > limit {
            break;
        }
        (jumps.parent, jumps.limit) = (number, estimate + SLACK + (estimate - floor) / 2);
        jumps.expand(visit);
    }
    u32::try_from(jumps.work).unwrap_or(u32::MAX)
}

struct Jumps<'a> {
    layer: &'a Layer,
    search: &'a mut Search,
    goal: Cell,
    /// The visit being expanded, and the estimate at which its diagonals pause.
    parent: u32,
    limit: u64,
    work: u64,
}

impl Jumps<'_> {
    fn expand(&mut self, visit: Visit) {
        let (at, cost) = (visit.cell(), visit.cost);
        let (dx, dy) = (i32::from(visit.dx), i32::from(visit.dy));
        if dx != 0 && dy != 0 {
            return self.diagonal(at, cost, dx, dy);
        }
        if *self.search.costs.of(at) < cost {
            return;
        }
        self.work += 4;
        if (dx, dy) == (0, 0) {
            for (dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
                self.straight(at, cost, dx, dy);
                self.diagonal(at, cost, dx - dy, dy + dx);
            }
            return;
        }
        self.straight(at, cost, dx, dy);
        let around = self.layer.rows.around(at.x, at.y);
        let is_open = |dx: i32, dy: i32| around >> (dy * 3 + dx + 4) & 1 != 0;
        for (side_x, side_y) in [(dy, dx), (-dy, -dx)] {
            if is_open(side_x, side_y) && !is_open(side_x - dx, side_y - dy) {
                self.straight(at, cost, side_x, side_y);
                self.diagonal(at, cost, dx + side_x, dy + side_y);
            }
        }
    }

    fn straight(&mut self, from: Cell, cost: u64, dx: i32, dy: i32) {
        match dy {
            0 => self.look::<true>(from, self.layer.rows.bit(from.x, from.y), cost, dx),
            _ => self.look::<false>(from, self.layer.columns.bit(from.y, from.x), cost, dy),
        };
    }

    fn diagonal(&mut self, from: Cell, cost: u64, dx: i32, dy: i32) {
        match (dx > 0, dy > 0) {
            (true, true) => self.sweep::<1, 1>(from, cost),
            (true, false) => self.sweep::<1, -1>(from, cost),
            (false, true) => self.sweep::<-1, 1>(from, cost),
            (false, false) => self.sweep::<-1, -1>(from, cost),
        }
    }

    /// Walks a diagonal, and looks along the row and the column of each cell on it.
    fn sweep<const DX: i32, const DY: i32>(&mut self, mut at: Cell, mut cost: u64) {
        let Layer { rows, columns, .. } = self.layer;
        let (mut in_row, mut in_column) = (rows.bit(at.x, at.y), columns.bit(at.y, at.x));
        let row_step = rows.row_bits() as isize * DY as isize + DX as isize;
        let column_step = columns.row_bits() as isize * DX as isize + DY as isize;
        let mut sides_open = rows.is_set(in_row.wrapping_add_signed(DX as isize))
            & columns.is_set(in_column.wrapping_add_signed(DY as isize));
        loop {
            in_row = in_row.wrapping_add_signed(row_step);
            in_column = in_column.wrapping_add_signed(column_step);
            if !(sides_open & rows.is_set(in_row)) {
                return;
            }
            (at, cost) = (Cell::new(at.x + DX, at.y + DY), cost + DIAGONAL);
            if at == self.goal {
                return self.enqueue(at, cost, DX, DY);
            }
            let Some(across) = self.look::<true>(at, in_row, cost, DX) else { return };
            let Some(down) = self.look::<false>(at, in_column, cost, DY) else { return };
            sides_open = across & down;
            if cost + octile(at, self.goal) > self.limit {
                return self.enqueue(at, cost, DX, DY);
            }
        }
    }

    /// Looks along a row or column for the goal or a jump point. Tells whether the first cell that
    /// way is open, or returns `None` if `from` turns out to have a cheaper path than `cost`.
    #[inline(always)]
    fn look<const ACROSS: bool>(
        &mut self,
        from: Cell,
        bit: usize,
        cost: u64,
        sign: i32,
    ) -> Option<bool> {
        self.work += 1;
        let stop = scan(if ACROSS { &self.layer.rows } else { &self.layer.columns }, bit, sign);
        let (dx, dy) = if ACROSS { (sign, 0) } else { (0, sign) };
        let (to_x, to_y) = (self.goal.x - from.x, self.goal.y - from.y);
        let (ahead, aside) = if ACROSS { (to_x * sign, to_y) } else { (to_y * sign, to_x) };
        let steps = if aside == 0 && 0 < ahead && ahead < stop.steps {
            ahead
        } else if stop.is_jump_point {
            stop.steps
        } else {
            return Some(stop.steps > 1);
        };
        let (to, length) =
            (Cell::new(from.x + dx * steps, from.y + dy * steps), steps as u64 * STRAIGHT);
        let known = self.reach(to, cost + length, dx, dy);
        (known >= cost.saturating_sub(length)).then_some(true)
    }

    /// Queues a jump point unless it is known at no more cost. Returns the cost known before.
    #[inline]
    fn reach(&mut self, cell: Cell, cost: u64, dx: i32, dy: i32) -> u64 {
        self.work += 1;
        let best = self.search.costs.of(cell);
        let known = *best;
        if cost < known {
            *best = cost;
            self.enqueue(cell, cost, dx, dy);
        }
        known
    }

    #[inline]
    fn enqueue(&mut self, cell: Cell, cost: u64, dx: i32, dy: i32) {
        let (x, y, dx, dy) = (cell.x as i16, cell.y as i16, dx as i8, dy as i8);
        self.search.visits.push(Visit { cost, parent: self.parent, x, y, dx, dy });
        self.search.queue.push(cost + octile(cell, self.goal));
    }

    fn retrace(&mut self, mut visit: Visit) {
        let Search { visits, path, .. } = self.search;
        path.push(visit.cell());
        while let Some(&parent) = visits.get(visit.parent as usize) {
            super::extend_run(path, bend(parent.cell(), visit.cell()));
            super::extend_run(path, parent.cell());
            visit = parent;
        }
        path.reverse();
    }
}
