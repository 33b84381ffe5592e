//! The ways in which a host comes to be: new, resumed, restored, or taking over.

use std::sync::Arc;

use tercio_core::{SeatId, Turn};

use super::admission::Admission;
use super::attendance::Attendance;
use super::authority::Authority;
use super::directory::Directory;
use super::facts::{Epoch, Facts, Journal, Role, State};
use super::input_delay::InputDelay;
use super::lobby::LobbyRoom;
use super::recovery::{RESTORE_GRACE, TAKEOVER_GRACE};
use super::referee::RefereeSlot;
use super::schedule::Schedule;
use super::sealer::Sealer;
use super::seating::Newcomer;
use super::{Host, Timers};
use crate::config::{Charter, ConfigError, Limits, MatchConfig, MatchId};
use crate::driver::Remote;
use crate::handshake::{Access, JoinRequest, Secret, Ticket};
use crate::identity::PeerId;
use crate::lobby::Lobby;
use crate::log::{LogState, RecordCursor, TurnLog};
use crate::time::Time;

/// A restored host has the checksums of this many turns reported to it again.
const RECHECKED_TURNS: u64 = 1_024;

/// What belongs to a host and not to its match.
#[derive(Clone)]
pub struct HostOptions {
    id: MatchId,
    limits: Limits,
    pub(crate) access: Access,
    mac_key: Option<[u8; 32]>,
    is_referee_on_call: bool,
}

impl HostOptions {
    /// `match_id` must differ from that of every other match: draw it at random. A restored match
    /// keeps its own.
    pub fn new(match_id: [u8; 16]) -> Self {
        let (limits, access) = Default::default();
        Self { id: match_id, limits, access, mac_key: None, is_referee_on_call: false }
    }

    /// Sets the limits.
    #[must_use]
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Lets in only those who [give this password](crate::PeerOptions::with_password), or a ticket.
    #[must_use]
    pub fn with_password(mut self, password: &str) -> Self {
        self.access.password = Some(self.secret(password));
        self
    }

    /// Lets in whoever [shows this text](crate::PeerOptions::with_ticket), on a dedicated host.
    ///
    /// Tickets for seats make the match a matchmaker's: a seat goes only to its ticket, a player
    /// may change nothing but its name and whether it is ready, and nobody is the owner.
    #[must_use]
    pub fn with_ticket(mut self, ticket: Ticket, text: &str) -> Self {
        self.access.tickets.push((ticket, self.secret(text.trim())));
        self
    }

    /// Has the host [ask for a referee](Host::wants_referee) when its players' reports do not
    /// settle something, and let it go afterwards.
    #[must_use]
    pub fn with_referee_on_call(mut self) -> Self {
        self.is_referee_on_call = true;
        self
    }

    /// Sets all that it asks of clients.
    #[doc(hidden)]
    #[must_use]
    pub fn with_access(mut self, access: Access) -> Self {
        self.access = access;
        self
    }

    /// Marks each turn with this secret, so that after a crash it takes back only its own turns.
    #[doc(hidden)]
    #[must_use]
    pub fn with_mac_key(mut self, key: [u8; 32]) -> Self {
        self.mac_key = Some(key);
        self
    }

    fn secret(&self, text: &str) -> Secret {
        Secret::new(blake3::hash(&self.id).into(), text)
    }
}

/// What a player brings to hosting a match that is under way.
pub(crate) struct Takeover {
    pub charter: Arc<Charter>,
    pub log: TurnLog,
    /// The turns whose checksums are agreed.
    pub verified: u64,
    pub seat: SeatId,
    pub access: Access,
    pub directory: Vec<Option<Remote>>,
    /// The highest epoch that it has heard of.
    pub promised: u64,
    pub may_go_alone: bool,
    pub has_spectators: bool,
}

impl Host {
    /// A dedicated host's new match, with an open lobby.
    ///
    /// # Errors
    /// When [`MatchConfig::validate`] refuses it.
    pub fn new(now: Time, config: MatchConfig, options: HostOptions) -> Result<Self, ConfigError> {
        Self::resume(now, config, [], options)
    }

    /// As [`new`](Self::new), for a match that goes on after the first turns of an earlier one.
    /// A player gets the seat that [its identity](MatchConfig::with_former_players) or its name
    /// had, or else a free one. Nobody may change the seats.
    ///
    /// # Errors
    /// Also when the turns do not count from 0, or reach the match's end.
    pub fn resume(
        now: Time,
        mut config: MatchConfig,
        turns: impl IntoIterator<Item = Turn>,
        options: HostOptions,
    ) -> Result<Self, ConfigError> {
        let is_shortened = config.fit_turns_to_sync();
        config.validate(&options.limits)?;
        config.cap_rates(&options.limits);
        let log = log_of(&config, turns, &options.limits)?;
        if is_shortened && log.turns() > 0 {
            return Err(ConfigError(
                "rollback needs turns of one tick, and the saved match has longer ones".into(),
            ));
        }
        if log.has_ended() || config.header.turn_limit().is_some_and(|end| log.turns() >= end) {
            return Err(ConfigError(
                "the match is over by then; resume from an earlier turn".into(),
            ));
        }
        let mut host = Self::build(now, config, log, options);
        host.room.lobby.resumed = host.turns() > 0;
        for (place, status) in host.room.lobby.seats.iter_mut().zip(&host.facts.roster().statuses) {
            place.is_taken_over = status.is_player() && status.claim.is_some();
        }
        Ok(host)
    }

    /// A relay's match after a crash, from its journal. Before it seals another turn, it waits up
    /// to ten seconds for the players to hand back the turns that the journal missed. Its records
    /// go on after `turns`.
    ///
    /// # Errors
    /// When the charter is invalid or the turns do not count from 0.
    #[doc(hidden)]
    pub fn restore(
        now: Time,
        charter: Charter,
        turns: impl IntoIterator<Item = Turn>,
        options: HostOptions,
    ) -> Result<Self, ConfigError> {
        charter.validate()?;
        let log = log_of(&charter.config, turns, &options.limits)?;
        let (turns, mut host) =
            (log.turns(), Self::continuing(now, Arc::new(charter), log, options));
        host.records = RecordCursor::after(turns);
        host.set_journalled(turns);
        host.facts.checked = turns.saturating_sub(RECHECKED_TURNS);
        Ok(host.restored())
    }

    /// As [`restore`](Self::restore), within the peer of a player whose replay was the only copy of
    /// the log. Its records start from the beginning, and all checksums are decided anew.
    pub(crate) fn restore_within_a_player(
        now: Time,
        (charter, seat): (Arc<Charter>, SeatId),
        turns: impl IntoIterator<Item = Turn>,
        access: Access,
    ) -> Result<Self, ConfigError> {
        charter.validate()?;
        let options = HostOptions::new(charter.id).with_access(access);
        let log = log_of(&charter.config, turns, &options.limits)?;
        let mut host = Self::continuing(now, charter, log, options);
        host.facts.role = Role::Player(seat);
        Ok(host.restored())
    }

    /// Nothing that was stored says whether anyone was watching, so spectators get their time.
    fn restored(mut self) -> Self {
        self.attendance.expect_spectators(self.facts.now);
        self.start_epoch(0, RESTORE_GRACE);
        self
    }

    /// Makes this new host a part of a player's peer, which must be the first to join.
    pub(crate) fn within_a_player(
        mut self,
        identity: PeerId,
        request: &JoinRequest,
    ) -> Result<Self, ConfigError> {
        let who = Newcomer { identity, request };
        let seat = self.admission.seating.choose(who, &self.facts, &self.room.lobby);
        self.facts.role = Role::Player(seat.map_err(ConfigError)?);
        Ok(self)
    }

    pub(crate) fn take_over(now: Time, takeover: Takeover) -> Self {
        let Takeover { charter, log, access, .. } = takeover;
        let options = HostOptions::new(charter.id).with_access(access);
        let mut host = Self::continuing(now, charter, log, options);
        host.facts.role = Role::Player(takeover.seat);
        host.facts.checked = takeover.verified.min(host.facts.log.settled.turns());
        host.directory
            .players
            .iter_mut()
            .zip(takeover.directory)
            .for_each(|(it, known)| *it = known);
        host.recovery.may_go_alone = takeover.may_go_alone;
        if takeover.has_spectators {
            host.attendance.expect_spectators(now);
        }
        host.start_epoch(takeover.promised, TAKEOVER_GRACE);
        host
    }

    fn continuing(now: Time, charter: Arc<Charter>, log: TurnLog, options: HostOptions) -> Self {
        let options = HostOptions { id: charter.id, ..options };
        let mut host = Self::build(now, charter.config.clone(), log, options);
        let lobby = &mut host.room.lobby;
        for (seat, identity) in lobby.seats.iter_mut().zip(&charter.identities) {
            (seat.identity, seat.ready) = (*identity, identity.is_some());
        }
        (lobby.owner, lobby.closed) = (charter.owner, true);
        lobby.spectators.clone_from(&charter.spectators);
        host.facts.charter = Some(charter);
        host
    }

    fn build(now: Time, config: MatchConfig, log: TurnLog, options: HostOptions) -> Self {
        let HostOptions { id, limits, access, mac_key, is_referee_on_call } = options;
        let seats = config.header.start().seats();
        let journal = mac_key.map(|mac_key| Journal { mac_key, synced_turns: 0 });
        Self {
            room: LobbyRoom::new(Lobby::new(seats), access.reserves_seats()),
            admission: Admission::new(access),
            directory: Directory::new(seats.len()),
            attendance: Attendance::new(now, seats.len()),
            sealer: Sealer::new(now, &log.head),
            schedule: Schedule::new(now),
            input_delay: InputDelay::new(now),
            authority: Authority::of(&config.settings),
            referee: RefereeSlot::new(is_referee_on_call && !config.settings.is_thin()),
            timers: Timers { reviewed: now, review_at: now, wake: now, ..Timers::default() },
            clients: Default::default(),
            recovery: Default::default(),
            quorum: Default::default(),
            records: Default::default(),
            out: Default::default(),
            facts: Facts {
                packed_setup: Default::default(),
                now,
                state: State::Lobby,
                since: now,
                id,
                role: Role::Dedicated(journal),
                limits,
                charter: None,
                checked: 0,
                epoch: Epoch { number: log.head.epoch, opening: log.turns(), fork: log.head.fork },
                stop: None,
                verdict: None,
                config,
                log,
            },
        }
    }
}

fn log_of(
    config: &MatchConfig,
    turns: impl IntoIterator<Item = Turn>,
    limits: &Limits,
) -> Result<TurnLog, ConfigError> {
    let mut log = TurnLog::new(LogState::new(config));
    for turn in turns {
        let (found, wanted) = (turn.number(), log.turns());
        if found != wanted || log.has_ended() || turn.epoch() < log.head.epoch {
            return Err(ConfigError(format!("turn {found} does not follow the first {wanted}")));
        }
        if log.size() > 2 * limits.log_bytes as usize || log.is_full() {
            return Err(ConfigError(format!("the log is over {} bytes", limits.log_bytes)));
        }
        log.push(&turn);
    }
    log.settle(log.turns());
    Ok(log)
}
