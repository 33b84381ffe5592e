//! What every part of a host may read. Only the host itself changes it.

use std::sync::{Arc, OnceLock};

use tercio_core::{Chain, EndReason, Outcome, SeatId, SeatOutcome, SeatResult, StateHash};

use super::clients::ClientConn;
use crate::config::{Charter, Limits, MatchConfig, MatchId, Settings};
use crate::identity::PeerId;
use crate::log::{Roster, TurnLog};
use crate::time::{Micros, Time};
use crate::wire::{Mac, mac_of};
use crate::{Confirmation, Verdict};

pub(super) struct Facts {
    pub now: Time,
    pub state: State,
    /// When the host entered its present state, or sealed the last turn.
    pub since: Time,
    pub id: MatchId,
    pub role: Role,
    pub limits: Limits,
    pub config: MatchConfig,
    /// The setup as a welcome carries it.
    pub packed_setup: OnceLock<Vec<u8>>,
    /// Set once the lobby has closed.
    pub charter: Option<Arc<Charter>>,
    pub log: TurnLog,
    /// The turns before this one have their agreed checksum in the log, or will never have one.
    pub checked: u64,
    pub epoch: Epoch,
    /// Why the match must end with the next turn.
    pub stop: Option<EndReason>,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Lobby,
    /// The seats are final, and the players are building their states.
    Loading,
    /// It collects the players' turns before it seals more.
    Recovering,
    /// It seals turns, and after the last one waits for the players' reports.
    Running,
    /// The verdict is out, and slow peers may still need turns.
    Finished,
    Closed,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    /// A process of its own, such as a relay. Its turns are final once they are sealed.
    Dedicated(Option<Journal>),
    /// A part of the peer of the player in this seat.
    Player(SeatId),
}

/// What a dedicated host knows of the journal from which it would be restored.
#[derive(Clone, Copy)]
pub(super) struct Journal {
    /// The key of the MACs by which it knows its own turns when players hand them back.
    pub mac_key: [u8; 32],
    /// How many turns would survive a power cut.
    pub synced_turns: u64,
}

/// A stretch of the log that one host seals.
pub(super) struct Epoch {
    pub number: u64,
    /// Its first turn.
    pub opening: u64,
    /// The epoch in which a minority took the log over, or is about to.
    pub fork: Option<u64>,
}

impl Facts {
    pub fn enter(&mut self, state: State) {
        (self.state, self.since) = (state, self.now);
    }

    /// Whether there are more turns to come in this epoch.
    pub fn is_playing(&self) -> bool {
        self.state == State::Running && !self.log.has_ended()
    }

    pub fn settings(&self) -> &Settings {
        &self.config.settings
    }

    /// The players, as of the last sealed turn.
    pub fn roster(&self) -> &Roster {
        &self.log.head.roster
    }

    /// By seat, who the players are, once the lobby has closed.
    pub fn owners(&self) -> impl Iterator<Item = Option<PeerId>> {
        self.charter.iter().flat_map(|charter| charter.owners(self.roster()))
    }

    /// The seat of the only person who has played in the match, if there is just one.
    pub fn only_player(&self) -> Option<SeatId> {
        let seats = self.roster().seats().zip(self.owners());
        let mut players =
            seats.filter(|((_, status), owner)| status.is_player() && owner.is_some());
        players.next().filter(|_| players.next().is_none()).map(|((seat, _), _)| seat)
    }

    /// The hosting player's seat.
    pub fn own_seat(&self) -> Option<SeatId> {
        match self.role {
            Role::Player(seat) => Some(seat),
            Role::Dedicated(_) => None,
        }
    }

    pub fn journal(&self) -> Option<Journal> {
        match self.role {
            Role::Dedicated(journal) => journal,
            Role::Player(_) => None,
        }
    }

    /// Whether another player could take over. Under state sync nobody else holds the state.
    pub fn may_migrate(&self) -> bool {
        self.own_seat().is_some() && !self.settings().is_thin()
    }

    /// The real time that a turn takes.
    pub fn period(&self) -> Micros {
        self.config.turn_period(self.roster().speed)
    }

    /// How long the host has been in its present state.
    pub fn waited(&self) -> Micros {
        self.now - self.since
    }

    /// The next epoch that is this host's to use. No two hosting players have one in common.
    pub fn epoch_after(&self, epoch: u64) -> u64 {
        let (epoch, seats) = (epoch.min(1 << 62), self.roster().statuses.len() as u64);
        self.own_seat().map_or(epoch + 1, |seat| (epoch / seats + 1) * seats + u64::from(seat.0))
    }

    pub fn mac_of(&self, chain: &Chain) -> Option<Mac> {
        Some(mac_of(&self.journal()?.mac_key, self.id, chain))
    }

    /// Whether the state is hashed after this turn.
    pub fn is_hashed(&self, turn: u64) -> bool {
        self.is_last(turn) || (turn + 1).is_multiple_of(self.settings().hash_interval.into())
    }

    pub fn is_last(&self, turn: u64) -> bool {
        self.log.has_ended() && turn + 1 == self.log.turns()
    }

    /// The verdict with this last hash and outcome. Without them, every seat is undecided.
    pub fn verdict_from(
        &self,
        confirmation: Confirmation,
        report: Option<(StateHash, Outcome)>,
    ) -> Verdict {
        let (final_hash, outcome) = report.unzip();
        let outcome = outcome.unwrap_or_else(|| {
            let seats = self.config.header.start().seats().iter();
            let seats = seats.map(|seat| SeatOutcome::new(seat.team(), SeatResult::Undecided));
            Outcome::new(seats).ended(match self.roster().end {
                _ if confirmation == Confirmation::Disputed => EndReason::Desync,
                Some(EndReason::TimeLimit) => EndReason::TimeLimit,
                _ => EndReason::Abandoned,
            })
        });
        Verdict::new(confirmation, self.log.turns(), outcome, final_hash)
    }

    /// How many turns a client may have. A spectator gets only settled ones, after its delay.
    pub fn released_to(&self, client: &ClientConn) -> u64 {
        let (head, settled) = (self.log.turns(), self.log.settled.turns());
        match client.seat {
            Some(_) => head,
            None if self.log.has_ended() => settled,
            None => settled.min(head.saturating_sub(self.config.turns_in_ms(client.delay_ms))),
        }
    }
}
