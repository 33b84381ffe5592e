//! Seeking, stored snapshots, saved games and comparing.

use tercio_core::{Dice, Entry, Envelope, LeaveReason, SeatId, StateHash, Turn, encode};
use tercio_replay::{
    Disagreement, Playback, SavedGame, SigningKey, Status, add_snapshots, supersedes,
};

use crate::game::{Move, Played, Rope, Tug, assemble, chunks, play, tug_match, verdict};

fn open(file: &[u8]) -> Playback<Tug> {
    Playback::open(file).unwrap()
}

fn assert_seeks_anywhere(mut playback: Playback<Tug>, played: &Played) {
    let mut dice = Dice::new(1, 0);
    for _ in 0..200 {
        let turn = dice.below(playback.length() as u32) as usize;
        playback.seek(turn as u64 + 1);
        assert_eq!(playback.hash(), played.turns[turn].1);
    }
    playback.seek(u64::MAX);
    assert!(playback.position() == playback.length() && !playback.step());
    playback.seek(0);
    assert_eq!(playback.state().knot, 0);
}

#[test]
fn seeking_either_way_gives_the_state_of_playing_there() {
    let played = tug_match(1000);
    let file = played.file();
    assert_seeks_anywhere(open(&file), &played);
    assert_seeks_anywhere(Playback::open_lazily(&file[..]).unwrap(), &played);
    let cut = open(&file[..file.len() / 2]);
    assert!(cut.fault().is_some() && cut.length() < 1000);
    assert_seeks_anywhere(cut, &played);
}

#[test]
fn stored_snapshots_are_a_cache_outside_the_signature() {
    let (played, key) = (tug_match(1000), SigningKey::from_seed(&[7; 32]));
    let mut file = Vec::new();
    add_snapshots::<Tug>(&played.write(false, Some(&key))[..], &mut file, 100).unwrap();
    assert_eq!((verdict(&file).status(), verdict(&file).signed_by().is_some()), (Status::Ok, true));
    assert_seeks_anywhere(open(&file), &played);

    // As after a release that lays the state out anew: each is undecodable or wrong.
    let mut stale = chunks(&file);
    let snapshots: Vec<_> = stale.iter_mut().filter(|(tag, _)| tag == b"snap").collect();
    assert_eq!(snapshots.len(), 10);
    for (index, (_, payload)) in snapshots.into_iter().enumerate() {
        let at = payload.len() - 1 - index;
        payload[at] ^= 2;
    }
    assert_seeks_anywhere(open(&assemble(&stale)), &played);
}

fn heaves(length: i64, forces: &[u8]) -> Played {
    let heave = |(number, &force)| {
        Turn::new(
            number,
            vec![Entry::Command(Envelope::new(SeatId(0), number, encode(&Move::Heave(force))))],
        )
    };
    play::<Tug>(&Rope { length }, (0..).zip(forces).map(heave))
}

#[test]
fn comparing_names_the_turn_the_cause_and_the_fields() {
    let ours = heaves(99, &[1, 2, 3, 4]);
    let compare = |theirs: &Played| {
        let parting = open(&ours.file()).compare(&mut open(&theirs.file()))?;
        Some((parting.turn, parting.cause, parting.fields.to_string()))
    };
    assert_eq!(compare(&ours), None);
    assert_eq!(
        compare(&heaves(99, &[1, 2, 5, 4])),
        Some((2, Disagreement::Log, "knot: 6, expected 8".into()))
    );
    let (turn, cause, fields) = compare(&heaves(50, &[1])).unwrap();
    assert_eq!((turn, cause, &*fields), (0, Disagreement::Setup, "setup.length: 99, expected 50"));
    assert!(matches!(compare(&heaves(99, &[1, 2])), Some((2, Disagreement::Length, _))));
    let mut desynced = ours.clone();
    desynced.turns[1].1 = StateHash::of_bytes(b"another state");
    assert!(matches!(
        compare(&desynced),
        Some((1, Disagreement::Hash { first_holds: true, second_holds: false, .. }, _))
    ));
}

#[test]
fn a_saved_game_stops_short_of_the_farewells() {
    let mut played = tug_match(300);
    assert_eq!(SavedGame::read(&played.file()[..]).unwrap().turns().len(), 299);
    played.turns[290].0 = Turn::new(290, vec![Entry::Leave(SeatId(1), LeaveReason::Quit)]);
    let file = played.file();
    assert_eq!(SavedGame::read(&file[..]).unwrap().turns().len(), 290);
    assert_eq!(SavedGame::read_until(&file[..], 40).unwrap().turns().len(), 40);
    assert!(
        SavedGame::read_until(&file[..], 300)
            .unwrap_err()
            .to_string()
            .contains("turn 299 at the latest")
    );
}

#[test]
fn ticks_and_a_seek_in_parts_reach_the_same_states_as_turns() {
    let played = tug_match(300);
    let mut playback = Playback::<Tug>::open_lazily(&played.file()[..]).unwrap();
    let ticks_per_turn = playback.header().ticks_per_turn();
    assert!(ticks_per_turn > 1);
    (0..10 * ticks_per_turn + 1).for_each(|_| assert!(playback.step_tick()));
    assert!(playback.position() == 10 && playback.is_faithful());
    playback.seek(10);
    assert_eq!(playback.hash(), played.turns[9].1);

    assert!(playback.step_tick() && playback.step());
    assert_eq!(playback.hash(), played.turns[10].1);
    let parts = std::iter::repeat_with(|| playback.step_towards(200)).position(|is_there| is_there);
    assert_eq!((parts, playback.hash()), (Some(188), played.turns[199].1));
    while !playback.step_towards(51) {}
    assert_eq!(playback.hash(), played.turns[50].1);
}

#[test]
fn a_recording_supersedes_only_a_cut_one_of_its_match_that_it_contains() {
    let file = |id: &str, forces: &[u8]| {
        let mut played = heaves(99, forces);
        played.provenance = played.provenance.with_match(id, "m");
        played.file()
    };
    let cut = |file: Vec<u8>| file[..file.len() - 1].to_vec();
    let later = file("1", &[1, 2, 3]);
    assert!(supersedes(&later[..], &cut(file("1", &[1, 2]))[..]));
    let (finished, other_match) = (file("1", &[1, 2]), cut(file("2", &[1, 2])));
    for kept in [finished, other_match, cut(file("1", &[1, 5])), cut(file("1", &[1, 2, 3, 4]))] {
        assert!(!supersedes(&later[..], &kept[..]));
    }
}
