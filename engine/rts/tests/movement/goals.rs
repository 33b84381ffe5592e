//! An order remembers its goal.

use tercio_nav::Rect;
use tercio_rts::{Map, Order, Tile, UnitId};

use crate::field::{Field, assert_at_most, pass};

/// A row of farms down x = 36 and 37, over these rows.
fn wall(field: &mut Field, seat: u16, rows: std::ops::Range<i32>) -> Vec<UnitId> {
    rows.step_by(2).map(|y| field.spawn(seat, "farm", 1, 37, y + 1)[0]).collect()
}

#[test]
fn attackers_break_in_at_the_gate_wherever_it_is_and_go_on() {
    for (gate, name, count) in [
        (22, "pikeman", 10),
        (4, "pikeman", 10),
        (40, "archer", 14),
        (8, "cannon", 3),
        (30, "knight", 4),
    ] {
        for mut field in Field::each(&pass(36, 2, gate, 4), "").step_by(2) {
            wall(&mut field, 1, gate..gate + 4);
            let army = field.spawn(0, name, count, 10, 24);
            field.attack_move(&army, 70, 24);
            field.arrive(&army, (70, 24), 5.0, 90);
        }
    }
}

#[test]
fn attackers_break_through_one_wall_after_another_to_an_ordered_target() {
    let map = pass(36, 2, 8, 2)
        .with_tiles(Rect::new(50, 0, 2, 48), Tile::Water)
        .with_tiles(Rect::new(50, 36, 2, 2), Tile::Ground);
    for mut field in Field::each(&map, "") {
        wall(&mut field, 1, 8..10);
        field.spawn(1, "farm", 1, 51, 37);
        let target = field.spawn(1, "hall", 1, 66, 20)[0];
        field.post(0, "chaplain", 1, 72, 20);
        let army = field.spawn(0, "pikeman", 8, 10, 24);
        field.order(&army, Order::Attack(target));
        field.until(150, |field| field.is_hurt(target));
    }
}

#[test]
fn attackers_open_one_hole_in_a_long_wall_and_go_on() {
    for (name, count) in [("pikeman", 12), ("archer", 12), ("cannon", 3)] {
        for mut field in Field::each(&Map::open(80, 48), "").step_by(2) {
            let (farms, army) = (wall(&mut field, 1, 0..48), field.spawn(0, name, count, 10, 24));
            field.attack_move(&army, 70, 24);
            field.arrive(&army, (70, 24), 5.0, 70);
            let razed = farms.iter().filter(|&&id| !field.is_alive(id)).count();
            assert!(razed <= 4, "{name}: {razed}");
        }
    }
}

#[test]
fn attackers_break_in_where_the_wall_is_weak() {
    for mut field in
        Field::each(&pass(36, 4, 20, 4).with_tiles(Rect::new(36, 30, 4, 2), Tile::Ground), "")
    {
        let (hall, farm) =
            (field.spawn(1, "hall", 1, 38, 22)[0], field.spawn(1, "farm", 1, 37, 31)[0]);
        field.post(0, "chaplain", 1, 24, 28);
        let army = field.spawn(0, "militia", 5, 8, 30);
        field.attack_move(&army, 70, 20);
        field.until(60, |field| !field.is_alive(farm) || !field.is_alive(hall));
        assert!(!field.is_hurt(hall));
    }
}

#[test]
fn a_unit_that_settled_for_the_nearest_point_goes_on_when_a_wall_falls() {
    for (seat, name, count) in [(0, "worker", 1), (1, "chaplain", 8), (0, "cannon", 3)] {
        for mut field in Field::each(&pass(36, 2, 28, 4), "") {
            let (gate, group) =
                (wall(&mut field, seat, 28..32), field.spawn(0, name, count, 10, 24));
            field.post(0, "worker", 1, 28, 30);
            field.send(&group, 70, 24);
            field.settle(&group, 30);
            field.kill(&gate);
            field.arrive(&group, (70, 24), 4.0, 25);
        }
    }
}

#[test]
fn a_unit_goes_on_when_a_tree_is_felled() {
    let map = pass(36, 1, 24, 1).with_tiles(Rect::new(36, 24, 1, 1), Tile::Tree);
    for mut field in Field::each(&map, "[game]\ntree_lumber = 10") {
        let (walker, worker) =
            (field.spawn(0, "archer", 1, 10, 20), field.spawn(0, "worker", 1, 30, 30));
        field.send(&walker, 60, 20);
        field.settle(&walker, 15);
        field.order(&worker, Order::Chop(field.cell(36, 24)));
        field.arrive(&walker, (60, 20), 0.5, 25);
    }
}

#[test]
fn a_group_goes_on_when_the_unit_that_held_the_pass_leaves() {
    for mut field in Field::each(&pass(36, 3, 24, 1), "") {
        let (guard, group) =
            (field.post(0, "pikeman", 1, 37, 24), field.spawn(0, "archer", 12, 20, 24));
        field.send(&group, 60, 24);
        field.settle(&group, 25);
        field.send(&guard, 50, 40);
        field.arrive(&group, (60, 24), 4.0, 25);
    }
}

#[test]
fn a_worker_goes_on_mining_when_the_unit_that_held_the_pass_leaves() {
    for mut field in Field::each(&pass(36, 3, 24, 1), "").step_by(2) {
        let (guard, worker) =
            (field.post(0, "pikeman", 1, 37, 24), field.spawn(0, "worker", 1, 25, 24));
        let mine = field.spawn(0, "mine", 1, 60, 24)[0];
        field.order(&worker, Order::Mine(mine));
        field.settle(&worker, 40);
        field.send(&guard, 50, 40);
        field.until(20, |field| field.unit(worker[0]).is_working());
    }
}

#[test]
fn a_new_order_or_a_stop_ends_the_memory() {
    for order in [Order::Stop, Order::Hold] {
        let mut field = Field::new(pass(36, 2, 24, 2));
        let (gate, unit) = (wall(&mut field, 0, 24..26), field.spawn(0, "worker", 1, 10, 24));
        field.send(&unit, 70, 24);
        field.settle(&unit, 15);
        field.order(&unit, order);
        field.run(1);
        field.kill(&gate);
        field.run(10);
        assert_at_most(field.place(unit[0]).0, 36.0, order);
    }
}

#[test]
fn a_patrol_takes_up_its_whole_round_when_the_gate_opens() {
    for mut field in Field::each(&pass(36, 2, 24, 2), "") {
        let (gate, unit) = (wall(&mut field, 0, 24..26), field.spawn(0, "pikeman", 1, 24, 24));
        field.order(&unit, Order::Patrol(field.at(50, 24)));
        field.run(15);
        field.kill(&gate);
        field.until(20, |field| field.place(unit[0]).0 > 49.0);
        field.until(20, |field| field.place(unit[0]).0 < 26.0);
    }
}

#[test]
fn a_goal_is_remembered_in_a_snapshot() {
    let mut field = Field::new(Map::open(80, 48));
    let (farms, unit) = (wall(&mut field, 0, 0..48), field.spawn(0, "worker", 1, 10, 24));
    field.send(&unit, 70, 24);
    field.settle(&unit, 15);
    field.reload();
    field.kill(&farms[..1]);
    field.arrive(&unit, (70, 24), 0.5, 25);
}
