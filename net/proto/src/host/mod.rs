//! The host of one match: a dedicated one such as a relay's, or a part of a hosting player's
//! [`Peer`](crate::Peer).
//!
//! A host is made of parts. Each owns its data, reads the shared [`Facts`] and [`Clients`], and
//! returns [`Decision`]s. Only these files join them up:
//!
//! | File | Job |
//! |---|---|
//! | `create` | Builds a host: new, resumed, restored, or taking over |
//! | `receive` | Hands what arrives to the part that it is for |
//! | `advance` | Asks the parts in turn, moves between the states, and applies each decision |

mod admission;
mod advance;
mod attendance;
mod authority;
mod clients;
mod create;
mod decision;
mod directory;
mod downlink;
mod facts;
#[cfg(test)]
mod fixture;
mod input_delay;
mod late_join;
mod lobby;
mod overload;
mod quorum;
mod receive;
mod recovery;
mod referee;
mod requests;
mod round_trips;
mod schedule;
mod sealer;
mod seating;
mod state_sync;
mod vote;

use std::sync::Arc;

pub use create::HostOptions;
pub(crate) use create::Takeover;
use tercio_core::{Cancellation, EndReason, Seat, SeatId};

use self::admission::{Admission, REMOVED};
use self::attendance::Attendance;
use self::authority::Authority;
use self::clients::Clients;
use self::decision::Decision;
use self::directory::Directory;
use self::facts::{Facts, Role, State};
use self::input_delay::InputDelay;
use self::lobby::LobbyRoom;
use self::overload::Overload;
use self::quorum::Quorum;
use self::recovery::Recovery;
use self::referee::RefereeSlot;
use self::schedule::Schedule;
use self::sealer::Sealer;
use crate::Verdict;
use crate::config::{Charter, MatchConfig};
use crate::driver::{Action, ConnEvent, ConnId, Machine, Record};
use crate::handshake::{Access, Listing};
use crate::identity::PeerId;
use crate::lobby::SetupCheck;
use crate::log::{Inbox, RecordCursor};
use crate::referee::Referee;
use crate::time::{MS, Micros, Time};
use crate::wire::{ActionQueue, Message};

/// A longer gap between calls means that this process was frozen, and not the others.
pub(crate) const FROZEN: Micros = 1_500 * MS;

/// What a [`Host`] is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// Admits players, seals turns, compares hashes and announces the result of one match. Drive it
/// through [`Machine`] to host without playing.
///
/// ```
/// use tercio_core::{Header, Start};
/// use tercio_proto::{Host, HostOptions, MatchConfig, Phase, Settings, Time};
///
/// let header = Header::new("chess", Start::new(7, 20).with_players(2), Vec::new());
/// let config = MatchConfig::new(header, Settings::default());
/// let options = HostOptions::new([1; 16]).with_password("sesame");
/// let host = Host::new(Time::default(), config, options)?;
/// assert_eq!((host.phase(), host.players()), (Phase::Lobby, 0));
/// # Ok::<(), tercio_proto::ConfigError>(())
/// ```
pub struct Host {
    facts: Facts,
    clients: Clients,

    admission: Admission,
    room: LobbyRoom,
    directory: Directory,
    attendance: Attendance,
    recovery: Recovery,
    quorum: Quorum,
    sealer: Sealer,
    schedule: Schedule,
    input_delay: InputDelay,
    authority: Authority,
    referee: RefereeSlot,

    timers: Timers,
    records: RecordCursor,
    out: ActionQueue,
}

#[derive(Default)]
struct Timers {
    /// When the parts were last reviewed, and when they next must be.
    reviewed: Time,
    review_at: Time,
    wake: Time,
    overload: Overload,
}

impl Host {
    /// What it is doing.
    pub fn phase(&self) -> Phase {
        match self.facts.state {
            State::Lobby => Phase::Lobby,
            State::Loading => Phase::Loading,
            State::Recovering => Phase::Recovering,
            _ if self.facts.is_playing() => Phase::Playing,
            _ => Phase::Ending,
        }
    }

    /// The game, setup and settings.
    pub fn config(&self) -> &MatchConfig {
        &self.facts.config
    }

    /// How many turns it has sealed.
    pub fn turns(&self) -> u64 {
        self.facts.log.turns()
    }

    /// How many players are connected.
    pub fn players(&self) -> usize {
        self.clients.players().count()
    }

    /// How many spectators are connected.
    pub fn spectators(&self) -> usize {
        self.clients.spectators().count()
    }

    /// What it tells anyone who asks for its matches.
    pub fn listing(&self) -> Listing {
        let (header, access) = (&self.facts.config.header, &self.admission.access);
        Listing {
            name: access.name.clone().unwrap_or_default(),
            game: header.game().into(),
            revision: header.start().revision(),
            phase: self.phase().name().into(),
            seats: header.start().seats().len() as u32,
            players: self.players() as u32,
            spectators: self.spectators() as u32,
            turns: self.turns(),
            locked: access.is_locked(),
            invite: None,
        }
    }

    /// The result, once there is one.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.facts.verdict.as_ref()
    }

    /// Has it simulate the match, so that the referee's hashes and outcome decide. State sync needs
    /// that. It keeps the first referee that it is given.
    pub fn set_referee(&mut self, referee: Box<dyn Referee>) {
        self.referee.fill(referee);
        self.timers.wake = self.facts.now;
    }

    /// Whether it is asking for its [referee on call](HostOptions::with_referee_on_call).
    pub fn wants_referee(&self) -> bool {
        self.referee.is_summoned()
    }

    /// Whether it has a referee at present. If so, a call may take as long as some turns of the game.
    pub fn has_referee(&self) -> bool {
        self.referee.is_filled()
    }

    /// Why its referee could not do its job, if it could not.
    pub fn referee_fault(&self) -> Option<&str> {
        match &self.authority {
            Authority::StateSync(sync) => sync.fault.as_deref(),
            Authority::Vote(_) => self.referee.failure(),
        }
    }

    /// Has the game vet each change to the lobby. A change after which the match could not start is
    /// denied.
    pub fn set_setup_check(&mut self, check: SetupCheck) {
        self.room.setup_check = Some(check);
    }

    /// Ends the match as abandoned, or closes its lobby.
    pub fn abort(&mut self, now: Time) {
        self.set_time(now);
        match self.facts.state {
            State::Lobby => self.refuse_start("the host closed the lobby"),
            _ => self.apply([Decision::Stop(EndReason::Abandoned)]),
        }
        self.advance();
    }
}

/// What a relay and the lab need beyond that.
#[doc(hidden)]
impl Host {
    /// Who has each seat, whether or not they are connected.
    pub fn holders(&self) -> Vec<(&Seat, Option<PeerId>)> {
        // A ticket may have taken its seat to another machine.
        let present =
            |(seat, owner)| self.clients.in_seat(seat).map(|it| it.remote.identity()).or(owner);
        let owners = (0..).map(SeatId).zip(self.facts.owners()).map(present);
        match self.facts.charter {
            Some(_) => self.config().header().start().seats().iter().zip(owners).collect(),
            None => self.room.lobby.seats.iter().map(|it| (it.seat(), it.identity)).collect(),
        }
    }

    /// Whether a seat holds up no start: its player is ready, or it needs none.
    pub fn is_ready(&self, seat: SeatId) -> bool {
        self.facts.charter.is_some()
            || self
                .room
                .lobby
                .seats
                .get(seat.index())
                .is_some_and(|it| it.ready || it.identity.is_none() && !it.is_open())
    }

    /// Puts a player or a spectator out for good. The seat of one in a lobby is open again.
    pub fn remove(&mut self, now: Time, identity: PeerId) {
        self.set_time(now);
        self.admission.kick(identity);
        let held =
            (0..).map(SeatId).zip(self.holders()).filter(|(_, (_, it))| *it == Some(identity));
        for seat in held.map(|it| it.0).filter(|_| self.facts.charter.is_some()).collect::<Vec<_>>()
        {
            self.admission.removed.insert(seat);
            self.attendance.note_removal(seat);
        }
        let conns = self.clients.conns(|client| client.remote.identity() == identity);
        self.apply(conns.into_iter().map(|conn| Decision::Expel(conn, REMOVED.into())));
        self.review_soon();
        self.advance();
    }

    /// The flag by which another thread can stop its referee, even within a tick. The match then
    /// goes on as if the referee had failed.
    pub fn referee_cancellation(&self) -> Cancellation {
        self.referee.cancellation.clone()
    }

    /// Replaces what it asks of clients. A relay learns a stored password only from a client.
    pub fn set_access(&mut self, access: Access) {
        self.admission.access = access;
    }

    /// Tells each client the address of the page from which a browser joins.
    pub fn set_page(&mut self, url: Option<String>) {
        self.admission.page = url;
    }

    /// Says how many turns the journal would hold after a power cut. Under state sync the seed and
    /// the log are revealed only once that is all of them.
    pub fn set_journalled(&mut self, turns: u64) {
        if let Role::Dedicated(Some(journal)) = &mut self.facts.role {
            journal.synced_turns = journal.synced_turns.max(turns);
        }
    }

    /// Gives a restored host the verdict that it had announced before, so that it gives no other.
    pub fn set_verdict(&mut self, verdict: Verdict) {
        if self.facts.log.has_ended() {
            self.facts.verdict = Some(verdict);
            self.records.skip_to_end();
        }
    }

    /// Makes a ready lobby wait for [`allow_start`](Self::allow_start).
    pub fn hold_start(&mut self) {
        self.room.is_held = true;
    }

    /// Whether the lobby is ready, and is being held.
    pub fn wants_to_start(&self) -> bool {
        self.facts.state == State::Lobby && self.room.is_due(&self.facts)
    }

    /// Starts a lobby that [wants to](Self::wants_to_start).
    pub fn allow_start(&mut self, now: Time) {
        self.room.is_held &= !self.wants_to_start();
        self.handle_timeout(now);
    }

    /// Closes the lobby, and tells everyone in it why.
    pub fn refuse_start(&mut self, why: &str) {
        if self.facts.state == State::Lobby {
            self.close(Some(Message::Expelled(why.into())));
        }
    }

    /// The size of all that can grow large: the log, the setup, snapshots and waiting commands.
    /// A referee's simulation is not counted.
    pub fn memory_bytes(&self) -> usize {
        // The charter holds a second copy of the setup.
        let setups = 2 * self.facts.config.header.setup().len();
        let commands: usize = self.sealer.inboxes.iter().map(Inbox::bytes).sum();
        let snapshots = self.authority.vote().map_or(0, |vote| vote.snapshots.memory_bytes());
        self.facts.log.size() + setups + commands + snapshots
    }

    /// How many values wait in its queues, apart from the log. It stays bounded whatever the
    /// peers do.
    pub fn backlog(&self) -> u64 {
        let checksums = self.authority.vote().map_or(0, |vote| vote.detector.backlog());
        let pending = self.admission.pending_before(Time::NEVER).count();
        checksums + self.sealer.backlog() + (pending + self.out.actions.len()) as u64
    }
}

/// What the peer of a hosting player needs.
impl Host {
    /// Stops at once because the hosting player leaves, so that the others need no timeout.
    pub(crate) fn resign(&mut self, now: Time) {
        if self.facts.charter.is_some() && self.facts.may_migrate() {
            self.close(Some(Message::HostLeaving(self.facts.log.settled.turns())));
        } else {
            self.abort(now);
        }
    }

    /// Whether the last turn is sealed and final.
    pub(crate) fn is_settled(&self) -> bool {
        self.facts.log.settled.roster.end.is_some()
    }

    pub(crate) fn epoch(&self) -> u64 {
        self.facts.epoch.number
    }

    pub(crate) fn fork(&self) -> Option<u64> {
        self.facts.epoch.fork
    }

    /// The charter of a match that no other player could carry on.
    pub(crate) fn irreplaceable_charter(&self) -> Option<&Arc<Charter>> {
        let facts = &self.facts;
        facts.charter.as_ref().filter(|_| !facts.may_migrate() || facts.only_player().is_some())
    }

    pub(crate) fn heir(&self) -> Option<SeatId> {
        self.quorum.heir
    }

    /// Whether whoever has this identity is within reach.
    pub(crate) fn hears(&self, identity: PeerId) -> bool {
        let mut heard = self.clients.iter().filter(|it| self.facts.now - it.link.heard < FROZEN);
        heard.any(|client| client.remote.identity() == identity)
    }

    /// Who is connected, each with its seat unless it watches.
    pub(crate) fn clients(&self) -> impl Iterator<Item = (PeerId, Option<SeatId>)> {
        self.clients.iter().map(|client| (client.remote.identity(), client.seat))
    }

    /// By seat, who the players are.
    #[doc(hidden)]
    pub fn owners(&self) -> Vec<Option<PeerId>> {
        self.facts.owners().collect()
    }

    /// Whether a player may still be looking for this host.
    pub(crate) fn expects(&self, seat: SeatId) -> bool {
        self.attendance.expects(&self.facts, seat)
    }
}

impl Machine for Host {
    fn handle(&mut self, now: Time, conn: ConnId, event: ConnEvent<'_>) {
        self.set_time(now);
        self.take_event(conn, event);
    }

    fn handle_timeout(&mut self, now: Time) {
        self.set_time(now);
        self.let_referee_catch_up();
        self.advance();
    }

    fn poll_timeout(&self) -> Option<Time> {
        (!self.is_finished()).then_some(self.timers.wake)
    }

    fn poll_action(&mut self) -> Option<Action> {
        self.out.actions.pop_front()
    }

    fn poll_record(&mut self) -> Option<Record> {
        let Facts { charter, log, verdict, .. } = &self.facts;
        let trusted = self.authority.trusted(&self.facts);
        self.records.next(charter.as_ref()?, log, trusted, verdict.as_ref())
    }

    fn is_finished(&self) -> bool {
        self.facts.state == State::Closed
    }
}
