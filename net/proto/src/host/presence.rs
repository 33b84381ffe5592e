//! Who is there, who lags, who is dropped, and the input delay that those who play need.

use tercio_core::{EndReason, Entry, LeaveReason, SeatId};

use super::gather::REGATHER_GRACE;
use super::{Host, Stage};
use crate::config::Settings;
use crate::ledger::Presence;
use crate::log::Inbox;
use crate::time::{MS, Micros, SECOND, from_ms};
use crate::wire::{Message, Up};

/// A player lags once it has been silent, or held up a turn, for this long.
const LAG: Micros = SECOND;
/// A host that has heard no player for this long blames itself.
const DEAF: Micros = 2 * SECOND;
/// A player also lags once it is this much real time behind.
const BEHIND: Micros = 3 * SECOND;
/// The delay falls by one tick once no link has needed it for this long.
const DELAY_MEMORY: Micros = 5 * SECOND;
/// The delay never adapts beyond this: a link that needs more stalls instead.
const MAX_DELAY: Micros = 1_000 * MS;

impl Host {
    /// Notes, in an epoch's first turn, who has come and who has not.
    pub(super) fn take_attendance(&mut self, was_loading: bool, alone: bool) {
        for seat in self.sealer.plan.seat_ids() {
            let session = self.guest_in(seat).map(|guest| guest.session);
            let new_session =
                session.filter(|_| was_loading || session != self.sealer.plan.session(seat));
            let change = match self.sealer.plan.presence(seat) {
                Presence::Empty | Presence::Bot => continue,
                Presence::Left(_) => None,
                _ if was_loading => self.attendance_at_start(seat),
                _ => self.attendance_in_play(seat, new_session.is_some(), alone),
            };
            let session = new_session.map(|session| Entry::Session(seat, session));
            session.into_iter().chain(change).for_each(|entry| self.sealer.decide(entry));
            let player = &mut self.players[seat.index()];
            player.blocking_since = None;
            if was_loading {
                (player.heard, player.active) = (self.now, self.now);
            }
        }
        if was_loading && self.sealer.plan.paused {
            self.sealer.decide(Entry::Resume(None));
        }
        self.adapt_delay();
        self.end_if_due();
    }

    fn attendance_at_start(&self, seat: SeatId) -> Option<Entry> {
        if self.players[seat.index()].has_quit {
            return Some(Entry::Leave(seat, LeaveReason::Quit));
        }
        (!self.has_loaded(seat)).then_some(Entry::Leave(seat, LeaveReason::NeverLoaded))
    }

    fn attendance_in_play(&self, seat: SeatId, is_new: bool, alone: bool) -> Option<Entry> {
        let is_absent = self.position_of(seat).is_none();
        let given_up = (is_absent && alone).then_some(LeaveReason::TimedOut);
        if let Some(reason) = self.reason_to_leave(seat).or(given_up) {
            return Some(Entry::Leave(seat, reason));
        }
        let must_catch_up = is_new && self.opening > 0;
        let is_here = self.sealer.plan.presence(seat) == Presence::Here;
        (is_here && (is_absent || must_catch_up || self.is_overdue(seat)))
            .then_some(Entry::Away(seat))
    }

    /// Under a relay, switches a seat over to its owner's new process.
    pub(super) fn begin_session(&mut self, seat: SeatId, session: u64) {
        let head = &self.history.head;
        self.sealer.inboxes[seat.index()] = Inbox::new(head, seat, Some(session), head.turns());
        self.sealer.decide(Entry::Session(seat, session));
        if self.sealer.plan.presence(seat) == Presence::Here {
            self.sealer.decide(Entry::Away(seat));
        }
    }

    pub(super) fn review_presence(&mut self) {
        if self.history.has_ended() {
            return;
        }
        for seat in self.sealer.plan.seat_ids() {
            if self.must_regather_without(seat) {
                return self.gather(self.epoch, REGATHER_GRACE);
            }
            if let Some(entry) = self.change_for(seat) {
                if matches!(entry, Entry::Join(_) | Entry::Back(_)) {
                    self.players[seat.index()].is_voted_out = false;
                }
                self.sealer.decide(entry);
            }
        }
        let max_pause = from_ms(self.config.settings.max_pause_ms);
        if self.sealer.plan.paused && self.now - self.sealer.paused_since > max_pause {
            self.sealer.decide(Entry::Resume(None));
        }
        self.adapt_delay();
        self.end_if_due();
    }

    /// Some peers of a mesh may hold batches of a vanished player that others lack. So notes cannot
    /// stop the wait for it; a new epoch must.
    fn must_regather_without(&self, seat: SeatId) -> bool {
        let player = &self.players[seat.index()];
        self.config.settings.is_mesh()
            && player.blocking_since.is_some()
            && (self.is_overdue(seat)
                || player.is_voted_out
                || (player.has_quit
                    && (player.conn.is_none() || player.blocked_for(self.now) > LAG)))
    }

    /// After a time in which nobody was heard, the others get a moment to come back too.
    pub(super) fn note_heard(&mut self, seat: SeatId) {
        if self.now - std::mem::replace(&mut self.heard_anyone, self.now) > DEAF {
            let earliest =
                self.now + (2 * DEAF - from_ms(self.config.settings.drop_timeout_ms)).min(0);
            for player in &mut self.players {
                (player.heard, player.active) =
                    (player.heard.max(earliest), player.active.max(earliest));
            }
        }
        let player = &mut self.players[seat.index()];
        (player.heard, player.paused_for) = (self.now, 0);
    }

    /// A pause is often called for a player who has crashed, so it does not count against anyone.
    pub(super) fn hold_timers_in_pause(&mut self, elapsed: Micros) {
        if self.history.head.roster.paused && self.sealer.plan.paused {
            self.players.iter_mut().for_each(|player| player.hold(self.now, elapsed));
        }
    }

    fn is_overdue(&self, seat: SeatId) -> bool {
        let player = &self.players[seat.index()];
        player.silence(self.now).max(player.blocked_for(self.now))
            > from_ms(self.config.settings.away_timeout_ms)
    }

    fn reason_to_leave(&self, seat: SeatId) -> Option<LeaveReason> {
        let player = &self.players[seat.index()];
        let is_idle = self.sealer.plan.presence(seat) == Presence::Away;
        let idleness = if is_idle { self.now - player.active } else { 0 };
        if self.judge.cases.is_due_to_leave(self.now, seat) {
            Some(LeaveReason::Desynced)
        } else if player.has_quit {
            Some(LeaveReason::Quit)
        } else if player.is_voted_out {
            Some(LeaveReason::VotedOut)
        } else if self.is_isolated {
            // It may be the host that is cut off, and its game must not be told of a victory.
            None
        } else {
            let settings = &self.config.settings;
            // A relay that hears nobody may be the one who is cut off, and waits as its players do.
            let is_deaf = self.now - self.heard_anyone > DEAF;
            let silence = player.silence(self.now).max(idleness);
            (silence > from_ms(settings.drop_timeout_ms)
                && (silence > from_ms(settings.give_up_ms) || !is_deaf))
                .then_some(LeaveReason::TimedOut)
        }
    }

    fn change_for(&self, seat: SeatId) -> Option<Entry> {
        let plan = &self.sealer.plan;
        let is_awaited_by_mesh = self.config.settings.is_mesh() && plan.plays(seat);
        match (plan.presence(seat), self.reason_to_leave(seat)) {
            (Presence::Empty | Presence::Bot | Presence::Left(LeaveReason::Desynced), _) => None,
            (Presence::Left(_), Some(LeaveReason::Quit)) => None,
            (Presence::Left(_), Some(why @ LeaveReason::Desynced)) => Some(Entry::Leave(seat, why)),
            (Presence::Left(_), _) => self.change_for_leaver(seat),
            // One who quits or is expelled closes its batches until the log says so.
            (_, Some(reason @ (LeaveReason::Quit | LeaveReason::Desynced))) => {
                Some(Entry::Leave(seat, reason))
            }
            (_, Some(reason)) if !is_awaited_by_mesh => Some(Entry::Leave(seat, reason)),
            (Presence::Away, _) => self.is_back(seat).then_some(Entry::Back(seat)),
            _ if self.is_overdue(seat) && !is_awaited_by_mesh => Some(Entry::Away(seat)),
            _ => {
                let is_defeated = self.guest_in(seat).is_some_and(|guest| guest.says(Up::DEFEATED));
                (is_defeated && plan.plays(seat)).then_some(Entry::Retire(seat))
            }
        }
    }

    /// A game may count leaving as a defeat. So a player who returns first runs the turn in which it
    /// left, and then either plays again or only watches.
    fn change_for_leaver(&self, seat: SeatId) -> Option<Entry> {
        let (head, guest) = (&self.history.head, self.guest_in(seat)?);
        let played = if self.is_thin() { self.judge.decided } else { guest.reporter.checks.end() };
        let knows_its_fate = !head.roster.places[seat.index()].votes() && played >= head.last_leave;
        if !knows_its_fate || !self.is_back(seat) || self.sealer.plan.places[seat.index()].retired {
            None
        } else if self.is_defeated(seat) {
            Some(Entry::Retire(seat))
        } else {
            (!guest.says(Up::SEEMS_DEFEATED)).then_some(Entry::Join(seat))
        }
    }

    /// Whether a player who was away or had left can take part again without holding anyone up.
    fn is_back(&self, seat: SeatId) -> bool {
        let needs_pace = self.config.settings.waits() || self.players[seat.index()].is_voted_out;
        self.guest_in(seat).is_some_and(|guest| {
            guest.says(if needs_pace { Up::CURRENT } else { Up::LOADED })
                && guest.link.is_sound(self.now, LAG / 2)
                && !(needs_pace && self.is_behind(seat))
                && self.history.head.roster.session(seat) == Some(guest.session)
        })
    }

    fn is_behind(&self, seat: SeatId) -> bool {
        self.guest_in(seat).filter(|guest| guest.is_open && guest.up.turns > 0).is_some_and(
            |guest| {
                let turns = self.history.turns().saturating_sub(guest.up.played());
                turns > (BEHIND / self.period()) as u64 + 2
            },
        )
    }

    fn end_if_due(&mut self) {
        let is_over = self.is_game_over();
        let is_deserted = self.sealer.plan.voters().next().is_none();
        let is_full =
            self.history.size() > self.options.limits.log_bytes as usize || self.history.is_full();
        let reason = self.stop.or(is_over.then_some(EndReason::Victory));
        if let Some(reason) = reason.or((is_deserted || is_full).then_some(EndReason::Abandoned)) {
            self.sealer.decide(Entry::End(reason));
        }
    }

    /// Raises the agreed input delay at once, and lowers it a tick at a time.
    fn adapt_delay(&mut self) {
        if !self.config.settings.waits() || self.config.settings.fixed_delay().is_some() {
            return;
        }
        let plan = &self.sealer.plan;
        let playing =
            self.guests.values().filter(|g| g.is_open && g.seat.is_some_and(|s| plan.plays(s)));
        let Some(need_ms) = playing.map(|guest| guest.up.need_ms).max().filter(|ms| *ms > 0) else {
            return;
        };
        let tick = self.config.tick_period(plan.speed);
        let need = ((from_ms(need_ms.into()).min(MAX_DELAY) + tick - 1) / tick) as u32;
        let (need, delay) = (need.min(Settings::MAX_DELAY_TICKS), plan.delay);
        if need >= delay {
            self.sealer.delay_needed = self.now;
        }
        if need > delay {
            self.sealer.decide(Entry::Delay(need));
        } else if self.now - self.sealer.delay_needed > DELAY_MEMORY {
            self.sealer.delay_needed = self.now + (SECOND - DELAY_MEMORY);
            self.sealer.decide(Entry::Delay(delay - ((delay - need) / 4).max(1)));
        }
    }

    pub(super) fn announce_laggers(&mut self) {
        let lags = |seat: &SeatId| {
            let player = &self.players[seat.index()];
            match self.sealer.plan.presence(*seat) {
                Presence::Here => {
                    (self.now - player.heard).max(player.blocked_for(self.now) - self.period())
                        > LAG
                        || self.is_behind(*seat)
                }
                presence => presence == Presence::Away,
            }
        };
        let lagging: Vec<_> = match self.stage {
            Stage::Loading if self.now - self.stage_since > LAG => self.still_loading().collect(),
            Stage::Playing if !self.history.has_ended() => {
                self.sealer.plan.seat_ids().filter(lags).collect()
            }
            _ => Vec::new(),
        };
        if lagging != self.lagging {
            for seat in self.lagging.iter().filter(|seat| !lagging.contains(seat)) {
                self.players[seat.index()].votes_against.clear();
            }
            self.broadcast(&Message::Lagging(lagging.clone()), |_| true);
            self.lagging = lagging;
        }
    }
}
