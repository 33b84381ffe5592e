//! When the next tick is due.
//!
//! A peer that nobody waits for follows the host's clock, behind it by what its own link needs. It
//! slows down to widen that buffer, and speeds up to narrow it or to catch up. Players who wait for
//! each other just keep their own pace; the input delay is their buffer.

use std::collections::VecDeque;

use super::Follower;
use crate::peer::context::Context;
use crate::time::{MS, Micros, SECOND, Time, span};

/// The buffer exceeds what the link has needed by this much.
const MARGIN: Micros = 8 * MS;
/// The buffer is fitted to this many of the latest turns.
const SAMPLES: usize = 128;
/// A turn that is later than the promptest by more than this is an outage, which no buffer hides.
const MAX_BUFFER: Micros = 400 * MS;
/// The most that a spectator of a rollback match holds in reserve.
const MAX_RESERVE: Micros = 600 * MS;
/// A batch may close this far ahead of the tick that the game loop has got to.
const LOOP_SLACK: Micros = 250 * MS;

pub(super) struct Pacer {
    /// The first tick that has never run, and when it is due.
    tick: u64,
    due: Option<Time>,
    last_run: Time,
    /// For each of the latest turns, its arrival on this clock minus its time on the host's. The
    /// clocks' offset is in every sample alike, so errors in estimating it cannot shake the pace.
    lateness: VecDeque<Micros>,
    buffer: Option<Micros>,
}

impl Default for Pacer {
    fn default() -> Self {
        Self {
            tick: 0,
            due: None,
            last_run: Time::LONG_AGO,
            lateness: VecDeque::new(),
            buffer: None,
        }
    }
}

impl Pacer {
    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub fn due(&self) -> Option<Time> {
        self.due
    }

    pub fn move_to(&mut self, tick: u64) {
        self.tick = tick;
    }

    pub fn forget_lateness(&mut self) {
        self.lateness.clear();
        self.buffer = None;
    }

    pub fn add_lateness(&mut self, lateness: Micros, reserve: Micros) {
        if self.lateness.len() == SAMPLES {
            self.lateness.pop_front();
        }
        self.lateness.push_back(lateness);
        let promptest = self.lateness.iter().copied().fold(lateness, Micros::min);
        let mut latest = [promptest; 3];
        let outage = promptest + reserve + MAX_BUFFER;
        for sample in self.lateness.iter().copied().filter(|sample| *sample <= outage) {
            if sample > latest[0] {
                latest[0] = sample;
                latest.sort_unstable();
            }
        }
        // Two stragglers are chance; three are the link.
        self.buffer = Some(latest[0].max(promptest + reserve) + MARGIN);
    }

    /// The time `early` ticks before a tick is due, if the game loop is near enough to it to tell.
    pub fn time_of(&self, tick: u64, early: u64, period: Micros) -> Option<Time> {
        let ahead = span(self.tick + early, tick, period);
        self.due.filter(|_| ahead <= LOOP_SLACK + period).map(|due| due + ahead)
    }
}

impl Follower {
    /// The least buffer. Under rollback a turn may be sealed as much as the window after its time,
    /// which the players do not notice and a spectator should not.
    pub(super) fn reserve(&self) -> Micros {
        let settings = &self.config().settings;
        let ticks = if settings.rolls_back() { settings.window_ticks } else { 0 };
        (self.tick_period() * Micros::from(ticks)).min(MAX_RESERVE)
    }

    /// Notes that the turn at the head is about to be added.
    pub(super) fn note_arrival(&mut self, context: &mut Context) {
        let first_tick = self.log.turns() * self.config().ticks_per_turn();
        let (roster, now) = (&self.log.head.roster, context.now);
        let reserve = self.reserve();
        let (pacer, start) = (&mut self.pacer, now + MARGIN + reserve);
        match pacer.due {
            None if first_tick == 0 && pacer.tick == 0 => pacer.due = Some(now + MARGIN),
            None if first_tick >= pacer.tick => pacer.due = Some(start),
            // The turn that opens a rollback match comes some time before the rest.
            _ if first_tick == 1 && pacer.tick <= 1 && reserve > 0 => pacer.due = Some(start),
            Some(due) if first_tick == pacer.tick && now > due => {
                if roster.paused {
                    pacer.due = Some(start);
                } else {
                    context.stall += now - due.max(pacer.last_run);
                    pacer.due = Some(now);
                }
            }
            _ => {}
        }
    }

    /// Forgets what was measured against the host's clock before one of the two clocks jumped.
    pub(super) fn follow_clock_step(&mut self) {
        self.pacer.forget_lateness();
        self.present.forget_schedule();
    }

    /// Holds back the first tick of a match that waits, so that the second turn can be on time.
    pub(super) fn allow_for_delay(&mut self) {
        let delay = self.tick_period() * Micros::from(self.log.head.roster.delay);
        self.pacer.due = self.pacer.due.map(|due| due + delay);
    }

    /// When the host sealed a turn, or will, on the host's clock.
    pub(super) fn sealing_time(&self, turn: u64) -> Option<Time> {
        let (turns, due) = self.attachment.as_ref()?.schedule?;
        Some(due + span(turns, turn + 1, self.turn_period()))
    }

    /// Notes that the tick that was due has run, and sets the time of the next.
    pub(super) fn pace(&mut self, context: &mut Context) {
        let (period, per_turn) = (self.tick_period(), self.config().ticks_per_turn());
        let (turn, offset) = (self.pacer.tick / per_turn, self.pacer.tick % per_turn);
        let due = self.pacer.due.unwrap_or(context.now);
        let in_hand = span(turn + 1, self.log.turns(), self.turn_period());
        let sealed = self.sealing_time(turn);
        let goal = sealed
            .zip(self.pacer.buffer)
            .map(|(sealed, buffer)| sealed + buffer + span(0, offset, period));
        let behind = match goal {
            _ if self.is_awaited() => 0,
            // It is about to be waited for again, so it must not keep a buffer of its own.
            _ if self.config().settings.waits() && self.is_player() => in_hand.max(0),
            Some(goal) => due - goal,
            // Without a clock to follow, only a heap of turns says that it is behind.
            None => in_hand.saturating_sub(MAX_BUFFER).max(0),
        };
        let change = if behind > SECOND / 2 && in_hand > MAX_BUFFER {
            -period
        } else if behind > 0 {
            -behind.min(if in_hand > 0 { period / 2 } else { period / 50 })
        } else if behind < -MARGIN / 2 && in_hand < MAX_BUFFER {
            (-behind).min(period / 10)
        } else {
            0
        };
        context.stall += change.max(0);
        let pacer = &mut self.pacer;
        (pacer.tick, pacer.due, pacer.last_run) =
            (pacer.tick + 1, Some(due + period + change), context.now);
    }

    pub fn tick_progress(&self, now: Time) -> u32 {
        if self.is_thin() {
            // A puppet is already where it should be drawn.
            return 1_000;
        }
        let period = self.tick_period();
        let due = if self.has_present() { self.present.due } else { self.pacer.due };
        let remaining = due.map_or(period, |due| (due - now).clamp(0, period));
        ((period - remaining) * 1_000 / period) as u32
    }
}
