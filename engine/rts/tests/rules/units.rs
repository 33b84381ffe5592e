//! Weapons by target, turning, invisibility, transports and ships.

use tercio_core::Fx;
use tercio_nav::{Cell, Rect};
use tercio_rts::{Event, Order, Refusal, Tile};

use crate::field::{BLUE, Field, RED, at, open, when};

/// Water from x = 20 to 39, from top to bottom.
fn strait(rules: &str) -> Field {
    Field::on(open().with_tiles(Rect::new(20, 0, 20, 48), Tile::Water), rules)
}

const FERRY: &str =
    "[unit.ferry]\nspeed = 5\nsight = 20\nmovement = 'ship'\ntransport.capacity = 2";

#[test]
fn a_unit_uses_the_weapon_that_suits_its_target() {
    let mut field = Field::with(
        "[unit.gunner]\nspeed = 5\nattack = { damage = 7, range = 6, targets = 'land', cooldown = 30 }\n\
         attacks = [{ damage = 20, range = 3, targets = 'air', cooldown = 30 }, \
         { damage = 50, targets = 'buildings', cooldown = 30 }]",
    );
    for (y, kind, damage, gap) in [(5, "dummy", 7, 6), (23, "bird", 20, 3), (42, "farm", 50, 1)] {
        let (gunner, victim) = (field.spawn(RED, "gunner", 10, y), field.spawn(BLUE, kind, 20, y));
        field.step(5);
        field.order(&[gunner], Order::Attack(victim)).unwrap();
        field.until(5, |field| field.wounds(victim) > 0);
        assert_eq!(field.wounds(victim), damage);
        assert!(field.is_near(gunner, at(19 - gap, y), 2), "{kind}");
    }
}

#[test]
fn a_gun_does_not_fire_within_its_minimum_range_and_backs_off_when_told_to_attack() {
    let mut field = Field::with("[unit.gun]\nspeed = 3\nattack = { range = 10, min_range = 4 }");
    let (gun, near, far) =
        (field.spawn(RED, "gun", 20, 10), field.target(22, 10), field.target(29, 10));
    field.order(&[gun], Order::Hold).unwrap();
    field.wait(3);
    assert!(field.wounds(near) == 0 && field.wounds(far) > 0);
    field.order(&[gun], Order::Attack(near)).unwrap();
    field.until(5, |field| field.wounds(near) > 0);
    assert!(!field.is_near(gun, at(22, 10), 4));
}

#[test]
fn a_unit_with_a_turn_rate_faces_its_way_before_it_walks_or_strikes() {
    let mut field =
        Field::with("[unit.wagon]\nextends = 'soldier'\nturn_rate = 90\nattack.automatic = false");
    let (wagon, behind) = (field.spawn(RED, "wagon", 20, 10), field.target(19, 30));
    field.order(&[wagon], Order::Move(at(30, 10))).unwrap();
    field.wait(6);
    field.order(&[wagon], Order::Move(at(10, 10))).unwrap();
    field.wait(1);
    assert!(field.is_near(wagon, at(30, 10), 1));
    field.wait(6);
    assert!(field.is_near(wagon, at(10, 10), 1));
    field.arrange(|world| world.teleport(behind, at(11, 10)));
    field.step(5);
    field.order(&[wagon], Order::Attack(behind)).unwrap();
    field.wait(1);
    assert_eq!(field.wounds(behind), 0);
    field.until(2, |field| field.wounds(behind) > 0);
}

#[test]
fn an_invisible_unit_is_seen_and_attacked_only_near_a_detector() {
    let mut field = Field::with(
        "[unit.ghost]\nhealth = 1000\nflags = 'invisible'\n[unit.owl]\nextends = 'bird'\ndetection = 5",
    );
    let (ghost, soldier) =
        (field.spawn(BLUE, "ghost", 12, 10), field.spawn(RED, "soldier", 10, 10));
    let owl = field.spawn(RED, "owl", 20, 10);
    field.wait(2);
    assert!(field.view(RED).unit(ghost).is_none() && field.wounds(ghost) == 0);
    assert_eq!(field.order(&[soldier], Order::Attack(ghost)), Err(Refusal::NotVisible));
    field.order(&[owl], Order::Move(at(15, 10))).unwrap();
    field.until(4, |field| field.wounds(ghost) > 0);
    field.kill(owl);
    field.wait(1);
    assert!(field.view(RED).unit(ghost).is_none() && field.unit(soldier).foe().is_none());
}

#[test]
fn a_garrison_is_hidden_and_safe_works_the_guns_and_outlives_its_building() {
    let mut field = Field::with(
        "[unit.burrow]\nfootprint = 2\nattack = { damage = 1, range = 8 }\n\
         transport = { capacity = 2, tags = 'worker', crewed = true, per_passenger.add.damage = 4 }",
    );
    let (burrow, enemy) = (field.spawn(RED, "burrow", 10, 10), field.target(16, 10));
    let workers = [8, 10, 12].map(|y| field.spawn(RED, "worker", 6, y));
    let soldier = field.spawn(RED, "soldier", 2, 40);
    assert_eq!(field.order(&[soldier], Order::Board(burrow)), Err(Refusal::Unable));
    field.wait(2);
    assert_eq!(field.wounds(enemy), 0);
    field.order(&workers, Order::Board(burrow)).unwrap();
    field.wait(4);
    let inside: Vec<_> = field.unit(burrow).passengers().map(|it| it.id()).collect();
    assert_eq!((inside.len(), field.refusals().last()), (2, Some(&Refusal::NoRoom)));
    assert!(!when!(field, Event::Hit { damage: 9, .. }).is_empty());
    assert!(inside.iter().all(|&it| field.view(BLUE).unit(it).is_none()));
    assert_eq!(field.view(BLUE).unit(burrow).unwrap().passengers().count(), 0);
    field.kill(burrow);
    field.step(2);
    assert!(inside.iter().all(|&it| field.unit(it).carrier().is_none()));
}

#[test]
fn a_ship_fetches_its_passengers_from_the_shore_and_lands_them_on_the_other() {
    let mut field = strait(FERRY);
    let ferry = field.spawn(RED, "ferry", 30, 20);
    let soldiers = [10, 12].map(|y| field.spawn(RED, "soldier", 10, y));
    field.order(&soldiers, Order::Board(ferry)).unwrap();
    field.until(15, |field| field.unit(ferry).passengers().count() == 2);
    field.order(&[ferry], Order::Unload(at(50, 30))).unwrap();
    field.until(20, |field| soldiers.iter().all(|&it| field.is_near(it, at(50, 30), 2)));
    assert!(field.unit(ferry).position().x < Fx::from_int(40));
}

#[test]
fn passengers_drown_with_a_ship_that_sinks_far_from_land() {
    let mut field = strait(FERRY);
    let (ferry, soldier) = (field.spawn(RED, "ferry", 30, 20), field.spawn(RED, "soldier", 10, 10));
    field.arrange(|world| world.load(soldier, ferry)).unwrap();
    field.kill(ferry);
    field.step(2);
    assert!(!field.is_alive(soldier) && field.player(RED).supply_used() == 0);
}

#[test]
fn an_amphibian_crosses_water_that_stops_a_walker() {
    let mut field = strait("[unit.frog]\nspeed = 5\nmovement = 'amphibious'");
    let (frog, walker) = (field.spawn(RED, "frog", 10, 10), field.spawn(RED, "dummy", 10, 12));
    field.order(&[frog, walker], Order::Move(at(50, 10))).unwrap();
    field.wait(12);
    assert!(field.is_near(frog, at(50, 10), 2) && field.is_near(walker, at(19, 11), 3));
}

#[test]
fn a_shipyard_stands_by_water_and_launches_its_ships_into_it() {
    let mut field = strait(&format!(
        "{FERRY}\ntime = 1\n[unit.yard]\nfootprint = 2\ncoastal = true\ntrains = 'ferry'"
    ));
    field.spawn(RED, "dummy", 14, 14);
    field.step(5);
    let site = |x| field.view(RED).check_site(field.kind("yard"), Cell::new(x, 10)).err();
    assert_eq!((site(10), site(18)), (Some(Refusal::NotByWater), None));
    let building = field.spawn(RED, "yard", 18, 10);
    field.command(RED, tercio_rts::Command::Train { building, unit: field.kind("ferry") }).unwrap();
    field.wait(2);
    assert!(field.unit(field.all_of("ferry")[0]).position().x > Fx::from_int(20));
}

#[test]
fn nothing_that_befalls_an_invisible_unit_or_a_passenger_is_told_to_enemies() {
    let mut field = Field::with(
        "[unit.ghost]\nflags = 'invisible'\n[unit.cart]\ntransport.capacity = 1\nabilities = 'spell'\n\
         [ability.spell]\ntarget = 'ally'\nrank = { range = 9, effects = { do = 'stun', seconds = 1 } }",
    );
    let [cart, ghost, hero] =
        [("cart", 10), ("ghost", 13), ("hero", 8)].map(|(it, x)| field.spawn(RED, it, x, 10));
    field.spawn(BLUE, "bird", 12, 14);
    field.arrange(|world| world.load(hero, cart)).unwrap();
    field.wait(1);
    field
        .order(&[cart], Order::Cast(field.ability("spell"), tercio_rts::Target::Unit(ghost)))
        .unwrap();
    field.step(2);
    assert_eq!(when!(field, Event::Cast { at: place, .. } if place == at(10, 10)).len(), 1);
    field.log.clear();
    field.arrange(|world| [hero, ghost].map(|it| world.limit_life(it, Fx::ONE)));
    field.wait(2);
    let told = |seat| field.log.iter().filter(|(_, it)| field.view(seat).notices(it)).count();
    assert_eq!((told(RED), told(BLUE)), (field.log.len(), 0));
    assert_eq!(when!(field, Event::Died { .. }).len(), 2);
}

#[test]
fn an_empty_burrow_draws_no_fire_away_from_a_worker() {
    let mut field = Field::with(
        "[unit.burrow]\nfootprint = 1\nattack.range = 1\ntransport = { capacity = 1, crewed = true }",
    );
    let (burrow, worker) = (field.spawn(BLUE, "burrow", 14, 10), field.target(17, 10));
    field.spawn(RED, "archer", 10, 10);
    field.wait(3);
    assert!(field.wounds(burrow) == 0 && field.wounds(worker) > 0);
}
