//! The ways in which a host comes to be: new, resumed, restored, or taking over.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tercio_core::{SeatId, Turn};

use super::{Donors, Host, Judge, Player, Sealer, Stage};
use crate::config::{Charter, ConfigError, Limits, MatchConfig, MatchId};
use crate::driver::Remote;
use crate::identity::PeerId;
use crate::ledger::Ledger;
use crate::lobby::{Lobby, SetupCheck};
use crate::log::{History, RecordCursor};
use crate::time::{Micros, SECOND, Time};
use crate::wire::Outlet;

/// A restored host has the checks of this many turns reported to it again.
const REJUDGED_TURNS: u64 = 1_024;
/// How long spectators have to find a new host, even if the match ends meanwhile.
const SPECTATORS_TIME: Micros = 10 * SECOND;

/// What belongs to a host and not to its match.
#[derive(Clone)]
pub struct HostOptions {
    pub(super) id: MatchId,
    pub(super) limits: Limits,
    pub(super) mac_key: Option<[u8; 32]>,
    pub(super) referee: Option<PeerId>,
    /// Whether that referee joins only when it is summoned.
    pub(super) is_referee_on_call: bool,
    pub(super) is_fixed: bool,
    pub(super) setup_check: Option<SetupCheck>,
}

impl HostOptions {
    /// `match_id` must differ from that of every other match: draw it at random. A restored match
    /// keeps its own.
    pub fn new(match_id: [u8; 16]) -> Self {
        Self {
            id: match_id,
            limits: Limits::default(),
            mac_key: None,
            referee: None,
            is_referee_on_call: false,
            is_fixed: false,
            setup_check: None,
        }
    }

    /// Sets the limits.
    #[must_use]
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Marks each turn with this secret, so that after a crash it takes back only its own turns.
    #[doc(hidden)]
    #[must_use]
    pub fn with_mac_key(mut self, key: [u8; 32]) -> Self {
        self.mac_key = Some(key);
        self
    }

    /// Fixes the lobby as a matchmaker made it. A seat goes only to the [`Remote`] that it is
    /// reserved for, a player may change nothing but its name and whether it is ready, and nobody
    /// is the owner.
    #[doc(hidden)]
    #[must_use]
    pub fn with_fixed_lobby(mut self, is_fixed: bool) -> Self {
        self.is_fixed = is_fixed;
        self
    }

    /// Makes a spectator the referee: its hashes and its outcome decide. Play waits for it to load.
    #[doc(hidden)]
    #[must_use]
    pub fn with_referee(mut self, referee: PeerId) -> Self {
        self.referee = Some(referee);
        self
    }

    /// As [`with_referee`](Self::with_referee), for one that joins only once the host
    /// [wants it](Host::wants_referee), and then runs the log from its start.
    #[doc(hidden)]
    #[must_use]
    pub fn with_referee_on_call(mut self, referee: PeerId) -> Self {
        self.is_referee_on_call = true;
        self.with_referee(referee)
    }
}

/// What a player brings to hosting a match that is under way.
pub(crate) struct Takeover {
    pub charter: Arc<Charter>,
    pub history: History,
    /// The turns whose checks are agreed.
    pub verified: u64,
    pub seat: SeatId,
    pub directory: Vec<Option<Remote>>,
    /// The highest epoch that it has heard of.
    pub promised: u64,
    pub minority: bool,
    pub has_spectators: bool,
}

impl Host {
    /// A dedicated relay's new match, with an open lobby.
    ///
    /// # Errors
    /// When [`MatchConfig::validate`] refuses it.
    pub fn new(now: Time, config: MatchConfig, options: HostOptions) -> Result<Self, ConfigError> {
        Self::resume(now, config, [], options)
    }

    /// As [`new`](Self::new), for a match that goes on after the first turns of an earlier one.
    /// Anyone may take the seats, but nobody may change them.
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
        let history = history_of(&config, turns, &options.limits)?;
        if is_shortened && history.turns() > 0 {
            return Err(ConfigError(
                "rollback needs turns of one tick, and the saved match has longer ones".into(),
            ));
        }
        if history.has_ended()
            || config.header.turn_limit().is_some_and(|end| history.turns() >= end)
        {
            return Err(ConfigError(
                "the match is over by then; resume from an earlier turn".into(),
            ));
        }
        let mut host = Self::assemble(now, config, history, options);
        host.lobby.resumed = host.history.turns() > 0;
        Ok(host)
    }

    /// A dedicated relay's match after a crash, from its journal. Before it seals another turn, it
    /// waits up to ten seconds for the players to hand back the turns that the journal missed.
    /// Its records go on after `turns`.
    ///
    /// # Errors
    /// When the charter is invalid or the turns do not count from 0.
    pub fn restore(
        now: Time,
        charter: Charter,
        turns: impl IntoIterator<Item = Turn>,
        options: HostOptions,
    ) -> Result<Self, ConfigError> {
        charter.config.validate_ranges()?;
        if charter.identities.len() != charter.header().start().seats().len() {
            return Err(ConfigError("the charter's players do not match its seats".into()));
        }
        let history = history_of(&charter.config, turns, &options.limits)?;
        let mut host = Self::continuing(now, Arc::new(charter), history, options);
        host.records = RecordCursor::after(host.history.turns());
        host.journalled = host.history.turns();
        host.judge.decided = host.history.turns().saturating_sub(REJUDGED_TURNS);
        host.gather(host.history.head.epoch, 10 * SECOND);
        Ok(host)
    }

    /// Makes this new host a part of the player `identity`, who must be the first to join.
    pub(crate) fn within(mut self, identity: PeerId) -> Self {
        self.local = Some(identity);
        self.seat = self.lobby.find(|seat| seat.is_open());
        self
    }

    pub(crate) fn take_over(now: Time, takeover: Takeover) -> Self {
        let Takeover { charter, history, verified, seat, directory, promised, .. } = takeover;
        let options = HostOptions::new(charter.id);
        let mut host = Self::continuing(now, charter, history, options);
        host.local = host.lobby.seats[seat.index()].identity;
        host.seat = Some(seat);
        host.judge.decided = verified.min(host.history.settled.turns());
        for (player, remote) in host.players.iter_mut().zip(directory) {
            player.remote = remote;
        }
        host.gather(promised.max(host.history.head.epoch), 2 * SECOND);
        if takeover.has_spectators {
            host.stays_until = now + SPECTATORS_TIME;
        }
        if takeover.minority {
            host.go_alone();
        }
        host
    }

    fn continuing(
        now: Time,
        charter: Arc<Charter>,
        history: History,
        options: HostOptions,
    ) -> Self {
        let options = HostOptions { id: charter.id, ..options };
        let mut host = Self::assemble(now, charter.config.clone(), history, options);
        for (seat, identity) in host.lobby.seats.iter_mut().zip(&charter.identities) {
            (seat.identity, seat.ready) = (*identity, identity.is_some());
        }
        (host.lobby.owner, host.lobby.closed) = (charter.owner, true);
        host.lobby.spectators.clone_from(&charter.spectators);
        host.charter = Some(charter);
        host
    }

    fn assemble(now: Time, config: MatchConfig, history: History, options: HostOptions) -> Self {
        let lobby = Lobby::new(config.header.start().seats());
        Self {
            options,
            local: None,
            seat: None,
            kicked: BTreeSet::new(),
            charter: None,
            stage: Stage::Lobby,
            stage_since: now,
            epoch: history.head.epoch,
            opening: history.turns(),
            fork: history.head.fork,
            sealer: Sealer::new(now, &history.head),
            stop: None,
            strangers: BTreeMap::new(),
            guests: BTreeMap::new(),
            players: lobby.seats.iter().map(|_| Player::new(now)).collect(),
            heard_anyone: now,
            lagging: Vec::new(),
            has_new_audience: false,
            is_isolated: false,
            heir: None,
            over_claimed_since: None,
            strain: Default::default(),
            start_gate: Default::default(),
            judge: Judge::default(),
            summons: Default::default(),
            donors: Donors::default(),
            refereeing: Default::default(),
            verdict: None,
            records: RecordCursor::default(),
            journalled: 0,
            stays_until: now,
            out: Outlet::default(),
            now,
            chores_done: now,
            wake: now,
            config,
            lobby,
            history,
        }
    }
}

fn history_of(
    config: &MatchConfig,
    turns: impl IntoIterator<Item = Turn>,
    limits: &Limits,
) -> Result<History, ConfigError> {
    let mut history = History::new(Ledger::new(config));
    for turn in turns {
        let (found, wanted) = (turn.number(), history.turns());
        if found != wanted || history.has_ended() || turn.epoch() < history.head.epoch {
            return Err(ConfigError(format!("turn {found} does not follow the first {wanted}")));
        }
        if history.size() > 2 * limits.log_bytes as usize || history.is_full() {
            return Err(ConfigError(format!("the log is over {} bytes", limits.log_bytes)));
        }
        history.push(&turn);
    }
    history.settle(history.turns());
    Ok(history)
}
