//! What a peer asks of the game loop, and what it is told back.

use std::sync::Arc;

use tercio_core::{Difference, Outcome, StateHash, Turn};

use crate::config::Charter;
use crate::desync::DesyncStates;

/// The next thing for a game loop to do. Until a step that names an [`Answer`] has had it, there is
/// no next step. A later release hands out a new kind of step only to a game that has asked for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Build the state before turn 0, in place of any other. Answer [`Answer::Done`].
    Start(Arc<Charter>),
    /// Apply this turn's entries and run its first tick.
    #[non_exhaustive]
    Turn {
        /// The turn.
        turn: Turn,
        /// Whether it runs only to catch up or to repair. If so, play no sounds for it.
        is_past: bool,
    },
    /// Run the next tick of the same turn. A loop that runs whole turns at once ignores this.
    Tick,
    /// Hash the state. Answer [`Answer::Hash`].
    Hash,
    /// Encode the state. Answer [`Answer::Snapshot`].
    Save,
    /// Go on from this snapshot, which may be another peer's. Answer [`Answer::Done`].
    Load(Arc<[u8]>),
    /// Compare two snapshots. Answer [`Answer::Differences`], if need be with none.
    Compare(DesyncStates),
    /// The last turn has run. Answer [`Answer::Outcome`].
    Finish,
}

/// A game loop's reply to a [`Step`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// The state is built or loaded.
    Done,
    /// The state's hash.
    Hash(StateHash),
    /// The encoded state.
    Snapshot(Vec<u8>),
    /// The fields that differ.
    Differences(Vec<Difference>),
    /// How the match ended.
    Outcome(Outcome),
    /// The step could not be done, for this reason. The peer works around a failure to save, load
    /// or compare; any other ends the match for it.
    Failed(String),
}
