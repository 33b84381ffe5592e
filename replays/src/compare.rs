//! Finding the first difference between two replays.

use std::collections::BTreeMap;

use tercio_core::{Diff, Entry, Simulation, Turn, diff};

use crate::playback::Playback;

/// What two recordings first disagree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disagreement {
    /// The setup, seed, teams, seats' options or turn length.
    Setup,
    /// A turn's commands, inputs, joins or leaves.
    Log,
    /// The turns are the same and the hashes are not, so one of the recorders had desynced.
    Hash {
        /// Whether simulating on this machine gives the first replay's hash.
        first_holds: bool,
        /// Whether it gives the second replay's hash.
        second_holds: bool,
    },
    /// One ends, and the other goes on.
    Length,
}

/// The first difference between two replays.
#[derive(Clone, Debug)]
pub struct ReplayDiff {
    /// The number of that turn.
    pub turn: u64,
    /// What differs there.
    pub cause: Disagreement,
    /// The first turn after which the simulated states differ, if there is one.
    pub state_turn: Option<u64>,
    /// The fields of the state that differ after that turn, or the fields of the setup that differ.
    /// The first replay's values are `actual`, and the second's `expected`.
    pub fields: Diff,
}

/// The entries of a turn that the game sees: commands, inputs, joins and leaves.
fn game_entries(turn: &Turn) -> impl Iterator<Item = (u8, usize, u16, &[u8])> {
    turn.entries().iter().filter_map(|entry| match entry {
        Entry::Command(it) => Some((0, it.seat().index(), 0, it.bytes())),
        Entry::Input { tick, envelope: it } => Some((1, it.seat().index(), *tick, it.bytes())),
        Entry::Join(seat) => Some((2, seat.index(), 0, &[][..])),
        Entry::Leave(seat, _) => Some((3, seat.index(), 0, &[][..])),
        _ => None,
    })
}

impl<S: Simulation> Playback<S> {
    /// The first difference between this replay and another, or `None` if they record the same
    /// match.
    ///
    /// Names, chat and pauses are not compared. Both playbacks are left at some other position.
    pub fn compare(&mut self, other: &mut Self) -> Option<ReplayDiff> {
        let fields = self.compare_setups(other);
        if !fields.is_empty() {
            return Some(ReplayDiff {
                turn: 0,
                cause: Disagreement::Setup,
                state_turn: None,
                fields,
            });
        }
        let first = self.turns().iter().zip(other.turns()).find_map(|(ours, theirs)| {
            let is_same_log = game_entries(ours.turn()).eq(game_entries(theirs.turn()));
            let is_same_hash =
                ours.check().zip(theirs.check()).is_none_or(|(a, b)| a.agrees_with(b));
            (!is_same_log || !is_same_hash).then_some((ours.turn().number(), is_same_log))
        });
        let Some((turn, is_same_log)) = first else {
            let (turn, cause) = (self.length().min(other.length()), Disagreement::Length);
            return (self.length() != other.length()).then_some(ReplayDiff {
                turn,
                cause,
                state_turn: None,
                fields,
            });
        };
        self.seek(turn + 1);
        other.seek(turn + 1);
        if is_same_log {
            let cause = Disagreement::Hash {
                first_holds: self.is_faithful(),
                second_holds: other.is_faithful(),
            };
            return Some(ReplayDiff { turn, cause, state_turn: None, fields });
        }
        // A command may take a while to change anything, or never do.
        while self.hash() == other.hash() {
            if !(self.step() && other.step()) {
                return Some(ReplayDiff {
                    turn,
                    cause: Disagreement::Log,
                    state_turn: None,
                    fields,
                });
            }
        }
        let (state_turn, fields) = (Some(self.position() - 1), diff(self.state(), other.state()));
        Some(ReplayDiff { turn, cause: Disagreement::Log, state_turn, fields })
    }

    fn compare_setups(&self, other: &Self) -> Diff {
        #[derive(serde::Serialize)]
        struct MatchSetup<'a, Setup> {
            seed: u64,
            ticks_per_turn: u16,
            teams: Vec<u16>,
            options: Vec<BTreeMap<&'a str, &'a str>>,
            setup: &'a Setup,
        }
        let [ours, theirs] = [self, other].map(|playback| MatchSetup {
            seed: playback.header().start().seed(),
            ticks_per_turn: playback.header().ticks_per_turn(),
            teams: playback.header().start().seats().iter().map(|seat| seat.team()).collect(),
            options: (playback.header().start().seats().iter())
                .map(|seat| seat.options().collect())
                .collect(),
            setup: &**playback.runner().setup(),
        });
        diff(&ours, &theirs)
    }
}
