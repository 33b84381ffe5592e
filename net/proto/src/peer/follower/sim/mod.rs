//! The game's simulation as a peer sees it: how far it has run, whether it can be played from, and
//! what it is asked to do between turns.

mod checkpoints;
mod checksums;
mod playhead;
mod repair;
mod request;
mod transfer;

use std::collections::VecDeque;
use std::sync::Arc;

pub(super) use playhead::Playhead;
use tercio_core::{Difference, Outcome, StateHash};

use self::checkpoints::Checkpoints;
use self::checksums::Checksums;
use self::repair::{DesyncLog, Repair, RepairStep};
use self::request::{Purpose, SimRequest, Snapshot};
use self::transfer::SnapshotTransfer;
use super::log_copy::LogCopy;
use crate::desync::{DesyncReport, DesyncStates, bounded};
use crate::log::TurnLog;
use crate::peer::report::Stats;
use crate::peer::uplink::ToHost;
use crate::peer::{Answer, Failure, Step};
use crate::wire::{ClientHeader, Flags, Message, checksum_of};

/// A game that catches up stops at this many checksums that the host has not judged.
const MAX_UNVERIFIED: u64 = 8_192;

pub(super) struct Sim {
    state: SimState,
    pub playhead: Playhead,
    requests: VecDeque<SimRequest>,
    /// The request that the game has yet to answer.
    asked: Option<SimRequest>,
    /// The state's hash, if it was taken since the last tick.
    hash: Option<StateHash>,
    game: GameStatus,

    pub checksums: Checksums,
    pub checkpoints: Checkpoints,
    pub transfer: SnapshotTransfer,
    repair: Repair,
    pub desyncs: DesyncLog,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SimState {
    /// The game builds the state before turn 0, and the host has not said where this peer starts.
    Building,
    /// That state is built. The host has yet to say where this peer starts, or to send the
    /// snapshot.
    Built,
    /// The state is being built or loaded, for the start or in place of a wrong one.
    Loading,
    /// Ticks can run.
    Ready,
}

/// What the game has said of its present state.
#[derive(Default)]
struct GameStatus {
    is_over: bool,
    /// The number of turns after which this player was out of the game.
    defeated_after: Option<u64>,
    /// The hash and the outcome after the last turn.
    final_report: Option<(StateHash, Outcome)>,
}

/// What the game can do next.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Work {
    Request,
    /// Run a tick, once that is due.
    Tick,
}

/// What a repair found.
pub(super) struct Finding {
    pub report: DesyncReport,
    /// Whether the state was wrong, and is now right.
    pub is_repaired: bool,
}

/// The state, and what the host says of it.
impl Sim {
    pub fn new() -> Self {
        Self {
            state: SimState::Building,
            playhead: Playhead::new(),
            requests: [SimRequest::Build].into(),
            asked: None,
            hash: None,
            game: GameStatus::default(),
            checksums: Checksums::default(),
            checkpoints: Checkpoints::default(),
            transfer: SnapshotTransfer::default(),
            repair: Repair::default(),
            desyncs: DesyncLog::default(),
        }
    }

    pub fn is_ready(&self) -> bool {
        self.state == SimState::Ready
    }

    /// Whether the host has yet to say where this peer starts, or to send the snapshot.
    pub fn is_awaiting_start(&self) -> bool {
        matches!(self.state, SimState::Building | SimState::Built)
    }

    fn is_valid(&self) -> bool {
        matches!(self.state, SimState::Built | SimState::Ready)
    }

    /// Says whether the game has a state that is whole: the first, or a snapshot that was verified.
    pub fn set_valid(&mut self, is_valid: bool) {
        self.state = match (self.is_awaiting_start(), is_valid) {
            (true, false) => SimState::Building,
            (true, true) => SimState::Built,
            (false, false) => SimState::Loading,
            (false, true) => SimState::Ready,
        };
    }

    fn start_from_turn_0(&mut self) {
        self.state = if self.is_valid() { SimState::Ready } else { SimState::Loading };
    }

    /// Enters an epoch. For a game that has not started, the ticks that are sealed are the past.
    pub fn join(&mut self, sealed_ticks: u64, snapshot_follows: bool) {
        if self.is_awaiting_start() {
            self.playhead.frontier = sealed_ticks;
            if !snapshot_follows {
                self.start_from_turn_0();
            }
        }
    }

    /// Takes a snapshot that the host has sent: to start from, or for a repair.
    pub fn take_snapshot(&mut self, snapshot: Snapshot) {
        if self.is_awaiting_start() {
            self.state = SimState::Loading;
            self.checkpoints.note_saved(snapshot.turns);
            self.requests.push_back(SimRequest::Load(snapshot));
        } else {
            self.repair.take_snapshot(Some(snapshot));
        }
    }

    pub fn do_without_snapshot(&mut self) {
        self.start_from_turn_0();
        self.repair.take_snapshot(None);
    }

    /// The host has found this round's checksum of a turn wrong.
    pub fn await_repair(&mut self, round: u32, turn: u64, is_proven: bool) {
        if round == self.checksums.round() {
            self.checksums.is_borrowed |= !is_proven;
            self.repair.await_snapshot(turn);
        }
    }

    /// The host wants this round run again from the last checkpoint.
    pub fn rerun(&mut self, round: u32) {
        if round == self.checksums.round() {
            self.repair.queue_rerun();
        }
    }

    /// Forgets what the host has asked for on a connection that is gone.
    pub fn forget_host(&mut self) {
        self.transfer = SnapshotTransfer::default();
        self.repair.forget_queued();
    }

    /// The host has judged this round's checksums of so many turns. Those from turn `unconfirmed`
    /// on were right, and of earlier ones nothing is known.
    pub fn take_verified(&mut self, turns: u64, unconfirmed: u64, log: &mut TurnLog) {
        self.checksums.take_verified(turns, unconfirmed, log);
        self.checkpoints.promote(self.checksums.unverified().base(), unconfirmed);
    }

    /// The log has lost its turns from this one on. If any of them ran, the game goes back to the
    /// last checkpoint. Returns whether it does.
    pub fn discard_from(&mut self, turn: u64, copy: &LogCopy) -> bool {
        let tick = turn * copy.ticks_per_turn();
        self.playhead.frontier = self.playhead.frontier.min(tick);
        if self.playhead.ticks(copy) <= tick && !self.repair.runs_beyond(turn) {
            return false;
        }
        self.repair.end();
        self.checksums.truncate(turn);
        self.set_valid(false);
        self.game = GameStatus::default();
        self.asked = self.asked.take().map(|_| SimRequest::Cancelled);
        self.requests = [self.checkpoints.restore()].into();
        true
    }
}

/// What the game says of its state.
impl Sim {
    /// Whether the game can speak of its state: a valid one, or a snapshot that it has just loaded.
    fn has_state(&self) -> bool {
        self.is_valid() || matches!(self.requests.front(), Some(SimRequest::Verify(_)))
    }

    pub fn report_over(&mut self) {
        self.game.is_over |= self.has_state();
    }

    pub fn report_defeated(&mut self) {
        if self.has_state() {
            self.game.defeated_after.get_or_insert(self.playhead.turn);
        }
    }

    /// The flags that tell the host whether the game is over, and whether this player is out of it.
    pub fn game_flags(&self) -> Flags {
        let GameStatus { is_over, defeated_after, .. } = self.game;
        let is_verified = |turns| turns <= self.checksums.unverified().base();
        Flags::default()
            .with(ClientHeader::OVER, is_over && self.is_valid())
            .with(
                ClientHeader::DEFEATED,
                defeated_after.is_some_and(is_verified) && self.is_valid(),
            )
            .with(ClientHeader::SEEMS_DEFEATED, defeated_after.is_some())
    }

    pub fn send_final_report(&self, host: &mut ToHost<'_>) {
        let report = self.game.final_report.as_ref().filter(|_| !self.checksums.is_borrowed);
        if let Some((hash, outcome)) = report {
            host.send(&Message::FinalReport(self.checksums.round(), *hash, outcome.clone()));
        }
    }

    /// The hash after the last turn, once no repair can change it.
    pub fn final_hash(&self) -> Option<StateHash> {
        let (hash, _) = self.game.final_report.as_ref()?;
        (!self.repair.is_under_way()).then_some(*hash)
    }

    /// The report for a match that has ended on another hash than this peer's.
    pub fn unrepaired(&self, copy: &LogCopy) -> DesyncReport {
        let turn = self.repair.wrong_turn().unwrap_or(self.checksums.unverified().base());
        let turn = turn.min(copy.log.turns().saturating_sub(1));
        DesyncReport { turn, player: copy.seat, decided: true, fields: Vec::new(), states: None }
    }
}

/// Requests and answers.
impl Sim {
    /// Whether the game owes an answer.
    pub fn is_busy(&self) -> bool {
        self.asked.is_some()
    }

    pub fn is_hashing(&self) -> bool {
        matches!(self.asked, Some(SimRequest::Hash))
    }

    pub fn next_work(&self, copy: &LogCopy, has_verdict: bool) -> Option<Work> {
        let must_wait_for_host = self.checksums.unverified().len() >= MAX_UNVERIFIED
            && self.playhead.is_past(copy)
            && !has_verdict
            && !self.repair.is_suspect();
        if self.is_busy() {
            None
        } else if !self.requests.is_empty() || self.needs_planning(copy) {
            Some(Work::Request)
        } else {
            let can_run = self.is_ready() && copy.log.has_turn(self.playhead.turn);
            (can_run && !must_wait_for_host).then_some(Work::Tick)
        }
    }

    /// Whether the game is idle between two turns, and [`plan`](Self::plan) has something to do.
    pub fn needs_planning(&self, copy: &LogCopy) -> bool {
        let turn = self.playhead.turn;
        let is_idle = self.requests.is_empty() && !self.is_busy() && self.playhead.tick == 0;
        let must_finish =
            copy.log.has_ended() && turn == copy.log.turns() && self.game.final_report.is_none();
        is_idle
            && self.is_ready()
            && (self.repair.is_due(turn) || self.save_due(copy).is_some() || must_finish)
    }

    /// Why the state should be saved as it is now, if it should.
    fn save_due(&self, copy: &LogCopy) -> Option<Purpose> {
        let turn = self.playhead.turn;
        if self.hash.is_none() || self.repair.is_suspect() || !copy.settings().snapshots {
            None
        } else if self.transfer.is_wanted(turn) {
            Some(Purpose::Upload)
        } else {
            self.checkpoints.is_due(turn, copy.config()).then_some(Purpose::Checkpoint)
        }
    }

    /// Queues the requests that are due between two turns, or ends a repair.
    pub fn plan(&mut self, copy: &LogCopy) -> Option<Finding> {
        match self.repair.advance(self.playhead.turn, self.checksums.unverified(), self.hash) {
            None => {
                let save = self.save_due(copy);
                self.requests.push_back(save.map_or(SimRequest::Finish, SimRequest::Save));
            }
            Some(RepairStep::Restart(snapshot)) => {
                let save = copy.settings().snapshots.then_some(SimRequest::Save(Purpose::Actual));
                let load = self.checkpoints.restart(snapshot);
                self.requests.extend(save.into_iter().chain([load]));
            }
            Some(RepairStep::Compare) => {
                self.requests.push_back(SimRequest::Save(Purpose::Expected))
            }
            Some(RepairStep::End) => return self.end_repair(None, &[], copy),
        }
        None
    }

    /// Hands out the next request, if there is one.
    pub fn next_request(&mut self, copy: &LogCopy) -> Option<Step> {
        let request = self.requests.pop_front()?;
        match &request {
            SimRequest::Build => self.begin_round(0, copy),
            SimRequest::Load(snapshot) => self.begin_round(snapshot.turns, copy),
            _ => {}
        }
        Some(self.asked.insert(request).step(&copy.charter))
    }

    /// The state is about to be replaced by one that has run this many turns.
    fn begin_round(&mut self, turns: u64, copy: &LogCopy) {
        self.set_valid(false);
        (self.hash, self.game) = (None, GameStatus::default());
        self.playhead.seek(turns, copy);
        self.checksums.begin_round(turns);
        self.checkpoints.pending = None;
    }

    /// Notes that a tick has been handed out.
    pub fn note_tick(&mut self, copy: &LogCopy, stats: &mut Stats) {
        self.hash = None;
        let Some(turns) = self.playhead.step(copy) else { return };
        stats.counts.turns = turns;
        let is_last = copy.log.has_ended() && turns == copy.log.turns();
        if is_last || turns.is_multiple_of(copy.settings().hash_interval.into()) {
            self.requests.push_back(SimRequest::Hash);
        } else {
            self.checksums.push(None);
        }
    }

    /// Returns a finding if the answer ends a repair.
    pub fn take_answer(
        &mut self,
        answer: Answer,
        copy: &LogCopy,
        host: &mut ToHost<'_>,
        stats: &mut Stats,
    ) -> Result<Option<Finding>, Failure> {
        use SimRequest::{Build, Cancelled, Compare, Finish, Hash, Load, Save, Verify};
        match (self.asked.take().unwrap_or(Cancelled), answer) {
            (Cancelled, _) => {}
            (Build, Answer::Done) => self.set_valid(self.requests.is_empty()),
            (Hash, Answer::Hash(hash)) => {
                self.repair.compare_with_first_run(self.playhead.turn - 1, hash);
                self.checksums.push(Some(hash));
                (self.hash, stats.counts.final_hash) = (Some(hash), Some(hash));
            }
            (Finish, Answer::Outcome(outcome)) => {
                self.game.final_report = Some((self.hash.unwrap_or_default(), outcome));
                self.send_final_report(host);
            }
            (Build | Hash | Finish, Answer::Failed(reason)) => return Err(Failure::Game(reason)),
            (Build | Hash | Finish, _) => {
                return Err(Failure::Game("it gave an answer that does not fit the step".into()));
            }
            (Load(snapshot), Answer::Done) => self.requests.push_front(Verify(snapshot)),
            (Verify(snapshot), Answer::Hash(hash)) if checksum_of(hash) == snapshot.checksum => {
                self.set_valid(true);
                (self.hash, stats.counts.final_hash) = (Some(hash), Some(hash));
                stats.counts.turns = snapshot.turns;
                self.checkpoints.has_loaded = !self.repair.is_under_way();
                self.checkpoints.adopt(snapshot);
            }
            (Load(snapshot) | Verify(snapshot), _) => {
                self.checkpoints.reject(&snapshot);
                self.requests.push_front(self.checkpoints.restore());
            }
            (Compare(states), Answer::Differences(fields)) => {
                return Ok(self.end_repair(Some(states), &fields, copy));
            }
            (Compare(states), _) => return Ok(self.end_repair(Some(states), &[], copy)),
            (Save(purpose), Answer::Snapshot(bytes)) => {
                return Ok(self.take_saved(purpose, Some(bytes.into()), copy, host));
            }
            (Save(purpose), _) => return Ok(self.take_saved(purpose, None, copy, host)),
        }
        Ok(None)
    }

    /// Takes the encoded state, or `None` from a game that could not save it.
    fn take_saved(
        &mut self,
        purpose: Purpose,
        bytes: Option<Arc<[u8]>>,
        copy: &LogCopy,
        host: &mut ToHost<'_>,
    ) -> Option<Finding> {
        let turns = self.playhead.turn;
        let hashed = bytes.clone().zip(self.hash.map(checksum_of));
        let snapshot = hashed.map(|(bytes, checksum)| Snapshot { turns, checksum, bytes });
        match purpose {
            Purpose::Checkpoint => {
                self.checkpoints.pending = snapshot;
                self.checkpoints.note_saved(turns);
            }
            Purpose::Upload => {
                self.checkpoints.has_shared |= snapshot.is_some();
                self.transfer.offer_if_wanted(snapshot, host);
            }
            Purpose::Actual => self.repair.keep_actual(bytes),
            Purpose::Expected => {
                let Some((actual, expected)) = self.repair.actual().zip(bytes) else {
                    return self.end_repair(None, &[], copy);
                };
                let states = DesyncStates { turns, actual, expected };
                self.requests.push_back(SimRequest::Compare(states));
            }
        }
        None
    }

    fn end_repair(
        &mut self,
        states: Option<DesyncStates>,
        fields: &[Difference],
        copy: &LogCopy,
    ) -> Option<Finding> {
        let (turn, first_hash) = self.repair.end()?;
        let (decided, fields) = (!self.checksums.is_borrowed, bounded(fields));
        Some(Finding {
            report: DesyncReport { turn, player: copy.seat, decided, fields, states },
            is_repaired: decided && (first_hash.is_none() || first_hash != self.hash),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::copy;
    use super::*;
    use crate::wire::ActionQueue;

    /// Takes the next request and answers it.
    fn answer(sim: &mut Sim, copy: &LogCopy, answer: Answer) -> Step {
        let step = sim.next_request(copy).expect("a request waits");
        let host = &mut ToHost { conn: None, out: &mut ActionQueue::default() };
        assert!(sim.take_answer(answer, copy, host, &mut Stats::default()).is_ok());
        step
    }

    #[test]
    fn no_tick_runs_until_the_state_is_built_and_the_host_has_said_where_to_start() {
        let (copy, mut sim) = (copy(2, |_| {}), Sim::new());
        answer(&mut sim, &copy, Answer::Done);
        assert_eq!((sim.state, sim.next_work(&copy, false)), (SimState::Built, None));
        sim.join(1, false);
        assert_eq!((sim.state, sim.next_work(&copy, false)), (SimState::Ready, Some(Work::Tick)));
    }

    #[test]
    fn a_snapshot_with_the_wrong_hash_is_dropped_for_the_first_state() {
        let (copy, mut sim) = (copy(2, |_| {}), Sim::new());
        answer(&mut sim, &copy, Answer::Done);
        sim.join(1, true);
        sim.take_snapshot(Snapshot { turns: 1, checksum: [1; 8], bytes: [7].into() });
        assert_eq!(answer(&mut sim, &copy, Answer::Done), Step::Load([7].into()));
        assert_eq!(answer(&mut sim, &copy, Answer::Hash(StateHash::default())), Step::Hash);
        assert_eq!(sim.state, SimState::Loading);
        assert!(matches!(answer(&mut sim, &copy, Answer::Done), Step::Start(_)));
        assert_eq!((sim.state, sim.playhead.turn), (SimState::Ready, 0));
    }

    #[test]
    fn a_discarded_turn_that_has_run_sends_the_game_back() {
        let (copy, mut sim) = (copy(2, |_| {}), Sim::new());
        answer(&mut sim, &copy, Answer::Done);
        sim.join(0, false);
        sim.note_tick(&copy, &mut Stats::default());
        assert!(!sim.discard_from(1, &copy) && sim.discard_from(0, &copy));
        assert!(matches!(answer(&mut sim, &copy, Answer::Done), Step::Start(_)));
    }
}
