//! Under state sync: a thin client's clock, and the queue between the referee and a
//! [`ReplicaClient`](crate::ReplicaClient). Until the end, its log is redacted to the host's
//! entries and the acks of its own items.

use std::collections::VecDeque;

use tercio_core::Envelope;

use super::LogCopy;
use crate::channel::Link;
use crate::peer::{SUBTICKS, ThinClock, ThinFrame, ThinInput};
use crate::referee::MAX_FEEDBACK;
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::{HostHeader, Item, ItemKind};

/// Packets beyond this many are dropped while the game does not take them.
const MAX_WAITING: usize = 256;
/// An input is planned to reach the host this long before its tick, beyond the link's jitter.
const INPUT_MARGIN: Micros = 12 * MS;
/// On a link that loses datagrams, it leaves this much more time for an echo.
const ECHO_MARGIN: Micros = 25 * MS;
/// The shared clock runs on for this long after the host's last datagram.
const COASTING: Micros = SECOND;
/// Items are kept for this long after they are sealed, which is longer than a relay takes to sync
/// its journal.
const KEEP_SEALED: Micros = 8 * SECOND;
/// A game loop is asked for a frame each tick, but no more often than this.
const MIN_FRAME: Micros = 4 * MS;

#[derive(Default)]
pub(in crate::peer) struct StateView {
    /// Whether the replica has been told of the match.
    has_started: bool,
    queue: VecDeque<ThinInput>,
    stream: u64,
    feedback: Vec<u8>,
    /// The least time between two datagrams that carry inputs.
    send_interval: Micros,
    /// Recent pairs of the log's length and how many of this player's items it held.
    acks: VecDeque<(u64, u64)>,
    /// So many turns were sealed, the last of them due at this time on our clock.
    schedule: Option<(u64, Time)>,
    /// How long an input takes from being given to being sure of its tick.
    lead: Micros,
    /// The furthest that the player's entity has been predicted.
    horizon: i64,
    drawn: Option<i64>,
    is_predicting: bool,
    reveal: Reveal,
}

/// The host reveals the true log just before the verdict. One more frame is drawn after that.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Reveal {
    #[default]
    Awaited,
    Received,
    DrawingLastFrame,
    Drawn,
}

impl StateView {
    pub fn is_redacted(&self) -> bool {
        self.reveal == Reveal::Awaited
    }

    pub fn reveal(&mut self) {
        self.reveal = Reveal::Received;
    }

    /// Whether the frame after the reveal has yet to be drawn.
    pub fn has_frame_left(&self) -> bool {
        matches!(self.reveal, Reveal::Received | Reveal::DrawingLastFrame)
    }

    pub fn send_interval(&self) -> Micros {
        self.send_interval
    }

    pub fn set_send_rate(&mut self, per_game_second: u32, copy: &LogCopy) {
        let speed = Micros::from(copy.settings().speed_permille);
        self.send_interval = 1_000 * SECOND / speed / Micros::from(per_game_second.max(1));
    }

    /// What each datagram tells the referee.
    pub fn feedback(&self) -> &[u8] {
        &self.feedback
    }

    /// Begins a stream of updates. Packets of the last one are dropped.
    pub fn open_stream(&mut self) {
        self.queue.retain(|input| matches!(input, ThinInput::Given { .. }));
        self.stream += 1;
        self.feedback.clear();
        self.queue.push_back(ThinInput::Stream(self.stream));
    }

    /// Forgets what it knows of a log that has been replaced.
    pub fn forget_log(&mut self) {
        self.schedule = None;
        self.acks.clear();
    }

    /// Of the items that are sealed by now, how many no crash of the relay can lose any more. A
    /// thin client has no turns to hand back, so it sends the others again.
    pub fn journalled(&mut self, sealed: u64, copy: &LogCopy) -> u64 {
        let (turns, margin) = (copy.log.turns(), (KEEP_SEALED / copy.turn_period()) as u64);
        if self.acks.back().is_none_or(|(_, items)| sealed > *items) {
            self.acks.push_back((turns, sealed));
        }
        let old = self.acks.iter().take_while(|(turn, _)| turn + margin < turns).count();
        self.acks.drain(..old).next_back().map_or(0, |(_, items)| items)
    }

    /// Notes what a datagram of the host says of its clock and of the link.
    pub fn follow_schedule(&mut self, now: Time, header: &HostHeader, copy: &LogCopy, link: &Link) {
        if header.turns > 0 {
            let due = link.clock.to_local(Time::from_micros(header.due));
            self.schedule = due.map(|due| (header.turns, due));
        }
        let wait = self.send_interval.max(copy.turn_period());
        let echo = if link.is_lossy(now) { ECHO_MARGIN } else { 0 };
        let one_way = link.clock.round_trip() / 2 + link.clock.jitter();
        self.lead = (one_way + wait + INPUT_MARGIN + echo).min(SECOND);
    }

    pub fn take_packet(&mut self, now: Time, bytes: Vec<u8>, copy: &LogCopy) {
        let (arrived, items_run) = (self.clock(now, copy).map(|it| it.moment), copy.sealed_items());
        if self.queue.len() < MAX_WAITING {
            self.queue.push_back(ThinInput::Packet { bytes, time: now, arrived, items_run });
        }
    }

    pub fn poll(&mut self, copy: &LogCopy) -> Option<ThinInput> {
        if !std::mem::replace(&mut self.has_started, true) {
            return Some(ThinInput::Start(Box::new(copy.config().clone())));
        }
        self.queue.pop_front()
    }

    fn clock(&self, now: Time, copy: &LogCopy) -> Option<ThinClock> {
        let (turns, due) = self.schedule.filter(|_| self.is_redacted())?;
        let (tick_micros, is_still) = (copy.tick_period(), !copy.is_running());
        let subticks = |micros: Micros| micros * SUBTICKS / tick_micros;
        let since = if is_still { 0 } else { (now - due).clamp(-COASTING, COASTING) };
        let moment = (turns * copy.ticks_per_turn()) as i64 * SUBTICKS + subticks(since);
        // An input is never planned for a tick that has been predicted without it.
        let goal = moment + subticks(self.lead);
        let is_near = self.horizon - goal < subticks(COASTING / 2);
        let horizon = if is_near { goal.max(self.horizon) } else { goal };
        Some(ThinClock { moment, horizon, tick_micros, is_still, is_over: copy.log.has_ended() })
    }

    /// The moment that was last drawn, and the shared clock, while that runs.
    pub fn moments(&self, now: Time, copy: &LogCopy) -> Option<(i64, i64)> {
        self.drawn.zip(self.clock(now, copy).filter(|it| !it.is_still).map(|it| it.moment))
    }

    /// The moment that was last drawn, in sixteenths of a tick.
    pub fn moment_shown(&self, copy: &LogCopy) -> u64 {
        let per_tick = u64::from(Envelope::AGE_PER_TICK);
        let drawn = self.drawn.map(|drawn| drawn.max(0) as u64 * per_tick / SUBTICKS as u64);
        drawn.unwrap_or(copy.log.turns() * copy.ticks_per_turn() * per_tick)
    }

    /// The tick to which the player's own entity has been predicted, if it is.
    pub fn predicted_tick(&self) -> Option<u64> {
        self.is_predicting.then_some((self.horizon.max(0) / SUBTICKS) as u64)
    }

    /// Passes a new item, which will have this number, to the replica. If the replica predicts, the
    /// item is made to name its tick. Returns the first turn that may take it.
    pub fn plan(&mut self, now: Time, number: u64, item: &mut Item, copy: &LogCopy) -> u64 {
        let horizon = self.clock(now, copy).filter(|_| self.is_predicting).map(|it| it.horizon);
        let tick = horizon.map_or(0, |horizon| (horizon.max(0) as u64).div_ceil(SUBTICKS as u64));
        let (is_input, is_full) = (item.kind == ItemKind::Input, self.queue.len() >= MAX_WAITING);
        if is_input && is_full {
            // Only the latest of the inputs that the game has not collected can matter.
            self.queue.retain(|it| !matches!(it, ThinInput::Given { is_input: true, .. }));
        }
        if is_input || (horizon.is_some() && !is_full) {
            let bytes = item.bytes.clone();
            self.queue.push_back(ThinInput::Given { item: number, tick, is_input, bytes });
        }
        let Some(horizon) = horizon else { return 0 };
        self.horizon = horizon;
        let per_tick = u64::from(Envelope::AGE_PER_TICK);
        if is_input {
            item.seen = tick * per_tick;
        } else {
            let ahead = tick.saturating_sub(item.seen / per_tick);
            item.kind = ItemKind::Planned(u16::try_from(ahead).unwrap_or(0));
        }
        tick / copy.ticks_per_turn()
    }

    /// When a game loop that last polled at this time should draw again.
    pub fn next_frame_at(&self, polled: Time, copy: &LogCopy) -> Time {
        let is_urgent = |input: &ThinInput| !matches!(input, ThinInput::Given { .. });
        if !self.has_started || self.queue.iter().any(is_urgent) {
            return Time::LONG_AGO;
        }
        polled + copy.tick_period().max(MIN_FRAME)
    }

    /// The shared clock for a frame. Inputs from now on are planned beyond its horizon.
    pub fn begin_frame(&mut self, now: Time, copy: &LogCopy) -> Option<ThinClock> {
        if self.reveal == Reveal::Received {
            self.reveal = Reveal::DrawingLastFrame;
        }
        self.clock(now, copy).inspect(|clock| self.horizon = clock.horizon)
    }

    /// Returns whether the host should hear of the frame at once: it has the stream's first
    /// feedback, or the match is ending.
    pub fn end_frame(&mut self, frame: ThinFrame, copy: &LogCopy) -> bool {
        (self.drawn, self.is_predicting) = (frame.drawn, frame.is_predicting);
        let mut is_urgent = self.reveal == Reveal::DrawingLastFrame;
        if is_urgent {
            self.reveal = Reveal::Drawn;
        }
        if let Some((stream, feedback)) = frame.feedback
            && stream == self.stream
            && feedback.len() <= MAX_FEEDBACK
        {
            is_urgent |= self.feedback.is_empty() || copy.log.has_ended();
            self.feedback = feedback;
        }
        is_urgent
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::peer::follower::fixture::{at, copy, seal};

    #[test]
    fn feedback_on_an_earlier_stream_is_dropped() {
        let (copy, mut view) = (copy(2, |_| {}), StateView::default());
        let frame =
            |stream| ThinFrame { feedback: Some((stream, vec![7])), ..ThinFrame::default() };
        (0..2).for_each(|_| view.open_stream());
        assert!(!view.end_frame(frame(1), &copy) && view.feedback().is_empty());
        assert!(view.end_frame(frame(2), &copy) && view.feedback() == [7]);
    }

    #[test]
    fn a_frame_that_began_before_the_reveal_is_not_the_last() {
        let (copy, mut view) = (copy(2, |_| {}), StateView::default());
        view.begin_frame(at(0), &copy);
        view.reveal();
        view.end_frame(ThinFrame::default(), &copy);
        assert!(view.has_frame_left());
        view.begin_frame(at(16), &copy);
        assert!(view.end_frame(ThinFrame::default(), &copy) && !view.has_frame_left());
    }

    #[test]
    fn sealed_items_are_kept_until_the_relay_must_have_synced_them() {
        let (mut copy, mut view) = (copy(2, |_| {}), StateView::default());
        while view.journalled(3, &copy) != 3 {
            seal(&mut copy, Vec::new());
        }
        assert_eq!(copy.log.turns(), 2 + (KEEP_SEALED / copy.turn_period()) as u64);
    }
}
