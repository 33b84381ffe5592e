//! Hands the log to the game loop tick by tick, with the chores that fall between turns.

use std::collections::VecDeque;

use tercio_core::{Outcome, StateHash};

use super::Follower;
use super::chore::Chore;
use crate::channel::{SendCursor, Window};
use crate::peer::context::Context;
use crate::peer::{Answer, Failure, Step};
use crate::time::{MS, Micros, Time};
use crate::wire::{EpochStarted, Message, checksum_of};

/// A frame that catches up runs this many ticks, or as many as this much real time has.
const FRAME_TICKS: Micros = 32;
const FRAME_TIME: Micros = 400 * MS;
/// Whole hashes are kept for the recorder for this many turns after they are verified.
const KEPT_HASHES: u64 = 64;
const MAX_UNVERIFIED: u64 = 8_192;

pub(super) struct Playback {
    /// Whole turns that the game's state has run, and ticks of the next.
    pub turn: u64,
    pub tick: u64,
    pub chores: VecDeque<Chore>,
    pub asked: Option<Chore>,
    /// Whether the state is one to play on from: the first, or a snapshot that checked out.
    pub is_sound: bool,
    /// Set until the host has said whether to start from turn 0 or from a snapshot, and sent it.
    pub is_waiting: bool,
    /// The state's hash, if it was taken since the last tick.
    pub hash: Option<StateHash>,
    /// Rises each time that the state is replaced.
    pub round: u32,
    /// This round's hashes that the host has not confirmed.
    pub hashes: Window<Option<StateHash>>,
    pub verified: u64,
    pub verified_hashes: Window<Option<StateHash>>,
    /// Set once it has taken another player's state without proof that it was the right one. Its
    /// hashes are no evidence from then on.
    pub is_borrowed: bool,
    pub is_over: bool,
    /// The number of turns after which this player was out of the game.
    pub defeated_after: Option<u64>,
    pub last_word: Option<(StateHash, Outcome)>,
    pub polled: Time,
    ticks_this_frame: Micros,
}

impl Playback {
    pub fn new() -> Self {
        Self {
            turn: 0,
            tick: 0,
            chores: VecDeque::from([Chore::Build]),
            asked: None,
            is_sound: false,
            is_waiting: true,
            hash: None,
            round: 0,
            hashes: Window::default(),
            verified: 0,
            verified_hashes: Window::default(),
            is_borrowed: false,
            is_over: false,
            defeated_after: None,
            last_word: None,
            polled: Time::LONG_AGO,
            ticks_this_frame: 0,
        }
    }

    /// Whether the game can speak of its state: a sound one, or a snapshot that it has just loaded.
    fn has_state(&self) -> bool {
        self.is_sound || matches!(self.chores.front(), Some(Chore::Verify(_)))
    }

    pub fn is_loaded(&self) -> bool {
        self.is_sound && !self.is_waiting
    }
}

impl Follower {
    pub(super) fn ticks_played(&self) -> u64 {
        self.playback.turn * self.config().ticks_per_turn() + self.playback.tick
    }

    /// On first entering an epoch: what has been sealed by now is the past.
    pub(super) fn join_play(&mut self, open: &EpochStarted) {
        if self.playback.is_waiting {
            self.playback.is_waiting = open.snapshot_follows;
            self.pacer.move_to(open.turns * self.config().ticks_per_turn());
        }
    }

    /// How many ticks the player is shown.
    pub(super) fn ticks_shown(&self) -> u64 {
        self.ticks_played().max(self.present.tick)
    }

    pub fn next_step_at(&self) -> Option<Time> {
        let present = self.playback.asked.is_none().then(|| self.present_due()).flatten();
        self.step_due().into_iter().chain(present).min()
    }

    fn step_due(&self) -> Option<Time> {
        let playback = &self.playback;
        if self.is_thin() {
            self.next_frame_at()
        } else if playback.asked.is_some() {
            None
        } else if !playback.chores.is_empty()
            || (playback.tick == 0 && self.has_chore_between_turns())
        {
            Some(Time::LONG_AGO)
        } else if !playback.is_loaded()
            || !self.log.has_turn(playback.turn)
            || self.is_outrunning_judge()
        {
            None
        } else if self.has_present() {
            (playback.turn < self.present.tick.max(self.pacer.tick())).then_some(Time::LONG_AGO)
        } else {
            let is_past = self.ticks_played() < self.pacer.tick();
            Some(self.pacer.due().filter(|_| !is_past).unwrap_or(Time::LONG_AGO))
        }
    }

    /// Whether it has run so many old turns that their checks must get through before it runs more.
    fn is_outrunning_judge(&self) -> bool {
        self.playback.hashes.len() >= MAX_UNVERIFIED
            && self.ticks_played() < self.pacer.tick()
            && self.verdict.is_none()
            && !self.repairs.is_suspect()
    }

    fn has_chore_between_turns(&self) -> bool {
        self.playback.is_loaded()
            && (self.is_repair_due() || self.save_due().is_some() || self.is_finish_due())
    }

    fn is_finish_due(&self) -> bool {
        self.log.has_ended()
            && self.playback.turn == self.log.turns()
            && self.playback.last_word.is_none()
    }

    pub fn next_step(&mut self, context: &mut Context) -> Option<Step> {
        if self.is_thin() {
            let why = "it uses state sync, which needs a typed client that has enabled it";
            context.fail(Failure::Game(why.into()));
            self.has_changed = true;
            return None;
        }
        self.playback.polled = context.now;
        if self.has_present() {
            self.run_present(context);
        }
        let is_due = self.step_due().is_some_and(|due| due <= context.now);
        if is_due
            && self.playback.chores.is_empty()
            && self.playback.tick == 0
            && self.has_chore_between_turns()
        {
            self.plan_chores(context);
            self.has_changed = true;
            return self.next_step(context);
        }
        let step = if !is_due {
            None
        } else if let Some(chore) = self.playback.chores.pop_front() {
            Some(self.ask(chore))
        } else if self.playback.ticks_this_frame < FRAME_TICKS.max(FRAME_TIME / self.tick_period())
        {
            self.playback.ticks_this_frame += 1;
            self.run_tick(context)
        } else {
            None
        };
        if step.is_none() {
            self.playback.ticks_this_frame = 0;
        }
        step
    }

    fn plan_chores(&mut self, context: &mut Context) {
        if self.is_repair_due() {
            self.continue_repair(context);
        } else {
            self.playback.chores.push_back(self.save_due().unwrap_or(Chore::Finish));
        }
    }

    fn ask(&mut self, chore: Chore) -> Step {
        let step = match &chore {
            Chore::Build => {
                self.begin_round(0);
                Step::Start(self.charter.clone())
            }
            Chore::Load(snapshot) => {
                self.begin_round(snapshot.turns);
                Step::Load(snapshot.bytes.clone())
            }
            Chore::Hash | Chore::Verify(_) | Chore::Void => Step::Hash,
            Chore::Compare(states) => Step::Compare(states.clone()),
            Chore::Finish => Step::Finish,
            Chore::SaveAnchor | Chore::SaveDonation | Chore::SaveActual | Chore::SaveExpected => {
                Step::Save
            }
        };
        self.playback.asked = Some(chore);
        step
    }

    /// The state is about to be replaced by one that has run this many turns.
    fn begin_round(&mut self, turns: u64) {
        let playback = &mut self.playback;
        (playback.turn, playback.tick, playback.hash, playback.is_sound) = (turns, 0, None, false);
        (playback.is_over, playback.defeated_after, playback.last_word) = (false, None, None);
        playback.round = playback.round.saturating_add(1);
        playback.hashes = Window::starting_at(turns);
        if let Some(attachment) = &mut self.attachment {
            (attachment.checks, attachment.checks_from) = (SendCursor::default(), turns);
        }
        self.pacer.move_to(self.pacer.tick().max(self.ticks_played()));
        self.repairs.drop_candidate();
    }

    fn run_tick(&mut self, context: &mut Context) -> Option<Step> {
        let is_past = self.ticks_played() < self.pacer.tick();
        let step = if self.playback.tick == 0 {
            let turn = self.log.turn(self.playback.turn)?;
            self.note_own_items(&turn, context);
            self.announce(&turn, is_past, context);
            Step::Turn { turn, is_past }
        } else {
            Step::Tick
        };
        if self.has_present() {
            self.pacer.move_to(self.pacer.tick() + u64::from(!is_past));
        } else if !is_past {
            self.pace(context);
        }
        self.has_changed |=
            (self.config().settings.waits() && !self.has_present()) || !self.has_started;
        (self.playback.tick, self.playback.hash) = (self.playback.tick + 1, None);
        if self.playback.tick == self.config().ticks_per_turn() {
            self.end_turn(context);
        }
        Some(step)
    }

    fn end_turn(&mut self, context: &mut Context) {
        let playback = &mut self.playback;
        (playback.turn, playback.tick) = (playback.turn + 1, 0);
        context.report.turns = playback.turn;
        let is_last = self.log.has_ended() && playback.turn == self.log.turns();
        if is_last || playback.turn.is_multiple_of(self.charter.settings().hash_interval.into()) {
            playback.chores.push_back(Chore::Hash);
        } else {
            playback.hashes.push(None);
        }
    }

    pub fn take_answer(&mut self, answer: Answer, context: &mut Context) {
        let Some(chore) = self.playback.asked.take() else { return };
        self.has_changed |= !matches!(chore, Chore::Hash) || self.log.has_ended();
        let playback = &mut self.playback;
        match (chore, answer) {
            (Chore::Void, _) => {}
            (Chore::Build, Answer::Done) => playback.is_sound = playback.chores.is_empty(),
            (Chore::Hash, Answer::Hash(hash)) => self.take_hash(hash, context),
            (Chore::Load(snapshot), Answer::Done) => {
                playback.chores.push_front(Chore::Verify(snapshot))
            }
            (Chore::Verify(snapshot), Answer::Hash(hash))
                if checksum_of(hash) == snapshot.check =>
            {
                (playback.hash, playback.is_sound) = (Some(hash), true);
                (context.report.turns, context.report.final_hash) = (snapshot.turns, Some(hash));
                self.repairs.anchor = Some(snapshot);
            }
            (Chore::Load(snapshot) | Chore::Verify(snapshot), _) => self.reject_snapshot(&snapshot),
            (Chore::Finish, Answer::Outcome(outcome)) => {
                let hash = playback.hash.unwrap_or_default();
                playback.last_word = Some((hash, outcome));
                self.tell_last_word(context);
            }
            (Chore::Compare(states), Answer::Differences(fields)) => {
                self.end_repair(Some(states), &fields, context)
            }
            (Chore::Compare(states), _) => self.end_repair(Some(states), &[], context),
            (Chore::Build | Chore::Hash | Chore::Finish, Answer::Failed(reason)) => {
                context.fail(Failure::Game(reason))
            }
            (Chore::Build | Chore::Hash | Chore::Finish, _) => {
                context.fail(Failure::Game("it gave an answer that does not fit the step".into()));
            }
            (chore, Answer::Snapshot(bytes)) => {
                self.take_saved(&chore, Some(bytes.into()), context)
            }
            (chore, _) => self.take_saved(&chore, None, context),
        }
        self.has_changed |= context.failure.is_some();
    }

    fn take_hash(&mut self, hash: StateHash, context: &mut Context) {
        self.repairs.compare_with_first_run(self.playback.turn - 1, hash);
        self.playback.hashes.push(Some(hash).filter(|_| !self.playback.is_borrowed));
        (self.playback.hash, context.report.final_hash) = (Some(hash), Some(hash));
    }

    pub(super) fn tell_last_word(&self, context: &mut Context) {
        let playback = &self.playback;
        if let Some((hash, outcome)) = playback.last_word.clone().filter(|_| !playback.is_borrowed)
        {
            context.tell(&Message::FinalReport(playback.round, hash, outcome));
        }
    }

    /// The host has judged this round's hashes up to this turn. Those from turn `doubted` on were
    /// right; of earlier ones, nothing is known.
    pub(super) fn take_verified(&mut self, turns: u64, doubted: u64) {
        let playback = &mut self.playback;
        while let Some((turn, hash)) =
            playback.hashes.pop_before(turns.min(self.log.settled.turns()))
        {
            if turn >= playback.verified {
                playback.verified = turn + 1;
                self.log.set_checksum(turn, hash.filter(|_| turn >= doubted).map(checksum_of));
                playback.verified_hashes.advance(if turn == playback.verified_hashes.end() {
                    turn.saturating_sub(KEPT_HASHES)
                } else {
                    turn
                });
                playback.verified_hashes.push(hash);
            }
        }
        self.repairs.promote_candidate(playback.hashes.base(), doubted);
    }

    pub fn report_over(&mut self) {
        self.playback.is_over |= self.playback.has_state();
    }

    pub fn report_defeated(&mut self) {
        if self.playback.has_state() {
            self.playback.defeated_after.get_or_insert(self.playback.turn);
        }
    }
}
