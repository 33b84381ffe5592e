//! Reads a log out as records.

use std::sync::Arc;

use super::history::History;
use crate::config::Charter;
use crate::driver::Record;
use crate::verdict::Verdict;

/// How far the records have got.
#[derive(Default)]
pub(crate) struct RecordCursor {
    started: bool,
    turns: u64,
    checks: u64,
    ended: bool,
}

impl RecordCursor {
    /// Goes on after a journal that holds this many turns.
    pub fn after(turns: u64) -> Self {
        Self { started: true, turns, checks: turns, ended: false }
    }

    /// The next record, given that the checks of the first `judged` turns are final.
    pub fn next(
        &mut self,
        charter: &Arc<Charter>,
        history: &History,
        judged: u64,
        verdict: Option<&Verdict>,
    ) -> Option<Record> {
        if !std::mem::replace(&mut self.started, true) {
            return Some(Record::Started(charter.clone()));
        }
        while self.checks < judged.min(self.turns) {
            let turn = self.checks;
            self.checks += 1;
            if let Some([a, b, c, d, ..]) = history.check(turn) {
                return Some(Record::Hash {
                    turn,
                    short: u32::from_le_bytes([a, b, c, d]),
                    full: None,
                });
            }
        }
        if self.turns < history.settled.turns() {
            let turn = history.turn(self.turns)?;
            self.turns += 1;
            return Some(Record::Turn(turn));
        }
        let verdict = verdict.filter(|verdict| !self.ended && verdict.turns == self.turns)?;
        (self.ended, self.checks) = (true, u64::MAX);
        Some(Record::Ended(verdict.clone()))
    }
}
