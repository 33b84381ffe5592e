//! The host's side of the fast path.

use tercio_core::encode;

use super::rollback::{PREVIEW_BUDGET, pack_previews};
use super::{CHORE_INTERVAL, Guest, Host, Stage};
use crate::channel::Parcel;
use crate::driver::ConnId;
use crate::time::{Time, span};
use crate::wire::{Datagram, Down, Flags, Part, Receipt, Stand, Turns, Up};

const TURN_BUDGET: usize = 920;
const NOTE_BUDGET: usize = 200;

impl Host {
    /// Returns whether it may have made news for other guests than its sender.
    pub(super) fn take_datagram(&mut self, conn: ConnId, datagram: Datagram) -> bool {
        let Some(guest) = self.guests.get_mut(&conn) else { return false };
        let is_newest = guest.link.receive(self.now, &datagram);
        let seat = guest.seat;
        let is_idle = !matches!(self.stage, Stage::Playing) || !guest.is_open;
        if is_idle && guest.link.owes_pong() {
            guest.link.hurry();
        }
        let body = datagram.body.filter(|body| guest.is_open && body.epoch == self.epoch);
        seat.into_iter().for_each(|seat| self.note_heard(seat));
        let Some(body) = body else { return false };
        let Stand::Up(up) = body.stand else { return false };
        if is_newest {
            self.take_stand(conn, up);
        }
        let gaps = body
            .parts
            .into_iter()
            .map(|part| self.take_part(conn, part))
            .filter(|gap| *gap)
            .count();
        if is_newest && let Some(guest) = self.guests.get_mut(&conn) {
            guest.link.set_gap(gaps > 0);
        }
        let is_at_an_end = matches!(self.stage, Stage::Loading) || self.history.has_ended();
        if is_at_an_end && self.guests.get(&conn).is_some_and(|guest| !guest.has_verdict) {
            self.do_chores();
        }
        let has_sealed = self.config.settings.waits() && self.seal_due_turns();
        has_sealed || is_at_an_end || self.config.settings.rolls_back()
    }

    fn take_stand(&mut self, conn: ConnId, up: Up) {
        let Some(guest) = self.guests.get_mut(&conn) else { return };
        let has_progressed = up.played() > guest.up.played();
        if has_progressed || up.turns > guest.up.turns {
            guest.progressed = self.now;
        }
        if guest.up.flags.has(Up::DIRECT) && !up.flags.has(Up::DIRECT) {
            guest.link.hurry();
        }
        guest.up = up;
        guest.turns.ack(up.turns);
        guest.notes.ack(up.turns.saturating_add(up.notes));
        guest.reporter.follow(up.round, up.unverified);
        if let Some(player) = guest.seat.map(|seat| &mut self.players[seat.index()]) {
            player.has_quit |= up.flags.has(Up::QUIT);
            if has_progressed || up.flags.has(Up::CURRENT) || !up.flags.has(Up::LOADED) {
                player.active = self.now;
            }
        }
    }

    pub(super) fn take_bulk(&mut self, conn: ConnId, epoch: u64, part: Part) {
        let Some(guest) = self.guests.get_mut(&conn) else { return };
        guest.link.receive_bulk();
        if guest.is_open && epoch == self.epoch {
            self.take_part(conn, part);
        }
    }

    /// Returns whether the part left a gap.
    fn take_part(&mut self, conn: ConnId, part: Part) -> bool {
        let Some(guest) = self.guests.get_mut(&conn) else { return false };
        match (part, guest.seat.map(|seat| &mut self.sealer.inboxes[seat.index()])) {
            (Part::State(feedback), _) => {
                self.refereeing.take_feedback(self.now, conn, &feedback);
                false
            }
            (Part::Checks(round, run), _) => guest.reporter.accept(round, run),
            (part, Some(inbox)) if inbox.session() == Some(guest.session) => {
                inbox.accept(part, &self.config.settings)
            }
            _ => false,
        }
    }

    /// How many turns a guest may have.
    pub(super) fn released_to(&self, guest: &Guest) -> u64 {
        let (head, settled) = (self.history.turns(), self.history.settled.turns());
        if !guest.is_audience() {
            return head;
        }
        let delay = self.config.turns_in_ms(guest.delay_ms);
        if self.history.has_ended() { settled } else { settled.min(head.saturating_sub(delay)) }
    }

    pub(super) fn flush_all(&mut self) {
        let seal = self.next_seal().map(|due| self.deadline().map_or(due, |last| last.max(due)));
        let seal = seal.filter(|due| *due > self.now).unwrap_or(Time::NEVER);
        self.wake = seal.min(self.chores_done + CHORE_INTERVAL);
        if self.refereeing.is_behind {
            self.wake = self.now;
        }
        let mut next = self.guests.keys().next().copied();
        while let Some(conn) = next {
            self.flush(conn);
            next = self.guests.range(conn..).nth(1).map(|(conn, _)| *conn);
        }
    }

    /// Sends a guest its datagram, if one is due.
    pub(super) fn flush(&mut self, conn: ConnId) {
        let Some(guest) = self.guests.get(&conn) else { return };
        let released = self.released_to(guest);
        let flags = Flags::default()
            .with(Datagram::ISOLATED, self.is_isolated)
            .with(Datagram::CONGESTED, self.strain.is_felt(self.now));
        let keep_alive = self.keep_alive(guest);
        let has_news = self.config.settings.rolls_back() && self.has_news_for(guest);
        let Some(guest) = self.guests.get_mut(&conn) else { return };
        if has_news {
            guest.link.hurry();
        }
        if guest.link.due(keep_alive) <= self.now {
            if guest.is_open {
                self.send_down(conn, released, flags);
            } else {
                guest.link.send_empty(self.now, flags, &mut self.out);
            }
        }
        self.wake = self.wake.min(self.guests[&conn].link.due(keep_alive));
    }

    fn send_down(&mut self, conn: ConnId, released: u64, flags: Flags) {
        let Some(guest) = self.guests.get(&conn) else { return };
        let (period, takes_previews) = (self.period(), self.takes_previews(guest));
        let (told, cadence) = (self.news_for(guest), self.cadence(guest));
        let Some(guest) = self.guests.get_mut(&conn) else { return };
        guest.told = told;
        let (history, sealer, now) = (&self.history, &self.sealer, self.now);
        let mut parcel = Parcel { flags, cadence, ..Parcel::default() };
        if takes_previews {
            pack_previews(&history.head.roster, &sealer.inboxes, guest.seat, &mut parcel.parts);
        }
        let verified = guest.reporter.checks.base();
        let doubted =
            if verified > self.judge.trusted() { verified } else { guest.reporter.doubted };
        parcel.parts.extend((doubted > guest.up.unverified).then_some(Part::Doubted(doubted)));
        let takes_notes = self.config.settings.is_mesh() && guest.seat.is_some();
        if takes_notes {
            let size = |notes: &Vec<_>| if notes.is_empty() { 1 } else { encode(notes).len() };
            let into = (&mut guest.link, &mut parcel);
            guest.notes.pack_window(now, into, &sealer.notes, NOTE_BUDGET, size, Part::Notes);
        }
        let is_held_back =
            guest.up.flags.has(Up::DIRECT) || guest.need.is_some_and(|need| need.to_join);
        let (is_thin, first_action) = (self.config.settings.is_thin(), self.out.actions.len());
        let mut packet = 0;
        if is_thin {
            packet = self.refereeing.pack(now, guest, history, &mut parcel);
        } else if !is_held_back {
            let run = |range: std::ops::Range<u64>| {
                let tag = sealer.tag(range.end).filter(|_| !range.is_empty());
                Part::Turns(Turns { tag, ..history.run(range) })
            };
            let budget = TURN_BUDGET
                - if takes_notes { NOTE_BUDGET } else { 0 }
                - if takes_previews { PREVIEW_BUDGET } else { 0 };
            let into = (&mut guest.link, &mut parcel);
            guest.turns.pack(now, into, 0..released, budget, |turn| history.turn_size(turn), run);
        }
        let inbox = guest.seat.map(|seat| &sealer.inboxes[seat.index()]);
        let inbox = inbox.filter(|inbox| inbox.session() == Some(guest.session));
        let down = Down {
            turns: released,
            unsettled: released.saturating_sub(history.settled.turns()),
            due: (sealer.due + span(history.turns(), released, period)).as_micros(),
            receipt: inbox.map_or(Receipt::default(), |inbox| inbox.receipt()),
            round: guest.reporter.round.unwrap_or(0),
            verified,
            unjudged: guest.reporter.checks.len(),
        };
        guest.link.send(now, self.epoch, Stand::Down(down), parcel, &mut self.out);
        if is_thin {
            self.note_sent(conn, first_action, packet);
        }
    }
}
