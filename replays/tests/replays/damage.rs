//! Files that are cut, changed or made up.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::{Deserialize, Serialize};
use tercio_core::{
    Cancellation, Game, Outcome, SeatOutcome, SeatResult, SetupError, Simulation, Start, StateHash,
    Tick, encode,
};
use tercio_replay::{SigningKey, Status, Verifier};

use crate::game::{Tug, assemble, assert_blames, chunks, tug_match, verdict};

#[test]
fn a_file_cut_at_any_byte_plays_to_the_last_whole_turn_and_says_that_it_is_cut() {
    let played = tug_match(60);
    let journal = played.write(true, None);
    let mut end = 8;
    let turn_ends = chunks(&journal).into_iter().filter_map(|(tag, payload)| {
        end += 16 + payload.len();
        (&tag == b"TURN").then_some(end)
    });
    let turn_ends: Vec<_> = turn_ends.collect();
    assert_eq!(turn_ends.len(), 60);

    for length in 0..journal.len() {
        let (found, whole) =
            (verdict(&journal[..length]), turn_ends.partition_point(|&end| end <= length));
        assert_eq!((found.status(), found.turns()), (Status::Cut, whole as u64), "at {length}");
        if whole > 0 {
            assert_eq!(found.final_hash(), Some(played.turns[whole - 1].1));
        }
    }
    assert_eq!(verdict(&journal).status(), Status::Ok);
}

#[test]
fn a_packed_and_signed_file_cut_at_any_byte_is_cut() {
    let file = tug_match(120).write(false, Some(&SigningKey::from_seed(&[1; 32])));
    let turns = (0..file.len()).map(|length| {
        let found = verdict(&file[..length]);
        assert_eq!(found.status(), Status::Cut, "at {length}");
        found.turns()
    });
    let turns: Vec<_> = turns.collect();
    assert!(turns.is_sorted() && turns.last() == Some(&120));
}

#[test]
fn a_file_with_any_one_byte_changed_is_damaged() {
    for mut file in [tug_match(60).file(), tug_match(8).write(true, None)] {
        for index in 0..file.len() {
            for flip in [0x01, 0x20, 0x80, 0xff] {
                file[index] ^= flip;
                assert_eq!(verdict(&file).status(), Status::Damaged, "byte {index} ^ {flip:#x}");
                file[index] ^= flip;
            }
        }
    }
}

#[test]
fn damage_names_the_first_turn_that_it_hides() {
    let mut parts = chunks(&tug_match(120).file());
    let mut file = assemble(&parts);
    file[assemble(&parts[..3]).len() + 14] ^= 1;
    assert_eq!((verdict(&file).first_bad_turn(), verdict(&file).checked_turns()), (Some(25), 25));

    parts.drain(3..5);
    assert_blames(
        &verdict(&assemble(&parts)),
        Status::Damaged,
        "turn 50 stands in place of turn 25",
    );
}

#[test]
fn bytes_after_the_end_and_text_transfers_are_named() {
    let file = tug_match(5).file();
    assert_blames(&verdict(&[&file[..], b"\n"].concat()), Status::Damaged, "bytes follow its end");
    let without_returns: Vec<_> = file.iter().copied().filter(|&byte| byte != b'\r').collect();
    assert_blames(&verdict(&without_returns), Status::Damaged, "copied as text");
}

#[test]
fn a_wrong_hash_is_a_mismatch_at_its_turn() {
    let mut played = tug_match(200);
    for turn in [77, 150] {
        played.turns[turn].1 = StateHash::of_bytes(b"another state");
    }
    let found = verdict(&played.file());
    assert_blames(&found, Status::Mismatch, "after turn 77");
    assert_eq!((found.first_bad_turn(), found.turns()), (Some(77), 200));
}

#[test]
fn a_claimed_result_that_the_turns_do_not_give_is_a_mismatch() {
    let mut played = tug_match(20);
    let claim =
        Outcome::new([SeatOutcome::new(0, SeatResult::Won), SeatOutcome::new(1, SeatResult::Lost)]);
    played.footer = played.footer.with_outcome(claim);
    assert_blames(&verdict(&played.file()), Status::Mismatch, "claims a result");
    played.footer = played.footer.with_final_hash(StateHash::default());
    assert_blames(&verdict(&played.file()), Status::Mismatch, "final hash");
}

#[test]
fn a_small_file_cannot_claim_much_memory_or_time() {
    let file = tug_match(50).file();
    let mut parts = chunks(&file);
    let idle_turns = miniz_oxide::deflate::compress_to_vec(&vec![0; 2 << 20], 1);
    parts[1].1 = [encode(&(0_u64, 0_u64, 2_u64 << 20)), encode(&idle_turns), vec![0; 6]].concat();
    assert_blames(&verdict(&assemble(&parts)), Status::Damaged, "above its limit");

    let hurried =
        Verifier::new().with_time_budget(Duration::ZERO).verify::<Tug>(&file[..]).unwrap();
    assert_blames(&hurried, Status::Unsupported, "budget");
}

/// Takes the place of `Tug`, and works until it is cancelled: on its first state, or in a tick.
#[derive(Clone, Serialize, Deserialize)]
struct Endless<const AT_START: bool>;

fn work_until(cancellation: &Cancellation) {
    while !cancellation.is_cancelled() {
        std::thread::yield_now();
    }
}

impl<const AT_START: bool> Simulation for Endless<AT_START> {
    const GAME: Game = Tug::GAME;
    type Setup = <Tug as Simulation>::Setup;
    type Command = ();
    type Input = ();
    type Event = ();

    fn new(_: &Self::Setup, start: &Start) -> Result<Self, SetupError> {
        if AT_START {
            work_until(start.cancellation());
            return Err(SetupError::new("half of it is missing"));
        }
        Ok(Self)
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        work_until(tick.cancellation());
    }

    fn state_hash(&mut self) -> StateHash {
        panic!("a cancelled state was used")
    }
}

#[test]
fn a_budget_stops_a_game_within_a_tick_and_within_its_setup() {
    let file = tug_match(5).file();
    let verifier = Verifier::new().with_time_budget(Duration::from_millis(100));
    for found in
        [verifier.verify::<Endless<false>>(&file[..]), verifier.verify::<Endless<true>>(&file[..])]
    {
        let found = found.unwrap();
        assert_blames(&found, Status::Unsupported, "budget");
        assert_eq!(found.first_bad_turn(), None);
    }
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// The checksums are made to hold, so that the decoders behind them are reached.
    #[test]
    fn a_forged_file_never_panics_or_passes_with_another_log(
        edits in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, u8, bool)>(), 1..4),
    ) {
        let played = tug_match(30);
        let mut parts = chunks(&played.file());
        for (chunk, place, byte, insert) in edits {
            let payload = &mut chunk.get_mut(&mut parts).1;
            let place = place.index(payload.len());
            if insert { payload.insert(place, byte) } else { payload[place] = byte }
        }
        let found = verdict(&assemble(&parts));
        if found.status() == Status::Ok {
            prop_assert_eq!(found.final_hash(), played.footer.final_hash());
        }
    }
}
