//! Putting up buildings.

use tercio_core::Fx;
use tercio_nav::{Cell, Rect};
use tercio_rts::{Command, Event, Order, Refusal, Target, Tile, UnitId};

use crate::field::{BLUE, Field, RED, at, open, when};

const SITE: Cell = Cell::new(20, 10);

/// A worker whose owner can pay for one farm, on its way to build it.
fn builder() -> (Field, UnitId) {
    let mut field = Field::on(open().with_tiles(Rect::new(10, 20, 1, 1), Tile::Water), "");
    field.grant(RED, 100, 20);
    let worker = field.spawn(RED, "worker", 10, 10);
    field.order(&[worker], Order::Build(field.kind("farm"), SITE)).unwrap();
    (field, worker)
}

fn foundation(field: &mut Field) -> UnitId {
    field.until(5, |field| !field.all_of("farm").is_empty());
    field.all_of("farm")[0]
}

#[test]
fn a_building_is_paid_for_at_the_site_grows_and_then_gives_supply() {
    let (mut field, worker) = builder();
    assert_eq!(field.purse(RED), (100, 20));
    let farm = foundation(&mut field);
    assert_eq!((field.purse(RED), field.unit(farm).health()), ((0, 0), 10));
    assert_eq!(field.unit(farm).footprint(), Some(Rect::new(19, 9, 2, 2)));
    assert_eq!(field.player(RED).supply_limit(), 0);
    field.wait(6);
    assert_eq!((field.wounds(farm), field.unit(farm).construction()), (0, None));
    assert_eq!(field.player(RED).supply_limit(), 5);
    let took = when!(field, Event::Built { .. })[0] - when!(field, Event::Placed { .. })[0];
    assert!((100..=102).contains(&took) && field.unit(worker).is_idle(), "{took}");
}

#[test]
fn work_stops_when_the_worker_leaves_and_two_work_no_faster_than_one() {
    let (mut field, worker) = builder();
    let farm = foundation(&mut field);
    field.step(45);
    field.order(&[worker], Order::Move(at(10, 10))).unwrap();
    field.wait(10);
    assert_eq!(field.unit(farm).construction().map(|share| (share * 10).round()), Some(4));
    let others = [field.spawn(RED, "worker", 21, 9), field.spawn(RED, "worker", 21, 10)];
    field.order(&others, Order::Construct(farm)).unwrap();
    field.step(55);
    assert!(field.unit(farm).construction().is_some_and(|share| share > Fx::HALF));
    field.step(15);
    assert_eq!(field.unit(farm).construction(), None);
}

#[test]
fn a_worker_rallied_to_an_unfinished_building_finishes_it() {
    let (mut field, worker) = builder();
    let (farm, building) = (foundation(&mut field), field.spawn(RED, "hall", 10, 5));
    field.kill(worker);
    field.grant(RED, 20, 0);
    field.command(RED, Command::Rally { building, target: Target::Unit(farm) }).unwrap();
    field.command(RED, Command::Train { building, unit: field.kind("worker") }).unwrap();
    field.until(10, |field| field.unit(farm).construction().is_none());
}

#[test]
fn cancelling_refunds_three_quarters_once_and_frees_the_site() {
    let (mut field, _) = builder();
    let building = foundation(&mut field);
    field.scene.command(RED, Command::CancelConstruction { building });
    let again = field.command(RED, Command::CancelConstruction { building });
    assert_eq!((again, field.purse(RED)), (Err(Refusal::WrongTarget), (75, 15)));
    assert!(field.view(RED).check_site(field.kind("farm"), SITE).is_ok());
}

#[test]
fn a_site_must_be_bare_ground_on_the_map() {
    let (mut field, worker) = builder();
    field.spawn(RED, "hall", 30, 30);
    let farm = field.kind("farm");
    for cell in [(10, 20), (32, 30), (0, 5), (64, 5), (i32::MAX, i32::MIN)] {
        let cell = Cell::new(cell.0, cell.1);
        assert_eq!(field.view(RED).check_site(farm, cell), Err(Refusal::Blocked));
        assert_eq!(field.order(&[worker], Order::Build(farm, cell)), Err(Refusal::Blocked));
    }
    assert_eq!(
        field.order(&[worker], Order::Build(field.kind("hall"), SITE)),
        Err(Refusal::Unable)
    );
}

#[test]
fn friends_step_off_a_site_and_an_enemy_blocks_it() {
    let (mut field, _) = builder();
    let friend = field.spawn(RED, "dummy", 20, 10);
    let farm = foundation(&mut field);
    let stands = Cell::of(field.unit(friend).position());
    assert!(!field.unit(farm).footprint().unwrap().contains(stands));

    let (mut field, _) = builder();
    field.spawn(BLUE, "dummy", 20, 10);
    field.wait(5);
    assert_eq!((field.refusals(), field.purse(RED)), (vec![Refusal::Blocked], (100, 20)));
}

#[test]
fn gold_spent_while_the_worker_walks_stops_the_building() {
    let (mut field, _) = builder();
    field.arrange(|world| world.charge(RED, 1, 0)).unwrap();
    field.wait(5);
    assert_eq!((field.refusals(), field.all_of("farm")), (vec![Refusal::NotEnoughGold], vec![]));
}

#[test]
fn an_unseen_building_does_not_show_in_a_placement_check() {
    let (mut field, worker) = builder();
    let (farm, far) = (field.kind("farm"), Cell::new(50, 10));
    field.spawn(BLUE, "hall", far.x, far.y);
    assert_eq!(field.order(&[worker], Order::Build(farm, far)), Ok(()));
    field.until(20, |field| field.unit(worker).is_idle());
    assert_eq!(field.view(RED).check_site(farm, far), Err(Refusal::Blocked));
    assert_eq!((field.refusals(), field.purse(RED)), (vec![Refusal::Blocked], (100, 20)));
}
