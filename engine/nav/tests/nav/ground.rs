//! Grids and the ground's queries, against plain references on random maps.

use tercio_core::{Dice, Fx, Pos};
use tercio_nav::{Cell, Grid, Ground, Rect, Search};

use crate::support::{layer_cell, lengths, random_grid, random_pos, random_rect};

fn squared(a: Pos, b: Pos) -> i64 {
    i64::from((a - b).x.to_bits()).pow(2) + i64::from((a - b).y.to_bits()).pow(2)
}

#[test]
fn around_agrees_with_single_cells_on_and_off_the_map() {
    let mut dice = Dice::new(1, 0);
    for _ in 0..20 {
        let grid = random_grid(&mut dice);
        for cell in grid.bounds().grown(12).cells() {
            let block = Rect::around(cell, 3).cells().enumerate();
            let bits: u32 = block.map(|(bit, at)| u32::from(grid.is_open(at.x, at.y)) << bit).sum();
            assert_eq!(grid.around(cell.x, cell.y), bits);
        }
        assert_eq!(grid.around(i32::MAX, i32::MIN), 0);
    }
}

#[test]
fn layers_and_connections_follow_every_change() {
    let mut dice = Dice::new(2, 0);
    for _ in 0..40 {
        let mut grid = random_grid(&mut dice);
        let mut ground = Ground::new(&grid, 4);
        for round in 0..240 {
            let (rect, open) = (random_rect(&mut dice, &grid, 25), dice.below(2) == 0);
            let is_free = rect.cells().all(|cell| grid.is_open(cell.x, cell.y));
            assert_eq!(ground.is_free(rect), is_free);
            grid.fill(rect, open);
            if open {
                ground.unblock(rect)
            } else {
                ground.block(rect)
            }
            if round % 15 != 0 {
                continue;
            }
            let size = 1 + (round % 4) as u8;
            let side = i32::from(size);
            let layer = Grid::from_fn(grid.width(), grid.height(), |x, y| {
                Rect::new(x, y, side, side).cells().all(|cell| grid.is_open(cell.x, cell.y))
            });
            assert_eq!(ground.layer(size), &layer);
            let from = ground.nearest_fit(size, random_pos(&mut dice, &grid)).unwrap_or(Pos::ZERO);
            let length_to = lengths(&layer, layer_cell(size, from));
            for cell in grid.bounds().cells() {
                let to = Rect::new(cell.x, cell.y, side, side).centre();
                assert_eq!(ground.connected(size, from, to), length_to(cell).is_some());
            }
        }
    }
}

#[test]
fn a_gate_can_open_and_shut_for_ever() {
    let mut ground = Ground::new(&Grid::open(20, 3), 1);
    let (gate, west, east) = (Rect::new(9, 0, 1, 3), Pos::from_ints(1, 1), Pos::from_ints(18, 1));
    for _ in 0..100 {
        ground.block(gate);
        assert!(!ground.connected(1, west, east));
        ground.unblock(gate);
        assert!(ground.connected(1, west, east));
    }
}

#[test]
fn a_line_is_clear_when_it_touches_no_closed_cell() {
    let mut dice = Dice::new(3, 0);
    for _ in 0..150 {
        let grid = random_grid(&mut dice);
        let ground = Ground::new(&grid, 1);
        for _ in 0..200 {
            let (a, far) = (random_pos(&mut dice, &grid), random_pos(&mut dice, &grid));
            let b = a + (far - a) / (1 << dice.below(5));
            let (from, to, way) = (Cell::of(a), Cell::of(b), b - a);
            let side = |corner: Cell| {
                let arm = Pos::from_ints(corner.x, corner.y) - a;
                let product = |p: Fx, q: Fx| i64::from(p.to_bits()) * i64::from(q.to_bits());
                (product(way.x, arm.y) - product(way.y, arm.x)).signum()
            };
            let touches = |cell: &Cell| {
                Rect::new(cell.x, cell.y, 2, 2).cells().map(side).sum::<i64>().abs() < 4
            };
            let (across, down) = ((from.x - to.x).abs(), (from.y - to.y).abs());
            let cells = Rect::new(from.x.min(to.x), from.y.min(to.y), across + 1, down + 1).cells();
            let expected =
                !cells.filter(|cell| !grid.is_open(cell.x, cell.y)).any(|cell| touches(&cell));
            assert_eq!(ground.clear_line(1, a, b), expected, "{a} to {b} on {grid:#?}");
        }
    }
}

#[test]
fn routes_are_clear_short_and_end_as_near_as_can_be() {
    let (mut dice, mut search, mut route) = (Dice::new(4, 0), Search::default(), Vec::new());
    for round in 0..400 {
        let grid = random_grid(&mut dice);
        let (ground, size) = (Ground::new(&grid, 3), 1 + (round % 3) as u8);
        let Some(from) = ground.nearest_fit(size, random_pos(&mut dice, &grid)) else { continue };
        let length_to = lengths(ground.layer(size), layer_cell(size, from));
        let stand = |cell: Cell| Rect::new(cell.x, cell.y, size.into(), size.into()).centre();
        for _ in 0..20 {
            let goal = random_pos(&mut dice, &grid);
            ground.route(&mut search, size, from, goal, &mut route);
            let end = *route.last().unwrap();
            assert_eq!(end, ground.nearest_reachable(size, from, goal));
            if length_to(layer_cell(size, goal)).is_some() {
                assert_eq!(end, goal);
            } else {
                let reachable = grid.bounds().cells().filter(|&cell| length_to(cell).is_some());
                let least = reachable.map(|cell| squared(stand(cell), goal)).min();
                assert_eq!(Some(squared(end, goal)), least);
            }
            let legs = [from].into_iter().chain(route.clone()).zip(route.clone());
            assert!(legs.clone().all(|(a, b)| ground.clear_line(size, a, b)));
            let off_centre = |pos: Pos| pos.distance(stand(layer_cell(size, pos)));
            let walked =
                legs.map(|(a, b)| a.distance(b)).sum::<Fx>() - off_centre(from) - off_centre(end);
            let shortest = length_to(layer_cell(size, end)).unwrap() as i32;
            assert!(walked <= Fx::ratio(shortest + 2_000, 1_000_000));
        }
    }
}

#[test]
fn history_and_scratch_change_no_answer() {
    let (mut dice, mut warm) = (Dice::new(5, 0), Search::default());
    let mut copy = Ground::new(&Grid::open(1, 1), 1);
    for _ in 0..60 {
        let grid = random_grid(&mut dice);
        let mut live = Ground::new(&grid, 2);
        for _ in 0..10 {
            copy.clone_from(&live);
            live.block(random_rect(&mut dice, &grid, 40));
            copy.unblock(random_rect(&mut dice, &grid, 40));
            live.unblock(random_rect(&mut dice, &grid, 10));
            copy.clone_from(&live);
            let rebuilt = Ground::new(live.layer(1), 2);
            let (from, goal) = (random_pos(&mut dice, &grid), random_pos(&mut dice, &grid));
            let answer = |ground: &Ground, search: &mut Search| {
                let mut route = Vec::new();
                (ground.route(search, 2, from, goal, &mut route), route)
            };
            let expected = answer(&rebuilt, &mut Search::default());
            assert_eq!(answer(&live, &mut warm), expected);
            assert_eq!(answer(&copy, &mut warm), expected);
        }
    }
}

#[test]
fn equally_near_cells_go_to_the_walker_and_then_to_the_middle() {
    let mut ground = Ground::new(&Grid::open(40, 40), 1);
    let (hall, opposite) = (Rect::new(4, 4, 3, 3), Rect::new(33, 33, 3, 3));
    ground.block(hall);
    ground.block(opposite);
    assert_eq!(ground.nearest_fit(1, hall.centre()), Some(Cell::new(5, 7).centre()));
    assert_eq!(ground.nearest_fit(1, opposite.centre()), Some(Cell::new(34, 32).centre()));
    let from_the_west = ground.nearest_reachable(1, Cell::new(0, 5).centre(), hall.centre());
    assert_eq!(from_the_west, Cell::new(3, 5).centre());
}

#[test]
fn a_walled_in_unit_does_little_work_however_far_its_goal() {
    let mut ground = Ground::new(&Grid::open(2048, 2048), 1);
    Rect::new(10, 10, 30, 30).border().for_each(|cell| ground.block(Rect::around(cell, 1)));
    let (mut route, from) = (Vec::new(), Pos::from_ints(20, 20));
    let work =
        ground.route(&mut Search::default(), 1, from, Pos::from_ints(2000, 2000), &mut route);
    assert_eq!(route, [Cell::new(38, 38).centre()]);
    assert!(work < 300, "{work}");
}

#[test]
fn extreme_arguments_have_answers() {
    let mut ground = Ground::new(&Grid::open(9, 9), 200);
    let (low, high) = (Pos::new(Fx::MIN, Fx::MIN), Pos::new(Fx::MAX, Fx::MAX));
    let mut route = Vec::new();
    ground.route(&mut Search::default(), 0, low, high, &mut route);
    assert_eq!(route, [Cell::new(0, 0).centre(), Cell::new(8, 8).centre()]);
    assert!(!ground.clear_line(9, low, high) && !ground.is_free(Rect::new(1, 1, i32::MAX, 1)));
    ground.block(Rect::new(i32::MAX, i32::MIN, i32::MAX, i32::MIN));
    ground.block(Rect::new(-5, -5, i32::MAX, i32::MAX));
    ground.route(&mut Search::default(), 1, low, high, &mut route);
    assert_eq!((ground.nearest_fit(1, low), route.len()), (None, 0));
}
