//! What every part of a follower may read: the match, this peer's place in it, and its copy of the
//! log. Only the follower itself changes it.

use std::sync::Arc;

use tercio_core::SeatId;

use crate::config::{Charter, MatchConfig, Settings};
use crate::identity::PeerId;
use crate::log::{LogState, Presence, Roster, TurnLog};
use crate::time::{Micros, from_ms};

pub(in crate::peer) struct LogCopy {
    pub charter: Arc<Charter>,
    pub seat: Option<SeatId>,
    pub session: u64,
    pub log: TurnLog,
    /// How many turns the host last said there were.
    pub host_turns: u64,
}

impl LogCopy {
    pub fn new(charter: Arc<Charter>, seat: Option<SeatId>, session: u64) -> Self {
        let log = TurnLog::new(LogState::new(&charter.config));
        Self { charter, seat, session, log, host_turns: 0 }
    }

    pub fn config(&self) -> &MatchConfig {
        &self.charter.config
    }

    pub fn settings(&self) -> &Settings {
        self.charter.settings()
    }

    /// The players, as of the last turn that has arrived.
    pub fn roster(&self) -> &Roster {
        &self.log.head.roster
    }

    /// By seat, who the players are.
    pub fn owners(&self) -> impl Iterator<Item = Option<PeerId>> {
        self.charter.owners(self.roster())
    }

    pub fn ticks_per_turn(&self) -> u64 {
        self.config().ticks_per_turn()
    }

    /// The real time that a tick takes.
    pub fn tick_period(&self) -> Micros {
        self.config().tick_period(self.roster().speed)
    }

    pub fn turn_period(&self) -> Micros {
        self.config().turn_period(self.roster().speed)
    }

    /// The agreed input delay, in real time.
    pub fn input_delay(&self) -> Micros {
        self.tick_period() * Micros::from(self.roster().delay)
    }

    /// Whether the match is neither paused nor over.
    pub fn is_running(&self) -> bool {
        !self.roster().paused && !self.log.has_ended()
    }

    /// This peer's seat, if in that state the log takes the seat's commands from this process.
    pub fn seat_in(&self, state: &LogState) -> Option<SeatId> {
        self.seat.filter(|seat| state.roster.session(*seat) == Some(self.session))
    }

    /// Whether it has a seat, and is not out of the game.
    pub fn is_undefeated(&self) -> bool {
        self.seat.is_some_and(|seat| !self.roster().statuses[seat.index()].retired)
    }

    /// Whether the log takes commands from this process, or will when it is back.
    pub fn is_player(&self) -> bool {
        self.seat_in(&self.log.head).is_some() && self.is_undefeated()
    }

    /// Whether each turn needs this player's batch.
    pub fn is_awaited(&self) -> bool {
        self.settings().waits()
            && self.seat_in(&self.log.head).is_some_and(|seat| self.roster().plays(seat))
    }

    /// The other seats whose commands the turns take.
    pub fn other_players(&self) -> impl Iterator<Item = SeatId> {
        let roster = self.roster();
        roster.seat_ids().filter(move |seat| roster.plays(*seat) && Some(*seat) != self.seat)
    }

    /// Whether this peer gives the commands of a bot in that seat.
    pub fn runs_bot(&self, seat: SeatId) -> bool {
        self.roster().presence(seat) == Presence::Bot
            && self.seat.is_some()
            && self.roster().bot_runner() == self.seat
            && !self.settings().is_thin()
    }

    /// How many of this process's items are sealed.
    pub fn sealed_items(&self) -> u64 {
        self.seat.map_or(0, |seat| self.log.head.items_of(seat, Some(self.session)))
    }

    /// A timeout, stretched by as long as a pause may last if the match is paused.
    pub fn timeout(&self, ms: u32) -> Micros {
        from_ms(ms) + if self.roster().paused { from_ms(self.settings().max_pause_ms) } else { 0 }
    }

    /// Whether it would go on without a majority. Once the last turn is settled, that risks
    /// nothing.
    pub fn may_go_alone(&self) -> bool {
        self.settings().play_on_alone || self.log.settled.roster.end.is_some()
    }

    /// Whether, after so long without a host, it would follow one that has no majority.
    pub fn follows_minority(&self, outage: Micros) -> bool {
        self.may_go_alone() && outage > self.timeout(self.settings().alone_timeout_ms) / 2
    }
}
