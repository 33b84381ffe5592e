//! The host of one match: a dedicated relay, or a part of a hosting player's [`Peer`](crate::Peer).
//! It runs no game code but a [`Referee`](crate::Referee), under state sync.

mod admit;
mod audience;
mod cases;
mod create;
mod donors;
mod finish;
mod gather;
mod guest;
mod judge;
mod lobby;
mod memory;
mod presence;
mod quorum;
mod refereeing;
mod requests;
mod rollback;
mod seal;
mod start_gate;
mod strain;
mod summons;
mod traffic;
mod vetting;
mod vote;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use create::HostOptions;
pub(crate) use create::Takeover;
use tercio_core::{EndReason, SeatId, decode};

use self::donors::Donors;
use self::gather::Gather;
use self::guest::{Guest, Player};
use self::judge::Judge;
use self::refereeing::Refereeing;
use self::seal::Sealer;
use self::strain::Strain;
use self::summons::Summons;
use crate::config::{Charter, MatchConfig};
use crate::driver::{Action, ConnEvent, ConnId, Machine, Record, Remote};
use crate::identity::PeerId;
use crate::lobby::{Lobby, SetupCheck};
use crate::log::{History, RecordCursor};
use crate::time::{MS, Micros, Time, from_ms};
use crate::verdict::Verdict;
use crate::wire::{Datagram, Message, Outlet, Refusal};

/// How often a host looks after everything that no packet sets off.
const CHORE_INTERVAL: Micros = 250 * MS;
/// A longer gap between calls means that this process was frozen, and not the others.
pub(crate) const FROZEN: Micros = 1_500 * MS;

/// What a [`Host`] is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Players are taking their seats.
    Lobby,
    /// The seats are final, and the players are loading the match.
    Loading,
    /// It seals turns, unless the match is paused.
    Playing,
    /// It collects the players' turns before it seals more.
    Recovering,
    /// The last turn is sealed.
    Ending,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: [Self; 5] =
        [Self::Lobby, Self::Loading, Self::Playing, Self::Recovering, Self::Ending];

    /// Its word in lists of matches, the HTTP API and metrics.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lobby => "lobby",
            Self::Loading => "loading",
            Self::Playing => "playing",
            Self::Recovering => "recovering",
            Self::Ending => "ending",
        }
    }
}

enum Stage {
    Lobby,
    Loading,
    Gathering(Box<Gather>),
    /// It lasts beyond the last turn, until the verdict.
    Playing,
    /// The verdict is out, and slow peers may still need turns.
    Lingering,
    Closed,
}

/// Admits players, seals turns, compares hashes and announces the result of one match.
///
/// ```
/// use tercio_core::{Header, Start};
/// use tercio_proto::{Host, HostOptions, MatchConfig, Phase, Settings, Time};
///
/// let header = Header::new("chess", Start::new(7, 20).with_players(2), Vec::new());
/// let config = MatchConfig::new(header, Settings::default());
/// let host = Host::new(Time::default(), config, HostOptions::new([1; 16]))?;
/// assert_eq!((host.phase(), host.players()), (Phase::Lobby, 0));
/// # Ok::<(), tercio_proto::ConfigError>(())
/// ```
pub struct Host {
    options: HostOptions,
    config: MatchConfig,
    /// The hosting player and its seat; a dedicated relay has neither.
    local: Option<PeerId>,
    seat: Option<SeatId>,
    lobby: Lobby,
    kicked: BTreeSet<PeerId>,
    charter: Option<Arc<Charter>>,

    stage: Stage,
    stage_since: Time,
    epoch: u64,
    /// The epoch's first turn.
    opening: u64,
    /// Set while and after it takes the log over without a majority.
    fork: Option<u64>,
    history: History,
    sealer: Sealer,
    /// Why to end the match at the next turn.
    stop: Option<EndReason>,

    /// Connections that have not said who they are, and since when.
    strangers: BTreeMap<ConnId, (Remote, Time)>,
    guests: BTreeMap<ConnId, Guest>,
    /// By seat.
    players: Vec<Player>,
    heard_anyone: Time,
    lagging: Vec<SeatId>,
    /// Whether the players have yet to hear of a change among the spectators.
    has_new_audience: bool,
    is_isolated: bool,
    /// In a hosted match of two, the other player, while it holds every settled turn.
    heir: Option<SeatId>,
    /// Since when some players, but no majority, have said that the game is over.
    over_claimed_since: Option<Time>,

    judge: Judge,
    summons: Summons,
    donors: Donors,
    refereeing: Refereeing,
    verdict: Option<Verdict>,
    records: RecordCursor,
    /// How many turns a dedicated relay's journal is sure to keep.
    journalled: u64,
    /// It does not close before this, even with everyone served.
    stays_until: Time,

    out: Outlet,
    now: Time,
    chores_done: Time,
    wake: Time,
    strain: Strain,
    start_gate: start_gate::StartGate,
}

impl Host {
    /// What it is doing.
    pub fn phase(&self) -> Phase {
        match self.stage {
            Stage::Lobby => Phase::Lobby,
            Stage::Loading => Phase::Loading,
            Stage::Gathering(_) => Phase::Recovering,
            Stage::Playing if !self.history.has_ended() => Phase::Playing,
            _ => Phase::Ending,
        }
    }

    /// The game, setup and settings.
    pub fn config(&self) -> &MatchConfig {
        &self.config
    }

    /// How many turns it has sealed.
    pub fn turns(&self) -> u64 {
        self.history.turns()
    }

    /// How many players are connected.
    pub fn players(&self) -> usize {
        self.players.iter().filter(|player| player.conn.is_some()).count()
    }

    /// How many spectators are connected, apart from a referee.
    pub fn spectators(&self) -> usize {
        self.guests.values().filter(|guest| guest.is_audience()).count()
    }

    /// The result, once there is one.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.verdict.as_ref()
    }

    /// How many values wait in its queues, apart from the log. It stays bounded whatever the
    /// peers do.
    pub fn backlog(&self) -> u64 {
        let checks: u64 = self.guests.values().map(|guest| guest.reporter.checks.len()).sum();
        checks + self.sealer.backlog() + (self.strangers.len() + self.out.actions.len()) as u64
    }

    /// Says how many turns a dedicated relay's journal would hold after a power cut. Under state
    /// sync the seed and the log are revealed only once that is all of them.
    pub fn set_journalled(&mut self, turns: u64) {
        self.journalled = self.journalled.max(turns);
    }

    /// Ends the match as abandoned, or closes its lobby.
    pub fn abort(&mut self, now: Time) {
        self.set_time(now);
        if self.charter.is_some() {
            self.stop = self.stop.or(Some(EndReason::Abandoned));
            self.do_chores();
        } else {
            self.close(&Message::Refused(Refusal::for_good("the host closed the lobby")));
        }
        self.flush_all();
    }

    /// Stops at once because the hosting player leaves, so that the others need no timeout.
    pub(crate) fn resign(&mut self, now: Time) {
        match self.charter {
            // Under state sync nobody else holds the state.
            Some(_) if !self.is_thin() => {
                self.close(&Message::Closing(self.history.settled.turns()));
            }
            _ => self.abort(now),
        }
    }

    /// Whether the last turn is sealed and final.
    pub(crate) fn is_settled(&self) -> bool {
        self.history.settled.roster.end.is_some()
    }

    pub(crate) fn epoch(&self) -> u64 {
        self.epoch
    }

    pub(crate) fn fork(&self) -> Option<u64> {
        self.fork
    }

    pub(crate) fn heir(&self) -> Option<SeatId> {
        self.heir
    }

    pub(crate) fn set_setup_check(&mut self, check: SetupCheck) {
        self.options.setup_check = Some(check);
    }

    /// Whether whoever has this identity is within reach.
    pub(crate) fn hears(&self, identity: PeerId) -> bool {
        self.guests.values().any(|it| it.identity == identity && self.now - it.link.heard < FROZEN)
    }

    /// Whether a player may still be looking for this host.
    pub(crate) fn expects(&self, seat: SeatId) -> bool {
        let (player, patience) = (&self.players[seat.index()], self.config.settings.give_up_ms);
        !player.has_quit && player.silence(self.now) < from_ms(patience)
    }

    /// Whether a player hosts, and another could take over.
    fn may_migrate(&self) -> bool {
        self.seat.is_some() && !self.is_thin()
    }

    fn close(&mut self, farewell: &Message) {
        self.broadcast(farewell, |_| true);
        self.close_quietly();
    }

    pub(crate) fn close_quietly(&mut self) {
        let (guests, strangers) = (self.guests.keys(), self.strangers.keys());
        guests.chain(strangers).for_each(|conn| self.out.close(*conn));
        self.guests.clear();
        self.strangers.clear();
        self.players.iter_mut().for_each(|player| player.conn = None);
        self.enter(Stage::Closed);
    }

    fn enter(&mut self, stage: Stage) {
        (self.stage, self.stage_since) = (stage, self.now);
    }

    fn broadcast(&mut self, message: &Message, to: impl Fn(&Guest) -> bool) {
        for (conn, _) in self.guests.iter().filter(|(_, guest)| to(guest)) {
            self.out.send(*conn, message);
        }
    }

    fn guest_in(&self, seat: SeatId) -> Option<&Guest> {
        self.guests.get(&self.players.get(seat.index())?.conn?)
    }

    fn period(&self) -> Micros {
        self.config.turn_period(self.history.head.roster.speed)
    }

    fn set_time(&mut self, now: Time) {
        let gap = now - self.now;
        if gap > FROZEN {
            self.players.iter_mut().for_each(|player| player.forgive(gap));
            self.guests.values_mut().for_each(|guest| guest.link.heard += gap);
            self.stage_since += gap;
        }
        // A hosting player's timers are as late as its game lets them be, which says nothing.
        if self.local.is_none() {
            self.strain.note(self.wake, now);
        }
        self.now = self.now.max(now);
    }

    fn do_chores(&mut self) {
        let elapsed = self.now - std::mem::replace(&mut self.chores_done, self.now);
        self.hold_timers_in_pause(elapsed);
        self.drop_silent_connections();
        self.announce_audience();
        self.tend_referee();
        self.is_isolated = self.lacks_majority();
        match self.stage {
            Stage::Lobby | Stage::Closed => return,
            Stage::Loading => self.open_when_loaded(),
            Stage::Gathering(_) => return self.continue_gathering(),
            Stage::Playing => self.review_presence(),
            Stage::Lingering => self.close_when_served(),
        }
        self.settle();
        self.judge_checks();
        self.dismiss_idle_referee();
        self.tend_donors();
        self.announce_laggers();
        self.give_verdict_when_due();
        self.announce_verdict();
    }

    fn handle_message(&mut self, conn: ConnId, message: Message) {
        match message {
            Message::Request(request, seen) => self.take_request(conn, request, seen),
            Message::Position(position) => self.take_position(conn, position),
            Message::Pulled(turns) => self.take_pulled(conn, &turns),
            Message::Bulk(epoch, part) => self.take_bulk(conn, epoch, part),
            Message::Backfill(from, to) => self.serve_backfill(conn, from..to),
            Message::Saved { turns, check, size } => self.begin_donation(conn, turns, check, size),
            Message::NoSnapshot => self.decline_donation(conn),
            Message::Chunk(chunk) => self.take_chunk(conn, &chunk),
            Message::Received(bytes) => self.continue_upload(conn, bytes),
            Message::Finding { turn, fields } => self.take_finding(conn, turn, &fields),
            Message::Final(round, hash, outcome) => self.take_final(conn, round, (hash, outcome)),
            Message::Bye => self.take_bye(conn),
            _ => self.expel(conn, Refusal::for_good("a host takes no such message")),
        }
    }
}

impl Machine for Host {
    fn handle(&mut self, now: Time, conn: ConnId, event: ConnEvent<'_>) {
        self.set_time(now);
        match event {
            ConnEvent::Accepted(remote) => self.accept(conn, remote),
            ConnEvent::Datagram(bytes) => {
                let datagram = decode::<Datagram>(bytes);
                let is_news = datagram.is_ok_and(|datagram| self.take_datagram(conn, datagram));
                return if is_news { self.flush_all() } else { self.flush(conn) };
            }
            ConnEvent::Message(bytes) => match decode(bytes) {
                Ok(message) if self.guests.contains_key(&conn) => {
                    self.handle_message(conn, message)
                }
                Ok(Message::Greeting { oldest, newest, body }) => {
                    self.greet(conn, oldest..=newest, &body);
                }
                _ => self.expel(conn, Refusal::for_good("that is not a message of this protocol")),
            },
            ConnEvent::Moved(address) => self.note_address(conn, address),
            ConnEvent::Closed | ConnEvent::Refused(_) => self.forget(conn),
            ConnEvent::Connected => {}
        }
        self.handle_timeout(now);
    }

    fn handle_timeout(&mut self, now: Time) {
        self.set_time(now);
        self.tend_referee();
        self.seal_due_turns();
        if self.now - self.chores_done >= CHORE_INTERVAL {
            self.do_chores();
            self.seal_due_turns();
        }
        self.flush_all();
    }

    fn poll_timeout(&self) -> Option<Time> {
        (!self.is_finished()).then_some(self.wake)
    }

    fn poll_action(&mut self) -> Option<Action> {
        self.out.actions.pop_front()
    }

    fn poll_record(&mut self) -> Option<Record> {
        let charter = self.charter.as_ref()?;
        self.records.next(charter, &self.history, self.judge.trusted(), self.verdict.as_ref())
    }

    fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Closed)
    }
}
