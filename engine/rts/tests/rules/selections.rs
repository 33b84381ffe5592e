//! Selections, control groups, and their encoding.

use std::collections::BTreeSet;

use tercio_core::{Dice, decode, encode};
use tercio_rts::{Command, MAX_SELECTIONS, MAX_UNITS, Order, Refusal, Selection, UnitId, UnitSet};

use crate::field::{BLUE, Field, RED, at};

fn selected(field: &Field, number: u8) -> Vec<UnitId> {
    field.view(RED).selection(Selection(number)).map(|unit| unit.id()).collect()
}

#[test]
fn a_box_takes_own_units_and_buildings_only_if_there_are_none() {
    let mut field = Field::new();
    let (hall, inside) = (field.spawn(RED, "hall", 10, 10), field.spawn(RED, "dummy", 15, 10));
    field.spawn(RED, "dummy", 25, 10);
    field.spawn(BLUE, "dummy", 15, 12);
    for (from, to, expected) in [(at(20, 20), at(5, 5), inside), (at(5, 13), at(12, 5), hall)] {
        field.command(RED, Command::SelectBox { selection: Selection(0), from, to }).unwrap();
        assert_eq!(selected(&field, 0), [expected]);
        assert_eq!(field.view(RED).pick_box(from, to), [expected]);
    }
}

#[test]
fn control_groups_are_set_added_to_and_forget_the_dead() {
    let mut field = Field::new();
    let [first, second] = [10, 12].map(|x| field.spawn(RED, "dummy", x, 10));
    for (unit, add) in [(first, false), (second, true)] {
        field.command(RED, Command::select(Selection(0), [unit])).unwrap();
        let store = Command::CopySelection { from: Selection(0), to: Selection(3), add };
        field.command(RED, store).unwrap();
    }
    assert_eq!((selected(&field, 0), selected(&field, 3)), (vec![second], vec![first, second]));
    field.kill(first);
    assert_eq!(field.spawn(RED, "dummy", 10, 10).slot(), first.slot());
    assert_eq!(selected(&field, 3), [second], "a new unit in the old slot is not in the group");
    field.command(RED, Command::order(Selection(3), Order::Move(at(30, 10)))).unwrap();
    field.reaches(second, at(30, 10));
}

#[test]
fn a_player_cannot_command_what_is_anothers() {
    let mut field = Field::new();
    let (theirs, building) = (field.spawn(BLUE, "dummy", 20, 20), field.spawn(BLUE, "hall", 9, 9));
    field.command(RED, Command::select(Selection(0), [theirs])).unwrap();
    let order = Command::order(Selection(0), Order::Move(at(30, 10)));
    assert_eq!(field.command(RED, order), Err(Refusal::NothingSelected));
    let train = Command::Train { building, unit: field.kind("worker") };
    assert_eq!(field.command(RED, train), Err(Refusal::NotYours));
    assert_eq!(field.unit(theirs).order(), None);
}

#[test]
fn a_selection_that_does_not_exist_is_malformed() {
    let order = Command::order(Selection(MAX_SELECTIONS), Order::Stop);
    assert_eq!(Field::new().command(RED, order), Err(Refusal::Malformed));
}

#[test]
fn any_set_of_ids_survives_encoding() {
    let mut dice = Dice::new(1, 0);
    for _ in 0..500 {
        let mut bits = BTreeSet::new();
        for _ in 0..dice.below(6) {
            let first = [0, u32::MAX - 3, u32::MAX / 2, dice.next_u32()][dice.below(4) as usize];
            bits.extend((0..dice.below(6)).map(|step| first.saturating_add(step)));
        }
        let set: UnitSet = bits.iter().rev().map(|&bits| UnitId::from_bits(bits)).collect();
        let decoded: UnitSet = decode(&encode(&set)).unwrap();
        assert!(decoded.iter().map(UnitId::to_bits).eq(bits));
    }
}

#[test]
fn selecting_and_ordering_an_army_takes_a_few_bytes() {
    let select = Command::select(Selection(1), (100..5100).map(UnitId::from_bits));
    assert!(encode(&select).len() <= 8);
    assert!(encode(&Command::order(Selection(1), Order::AttackMove(at(500, 500)))).len() <= 8);
}

#[test]
fn a_set_that_claims_every_id_selects_the_players_own() {
    let mut field = Field::new();
    let dead = field.spawn(RED, "dummy", 5, 5);
    field.kill(dead);
    let own = [5, 7].map(|x| field.spawn(RED, "dummy", x, 5));
    field.spawn(BLUE, "dummy", 9, 5);
    let units: UnitSet = decode(&encode(&vec![1, u32::MAX])).unwrap();
    assert_eq!(units.iter().count(), MAX_UNITS);
    field.command(RED, Command::Select { selection: Selection(0), units }).unwrap();
    assert_eq!(selected(&field, 0), [own[1], own[0]]);
    field.command(RED, Command::select(Selection(0), (0..9).map(UnitId::from_bits))).unwrap();
    assert_eq!(selected(&field, 0), [own[1]]);
}
