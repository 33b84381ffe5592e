//! A peer's part in a match whose lobby has closed: it takes in the log, plays it at the right
//! pace, and sends its commands and checks.

mod chore;
mod epochs;
mod forecast;
mod mesh;
mod news;
mod outbox;
mod pacer;
mod playback;
mod present;
mod repair;
mod snapshots;
mod thin;
mod traffic;

use std::sync::Arc;

pub use forecast::Forecast;
pub use outbox::{CommandId, SubmitError};
use tercio_core::{Chain, SeatId};

use self::epochs::{Attachment, Term};
use self::mesh::Mesh;
use self::news::News;
use self::outbox::Outbox;
use self::pacer::Pacer;
use self::playback::Playback;
use self::present::Present;
use self::repair::Repairs;
use self::snapshots::Transfers;
use self::thin::Thin;
use super::context::Context;
use super::{Event, Failure};
use crate::Verdict;
use crate::channel::Link;
use crate::config::{Charter, MatchConfig};
use crate::driver::Record;
use crate::log::{LogState, Presence};
use crate::log::{RecordCursor, TurnLog};
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::{Mac, Message};

pub(super) struct Follower {
    pub charter: Arc<Charter>,
    seat: Option<SeatId>,
    session: u64,
    created: Time,
    pub log: TurnLog,
    /// The latest mac of a dedicated relay, and the turns that it covers.
    mac: Option<(u64, Mac)>,

    /// It takes no turn from an earlier epoch than this.
    pub promised: u64,
    /// Whether it holds all that its seat has ever acknowledged, and so may choose a host.
    pub votes: bool,
    /// What its bookmark said of an heir, until it has its say again.
    pub heir: Option<SeatId>,
    /// An epoch that adopted this log although the log had ended.
    vouched: u64,
    term: Option<Term>,
    attachment: Option<Attachment>,
    /// How many turns the host last said there were.
    host_turns: u64,

    outbox: Outbox,
    mesh: Mesh,
    pacer: Pacer,
    present: Present,
    playback: Playback,
    news: News,
    repairs: Repairs,
    transfers: Transfers,
    thin: Thin,

    has_started: bool,
    is_quitting: bool,
    verdict: Option<(Verdict, Option<Chain>)>,
    has_concluded: bool,
    records: RecordCursor,
    /// Whether the game loop has done something that the network side must act on.
    has_changed: bool,
}

impl Follower {
    pub fn new(charter: Arc<Charter>, seat: Option<SeatId>, session: u64, now: Time) -> Self {
        let state = LogState::new(&charter.config);
        Self {
            news: News::new(state.roster.clone()),
            log: TurnLog::new(state),
            charter,
            seat,
            session,
            created: now,
            mac: None,
            promised: 0,
            votes: false,
            heir: None,
            vouched: 0,
            term: None,
            attachment: None,
            host_turns: 0,
            outbox: Outbox::default(),
            mesh: Mesh::default(),
            pacer: Pacer::default(),
            present: Present::default(),
            playback: Playback::new(),
            repairs: Repairs::default(),
            transfers: Transfers::default(),
            thin: Thin::default(),
            has_started: false,
            is_quitting: false,
            verdict: None,
            has_concluded: false,
            records: RecordCursor::default(),
            has_changed: false,
        }
    }

    fn config(&self) -> &MatchConfig {
        &self.charter.config
    }

    fn tick_period(&self) -> Micros {
        self.config().tick_period(self.log.head.roster.speed)
    }

    fn turn_period(&self) -> Micros {
        self.config().turn_period(self.log.head.roster.speed)
    }

    /// Its seat, once the log takes that seat's commands from this process.
    fn own_seat_in(&self, state: &LogState) -> Option<SeatId> {
        self.seat.filter(|seat| state.roster.session(*seat) == Some(self.session))
    }

    /// Whether the log takes commands from this process, or will when it is back.
    fn is_player(&self) -> bool {
        let head = &self.log.head;
        self.own_seat_in(head).is_some_and(|seat| !head.roster.statuses[seat.index()].retired)
    }

    /// Whether each turn needs its batch.
    fn is_awaited(&self) -> bool {
        let head = &self.log.head;
        self.config().settings.waits()
            && self.own_seat_in(head).is_some_and(|s| head.roster.plays(s))
    }

    /// Does what is due. Returns when to call again.
    pub fn advance(&mut self, uplink: Option<&mut Link>, context: &mut Context) -> Time {
        let is_under_way = self.term.as_ref().is_some_and(|term| self.log.turns() > term.opening);
        if !self.has_started && self.playback.is_loaded() && (is_under_way || self.log.has_ended())
        {
            self.has_started = true;
            context.emit(Event::Started);
        }
        self.announce_standing(context);
        let settled = &self.log.settled;
        if self.own_seat_in(settled).is_some_and(|seat| settled.roster.is_expelled(seat)) {
            context.fail(Failure::Desynced);
        }
        if self.log.is_full() {
            context.break_off("its log is over 1 GiB");
        }
        let mut uplink = uplink.filter(|_| self.is_attached());
        let mut next_batch = self.close_batches(uplink.as_deref_mut(), context.now);
        while self.assemble_turns(context) {
            next_batch = self.close_batches(uplink.as_deref_mut(), context.now);
        }
        let next_up = uplink.map_or(Time::NEVER, |link| self.send_up_when_due(link, context));
        next_batch.min(next_up).min(self.tend_mesh(context))
    }

    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub fn take_message(&mut self, message: Message, link: &mut Link, context: &mut Context) {
        match message {
            Message::StartEpoch(epoch) => self.answer_gathering(epoch, context),
            Message::FetchTurns(from) => {
                let turns = self.log.run(self.log.batch(from..u64::MAX));
                context.tell(&Message::Turns(turns));
            }
            Message::EpochStarted(open) => self.enter_epoch(&open, link, context),
            Message::Bulk(epoch, part) => {
                link.receive_bulk();
                if self.is_attached_to(epoch) {
                    self.take_part(part, context);
                }
            }
            Message::Backfilled(turns, checks) => self.take_backfill(&turns, &checks, context),
            Message::SnapshotRequest(None) => self.donate(self.repairs.anchor.clone(), context),
            Message::SnapshotRequest(turns) => self.transfers.wanted_after = turns,
            Message::Snapshot { state, checksum: check, size } => {
                self.begin_download(*state, check, size, context)
            }
            Message::NoSnapshot => self.do_without_snapshot(),
            Message::Chunk(chunk) => self.take_chunk(&chunk, context),
            Message::ChunkAck(bytes) => self.continue_upload(bytes, context),
            Message::WrongChecksum { round, turn, is_proven } => {
                self.await_repair(round, turn, is_proven)
            }
            Message::Rerun(round) => self.order_rerun(round),
            Message::Desync { turn, seat, decided, fields } => {
                self.take_notice(turn, Some(seat), decided, &fields, context);
            }
            Message::Reveal { seed, state } => self.take_revelation(seed, *state, context),
            Message::Verdict(chain, verdict) => self.verdict = Some((verdict, chain)),
            _ => context.break_off("a peer takes no such message"),
        }
    }

    pub fn settle(&mut self, turns: u64) {
        self.log.settle(turns);
        let settled = &self.log.settled;
        // Until then it may have forgotten a promise, or turns that it had acknowledged.
        if self.own_seat_in(settled).is_some() || settled.roster.end.is_some() {
            (self.votes, self.heir) = (true, None);
        }
        if let Some(seat) = self.own_seat_in(settled) {
            let sealed = settled.items_of(seat, Some(self.session));
            let safe = if self.is_thin() { self.surely_journalled(sealed) } else { sealed };
            self.outbox.forget_before(safe);
        }
    }

    /// Lets the last commands go first, unless they take over a second.
    pub fn prepare_to_quit(&mut self, waited: Micros) {
        if self.has_present() && !self.is_quitting {
            self.close_parting_batches();
        }
        let sealed = self.seat.map_or(0, |seat| self.log.head.items_of(seat, Some(self.session)));
        self.is_quitting |= sealed >= self.outbox.items.end() || waited > SECOND;
    }

    /// Whether the others need nothing more from a player who quits.
    pub fn may_go(&self) -> bool {
        let settled = &self.log.settled.roster;
        !self.has_started
            || settled.end.is_some()
            || self.seat.is_none_or(|seat| !settled.statuses[seat.index()].votes())
    }

    /// Whether it holds the verdict and all that it needs to get there.
    pub fn needs_no_host(&self, trouble: Micros) -> bool {
        let has_all =
            self.log.missing().is_none() || self.is_in_the_dark() || trouble > 10 * SECOND;
        self.verdict.as_ref().is_some_and(|(verdict, _)| self.log.turns() >= verdict.turns())
            && self.playback.is_loaded()
            && has_all
    }

    /// The verdict, once the game has played up to it.
    pub fn conclude(&mut self, context: &mut Context) -> Option<Verdict> {
        let (verdict, chain) = self.verdict.clone()?;
        if chain.is_some_and(|chain| chain != self.log.head.chain) {
            context.fail(Failure::Forked);
            return None;
        }
        self.log.settle(verdict.turns());
        if self.is_thin() {
            if self.thin.is_revealed && !self.thin.has_drawn_end {
                return None;
            }
            (context.report.final_hash, self.has_concluded) = (verdict.final_hash(), true);
            return Some(verdict);
        }
        let is_stuck =
            self.playback.turn < verdict.turns() && !self.log.has_turn(self.playback.turn);
        if is_stuck {
            context.fail(Failure::LostContact);
        }
        let (hash, _) =
            self.playback.last_word.as_ref().filter(|_| !self.repairs.is_under_way())?;
        let agreed = verdict.final_hash().filter(|_| verdict.confirmation().is_confirmed());
        match agreed.map(|agreed| agreed == *hash) {
            Some(true) => self.take_verified(verdict.turns(), 0),
            Some(false) => self.report_unrepaired(context),
            None => {}
        }
        self.has_concluded = true;
        Some(verdict)
    }

    pub fn next_record(&mut self) -> Option<Record> {
        if self.is_in_the_dark() || (self.is_thin() && !self.has_concluded) {
            return None;
        }
        let verdict =
            self.verdict.as_ref().filter(|_| self.has_concluded).map(|(verdict, _)| verdict);
        let judged = if self.has_concluded { u64::MAX } else { self.playback.verified };
        let mut record = self.records.next(&self.charter, &self.log, judged, verdict)?;
        if let Record::Hash { turn, full, .. } = &mut record {
            *full = self.playback.verified_hashes.get(*turn).copied().flatten();
        }
        Some(record)
    }

    pub fn verified(&self) -> u64 {
        self.playback.verified
    }

    /// Whether its game is running and has played nearly all that there is.
    pub fn is_current(&self, now: Time) -> bool {
        let delay = self.tick_period() * Micros::from(self.log.head.roster.delay);
        let slack = ((500 * MS + delay) / self.turn_period()) as u64 + 2;
        self.playback.is_loaded()
            && (now - self.playback.polled < SECOND
                || self.next_step_at().is_none_or(|due| due >= now))
            && self.playback.turn.saturating_add(slack) >= self.host_turns.max(self.log.turns())
    }

    pub fn bots(&self) -> Vec<SeatId> {
        let roster = &self.log.head.roster;
        let is_keeper = self.seat.is_some() && roster.bot_runner() == self.seat && !self.is_thin();
        roster
            .seat_ids()
            .filter(|seat| is_keeper && roster.presence(*seat) == Presence::Bot)
            .collect()
    }

    pub fn backlog(&self) -> u64 {
        self.outbox.items.len()
            + self.playback.hashes.len()
            + self.term.as_ref().map_or(0, Term::backlog)
    }
}
