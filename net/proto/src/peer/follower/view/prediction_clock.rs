//! Under rollback: the predicted tick, which a player is shown and which runs ahead of the sealed
//! turns. A turn is one tick.
//!
//! Every player keeps to the host's schedule, by small changes of pace. So all show a tick at the
//! same moment, and none takes more than its share of the rollbacks. The game loop closes each
//! batch as it reaches a tick, so the input delay is the same at any frame rate.

use tercio_core::SeatId;

use super::LogCopy;
use crate::channel::Link;
use crate::log::Inbox;
use crate::peer::follower::epoch::CurrentEpoch;
use crate::peer::follower::sim::Sim;
use crate::time::{MS, Micros, SECOND, Time, span};
use crate::wire::HostHeader;

/// Beyond its reach, prediction may be this many more ticks ahead of what the game has confirmed.
const CATCH_UP_TICKS: u64 = 32;
/// A player who is ahead of the schedule by no more than this, or half a tick, is on time.
const ON_TIME: Micros = 4 * MS;
/// One who is ahead by more than this, and four ticks, waits for the schedule in one go.
const FAR_AHEAD: Micros = 250 * MS;
/// No tick waits longer for the schedule, so a wrong reading of the host's clock does not last.
const LONGEST_WAIT: Micros = SECOND;
/// A player who quits closes this many more batches, for the turns until the log says so.
const PARTING_TURNS: u64 = 20;

#[derive(Default)]
pub(in crate::peer) struct PredictionClock {
    /// How many ticks are shown, when the next is due, and when the last one ran.
    tick: u64,
    due: Option<Time>,
    last_run: Option<Time>,
    /// The batches of the turns before this one take no more items.
    closed: u64,
    /// Whether a tick was due and had to wait for the network.
    is_blocked: bool,
    /// A tick, and when the host's schedule has it on this clock.
    schedule: Option<(u64, Time)>,
    /// From a pause until there is a schedule again: the turns before the pause.
    paused_after: Option<u64>,
}

fn input_delay(copy: &LogCopy) -> u64 {
    copy.settings().fixed_delay().unwrap_or(0).into()
}

/// How far the predicted tick may be from the sealed turns. A batch travels one way to be known,
/// but there and back to be sealed.
fn reach(copy: &LogCopy) -> u64 {
    2 * u64::from(copy.settings().window_ticks) + input_delay(copy)
}

/// The most ticks that are ever predicted.
pub(super) fn max_predicted(copy: &LogCopy) -> u64 {
    reach(copy) + CATCH_UP_TICKS
}

/// Of how many turns it is known what another player does in them.
pub(super) fn known_turns(seat: SeatId, copy: &LogCopy, epoch: Option<&CurrentEpoch>) -> u64 {
    epoch.and_then(|it| it.batches_of(seat)).map_or(0, Inbox::closed).max(copy.log.turns())
}

/// The first tick that must wait for the network.
fn horizon(copy: &LogCopy, epoch: Option<&CurrentEpoch>) -> u64 {
    let (head, window) = (copy.log.turns(), u64::from(copy.settings().window_ticks));
    if window == 0 || !copy.is_running() {
        return head;
    }
    let known = copy.other_players().map(|seat| known_turns(seat, copy, epoch)).min();
    let limit = copy.config().header.tick_limit().unwrap_or(u64::MAX);
    (known.unwrap_or(head) + window).min(head + reach(copy)).min(limit.max(head))
}

impl PredictionClock {
    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub fn due(&self) -> Option<Time> {
        self.due
    }

    /// The first turn whose batch still takes items.
    pub fn open_batch(&self, copy: &LogCopy) -> u64 {
        self.closed.max(self.tick + input_delay(copy)).max(copy.log.turns())
    }

    /// When the next tick is due, unless it waits for the network or for the game to catch up.
    pub(in crate::peer::follower) fn next_tick_at(
        &self,
        copy: &LogCopy,
        epoch: Option<&CurrentEpoch>,
        sim: &Sim,
    ) -> Option<Time> {
        let is_game_behind =
            sim.is_awaiting_start() || self.tick >= sim.playhead.frontier + max_predicted(copy);
        self.due
            .filter(|_| !is_game_behind && (!self.is_blocked || self.tick < horizon(copy, epoch)))
    }

    /// Moves on by the ticks that are due. If there were any, returns how long the game stalled.
    pub(in crate::peer::follower) fn run(
        &mut self,
        now: Time,
        copy: &LogCopy,
        epoch: Option<&CurrentEpoch>,
        sim: &Sim,
    ) -> Option<Micros> {
        self.tick = self.tick.max(sim.playhead.frontier);
        let mut total = None;
        while let Some(mut due) = self.next_tick_at(copy, epoch, sim).filter(|due| *due <= now) {
            let stall = total.get_or_insert(0);
            self.closed = self.open_batch(copy).max(self.tick + input_delay(copy) + 1);
            let room = horizon(copy, epoch).saturating_sub(self.tick);
            if std::mem::replace(&mut self.is_blocked, room == 0) {
                *stall += self.put_off(now);
                due = now;
            }
            if room > 0 {
                let change = self.change_of_pace(due, room, copy);
                *stall += change.max(0);
                self.due = Some(due + copy.tick_period() + change);
                (self.tick, self.last_run) = (self.tick + 1, Some(now));
            }
        }
        total
    }

    /// Moves the next tick to another time. Returns the wait, unless a pause is its cause.
    fn put_off(&mut self, until: Time) -> Micros {
        match (self.due.replace(until), self.last_run, self.paused_after) {
            (Some(due), Some(last_run), None) => (until - due.max(last_run)).max(0),
            _ => 0,
        }
    }

    /// When the host's schedule has the next tick.
    fn scheduled_time(&self, copy: &LogCopy) -> Option<Time> {
        let (tick, time) = self.schedule?;
        Some(time + span(tick, self.tick, copy.tick_period()))
    }

    /// How long before the schedule its ticks come, up to half a tick.
    pub fn earliness(&self, copy: &LogCopy) -> Micros {
        let (most, times) = (copy.tick_period() / 2, self.scheduled_time(copy).zip(self.due));
        times.map_or(most, |(scheduled, due)| (scheduled - due).clamp(0, most))
    }

    /// How much longer than usual the tick that was due at `due` should last.
    fn change_of_pace(&self, due: Time, room: u64, copy: &LogCopy) -> Micros {
        let period = copy.tick_period();
        let behind = self.scheduled_time(copy).map_or(0, |scheduled| due - scheduled);
        // Those who wait for each other are behind together, and lose nothing by it.
        let is_waited_for = copy.is_awaited() && !copy.settings().has_deadlines();
        if behind < -FAR_AHEAD.max(4 * period) {
            (-behind).min(LONGEST_WAIT)
        } else if behind < -ON_TIME.max(period / 2) {
            period / 10
        } else if behind <= period / 4 || room == 1 {
            0
        } else if behind <= 3 * period {
            -period / 10
        } else if is_waited_for {
            -period / 4
        } else {
            -period
        }
    }

    /// Takes the host's schedule. The first one after a start or a pause sets the clock outright.
    /// Returns how long the game stalls for that.
    pub fn follow_schedule(
        &mut self,
        now: Time,
        header: &HostHeader,
        frontier: u64,
        copy: &LogCopy,
        link: &Link,
    ) -> Micros {
        let is_valid = header.turns > self.paused_after.unwrap_or(0)
            && !copy.roster().paused
            && link.clock.is_ready();
        let time = link.clock.to_local(Time::from_micros(header.due)).filter(|_| is_valid);
        let Some(time) = time else { return 0 };
        if self.schedule.replace((header.turns - 1, time)).is_some() {
            return 0;
        }
        self.tick = self.tick.max(frontier);
        let scheduled = self.scheduled_time(copy).unwrap_or(time);
        let stall = self.put_off(scheduled.clamp(now, now + LONGEST_WAIT));
        (self.is_blocked, self.paused_after) = (false, None);
        stall
    }

    pub fn forget_schedule(&mut self) {
        self.schedule = None;
    }

    /// Notes that a turn has joined the log.
    pub fn note_sealed(&mut self, now: Time, copy: &LogCopy) {
        self.due.get_or_insert(now);
        if copy.roster().paused {
            (self.schedule, self.paused_after) = (None, Some(copy.log.turns()));
        }
    }

    /// Begins an epoch, which has its own schedule. If it opens far before the predicted tick, the
    /// clock goes back there. Returns whether it did.
    pub fn restart(&mut self, opening: u64, copy: &LogCopy) -> bool {
        self.schedule = None;
        self.paused_after = self.paused_after.map(|turns| turns.min(opening));
        let goes_back = self.tick > opening + reach(copy);
        if goes_back {
            (self.tick, self.closed) = (opening, opening);
        }
        goes_back
    }

    /// Lets the others go on without this player's game loop, which may have stopped. Its last item
    /// is meant for `last_turn`.
    pub fn close_parting_batches(&mut self, last_turn: u64, copy: &LogCopy) {
        let parting = copy.log.turns() + input_delay(copy) + PARTING_TURNS;
        self.closed = self.open_batch(copy).max(parting).max(last_turn + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::SyncMode;
    use crate::peer::follower::fixture::{at, copy, seal};

    #[test]
    fn prediction_stops_a_window_beyond_what_is_known_and_the_wait_is_a_stall() {
        let mut copy = copy(2, |it| (it.sync, it.window_ticks) = (SyncMode::Rollback, 4));
        let (mut clock, mut sim) = (PredictionClock::default(), Sim::new());
        sim.join(0, false);
        clock.note_sealed(at(0), &copy);
        (0..10).for_each(|frame| _ = clock.run(at(frame * 50), &copy, None, &sim));
        assert_eq!((clock.tick(), clock.next_tick_at(&copy, None, &sim)), (5, None));
        seal(&mut copy, Vec::new());
        assert_eq!(clock.run(at(1_000), &copy, None, &sim), Some(750 * MS));
        assert_eq!(clock.tick(), 6);
    }

    #[test]
    fn an_epoch_that_opens_out_of_reach_takes_the_clock_back() {
        let copy = copy(2, |it| it.sync = SyncMode::Rollback);
        let mut clock = PredictionClock { tick: 100, ..PredictionClock::default() };
        assert!(!clock.restart(99, &copy) && clock.restart(10, &copy));
        assert_eq!(clock.tick(), 10);
    }
}
