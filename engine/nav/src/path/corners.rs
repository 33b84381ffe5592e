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

/// Whether the middle of a 3 x 3 block is open, with a closed diagonal neighbour between two open sides.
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
        let mut link = |cell: Cell| {
            let to = self.number(cell);
            to.map(|to| found(Link { to, cost: octile(from, cell) as u32 })).is_some()
        };
        // Each line of sight is cut to the one before it, so that no wall or corner lies between.
        let mut look = |at: Cell, dx: i32, dy: i32, reach: i32| {
            let plain = self.plain_run(at, dx, dy, reach);
            if plain < reach {
                link(Cell::new(at.x + dx * (plain + 1), at.y + dy * (plain + 1)));
            }
            plain.min(reach)
        };
        let across = [-1, 1].map(|dx| (dx, look(from, dx, 0, i32::MAX)));
        let down = [-1, 1].map(|dy| (dy, look(from, 0, dy, i32::MAX)));
        let mut ends = [None; 4];
        for (quadrant, end) in ends.iter_mut().enumerate() {
            let ((dx, mut wide), (dy, mut tall)) = (across[quadrant / 2], down[quadrant % 2]);
            let mut at = from;
            while self.can_step(at, dx, dy) {
                at = Cell::new(at.x + dx, at.y + dy);
                if !self.plain[0].is_set(self.open.bit(at.x, at.y)) {
                    *end = Some(at);
                    break;
                }
                wide = look(at, dx, 0, wide);
                tall = look(at, 0, dy, tall);
            }
        }
        ends.into_iter().flatten().for_each(|cell| _ = link(cell));
    }

    /// How many plain cells follow `at` in a straight line. It may stop counting at `reach`.
    #[inline(always)]
    fn plain_run(&self, at: Cell, dx: i32, dy: i32, reach: i32) -> i32 {
        let (grid, along, line) =
            if dy == 0 { (&self.plain[0], at.x, at.y) } else { (&self.plain[1], at.y, at.x) };
        let (bit, mut count) = (grid.bit(along, line), 0);
        loop {
            let run = if dx + dy > 0 {
                let next = bit + count + 1;
                (grid.word(next / 8) >> (next % 8)).trailing_ones()
            } else {
                let next = bit - count - 1;
                (grid.word(next / 8 - 7) << (7 - next % 8)).leading_ones()
            };
            count += run as usize;
            if run <= 56 || count as i32 >= reach {
                return count as i32;
            }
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
