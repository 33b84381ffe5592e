//! A thin client's side of state sync. It follows a log that holds only the host's notes and its own
//! receipts, and passes the referee's packets to a [`Mirror`](crate::Mirror).

use std::collections::VecDeque;
use std::sync::Arc;

use tercio_core::Envelope;

use super::Follower;
use crate::channel::Link;
use crate::config::Charter;
use crate::log::LogState;
use crate::log::TurnLog;
use crate::peer::context::Context;
use crate::peer::{Failure, Peer, SUBTICKS, ThinClock, ThinFrame, ThinNews};
use crate::referee::MAX_FEEDBACK;
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::{ItemKind, Part};

/// Packets beyond this many are dropped while the game does not take them.
const MAX_WAITING: usize = 256;
/// An input is planned to reach the host this long before its tick, beyond the link's jitter.
const INPUT_MARGIN: Micros = 12 * MS;
/// On a link that loses datagrams, it leaves this much more time for an echo.
const ECHO_MARGIN: Micros = 25 * MS;
/// The shared clock runs on for this long beyond the host's last word.
const COASTING: Micros = SECOND;
/// Items are kept for this long after they are sealed, which is longer than a relay takes to sync its
/// journal.
const KEEP_SEALED: Micros = 8 * SECOND;
/// A game loop is asked for a frame each tick, but no more often than this.
const MIN_FRAME: Micros = 4 * MS;

#[derive(Default)]
pub(super) struct Thin {
    news: VecDeque<ThinNews>,
    is_asked_to_start: bool,
    stream: u64,
    feedback: Vec<u8>,
    /// The least time between two datagrams that carry inputs.
    pub send_interval: Micros,
    /// Lately, by so many turns so many of this player's items were sealed.
    receipts: VecDeque<(u64, u64)>,
    /// So many turns were sealed, the last of them due at this time on our clock.
    schedule: Option<(u64, Time)>,
    /// How long an input takes from being given to being sure of its tick.
    lead: Micros,
    /// The furthest that the player's entity has been predicted.
    horizon: i64,
    drawn: Option<i64>,
    is_predicting: bool,
    pub is_revealed: bool,
    /// Whether a frame has begun since then, and whether it has been drawn.
    is_last_frame: bool,
    pub has_drawn_end: bool,
}

impl Follower {
    pub fn is_thin(&self) -> bool {
        self.config().settings.is_thin()
    }

    /// Whether the log that it holds is not the true one.
    pub fn is_in_the_dark(&self) -> bool {
        self.is_thin() && !self.thin.is_revealed
    }

    /// Begins a stream of updates, perhaps from another point of the log.
    pub(super) fn open_stream(&mut self, shadow: Option<&LogState>, context: &mut Context) {
        if let Some(state) = shadow.filter(|_| !self.thin.is_revealed) {
            self.jump_to(state.clone(), context);
        }
        let thin = &mut self.thin;
        thin.news.retain(|news| matches!(news, ThinNews::Given { .. }));
        thin.stream += 1;
        thin.feedback.clear();
        thin.news.push_back(ThinNews::Stream(thin.stream));
    }

    fn jump_to(&mut self, state: LogState, context: &mut Context) {
        if !state.fits(self.config()) {
            return context.break_off("its log does not fit the match");
        }
        self.play_shadow(u64::MAX, context);
        (self.playback.turn, context.report.turns) = (state.turns(), state.turns());
        (self.log, self.thin.schedule) = (TurnLog::new(state), None);
        self.thin.receipts.clear();
        if let Some(seat) = self.seat {
            self.outbox.resume_at(self.log.head.items_of(seat, Some(self.session)), context);
        }
    }

    /// Takes the true log's end, whose turns it then fetches as a late joiner does.
    pub(super) fn take_revelation(&mut self, seed: u64, state: LogState, context: &mut Context) {
        if !self.is_in_the_dark() {
            return;
        }
        self.jump_to(state, context);
        let config = self.config().clone().with_seed(seed);
        self.charter = Arc::new(Charter { config, ..(*self.charter).clone() });
        self.thin.is_revealed = true;
        self.ask_for_backfill(context);
    }

    /// Of the items that are sealed by now, how many no crash of the relay can lose any more. A thin
    /// client has no turns to hand back, so it sends the others again.
    pub(super) fn surely_journalled(&mut self, sealed: u64) -> u64 {
        let (turns, margin) = (self.log.turns(), (KEEP_SEALED / self.turn_period()) as u64);
        let receipts = &mut self.thin.receipts;
        if receipts.back().is_none_or(|(_, items)| sealed > *items) {
            receipts.push_back((turns, sealed));
        }
        let old = receipts.iter().take_while(|(turn, _)| turn + margin < turns).count();
        receipts.drain(..old).next_back().map_or(0, |(_, items)| items)
    }

    /// Announces what happened in the turns that have begun by this tick.
    fn play_shadow(&mut self, tick: u64, context: &mut Context) {
        while self.playback.turn * self.config().ticks_per_turn() <= tick
            && let Some(turn) = self.log.turn(self.playback.turn)
        {
            self.note_own_items(&turn, context);
            self.announce(&turn, false, context);
            self.playback.turn += 1;
            context.report.turns = self.playback.turn;
        }
    }

    /// Notes what a datagram of the host says of its clock and of the link.
    pub(super) fn follow_clock(&mut self, link: &Link, now: Time) {
        let schedule = self.attachment.as_ref().and_then(|attachment| attachment.schedule);
        if let Some((turns, due)) = schedule.filter(|(turns, _)| *turns > 0) {
            self.thin.schedule = link.clock.to_local(due).map(|due| (turns, due));
        }
        let waits = self.thin.send_interval.max(self.turn_period());
        let echo = if link.is_lossy(now) { ECHO_MARGIN } else { 0 };
        let way = link.clock.round_trip() / 2 + link.clock.jitter();
        self.thin.lead = (way + waits + INPUT_MARGIN + echo).min(SECOND);
    }

    pub(super) fn take_packet(&mut self, bytes: Vec<u8>, now: Time) {
        let head = &self.log.head;
        let items_run = self.seat.map_or(0, |seat| head.items_of(seat, Some(self.session)));
        let arrived = self.thin_clock(now).map(|clock| clock.moment);
        if self.thin.news.len() < MAX_WAITING {
            self.thin.news.push_back(ThinNews::Packet { bytes, time: now, arrived, items_run });
        }
    }

    pub(super) fn feedback(&self) -> Option<Part> {
        (!self.thin.feedback.is_empty()).then(|| Part::State(self.thin.feedback.clone()))
    }

    fn thin_clock(&self, now: Time) -> Option<ThinClock> {
        let (turns, due) = self.thin.schedule.filter(|_| !self.thin.is_revealed)?;
        let (roster, tick_micros) = (&self.log.head.roster, self.tick_period());
        let is_still = roster.paused || roster.end.is_some();
        let subticks = |micros: Micros| micros * SUBTICKS / tick_micros;
        let since = if is_still { 0 } else { (now - due).clamp(-COASTING, COASTING) };
        let moment = (turns * self.config().ticks_per_turn()) as i64 * SUBTICKS + subticks(since);
        // An input is never planned for a tick that has been predicted without it.
        let goal = moment + subticks(self.thin.lead);
        let is_near = self.thin.horizon - goal < subticks(COASTING / 2);
        let horizon = if is_near { goal.max(self.thin.horizon) } else { goal };
        Some(ThinClock { moment, horizon, tick_micros, is_still, is_over: roster.end.is_some() })
    }

    /// How a new item is sent: its kind, the moment that it names, and the tick that it is for.
    pub(super) fn plan_thin(
        &mut self,
        kind: ItemKind,
        bytes: &[u8],
        now: Time,
    ) -> (ItemKind, u64, u64) {
        let per_tick = u64::from(Envelope::AGE_PER_TICK);
        let sealed = self.log.turns() * self.config().ticks_per_turn();
        let drawn = self.thin.drawn.map(|drawn| drawn.max(0) as u64 * per_tick / SUBTICKS as u64);
        let seen = drawn.unwrap_or(sealed * per_tick);
        let clock = self.thin_clock(now).filter(|_| self.thin.is_predicting);
        let planned = clock.map(|clock| (clock.horizon.max(0) as u64).div_ceil(SUBTICKS as u64));
        let (item, is_input) = (self.outbox.items.end(), kind == ItemKind::Input);
        if is_input || (planned.is_some() && self.thin.news.len() < MAX_WAITING) {
            // Only the latest of the inputs that the game has not collected can matter.
            let is_stale = |news: &ThinNews| matches!(news, ThinNews::Given { is_input: true, .. });
            if self.thin.news.len() >= MAX_WAITING {
                self.thin.news.retain(|news| !is_stale(news));
            }
            let (tick, bytes) = (planned.unwrap_or(0), bytes.to_vec());
            self.thin.news.push_back(ThinNews::Given { item, tick, is_input, bytes });
        }
        let Some((clock, tick)) = clock.zip(planned) else { return (kind, seen, 0) };
        self.thin.horizon = clock.horizon;
        let ahead = u16::try_from(tick.saturating_sub(seen / per_tick)).unwrap_or(0);
        match kind {
            ItemKind::Input => (kind, tick * per_tick, tick),
            _ => (ItemKind::Planned(ahead), seen, tick),
        }
    }

    pub(super) fn next_frame_at(&self) -> Option<Time> {
        let is_urgent = |news: &ThinNews| !matches!(news, ThinNews::Given { .. });
        Some(if !self.thin.is_asked_to_start || self.thin.news.iter().any(is_urgent) {
            Time::LONG_AGO
        } else {
            self.playback.polled + self.tick_period().max(MIN_FRAME)
        })
    }
}

/// A [`Mirror`](crate::Mirror)'s side of a peer.
#[doc(hidden)]
impl Peer {
    fn thin_follower(&mut self, now: Time) -> Option<(&mut Follower, &mut Context)> {
        self.set_time(now);
        let follower = self.follower.as_deref_mut().filter(|follower| follower.is_thin())?;
        Some((follower, &mut self.context))
    }

    /// The next piece of news under state sync.
    pub fn poll_thin(&mut self, now: Time) -> Option<ThinNews> {
        let (follower, _) = self.thin_follower(now)?;
        follower.playback.polled = now;
        if !std::mem::replace(&mut follower.thin.is_asked_to_start, true) {
            return Some(ThinNews::Start(Box::new(follower.config().clone())));
        }
        follower.thin.news.pop_front()
    }

    /// Says how often to send inputs, or why the game cannot play this match.
    pub fn thin_ready(&mut self, now: Time, sends_per_second: Result<u32, String>) {
        let Some((follower, context)) = self.thin_follower(now) else { return };
        match sends_per_second {
            Ok(rate) => {
                let speed = Micros::from(follower.config().settings.speed_permille);
                follower.thin.send_interval = 1_000 * SECOND / speed / Micros::from(rate.max(1));
                follower.playback.is_sound = true;
            }
            Err(reason) => context.fail(Failure::Game(reason)),
        }
        self.advance();
    }

    /// The shared clock, once turns are sealed. Inputs from now on are planned beyond its horizon.
    pub fn thin_clock(&mut self, now: Time) -> Option<ThinClock> {
        let (follower, _) = self.thin_follower(now)?;
        follower.thin.is_last_frame = follower.thin.is_revealed;
        follower.thin_clock(now).inspect(|clock| follower.thin.horizon = clock.horizon)
    }

    /// The moment that was last drawn, and the shared clock, while turns are being sealed.
    pub fn thin_moments(&self, now: Time) -> Option<(i64, i64)> {
        let follower = self.follower.as_ref()?;
        let clock = follower.thin_clock(now).filter(|clock| !clock.is_still)?;
        Some((follower.thin.drawn?, clock.moment))
    }

    /// Says what came of a frame.
    pub fn thin_frame(&mut self, now: Time, frame: ThinFrame) {
        let Some((follower, context)) = self.thin_follower(now) else { return };
        let thin = &mut follower.thin;
        (thin.drawn, thin.is_predicting) = (frame.drawn, frame.is_predicting);
        context.report.rollbacks += frame.corrections;
        context.stall += frame.stall_micros;
        let is_current = |(stream, bytes): &(u64, Vec<u8>)| {
            *stream == thin.stream && bytes.len() <= MAX_FEEDBACK
        };
        let feedback = frame.feedback.filter(is_current).map(|(_, bytes)| bytes);
        let is_first = feedback.is_some() && thin.feedback.is_empty();
        let is_news = feedback.is_some();
        let is_last = thin.is_last_frame && !std::mem::replace(&mut thin.has_drawn_end, true);
        feedback.into_iter().for_each(|feedback| thin.feedback = feedback);
        let tick = frame.drawn.map_or(u64::MAX, |drawn| (drawn.max(0) / SUBTICKS) as u64);
        follower.play_shadow(tick, context);
        if frame.is_predicting {
            let predicted = (follower.thin.horizon.max(0) / SUBTICKS) as u64;
            let shown = follower.outbox.mark_of(predicted / follower.config().ticks_per_turn());
            follower.outbox.time_before(shown, context);
        }
        if is_first || is_last || (is_news && follower.log.has_ended()) {
            self.uplink.link.iter_mut().for_each(Link::hurry);
            self.advance();
        }
    }

    /// Gives the host within this peer a referee, if there is such a host.
    pub fn set_referee(&mut self, make: impl FnOnce() -> Box<dyn crate::Referee>) {
        if let Some(host) = &mut self.host {
            host.set_referee(make());
        }
    }
}
