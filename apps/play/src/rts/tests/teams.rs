//! Pings, gifts and shared control.

use macroquad::prelude::vec2;
use tercio::rts::{Command, Event, Order, Resource};

use super::player::{ALLY, ENEMY, ME, Player, ground};
use crate::game::to_pos;
use crate::rts::card::Aiming;

#[test]
fn an_allys_units_take_orders_while_it_shares_them_and_build_with_its_gold() {
    let mut player = Player::in_the_open("tercio", "");
    player.spawn(ALLY, "worker", 10, 10);
    player.arrange(|world| world.grant(ALLY, 100, 100));
    player.select(&["worker"]);
    player.right_click(ground(vec2(30.0, 10.0)));
    assert_eq!((player.card().len(), player.order_of("worker")), (0, None));

    player.command(ALLY, Command::ShareControl { with: ME, on: true });
    player.press("Build");
    assert_eq!(player.obstacle("Barracks"), "Not enough gold");
    player.press("Farm");
    player.click(ground(vec2(20.0, 10.0))).unwrap();
    assert!(matches!(player.order_of("worker"), Some(Order::Build(..))));

    let own = player.spawn(ME, "pikeman", 10, 20);
    player.select(&["worker", "pikeman"]);
    player.command(ALLY, Command::ShareControl { with: ME, on: false });
    assert_eq!(player.orders.selected, [own]);
    assert_eq!(
        player.messages,
        ["Cy shares control with you", "Cy no longer shares control with you"]
    );
}

#[test]
fn a_ping_needs_no_selection_and_only_an_allys_is_announced() {
    let (mut player, at) = (Player::in_the_open("tercio", ""), vec2(20.0, 30.0));
    player.orders.aiming = Some(Aiming::Ping);
    player.wait(1);
    player.click(ground(at)).unwrap();
    assert!(matches!(player.scene.events(), [Event::Pinged { seat: ME, .. }]));
    for seat in [ENEMY, ALLY] {
        player.command(seat, Command::Ping { at: to_pos(at) });
    }
    assert_eq!(player.messages, ["Cy marks a place"]);
}

#[test]
fn gifts_and_a_leavers_units_are_announced() {
    let mut player = Player::in_the_open("tercio", "");
    player.spawn(ALLY, "pikeman", 10, 10);
    player.arrange(|world| world.grant(ME, 0, 50));
    player.command(ME, Command::Give { to: ALLY, resource: Resource::Lumber, amount: 10 });
    player.command(ALLY, Command::Resign);
    let expected = [
        "You gave 10 Lumber to Cy",
        "Defeated: Cy",
        "Cy gave 10 Lumber to you",
        "The units of Cy pass to you",
    ];
    assert_eq!(player.messages, expected);
}
