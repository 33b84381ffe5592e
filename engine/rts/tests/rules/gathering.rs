//! Gold and lumber.

use tercio_nav::{Cell, Rect};
use tercio_rts::{Event, MapObject, Order, Refusal, Resource, Tile, UnitId};

use crate::field::{Field, RED, at, open, when};

/// A hall, a worker, and a mine that holds `gold`.
fn diggings(gold: u32) -> (Field, UnitId, UnitId) {
    let mine = MapObject::new(MapObject::MINE, Cell::new(20, 10)).with_property("gold", gold);
    let mut field = Field::on(open().with_object(mine), "");
    field.spawn(RED, "hall", 10, 10);
    let (worker, mine) = (field.spawn(RED, "worker", 14, 10), field.all_of("mine")[0]);
    (field, worker, mine)
}

#[test]
fn a_worker_empties_a_mine_to_the_last_coin_and_it_falls() {
    let (mut field, worker, mine) = diggings(35);
    field.order(&[worker], Order::Mine(mine)).unwrap();
    field.until(5, |field| field.unit(worker).carried(Resource::Gold) == 10);
    assert_eq!((field.unit(mine).gold_left(), field.purse(RED)), (Some(25), (0, 0)));
    field.until(30, |field| field.unit(worker).is_idle());
    assert_eq!((field.purse(RED), field.is_alive(mine)), ((35, 0), false));
    assert_eq!(when!(field, Event::Delivered { resource: Resource::Gold, .. }).len(), 4);
}

#[test]
fn one_worker_digs_at_a_time_and_a_crowd_keeps_the_mine_busy() {
    let (mut field, _, mine) = diggings(10_000);
    (6..14).for_each(|y| _ = field.spawn(RED, "worker", 15, y));
    field.order(&field.all_of("worker"), Order::Mine(mine)).unwrap();
    field.wait(60);
    assert!((500..=600).contains(&field.purse(RED).0), "{:?}", field.purse(RED));
}

#[test]
fn a_queued_order_starts_after_the_next_delivery() {
    let (mut field, worker, mine) = diggings(1000);
    field.order(&[worker], Order::Mine(mine)).unwrap();
    field.queue(&[worker], Order::Move(at(10, 30))).unwrap();
    field.reaches(worker, at(10, 30));
    assert_eq!(field.purse(RED), (10, 0));
}

#[test]
fn a_load_is_kept_until_delivered_and_lost_with_its_carrier() {
    let (mut field, worker, mine) = diggings(1000);
    assert_eq!(field.order(&[worker], Order::Deliver), Err(Refusal::Unable));
    field.order(&[worker], Order::Mine(mine)).unwrap();
    field.until(5, |field| field.unit(worker).carried(Resource::Gold) > 0);
    field.order(&[worker], Order::Move(at(20, 30))).unwrap();
    field.queue(&[worker], Order::Deliver).unwrap();
    field.until(20, |field| field.purse(RED) == (10, 0));
    field.order(&[worker], Order::Mine(mine)).unwrap();
    field.until(5, |field| field.unit(worker).carried(Resource::Gold) > 0);
    field.kill(worker);
    assert_eq!((field.purse(RED), field.player(RED).tally().gold_dropped), ((10, 0), 10));
}

#[test]
fn with_no_drop_off_a_worker_stops_and_says_why() {
    let (mut field, worker, mine) = diggings(1000);
    field.order(&[worker], Order::Mine(mine)).unwrap();
    field.until(5, |field| field.unit(worker).carried(Resource::Gold) > 0);
    field.spawn(RED, "mill", 20, 20);
    field.kill(field.all_of("hall")[0]);
    field.until(2, |field| field.unit(worker).is_idle());
    assert_eq!(field.refusals(), [Refusal::NoDropOff]);
}

#[test]
fn only_workers_gather_and_only_from_mines_and_trees() {
    let (mut field, worker, mine) = diggings(1000);
    let soldier = field.spawn(RED, "soldier", 14, 14);
    assert_eq!(field.order(&[soldier], Order::Mine(mine)), Err(Refusal::Unable));
    assert_eq!(field.order(&[worker], Order::Mine(soldier)), Err(Refusal::WrongTarget));
    assert_eq!(field.order(&[worker], Order::Chop(Cell::new(5, 5))), Err(Refusal::WrongTarget));
}

#[test]
fn lumber_goes_to_the_nearest_drop_off_and_a_grove_is_felled_tree_by_tree() {
    let grove = Rect::new(40, 10, 2, 2);
    let mut field = Field::on(open().with_tiles(grove, Tile::Tree), "");
    field.spawn(RED, "hall", 5, 10);
    let worker = field.spawn(RED, "worker", 37, 10);
    field.spawn(RED, "mill", 35, 10);
    field.order(&[worker], Order::Chop(Cell::new(41, 11))).unwrap();
    field.until(90, |field| {
        assert!(field.is_near(worker, at(40, 10), 8));
        field.unit(worker).is_idle()
    });
    assert_eq!((field.purse(RED), when!(field, Event::Felled { .. }).len()), ((0, 400), 4));
    assert!(grove.cells().all(|cell| !field.view(RED).is_tree(cell)));
}

#[test]
fn felling_a_tree_opens_the_way_and_the_view() {
    let wall = open().with_tiles(Rect::new(20, 0, 1, 48), Tile::Cliff);
    let mut field = Field::on(wall.with_tiles(Rect::new(20, 10, 1, 1), Tile::Tree), "");
    field.spawn(RED, "hall", 14, 10);
    let worker = field.spawn(RED, "worker", 18, 10);
    assert!(!field.view(RED).is_visible(Cell::new(23, 10)));
    field.order(&[worker], Order::Chop(Cell::new(20, 10))).unwrap();
    field.until(30, |field| field.unit(worker).is_idle());
    assert!(field.view(RED).is_visible(Cell::new(23, 10)));
    field.order(&[worker], Order::Move(at(30, 10))).unwrap();
    field.reaches(worker, at(30, 10));
}
