//! Each order, and queues of them.

use tercio_nav::Rect;
use tercio_rts::{MAX_QUEUED_ORDERS, Order, Refusal, Tile};

use crate::field::{BLUE, Field, RED, at, open};

#[test]
fn a_move_ignores_enemies_and_ends_idle() {
    let mut field = Field::new();
    let (soldier, enemy) = (field.spawn(RED, "soldier", 5, 20), field.spawn(BLUE, "dummy", 15, 22));
    field.order(&[soldier], Order::Move(at(35, 20))).unwrap();
    field.wait(5);
    assert!(field.is_near(soldier, at(30, 20), 1), "it walks five cells a second");
    field.wait(2);
    assert!(field.is_near(soldier, at(35, 20), 1) && field.unit(soldier).is_idle());
    assert_eq!(field.wounds(enemy), 0);
}

#[test]
fn an_attack_move_fights_on_the_way_and_then_goes_on() {
    let mut field = Field::new();
    let (soldier, enemy) = (field.spawn(RED, "soldier", 5, 20), field.spawn(BLUE, "dummy", 15, 22));
    field.hurt(enemy, 970);
    field.order(&[soldier], Order::AttackMove(at(35, 20))).unwrap();
    field.reaches(soldier, at(35, 20));
    assert!(!field.is_alive(enemy));
}

#[test]
fn an_attack_chases_its_target_past_nearer_enemies() {
    let mut field = Field::new();
    let soldier = field.spawn(RED, "soldier", 5, 20);
    let (near, far) = (field.spawn(BLUE, "dummy", 7, 22), field.spawn(BLUE, "dummy", 15, 20));
    field.order(&[soldier], Order::Attack(far)).unwrap();
    field.until(5, |field| field.wounds(far) > 0);
    assert_eq!(field.wounds(near), 0);
}

#[test]
fn a_stop_ends_every_order() {
    let mut field = Field::new();
    let soldier = field.spawn(RED, "soldier", 5, 20);
    field.order(&[soldier], Order::Move(at(50, 20))).unwrap();
    field.queue(&[soldier], Order::Move(at(50, 40))).unwrap();
    field.wait(1);
    field.order(&[soldier], Order::Stop).unwrap();
    let stopped = field.unit(soldier).position();
    field.wait(2);
    assert_eq!((field.unit(soldier).position(), field.unit(soldier).order()), (stopped, None));
}

#[test]
fn a_unit_on_hold_fights_only_what_is_in_range() {
    let mut field = Field::new();
    let soldier = field.spawn(RED, "soldier", 10, 20);
    field.order(&[soldier], Order::Hold).unwrap();
    let (beside, beyond) = (field.target(11, 20), field.target(10, 23));
    field.hurt(beside, 980);
    field.wait(6);
    assert!(!field.is_alive(beside));
    assert_eq!((field.wounds(beyond), field.unit(soldier).position()), (0, at(10, 20)));
}

#[test]
fn a_follower_keeps_up_and_stops_when_its_leader_dies() {
    let mut field = Field::new();
    let (follower, leader) = (field.spawn(RED, "dummy", 5, 20), field.spawn(RED, "dummy", 12, 20));
    field.order(&[follower], Order::Follow(leader)).unwrap();
    for corner in [at(40, 20), at(40, 40)] {
        field.order(&[leader], Order::Move(corner)).unwrap();
        field.wait(9);
        assert!(field.is_near(follower, corner, 3));
    }
    field.kill(leader);
    field.until(1, |field| field.unit(follower).is_idle());
}

#[test]
fn a_patrol_goes_there_and_back_for_ever_and_fights() {
    let mut field = Field::new();
    let soldier = field.spawn(RED, "soldier", 5, 20);
    field.order(&[soldier], Order::Patrol(at(25, 20))).unwrap();
    let enemy = field.spawn(BLUE, "dummy", 15, 23);
    field.hurt(enemy, 980);
    for end in [at(25, 20), at(5, 20)].repeat(3) {
        field.reaches(soldier, end);
    }
    assert!(!field.is_alive(enemy));
}

#[test]
fn queued_patrols_make_a_round() {
    let mut field = Field::new();
    let soldier = field.spawn(RED, "soldier", 5, 5);
    field.order(&[soldier], Order::Patrol(at(25, 5))).unwrap();
    field.queue(&[soldier], Order::Patrol(at(25, 25))).unwrap();
    field.queue(&[soldier], Order::Patrol(at(5, 25))).unwrap();
    for corner in [at(25, 5), at(25, 25), at(5, 25), at(5, 5)].repeat(3) {
        field.until(6, |field| field.is_near(soldier, corner, 1));
    }
}

#[test]
fn a_whole_group_keeps_patrolling_round_a_wall() {
    let mut field = Field::on(open().with_tiles(Rect::new(20, 0, 2, 24), Tile::Cliff), "");
    let kind = field.kind("soldier");
    let group = field.arrange(|world| world.spawn_group(RED, kind, at(10, 15), 12));
    field.order(&group, Order::Patrol(at(32, 15))).unwrap();
    let mut ends = [0; 12];
    for _ in 0..900 {
        field.step(2);
        for (&unit, ends) in group.iter().zip(&mut ends) {
            *ends += usize::from(field.is_near(unit, [at(32, 15), at(10, 15)][*ends % 2], 5));
        }
    }
    assert!(ends.iter().all(|&ends| ends >= 8), "{ends:?}");
}

#[test]
fn an_order_queued_behind_a_patrol_ends_it_after_one_round() {
    let mut field = Field::new();
    let soldier = field.spawn(RED, "soldier", 5, 5);
    field.order(&[soldier], Order::Patrol(at(25, 5))).unwrap();
    field.queue(&[soldier], Order::Move(at(5, 30))).unwrap();
    for place in [at(25, 5), at(5, 5), at(5, 30)] {
        field.reaches(soldier, place);
    }
    field.until(1, |field| field.unit(soldier).is_idle());
}

#[test]
fn every_order_can_wait_in_a_queue() {
    let mut field = Field::new();
    let (soldier, friend) = (field.spawn(RED, "soldier", 5, 5), field.spawn(RED, "dummy", 40, 30));
    let enemy = field.spawn(BLUE, "dummy", 40, 22);
    field.hurt(enemy, 990);
    let orders = [
        Order::Move(at(20, 5)),
        Order::Stop,
        Order::AttackMove(at(20, 20)),
        Order::Hold,
        Order::Attack(enemy),
        Order::Follow(friend),
        Order::Move(at(50, 40)),
        Order::Hold,
    ];
    orders.iter().for_each(|&order| field.queue(&[soldier], order).unwrap());
    let shown = orders.into_iter().filter(|&order| order != Order::Stop);
    assert!(field.unit(soldier).orders().eq(shown));
    field.reaches(soldier, at(20, 5));
    field.reaches(soldier, at(20, 20));
    field.until(10, |field| !field.is_alive(enemy));
    field.until(10, |field| field.is_near(soldier, at(40, 30), 3));
    field.until(10, |field| field.unit(soldier).order() == Some(Order::Hold));
    assert!(field.is_near(soldier, at(50, 40), 1));
}

#[test]
fn a_full_queue_refuses_more() {
    let mut field = Field::new();
    let soldier = field.spawn(RED, "soldier", 2, 2);
    for _ in 0..=MAX_QUEUED_ORDERS {
        field.queue(&[soldier], Order::Move(at(60, 45))).unwrap();
    }
    assert_eq!(field.queue(&[soldier], Order::Hold), Err(Refusal::QueueFull));
}

#[test]
fn those_who_can_follow_an_order_do_and_it_is_refused_only_if_none_can() {
    let mut field = Field::new();
    let (hall, soldier) = (field.spawn(RED, "hall", 10, 10), field.spawn(RED, "soldier", 15, 10));
    assert_eq!(field.order(&[hall], Order::Move(at(30, 10))), Err(Refusal::Unable));
    assert_eq!(field.order(&[hall, soldier], Order::Move(at(30, 10))), Ok(()));
    field.reaches(soldier, at(30, 10));
}

#[test]
fn a_goal_off_the_map_leads_to_its_edge() {
    let mut field = Field::new();
    let soldier = field.spawn(RED, "soldier", 50, 20);
    field.order(&[soldier], Order::Move(at(3000, 20))).unwrap();
    field.until(10, |field| field.unit(soldier).is_idle());
    assert!(field.is_near(soldier, at(63, 20), 1));
}

#[test]
fn a_queued_attack_does_not_find_a_target_that_has_since_hidden() {
    let mut field = Field::on(open().with_tiles(Rect::new(30, 0, 2, 40), Tile::Cliff), "");
    let (soldier, scout) = (field.spawn(RED, "soldier", 20, 44), field.spawn(BLUE, "bird", 29, 44));
    let runner = field.spawn(BLUE, "dummy", 28, 42);
    field.order(&[soldier], Order::Move(at(2, 2))).unwrap();
    field.queue(&[soldier], Order::Attack(runner)).unwrap();
    field.order(&[runner, scout], Order::Move(at(60, 5))).unwrap();
    field.until(20, |field| field.unit(soldier).order() != Some(Order::Move(at(2, 2))));
    field.step(2);
    assert_eq!(field.unit(soldier).order(), Some(Order::AttackMove(at(28, 42))));
}
