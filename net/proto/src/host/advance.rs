//! Moves a host on in time: asks its parts in turn, and applies what they decide.
//!
//! No part calls another, and [`Host::apply`] calls nothing here that applies. So no step ever
//! starts within another.

use std::sync::Arc;

use tercio_core::{EndReason, Entry};

use super::admission::{HELLO_TIMEOUT, KICKED};
use super::attendance::{Attendance, Evidence};
use super::authority::{Authority, Standings};
use super::clients::{ClientConn, Clients, Membership};
use super::decision::Decision;
use super::downlink::Downlink;
use super::facts::{Facts, State};
use super::input_delay::InputDelay;
use super::late_join::LateSeats;
use super::recovery::{Progress, Recovery};
use super::referee::RefereeSlot;
use super::schedule::Schedule;
use super::sealer::Sealer;
use super::vote::{Conclusion, Reports, Sources, Vote};
use super::{FROZEN, Host, state_sync};
use crate::channel::SendCursor;
use crate::config::Charter;
use crate::driver::ConnId;
use crate::log::{LogState, TurnLog, assemble};
use crate::time::{MS, Micros, Time, from_ms};
use crate::wire::{Datagram, EpochStarted, Flags, Message};

/// How often a host reviews everything that no packet sets off.
const REVIEW_INTERVAL: Micros = 250 * MS;

/// What comes before an epoch's first turn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prelude {
    Loading,
    Recovery { has_majority: bool },
}

impl Host {
    pub(super) fn set_time(&mut self, now: Time) {
        let gap = now - self.facts.now;
        if gap > FROZEN {
            self.attendance.forgive(gap);
            self.clients.iter_mut().for_each(|client| client.link.heard += gap);
            self.facts.since += gap;
        }
        // A hosting player's timers are as late as its game lets them be, which says nothing.
        if self.facts.own_seat().is_none() && !self.referee.is_behind() {
            self.timers.overload.note(self.timers.wake, now);
        }
        self.facts.now = self.facts.now.max(now);
    }

    /// Does all that is due, and sends what comes of it.
    pub(super) fn advance(&mut self) {
        while self.facts.state != State::Closed {
            self.tend_lobby();
            self.seal_due_turns();
            if !self.referee.is_behind() {
                self.run_referee();
            }
            if self.timers.review_at > self.facts.now {
                break;
            }
            self.review();
        }
        let seal = self.next_seal().filter(|due| *due > self.facts.now).unwrap_or(Time::NEVER);
        let referee = if self.referee.is_behind() { self.facts.now } else { Time::NEVER };
        let (mut downlink, clients) = self.downlink();
        let datagram = clients.iter_mut().map(|client| downlink.flush(client)).min();
        self.timers.wake =
            datagram.into_iter().fold(seal.min(referee).min(self.timers.review_at), Time::min);
    }

    pub(super) fn review_soon(&mut self) {
        self.timers.review_at = self.facts.now;
    }

    fn review(&mut self) {
        let now = self.facts.now;
        let elapsed = now - std::mem::replace(&mut self.timers.reviewed, now);
        self.timers.review_at = now + REVIEW_INTERVAL;
        if self.facts.roster().paused && self.sealer.plan.paused {
            self.attendance.note_paused_for(now, elapsed);
        }
        self.drop_silent_connections();
        self.announce_spectators();
        self.quorum.review(&self.facts, &self.clients);
        match self.facts.state {
            State::Lobby => {
                let news = self.room.round_trips.announce(now, &self.clients);
                self.apply(news);
            }
            State::Loading => self.review_loading(),
            State::Recovering => self.review_recovery(),
            State::Running if self.facts.is_playing() => self.review_players(),
            State::Finished if !self.attendance.is_anyone_unserved(&self.facts, &self.clients) => {
                self.close(None);
            }
            _ => {}
        }
        if let State::Loading | State::Running | State::Finished = self.facts.state {
            self.settle();
            self.review_checksums();
            let laggers = self.attendance.announce(&self.facts, &self.clients, &self.sealer.plan);
            self.apply(laggers);
            self.review_result();
        }
    }

    /// Carries out what the parts decide. The host's own changes of state are further below.
    pub(super) fn apply(&mut self, decisions: impl IntoIterator<Item = Decision>) {
        for decision in decisions {
            let facts = &mut self.facts;
            match decision {
                Decision::Send(conns, message) => {
                    conns.into_iter().for_each(|conn| self.out.send(conn, &message));
                }
                Decision::Disconnect(conn) => self.disconnect(conn, None),
                Decision::Expel(conn, why) => self.disconnect(conn, Some(why)),
                Decision::Kick(conn) => {
                    let identity = self.clients.get(conn).map(|client| client.remote.identity());
                    identity.into_iter().for_each(|identity| self.admission.kick(identity));
                    self.disconnect(conn, Some(KICKED.into()));
                }
                Decision::ReplaceSetup(setup) => {
                    facts.config.header = facts.config.header.clone().with_setup(setup.clone());
                    self.broadcast(&Message::Setup(setup));
                }
                Decision::Log(entry) => self.sealer.decide(facts.now, entry),
                Decision::Stop(_) if facts.stop.is_some() => {}
                Decision::Stop(reason) => {
                    facts.stop = Some(reason);
                    self.review_soon();
                }
                Decision::StartEpoch { after, grace } => self.start_epoch(after, grace),
                Decision::AdoptTurns(turns) => {
                    facts.log.truncate(facts.log.settled.turns());
                    turns.iter().for_each(|turn| facts.log.push(turn));
                    self.drop_displaced_players();
                    self.review_soon();
                }
                Decision::Settle(turns) => {
                    facts.log.settle(turns);
                    self.review_soon();
                }
                Decision::Agree(checksum) => {
                    facts.log.set_checksum(facts.checked, checksum);
                    facts.checked += 1;
                }
                Decision::Rerun(conn, round) => {
                    self.out.send(conn, &Message::Rerun(round));
                    self.clients.get_mut(conn).into_iter().for_each(|it| it.progressed = facts.now);
                }
                Decision::SkipTo(conn, turn) => {
                    if let Some(ClientConn { sent, link, .. }) = self.clients.get_mut(conn) {
                        sent.turns = SendCursor::starting_at(turn.max(sent.turns.acked()));
                        sent.backfilled = 0;
                        link.hurry();
                    }
                }
                Decision::SummonReferee => self.referee.summon(facts.now),
            }
        }
    }

    /// Applies what the vote decides, unless the match is under state sync.
    pub(super) fn ask_vote(
        &mut self,
        ask: impl FnOnce(&mut Vote, &Facts, &Clients, &mut RefereeSlot) -> Vec<Decision>,
    ) {
        if let Authority::Vote(vote) = &mut self.authority {
            let decisions = ask(vote, &self.facts, &self.clients, &mut self.referee);
            self.apply(decisions);
        }
    }

    fn ask_attendance(
        &mut self,
        ask: impl FnOnce(&mut Attendance, &Evidence<'_>) -> Vec<Decision>,
    ) {
        let Self { facts, clients, authority, referee, .. } = self;
        let (plan, is_isolated) = (&self.sealer.plan, self.quorum.is_isolated);
        let standings = Standings { facts, authority, referee };
        let evidence = Evidence { facts, clients, plan, standings, is_isolated };
        let decisions = ask(&mut self.attendance, &evidence);
        self.apply(decisions);
    }
}

/// Connections.
impl Host {
    pub(super) fn downlink(&mut self) -> (Downlink<'_>, &mut Clients) {
        let flags = Flags::default()
            .with(Datagram::ISOLATED, self.quorum.is_isolated)
            .with(Datagram::CONGESTED, self.timers.overload.is_felt(self.facts.now));
        let Self { facts, sealer, authority, referee, schedule, out, clients, .. } = self;
        let last_due = schedule.last_due;
        (Downlink { facts, sealer, authority, referee, last_due, flags, out }, clients)
    }

    /// Sends one client its datagram, if that is due.
    pub(super) fn flush_client(&mut self, conn: ConnId) {
        let (mut downlink, clients) = self.downlink();
        let next = clients.get_mut(conn).map_or(Time::NEVER, |client| downlink.flush(client));
        self.timers.wake = self.timers.wake.min(next);
    }

    fn broadcast(&mut self, message: &Message) {
        self.clients.iter().for_each(|client| self.out.send(client.conn(), message));
    }

    fn announce_spectators(&mut self) {
        let news = self.directory.announce_spectators(&self.facts, &self.clients);
        self.apply(news);
    }

    fn drop_silent_connections(&mut self) {
        let (now, timeout) = (self.facts.now, from_ms(self.facts.settings().drop_timeout_ms));
        let timeout = if self.facts.state == State::Lobby { HELLO_TIMEOUT } else { timeout };
        let mut silent = self.clients.conns(|client| now - client.link.heard > timeout);
        silent.extend(self.admission.pending_before(now + -HELLO_TIMEOUT));
        self.apply(silent.into_iter().map(Decision::Disconnect));
    }

    /// A better log may have given a bot's seat to another player than the one who is in it here.
    fn drop_displaced_players(&mut self) {
        let seats = LateSeats::new(&self.facts, &self.clients, &self.sealer.plan);
        let displaced = self.clients.conns(|client| seats.is_displaced(client));
        displaced.into_iter().for_each(|conn| self.disconnect(conn, None));
    }

    fn disconnect(&mut self, conn: ConnId, reason: Option<String>) {
        reason.into_iter().for_each(|reason| self.out.send(conn, &Message::Expelled(reason)));
        self.out.close(conn);
        self.forget(conn);
    }

    pub(super) fn forget(&mut self, conn: ConnId) {
        self.admission.take_pending(conn);
        match &mut self.authority {
            Authority::Vote(vote) => vote.forget(conn),
            Authority::StateSync(sync) => sync.forget(conn),
        }
        match self.clients.remove(conn).map(|client| client.seat) {
            None => return,
            Some(None) => self.directory.note_spectator_gone(),
            Some(Some(seat)) if self.facts.state == State::Lobby => {
                self.room.free_seat(seat, &self.facts);
                self.admission.free_seat(seat);
                self.directory.free_seat(seat);
                self.attendance.free_seat(self.facts.now, seat);
            }
            Some(Some(_)) => {}
        }
        self.review_soon();
    }

    /// Closes every connection, after a last message if there is one.
    pub(super) fn close(&mut self, farewell: Option<Message>) {
        farewell.iter().for_each(|farewell| self.broadcast(farewell));
        self.facts.enter(State::Closed);
        let mut conns = self.clients.conns(|_| true);
        conns.extend(self.admission.pending_before(Time::NEVER));
        conns.into_iter().for_each(|conn| self.disconnect(conn, None));
    }
}

/// From the lobby to an open epoch.
impl Host {
    fn tend_lobby(&mut self) {
        self.room.count_down(&self.facts);
        let closes = self.wants_to_start() && !self.room.is_held;
        if closes {
            self.announce_spectators();
            self.room.close(&self.clients);
        }
        let news = self.room.announce(&self.clients);
        self.apply(news);
        if closes {
            self.begin_loading();
        }
    }

    fn begin_loading(&mut self) {
        let (facts, lobby) = (&mut self.facts, &self.room.lobby);
        let charter = Charter::new(facts.id, facts.config.clone(), lobby);
        facts.config = charter.config.clone();
        facts.charter = Some(Arc::new(charter));
        if !lobby.resumed {
            facts.log = TurnLog::new(LogState::new(&facts.config));
        }
        facts.epoch.number = facts.epoch_after(facts.epoch.number);
        facts.enter(State::Loading);
        self.sealer = Sealer::new(facts.now, &facts.log.head);
        self.quorum.heir = facts.own_seat().and_then(|own| facts.roster().sole_partner_of(own));
        self.apply(self.directory.announce_players(&self.facts, &self.clients, |_| true));
        self.broadcast(&Message::StartEpoch(self.facts.epoch.number));
    }

    fn review_loading(&mut self) {
        let is_loaded = self.attendance.still_loading(&self.facts, &self.clients).next().is_none();
        if (is_loaded && !self.awaits_referee()) || self.is_late() {
            self.open_epoch(Prelude::Loading);
        }
    }

    /// Under state sync, each turn is built with the say of a referee that has run all before it.
    fn awaits_referee(&self) -> bool {
        let is_ready = self.referee.running().is_some() && !self.referee.is_behind();
        self.authority.vote().is_none() && !is_ready
    }

    /// Whether an epoch must open without those who are still loading.
    fn is_late(&self) -> bool {
        self.facts.stop.is_some()
            || self.facts.waited() > from_ms(self.facts.settings().load_timeout_ms)
    }

    pub(super) fn start_epoch(&mut self, after: u64, grace: Micros) {
        let facts = &mut self.facts;
        facts.epoch.number = facts.epoch_after(after.max(facts.epoch.number));
        facts.enter(State::Recovering);
        if self.recovery.may_go_alone {
            facts.epoch.fork = Some(facts.epoch.number);
        }
        self.recovery.restart(grace);
        self.clients.iter_mut().for_each(ClientConn::leave_epoch);
        self.authority.vote_mut().into_iter().for_each(Vote::start_epoch);
        self.quorum.review(&self.facts, &self.clients);
        self.broadcast(&Message::StartEpoch(self.facts.epoch.number));
    }

    fn review_recovery(&mut self) {
        match self.recovery.review(&self.facts, &self.clients, &self.attendance) {
            Progress::Pending(decision) => self.apply(decision),
            Progress::Done { .. } if self.awaits_referee() && !self.is_late() => {}
            Progress::Done { has_majority } => self.open_epoch(Prelude::Recovery { has_majority }),
            Progress::Failed => self.close(None),
        }
    }

    /// Seals the epoch's first turn, which says who is there, and admits all who have answered.
    fn open_epoch(&mut self, prelude: Prelude) {
        let (facts, majority) =
            (&mut self.facts, prelude != Prelude::Recovery { has_majority: false });
        if majority {
            facts.epoch.fork = facts.log.head.fork;
        }
        if facts.log.head.epoch >= facts.epoch.number {
            // The journal missed a whole epoch, so this one's number is taken.
            facts.epoch.number = facts.epoch_after(facts.log.head.epoch);
        }
        facts.epoch.opening = facts.log.turns();
        facts.enter(State::Running);
        self.sealer.restart(facts, Entry::Handover { host: facts.own_seat(), majority });
        (self.schedule, self.input_delay) = (Schedule::new(facts.now), InputDelay::new(facts.now));
        self.recovery = Recovery::default();
        if facts.is_playing() {
            self.ask_attendance(|attendance, evidence| match prelude {
                Prelude::Loading => attendance.at_start(evidence),
                Prelude::Recovery { .. } => attendance.after_recovery(evidence, !majority),
            });
            self.review_match();
            self.seal();
            for (seat, status) in self.facts.roster().seats() {
                self.sealer.open_inbox(&self.facts.log.head, seat, status.session);
            }
            self.schedule.start(&self.facts, &self.clients);
            self.clients.iter_mut().for_each(|client| client.link.force());
        }
        self.quorum.is_isolated = false;
        if !majority || !self.facts.may_migrate() {
            self.facts.log.settle(self.facts.log.turns());
        }
        for conn in self.clients.conns(|it| matches!(it.membership, Membership::Answered(_))) {
            self.admit_to_epoch(conn);
        }
    }

    /// Tells a client that has answered where its log goes on, and what the others were told before.
    pub(super) fn admit_to_epoch(&mut self, conn: ConnId) {
        self.announce_spectators();
        let Self { facts, clients, referee, .. } = self;
        let Some((client, status)) = clients.get(conn).and_then(|it| Some((it, it.log_status()?)))
        else {
            return;
        };
        let (mut redacted, mut snapshot_follows, mut notices) = (None, false, Vec::new());
        match &mut self.authority {
            Authority::Vote(vote) => {
                let sources = Sources { facts, clients, detector: &vote.detector, referee };
                snapshot_follows =
                    status.stateless && vote.snapshots.want_for_joining(client, &sources);
                notices.extend(vote.detector.notices().filter(|_| client.seat.is_some()));
            }
            Authority::StateSync(sync) => {
                sync.open(client, facts);
                redacted = state_sync::log_start(client, &status, facts).map(Box::new);
            }
        }
        let shared =
            redacted.as_ref().map_or(facts.log.turns_shared_with(&status), |it| it.turns());
        let (epoch, opening) = (facts.epoch.number, facts.epoch.opening);
        let mut epochs = facts.log.epochs_since(status.settled.saturating_sub(1));
        epochs.extend((!facts.log.has_ended()).then_some((opening, epoch)));
        let started = Message::EpochStarted(EpochStarted {
            epoch,
            opening,
            epochs,
            turns: facts.released_to(client),
            checked: facts.checked,
            votes: status.votes,
            delay_ms: client.delay_ms,
            snapshot_follows,
            redacted,
        });
        let lagging = Message::Lagging(self.attendance.lagging().to_vec());
        for message in [started, lagging].iter().chain(&notices) {
            self.out.send(conn, message);
        }
        clients.get_mut(conn).into_iter().for_each(|client| client.enter_epoch(status, shared));
        self.review_soon();
    }
}

/// Turns.
impl Host {
    /// When the next turn will be sealed, unless it waits for something else than the clock.
    fn next_seal(&self) -> Option<Time> {
        let needs_referee = self.awaits_referee() && self.referee.is_filled();
        if self.facts.state != State::Running || !self.sealer.has_turn() || needs_referee {
            return None;
        }
        let late = self.sealer.late_players(&self.facts);
        let deadline = self.schedule.deadline(&self.facts, &self.clients, late)?;
        Some(deadline.max(self.schedule.next_turn(&self.facts)))
    }

    fn seal_due_turns(&mut self) {
        let (now, before) = (self.facts.now, self.facts.log.turns());
        let was_paused = self.facts.roster().paused;
        while self.facts.state == State::Running {
            if self.sealer.issue_ahead(&self.facts) {
                let players = self.clients.iter_mut().filter(|client| client.seat.is_some());
                players.for_each(|client| client.link.hurry());
            }
            if self.sealer.has_turn() && self.schedule.waits_without_deadline(&self.facts) {
                self.attendance.note_blocking(now, self.sealer.late_players(&self.facts));
            }
            if self.next_seal().is_none_or(|due| due > now) {
                break;
            }
            self.seal();
        }
        let (turns, settings) = (self.facts.log.turns(), self.facts.settings());
        if turns == before {
            return;
        }
        // Under rollback, routine turns ride along with other news. Thin clients hear of theirs
        // with their updates.
        let is_running = self.facts.is_playing() && !was_paused && !self.facts.roster().paused;
        let is_routine = settings.rolls_back() && is_running;
        if !is_routine && !settings.is_thin() {
            self.clients.iter_mut().filter(|it| it.is_admitted()).for_each(|it| it.link.force());
        }
        if !is_routine || turns / settings.stride() > before / settings.stride() {
            self.review_soon();
        }
    }

    fn seal(&mut self) {
        let Self { facts, clients, sealer, .. } = self;
        let entries = sealer.take_entries(facts);
        let turn = match self.authority {
            Authority::Vote(_) => assemble(
                &facts.config,
                &facts.log.head,
                facts.epoch.number,
                entries,
                &sealer.inboxes,
            ),
            Authority::StateSync(_) => {
                let referee = self.referee.replication();
                state_sync::assemble(entries, &sealer.inboxes, (facts, clients), referee)
            }
        };
        self.schedule.advance(facts, clients);
        facts.log.push(&turn);
        sealer.note_sealed(facts);
        if !facts.may_migrate() {
            facts.log.settle(facts.log.turns());
        }
        if facts.log.has_ended() {
            facts.since = facts.now;
        }
    }

    fn settle(&mut self) {
        let last_due = self.schedule.last_due;
        while let Some(turns) = self.quorum.next_final(&self.facts, &self.clients, last_due) {
            self.facts.log.settle(turns);
        }
    }

    fn review_players(&mut self) {
        self.ask_attendance(Attendance::review);
        if self.facts.state == State::Running {
            let is_overdue = self.sealer.is_pause_overdue(&self.facts);
            self.apply(is_overdue.then_some(Decision::Log(Entry::Resume(None))));
            self.review_match();
        }
    }

    /// Adapts the input delay, and ends the match if that is due.
    fn review_match(&mut self) {
        let (facts, clients, plan) = (&self.facts, &self.clients, &self.sealer.plan);
        let delay = self.input_delay.adapt(facts, clients, plan);
        let end = |reason| Decision::Log(Entry::End(reason));
        let victory = match &mut self.authority {
            Authority::Vote(vote) => vote.game_over.review(facts, clients, plan, &self.referee),
            Authority::StateSync(_) => {
                let run = self.referee.running().filter(|run| run.is_over);
                run.map(|_| end(EndReason::Victory))
            }
        };
        let is_full = facts.log.size() > facts.limits.log_bytes as usize || facts.log.is_full();
        let is_deserted = plan.voters().next().is_none();
        let abandonment = (is_full || is_deserted).then(|| end(EndReason::Abandoned));
        // The first end that is decided stands.
        self.apply([delay, facts.stop.map(end), victory, abandonment].into_iter().flatten());
    }
}

/// Checksums and the result.
impl Host {
    /// Runs a referee that is behind for one slice. That happens once for each timeout, and not for
    /// each packet, so that the network is looked after between any two slices.
    pub(super) fn let_referee_catch_up(&mut self) {
        if self.referee.is_behind() && self.facts.state != State::Closed {
            self.run_referee();
            if !self.referee.is_behind() {
                self.review_soon();
            }
        }
    }

    fn run_referee(&mut self) {
        if self.facts.charter.is_none() {
            return;
        }
        let checksums = self.referee.run(&self.facts);
        self.apply(checksums);
        let Authority::StateSync(sync) = &mut self.authority else { return };
        let (facts, clients) = (&self.facts, &self.clients);
        let update = sync.publish(facts, clients, &self.sealer.plan, &mut self.referee);
        let abandonment = sync.check_referee(facts, clients, &mut self.referee);
        self.apply(abandonment);
        if let Some(retirements) = update {
            self.apply(retirements);
            let (mut downlink, clients) = self.downlink();
            clients.iter_mut().for_each(|client| downlink.send_update(client));
        }
    }

    fn review_checksums(&mut self) {
        self.ask_vote(|vote, facts, clients, referee| vote.detector.vote(facts, clients, referee));
        self.ask_vote(Vote::repair);
        if let Some(vote) = self.authority.vote() {
            self.referee.review(&self.facts, vote.detector.is_judging(&self.facts));
        }
    }

    fn review_result(&mut self) {
        if self.facts.state == State::Running && self.is_settled() {
            let Self { facts, clients, attendance, referee, .. } = &*self;
            let conclusion = match (facts.verdict.clone(), &self.authority) {
                (Some(earlier), _) => Conclusion::Reached(earlier),
                (_, Authority::Vote(vote)) => {
                    Reports { facts, clients, attendance, detector: &vote.detector, referee }
                        .weigh()
                }
                (_, Authority::StateSync(_)) => state_sync::verdict(facts, referee)
                    .map_or(Conclusion::Pending, Conclusion::Reached),
            };
            match conclusion {
                Conclusion::Pending => {}
                Conclusion::NeedsReferee => self.apply([Decision::SummonReferee]),
                Conclusion::Reached(verdict) => {
                    self.facts.verdict = Some(verdict);
                    self.facts.enter(State::Finished);
                    self.review_checksums();
                }
            }
        }
        let (mut downlink, clients) = self.downlink();
        clients.iter_mut().for_each(|client| downlink.send_verdict(client));
    }
}
