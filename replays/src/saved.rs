//! Saved games: the first turns of a match, from which play can resume.

use std::io::Read;

use tercio_core::{EndReason, Entry, Header, Turn};

use crate::error::{ReadError, Result};
use crate::head::Provenance;
use crate::reader::{Reader, RecordedTurn};

/// A player who leaves within this many turns of a file's end is taken to have left because the
/// match was being saved, so a resumed match omits those turns.
const FINAL_LEAVE_TURNS: usize = 100;

/// A match up to some turn. Any replay is a saved game, whether it is finished or cut.
#[derive(Clone, Debug)]
pub struct SavedGame {
    header: Header,
    turns: Vec<Turn>,
    provenance: Provenance,
    was_decided: bool,
}

impl SavedGame {
    /// Reads a replay up to where it ends, without the last turns, in which its players left.
    ///
    /// # Errors
    /// When the file is neither whole nor cut, or holds over 1 GiB of turns.
    pub fn read(source: impl Read) -> Result<Self> {
        let mut saved = Self::read_all(source)?;
        let is_farewell = |turn: &Turn| {
            turn.entries().iter().any(|it| matches!(it, Entry::Leave(..) | Entry::End(_)))
        };
        let tail = saved.turns.len().saturating_sub(FINAL_LEAVE_TURNS);
        let kept = saved.turns[tail..].iter().position(is_farewell);
        saved.turns.truncate(kept.map_or(usize::MAX, |kept| tail + kept));
        Ok(saved)
    }

    /// Reads the first `turns` turns of a replay.
    ///
    /// # Errors
    /// As [`read`](Self::read), and when the match had ended by then or the file has fewer turns.
    pub fn read_until(source: impl Read, turns: u64) -> Result<Self> {
        let mut saved = Self::read_all(source)?;
        let is_end =
            |turn: &Turn| turn.entries().iter().any(|entry| matches!(entry, Entry::End(_)));
        let most = saved.turns.iter().position(is_end).unwrap_or(saved.turns.len());
        if turns > most as u64 {
            return Err(ReadError::Unsupported(format!(
                "it can be resumed from turn {most} at the latest, not {turns}"
            )));
        }
        saved.turns.truncate(turns as usize);
        Ok(saved)
    }

    fn read_all(source: impl Read) -> Result<Self> {
        let mut reader = Reader::new(source)?;
        let is_decision = |it: &Entry| {
            matches!(it, Entry::End(EndReason::Victory | EndReason::Draw | EndReason::Fault))
        };
        match reader.read_all()? {
            (turns, None | Some(ReadError::Cut)) => Ok(Self {
                header: reader.header().clone().with_tick_limit(None),
                provenance: reader.provenance().clone(),
                was_decided: turns
                    .last()
                    .is_some_and(|it| it.turn().entries().iter().any(is_decision)),
                turns: turns.into_iter().map(RecordedTurn::into_turn).collect(),
            }),
            (_, Some(error)) => Err(error),
        }
    }

    /// The game, seats and setup, with no time limit.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The turns so far.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// Where the match came from, and who held its seats.
    pub fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// Whether the recorded match ended in a victory or a draw. Its game may then be over already
    /// after the last of [`turns`](Self::turns).
    pub fn was_decided(&self) -> bool {
        self.was_decided
    }

    /// The header and the turns.
    pub fn into_parts(self) -> (Header, Vec<Turn>) {
        (self.header, self.turns)
    }
}
