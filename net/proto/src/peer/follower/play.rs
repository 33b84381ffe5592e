//! A follower's side of the game loop: it hands out steps, and takes answers, commands and frames.

use tercio_core::Envelope;

use super::Follower;
use super::host_channel::is_urgent;
use super::outbox::{CommandId, SubmitError};
use super::sim::{Finding, Work};
use super::view::{Forecast, View};
use crate::channel::Link;
use crate::peer::event::EventQueue;
use crate::peer::report::Stats;
use crate::peer::uplink::ToHost;
use crate::peer::{Answer, Event, Failure, SUBTICKS, Step, ThinClock, ThinFrame, ThinInput};
use crate::time::Time;
use crate::wire::{Item, ItemKind, Message};

/// Steps, for a game that simulates.
impl Follower {
    /// Whether the game loop has done something since the last call that the network must act on.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub fn next_step_at(&self) -> Option<Time> {
        match &self.view {
            View::Rollback(clock) if !self.sim.is_busy() => {
                let predicted = clock.next_tick_at(&self.copy, self.epoch.as_ref(), &self.sim);
                self.step_due().into_iter().chain(predicted).min()
            }
            View::State(view) => Some(view.next_frame_at(self.sim.playhead.polled, &self.copy)),
            _ => self.step_due(),
        }
    }

    fn step_due(&self) -> Option<Time> {
        match self.sim.next_work(&self.copy, self.verdict.is_some())? {
            Work::Request => Some(Time::LONG_AGO),
            Work::Tick => self.view.tick_due(&self.sim.playhead, &self.copy),
        }
    }

    /// # Errors
    /// Under state sync, which has no steps.
    pub fn next_step(
        &mut self,
        now: Time,
        host: &mut ToHost<'_>,
        events: &mut EventQueue,
        stats: &mut Stats,
    ) -> Result<Option<Step>, Failure> {
        match &mut self.view {
            View::Lockstep(_) => {}
            View::Rollback(clock) => {
                let stall = clock.run(now, &self.copy, self.epoch.as_ref(), &self.sim);
                self.has_changed |= stall.is_some();
                stats.stall += stall.unwrap_or(0);
            }
            View::State(_) => {
                self.has_changed = true;
                let why = "it uses state sync, which needs a typed client that has enabled it";
                return Err(Failure::Game(why.into()));
            }
        }
        self.sim.playhead.polled = now;
        while self.sim.needs_planning(&self.copy) {
            self.has_changed = true;
            let finding = self.sim.plan(&self.copy);
            self.report_finding(finding, host, events, stats);
        }
        let mut step = None;
        if self.step_due().is_some_and(|due| due <= now) {
            step = self.sim.next_request(&self.copy).or_else(|| self.run_tick(now, events, stats));
        }
        match (&step, &mut self.channel) {
            (None, _) => self.sim.playhead.end_frame(),
            (Some(Step::Start(_) | Step::Load(_)), Some(channel)) => {
                channel.restart_checksums(self.sim.playhead.turn);
            }
            _ => {}
        }
        Ok(step)
    }

    fn run_tick(&mut self, now: Time, events: &mut EventQueue, stats: &mut Stats) -> Option<Step> {
        let (copy, playhead) = (&self.copy, &mut self.sim.playhead);
        if !playhead.fit_in_frame(copy) {
            return None;
        }
        let is_past = playhead.is_past(copy);
        let mut step = Step::Tick;
        if playhead.tick == 0 {
            let turn = copy.log.turn(playhead.turn)?;
            self.outbox.note_turn(now, &turn, copy, events, stats);
            if !is_past {
                self.announcements.announce(&turn, events);
            }
            step = Step::Turn { turn, is_past };
        }
        if let View::Lockstep(pacer) = &mut self.view {
            if !is_past {
                let turn = playhead.frontier / copy.ticks_per_turn();
                let sealed = self.channel.as_ref().and_then(|it| it.sealing_time(turn, copy));
                stats.stall += pacer.note_tick(now, playhead.frontier, sealed, copy);
            }
            self.has_changed |= copy.settings().waits();
        }
        self.has_changed |= !self.has_started();
        self.sim.note_tick(copy, stats);
        Some(step)
    }

    /// # Errors
    /// When the game could not do a step that the match needs.
    pub fn take_answer(
        &mut self,
        answer: Answer,
        host: &mut ToHost<'_>,
        events: &mut EventQueue,
        stats: &mut Stats,
    ) -> Result<(), Failure> {
        let is_routine =
            !self.sim.is_busy() || (self.sim.is_hashing() && !self.copy.log.has_ended());
        let result = self.sim.take_answer(answer, &self.copy, host, stats);
        self.has_changed |= !is_routine || result.is_err();
        self.report_finding(result?, host, events, stats);
        Ok(())
    }

    /// Tells the host and the game what a repair found, if one has ended.
    fn report_finding(
        &mut self,
        finding: Option<Finding>,
        host: &mut ToHost<'_>,
        events: &mut EventQueue,
        stats: &mut Stats,
    ) {
        let Some(Finding { report, is_repaired }) = finding else { return };
        host.send(&Message::Finding { turn: report.turn, fields: report.fields.clone() });
        self.sim.desyncs.keep(report.clone());
        // The host announces a player's finding to all, and to that player too.
        if self.copy.seat.is_none() || !self.is_admitted() {
            self.sim.desyncs.announce(report, events, stats);
        }
        if is_repaired {
            stats.counts.repairs += 1;
            events.push(Event::Repaired);
        }
    }

    pub fn report_over(&mut self) {
        self.sim.report_over();
    }

    pub fn report_defeated(&mut self) {
        self.sim.report_defeated();
    }

    pub fn forecast(&mut self, now: Time, forecast: &mut Forecast, stats: &mut Stats) {
        let batches = (&self.copy, self.epoch.as_ref(), &self.outbox);
        if let Some(items) = forecast.fill(self.view.predicted_tick(), &self.sim, batches) {
            self.outbox.note_shown(now, items, stats);
        }
        stats.counts.predicted_ticks = forecast.turns().len() as u64;
    }
}

/// Commands and inputs.
impl Follower {
    pub fn holds_input(&self, kind: ItemKind, input: &[u8]) -> bool {
        self.outbox.holds_input(kind, input)
    }

    pub fn submit(
        &mut self,
        now: Time,
        kind: ItemKind,
        bytes: Vec<u8>,
        uplink: Option<&mut Link>,
    ) -> Result<CommandId, SubmitError> {
        if !self.has_started() {
            return Err(SubmitError::NotPlaying);
        }
        let Self { copy, outbox, view, .. } = self;
        outbox.check(copy, kind, bytes.len())?;
        let mut item = Item { kind, seen: view.moment_shown(now, &self.sim.playhead, copy), bytes };
        let earliest = match view {
            View::Lockstep(_) => 0,
            View::State(view) => view.plan(now, outbox.items().end(), &mut item, copy),
            View::Rollback(clock) => {
                // An input may change every tick, and nothing asks what its sender saw.
                let seen = if kind.is_input() { 0 } else { item.seen };
                return Ok(outbox.add(now, Item { seen, ..item }, clock.open_batch(copy)));
            }
        };
        let turn = self.plan_sending(now, &item, uplink).max(earliest);
        let id = self.outbox.add(now, item, turn);
        self.outbox.release_all();
        Ok(id)
    }

    /// Decides when an item leaves that waits for no tick. Returns the turn that it should make.
    fn plan_sending(&self, now: Time, item: &Item, uplink: Option<&mut Link>) -> u64 {
        let (copy, next_turn) = (&self.copy, self.copy.log.turns());
        if copy.settings().waits() {
            return self.epoch.as_ref().map_or(next_turn, |epoch| epoch.batch_ends().end());
        }
        let Some(link) = uplink else { return next_turn };
        let slot = self.channel.as_ref().and_then(|channel| channel.slot_after(now, copy, link));
        if slot.is_none() || is_urgent(now, item.bytes.len(), copy, link) {
            link.hurry();
        }
        let seen_tick = item.seen / u64::from(Envelope::AGE_PER_TICK);
        let held = copy.settings().hold_ticks(copy.roster().delay);
        let held = held.map_or(0, |ticks| seen_tick + 1 + u64::from(ticks));
        slot.map_or(next_turn, |(turn, _)| turn).max(held.div_ceil(copy.ticks_per_turn()))
    }
}

/// Frames, for a thin client.
impl Follower {
    pub fn poll_thin(&mut self, now: Time) -> Option<ThinInput> {
        let view = self.view.state_mut()?;
        self.sim.playhead.polled = now;
        view.poll(&self.copy)
    }

    /// The thin client can draw this match, and wants to send its inputs so often.
    pub fn thin_ready(&mut self, sends_per_second: u32) {
        if let View::State(view) = &mut self.view {
            view.set_send_rate(sends_per_second, &self.copy);
            self.sim.set_valid(true);
        }
    }

    pub fn begin_frame(&mut self, now: Time) -> Option<ThinClock> {
        self.view.state_mut()?.begin_frame(now, &self.copy)
    }

    /// Takes what came of a frame. Returns whether the host should hear of it at once.
    pub fn end_frame(
        &mut self,
        now: Time,
        frame: ThinFrame,
        events: &mut EventQueue,
        stats: &mut Stats,
    ) -> bool {
        let View::State(view) = &mut self.view else { return false };
        stats.counts.rollbacks += frame.corrections;
        stats.stall += frame.stall_micros;
        let drawn = frame.drawn.map_or(u64::MAX, |drawn| (drawn.max(0) / SUBTICKS) as u64);
        let is_urgent = view.end_frame(frame, &self.copy);
        let predicted = view.predicted_tick();
        self.play_redacted(now, drawn, events, stats);
        if let Some(tick) = predicted {
            let items = self.outbox.batch_end_of(tick / self.copy.ticks_per_turn());
            self.outbox.note_shown(now, items, stats);
        }
        is_urgent
    }

    /// Announces what happened in the turns of the redacted log that have begun by this tick.
    pub(super) fn play_redacted(
        &mut self,
        now: Time,
        tick: u64,
        events: &mut EventQueue,
        stats: &mut Stats,
    ) {
        let (copy, playhead) = (&self.copy, &mut self.sim.playhead);
        while playhead.turn * copy.ticks_per_turn() <= tick
            && let Some(turn) = copy.log.turn(playhead.turn)
        {
            self.outbox.note_turn(now, &turn, copy, events, stats);
            self.announcements.announce(&turn, events);
            playhead.turn += 1;
            stats.counts.turns = playhead.turn;
        }
    }
}
