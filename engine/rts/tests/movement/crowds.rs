//! Groups keep together, take good lines, surround a target and keep out of each other.

use tercio_core::{Dice, Fx, SeatId};
use tercio_nav::{Cell, Ground, Rect};
use tercio_rts::{Map, Order, Tile};

use crate::field::{Field, assert_at_most, cells, pass};

/// Blocks of rock at random, which leave many pockets and gaps.
fn rubble(seed: u64) -> Map {
    let mut dice = Dice::new(seed, 0);
    let mut rock = || {
        Rect::new(
            dice.between(0, 127),
            dice.between(0, 127),
            dice.between(1, 14),
            dice.between(1, 14),
        )
    };
    (0..90).fold(Map::open(128, 128), |map, _| map.with_tiles(rock(), Tile::Cliff))
}

#[test]
fn an_army_crosses_broken_ground_and_its_first_unit_loses_little_time() {
    for seed in 0..6 {
        let map = rubble(seed);
        let ground = Ground::new(&map.grid(), 1);
        let from = ground.nearest_reachable(
            1,
            ground.nearest_fit(1, map.bounds().centre()).unwrap(),
            Cell::new(10, 10).centre(),
        );
        let to = Cell::of(ground.nearest_reachable(1, from, Cell::new(116, 110).centre()));
        let mut field = Field::new(map);
        let army = field.spawn(0, "pikeman", 200, Cell::of(from).x, Cell::of(from).y);
        let path = field.scene.rts().view_all().path_preview(
            field.unit(army[0]).kind(),
            from,
            to.centre(),
        );
        let length = cells(
            path.iter()
                .fold((from, Fx::ZERO), |(last, sum), &next| (next, sum + last.distance(next)))
                .1,
        );
        field.send(&army, to.x, to.y);
        while !field.positions(&army).iter().any(|at| at.is_within(Fx::ONE, to.centre())) {
            assert_at_most(field.scene.ticks() as f64 / 20.0, 1.15 * length / 3.75, seed);
            field.step();
        }
        field.settle(&army, 110);
        // Some goals lie in a corridor five cells wide, of which the army fills forty.
        assert_at_most(field.furthest(&army, to.x, to.y), 25.0, seed);
    }
}

#[test]
fn a_lone_unit_walks_a_straight_line_at_its_speed() {
    let mut field = Field::new(Map::open(80, 48));
    let unit = field.spawn(0, "pikeman", 1, 5, 5);
    field.send(&unit, 65, 30);
    field.run(8);
    let at = field.unit(unit[0]).position();
    assert_at_most(
        (cells(at.x) - 5.5 - 30.0 * 12.0 / 13.0)
            .abs()
            .max((cells(at.y) - 5.5 - 30.0 * 5.0 / 13.0).abs()),
        0.15,
        at,
    );
    assert_at_most((field.settle(&unit, 10) - 65.0 / 3.75).abs(), 0.15, "the time");
}

#[test]
fn a_mixed_group_keeps_the_pace_of_its_slowest() {
    let mut field = Field::new(Map::open(160, 48));
    let group = [
        field.spawn(0, "cannon", 3, 10, 24),
        field.spawn(0, "knight", 8, 10, 24),
        field.spawn(0, "falcon", 2, 10, 24),
    ]
    .concat();
    field.send(&group, 150, 24);
    field.run(30);
    assert_at_most(field.furthest(&group, 100, 24), 9.0, "after 90 cells");
}

#[test]
fn a_large_unit_passes_a_small_gap_by_for_a_wide_one() {
    let mut field =
        Field::new(pass(36, 3, 24, 1).with_tiles(Rect::new(36, 40, 3, 2), Tile::Ground));
    let (large, small) =
        (field.spawn(0, "knight", 1, 26, 24), field.spawn(0, "pikeman", 1, 30, 24));
    field.send(&large, 50, 24);
    field.send(&small, 50, 20);
    for _ in 0..300 {
        field.step();
        let ([big], [little]) =
            ([field.unit(large[0]).position()], [field.unit(small[0]).position()]);
        assert!(!(36..39).contains(&big.x.floor()) || big.y.floor() >= 40);
        assert!(little.y.floor() < 26);
    }
    assert_at_most(field.furthest(&large, 50, 24), 0.1, "the knight");
}

#[test]
fn an_unreachable_goal_leads_to_the_nearest_reachable_point() {
    let mut field = Field::new(pass(36, 3, 24, 1));
    let large = field.spawn(0, "cannon", 1, 10, 10);
    field.send(&large, 60, 30);
    field.settle(&large, 15);
    assert_at_most(field.furthest(&large, 35, 30), 1.0, "the cannon");
}

#[test]
fn melee_units_surround_their_target() {
    for (target, attackers, places) in [("hall", 30, 16), ("ogre", 14, 8), ("captain", 12, 6)] {
        let rules =
            format!("extends = 'built-in'\n[unit.{target}]\nhealth = 1000000\nattack.damage = 0");
        let mut field = Field::with_rules(
            Map::open(60, 48),
            tercio_rts::Rules::parse("", rules.as_bytes()).unwrap(),
            1,
        );
        let victim = field.spawn(1, target, 1, 34, 24);
        let army = field.spawn(0, "pikeman", attackers, 22, 24);
        field.order(&victim, Order::Hold);
        field.order(&army, Order::Attack(victim[0]));
        field.run(12);
        let fighting: Vec<_> =
            army.iter().copied().filter(|&id| !field.unit(id).is_walking()).collect();
        assert!(fighting.len() >= places, "only {} reach the {target}", fighting.len());
        assert!(
            field.positions(&fighting).iter().any(|at| at.x > Fx::from_int(35)),
            "nobody is behind the {target}"
        );
    }
}

#[test]
fn a_group_walks_round_a_line_of_units_on_hold() {
    for length in [3, 9, 21] {
        let mut field = Field::new(Map::open(80, 48));
        let line: Vec<_> = (0..length)
            .flat_map(|index| field.spawn(0, "pikeman", 1, 40, 24 - length / 2 + index))
            .collect();
        let (group, before) = (field.spawn(0, "archer", 6, 25, 24), field.positions(&line));
        field.order(&line, Order::Hold);
        field.send(&group, 55, 24);
        field.settle(&group, 30);
        assert_at_most(field.furthest(&group, 55, 24), 4.0, length);
        assert_eq!(field.positions(&line), before);
    }
}

#[test]
fn armies_in_a_crush_stay_out_of_each_other() {
    let mut field = Field::new(Map::open(80, 48));
    let armies = [field.spawn(0, "pikeman", 200, 25, 24), field.spawn(1, "pikeman", 200, 55, 24)];
    field.order(&armies[0], Order::AttackMove(Cell::new(55, 24).centre()));
    field.order(&armies[1], Order::AttackMove(Cell::new(25, 24).centre()));
    for _ in 0..30 {
        field.run(1);
        assert!(field.tightest(&armies.concat()) > 0.55, "{}", field.tightest(&armies.concat()));
    }
    assert!(field.scene.rts().view_all().unit_count() < 370);
}

#[test]
fn units_on_the_very_same_spot_part() {
    let mut field = Field::new(Map::open(40, 40));
    let kind = field.scene.setup().rules().unit_type("pikeman").unwrap();
    let stack: Vec<_> = field.scene.rts_mut().arrange(|world| {
        (0..20).filter_map(|_| world.spawn(SeatId(0), kind, Cell::new(20, 20).centre())).collect()
    });
    field.settle(&stack, 8);
    assert!(field.tightest(&stack) > 0.85, "{}", field.tightest(&stack));
}

#[test]
fn nobody_stops_on_the_wrong_side_of_a_wall_from_the_goal() {
    for thick in [1, 4] {
        let mut field = Field::new(pass(36, thick, 2, 3));
        field.spawn(0, "archer", 40, 33, 30);
        let army = field.spawn(0, "pikeman", 150, 28, 41);
        field.send(&army, 38 + thick, 40);
        field.settle(&army, 100);
        assert!(field.positions(&army).iter().all(|at| at.x > Fx::from_int(36)), "{thick}");
    }
}
