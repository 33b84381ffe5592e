//! Old files in new builds, and new files in old ones.

use serde::{Deserialize, Serialize};
use tercio_core::{
    Entry, Envelope, Game, Outcome, SeatId, SetupError, Simulation, Start, StateHash, Tick, Turn,
    encode,
};
use tercio_replay::{Status, verify};

use crate::game::{Tug, assemble, assert_blames, chunks, play, tug_match, verdict};

#[derive(Clone, Serialize, Deserialize)]
struct NewRope {
    length: i64,
    /// The switch for the new command. An old replay lacks it, which means the old behaviour.
    #[serde(default)]
    slippery: bool,
}

#[derive(Clone, Serialize, Deserialize)]
enum NewMove {
    Heave(u8),
    Slip,
}

/// The tug of war, after it gained a setup field and a command.
#[derive(Clone, Serialize, Deserialize)]
struct NewTug<const REVISION: u32>(Tug);

impl<const REVISION: u32> Simulation for NewTug<REVISION> {
    const GAME: Game = Game::new("tug", REVISION).playing_since(1);
    type Setup = NewRope;
    type Command = NewMove;
    type Input = u8;
    type Event = ();

    fn new(rope: &NewRope, _: &Start) -> Result<Self, SetupError> {
        Ok(Self(Tug { knot: 0, length: rope.length }))
    }

    fn step(&mut self, tick: &mut Tick<'_, Self>) {
        self.0.knot += i64::from(tick.input(SeatId(0))) - i64::from(tick.input(SeatId(1)));
        for issued in tick.commands() {
            let side = if issued.seat() == SeatId(0) { 1 } else { -1 };
            match *issued.command() {
                NewMove::Heave(force) => self.0.knot += i64::from(force) * side,
                NewMove::Slip if tick.setup().slippery => self.0.knot = 0,
                NewMove::Slip => {}
            }
        }
    }

    fn outcome(&self) -> Outcome {
        self.0.outcome()
    }
}

/// A heave, then the bytes that the new game reads as a slip and the old one ignores.
fn heave_and_slip() -> [Turn; 2] {
    let command =
        |sequence, command| Entry::Command(Envelope::new(SeatId(0), sequence, encode(&command)));
    [
        Turn::new(0, vec![command(0, NewMove::Heave(9))]),
        Turn::new(1, vec![command(1, NewMove::Slip)]),
    ]
}

#[test]
fn a_game_that_gains_a_setup_field_and_a_command_still_verifies_its_old_replays() {
    for old in [tug_match(300), play::<Tug>(&crate::game::Rope { length: 99 }, heave_and_slip())] {
        let found = verify::<NewTug<2>>(&old.file()[..]).unwrap();
        assert_eq!((found.status(), found.final_hash()), (Status::Ok, old.footer.final_hash()));
    }
    let new = play::<NewTug<2>>(&NewRope { length: 99, slippery: true }, heave_and_slip());
    let found = verify::<NewTug<2>>(&new.file()[..]).unwrap();
    assert_eq!(found.final_hash(), Some(StateHash::of_value(&Tug { knot: 0, length: 99 })));
}

#[test]
fn a_replay_of_a_newer_game_is_unsupported_and_never_a_mismatch() {
    let rope = NewRope { length: 99, slippery: true };
    assert_blames(
        &verdict(&play::<NewTug<2>>(&rope, heave_and_slip()).file()),
        Status::Unsupported,
        "revision 2",
    );
    let revision_not_raised = play::<NewTug<1>>(&rope, heave_and_slip());
    assert_blames(&verdict(&revision_not_raised.file()), Status::Unsupported, "slippery");
}

#[test]
fn an_unknown_chunk_is_skipped_unless_it_is_required() {
    let mut parts = chunks(&tug_match(30).file());
    parts.insert(2, (*b"snap", vec![7; 100]));
    assert_eq!(verdict(&assemble(&parts)).status(), Status::Ok);
    parts[2].0 = *b"MODS";
    assert_blames(&verdict(&assemble(&parts)), Status::Unsupported, "chunk MODS");
    parts[0].1[0] = 2;
    assert_blames(&verdict(&assemble(&parts)), Status::Unsupported, "format 2");
}

/// Written once by the first release of the format. It is never regenerated.
#[test]
fn a_stored_file_of_format_1_still_verifies() {
    let found = verdict(include_bytes!("tug.tercio"));
    assert_eq!((found.status(), found.checked_turns()), (Status::Ok, 120));
    assert!(found.signed_by().is_some());
}
