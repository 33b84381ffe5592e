//! Opening a match, and ending it.

use tercio_core::{
    EndReason, Occupant, Seat, SeatChange, SeatId, SeatResult, Simulation, Start, Tick,
};
use tercio_nav::Cell;
use tercio_rts::{Command, Event, MapObject, Refusal, Rts, Scene, Setup, TICK_RATE};

use crate::field::{BLUE, Field, GREEN, RED, open, players, rules, when};

fn setup(more_rules: &str) -> Setup {
    let starts = [(8, 8), (55, 8), (55, 40)].map(|(x, y)| MapObject::new("start", Cell::new(x, y)));
    Setup::new(
        starts.into_iter().fold(open(), |map, start| map.with_object(start)),
        rules(more_rules),
    )
}

fn seated(seats: impl IntoIterator<Item = Seat>) -> Start {
    Start::new(1, TICK_RATE).with_seats(seats)
}

fn destroy(field: &mut Field, seat: SeatId, buildings: bool) {
    let own = field.view(seat).own_units().filter(|unit| unit.is_building() == buildings);
    own.map(|unit| unit.id()).collect::<Vec<_>>().into_iter().for_each(|id| field.kill(id));
}

fn results(field: &Field) -> Vec<(SeatResult, Option<u16>)> {
    field.outcome().seats().iter().map(|seat| (seat.result(), seat.rank())).collect()
}

#[test]
fn each_occupied_seat_starts_with_its_faction_and_army() {
    let seats = [
        Seat::new("", 0),
        Seat::new("", 1).with_option("faction", "Nomads"),
        Seat::new("", 2).with_occupant(Occupant::Empty),
    ];
    let setup = setup("[faction.nomads]\nunits.dummy = 2\narmy = 'archer'").with_army(3);
    let field = Field::of(setup, &seated(seats));
    assert_eq!([RED, BLUE, GREEN].map(|seat| field.view(seat).own_units().count()), [6, 5, 0]);
    assert_eq!((field.purse(RED), field.purse(BLUE)), ((500, 100), (0, 0)));
}

#[test]
fn a_match_that_cannot_start_says_why() {
    let elves = seated([Seat::new("", 0).with_option("faction", "elves")]);
    for (setup, start, cause) in [
        (setup(""), players(4), "3 starts for 4 seats"),
        (setup(""), players(31), "1 to 30 seats"),
        (setup(""), elves, "\"elves\", which the rules do not define"),
        (setup(""), Start::new(1, 60).with_players(2), "20 ticks a second"),
        (setup("").with_army(4000), players(2), "there is room for only"),
        (setup("").with_army(u32::MAX), players(2), "more than 1048575 units"),
    ] {
        let error = <Scene>::new(setup, &start).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_player_is_out_with_their_last_building_and_the_last_one_wins() {
    let mut field = Field::of(setup(""), &players(3));
    destroy(&mut field, RED, false);
    destroy(&mut field, GREEN, true);
    field.step(1);
    assert_eq!(when!(field, Event::Defeated { seat: GREEN, .. }), [0]);
    assert_eq!((field.outcome().end(), results(&field)[2].0), (None, SeatResult::Lost));
    assert_eq!(field.command(GREEN, Command::Resign), Err(Refusal::NotPlaying));
    destroy(&mut field, BLUE, true);
    field.step(1);
    assert_eq!(
        (field.outcome().end(), field.outcome().winner()),
        (Some(EndReason::Victory), Some(0))
    );
    assert_eq!(
        results(&field),
        [(SeatResult::Won, Some(1)), (SeatResult::Lost, Some(2)), (SeatResult::Lost, Some(3))]
    );
}

#[test]
fn a_player_who_began_with_no_building_is_out_with_their_last_unit() {
    let mut field = Field::of(setup("[faction.band]\nunits.dummy = 1"), &players(2));
    field.wait(1);
    assert_eq!(field.outcome().end(), None);
    destroy(&mut field, RED, false);
    field.step(1);
    assert_eq!(field.outcome().winner(), Some(1));
}

#[test]
fn falling_together_is_a_draw() {
    let mut field = Field::of(setup(""), &players(2));
    [RED, BLUE].into_iter().for_each(|seat| destroy(&mut field, seat, true));
    field.step(1);
    assert_eq!(field.outcome().end(), Some(EndReason::Draw));
    assert_eq!(results(&field), [(SeatResult::Drew, Some(1)); 2]);
}

#[test]
fn a_team_plays_on_after_one_resigns_and_wins_as_one() {
    let mut field = Field::of(setup(""), &seated([5, 5, 9].map(|team| Seat::new("", team))));
    field.command(RED, Command::Resign).unwrap();
    assert_eq!(field.outcome().end(), None);
    field.command(GREEN, Command::Resign).unwrap();
    assert_eq!((field.outcome().winner(), results(&field)[0].0), (Some(5), SeatResult::Won));
}

#[test]
fn leaving_the_match_is_a_defeat() {
    let (setup, mut events) = (setup(""), Vec::new());
    let mut rts = <Rts>::new(&setup, &players(2)).unwrap();
    rts.step(&mut Tick::new(0, &setup, &mut events).with_seat_changes(&[SeatChange::Left(RED)]));
    assert_eq!(rts.outcome().winner(), Some(1));
}

#[test]
fn nothing_changes_once_the_match_is_over() {
    let mut field = Field::of(setup(""), &players(2));
    field.command(BLUE, Command::Resign).unwrap();
    let hash = field.scene.rts_mut().state_hash();
    field.command(RED, Command::Resign).unwrap();
    field.wait(1);
    assert_eq!((field.scene.rts_mut().state_hash(), field.outcome().winner()), (hash, Some(0)));
}

#[test]
fn a_lone_player_plays_until_they_lose() {
    let mut field = Field::of(setup(""), &players(1));
    field.wait(1);
    assert_eq!(field.outcome().end(), None);
    destroy(&mut field, RED, true);
    field.step(1);
    assert!(field.scene.rts().is_over() && results(&field)[0].0 == SeatResult::Lost);
}
