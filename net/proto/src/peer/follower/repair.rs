//! Puts a wrong state right, and finds out what was wrong with it.
//!
//! A repair saves the suspect state, loads a trusted one, runs that to the same turn, and compares
//! the two. The trusted state is the host's snapshot, or else the anchor: this peer's own latest
//! snapshot whose hash was agreed.

use std::collections::BTreeSet;
use std::sync::Arc;

use tercio_core::{Difference, SeatId, StateHash};

use super::Follower;
use super::chore::{Chore, Snapshot};
use crate::channel::Window;
use crate::desync::{DesyncReport, DesyncStates, bounded};
use crate::peer::Event;
use crate::peer::context::Context;
use crate::wire::Message;

const MAX_NOTICES: usize = 4_096;

#[derive(Default)]
pub(super) struct Repairs {
    /// Without one, the trusted state is that before turn 0.
    pub anchor: Option<Snapshot>,
    /// The next anchor, until its hash is agreed.
    pub candidate: Option<Snapshot>,
    /// The turn at which the last candidate was asked for.
    pub anchored_at: u64,
    /// The turn that the host found wrong, while its snapshot is on the way.
    wrong_turn: Option<u64>,
    next: Option<Order>,
    job: Option<Job>,
    /// This peer's last finding, until the host has announced it.
    finding: Option<DesyncReport>,
    notices: BTreeSet<(u64, Option<SeatId>)>,
}

struct Order {
    wrong_turn: Option<u64>,
    snapshot: Option<Snapshot>,
}

struct Job {
    /// The turns after which the two states are compared.
    turns: u64,
    wrong_turn: Option<u64>,
    first_run: Window<Option<StateHash>>,
    first_hash: Option<StateHash>,
    actual: Option<Arc<[u8]>>,
}

impl Repairs {
    pub fn is_under_way(&self) -> bool {
        self.job.is_some() || self.next.is_some()
    }

    /// Whether the state is in doubt.
    pub fn is_suspect(&self) -> bool {
        self.is_under_way() || self.wrong_turn.is_some()
    }

    pub fn forget_orders(&mut self) {
        (self.wrong_turn, self.next) = (None, None);
    }

    pub fn drop_candidate(&mut self) {
        self.candidate = None;
    }

    pub fn promote_candidate(&mut self, verified: u64, doubted: u64) {
        let judged = self.candidate.take_if(|candidate| candidate.turns <= verified);
        if let Some(candidate) = judged.filter(|candidate| candidate.turns > doubted) {
            self.anchor = Some(candidate);
        }
    }

    pub fn compare_with_first_run(&mut self, turn: u64, hash: StateHash) {
        if let Some(job) = self.job.as_mut().filter(|job| job.wrong_turn.is_none())
            && job.first_run.get(turn).copied().flatten().is_some_and(|first| first != hash)
        {
            job.wrong_turn = Some(turn);
        }
    }

    /// The host has sent the snapshot for a repair, or has none.
    pub fn take_snapshot(&mut self, snapshot: Option<Snapshot>) {
        if let Some(turn) = self.wrong_turn.take() {
            self.next = Some(Order { wrong_turn: Some(turn), snapshot });
        }
    }
}

impl Follower {
    pub(super) fn await_repair(&mut self, round: u32, turn: u64, is_proven: bool) {
        if round == self.playback.round {
            self.playback.is_borrowed |= !is_proven;
            self.repairs.wrong_turn = Some(turn);
        }
    }

    pub(super) fn order_rerun(&mut self, round: u32) {
        if round == self.playback.round {
            self.repairs.next = Some(Order { wrong_turn: None, snapshot: None });
        }
    }

    pub(super) fn is_repair_due(&self) -> bool {
        let turn = self.playback.turn;
        match (&self.repairs.job, &self.repairs.next) {
            (Some(job), _) => turn >= job.turns,
            (None, Some(order)) => {
                order.snapshot.as_ref().is_none_or(|snapshot| turn >= snapshot.turns)
            }
            (None, None) => false,
        }
    }

    pub(super) fn continue_repair(&mut self, context: &mut Context) {
        let can_save = self.config().settings.snapshots;
        if let Some(job) = &self.repairs.job {
            match (job.wrong_turn, &job.actual) {
                (None, _) => self.repairs.job = None,
                (Some(_), Some(_)) => self.playback.chores.push_back(Chore::SaveExpected),
                (Some(_), None) => self.end_repair(None, &[], context),
            }
        } else if let Some(Order { wrong_turn, snapshot }) = self.repairs.next.take() {
            let playback = &mut self.playback;
            let (turns, first_run, first_hash) =
                (playback.turn, playback.hashes.clone(), playback.hash);
            self.repairs.job = Some(Job { turns, wrong_turn, first_run, first_hash, actual: None });
            playback.chores.extend(can_save.then_some(Chore::SaveActual));
            playback.chores.push_back(
                snapshot.or(self.repairs.anchor.clone()).map_or(Chore::Build, Chore::Load),
            );
        }
    }

    pub(super) fn take_actual(&mut self, bytes: Option<Arc<[u8]>>) {
        self.repairs.job.iter_mut().for_each(|job| job.actual.clone_from(&bytes));
    }

    pub(super) fn take_expected(&mut self, bytes: Option<Arc<[u8]>>, context: &mut Context) {
        let actual = self.repairs.job.as_ref().and_then(|job| job.actual.clone());
        match actual.zip(bytes) {
            Some((actual, expected)) => {
                let states = DesyncStates { turns: self.playback.turn, actual, expected };
                self.playback.chores.push_back(Chore::Compare(states));
            }
            None => self.end_repair(None, &[], context),
        }
    }

    pub(super) fn end_repair(
        &mut self,
        states: Option<DesyncStates>,
        fields: &[Difference],
        context: &mut Context,
    ) {
        let Some(Job { wrong_turn: Some(turn), first_hash, .. }) = self.repairs.job.take() else {
            return;
        };
        let fields = bounded(fields);
        let decided = !self.playback.is_borrowed;
        context.tell(&Message::Finding { turn, fields: fields.clone() });
        self.repairs.finding =
            Some(DesyncReport { turn, player: self.seat, decided, fields, states });
        if self.seat.is_none() || !self.is_attached() {
            self.take_notice(turn, self.seat, decided, &[], context);
        }
        if decided && (first_hash.is_none() || first_hash != self.playback.hash) {
            context.report.repairs += 1;
            context.emit(Event::Repaired);
        }
    }

    /// Reports a desync, once, with both states if this peer compared them.
    pub(super) fn take_notice(
        &mut self,
        turn: u64,
        player: Option<SeatId>,
        decided: bool,
        fields: &[Difference],
        context: &mut Context,
    ) {
        let own = self.repairs.finding.take_if(|own| (own.turn, own.player) == (turn, player));
        if self.repairs.notices.len() < MAX_NOTICES && self.repairs.notices.insert((turn, player)) {
            let fields = bounded(fields);
            let report =
                own.unwrap_or(DesyncReport { turn, player, decided, fields, states: None });
            context.report.desyncs += 1;
            context.emit(Event::Desync(DesyncReport { decided, ..report }));
        }
    }

    /// The match is over, and this peer's last hash is not the agreed one.
    pub(super) fn report_unrepaired(&mut self, context: &mut Context) {
        let turn = self.repairs.wrong_turn.unwrap_or(self.playback.hashes.base());
        self.take_notice(
            turn.min(self.log.turns().saturating_sub(1)),
            self.seat,
            true,
            &[],
            context,
        );
    }

    /// A snapshot did not load, or did not have its hash: fall back on the next best state.
    pub(super) fn reject_snapshot(&mut self, snapshot: &Snapshot) {
        self.repairs.anchor.take_if(|anchor| Arc::ptr_eq(&anchor.bytes, &snapshot.bytes));
        self.playback
            .chores
            .push_front(self.repairs.anchor.clone().map_or(Chore::Build, Chore::Load));
    }

    /// The log has lost its turns from this one on. If any of them ran, go back to the anchor.
    pub(super) fn discard_ticks_from(&mut self, turn: u64, context: &mut Context) {
        let tick = turn * self.config().ticks_per_turn();
        self.pacer.move_to(self.pacer.tick().min(tick));
        if self.ticks_played() <= tick
            && self.repairs.job.as_ref().is_none_or(|job| job.turns <= turn)
        {
            return;
        }
        context.report.rollbacks += 1;
        self.repairs.job = None;
        let playback = &mut self.playback;
        playback.hashes.truncate(turn);
        (playback.is_sound, playback.is_over, playback.last_word) = (false, false, None);
        playback.defeated_after = None;
        playback.asked = playback.asked.take().map(|_| Chore::Void);
        playback.chores = [self.repairs.anchor.clone().map_or(Chore::Build, Chore::Load)].into();
    }
}
