//! From the last turn to the verdict, and on until everyone has it.

use tercio_core::{EndReason, Outcome, SeatId, SeatOutcome, SeatResult, StateHash};

use super::summons::Summons;
use super::vote::Standing;
use super::{Guest, Host, Stage};
use crate::driver::ConnId;
use crate::ledger::Presence;
use crate::time::{Micros, SECOND, from_ms};
use crate::verdict::{Confirmation, Verdict};
use crate::wire::{Message, Up, check_of};

/// Once a majority has reported, the rest have this long to show that they are still at work.
const STRAGGLER_GRACE: Micros = 3 * SECOND;
/// However busy its guests seem, a host stays no longer than this after the verdict.
const MAX_LINGER: Micros = 600 * SECOND;

type LastWord = (StateHash, Outcome);

impl Host {
    /// Whether the game has ended the match. One player's word does not end it for the others: it
    /// summons the referee. With none, half of the players are enough once the rest have had the
    /// time to agree, or else a loser could keep the match going for ever.
    pub(super) fn is_game_over(&mut self) -> bool {
        if self.is_thin() {
            return self.refereeing.is_over();
        } else if let Some(referee) = self.spectating_referee() {
            return referee.says(Up::OVER);
        }
        let says_over = |seat: &SeatId| self.guest_in(*seat).is_some_and(|it| it.says(Up::OVER));
        let voters = self.sealer.plan.voters();
        let (claims, all) = (voters.clone().filter(says_over).count(), voters.count());
        let since = self.over_claimed_since.unwrap_or(self.now);
        self.over_claimed_since = (claims > 0).then_some(since);
        let is_stuck = claims > 0 && self.now - since > STRAGGLER_GRACE && !self.await_referee();
        let is_overdue = self.now - since > from_ms(self.config.settings.drop_timeout_ms);
        2 * claims > all || (2 * claims == all && is_stuck && is_overdue)
    }

    pub(super) fn take_final(&mut self, conn: ConnId, round: u32, word: LastWord) {
        if let Some(guest) = self.guests.get_mut(&conn).filter(|guest| guest.is_open) {
            guest.last_word = Some((round, word));
            self.do_chores();
        }
    }

    pub(super) fn take_bye(&mut self, conn: ConnId) {
        if let Some(seat) = self.guests.get(&conn).and_then(|guest| guest.seat) {
            let player = &mut self.players[seat.index()];
            (player.is_served, player.has_quit) = (true, true);
        }
        if self.spectating_referee().is_some_and(|referee| referee.link.conn == conn) {
            self.summons = Summons::Declined;
        }
        self.out.close(conn);
        self.forget(conn);
        self.do_chores();
    }

    /// Tells a peer that has just been admitted what the others were told before.
    pub(super) fn repeat_news(&mut self, conn: ConnId) {
        if self.guests.get(&conn).is_some_and(|guest| !guest.is_audience()) {
            self.repeat_notices(conn);
        }
        self.out.send(conn, &Message::Lagging(self.lagging.clone()));
        self.announce_verdict();
    }

    /// A guest's final hash and outcome, unless it has gone wrong or has run again since.
    fn last_word_of<'a>(&self, guest: &'a Guest) -> Option<&'a LastWord> {
        let (reporter, (round, word)) = (&guest.reporter, guest.last_word.as_ref()?);
        (reporter.standing == Standing::Sound && reporter.round == Some(*round)).then_some(word)
    }

    /// Whether a guest has said all that it has to say, and that has been judged as far as can be.
    fn is_through(&self, guest: &Guest) -> bool {
        let checks = &guest.reporter.checks;
        self.last_word_of(guest).is_some()
            && checks.end() >= self.history.turns()
            && checks.base() >= self.judge.decided
    }

    fn is_stopped(&self) -> bool {
        [self.stop, self.history.head.roster.end].contains(&Some(EndReason::Desync))
    }

    pub(super) fn give_verdict_when_due(&mut self) {
        if !self.is_settled() || !matches!(self.stage, Stage::Playing) {
            return;
        }
        let verdict =
            if self.is_thin() { self.refereed_verdict() } else { self.reported_verdict() };
        if verdict.is_some() {
            self.announce_overdue_cases(true);
            self.verdict = verdict;
            self.enter(Stage::Lingering);
            self.judge_checks();
        }
    }

    /// The verdict, once no more reports are worth waiting for.
    fn reported_verdict(&mut self) -> Option<Verdict> {
        let (verdict, is_unopposed) = self.weigh_last_words();
        let is_confirmed = verdict.confirmation.is_confirmed();
        let (waited, quiet) = (self.now - self.stage_since, self.quiet_time(is_confirmed));
        let settings = &self.config.settings;
        let patience = if self.is_judging() {
            from_ms(settings.drop_timeout_ms)
        } else if is_confirmed {
            STRAGGLER_GRACE
        } else {
            from_ms(settings.away_timeout_ms)
        };
        // A player who only pretends to be at work must not put the verdict off for ever.
        let is_late = waited > from_ms(settings.give_up_ms);
        let has_waited = |time| is_late || quiet.is_none_or(|quiet| quiet > time);
        let needs_referee = match self.spectating_referee() {
            Some(referee) => !self.is_through(referee),
            None => !(is_confirmed && is_unopposed) && has_waited(STRAGGLER_GRACE),
        };
        let is_due = has_waited(patience) && !(self.is_judging() && waited <= patience);
        (!(needs_referee && self.await_referee()) && is_due).then_some(verdict)
    }

    /// How long ago any player whose report is awaited last got further, if there is such a player.
    fn quiet_time(&self, is_confirmed: bool) -> Option<Micros> {
        let roster = &self.history.head.roster;
        let is_awaited = |seat: &SeatId| {
            (roster.presence(*seat) == Presence::Here || !is_confirmed)
                && !self.players[seat.index()].has_quit
                && !self.guest_in(*seat).is_some_and(|guest| self.is_through(guest))
                && !self.is_stopped()
        };
        let last_sign = |seat| self.guest_in(seat).map_or(self.stage_since, |it| it.progressed);
        let latest = roster.voters().filter(is_awaited).map(last_sign).max()?;
        Some(self.now - latest.max(self.stage_since))
    }

    /// Sends the verdict to each guest that is ready for it.
    pub(super) fn announce_verdict(&mut self) {
        let Some(verdict) = self.verdict.clone() else { return };
        let is_due =
            |guest: &&Guest| guest.is_open && !guest.has_verdict && self.has_seen_end(guest);
        let due: Vec<_> = self.guests.values().filter(is_due).map(|it| it.link.conn).collect();
        for conn in due {
            // The guest hears first how its last checks were judged.
            self.guests.entry(conn).and_modify(|guest| guest.link.force());
            self.flush(conn);
            let chain = (!self.is_thin() || self.may_reveal()).then_some(self.history.head.chain);
            self.revelation().iter().for_each(|revelation| self.out.send(conn, revelation));
            self.out.send(conn, &Message::Verdict(chain, verdict.clone()));
            self.guests.entry(conn).and_modify(|guest| guest.has_verdict = true);
        }
    }

    /// The word of a relay's referee, or of a player who referees if something has borne it out.
    fn referee_s_word(&self) -> Option<&LastWord> {
        let referee = self.guests.values().find(|guest| guest.is_referee)?;
        let word = self.last_word_of(referee)?;
        let last = self.history.turns() - 1;
        let is_borne_out = last < self.judge.trusted()
            && self.history.check(last) == Some(check_of(word.0))
            && self.fork.is_none();
        (referee.seat.is_none() || is_borne_out).then_some(word)
    }

    /// The verdict that the reports so far would give, and whether no player has reported another.
    fn weigh_last_words(&self) -> (Verdict, bool) {
        let roster = &self.history.head.roster;
        let word_in = |seat| self.guest_in(seat).and_then(|guest| self.last_word_of(guest));
        let words: Vec<_> = roster.voters().filter_map(word_in).collect();
        let count = |word: &LastWord| words.iter().filter(|other| **other == word).count();
        let leading = words.iter().copied().max_by_key(|word| count(word));
        let backers = leading.map_or(0, count);
        let (is_unopposed, voters) = (backers == words.len(), roster.voters().count());
        let has_majority = backers >= 2
            && self.fork.is_none()
            && roster.is_majority(|seat| word_in(seat) == leading);
        let (confirmation, word) = match self.referee_s_word() {
            Some(word) => (Confirmation::Refereed, Some(word)),
            None if self.is_stopped() || (!is_unopposed && 2 * backers <= voters) => {
                (Confirmation::Disputed, None)
            }
            None if has_majority => (Confirmation::Agreed, leading),
            None => (Confirmation::Unconfirmed, leading),
        };
        let outcome = word
            .map_or_else(|| self.undecided_outcome(confirmation), |(_, outcome)| outcome.clone());
        let (turns, final_hash) = (self.history.turns(), word.map(|(hash, _)| *hash));
        (Verdict { confirmation, turns, outcome, final_hash }, is_unopposed)
    }

    pub(super) fn undecided_outcome(&self, confirmation: Confirmation) -> Outcome {
        let seats = self.config.header.start().seats().iter();
        let outcome =
            Outcome::new(seats.map(|seat| SeatOutcome::new(seat.team(), SeatResult::Undecided)));
        outcome.ended(match self.history.head.roster.end {
            _ if confirmation == Confirmation::Disputed => EndReason::Desync,
            Some(EndReason::TimeLimit) => EndReason::TimeLimit,
            _ => EndReason::Abandoned,
        })
    }

    /// Stays for a player whose link is down, for as long as its seat would have been kept.
    pub(super) fn close_when_served(&mut self) {
        let timeout = from_ms(self.config.settings.drop_timeout_ms);
        let may_return = self.history.head.roster.seats().any(|(seat, place)| {
            let player = &self.players[seat.index()];
            place.votes()
                && !player.is_served
                && player.conn.is_none()
                && self.now - player.heard < timeout
        });
        let is_fetching =
            |guest: &Guest| self.now - guest.progressed.max(self.stage_since) < timeout;
        let is_needed =
            may_return || self.now < self.stays_until || self.guests.values().any(is_fetching);
        if !is_needed || self.now - self.stage_since > MAX_LINGER {
            self.close_quietly();
        }
    }
}
