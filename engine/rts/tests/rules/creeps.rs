//! Camps and waves.

use std::collections::BTreeSet;

use tercio_core::Start;
use tercio_nav::Cell;
use tercio_rts::{Command, Map, MapObject, Order, Owner, Scene, Setup, TICK_RATE};

use crate::field::{BLUE, Field, GREEN, RED, at, open, players, rules};

const CAMPS: &str = "[camp.band]\nunits.soldier = [2, 4]\n[camp.nest]\nunits.bird = 1";

fn map_with(objects: &[(&str, i32, i32)]) -> Map {
    objects
        .iter()
        .fold(open(), |map, &(kind, x, y)| map.with_object(MapObject::new(kind, Cell::new(x, y))))
}

fn camp_named(name: &str) -> Map {
    open().with_object(MapObject::new("camp", Cell::new(30, 20)).with_property("camp", name))
}

#[test]
fn the_dice_choose_a_camp_and_its_numbers() {
    let setup = Setup::new(map_with(&[("camp", 30, 20)]), rules(CAMPS)).sandbox();
    let drawn = |seed| {
        let field = Field::of(setup.clone(), &Start::new(seed, TICK_RATE).with_players(1));
        (field.all_of("soldier").len(), field.all_of("bird").len())
    };
    let seen: BTreeSet<_> = (0..60).map(drawn).collect();
    assert_eq!(seen, [(0, 1), (2, 0), (3, 0), (4, 0)].into());
}

#[test]
fn creeps_attack_who_comes_near_and_return_to_their_camp() {
    let mut field = Field::on(camp_named("Band"), CAMPS);
    let (creeps, visitor) = (field.all_of("soldier"), field.spawn(RED, "dummy", 26, 20));
    assert!(creeps.iter().all(|&creep| field.unit(creep).owner() == Owner::Creeps));
    field.until(3, |field| field.wounds(visitor) > 0);
    field.order(&[visitor], Order::Move(at(2, 45))).unwrap();
    field.wait(20);
    assert!(creeps.iter().all(|&creep| field.is_near(creep, at(30, 20), 3)));
}

#[test]
fn a_camp_that_the_rules_lack_is_refused() {
    let setup = Setup::new(camp_named("horde"), rules(CAMPS)).sandbox();
    let error = <Scene>::new(setup, &players(1)).err().unwrap();
    assert!(error.to_string().contains("\"horde\", which the rules do not define"), "{error}");
}

#[test]
fn waves_come_on_time_grow_and_march_to_the_nearest_goal() {
    let wave = "[[wave]]\nfirst = 1\nevery = 2\ncount = 3\ngrowth = 0.5\nfrom = 'Gate'\nto = 'town'\nunits.dummy = 2";
    let mut field =
        Field::on(map_with(&[("gate", 5, 20), ("town", 60, 40), ("town", 30, 20)]), wave);
    let counts = [0; 9].map(|_| {
        field.wait(1);
        field.all_of("dummy").len()
    });
    assert_eq!(counts, [0, 2, 2, 5, 5, 9, 9, 9, 9]);
    field.wait(5);
    assert!(field.all_of("dummy").iter().all(|&creep| field.is_near(creep, at(30, 20), 5)));
}

#[test]
fn a_wave_for_each_start_spares_those_who_are_out_and_can_belong_to_a_seat() {
    let wave = "[[wave]]\nfirst = 1\nfrom = 'gate'\nto = 'start'\neach_destination = true\nseat = 1\nunits.dummy = 1";
    let map = map_with(&[("gate", 30, 20), ("start", 5, 5), ("start", 55, 5), ("start", 55, 40)]);
    let mut field = Field::of(Setup::new(map, rules(wave)), &players(3));
    field.command(GREEN, Command::Resign).unwrap();
    field.step(20);
    let sent: Vec<_> = field
        .all_of("dummy")
        .iter()
        .map(|&it| (field.unit(it).owner(), field.unit(it).order()))
        .collect();
    assert_eq!(
        sent,
        [at(5, 5), at(55, 5)].map(|start| (BLUE.into(), Some(Order::AttackMove(start))))
    );
}
