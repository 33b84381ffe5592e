//! Puts a wrong state right, and finds out what was wrong with it.
//!
//! A repair saves the suspect state, loads a trusted one, runs that to the same turn, and compares
//! the two. The trusted state is the host's snapshot, this peer's last agreed checkpoint, or the
//! state before turn 0.

use std::collections::BTreeSet;
use std::sync::Arc;

use tercio_core::{SeatId, StateHash};

use super::request::Snapshot;
use crate::channel::Window;
use crate::desync::DesyncReport;
use crate::peer::Event;
use crate::peer::event::EventQueue;
use crate::peer::report::Stats;

const MAX_ANNOUNCED: usize = 4_096;

/// The host may find a state wrong while an earlier repair runs, so there can be one at each stage.
#[derive(Default)]
pub(super) struct Repair {
    /// The turn that the host found wrong, while its snapshot is on the way.
    awaited: Option<u64>,
    queued: Option<QueuedRepair>,
    running: Option<RunningRepair>,
}

struct QueuedRepair {
    /// A rerun has none, because it is yet to be seen whether anything was wrong.
    wrong_turn: Option<u64>,
    snapshot: Option<Snapshot>,
}

struct RunningRepair {
    /// The turns after which the two states are compared.
    turns: u64,
    wrong_turn: Option<u64>,
    /// The hashes on the way to the suspect state, its own hash, and its encoding.
    first_run: Window<Option<StateHash>>,
    first_hash: Option<StateHash>,
    actual: Option<Arc<[u8]>>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum RepairStep {
    /// Save the suspect state, and go back to a trusted one. The host may have sent one.
    Restart(Option<Snapshot>),
    /// Save the state that has run again, and compare the two.
    Compare,
    /// There is nothing to compare.
    End,
}

impl Repair {
    pub fn is_under_way(&self) -> bool {
        self.running.is_some() || self.queued.is_some()
    }

    /// Whether the state is in doubt.
    pub fn is_suspect(&self) -> bool {
        self.is_under_way() || self.awaited.is_some()
    }

    /// The turn that the host found wrong, if no repair of it has been queued.
    pub fn wrong_turn(&self) -> Option<u64> {
        self.awaited
    }

    pub fn runs_beyond(&self, turn: u64) -> bool {
        self.running.as_ref().is_some_and(|running| running.turns > turn)
    }

    pub fn await_snapshot(&mut self, wrong_turn: u64) {
        self.awaited = Some(wrong_turn);
    }

    /// The host has sent the snapshot for a repair, or has none.
    pub fn take_snapshot(&mut self, snapshot: Option<Snapshot>) {
        if let Some(turn) = self.awaited.take() {
            self.queued = Some(QueuedRepair { wrong_turn: Some(turn), snapshot });
        }
    }

    pub fn queue_rerun(&mut self) {
        self.queued = Some(QueuedRepair { wrong_turn: None, snapshot: None });
    }

    pub fn forget_queued(&mut self) {
        (self.awaited, self.queued) = (None, None);
    }

    /// Whether there is a step to take for a state that has run this many turns.
    pub fn is_due(&self, turns: u64) -> bool {
        match (&self.running, &self.queued) {
            (Some(running), _) => turns >= running.turns,
            (None, Some(queued)) => queued.snapshot.as_ref().is_none_or(|it| turns >= it.turns),
            (None, None) => false,
        }
    }

    /// The step that is due for a state with these turns, these hashes so far and this last hash.
    pub fn advance(
        &mut self,
        turns: u64,
        hashes: &Window<Option<StateHash>>,
        first_hash: Option<StateHash>,
    ) -> Option<RepairStep> {
        Some(match &self.running {
            _ if !self.is_due(turns) => return None,
            Some(RunningRepair { wrong_turn: Some(_), actual: Some(_), .. }) => RepairStep::Compare,
            Some(_) => RepairStep::End,
            None => {
                let QueuedRepair { wrong_turn, snapshot } = self.queued.take()?;
                let first_run = hashes.clone();
                self.running =
                    Some(RunningRepair { turns, wrong_turn, first_run, first_hash, actual: None });
                RepairStep::Restart(snapshot)
            }
        })
    }

    pub fn keep_actual(&mut self, bytes: Option<Arc<[u8]>>) {
        self.running.iter_mut().for_each(|running| running.actual.clone_from(&bytes));
    }

    pub fn actual(&self) -> Option<Arc<[u8]>> {
        self.running.as_ref()?.actual.clone()
    }

    /// Notes the first turn after which a rerun has another hash than the first run had.
    pub fn compare_with_first_run(&mut self, turn: u64, hash: StateHash) {
        if let Some(running) = self.running.as_mut().filter(|it| it.wrong_turn.is_none())
            && running.first_run.get(turn).copied().flatten().is_some_and(|first| first != hash)
        {
            running.wrong_turn = Some(turn);
        }
    }

    /// Ends the running repair. If a turn was wrong, returns it and the suspect state's hash.
    pub fn end(&mut self) -> Option<(u64, Option<StateHash>)> {
        self.running.take().and_then(|running| Some((running.wrong_turn?, running.first_hash)))
    }
}

/// The desyncs that the game has been told of, on any peer.
#[derive(Default)]
pub(in crate::peer) struct DesyncLog {
    /// This peer's last finding, until it is announced.
    own: Option<DesyncReport>,
    announced: BTreeSet<(u64, Option<SeatId>)>,
}

impl DesyncLog {
    pub fn keep(&mut self, own: DesyncReport) {
        self.own = Some(own);
    }

    /// Reports a desync once, with both states if this peer compared them.
    pub fn announce(&mut self, report: DesyncReport, events: &mut EventQueue, stats: &mut Stats) {
        let (key, decided) = ((report.turn, report.player), report.decided);
        let own = self.own.take_if(|own| (own.turn, own.player) == key);
        if self.announced.len() < MAX_ANNOUNCED && self.announced.insert(key) {
            stats.counts.desyncs += 1;
            events.push(Event::Desync(DesyncReport { decided, ..own.unwrap_or(report) }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(number: u8) -> StateHash {
        StateHash::of_bytes(&[number])
    }

    #[test]
    fn a_rerun_finds_the_first_turn_whose_hash_differs() {
        let (mut repair, mut hashes) = (Repair::default(), Window::default());
        [0, 1, 2].into_iter().for_each(|number| hashes.push(Some(hash(number))));
        repair.queue_rerun();
        assert_eq!(repair.advance(3, &hashes, Some(hash(2))), Some(RepairStep::Restart(None)));
        repair.keep_actual(Some([9].into()));
        (0..).zip([0, 7, 8]).for_each(|(turn, it)| repair.compare_with_first_run(turn, hash(it)));
        assert_eq!(repair.advance(2, &hashes, None), None);
        assert_eq!(repair.advance(3, &hashes, None), Some(RepairStep::Compare));
        assert_eq!(repair.end(), Some((1, Some(hash(2)))));
    }

    #[test]
    fn a_repair_waits_until_the_game_has_reached_the_host_s_snapshot() {
        let mut repair = Repair::default();
        repair.await_snapshot(4);
        assert!(repair.is_suspect() && !repair.is_due(100));
        repair.take_snapshot(Some(Snapshot { turns: 10, checksum: [0; 8], bytes: [].into() }));
        assert!(!repair.is_due(9) && repair.is_due(10));
    }

    #[test]
    fn a_desync_is_announced_once() {
        let (mut log, mut events, mut stats) = <(DesyncLog, EventQueue, Stats)>::default();
        let report =
            DesyncReport { turn: 4, player: None, decided: true, fields: Vec::new(), states: None };
        (0..2).for_each(|_| log.announce(report.clone(), &mut events, &mut stats));
        assert_eq!([events.pop(), events.pop()], [Some(Event::Desync(report)), None]);
    }
}
