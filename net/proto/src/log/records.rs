//! Reads a log out as records.

use std::sync::Arc;

use super::turn_log::TurnLog;
use crate::Verdict;
use crate::config::Charter;
use crate::driver::Record;

/// How far the records have got.
#[derive(Default)]
pub(crate) struct RecordCursor {
    started: bool,
    turns: u64,
    checksums: u64,
    ended: bool,
}

impl RecordCursor {
    /// Goes on after a journal that holds this many turns.
    pub fn after(turns: u64) -> Self {
        Self { started: true, turns, checksums: turns, ended: false }
    }

    /// Gives no more records, because the journal has its end.
    pub fn skip_to_end(&mut self) {
        (self.ended, self.checksums) = (true, u64::MAX);
    }

    /// The next record, given that the checksums of the first `checked` turns are final.
    pub fn next(
        &mut self,
        charter: &Arc<Charter>,
        log: &TurnLog,
        checked: u64,
        verdict: Option<&Verdict>,
    ) -> Option<Record> {
        if !std::mem::replace(&mut self.started, true) {
            return Some(Record::Started(charter.clone()));
        }
        while self.checksums < checked.min(self.turns) {
            let turn = self.checksums;
            self.checksums += 1;
            if let Some([a, b, c, d, ..]) = log.checksum(turn) {
                return Some(Record::Hash {
                    turn,
                    short: u32::from_le_bytes([a, b, c, d]),
                    full: None,
                });
            }
        }
        if self.turns < log.settled.turns() {
            let turn = log.turn(self.turns)?;
            self.turns += 1;
            return Some(Record::Turn(turn));
        }
        let verdict = verdict.filter(|verdict| !self.ended && verdict.turns() == self.turns)?;
        self.skip_to_end();
        Some(Record::Ended(verdict.clone()))
    }
}
