//! Weapons, armour, and whom units choose to fight.

use tercio_nav::Rect;
use tercio_rts::{Event, Order, Refusal, Tile};

use crate::field::{BLUE, Field, RED, at, open, when};

/// The damage of one blow of a weapon on a unit with these keys.
fn blow(weapon: &str, victim: &str) -> i32 {
    let mut field = Field::with(&format!(
        "[unit.striker]\nattack = {{ {weapon} }}\n[unit.victim]\nhealth = 1000\n{victim}"
    ));
    field.spawn(RED, "striker", 10, 10);
    let victim = field.spawn(BLUE, "victim", 11, 10);
    field.step(10);
    field.wounds(victim)
}

#[test]
fn attack_and_armour_types_scale_damage() {
    let pierce = "damage = 100, damage_type = 'pierce'";
    assert_eq!(blow(pierce, "armour_type = 'light'"), 200);
    assert_eq!(blow(pierce, "armour_type = 'heavy'"), 50);
    assert_eq!(blow(pierce, ""), 100);
}

#[test]
fn armour_lessens_damage_but_never_to_nothing() {
    assert_eq!(blow("damage = 160", "armour = 10"), 100);
    assert_eq!(blow("damage = 100", "armour = -5"), 130);
    assert_eq!(blow("damage = 100", "armour = -500"), 200);
    assert_eq!(blow("damage = 1", "armour = 30000"), 1);
    assert_eq!(blow("damage = 100", "invulnerable = true"), 0);
}

#[test]
fn crits_multiply_and_misses_do_nothing() {
    assert_eq!(blow("damage = 100, crit_chance = 1, crit_multiplier = 2.5", ""), 250);
    assert_eq!(blow("damage = 100, miss_chance = 1", ""), 0);
    assert_eq!(blow("damage = 100", "evasion = 1"), 0);
}

const SLOW: &str =
    "[unit.slow]\nspeed = 5\nattack = { damage = [3, 5], cooldown = 2, wind_up = 0.5 }";

#[test]
fn blows_land_after_the_wind_up_and_a_cooldown_apart() {
    let mut field = Field::with(SLOW);
    let (slow, victim) = (field.spawn(RED, "slow", 10, 10), field.target(11, 10));
    field.order(&[slow], Order::Attack(victim)).unwrap();
    assert!(field.unit(slow).is_winding_up());
    field.wait(6);
    assert_eq!(when!(field, Event::Hit { damage: 3..=5, .. }), [10, 50, 90]);
}

#[test]
fn repeating_an_attack_order_neither_hastens_nor_delays_blows() {
    let mut field = Field::with(SLOW);
    let (slow, victim) = (field.spawn(RED, "slow", 10, 10), field.target(11, 10));
    (0..120).for_each(|_| field.order(&[slow], Order::Attack(victim)).unwrap());
    assert_eq!(when!(field, Event::Hit { .. }), [10, 50, 90]);
}

#[test]
fn walking_away_during_the_wind_up_cancels_the_blow() {
    let mut field = Field::with(SLOW);
    let (slow, victim) = (field.spawn(RED, "slow", 10, 10), field.target(11, 10));
    field.order(&[slow], Order::Attack(victim)).unwrap();
    field.step(5);
    field.order(&[slow], Order::Move(at(10, 40))).unwrap();
    field.wait(3);
    assert_eq!(field.wounds(victim), 0);
}

#[test]
fn two_equals_kill_each_other_in_one_tick() {
    let mut field = Field::new();
    field.spawn(RED, "soldier", 10, 10);
    field.spawn(BLUE, "soldier", 11, 10);
    field.wait(12);
    let deaths = when!(field, Event::Died { killer: Some(_), .. });
    assert!(deaths.len() == 2 && deaths[0] == deaths[1], "{deaths:?}");
}

#[test]
fn a_projectile_takes_time_and_only_a_homing_one_catches_a_runner() {
    for (homing, wounds) in [(true, 10), (false, 0)] {
        let mut field = Field::with(&format!(
            "[unit.gun]\nattack = {{ range = 9, cooldown = 9, projectile_speed = 8, homing = {homing} }}"
        ));
        field.spawn(RED, "gun", 10, 10);
        let runner = field.spawn(BLUE, "dummy", 18, 10);
        field.step(1);
        field.order(&[runner], Order::Move(at(18, 40))).unwrap();
        field.step(15);
        assert_eq!((field.all().projectiles().count(), field.wounds(runner)), (1, 0));
        field.step(10);
        assert_eq!((field.all().projectiles().count(), field.wounds(runner)), (0, wounds));
    }
}

#[test]
fn splash_hits_those_near_for_a_share_and_friends_only_with_friendly_fire() {
    for (friendly_fire, on_friend) in [(false, 0), (true, 50)] {
        let mut field = Field::with(&format!(
            "[unit.gun]\nattack = {{ damage = 100, range = 9, splash = 2, friendly_fire = {friendly_fire} }}"
        ));
        let gun = field.spawn(RED, "gun", 10, 10);
        let [target, near, far] = [10, 12, 14].map(|y| field.spawn(BLUE, "dummy", 18, y));
        let (friend, bird) = (field.spawn(RED, "dummy", 18, 8), field.spawn(BLUE, "bird", 19, 10));
        field.order(&[gun], Order::Attack(target)).unwrap();
        let wounds = [target, near, far, friend, bird].map(|unit| field.wounds(unit));
        assert_eq!(wounds, [100, 50, 0, on_friend, 0]);
    }
}

#[test]
fn health_regenerates_at_fractional_rates_up_to_full() {
    let mut field = Field::with("[unit.troll]\nregeneration = 2.5");
    let troll = field.spawn(RED, "troll", 10, 10);
    field.hurt(troll, 50);
    field.wait(10);
    assert_eq!(field.wounds(troll), 25);
    field.wait(20);
    assert_eq!(field.wounds(troll), 0);
}

#[test]
fn flyers_cross_cliffs_and_only_some_weapons_reach_them() {
    let mut field = Field::on(open().with_tiles(Rect::new(20, 0, 3, 48), Tile::Cliff), "");
    let (bird, soldier) = (field.spawn(BLUE, "bird", 5, 10), field.spawn(RED, "soldier", 31, 10));
    field.order(&[bird], Order::Move(at(30, 10))).unwrap();
    field.wait(7);
    assert_eq!(field.order(&[soldier], Order::Attack(bird)), Err(Refusal::WrongTarget));
    assert_eq!(field.wounds(bird), 0);
    field.spawn(RED, "archer", 36, 10);
    field.until(2, |field| field.wounds(bird) > 0);
}

#[test]
fn units_pick_a_fighter_before_a_nearer_worker_or_building() {
    let mut field = Field::new();
    let archer = field.spawn(RED, "archer", 10, 10);
    let farm = field.spawn(BLUE, "farm", 13, 10);
    let (worker, soldier) =
        (field.spawn(BLUE, "worker", 10, 15), field.spawn(BLUE, "soldier", 2, 10));
    for target in [soldier, worker, farm] {
        field.until(2, |field| field.unit(archer).foe() == Some(target));
        field.kill(target);
    }
}

#[test]
fn an_idle_unit_strikes_back_at_a_distant_attacker_and_its_neighbours_help() {
    let mut field = Field::new();
    let (victim, friend) =
        (field.spawn(RED, "soldier", 10, 10), field.spawn(RED, "soldier", 6, 10));
    let (stranger, archer) =
        (field.spawn(RED, "soldier", 10, 30), field.spawn(BLUE, "archer", 19, 10));
    field.until(2, |field| field.wounds(victim) > 0);
    let foes = [victim, friend, stranger].map(|unit| field.unit(unit).foe());
    assert_eq!(foes, [Some(archer), Some(archer), None]);
    field.until(10, |field| !field.is_alive(archer));
}

#[test]
fn a_worker_fights_only_when_told() {
    let mut field = Field::new();
    let (worker, soldier) =
        (field.spawn(RED, "worker", 10, 10), field.spawn(BLUE, "soldier", 11, 10));
    field.wait(3);
    assert_eq!(field.wounds(soldier), 0);
    for order in [Order::Attack(soldier), Order::AttackMove(at(5, 10))] {
        let before = field.wounds(soldier);
        field.order(&[worker], order).unwrap();
        field.until(2, |field| field.wounds(soldier) > before);
    }
}

#[test]
fn an_idle_unit_chases_as_far_as_its_leash_and_goes_back() {
    let mut field = Field::with("[game]\nleash = 10\n[unit.lure]\nhealth = 1000\nspeed = 4");
    let (guard, lure) = (field.spawn(RED, "soldier", 10, 10), field.spawn(BLUE, "lure", 14, 10));
    field.order(&[lure], Order::Move(at(60, 10))).unwrap();
    field.until(10, |field| !field.is_near(guard, at(10, 10), 9));
    field.until(10, |field| {
        assert!(field.is_near(guard, at(10, 10), 13));
        field.unit(guard).is_idle()
    });
    assert!(field.is_near(guard, at(10, 10), 1));
}

#[test]
fn a_large_unit_strikes_from_its_edge() {
    let mut field = Field::with("[unit.giant]\nradius = 2\nattack = {}");
    field.spawn(RED, "giant", 10, 10);
    let (touching, clear) =
        (field.spawn(BLUE, "dummy", 13, 10), field.spawn(BLUE, "dummy", 10, 15));
    field.hurt(touching, 990);
    field.wait(3);
    assert!(!field.is_alive(touching));
    assert_eq!(field.wounds(clear), 0);
}
