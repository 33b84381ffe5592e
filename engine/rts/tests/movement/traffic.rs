//! Nothing jams, and routes know about crowds.

use std::collections::BTreeMap;

use tercio_core::SeatId;
use tercio_nav::Rect;
use tercio_rts::{Map, Order, Tile, UnitId};

use crate::field::{Field, assert_at_most, pass};

/// A knight that stands and takes blows, and an enemy that blocks a way and harms nobody.
const DUMMIES: &str = "
[unit.knight]
health = 6000
speed = 0
attack.damage = 1
[unit.statue]
health = 1000000
speed = 0";

/// A wall down the map at x = 36, with gaps from these rows.
fn passes(thick: i32, wide: i32, rows: &[i32]) -> Map {
    let open = |map: Map, &y: &i32| map.with_tiles(Rect::new(36, y, thick, wide), Tile::Ground);
    rows.iter().fold(pass(36, thick, 0, 0), open)
}

#[test]
fn units_of_any_size_and_mix_get_through_a_gap_that_they_fit() {
    let giant = "[unit.giant]\nradius = 1.5\nspeed = 1.5\n[unit.imp]\nradius = 0.25\nspeed = 8";
    let armies: [(i32, &[(&str, u32)]); 6] = [
        (2, &[("cannon", 4)]),
        (2, &[("knight", 7)]),
        (2, &[("cannon", 5), ("knight", 4), ("pikeman", 9), ("worker", 3)]),
        (3, &[("giant", 4)]),
        (3, &[("giant", 2), ("cannon", 4), ("imp", 10)]),
        (1, &[("imp", 12), ("pikeman", 6)]),
    ];
    for (index, (wide, army)) in (0..).zip(armies) {
        for mut field in Field::each(&pass(36, 1 + index % 3 * 2, 20, wide), giant) {
            let spawn = |&(name, count): &(&str, u32)| field.spawn(0, name, count, 22, 20 + index);
            let units: Vec<_> = army.iter().flat_map(spawn).collect();
            field.send(&units, 62, 20);
            field.arrive(&units, (62, 20), 9.0, 60);
        }
    }
}

#[test]
fn a_unit_whose_line_only_just_clears_a_corner_gets_round_it() {
    for mut field in
        Field::each(&Map::open(80, 48).with_tiles(Rect::new(10, 9, 17, 2), Tile::Tree), "")
    {
        let (kind, corner) = (field.kind("cannon"), field.at(27, 8));
        let (start, goal) = (
            corner + (field.at(30, 8) - corner) / 8,
            field.at(6, 8) + (field.at(6, 7) - field.at(6, 8)) / 16,
        );
        let cannon = field.arrange(|world| world.spawn(SeatId(0), kind, start)).unwrap();
        field.order(&[cannon], Order::Move(goal));
        field.arrive(&[cannon], (6, 8), 1.0, 14);
    }
}

#[test]
fn large_units_pass_each_other_in_a_corridor_of_their_own_width() {
    for (west, east) in [("cannon", "cannon"), ("knight", "pikeman"), ("cannon", "knight")] {
        for mut field in Field::each(&pass(34, 10, 22, 2), "") {
            let groups = [field.spawn(0, west, 6, 24, 24), field.spawn(0, east, 6, 54, 21)];
            field.send(&groups[0], 60, 24);
            field.send(&groups[1], 18, 24);
            field.arrive(&groups[0], (60, 24), 6.0, 60);
            field.arrive(&groups[1], (18, 24), 6.0, 20);
        }
    }
}

#[test]
fn an_idle_friend_that_a_crowd_carries_through_a_pass_goes_back() {
    for mut field in Field::each(&pass(28, 20, 24, 1), "") {
        let (idler, army) =
            (field.spawn(0, "archer", 1, 30, 24), field.spawn(0, "pikeman", 20, 16, 24));
        field.send(&army, 66, 24);
        field.arrive(&army, (66, 24), 6.0, 60);
        field.arrive(&idler, (30, 24), 6.0, 15);
    }
}

#[test]
fn a_group_takes_another_pass_when_its_own_is_held() {
    for (seat, name, other) in
        [(0, "pikeman", 29), (1, "archer", 44), (1, "cannon", 3), (0, "cannon", 40)]
    {
        for mut field in Field::each(&passes(2, 2, &[23, other]), DUMMIES) {
            field.post(seat, "statue", 1, 36, 23);
            field.post(seat, "statue", 1, 36, 24);
            let group = field.spawn(0, name, 12, 20, 24);
            field.send(&group, 64, 24);
            field.arrive(&group, (64, 24), 7.0, 45);
        }
    }
}

#[test]
fn a_group_does_not_go_back_and_forth_between_held_passes() {
    let wall = Rect::new(36, 0, 2, 90);
    let open = |map: Map, y| map.with_tiles(Rect::new(36, y, 2, 1), Tile::Ground);
    let map = [20, 70].into_iter().fold(Map::open(64, 90).with_tiles(wall, Tile::Cliff), open);
    for mut field in Field::each(&map, DUMMIES) {
        let guards = [20, 70].map(|y| field.post(1, "statue", 1, 36, y));
        let group = field.spawn(0, "chaplain", 6, 20, 24);
        field.send(&group, 56, 24);
        field.settle(&group, 60);
        field.kill(&guards[1]);
        field.arrive(&group, (56, 24), 4.0, 40);
    }
}

/// The seconds that attackers take to kill a knight that stands just behind the wall's place.
fn time_to_kill(field: &mut Field, name: &str, is_ordered: bool) -> f64 {
    let (target, army) = (field.spawn(1, "knight", 1, 38, 24)[0], field.spawn(0, name, 16, 20, 24));
    field.post(0, "chaplain", 1, 48, 24);
    field.attack_move(&army, 41, 24);
    if is_ordered {
        field.order(&army, Order::Attack(target));
    }
    field.until(200, |field| !field.is_alive(target))
}

#[test]
fn attackers_use_a_second_gate_to_reach_the_free_side_of_their_target() {
    for (name, second, is_ordered) in
        [("pikeman", 28, false), ("militia", 17, false), ("pikeman", 31, true)]
    {
        let open = time_to_kill(
            &mut Field::each(&Map::open(80, 48), DUMMIES).next().unwrap(),
            name,
            is_ordered,
        );
        for mut field in Field::each(&passes(1, 2, &[23, second]), DUMMIES) {
            assert_at_most(time_to_kill(&mut field, name, is_ordered), 1.6 * open, (name, second));
        }
    }
}

#[test]
fn attackers_who_cannot_get_at_one_enemy_go_round_to_another() {
    for mut field in Field::each(&passes(1, 2, &[23, 30]), DUMMIES) {
        let enemies = [23, 24].map(|y| field.spawn(1, "statue", 1, 36, y)[0]);
        field.spawn(1, "statue", 4, 38, 24);
        field.post(0, "chaplain", 1, 48, 24);
        let army = field.spawn(0, "pikeman", 20, 24, 24);
        field.attack_move(&army, 60, 24);
        field.run(20);
        assert!(field.is_hurt(enemies[0]));
        let striking = army.iter().filter(|&&id| !field.unit(id).is_walking()).count();
        assert!(striking >= 10, "{striking}\n{}", field.picture());
    }
}

/// How many units of an army take each pass, and the seconds until all are through.
fn cross(field: &mut Field, name: &str, count: u32) -> (Vec<usize>, f64) {
    let (army, mut rows) = (field.spawn(0, name, count, 14, 24), BTreeMap::<UnitId, i32>::new());
    field.send(&army, 66, 24);
    let seconds = field.until(200, |field| {
        for (&id, (_, y)) in
            army.iter().map(|id| (id, field.place(*id))).filter(|(_, it)| it.0 > 37.0)
        {
            rows.entry(id).or_insert(y as i32);
        }
        rows.len() == army.len()
    });
    field.arrive(&army, (66, 24), 16.0, 30);
    let count =
        |range: std::ops::Range<i32>| rows.values().filter(|row| range.contains(*row)).count();
    ([0..19, 19..29, 29..48].map(count).to_vec(), seconds)
}

#[test]
fn a_large_army_spreads_over_parallel_passes() {
    for (name, count, wide) in [("pikeman", 200, 2), ("pikeman", 90, 1), ("knight", 60, 2)] {
        let (_, single) = cross(&mut Field::new(passes(3, wide, &[23])), name, count);
        for mut field in Field::each(&passes(3, wide, &[10, 23, 36]), "") {
            let (shares, seconds) = cross(&mut field, name, count);
            assert!(shares.iter().all(|&share| share >= count as usize / 6), "{shares:?}");
            assert_at_most(seconds, 0.62 * single, (name, shares));
        }
    }
}

#[test]
fn a_small_group_keeps_to_one_pass() {
    for mut field in Field::each(&passes(3, 2, &[10, 23, 36]), "") {
        assert_eq!(cross(&mut field, "pikeman", 12).0, [0, 12, 0]);
    }
}

#[test]
fn units_with_goals_of_their_own_share_the_passes_too() {
    let cross = |field: &mut Field| {
        let singles = field.spawn(0, "pikeman", 90, 24, 24);
        for (index, &id) in (0..).zip(&singles) {
            field.send(&[id], 56 + index % 10 * 2, 16 + index / 10 * 2);
        }
        field.until(60, |field| singles.iter().all(|&id| field.place(id).0 > 39.0))
    };
    let single = cross(&mut Field::new(passes(3, 1, &[23])));
    for mut field in Field::each(&passes(3, 1, &[23, 35]), "") {
        assert_at_most(cross(&mut field), 0.85 * single, "the seconds with a second pass");
    }
}
