//! The simple subgoal graph of a grid (Uras, Koenig and Hernández, 2013).
//!
//! Its nodes are the cells diagonally off a corner of a wall. Two are linked if every shortest path
//! between them in open country is free here too, and passes no other node.

use super::octile;
use crate::{Cell, Grid, Rect, tile};

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) to: u32,
    pub(super) cost: u32,
}

#[derive(Clone)]
pub(super) struct Corners {
    open: Grid,
    /// The open cells that are not corners, and the same with x and y swapped.
    plain: [Grid; 2],
    /// For each tile, its corners and the number of the first.
    tiles: Vec<(u64, u32)>,
    tiles_across: i32,
    pub(super) cells: Vec<Cell>,
    /// The links of corner `n` are `links[firsts[n]..firsts[n + 1]]`.
    firsts: Vec<usize>,
    links: Vec<Link>,
}

/// Whether the middle of a 3 x 3 block is open, with a closed diagonal neighbour between two open
/// sides.
fn is_corner(around: u32) -> bool {
    let turns = [(0, 1, 3), (2, 1, 5), (6, 3, 7), (8, 5, 7)];
    turns.iter().any(|&(wall, a, b)| {
        let needed = 1 << 4 | 1 << a | 1 << b;
        around & (needed | 1 << wall) == needed
    })
}

impl Corners {
    pub(super) fn new(open: &Grid) -> Corners {
        let all_tiles = tile::covering(open.bounds());
        let mut plain = [open.clone(), Grid::closed(open.height(), open.width())];
        let (mut tiles, mut cells) = (Vec::new(), Vec::new());
        for at in all_tiles.cells() {
            let (free, first) = (open.eroded_tile(at, 1), cells.len());
            if !open.is_all_open(Rect::new(at.x * 8, at.y * 8, 8, 8).grown(1)) {
                cells.extend(
                    tile::cells(at, free).filter(|cell| is_corner(open.around(cell.x, cell.y))),
                );
            }
            let corners = cells[first..].iter().fold(0, |bits, &cell| bits | tile::bit(cell));
            tiles.push((corners, first as u32));
            plain[0].set_tile(at, free & !corners);
            plain[1].set_tile(Cell::new(at.y, at.x), tile::transposed(free & !corners));
        }
        let (firsts, links, tiles_across) = (vec![0], Vec::new(), all_tiles.width);
        let mut graph =
            Corners { open: open.clone(), plain, tiles, tiles_across, cells, firsts, links };
        let mut links = Vec::new();
        for corner in 0..graph.cells.len() {
            graph.visible_from(graph.cells[corner], |link| links.push(link));
            graph.firsts.push(links.len());
        }
        Corners { links, ..graph }
    }

    #[inline]
    pub(super) fn links(&self, corner: u32) -> &[Link] {
        &self.links[self.firsts[corner as usize]..self.firsts[corner as usize + 1]]
    }

    /// Links an open cell to the graph: to itself if it is a corner, and else to those in sight.
    pub(super) fn attach(&self, cell: Cell, mut found: impl FnMut(Link)) {
        match self.number(cell) {
            Some(to) => found(Link { to, cost: 0 }),
            None => self.visible_from(cell, found),
        }
    }

    /// Whether the path that goes diagonally first and then straight is free.
    pub(super) fn is_direct(&self, mut from: Cell, to: Cell) -> bool {
        while from != to {
            let (dx, dy) = ((to.x - from.x).signum(), (to.y - from.y).signum());
            if !self.can_step(from, dx, dy) {
                return false;
            }
            from = Cell::new(from.x + dx, from.y + dy);
        }
        true
    }

    fn visible_from(&self, from: Cell, mut found: impl FnMut(Link)) {
        let mut link = |dx: i32, dy: i32| {
            let cell = Cell::new(from.x + dx, from.y + dy);
            if let Some(to) = self.number(cell) {
                found(Link { to, cost: octile(from, cell) as u32 });
            }
        };
        let [rows, columns] = &self.plain;
        let (in_row, in_column) = (rows.bit(from.x, from.y), columns.bit(from.y, from.x));
        let across = [-1, 1].map(|dx| (dx, plain_run(rows, in_row, dx, i32::MAX)));
        let down = [-1, 1].map(|dy| (dy, plain_run(columns, in_column, dy, i32::MAX)));
        across.iter().for_each(|(dx, wide)| link(dx * (wide + 1), 0));
        down.iter().for_each(|(dy, tall)| link(0, dy * (tall + 1)));
        for (dx, wide) in across {
            for (dy, tall) in down {
                let (steps, meets_corner) = self.plain_diagonal(in_row, dx, dy);
                if meets_corner {
                    link(dx * (steps + 1), dy * (steps + 1));
                }
                fan(rows, in_row, (dx, dy), steps, wide, &mut link);
                fan(columns, in_column, (dy, dx), steps, tall, |along, aside| link(aside, along));
            }
        }
    }

    /// How many steps lead over plain cells from `bit`, and whether one more leads onto a corner.
    #[inline(always)]
    fn plain_diagonal(&self, mut bit: usize, dx: i32, dy: i32) -> (i32, bool) {
        let (across, down) = (dx as isize, dy as isize * self.open.row_bits() as isize);
        let mut steps = 0;
        loop {
            let is_open = |step: isize| self.open.is_set(bit.wrapping_add_signed(step));
            let sides_open = is_open(across) & is_open(down);
            let next = bit.wrapping_add_signed(across + down);
            if !(sides_open & self.plain[0].is_set(next)) {
                return (steps, sides_open & self.open.is_set(next));
            }
            (bit, steps) = (next, steps + 1);
        }
    }

    #[inline]
    fn can_step(&self, from: Cell, dx: i32, dy: i32) -> bool {
        let is_open = |x, y| self.open.is_set(self.open.bit(from.x + x, from.y + y));
        is_open(dx, dy) & is_open(dx, 0) & is_open(0, dy)
    }

    #[inline]
    fn number(&self, cell: Cell) -> Option<u32> {
        if !self.open.is_set(self.open.bit(cell.x, cell.y)) {
            return None;
        }
        let (at, bit) = (tile::of(cell), tile::bit(cell));
        let (corners, first) = self.tiles[(at.y * self.tiles_across + at.x) as usize];
        (corners & bit != 0).then(|| first + (corners & (bit - 1)).count_ones())
    }
}

/// Looks along the row of each of `steps` cells of a diagonal, and reports the offset of whatever
/// shortens the view. Each look is cut to the one before, so that nothing lies in between.
#[inline(always)]
fn fan(
    grid: &Grid,
    mut bit: usize,
    (dx, dy): (i32, i32),
    steps: i32,
    mut reach: i32,
    mut seen: impl FnMut(i32, i32),
) {
    let stride = dx as isize + dy as isize * grid.row_bits() as isize;
    for step in 1..steps + 1 {
        if reach == 0 {
            return;
        }
        bit = bit.wrapping_add_signed(stride);
        let run = plain_run(grid, bit, dx, reach);
        if run < reach {
            seen(dx * (step + run + 1), dy * step);
            reach = run;
        }
    }
}

/// How many open cells follow `bit` in its row. It may stop counting at `reach`.
#[inline(always)]
fn plain_run(grid: &Grid, bit: usize, dx: i32, reach: i32) -> i32 {
    let mut count = 0;
    loop {
        let run = if dx > 0 {
            let next = bit + count + 1;
            (grid.word(next / 8) >> (next % 8)).trailing_ones()
        } else {
            let next = bit - count - 1;
            (grid.word(next / 8 - 7) << (7 - next % 8)).leading_ones()
        };
        count += run as usize;
        if (run <= 56) | (count as i32 >= reach) {
            return count as i32;
        }
    }
}
