//! What the player is shown, and when. This is where the three sync modes differ.

mod forecast;
mod pacer;
mod prediction_clock;
mod state;

pub use forecast::Forecast;
use tercio_core::Envelope;

pub(super) use self::pacer::Pacer;
use self::prediction_clock::PredictionClock;
use self::state::StateView;
use super::log_copy::LogCopy;
use super::sim::Playhead;
use crate::time::{Micros, Time};

pub(in crate::peer) enum View {
    /// Sealed turns, behind a jitter buffer. A spectator of a rollback match is shown these too.
    Lockstep(Pacer),
    /// Predicted ticks on top of the sealed turns.
    Rollback(PredictionClock),
    /// A referee's updates.
    State(StateView),
}

impl View {
    pub(super) fn new(copy: &LogCopy) -> Self {
        match copy.settings() {
            settings if settings.is_thin() => Self::State(StateView::default()),
            settings if settings.rolls_back() && copy.seat.is_some() => {
                Self::Rollback(PredictionClock::default())
            }
            _ => Self::Lockstep(Pacer::default()),
        }
    }

    pub(super) fn state_mut(&mut self) -> Option<&mut StateView> {
        if let Self::State(view) = self { Some(view) } else { None }
    }

    /// Whether the log that this peer holds lacks the commands and the seed.
    pub fn is_redacted(&self) -> bool {
        matches!(self, Self::State(view) if view.is_redacted())
    }

    /// Whether a new item waits for the next tick to close its batch.
    pub fn sends_with_ticks(&self) -> bool {
        matches!(self, Self::Rollback(_))
    }

    /// How often this player closes a batch, while ticks run under rollback.
    pub(super) fn cadence(&self, copy: &LogCopy) -> Option<Micros> {
        (self.sends_with_ticks() && copy.is_player() && copy.is_running())
            .then(|| copy.tick_period())
    }

    /// Under rollback, how many ticks the player is shown. Otherwise 0.
    pub(super) fn predicted_tick(&self) -> u64 {
        if let Self::Rollback(clock) = self { clock.tick() } else { 0 }
    }

    /// When the game should run its next sealed tick, which has arrived.
    pub(super) fn tick_due(&self, playhead: &Playhead, copy: &LogCopy) -> Option<Time> {
        match self {
            Self::State(_) => None,
            _ if playhead.is_past(copy) => Some(Time::LONG_AGO),
            Self::Lockstep(pacer) => Some(pacer.due().unwrap_or(Time::LONG_AGO)),
            Self::Rollback(clock) => (playhead.turn < clock.tick()).then_some(Time::LONG_AGO),
        }
    }

    /// How far `now` lies between the last tick and the next, in thousandths.
    pub fn tick_progress(&self, now: Time, copy: &LogCopy) -> u32 {
        let due = match self {
            Self::Lockstep(pacer) => pacer.due(),
            Self::Rollback(clock) => clock.due(),
            // A replica is already where it should be drawn.
            Self::State(_) => return 1_000,
        };
        let period = copy.tick_period();
        let remaining = due.map_or(period, |due| (due - now).clamp(0, period));
        ((period - remaining) * 1_000 / period) as u32
    }

    /// The moment that the player is looking at, in sixteenths of a tick.
    pub(super) fn moment_shown(&self, now: Time, playhead: &Playhead, copy: &LogCopy) -> u64 {
        if let Self::State(view) = self {
            return view.moment_shown(copy);
        }
        let per_tick = u64::from(Envelope::AGE_PER_TICK);
        let progress = u64::from(self.tick_progress(now, copy)) * per_tick / 1_000;
        let ticks = playhead.ticks(copy).max(self.predicted_tick());
        (ticks * per_tick + progress).saturating_sub(per_tick)
    }

    /// For a thin client, the moment that was last drawn and the shared clock, while that runs.
    pub fn thin_moments(&self, now: Time, copy: &LogCopy) -> Option<(i64, i64)> {
        if let Self::State(view) = self { view.moments(now, copy) } else { None }
    }

    /// Forgets what was measured against the host's clock before one of the two clocks jumped.
    pub(super) fn note_clock_step(&mut self) {
        match self {
            Self::Lockstep(pacer) => pacer.forget_lateness(),
            Self::Rollback(clock) => clock.forget_schedule(),
            Self::State(_) => {}
        }
    }
}
