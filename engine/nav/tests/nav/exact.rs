//! Exact paths and distances against Dijkstra's algorithm.

use tercio_core::Dice;
use tercio_nav::{Cell, Distances, Grid, Pathfinder, Search};

use crate::support::{lengths, random_grid, random_pos};

/// Walks a path cell by cell, and returns its length in millionths.
fn walk(grid: &Grid, path: &[Cell]) -> u64 {
    let mut length = 0;
    for run in path.windows(2) {
        let (across, down) = (run[1].x - run[0].x, run[1].y - run[0].y);
        assert!(across == 0 || down == 0 || across.abs() == down.abs());
        let (dx, dy) = (across.signum(), down.signum());
        for step in 0..across.abs().max(down.abs()) {
            let (x, y) = (run[0].x + step * dx, run[0].y + step * dy);
            assert!(
                grid.is_open(x + dx, y + dy) && grid.is_open(x + dx, y) && grid.is_open(x, y + dy)
            );
            length += if dx == 0 || dy == 0 { 1_000_000 } else { 1_414_214 };
        }
    }
    length
}

#[test]
fn prepared_paths_are_legal_and_shortest() {
    let (mut dice, mut search) = (Dice::new(6, 0), Search::default());
    for _ in 0..300 {
        let grid = random_grid(&mut dice);
        let finder = Pathfinder::new(&grid);
        for _ in 0..3 {
            let start = Cell::of(random_pos(&mut dice, &grid));
            let length_to = lengths(&grid, start);
            for _ in 0..100 {
                let goal = Cell::of(random_pos(&mut dice, &grid));
                let path = finder.find(&mut search, start, goal);
                assert_eq!(
                    path.map(|path| walk(&grid, path)),
                    length_to(goal),
                    "{start} to {goal}"
                );
                assert!(path.is_none_or(|path| path[0] == start && path.ends_with(&[goal])));
            }
        }
    }
}

#[test]
fn distances_are_within_two_percent_and_stop_at_their_limit() {
    let mut dice = Dice::new(7, 0);
    for _ in 0..50 {
        let grid = random_grid(&mut dice);
        let from = Cell::of(random_pos(&mut dice, &grid));
        let (length_to, distances) = (lengths(&grid, from), Distances::new(&grid, &[from], 40));
        for cell in grid.bounds().grown(1).cells() {
            match (length_to(cell).map(|length| length as i32), distances.to(cell)) {
                (Some(exact), Some(cells)) => {
                    assert!(
                        cells <= 40 && (cells * 1_000_000 - exact).abs() <= 500_000 + exact / 50
                    );
                }
                (exact, cells) => {
                    assert!(cells.is_none() && exact.is_none_or(|exact| exact > 40_000_000))
                }
            }
        }
    }
}
