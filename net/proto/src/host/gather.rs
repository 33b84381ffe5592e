//! The start of an epoch. The host has the players promise to take nothing more from earlier
//! epochs, adopts the best log among them, and seals a first turn that says who is still there.
//!
//! This one procedure serves a new hosting player, a relay after a crash, and a mesh that must go
//! on without somebody's batch.

use std::ops::Range;

use tercio_core::{Entry, SeatId, Turn};

use super::{Guest, Host, Sealer, Stage};
use crate::channel::Feed;
use crate::driver::ConnId;
use crate::ledger::{Ledger, Presence};
use crate::log::decode_turns;
use crate::time::{MS, Micros, SECOND, Time, from_ms};
use crate::wire::{Message, Open, Position, Turns};

/// How long a mesh's host waits for players who were there a moment ago.
pub(super) const REGATHER_GRACE: Micros = 1_500 * MS;
const PULL_TIMEOUT: Micros = 5 * SECOND;

pub(super) struct Gather {
    /// How long to wait for all players before a majority will do.
    grace: Micros,
    /// Whether to go on even without a majority.
    alone: bool,
    pull: Option<Pull>,
}

/// A better log, as it arrives.
struct Pull {
    conn: ConnId,
    goal: u64,
    ledger: Ledger,
    turns: Vec<Turn>,
    bytes: usize,
    asked: Time,
}

impl Host {
    /// The next epoch that is this host's to use. No two hosting players have one in common.
    pub(super) fn epoch_after(&self, epoch: u64) -> u64 {
        let (epoch, seats) = (epoch.min(1 << 62), self.players.len() as u64);
        self.seat.map_or(epoch + 1, |seat| (epoch / seats + 1) * seats + u64::from(seat.0))
    }

    pub(super) fn gather(&mut self, after: u64, grace: Micros) {
        let alone = matches!(&self.stage, Stage::Gathering(gather) if gather.alone);
        self.epoch = self.epoch_after(after.max(self.epoch));
        self.enter(Stage::Gathering(Box::new(Gather { grace, alone, pull: None })));
        if alone {
            self.go_alone();
        }
        self.guests.values_mut().for_each(Guest::leave_epoch);
        self.donors.cancel();
        self.broadcast(&Message::Gather(self.epoch), |_| true);
        self.is_isolated = self.lacks_majority();
    }

    pub(super) fn go_alone(&mut self) {
        if let Stage::Gathering(gather) = &mut self.stage {
            (gather.alone, self.fork) = (true, Some(self.epoch));
        }
    }

    pub(super) fn position_of(&self, seat: SeatId) -> Option<Position> {
        self.guest_in(seat)?.position
    }

    pub(super) fn take_position(&mut self, conn: ConnId, position: Position) {
        let Some(guest) = self.guests.get_mut(&conn) else { return };
        if position.epoch != self.epoch || guest.position.is_some() {
            return;
        }
        let (seat, session) = (guest.seat, guest.session);
        let is_from_lobby = matches!(self.stage, Stage::Loading)
            && seat.is_some_and(|seat| !self.players[seat.index()].has_restarted);
        guest.position = Some(Position { votes: position.votes || is_from_lobby, ..position });
        let is_new = |seat: &SeatId| self.sealer.plan.session(*seat) != Some(session);
        match (&self.stage, seat.filter(is_new).filter(|_| !self.history.has_ended())) {
            (Stage::Gathering(_), _) => self.continue_gathering(),
            // Nobody can tell which of the old process's batches reached whom.
            (Stage::Playing, Some(_)) if self.config.settings.is_mesh() => {
                self.gather(self.epoch, REGATHER_GRACE);
            }
            (Stage::Playing, Some(seat)) => {
                self.begin_session(seat, session);
                self.admit_to_epoch(conn);
            }
            _ => self.admit_to_epoch(conn),
        }
    }

    pub(super) fn continue_gathering(&mut self) {
        let Stage::Gathering(gather) = &mut self.stage else { return };
        if let Some(pull) = &gather.pull {
            if self.now - pull.asked < PULL_TIMEOUT && self.guests.contains_key(&pull.conn) {
                return;
            }
            let conn = pull.conn;
            gather.pull = None;
            self.distrust(conn);
        }
        if let Some((conn, goal)) = self.better_log().filter(|_| !self.is_thin()) {
            return self.begin_pull(conn, goal);
        }
        let known_settled = self.guests.values().filter(|guest| guest.seat.is_some());
        let known_settled = known_settled.filter_map(|guest| Some(guest.position?.settled)).max();
        self.history.settle(known_settled.unwrap_or(0));

        let Stage::Gathering(gather) = &self.stage else { return };
        let waited = self.now - self.stage_since;
        if !gather.alone && !self.has_gathered_majority() {
            if waited > 2 * from_ms(self.config.settings.host_timeout_ms) {
                self.close_quietly();
            }
        } else if waited >= gather.grace || (!gather.alone && self.has_gathered_all()) {
            self.open_epoch();
        }
    }

    /// Whether everyone has answered, but for a former host and those whom play was waiting for.
    fn has_gathered_all(&self) -> bool {
        let roster = &self.history.head.roster;
        let former_host = roster.host.filter(|host| Some(*host) != self.seat);
        roster.seats().all(|(seat, place)| {
            let player = &self.players[seat.index()];
            place.presence != Presence::Here
                || self.position_of(seat).is_some()
                || former_host == Some(seat)
                || player.has_quit
                || player.blocked_for(self.now) > REGATHER_GRACE
        })
    }

    /// Whether a turn that is handed back must carry this relay's own tag.
    fn demands_tags(&self) -> bool {
        self.options.mac_key.is_some() && !self.config.settings.is_mesh()
    }

    /// Who holds a log that outranks this one, and its length. A later epoch outranks more turns.
    fn better_log(&self) -> Option<(ConnId, u64)> {
        let head = &self.history.head;
        let claims = self.guests.values().filter_map(|guest| {
            let position =
                guest.position.filter(|_| guest.seat.is_some() || self.demands_tags())?;
            let rank = match position.tag {
                _ if !self.demands_tags() => (position.log_epoch, position.chain.turns()),
                tag => (head.epoch, tag?.0),
            };
            Some((rank, position.chain == head.chain, guest.link.conn))
        });
        let (rank, is_same, conn) = claims.max()?;
        (rank > (head.epoch, head.turns()) && !is_same).then_some((conn, rank.1))
    }

    fn begin_pull(&mut self, conn: ConnId, goal: u64) {
        let Stage::Gathering(gather) = &mut self.stage else { return };
        let ledger = self.history.settled.clone();
        self.out.send(conn, &Message::Pull(ledger.turns()));
        gather.pull =
            Some(Pull { conn, goal, ledger, turns: Vec::new(), bytes: 0, asked: self.now });
    }

    pub(super) fn take_pulled(&mut self, conn: ConnId, run: &Turns) {
        let Stage::Gathering(gather) = &mut self.stage else { return };
        let asked_for = |pull: &mut Pull| pull.conn == conn && pull.ledger.turns() == run.first;
        let Some(mut pull) = gather.pull.take_if(asked_for) else { return };
        for turn in decode_turns(run).take_while(|turn| turn.number() < pull.goal) {
            pull.ledger.apply(&turn);
            pull.turns.push(turn);
        }
        pull.bytes += run.bytes.len() + 64 * (pull.ledger.turns() - run.first) as usize;
        let goes_on =
            pull.ledger.turns() > run.first && pull.bytes < self.options.limits.log_bytes as usize;
        if pull.ledger.turns() < pull.goal && goes_on {
            self.out.send(conn, &Message::Pull(pull.ledger.turns()));
            gather.pull = Some(Pull { asked: self.now, ..pull });
            return;
        }
        if self.is_authentic(&pull) {
            self.history.truncate(self.history.settled.turns());
            pull.turns.iter().for_each(|turn| self.history.push(turn));
        } else {
            self.distrust(conn);
        }
        self.continue_gathering();
    }

    fn is_authentic(&self, pull: &Pull) -> bool {
        let position = self.guests.get(&pull.conn).and_then(|guest| guest.position);
        position.is_some_and(|position| match position.tag {
            _ if !self.demands_tags() => position.chain == pull.ledger.chain,
            tag => tag.map(|(_, tag)| tag) == self.tag_for(&pull.ledger.chain),
        })
    }

    /// Sets aside a peer that could not back its claim. It may connect again.
    fn distrust(&mut self, conn: ConnId) {
        self.out.close(conn);
        self.forget(conn);
    }

    /// Seals the epoch's first turn, and admits all who have answered.
    pub(super) fn open_epoch(&mut self) {
        let alone = matches!(self.stage, Stage::Gathering(_)) && !self.has_gathered_majority();
        if !alone {
            self.fork = self.history.head.fork;
        }
        let was_loading = matches!(self.stage, Stage::Loading);
        if self.history.head.epoch >= self.epoch {
            // The journal missed a whole epoch, so this one's number is taken.
            self.epoch = self.epoch_after(self.history.head.epoch);
        }
        self.opening = self.history.turns();
        let earlier =
            std::mem::replace(&mut self.sealer, Sealer::new(self.now, &self.history.head));
        self.enter(Stage::Playing);
        if !self.history.has_ended() {
            self.sealer.decide(Entry::Handover { host: self.seat, majority: !alone });
            self.sealer.inherit_requests(earlier);
            self.take_attendance(was_loading, alone);
            self.seal_opening();
        }
        self.is_isolated = false;
        if alone || self.seat.is_none() {
            self.history.settle(self.history.turns());
        }
        let waiting =
            self.guests.values().filter(|guest| guest.position.is_some() && !guest.is_open);
        for conn in waiting.map(|guest| guest.link.conn).collect::<Vec<_>>() {
            self.admit_to_epoch(conn);
        }
    }

    fn admit_to_epoch(&mut self, conn: ConnId) {
        let Some(guest) = self.guests.get(&conn) else { return };
        let Some(position) = guest.position else { return };
        let snapshot_follows =
            position.stateless && !self.is_thin() && self.should_join_by_snapshot(guest);
        let shadow = self.shadow_for(guest, &position);
        let shared = shadow.as_ref().map_or(self.turns_shared_with(&position), |it| it.turns());
        let mut epochs = self.history.epochs_since(position.settled.saturating_sub(1));
        if !self.history.has_ended() {
            epochs.push((self.opening, self.epoch));
        }
        let open = Open {
            epoch: self.epoch,
            opening: self.opening,
            epochs,
            turns: self.released_to(guest),
            judged: self.judge.decided,
            votes: position.votes,
            delay_ms: guest.delay_ms,
            snapshot_follows,
            shadow,
        };
        self.announce_audience();
        self.out.send(conn, &Message::Open(open));
        let Some(guest) = self.guests.get_mut(&conn) else { return };
        (guest.turns, guest.notes) = (Feed::starting_at(shared), Feed::default());
        guest.is_open = true;
        guest.link.hurry();
        if snapshot_follows {
            self.order_snapshot_to_join(conn);
        }
        self.open_updates(conn);
        self.repeat_news(conn);
    }

    /// How many turns a peer surely has in common with this log.
    fn turns_shared_with(&self, position: &Position) -> u64 {
        let held = position.chain.turns().min(self.history.turns());
        let last = held.checked_sub(1).and_then(|number| self.history.turn(number));
        let is_prefix = held == position.chain.turns()
            && last.is_some_and(|turn| turn.epoch() == position.log_epoch);
        if is_prefix { held } else { position.settled.min(held) }
    }

    pub(super) fn serve_backfill(&mut self, conn: ConnId, wanted: Range<u64>) {
        let Some(guest) = self.guests.get(&conn).filter(|guest| wanted.start >= guest.backfilled)
        else {
            return;
        };
        if self.is_thin() && !(guest.has_verdict && self.may_reveal()) {
            return;
        }
        let end = wanted.end.min(self.released_to(guest)).min(self.history.settled.turns());
        let batch = self.history.batch(wanted.start..end);
        let check = |turn| self.history.check(turn).filter(|_| turn < self.judge.trusted());
        let checks = batch.clone().map(check).collect();
        self.out.send(conn, &Message::Backfilled(self.history.run(batch.clone()), checks));
        self.guests.entry(conn).and_modify(|guest| guest.backfilled = batch.end);
    }
}
