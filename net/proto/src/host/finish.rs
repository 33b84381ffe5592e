//! From the last turn to the verdict, and on until everyone has it.

use tercio_core::{EndReason, Outcome, SeatId, SeatOutcome, SeatResult, StateHash};

use super::judge::Standing;
use super::{Guest, Host, Stage};
use crate::driver::ConnId;
use crate::ledger::Presence;
use crate::time::{Micros, SECOND, from_ms};
use crate::verdict::{Confirmation, Verdict};
use crate::wire::Message;

/// Once a majority has reported, the rest have this long to show that they are still at work.
const STRAGGLER_GRACE: Micros = 3 * SECOND;

type LastWord = (StateHash, Outcome);

impl Host {
    pub(super) fn take_final(&mut self, conn: ConnId, hash: StateHash, outcome: Outcome) {
        if let Some(guest) = self.guests.get_mut(&conn).filter(|guest| guest.is_open) {
            guest.last_word = Some((hash, outcome));
            self.do_chores();
        }
    }

    pub(super) fn take_bye(&mut self, conn: ConnId) {
        if let Some(seat) = self.guests.get(&conn).and_then(|guest| guest.seat) {
            let player = &mut self.players[seat.index()];
            (player.is_served, player.has_quit) = (true, true);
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
        if !self.lagging.is_empty() {
            self.out.send(conn, &Message::Lagging(self.lagging.clone()));
        }
        if let Some(verdict) = &self.verdict {
            self.revelation().iter().for_each(|revelation| self.out.send(conn, revelation));
            self.out.send(conn, &Message::Verdict(self.history.head.chain, verdict.clone()));
        }
    }

    /// A guest's final hash and outcome, unless it is known to have gone wrong.
    fn last_word_of<'a>(&self, guest: &'a Guest) -> Option<&'a LastWord> {
        guest.last_word.as_ref().filter(|_| guest.reporter.standing == Standing::Sound)
    }

    fn is_through(&self, guest: &Guest) -> bool {
        self.last_word_of(guest).is_some() && guest.reporter.checks.base() >= self.history.turns()
    }

    pub(super) fn give_verdict_when_due(&mut self) {
        if !self.is_settled() || !matches!(self.stage, Stage::Playing) {
            return;
        }
        if self.is_thin() {
            return self.refereed_verdict().into_iter().for_each(|it| self.give_verdict(it));
        }
        let roster = &self.history.head.roster;
        let is_awaited = |seat: &SeatId| {
            roster.presence(*seat) == Presence::Here && !self.players[seat.index()].has_quit
        };
        let players = roster.seat_ids().filter(is_awaited).map(|seat| self.guest_in(seat));
        let referee = self.guests.values().filter(|guest| guest.is_referee).map(Some);
        let stragglers =
            players.chain(referee).filter(|guest| !guest.is_some_and(|g| self.is_through(g)));
        let last_signs = stragglers.map(|guest| guest.map_or(self.stage_since, |g| g.progressed));
        let quiet = last_signs.max().map(|at| self.now - at.max(self.stage_since));

        let verdict = self.weigh_last_words();
        let settings = &self.config.settings;
        let patience = if self.judge.is_busy() {
            from_ms(settings.drop_timeout_ms)
        } else if verdict.confirmation.is_confirmed() {
            STRAGGLER_GRACE
        } else {
            from_ms(settings.away_timeout_ms)
        };
        let quiet = quiet.or(self.judge.is_busy().then(|| self.now - self.stage_since));
        if quiet.is_none_or(|quiet| quiet > patience) {
            self.give_verdict(verdict);
        }
    }

    fn give_verdict(&mut self, verdict: Verdict) {
        self.announce_overdue_cases(true);
        let announcement = Message::Verdict(self.history.head.chain, verdict.clone());
        for message in self.revelation().into_iter().chain([announcement]) {
            self.broadcast(&message, |guest| guest.is_open);
        }
        self.verdict = Some(verdict);
        self.enter(Stage::Lingering);
        self.judge_checks();
    }

    fn weigh_last_words(&self) -> Verdict {
        let roster = &self.history.head.roster;
        let word_in = |seat| self.guest_in(seat).and_then(|guest| self.last_word_of(guest));
        let voters = roster.seats().filter(|(_, place)| place.votes()).map(|(seat, _)| seat);
        let words: Vec<_> = voters.clone().filter_map(word_in).collect();
        let backers = |word: &LastWord| words.iter().filter(|other| **other == word).count();
        let leading = words.iter().copied().max_by_key(|word| backers(word));
        let referee = self.guests.values().find(|guest| guest.is_referee);
        let is_stopped =
            self.stop == Some(EndReason::Desync) || roster.end == Some(EndReason::Desync);

        let (confirmation, word) =
            match (referee.and_then(|guest| self.last_word_of(guest)), leading) {
                (Some(word), _) if self.seat.is_none() || self.fork.is_none() => {
                    (Confirmation::Refereed, Some(word))
                }
                _ if is_stopped => (Confirmation::Disputed, None),
                (_, Some(word))
                    if backers(word) < words.len() && 2 * backers(word) <= voters.count() =>
                {
                    (Confirmation::Disputed, None)
                }
                (_, Some(word))
                    if self.fork.is_none()
                        && roster.is_majority(|seat| word_in(seat) == Some(word)) =>
                {
                    (Confirmation::Agreed, Some(word))
                }
                (_, word) => (Confirmation::Unconfirmed, word),
            };
        let outcome = word
            .map_or_else(|| self.undecided_outcome(confirmation), |(_, outcome)| outcome.clone());
        Verdict {
            confirmation,
            turns: self.history.turns(),
            outcome,
            final_hash: word.map(|(hash, _)| *hash),
        }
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
        if !may_return && !self.guests.values().any(is_fetching) {
            self.close_quietly();
        }
    }
}
