//! High ground, gates, and day and night.

use tercio_core::Fx;
use tercio_nav::Rect;
use tercio_rts::{Event, Order, Refusal, Target, Tile, TimeOfDay};

use crate::field::{BLUE, Field, RED, at, open, when};

#[test]
fn shots_at_higher_ground_can_miss_and_those_from_it_do_not() {
    let hill = open().with_level(Rect::new(20, 0, 44, 48), 1);
    let mut field = Field::on(hill, "[game]\nuphill_miss = 1");
    let (low, high) = (field.spawn(RED, "archer", 16, 10), field.spawn(BLUE, "archer", 22, 10));
    field.spawn(RED, "bird", 16, 20);
    field.wait(4);
    assert!(field.wounds(low) > 0 && field.wounds(high) == 0);
    assert!(!when!(field, Event::Missed { attacker, .. } if attacker == low).is_empty());
}

#[test]
fn a_gate_lets_a_waiting_unit_through_once_it_is_open() {
    let wall = open().with_tiles(Rect::new(19, 0, 3, 48), Tile::Cliff);
    let mut field = Field::on(
        wall.with_tiles(Rect::new(19, 9, 3, 3), Tile::Ground),
        "[unit.gate]\nfootprint = 3\nabilities = 'open'\n\
         [unit.gateway]\nfootprint = 3\npassable = true\nabilities = 'shut'\n\
         [ability.open]\ntarget = 'caster'\nrank.effects = { do = 'morph', unit = 'gateway' }\n\
         [ability.shut]\ntarget = 'caster'\nrank.effects = { do = 'morph', unit = 'gate' }",
    );
    let (gate, walker) = (field.spawn(RED, "gate", 20, 10), field.spawn(RED, "dummy", 10, 10));
    for (goal, side) in [(30, 17), (10, 23)] {
        field.order(&[walker], Order::Move(at(goal, 10))).unwrap();
        field.wait(5);
        assert!(field.is_near(walker, at(side, 10), 2));
        field.order(&[gate], Order::Cast(field.ability("open"), Target::None)).unwrap();
        field.reaches(walker, at(goal, 10));
        field.order(&[gate], Order::Cast(field.ability("shut"), Target::None)).unwrap();
    }
}

#[test]
fn night_changes_stats_and_lets_some_abilities_work() {
    let mut field = Field::with(
        "[game]\nday = 4\nnight = 2\nat_night.percent.sight = -50\n\
         [unit.bat]\nextends = 'bird'\nat_night.add.speed = 5\nabilities = 'feed'\n\
         [ability.feed]\nextends = 'haste'\nrank = { during = 'night', effects = { do = 'grant', amount = 9 } }",
    );
    let (bat, feed) =
        (field.spawn(RED, "bat", 10, 10), Order::Cast(field.ability("feed"), Target::None));
    let enemy = field.target(19, 10);
    let state = |field: &Field| {
        let view = field.view(RED);
        (view.time_of_day(), field.unit(bat).stats().pace * 20, view.unit(enemy).is_some())
    };
    assert_eq!(field.order(&[bat], feed), Err(Refusal::WrongTime));
    field.wait(5);
    assert_eq!(state(&field), (TimeOfDay::Night, Fx::from_int(10), false));
    field.order(&[bat], feed).unwrap();
    field.wait(2);
    assert_eq!((state(&field), field.purse(RED).0), ((TimeOfDay::Day, Fx::from_int(5), true), 9));
    assert_eq!(when!(field, Event::TimeChanged { .. }).len(), 2);
}
