//! One process's copy of the log.

use std::collections::VecDeque;
use std::ops::Range;

use tercio_core::{Chain, Turn};

use super::store::{Store, decode_turns, epoch_at};
use crate::log::{LogState, Roster};
use crate::wire::{Checksum, LogStatus, Turns};

/// No copy grows beyond this, whatever a host sends.
const MAX_BYTES: usize = 1 << 30;
/// The most that one reply to a request for turns holds, unless it is a single turn.
const BATCH_BYTES: usize = 32 << 10;
const BATCH_TURNS: u64 = 4_096;
const KEPT_CHAINS: usize = 64;

/// Turns up to `settled` are final. Later ones may yet be replaced by those of another epoch.
#[derive(Clone)]
pub(crate) struct TurnLog {
    store: Store,
    backfill: Option<Backfill>,
    pub head: LogState,
    pub settled: LogState,
    /// The chains after some of the unsettled turns, so that settling need not hash them again.
    chains: VecDeque<Chain>,
}

/// The turns before a snapshot, while they arrive.
#[derive(Clone)]
struct Backfill {
    store: Store,
    chain: Chain,
    goal: Chain,
}

impl TurnLog {
    /// A copy that holds no turn yet and goes on from `state`.
    pub fn new(state: LogState) -> Self {
        let backfill = (state.turns() > 0).then(|| Backfill {
            store: Store::default(),
            chain: Chain::default(),
            goal: state.chain,
        });
        let store = Store::starting_at(state.turns());
        Self { store, backfill, head: state.clone(), settled: state, chains: VecDeque::new() }
    }

    pub fn turns(&self) -> u64 {
        self.head.turns()
    }

    pub fn has_ended(&self) -> bool {
        self.head.roster.end.is_some()
    }

    pub fn size(&self) -> usize {
        self.store.size() + self.backfill.as_ref().map_or(0, |early| early.store.size())
    }

    pub fn is_full(&self) -> bool {
        self.size() > MAX_BYTES
    }

    pub fn push(&mut self, turn: &Turn) {
        debug_assert_eq!(turn.number(), self.turns());
        self.store.push(turn);
        self.head.apply(turn);
        if self.chains.len() < KEPT_CHAINS {
            self.chains.push_back(self.head.chain);
        }
    }

    /// Discards the unsettled turns from `end` on.
    pub fn truncate(&mut self, end: u64) {
        self.store.truncate(end.max(self.settled.turns()));
        self.head = self.replay(self.settled.clone(), end);
        self.chains.clear();
    }

    /// Carries a state of this log forward until it has `turns` turns, or the log ends.
    pub fn replay(&self, mut state: LogState, turns: u64) -> LogState {
        while state.turns() < turns
            && let Some(turn) = self.store.turn(state.turns())
        {
            state.apply(&turn);
        }
        state
    }

    pub fn settle(&mut self, turns: u64) {
        if turns >= self.turns() && self.settled.turns() < self.turns() {
            self.settled.clone_from(&self.head);
            self.chains.clear();
        }
        while self.settled.turns() < turns.min(self.turns())
            && let Some(turn) = self.store.turn(self.settled.turns())
        {
            match self.chains.pop_front_if(|chain| chain.turns() == turn.number() + 1) {
                Some(chain) => self.settled.apply_chained(&turn, chain),
                None => self.settled.apply(&turn),
            }
        }
    }

    /// Whether `holds` is true of the roster at every point from the last settled turn to the head.
    /// Only a majority at all those points overlaps every majority that settled a turn.
    pub fn holds_throughout(&self, holds: impl Fn(&Roster) -> bool) -> bool {
        let mut roster = self.settled.roster.clone();
        let mut unsettled = (self.settled.turns()..self.turns()).filter_map(|n| self.turn(n));
        holds(&roster)
            && unsettled.all(|turn| {
                turn.entries().iter().for_each(|entry| roster.apply(entry));
                holds(&roster)
            })
    }

    fn store_of(&self, number: u64) -> &Store {
        match &self.backfill {
            Some(early) if number < early.goal.turns() => &early.store,
            _ => &self.store,
        }
    }

    pub fn turn(&self, number: u64) -> Option<Turn> {
        self.store_of(number).turn(number)
    }

    pub fn has_turn(&self, number: u64) -> bool {
        self.store_of(number).range().contains(&number)
    }

    pub fn turn_size(&self, number: u64) -> usize {
        self.store.bytes(number..number + 1).len()
    }

    /// Drops the start of a run, as far as it repeats this log.
    pub fn skip_known(&self, turns: &mut Turns) {
        let known = self.store.bytes(turns.first..self.turns());
        if self.store.range().contains(&turns.first) && turns.bytes.starts_with(known) {
            turns.bytes.drain(..known.len());
            turns.first = self.turns();
        }
    }

    pub fn run(&self, range: Range<u64>) -> Turns {
        Turns { first: range.start, bytes: self.store.bytes(range).to_vec(), mac: None }
    }

    /// As much of the start of `wanted` as makes one reply.
    pub fn batch(&self, wanted: Range<u64>) -> Range<u64> {
        let held = self.store.range();
        if !held.contains(&wanted.start) {
            return wanted.start..wanted.start;
        }
        let limit = wanted.end.clamp(wanted.start, held.end.min(wanted.start + BATCH_TURNS));
        let is_full = |end: &u64| self.store.bytes(wanted.start..*end).len() >= BATCH_BYTES;
        wanted.start..(wanted.start..limit).find(is_full).unwrap_or(limit)
    }

    pub fn checksum(&self, number: u64) -> Option<Checksum> {
        self.store_of(number).checksum(number)
    }

    pub fn set_checksum(&mut self, number: u64, checksum: Option<Checksum>) {
        self.store.set_checksum(number, checksum);
    }

    /// Where epochs start, from the one that holds turn `from`.
    pub fn epochs_since(&self, from: u64) -> Vec<(u64, u64)> {
        let epochs = &self.store.epochs;
        epochs[epochs.iter().rposition(|(first, _)| *first <= from).unwrap_or(0)..].to_vec()
    }

    /// How many of these turns a log with those epochs shares, or `None` if it differs in a
    /// settled one.
    pub fn common_turns(&self, epochs: &[(u64, u64)]) -> Option<u64> {
        let settled = self.settled.turns();
        if settled > 0 && epoch_at(epochs, settled - 1) != Some(self.settled.epoch) {
            return None;
        }
        let differs = |turn: &u64| epoch_at(epochs, *turn) != epoch_at(&self.store.epochs, *turn);
        Some((settled..self.turns()).find(differs).unwrap_or(self.turns()))
    }

    /// How many turns a peer that holds this surely has in common with this log.
    pub fn turns_shared_with(&self, status: &LogStatus) -> u64 {
        let held = status.chain.turns().min(self.turns());
        let last = held.checked_sub(1).and_then(|number| self.turn(number));
        let is_prefix = held == status.chain.turns()
            && last.is_some_and(|turn| turn.epoch() == status.log_epoch);
        if is_prefix { held } else { status.settled.min(held) }
    }

    /// The turns that a snapshot skipped and that have not arrived since.
    pub fn missing(&self) -> Option<Range<u64>> {
        self.backfill.as_ref().map(|early| early.chain.turns()..early.goal.turns())
    }

    /// Adds turns that a snapshot skipped. Returns `false` if they do not lead to it.
    pub fn backfill(&mut self, turns: &Turns, checksums: &[Option<Checksum>]) -> bool {
        let Some(mut early) = self.backfill.take() else { return true };
        for (turn, checksum) in decode_turns(turns).zip(checksums) {
            if turn.number() == early.chain.turns() && turn.number() < early.goal.turns() {
                early.chain.extend(&turn);
                early.store.push(&turn);
                early.store.set_checksum(turn.number(), *checksum);
            }
        }
        if early.chain == early.goal {
            early.store.append(&self.store);
            self.store = early.store;
            return true;
        }
        let is_sound = early.chain.turns() < early.goal.turns();
        self.backfill = Some(early);
        is_sound && !self.is_full()
    }
}
