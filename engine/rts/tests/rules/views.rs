//! What a client reads to draw and to take input.

use tercio_core::{Fx, SeatId};
use tercio_nav::{Cell, Rect};
use tercio_rts::{Command, Event, Order, Tile, UnitType};

use crate::field::{BLUE, Field, RED, at, open};

#[test]
fn a_unit_has_a_previous_position_to_draw_from() {
    let mut field = Field::new();
    let (walker, stander) = (field.spawn(RED, "dummy", 10, 10), field.spawn(RED, "dummy", 10, 20));
    field.order(&[walker], Order::Move(at(14, 12))).unwrap();
    for _ in 0..40 {
        let before = field.unit(walker).position();
        field.step(1);
        assert_eq!(field.unit(walker).previous_position(), before);
        assert_eq!(field.unit(stander).previous_position(), at(10, 20));
    }
    assert!(field.is_near(walker, at(14, 12), 1));
}

#[test]
fn a_projectile_flies_smoothly_toward_its_target() {
    let mut field = Field::new();
    field.spawn(RED, "archer", 10, 10);
    field.spawn(BLUE, "dummy", 18, 10);
    let mut before = at(10, 10);
    for _ in 0..15 {
        field.step(1);
        let arrow = field.view(BLUE).projectiles().next().unwrap();
        assert!(arrow.previous_position == before && arrow.position.x > before.x);
        before = arrow.position;
    }
}

#[test]
fn a_click_picks_a_unit_before_a_building_and_nothing_in_fog() {
    let mut field = Field::new();
    let (hall, bird) = (field.spawn(RED, "hall", 10, 10), field.spawn(RED, "bird", 11, 11));
    field.spawn(BLUE, "dummy", 50, 10);
    let pick = |x, y| field.view(RED).pick(at(x, y), Fx::ratio(1, 4)).map(|unit| unit.id());
    assert_eq!(
        [pick(11, 11), pick(8, 8), pick(14, 10), pick(50, 10)],
        [Some(bird), Some(hall), None, None]
    );
}

#[test]
fn a_path_preview_goes_round_walls_for_walkers_only() {
    let field = Field::on(open().with_tiles(Rect::new(20, 0, 2, 30), Tile::Cliff), "");
    let preview = |kind| field.view(RED).path_preview(kind, at(10, 10), at(30, 10));
    let walk = preview(field.kind("dummy"));
    assert!(walk.iter().any(|turn| Cell::of(*turn).y >= 30) && walk.last() == Some(&at(30, 10)));
    assert_eq!(preview(field.kind("bird")), [at(30, 10)]);
    assert_eq!((preview(field.kind("hall")), preview(UnitType(999))), (vec![], vec![]));
}

#[test]
fn an_enemys_orders_queues_and_purse_are_private() {
    let mut field = Field::new();
    field.spawn(RED, "dummy", 10, 10);
    let (building, walker) =
        (field.spawn(BLUE, "hall", 15, 15), field.spawn(BLUE, "dummy", 12, 10));
    field.grant(BLUE, 100, 100);
    field.command(BLUE, Command::Train { building, unit: field.kind("soldier") }).unwrap();
    field.order(&[walker], Order::Move(at(12, 2))).unwrap();
    for (seat, known) in [(BLUE, true), (RED, false)] {
        let view = field.view(seat);
        assert_eq!(view.unit(walker).unwrap().order().is_some(), known);
        assert_eq!(!view.unit(building).unwrap().jobs().is_empty(), known);
        assert_eq!(view.player(BLUE).unwrap().gold() > 0, known);
    }
    assert_eq!(field.view(SeatId(9)).units().count(), 0);
}

#[test]
fn a_fight_is_reported_to_those_who_see_it() {
    let mut field = Field::with(
        "[unit.lucky]\nattack = { crit_chance = 1 }\n[unit.clumsy]\nhealth = 20\nattack = { miss_chance = 1 }",
    );
    let (lucky, clumsy) = (
        field.spawn(RED, "lucky", 10, 10),
        field.spawn(tercio_rts::Owner::Creeps, "clumsy", 11, 10),
    );
    field.step(1);
    let told = |wanted: &dyn Fn(Event) -> bool| field.when(wanted).len();
    assert_eq!(told(&|it| matches!(it, Event::Attacked { .. })), 2);
    assert_eq!(
        told(
            &|it| matches!(it, Event::Hit { target, damage: 20, critical: true, .. } if target == clumsy)
        ),
        1
    );
    assert_eq!(told(&|it| matches!(it, Event::Missed { target, .. } if target == lucky)), 1);
    assert_eq!(
        told(
            &|it| matches!(it, Event::Died { unit, killer, .. } if unit == clumsy && killer == Some(RED.into()))
        ),
        1
    );
    field.command(RED, Command::Custom(vec![1])).unwrap_err();
    assert!(
        field
            .log
            .iter()
            .all(|(_, event)| field.view(RED).notices(event) && !field.view(BLUE).notices(event))
    );
}
