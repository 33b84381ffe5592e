//! What a match leaves behind, piece by piece.

use crate::{StateHash, Turn, Verdict};

/// The next piece of a replay. Nothing that was recorded is ever taken back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Record<Start> {
    /// The lobby has closed. This comes first, except from a restored host.
    Started(Start),
    /// The next turn, counted from 0 even for a peer that joined late.
    Turn(Turn),
    /// The hash after a turn that was recorded, as a referee computed it or at least two players
    /// agreed on it. Turns rise, and some may have none.
    Hash {
        /// The turn's number.
        turn: u64,
        /// The [short](StateHash::short) hash.
        short: u32,
        /// The whole hash, if this process computed it.
        full: Option<StateHash>,
    },
    /// The match is over. This comes last; a peer that leaves early never has it.
    Ended(Verdict),
}
