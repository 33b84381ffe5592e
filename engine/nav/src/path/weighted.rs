//! A* over single cells, for ground that is not simply open or closed.

use super::frontier::{NONE, Search, Visit};
use super::{DIAGONAL, STRAIGHT, octile};
use crate::{Cell, Rect};

impl Search {
    /// The cells of the cheapest path from `start` to `goal`. Entering a cell costs its `toll`, in
    /// cells of walking, on top of the step. A cell with no toll is closed, as every cell off the
    /// map must be. Diagonal steps are taken only among cells whose toll is 0.
    ///
    /// Each cell that the search takes up adds 1 to `work`. It gives up when that reaches `limit`.
    ///
    /// ```
    /// use tercio_nav::{Cell, Rect, Search};
    ///
    /// // A river down column 5, which costs less to cross at the ford in row 3.
    /// let toll = |cell: Cell| {
    ///     let river = if cell.y == 3 { 2 } else { 20 };
    ///     Rect::new(0, 0, 10, 10).contains(cell).then_some(if cell.x == 5 { river } else { 0 })
    /// };
    /// let (start, goal) = (Cell::new(0, 7), Cell::new(9, 7));
    /// let path = Search::default().cheapest_path(start, goal, toll, &mut 0, 1000).unwrap();
    /// assert!(path.contains(&Cell::new(5, 3)));
    /// ```
    pub fn cheapest_path(
        &mut self,
        start: Cell,
        goal: Cell,
        toll: impl Fn(Cell) -> Option<u8>,
        work: &mut u32,
        limit: u32,
    ) -> Option<Vec<Cell>> {
        toll(start)?;
        self.reset(octile(start, goal));
        self.offer(start, 0, NONE, goal);
        while *work < limit {
            let number = self.queue.pop()?;
            let visit = self.visits[number as usize];
            let at = visit.cell();
            if at == goal {
                let parent = |visit: &&Visit| self.visits.get(visit.parent as usize);
                let back = std::iter::successors(Some(&visit), parent).map(Visit::cell);
                return Some(back.collect::<Vec<_>>().into_iter().rev().collect());
            }
            if *self.costs.of(at) < visit.cost {
                continue;
            }
            *work += 1;
            for next in Rect::around(at, 3).border() {
                let beside = [Cell::new(at.x, next.y), Cell::new(next.x, at.y)];
                let step = match toll(next) {
                    Some(toll) if beside.contains(&next) => (u64::from(toll) + 1) * STRAIGHT,
                    Some(0) if beside.map(&toll) == [Some(0); 2] => DIAGONAL,
                    _ => continue,
                };
                self.offer(next, visit.cost + step, number, goal);
            }
        }
        None
    }

    /// Queues a cell unless it is known at no more cost.
    fn offer(&mut self, cell: Cell, cost: u64, parent: u32, goal: Cell) {
        let best = self.costs.of(cell);
        if cost < *best {
            *best = cost;
            let (x, y) = (cell.x as i16, cell.y as i16);
            self.visits.push(Visit { cost, parent, x, y, dx: 0, dy: 0 });
            self.queue.push(cost + octile(cell, goal));
        }
    }
}
