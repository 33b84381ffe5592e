//! Random maps, and slow but plain answers to compare with.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tercio_core::{Dice, Pos};
use tercio_nav::{Cell, Grid, Rect};

pub fn random_rect(dice: &mut Dice, grid: &Grid, longest: i32) -> Rect {
    let (x, y) = (dice.between(-2, grid.width()), dice.between(-2, grid.height()));
    let (long, short) = (dice.between(1, longest), dice.between(1, 3));
    if dice.below(2) == 0 { Rect::new(x, y, long, short) } else { Rect::new(x, y, short, long) }
}

/// Anything from open country to rubble, with sides on both sides of a word's length.
pub fn random_grid(dice: &mut Dice) -> Grid {
    let (width, height) = (dice.between(1, 140), dice.between(1, 80));
    let (width, height) = if dice.below(2) == 0 { (width, height) } else { (height, width) };
    let rubble = [0, 0, 1, 10, 35][dice.below(5) as usize];
    let mut grid = Grid::from_fn(width, height, |_, _| dice.below(100) >= rubble);
    for _ in 0..dice.between(0, width * height / 100) {
        grid.fill(random_rect(dice, &grid, 30), false);
    }
    grid
}

/// A point on or just off the map, often exactly on an edge or in the middle of a cell.
pub fn random_pos(dice: &mut Dice, grid: &Grid) -> Pos {
    let mask = [!0, !0x7fff][dice.below(2) as usize];
    let mut along = |side: i32| dice.between(-0x1_0000, (side + 1) << 16) & mask;
    Pos::from_bits(along(grid.width()), along(grid.height()))
}

/// The cell of its layer in which a unit stands.
pub fn layer_cell(size: u8, pos: Pos) -> Cell {
    let shift = (i32::from(size) - 1) << 15;
    Cell::new((pos.x.to_bits() - shift) >> 16, (pos.y.to_bits() - shift) >> 16)
}

/// Dijkstra's lengths from `from`, in millionths of a cell.
pub fn lengths(grid: &Grid, from: Cell) -> impl Fn(Cell) -> Option<u64> + use<> {
    let bounds = grid.bounds();
    let index = move |cell: Cell| (cell.y * bounds.width + cell.x) as usize;
    let mut found = vec![None; bounds.cells().count()];
    let mut queue = BinaryHeap::from([Reverse((0, from))]);
    while let Some(Reverse((length, at))) = queue.pop() {
        if !grid.is_open(at.x, at.y) || found[index(at)].is_some() {
            continue;
        }
        found[index(at)] = Some(length);
        for to in Rect::around(at, 3).border() {
            if grid.is_open(to.x, at.y) && grid.is_open(at.x, to.y) {
                let step = if to.x == at.x || to.y == at.y { 1_000_000 } else { 1_414_214 };
                queue.push(Reverse((length + step, to)));
            }
        }
    }
    move |cell| bounds.contains(cell).then(|| found[index(cell)]).flatten()
}
