//! Which seat begins where.

use tercio_core::{Seat, SeatId, Start};
use tercio_nav::Cell;
use tercio_rts::{Command, Map, MapObject, Order, Owner, Setup, TICK_RATE};

use crate::field::{Field, open, rules};

const CORNERS: [Cell; 4] = [Cell::new(6, 6), Cell::new(56, 6), Cell::new(56, 40), Cell::new(6, 40)];
const WAVE: &str =
    "[[wave]]\nfirst = 1\nfrom = 'gate'\nto = 'start'\neach_destination = true\nunits.dummy = 1";

fn setup() -> Setup {
    let add = |map: Map, at| map.with_object(MapObject::new("start", at));
    let map = CORNERS.into_iter().fold(open(), add);
    Setup::new(map.with_object(MapObject::new("gate", Cell::new(30, 22))), rules(WAVE))
}

fn two_against_two(setup: Setup) -> Field {
    let seats = [0, 1, 0, 1].map(|team| Seat::new("", team));
    Field::of(setup, &Start::new(1, TICK_RATE).with_seats(seats))
}

/// Where the halls stand, by seat.
fn halls(field: &Field) -> Vec<Cell> {
    let halls: Vec<_> = field.all_of("hall").into_iter().map(|id| field.unit(id)).collect();
    let of = |seat| halls.iter().find(|hall| hall.owner() == Owner::Seat(SeatId(seat))).unwrap();
    (0..4).map(|seat| Cell::of(of(seat).position())).collect()
}

#[test]
fn allies_begin_side_by_side_and_views_and_waves_know_where() {
    let mut field = two_against_two(setup());
    let starts = halls(&field);
    assert_eq!((starts[0].x, starts[1].x), (starts[2].x, starts[3].x));

    let leaver = (0..4).find(|&seat| starts[seat] != CORNERS[seat]).unwrap();
    field.scene.command(SeatId(leaver as u16), Command::Resign);
    field.wait(2);
    assert_eq!(field.scene.rts().view(SeatId(3)).starts(), starts);
    let is_goal = |start: &Cell| {
        let mut orders = field.all_of("dummy").into_iter().map(|id| field.unit(id).order());
        orders.any(|it| matches!(it, Some(Order::AttackMove(to)) if to.distance(start.centre()).floor() < 6))
    };
    assert!((0..4).all(|seat| is_goal(&starts[seat]) == (seat != leaver)));
}

#[test]
fn a_match_of_the_first_release_keeps_the_order_of_the_map() {
    let mut stored = serde_json::to_value(setup()).unwrap();
    stored["switches"] = serde_json::json!([]);
    let field = two_against_two(serde_json::from_value(stored).unwrap());
    assert_eq!(halls(&field), CORNERS);
    assert_eq!(field.scene.rts().view_all().starts(), CORNERS);
}

#[test]
fn a_faction_can_bring_mines_of_its_own_to_any_map() {
    let text = "extends = 'built-in'\nresource.oil = {}\nfaction.tercio.units.well = 1\n\
        unit.well = { footprint = 6, invulnerable = true, mine = { resource = 'oil', amount = 50 } }";
    let rules = tercio_rts::Rules::parse("oil.toml", text.as_bytes()).unwrap();
    for seed in 0..8 {
        let setup = tercio_rts::Setup::new(tercio_rts::Map::generate(2, seed), rules.clone());
        let field = Field::of(setup, &crate::field::players(2));
        let (wells, starts) =
            (field.all_of("well"), field.view(crate::field::RED).starts().to_vec());
        assert_eq!(wells.len(), 2);
        for (well, start) in wells.into_iter().map(|it| field.unit(it)).zip(starts) {
            let gap = well.position().distance(start.centre()).round();
            assert!((5..16).contains(&gap) && well.owner() == tercio_rts::Owner::Nobody, "{gap}");
        }
    }
}

fn choosing(starts: [&str; 4]) -> Start {
    let seat = |(team, start)| Seat::new("", team).with_option("start", start);
    Start::new(1, TICK_RATE).with_seats((0..).zip(starts).map(seat))
}

#[test]
fn a_seat_begins_at_the_start_that_it_has_chosen_and_the_others_share_the_rest() {
    let mut starts = halls(&Field::of(setup(), &choosing(["3", "any", "1", "any"])));
    assert_eq!([starts[0], starts[2]], [CORNERS[2], CORNERS[0]]);
    starts.retain(|it| [CORNERS[1], CORNERS[3]].contains(it));
    assert_ne!(starts[0], starts[1]);
}

#[test]
fn a_start_that_is_taken_or_missing_is_refused() {
    let refusal =
        |starts| <tercio_rts::Scene>::new(setup(), &choosing(starts)).err().unwrap().to_string();
    assert!(refusal(["2", "2", "", ""]).contains("two seats have chosen start 2"));
    assert!(refusal(["5", "", "", ""]).contains("the map has 4"));
}
