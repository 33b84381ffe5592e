//! Near means near on foot.

use tercio_core::SeatId;
use tercio_nav::Rect;
use tercio_rts::{Command, Event, Map, Order, Target, Tile, UnitId};

use crate::field::{Field, assert_at_most, pass};

/// A barrier down x = 36, with a way round at the bottom of the map.
fn barrier(tile: Tile) -> Map {
    Map::open(80, 48).with_tiles(Rect::new(36, 0, 1, 45), tile)
}

/// Runs until a unit has been trained, and returns it.
fn train(field: &mut Field, barracks: UnitId, name: &str) -> UnitId {
    field.spawn(0, "hall", 1, 5, 5);
    field.arrange(|world| world.grant(SeatId(0), 1000, 1000));
    field.scene.command(SeatId(0), Command::Train { building: barracks, unit: field.kind(name) });
    let trained = |field: &Field| {
        field.scene.events().iter().find_map(|event| match *event {
            Event::Trained { unit, .. } => Some(unit),
            _ => None,
        })
    };
    field.until(5, |field| trained(field).is_some());
    trained(field).unwrap()
}

const QUICK: &str = "[unit.pikeman]\ntime = 1\n[unit.knight]\ntime = 1\nrequires = []";

#[test]
fn workers_carry_their_load_to_the_drop_off_with_the_shortest_walk() {
    for tile in [Tile::Cliff, Tile::Water] {
        for mut field in
            Field::each(&barrier(tile).with_tiles(Rect::new(33, 16, 2, 2), Tile::Tree), "")
        {
            field.spawn(0, "hall", 1, 40, 12);
            field.spawn(0, "hall", 1, 14, 10);
            let (mine, workers) =
                (field.spawn(0, "mine", 1, 32, 10)[0], field.spawn(0, "worker", 4, 29, 12));
            field.order(&workers[..3], Order::Mine(mine));
            field.order(&workers[3..], Order::Chop(field.cell(33, 16)));
            field.until(40, |field| {
                assert!(workers.iter().all(|&id| field.place(id).1 < 22.0));
                let player = field.scene.rts().view_all().player(SeatId(0)).unwrap();
                player.gold() >= 90 && player.lumber() >= 20
            });
        }
    }
}

#[test]
fn the_next_tree_is_the_nearest_on_foot() {
    let trees = [(35, 10), (37, 10), (37, 11), (28, 14)].map(|(x, y)| Rect::new(x, y, 1, 1));
    let map =
        trees.into_iter().fold(barrier(Tile::Water), |map, it| map.with_tiles(it, Tile::Tree));
    for mut field in Field::each(&map, "[game]\ntree_lumber = 10") {
        field.spawn(0, "mill", 1, 30, 5);
        let worker = field.spawn(0, "worker", 1, 32, 10);
        field.order(&worker, Order::Chop(field.cell(35, 10)));
        field.until(30, |field| !field.scene.rts().view_all().is_tree(field.cell(28, 14)));
    }
}

#[test]
fn a_unit_walks_to_the_side_of_a_building_that_it_can_reach_soonest() {
    // The mine's west side is nearer in a straight line, but lies in a yard that opens to the
    // south.
    let walls = [Rect::new(36, 18, 4, 1), Rect::new(36, 18, 1, 27), Rect::new(40, 22, 1, 23)];
    let map = walls.into_iter().fold(Map::open(80, 48), |map, it| map.with_tiles(it, Tile::Water));
    for mut field in Field::each(&map, "") {
        let (mine, worker) =
            (field.spawn(0, "mine", 1, 41, 20)[0], field.spawn(0, "worker", 1, 30, 21));
        field.order(&worker, Order::Mine(mine));
        field.until(5, |field| field.unit(worker[0]).is_working());
    }
}

#[test]
fn a_click_on_a_barrier_means_its_near_side() {
    for mut field in
        Field::each(&Map::open(80, 48).with_tiles(Rect::new(36, 0, 4, 45), Tile::Cliff), "")
    {
        let unit = field.spawn(0, "pikeman", 1, 25, 10);
        field.send(&unit, 38, 10);
        field.arrive(&unit, (35, 10), 1.0, 5);
    }
}

#[test]
fn a_trained_unit_comes_out_on_the_open_side() {
    let pocket = [Rect::new(37, 17, 6, 1), Rect::new(37, 23, 6, 1), Rect::new(42, 17, 1, 7)];
    let gate = barrier(Tile::Cliff).with_tiles(Rect::new(36, 19, 1, 3), Tile::Ground);
    let yard = pocket.into_iter().fold(gate, |map, it| map.with_tiles(it, Tile::Cliff));
    for (map, x, name) in [
        (barrier(Tile::Cliff), 34, "pikeman"),
        (barrier(Tile::Water), 34, "knight"),
        (yard, 35, "pikeman"),
    ] {
        for mut field in Field::each(&map, QUICK) {
            let barracks = field.spawn(0, "barracks", 1, x, 20)[0];
            let unit = train(&mut field, barracks, name);
            assert_at_most(field.place(unit).0, 36.0, name);
        }
    }
}

#[test]
fn a_building_in_a_wall_lets_its_unit_out_on_the_side_of_its_rally_point() {
    // The rally point lies west of the building, but is reached from its east.
    let map = pass(36, 1, 19, 3)
        .with_tiles(Rect::new(0, 10, 36, 1), Tile::Cliff)
        .with_tiles(Rect::new(36, 2, 1, 3), Tile::Ground);
    for (y, is_east) in [(5, true), (30, false)] {
        for mut field in Field::each(&map, QUICK) {
            let building = field.spawn(0, "barracks", 1, 36, 20)[0];
            field.scene.command(
                SeatId(0),
                Command::Rally { building, target: Target::Point(field.at(20, y)) },
            );
            let unit = train(&mut field, building, "pikeman");
            assert_eq!(field.place(unit).0 > 36.0, is_east);
            field.arrive(&[unit], (20, y), 1.0, 15);
        }
    }
}

#[test]
fn those_on_a_building_site_step_neither_over_a_barrier_nor_into_a_pocket() {
    let nook = [Rect::new(33, 17, 3, 1), Rect::new(33, 18, 1, 1), Rect::new(35, 18, 1, 1)];
    let map =
        nook.into_iter().fold(barrier(Tile::Cliff), |map, it| map.with_tiles(it, Tile::Cliff));
    for (name, x, y) in
        [("pikeman", 35, 20), ("worker", 34, 19), ("cannon", 34, 20), ("worker", 34, 18)]
    {
        for mut field in Field::each(&map, "") {
            let unit = field.spawn(0, name, 1, x, y);
            field.spawn(0, "barracks", 1, 34, 20);
            field.send(&unit, 26, 20);
            field.arrive(&unit, (26, 20), 1.0, 5);
        }
    }
}

#[test]
fn a_builder_that_closes_its_base_stays_inside() {
    let base = Rect::new(20, 14, 16, 16);
    let walls =
        Map::open(80, 48).with_tiles(base.grown(1), Tile::Cliff).with_tiles(base, Tile::Ground);
    for mut field in Field::each(&walls.with_tiles(Rect::new(36, 20, 1, 2), Tile::Ground), "") {
        let worker = field.spawn(0, "worker", 1, 28, 20);
        field.arrange(|world| world.grant(SeatId(0), 500, 500));
        field.order(&worker, Order::Build(field.kind("farm"), field.site("farm", 37, 21)));
        field.until(5, |field| field.unit(worker[0]).is_working());
        assert_at_most(field.place(worker[0]).0, 36.0, "the builder");
    }
}

#[test]
fn a_large_unit_that_is_put_in_a_lane_appears_where_the_lane_leads() {
    let map = barrier(Tile::Cliff).with_tiles(Rect::new(27, 10, 8, 20), Tile::Cliff);
    for mut field in Field::each(&map, "") {
        let knight = field.spawn(0, "knight", 1, 35, 18)[0];
        assert_at_most(field.place(knight).0, 36.0, "the knight");
    }
}

#[test]
fn a_soldier_picks_the_enemy_that_it_can_walk_to() {
    for mut field in Field::each(&barrier(Tile::Water), "") {
        let (_, reachable) =
            (field.post(1, "chaplain", 1, 37, 10), field.post(1, "chaplain", 1, 27, 10));
        field.spawn(0, "pikeman", 1, 34, 10);
        field.until(3, |field| field.is_hurt(reachable[0]));
    }
}

#[test]
fn the_worker_with_the_shortest_walk_builds() {
    for mut field in Field::each(&barrier(Tile::Cliff), "") {
        let workers =
            [field.spawn(0, "worker", 1, 38, 10), field.spawn(0, "worker", 1, 20, 10)].concat();
        field.arrange(|world| world.grant(SeatId(0), 500, 500));
        field.order(&workers, Order::Build(field.kind("farm"), field.cell(32, 10)));
        field.until(5, |field| field.unit(workers[1]).is_working());
    }
}
