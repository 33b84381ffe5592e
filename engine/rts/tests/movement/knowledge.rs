//! Routes know only what the team knows, so matches that look the same to a player are the same.

use tercio_core::SeatId;
use tercio_nav::Rect;
use tercio_rts::{Map, Order, Tile, UnitId};

use crate::field::{Field, pass};

const RULES: &str = "[game]\ntree_lumber = 10\n[unit.mole]\nspeed = 3\nsight = 0";

/// All that seat 0 can tell of its own units and of the ground, leaving out ids.
fn known(field: &Field, own: &[UnitId]) -> String {
    let view = field.scene.rts().view(SeatId(0));
    let describe = |&id: &UnitId| {
        let unit = view.unit(id)?;
        let orders: Vec<_> = unit.orders().map(|order| std::mem::discriminant(&order)).collect();
        Some((unit.position(), unit.health(), orders, unit.foe().is_some()))
    };
    let units: Vec<_> = own.iter().map(describe).collect();
    let preview = view.path_preview(field.kind("worker"), field.at(5, 24), field.at(75, 24));
    let (tree, site) =
        (field.cell(60, 24), view.check_site(field.kind("mill"), field.cell(60, 24)));
    format!("{units:?} {preview:?} {} {site:?}", view.is_tree(tree))
}

/// Plays a story with and without a secret, which `story` gets as its second argument. Seat 0 must
/// know the same in both until it sees the cell (60, 24) or one near it. Returns the matches with
/// the secret.
fn compare(
    map: &Map,
    story: impl Fn(&mut Field, bool) -> Vec<UnitId>,
) -> Vec<(Field, Vec<UnitId>)> {
    let play = |(mut plain, mut secret): (Field, Field)| {
        let (own, own_in_secret) = (story(&mut plain, false), story(&mut secret, true));
        let is_in_sight = |field: &Field| {
            let mut cells = Rect::around(field.cell(60, 24), 7).cells();
            cells.any(|cell| field.scene.rts().view(SeatId(0)).is_visible(cell))
        };
        let start = plain.scene.ticks();
        while !is_in_sight(&plain) {
            assert_eq!(known(&plain, &own), known(&secret, &own_in_secret));
            assert!(plain.scene.ticks() < start + 1200, "{}", plain.picture());
            plain.step();
            secret.step();
        }
        assert!(plain.scene.ticks() > start + 60);
        (secret, own_in_secret)
    };
    Field::each(map, RULES).zip(Field::each(map, RULES)).step_by(3).map(play).collect()
}

fn two_gates() -> Map {
    pass(60, 1, 23, 3).with_tiles(Rect::new(60, 44, 1, 3), Tile::Ground)
}

#[test]
fn units_walk_as_if_an_unseen_building_were_absent_and_then_go_round_it() {
    for (name, count) in [("worker", 1), ("pikeman", 12), ("knight", 3)] {
        let story = |field: &mut Field, has_secret| {
            if has_secret {
                field.spawn(1, "barracks", 1, 60, 24);
            }
            let own = field.spawn(0, name, count, 10, 24);
            field.send(&own, 77, 24);
            own
        };
        for (mut field, own) in compare(&two_gates(), story) {
            field.arrive(&own, (77, 24), 5.0, 30);
        }
    }
}

#[test]
fn a_tree_that_is_felled_in_the_fog_stands_until_it_is_seen() {
    let map = two_gates().with_tiles(Rect::new(60, 23, 1, 3), Tile::Tree);
    let story = |field: &mut Field, has_secret| {
        let (own, worker) =
            (field.spawn(0, "archer", 3, 10, 24), field.spawn(1, "worker", 1, 61, 24));
        if has_secret {
            field.order(&worker, Order::Chop(field.cell(60, 24)));
        }
        field.run(12);
        field.kill(&worker);
        assert_eq!(field.scene.rts().view_all().is_tree(field.cell(60, 24)), !has_secret);
        field.reload();
        field.send(&own, 72, 24);
        own
    };
    for (mut field, own) in compare(&map, story) {
        field.arrive(&own, (72, 24), 3.0, 20);
        assert!(!field.scene.rts().view(SeatId(0)).is_tree(field.cell(60, 24)));
    }
}

#[test]
fn orders_on_a_remembered_building_do_not_tell_that_it_has_fallen() {
    type Make = fn(UnitId) -> Order;
    let orders: [(&str, &str, Make); 4] = [
        ("barracks", "pikeman", Order::Attack),
        ("barracks", "cannon", Order::Attack),
        ("barracks", "archer", Order::Follow),
        ("mine", "worker", Order::Mine),
    ];
    for ((target, name, order), delay) in orders.into_iter().flat_map(|it| [(it, 0), (it, 2)]) {
        let story = |field: &mut Field, has_secret: bool| {
            let (target, scout) =
                (field.spawn(1, target, 1, 60, 24), field.spawn(0, "chaplain", 1, 55, 24));
            field.kill(&scout);
            let own = field.spawn(0, name, 2, 10, 24);
            field.order(&own, order(target[0]));
            field.run(delay);
            field.kill(&target[..usize::from(has_secret)]);
            own
        };
        for (mut field, own) in compare(&two_gates(), story) {
            field.settle(&own, 10);
        }
    }
}

#[test]
fn a_queued_attack_does_not_tell_that_its_target_has_died_in_the_fog() {
    compare(&Map::open(80, 48), |field, has_secret| {
        let (own, target) =
            (field.spawn(0, "pikeman", 1, 10, 30), field.spawn(1, "worker", 1, 14, 18));
        field.send(&own, 10, 44);
        [(10, 30), (10, 44), (10, 30)].into_iter().for_each(|(x, y)| field.then_send(&own, x, y));
        field.give(&own, Order::Attack(target[0]), true);
        field.then_send(&own, 58, 24);
        field.send(&target, 40, 2);
        field.run(9);
        field.kill(&target[..usize::from(has_secret)]);
        own
    });
}

#[test]
fn a_builder_does_not_know_that_its_site_is_taken() {
    compare(&Map::open(80, 48), |field, has_secret| {
        if has_secret {
            field.spawn(1, "hall", 1, 61, 25);
        }
        let own = field.spawn(0, "worker", 1, 10, 30);
        field.arrange(|world| world.grant(SeatId(0), 500, 500));
        field.order(&own, Order::Build(field.kind("farm"), field.cell(60, 24)));
        own
    });
}

#[test]
fn what_others_do_in_the_fog_changes_neither_a_players_luck_nor_its_steps() {
    compare(&Map::open(80, 48), |field, has_secret| {
        let far = field.spawn(1, "archer", if has_secret { 9 } else { 1 }, 74, 4);
        if has_secret {
            let (ogre, at) = (field.kind("ogre"), field.at(70, 4));
            field.arrange(|world| world.spawn_group(tercio_rts::Owner::Creeps, ogre, at, 1));
            field.attack_move(&far, 76, 2);
        }
        field.spawn(1, "militia", 4, 18, 40);
        let own = field.spawn(0, "pikeman", 7, 5, 40);
        field.attack_move(&own, 50, 34);
        own
    });
}

#[test]
fn a_blind_unit_learns_of_a_building_by_walking_into_it() {
    for mut field in Field::each(&two_gates(), RULES) {
        field.spawn(1, "barracks", 1, 60, 24);
        let mole = field.spawn(0, "mole", 1, 50, 24);
        field.send(&mole, 70, 24);
        field.arrive(&mole, (70, 24), 1.0, 30);
    }
}

#[test]
fn a_unit_that_is_shot_from_the_fog_does_not_follow_what_it_cannot_see() {
    let rules = "[unit.pikeman]\nsight = 3";
    let ends = [(40, 6), (40, 42)].map(|(x, y)| {
        let mut field = Field::each(&Map::open(80, 48), rules).next().unwrap();
        let (victim, shooter) =
            (field.spawn(0, "pikeman", 1, 30, 24)[0], field.spawn(1, "archer", 1, 39, 24));
        field.until(5, |field| field.is_hurt(victim));
        field.send(&shooter, x, y);
        field.until(4, |field| field.place(victim).0 > 37.0);
        field.place(victim)
    });
    assert_eq!(ends[0], ends[1]);
}
