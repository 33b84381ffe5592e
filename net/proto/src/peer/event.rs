//! What a peer tells its game about the match.

use std::collections::VecDeque;
use std::path::PathBuf;

use tercio_core::{Entry, LeaveReason, SeatId};

use super::CommandId;
use crate::Verdict;
use crate::desync::DesyncReport;
use crate::identity::PeerId;
use crate::lobby::{Lobby, Spectator};
use crate::meeting::Route;

const MAX_EVENTS: usize = 1_024;

/// Something to tell the player. A peer that joins late or returns is also told what it
/// missed: who is away or has left, any change of host, the speed, and any pause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The host has let this peer in. It comes again if a lobby has forgotten this player's
    /// choices.
    #[non_exhaustive]
    Joined {
        /// Its seat, or `None` for a spectator.
        seat: Option<SeatId>,
    },
    /// The seats, or the setup, have changed.
    Lobby(Lobby),
    /// Play has begun on this peer, and it takes commands.
    Started,
    /// Somebody said something.
    Chat {
        /// The player, or `None` for a spectator.
        from: Option<SeatId>,
        /// Whether only that player's team hears it.
        team_only: bool,
        /// One line without control characters.
        text: String,
    },
    /// This player paused the match.
    Paused(SeatId),
    /// This player ended the pause, or it ran out.
    Resumed(Option<SeatId>),
    /// The speed is now this many thousandths.
    Speed(u32),
    /// Of the other players, just these are silent, far behind, holding up play or still loading.
    Lagging(Vec<SeatId>),
    /// Play goes on without this other player for now.
    Away(SeatId),
    /// This player has left the game.
    Left(SeatId, LeaveReason),
    /// This player was away or had left, and plays again. A player is told so of itself only if it
    /// had left.
    Returned(SeatId),
    /// A new player has taken over a bot's seat, in a match that
    /// [allows it](crate::Settings::late_join). The lobby shows that player from now on.
    #[non_exhaustive]
    TookSeat {
        /// The seat.
        seat: SeatId,
        /// The player's name.
        name: String,
        /// The player's key.
        identity: PeerId,
    },
    /// This player is defeated and only watches, whether or not it had left in the meantime.
    Retired(SeatId),
    /// These spectators, and no others, watch. Only players are told.
    Spectators(Vec<Spectator>),
    /// This spectator is kept so many milliseconds of game time behind, until the match ends.
    KeptBehind(u32),
    /// Another player hosts, or the host goes on without a majority.
    #[non_exhaustive]
    HostChanged {
        /// The hosting player.
        host: SeatId,
        /// Whether a majority is with it. If not, the result will be unconfirmed.
        majority: bool,
    },
    /// A guest's way to its host has been found, or has changed.
    Route(Route),
    /// The host has been out of reach for two seconds. The peer keeps trying.
    LinkLost,
    /// A host is within reach again.
    Reconnected,
    /// This command was dropped: it was older than the match allows, or for a bot that another
    /// player runs.
    Expired(CommandId),
    /// A peer's state has diverged from the others'.
    Desync(DesyncReport),
    /// This peer's state was wrong, and has been put right.
    Repaired,
    /// The host refused a request, for this reason.
    Denied(String),
    /// So many events were discarded here, because nobody took them and 1,024 more followed.
    Missed(u64),
    /// The match that an earlier process left in this player's home was not found again, so any
    /// lobby that follows is another match's. This replay, if there is one, is its saved game.
    MatchNotFound(Option<PathBuf>),
    /// The match is over for this peer. No event follows.
    Ended(Ending),
}

impl Event {
    /// What a player said to all, for a program that shows a replay as it does a match.
    pub fn chat(from: SeatId, text: impl Into<String>) -> Self {
        Self::Chat { from: Some(from), team_only: false, text: text.into() }
    }

    /// A claim in a replay, for the same kind of program.
    pub fn took_seat(seat: SeatId, name: impl Into<String>, key: [u8; 32]) -> Self {
        Self::TookSeat { seat, name: name.into(), identity: PeerId(key) }
    }

    /// What an entry of the log tells a game. A game looks up the seats that events name, so an
    /// entry about one that the match lacks tells it nothing.
    pub(crate) fn of_entry(entry: &Entry, seats: usize) -> Option<Self> {
        let known = |seat: SeatId| (seat.index() < seats).then_some(seat);
        Some(match *entry {
            Entry::Handover { host, majority } => {
                Self::HostChanged { host: known(host?)?, majority }
            }
            Entry::Pause(seat) => Self::Paused(known(seat)?),
            Entry::Resume(seat) => Self::Resumed(seat.and_then(known)),
            Entry::Speed(speed) => Self::Speed(speed),
            Entry::Away(seat) => Self::Away(known(seat)?),
            Entry::Leave(seat, reason) => Self::Left(known(seat)?, reason),
            Entry::Join(seat) | Entry::Back(seat) => Self::Returned(known(seat)?),
            Entry::Retire(seat) => Self::Retired(known(seat)?),
            Entry::Chat(seat, ref text) => Self::chat(known(seat)?, text),
            Entry::Command(_)
            | Entry::Input { .. }
            | Entry::Expired { .. }
            | Entry::Session(..)
            | Entry::Delay(_)
            | Entry::End(_)
            | Entry::Claim { .. } => return None,
        })
    }
}

/// The events that the game has yet to take.
#[derive(Default)]
pub(super) struct EventQueue {
    queue: VecDeque<Event>,
    /// How many have been discarded since the game last took one.
    missed: u64,
    /// What the game was last told of these, which a new connection repeats.
    spectators: Vec<Spectator>,
    lagging: Vec<SeatId>,
}

impl EventQueue {
    pub fn len(&self) -> usize {
        self.queue.len()
    }

    pub fn push(&mut self, event: Event) {
        if self.queue.len() >= MAX_EVENTS {
            self.queue.pop_front();
            self.missed += 1;
        }
        self.queue.push_back(event);
    }

    pub fn pop(&mut self) -> Option<Event> {
        match std::mem::take(&mut self.missed) {
            0 => self.queue.pop_front(),
            missed => Some(Event::Missed(missed)),
        }
    }

    pub fn spectators(&self) -> &[Spectator] {
        &self.spectators
    }

    pub fn set_spectators(&mut self, spectators: Vec<Spectator>) {
        if std::mem::replace(&mut self.spectators, spectators.clone()) != spectators {
            self.push(Event::Spectators(spectators));
        }
    }

    pub fn set_lagging(&mut self, seats: Vec<SeatId>) {
        if std::mem::replace(&mut self.lagging, seats.clone()) != seats {
            self.push(Event::Lagging(seats));
        }
    }
}

/// How a match ended for one peer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It played to the last turn.
    Finished(Verdict),
    /// It left by choice.
    Quit,
    /// It could not go on.
    Failed(Failure),
}

/// Why a peer could not go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The host turned it away, for this reason.
    #[error("refused: {0}")]
    Refused(String),
    /// No host ever answered.
    #[error("the host did not answer; check its address, and that UDP gets through")]
    Unreachable,
    /// It gave up on reaching a host again.
    #[error("lost contact with the host")]
    LostContact,
    /// Too few of a hosted match's players were within reach to decide anything. Its replay so far
    /// is a saved game.
    #[error("the match is abandoned: too few of its players are within reach")]
    NoMajority,
    /// Its state was wrong more often than the match allows, and play went on without it.
    #[error("this player was dropped, because its game desynced too often")]
    Desynced,
    /// The match went on from an earlier turn than this peer had recorded.
    #[error("the match went on without turns that this peer had played; join it again")]
    Forked,
    /// The host sent something that no host should.
    #[error("the host broke the protocol: {0}")]
    Protocol(String),
    /// The game could not build its state, for this reason.
    #[error("the game cannot play this match: {0}")]
    Game(String),
}

impl Failure {
    pub(super) fn protocol(cause: impl Into<String>) -> Self {
        Self::Protocol(cause.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_that_takes_no_events_is_told_how_many_it_missed() {
        let mut events = EventQueue::default();
        (0..MAX_EVENTS as u32 + 2).for_each(|speed| events.push(Event::Speed(speed)));
        assert_eq!([events.pop(), events.pop()], [Some(Event::Missed(2)), Some(Event::Speed(2))]);
    }
}
