use tercio::SeatResult;
use tercio::replay::Status;
use tercio::rts::{Event, Selection};

use super::*;

#[test]
fn two_builders_hold_and_the_replay_verifies_as_this_game_alone() {
    let file = play(&header().unwrap()).unwrap();
    let verdict = replay::verify::<Rts<Defence>>(&file[..]).unwrap();
    assert_eq!((verdict.status(), verdict.outcome().unwrap().winner()), (Status::Ok, Some(TEAM)));
    assert_eq!(replay::verify::<Rts>(&file[..]).unwrap().status(), Status::Unsupported);
}

#[test]
fn with_no_towers_the_lives_run_out_and_all_lose() {
    let mut skirmish = Skirmish::<Defence>::new(&header().unwrap()).unwrap();
    assert!(skirmish.play().seats().iter().all(|seat| seat.result() == SeatResult::Lost));
    assert_eq!(skirmish.game().extension().lives, 0);
}

#[test]
fn bounty_goes_to_the_poorest_whoever_shoots() {
    let mut skirmish =
        Skirmish::<Defence>::new(&header().unwrap().with_limit_seconds(200)).unwrap();
    skirmish.command(SeatId(0), &Command::custom(&Action::RaiseTower(Cell::new(20, 8))));
    skirmish.play();
    let view = skirmish.game().view_all();
    let kills: Vec<_> = view.players().map(|player| player.tally().kills).collect();
    assert!(kills[0] > 0 && kills[1] > 0, "{kills:?}");
}

#[test]
fn the_stream_stays_open_towers_cost_gold_and_friends_are_safe() {
    let mut skirmish = Skirmish::<Defence>::new(&header().unwrap()).unwrap();
    let mut refusal = |seat, command| {
        skirmish.command(SeatId(seat), &command);
        skirmish.step();
        let tower = skirmish.game().view(SeatId(0)).own_units().next().map(|it| it.id());
        let reason = skirmish.drain_events().find_map(|event| match event {
            Event::Refused { reason, .. } => Some(reason),
            _ => None,
        });
        (reason, tower)
    };
    let raise = |x, y| Command::custom(&Action::RaiseTower(Cell::new(x, y)));
    assert_eq!(refusal(0, raise(20, 12)), (Some(Refusal::Blocked), None));
    let (None, Some(tower)) = refusal(0, raise(20, 8)) else { panic!("the tower stands") };
    assert_eq!(refusal(0, raise(30, 8)).0, Some(Refusal::NotEnoughGold));
    let attack = Command::order(Selection(0), Order::Attack(tower));
    assert_eq!(refusal(1, attack).0, Some(Refusal::Vetoed));
}
