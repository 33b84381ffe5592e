//! Ways in which shipped engines' movement has failed, each over several layouts.

use tercio_core::Fx;
use tercio_nav::{Cell, Rect};
use tercio_rts::{Map, Order, Tile};

use crate::field::{Field, assert_at_most, pass};

#[test]
fn walled_in_units_attacking_outside_go_to_the_nearest_point() {
    for (shift, wall) in [(0, Tile::Water), (1, Tile::Cliff), (3, Tile::Tree)] {
        let pen = Rect::new(5 + shift, 5, 34, 36);
        let mut field = Field::new(
            Map::open(80, 48).with_tiles(pen.grown(2), wall).with_tiles(pen, Tile::Ground),
        );
        let army = field.spawn(0, "pikeman", 200, 16 + shift, 20 + shift);
        let target = field.spawn(1, "farm", 1, 60, 24)[0];
        let scout = field.spawn(0, "worker", 1, 64, 24);
        field.order(&scout, Order::Hold);
        field.order(&army, Order::Attack(target));
        field.settle(&army, 40);
        assert_at_most(field.furthest(&army, pen.right() - 1, 24), 15.0, shift);
        assert_eq!(field.unit(target).health(), field.unit(target).stats().health);
    }
}

#[test]
fn two_friendly_groups_swap_sides_through_a_narrow_gap() {
    for (thick, y, wide) in [(1, 24, 1), (6, 24, 1), (12, 20, 1), (4, 25, 2), (10, 10, 3)] {
        let mut field = Field::new(pass(36, thick, y, wide));
        let (west, east) =
            (field.spawn(0, "pikeman", 40, 20, 24), field.spawn(0, "archer", 40, 62, 23));
        field.send(&west, 62, 24);
        field.send(&east, 20, 24);
        field.settle(&[&west[..], &east[..]].concat(), 70);
        assert_at_most(
            field.furthest(&west, 62, 24).max(field.furthest(&east, 20, 24)),
            7.0,
            (thick, y, wide),
        );
    }
}

const PASSES: [(i32, i32, u32); 5] =
    [(1, 24, 1), (5, 24, 1), (12, 19, 1), (5, 25, 10), (3, 30, 40)];

#[test]
fn an_idle_friend_in_a_pass_yields() {
    for (thick, y, count) in PASSES {
        let mut field = Field::new(pass(36, thick, y, 1));
        field.spawn(0, "pikeman", 1, 36 + thick / 2, y);
        let group = field.spawn(0, "pikeman", count, 22, 24);
        field.send(&group, 62, 24);
        field.settle(&group, 45);
        assert_at_most(field.furthest(&group, 62, 24), 7.0, (thick, y, count));
    }
}

#[test]
fn an_enemy_or_a_unit_on_hold_in_a_pass_does_not_yield() {
    for ((thick, y, count), seat) in
        PASSES.into_iter().flat_map(|layout| [(layout, 0), (layout, 1)])
    {
        let unarmed = tercio_rts::Rules::parse("", b"[unit.pikeman]\nspeed = 3.75").unwrap();
        let mut field = Field::with_rules(pass(36, thick, y, 1), unarmed, 1);
        let guard = field.spawn(seat, "pikeman", 1, 36 + thick / 2, y);
        if seat == 0 {
            field.order(&guard, Order::Hold);
        }
        let (post, group) =
            (field.unit(guard[0]).position(), field.spawn(0, "pikeman", count, 22, 24));
        field.send(&group, 62, 24);
        for _ in 0..40 {
            field.run(1);
            assert_eq!(field.unit(guard[0]).position(), post, "{:?}", (thick, y, count, seat));
            assert!(
                field.positions(&group).iter().all(|at| at.x < post.x),
                "{:?}",
                (thick, y, count, seat)
            );
        }
    }
}

#[test]
fn a_group_gives_up_at_a_pass_that_a_unit_holds_and_comes_to_rest() {
    for (thick, y, count) in PASSES.into_iter().chain([(1, 24, 100), (6, 20, 200)]) {
        let mut field = Field::new(pass(36, thick, y, 1));
        let guard = field.spawn(0, "pikeman", 1, 36 + thick / 2, y);
        field.order(&guard, Order::Hold);
        let group = field.spawn(0, "pikeman", count, 22, 24);
        field.send(&group, 62, 24);
        field.settle(&group, 60);
    }
}

#[test]
fn a_building_on_a_route_in_use_gives_a_prompt_new_route() {
    for (shift, second) in [(0, 1), (1, 3), (2, 4)] {
        let map = pass(36, 3, 22 + shift, 3).with_tiles(Rect::new(36, 40, 3, 4), Tile::Ground);
        let mut field = Field::new(map);
        let group = field.spawn(0, "pikeman", 30, 12, 20);
        field.send(&group, 66, 20);
        field.run(second);
        field.spawn(0, "barracks", 1, 37, 23 + shift);
        let south = |field: &Field| field.positions(&group).iter().map(|at| at.y).sum::<Fx>() / 30;
        let before = south(&field);
        field.run(1);
        assert!(south(&field) > before + Fx::ONE, "the group has not turned to the other gap");
        field.settle(&group, 30);
        assert_at_most(field.furthest(&group, 66, 20), 6.0, shift);
    }
}

#[test]
fn a_building_on_top_of_a_marching_group_leaves_nobody_inside() {
    for shift in 0..4 {
        let mut field = Field::new(Map::open(80, 48));
        let group = field.spawn(0, "pikeman", 60, 12, 20);
        field.send(&group, 66, 20 + shift);
        field.run(4);
        field.spawn(0, "hall", 1, 26 + shift, 20);
        field.settle(&group, 25);
        assert_at_most(field.furthest(&group, 66, 20 + shift), 8.0, shift);
    }
}

#[test]
fn two_short_queued_moves_finish() {
    for (count, dx, dy) in [(1, 1, 0), (1, 2, 1), (1, 0, -1), (5, 1, 1), (20, 2, 0)] {
        let mut field = Field::new(Map::open(40, 40));
        let group = field.spawn(0, "pikeman", count, 20, 20);
        field.send(&group, 20 + dx, 20 + dy);
        field.then_send(&group, 20 + 2 * dx, 20);
        field.settle(&group, 6);
        assert_at_most(
            field.furthest(&group, 20 + 2 * dx, 20),
            if count == 1 { 0.1 } else { 4.0 },
            (count, dx, dy),
        );
    }
}

#[test]
fn a_hundred_units_sent_to_one_point_come_to_rest() {
    let layouts = [
        (Map::open(80, 48), 60, 24),
        (pass(36, 2, 23, 4), 60, 25),
        (pass(36, 2, 20, 4), 78, 1),
        (Map::open(80, 48), 17, 24),
    ];
    for (map, x, y) in layouts {
        let mut field = Field::new(map);
        let group =
            [field.spawn(0, "pikeman", 50, 10, 10), field.spawn(0, "archer", 50, 20, 38)].concat();
        field.send(&group, x, y);
        field.settle(&group, 40);
        assert_at_most(field.furthest(&group, x, y), if x == 78 { 13.0 } else { 8.5 }, (x, y));
        assert!(field.tightest(&group) > 0.8, "{}", field.tightest(&group));
    }
}

#[test]
fn a_unit_that_reverses_in_a_tight_gap_between_buildings_gets_out() {
    for (name, gap, x) in [
        ("pikeman", 1, 19),
        ("pikeman", 1, 22),
        ("worker", 1, 23),
        ("knight", 2, 21),
        ("cannon", 2, 22),
    ] {
        let mut field = Field::new(Map::open(40, 40));
        for x in [19, 22] {
            field.spawn(0, "barracks", 1, x, 18);
            field.spawn(0, "barracks", 1, x, 21 + gap);
        }
        let unit = field.spawn(0, name, 1, 10, 20);
        field.send(&unit, 32, 20);
        while !Rect::new(x, 20, 1, gap).contains(Cell::of(field.unit(unit[0]).position())) {
            assert!(field.scene.ticks() < 120, "the {name} did not enter the gap");
            field.step();
        }
        field.send(&unit, 12, 12);
        field.settle(&unit, 8);
        assert_at_most(field.furthest(&unit, 12, 12), 0.1, name);
    }
}

#[test]
fn nobody_gives_up_in_a_long_queue_for_a_gap() {
    for (thick, y) in [(4, 24), (2, 21), (7, 26)] {
        let mut field = Field::new(pass(36, thick, y, 1));
        let (west, east) =
            (field.spawn(0, "pikeman", 100, 12, 24), field.spawn(0, "archer", 100, 68, 24));
        field.send(&west, 68, 24);
        field.send(&east, 12, 24);
        field.settle(&[&west[..], &east[..]].concat(), 240);
        assert_at_most(
            field.furthest(&west, 68, 24).max(field.furthest(&east, 12, 24)),
            10.0,
            thick,
        );
    }
}
