//! Casting, and each effect.

use tercio_core::Fx;
use tercio_rts::{Command, Event, Order, Refusal, Target, UnitId};

use crate::field::{BLUE, Field, RED, at, when};

fn hero_who_knows(name: &str) -> (Field, UnitId) {
    let mut field = Field::new();
    let hero = field.spawn(RED, "hero", 10, 10);
    field.command(RED, Command::Learn { hero, ability: field.ability(name) }).unwrap();
    (field, hero)
}

/// A mage whose `spell` has this target and effect, a range of 8, and no cost.
fn mage(target: &str, effect: &str) -> (Field, UnitId) {
    let mut field = Field::with(&format!(
        "[unit.mage]\nspeed = 5\nabilities = 'spell'
         [ability.spell]\ntarget = '{target}'\nrank = {{ range = 8, effects = {{ {effect} }} }}"
    ));
    let mage = field.spawn(RED, "mage", 10, 10);
    (field, mage)
}

fn cast(field: &mut Field, caster: UnitId, name: &str, target: Target) -> Result<(), Refusal> {
    field.order(&[caster], Order::Cast(field.ability(name), target))
}

#[test]
fn a_caster_walks_into_range_pays_mana_and_waits_out_the_cooldown() {
    let (mut field, hero) = hero_who_knows("bolt");
    let enemy = field.target(21, 10);
    cast(&mut field, hero, "bolt", Target::Unit(enemy)).unwrap();
    field.until(3, |field| field.wounds(enemy) == 30);
    assert!(field.is_near(hero, at(14, 10), 1));
    assert_eq!(field.unit(hero).mana(), 60);
    assert_eq!(cast(&mut field, hero, "bolt", Target::Unit(enemy)), Err(Refusal::NotReady));
    field.wait(5);
    cast(&mut field, hero, "bolt", Target::Unit(enemy)).unwrap();
    field.wait(6);
    assert_eq!(cast(&mut field, hero, "bolt", Target::Unit(enemy)), Err(Refusal::NotEnoughMana));
    assert_eq!(when!(field, Event::Cast { .. }).len(), 2);
}

#[test]
fn mana_regenerates() {
    let mut field = Field::with(
        "[unit.mage]\nmana = 10\nmana_regeneration = 2\nabilities = 'spell'
         [ability.spell]\ntarget = 'caster'\nrank.mana = 10",
    );
    let mage = field.spawn(RED, "mage", 10, 10);
    cast(&mut field, mage, "spell", Target::None).unwrap();
    field.wait(3);
    assert_eq!(field.unit(mage).mana(), 6);
    field.wait(9);
    assert_eq!(field.unit(mage).mana(), 10);
}

#[test]
fn a_cast_needs_the_right_sort_of_target() {
    let (mut field, hero) = hero_who_knows("bolt");
    let (friend, farm) = (field.spawn(RED, "dummy", 12, 10), field.spawn(BLUE, "farm", 14, 14));
    for target in
        [Target::None, Target::Point(at(12, 12)), Target::Unit(friend), Target::Unit(farm)]
    {
        assert_eq!(cast(&mut field, hero, "bolt", target), Err(Refusal::WrongTarget));
    }
}

#[test]
fn a_stun_halts_a_unit_which_then_takes_up_its_order_again() {
    let (mut field, hero) = hero_who_knows("bolt");
    let enemy = field.spawn(BLUE, "dummy", 14, 10);
    field.order(&[enemy], Order::Move(at(40, 10))).unwrap();
    cast(&mut field, hero, "bolt", Target::Unit(enemy)).unwrap();
    field.step(1);
    let halted = field.unit(enemy).position();
    field.step(37);
    assert!(field.unit(enemy).is_stunned() && field.unit(enemy).position() == halted);
    field.reaches(enemy, at(40, 10));
}

#[test]
fn a_stunned_unit_neither_strikes_nor_casts() {
    let (mut field, mage) = mage("point", "do = 'stun', seconds = 3, radius = 4");
    let (soldier, hero) = (field.spawn(BLUE, "soldier", 11, 10), field.spawn(BLUE, "hero", 13, 10));
    field.command(BLUE, Command::Learn { hero, ability: field.ability("haste") }).unwrap();
    cast(&mut field, mage, "spell", Target::Unit(soldier)).unwrap();
    cast(&mut field, hero, "haste", Target::None).unwrap();
    let before = field.wounds(mage);
    field.step(55);
    assert_eq!((field.wounds(mage), field.unit(hero).buffs().count()), (before, 0));
    field.step(10);
    assert_eq!((field.wounds(mage), field.unit(hero).buffs().count()), (before + 10, 1));
}

#[test]
fn a_heal_stops_at_full_health() {
    let (mut field, mage) = mage("ally", "do = 'heal', amount = 60");
    let friend = field.spawn(RED, "dummy", 14, 10);
    field.hurt(friend, 100);
    for wounds in [40, 0] {
        cast(&mut field, mage, "spell", Target::Unit(friend)).unwrap();
        assert_eq!(field.wounds(friend), wounds);
    }
}

#[test]
fn an_effect_with_a_radius_acts_on_whom_it_names() {
    for (affects, expected) in [("", [25, 0, 0]), (", affects = 'everyone'", [25, 25, 0])] {
        let (mut field, mage) =
            mage("point", &format!("do = 'damage', amount = 25, radius = 2{affects}"));
        let units =
            [(BLUE, 11), (RED, 9), (BLUE, 14)].map(|(seat, y)| field.spawn(seat, "dummy", 16, y));
        cast(&mut field, mage, "spell", Target::Point(at(16, 10))).unwrap();
        assert_eq!(units.map(|unit| field.wounds(unit)), expected);
    }
}

#[test]
fn a_modifier_renews_instead_of_stacking_and_then_ends() {
    let (mut field, hero) = hero_who_knows("haste");
    let pace = field.unit(hero).stats().pace;
    for _ in 0..2 {
        cast(&mut field, hero, "haste", Target::None).unwrap();
        field.wait(2);
        assert_eq!(field.unit(hero).stats().pace, pace * 2);
    }
    field.wait(1);
    assert_eq!((field.unit(hero).stats().pace, field.unit(hero).buffs().count()), (pace, 0));
}

#[test]
fn a_unit_that_is_rooted_for_a_while_keeps_its_order() {
    let (mut field, mage) =
        mage("ally", "do = 'modifier', seconds = 2, percent = { speed = -100 }");
    let (follower, leader) = (field.spawn(RED, "dummy", 12, 12), field.spawn(RED, "dummy", 40, 12));
    field.order(&[follower], Order::Follow(leader)).unwrap();
    cast(&mut field, mage, "spell", Target::Unit(follower)).unwrap();
    field.step(35);
    assert!(field.is_near(follower, at(12, 12), 1));
    field.until(10, |field| field.is_near(follower, at(40, 12), 3));
}

#[test]
fn a_unit_that_is_rooted_for_a_while_keeps_its_ordered_attack() {
    let (mut field, mage) =
        mage("ally", "do = 'modifier', seconds = 2, percent = { speed = -100 }");
    let (soldier, target) =
        (field.spawn(RED, "soldier", 12, 12), field.spawn(BLUE, "dummy", 22, 12));
    field.order(&[soldier], Order::Attack(target)).unwrap();
    cast(&mut field, mage, "spell", Target::Unit(soldier)).unwrap();
    field.step(35);
    assert!(field.is_near(soldier, at(12, 12), 1));
    field.until(10, |field| field.wounds(target) > 0);
}

#[test]
fn an_aura_covers_friends_nearby_once_and_fades_when_they_leave() {
    let (mut field, hero) = hero_who_knows("banner");
    let second = field.spawn(RED, "hero", 10, 12);
    field.command(RED, Command::Learn { hero: second, ability: field.ability("banner") }).unwrap();
    let [near, far, enemy] =
        [(RED, 13), (RED, 20), (BLUE, 8)].map(|(seat, x)| field.spawn(seat, "dummy", x, 10));
    let armour =
        |field: &Field| [hero, near, far, enemy].map(|unit| field.unit(unit).stats().armour);
    field.wait(1);
    for _ in 0..50 {
        assert_eq!(armour(&field), [3, 3, 0, 0].map(Fx::from_int));
        field.step(1);
    }
    field.order(&[near], Order::Move(at(13, 40))).unwrap();
    field.wait(4);
    assert_eq!(armour(&field), [3, 0, 0, 0].map(Fx::from_int));
}

#[test]
fn summoned_units_serve_their_caller_and_vanish_on_time() {
    let (mut field, hero) = hero_who_knows("wolves");
    cast(&mut field, hero, "wolves", Target::Point(at(14, 10))).unwrap();
    let wolves = field.all_of("soldier");
    assert_eq!(wolves.len(), 2);
    assert!(
        wolves
            .iter()
            .all(|&it| field.unit(it).owner() == RED.into() && field.is_near(it, at(14, 10), 2))
    );
    field.wait(5);
    assert_eq!(when!(field, Event::Died { killer: None, .. }), [81, 81]);
}
