//! What allies do for each other.

use tercio_core::{Seat, Start};
use tercio_rts::{Command, Order, Refusal, Resource, Selection, Setup, TICK_RATE};

use crate::field::{BLUE, Field, GREEN, RED, at, open, rules};

/// Red and Green against Blue.
fn allies() -> Field {
    let seats = [0, 1, 0].map(|team| Seat::new("", team));
    Field::of(Setup::new(open(), rules("")).sandbox(), &Start::new(1, TICK_RATE).with_seats(seats))
}

#[test]
fn a_ping_reaches_the_team_alone_and_cannot_flood_it() {
    let mut field = allies();
    field.spawn(BLUE, "dummy", 10, 10);
    field.command(RED, Command::Ping { at: at(10, 10) }).unwrap();
    let ping = field.log.last().unwrap().1;
    assert_eq!([RED, BLUE, GREEN].map(|it| field.view(it).notices(&ping)), [true, false, true]);
    assert_eq!(field.command(RED, Command::Ping { at: at(10, 10) }), Err(Refusal::NotReady));
}

#[test]
fn a_gift_goes_only_to_an_ally_and_only_if_it_is_there() {
    let mut field = allies();
    field.grant(RED, 100, 0);
    let mut give =
        |to, amount| field.command(RED, Command::Give { to, resource: Resource::Gold, amount });
    assert_eq!(give(BLUE, 10), Err(Refusal::NotAnAlly));
    assert_eq!(give(GREEN, 101), Err(Refusal::NotEnoughGold));
    give(GREEN, 60).unwrap();
    assert_eq!([RED, GREEN].map(|it| field.purse(it).0), [40, 60]);
}

#[test]
fn an_ally_commands_shared_units_until_that_is_taken_back() {
    let mut field = allies();
    let unit = field.spawn(RED, "dummy", 10, 10);
    let send = |field: &mut Field, x| {
        field.scene.command(GREEN, Command::select(Selection(0), [unit]));
        field.command(GREEN, Command::order(Selection(0), Order::Move(at(x, 10))))
    };
    assert!(send(&mut field, 20).is_err());
    field.command(RED, Command::ShareControl { with: GREEN, on: true }).unwrap();
    send(&mut field, 20).unwrap();
    field.reaches(unit, at(20, 10));
    field.command(RED, Command::ShareControl { with: GREEN, on: false }).unwrap();
    assert!(field.command(GREEN, Command::order(Selection(0), Order::Stop)).is_err());
    let with_enemy = field.command(RED, Command::ShareControl { with: BLUE, on: true });
    assert_eq!(with_enemy, Err(Refusal::NotAnAlly));
}

#[test]
fn a_leavers_units_and_resources_pass_to_its_ally() {
    let mut field = allies();
    let units = [field.spawn(RED, "hall", 10, 10), field.spawn(RED, "soldier", 20, 10)];
    field.grant(RED, 100, 30);
    field.order(&units[1..], Order::Move(at(40, 10))).unwrap();
    let charmed = field.spawn(RED, "bird", 10, 30);
    field.arrange(|world| world.convert(charmed, BLUE, Some(tercio_core::Fx::ONE)));
    field.command(RED, Command::Resign).unwrap();
    assert!(units.iter().all(|&it| field.unit(it).owner() == GREEN.into()));
    assert_eq!((field.purse(GREEN), field.player(GREEN).supply_used()), ((100, 30), 2));
    field.reaches(units[1], at(40, 10));
    assert_eq!(field.unit(charmed).owner(), GREEN.into());
}
