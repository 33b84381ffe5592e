//! What players may ask for while the match runs: chat, pauses, speed and votes.

use tercio_core::{Entry, SeatId};

use super::clients::{ClientConn, Clients};
use super::decision::Decision;
use super::facts::{Facts, State};
use super::lobby::LobbyRoom;
use crate::lobby::Lobby;
use crate::log::Roster;
use crate::wire::Message;

/// Passes a line on to those who may hear it, and logs it if that is everyone.
pub(super) fn chat(
    (from, team_only, text): (Option<SeatId>, bool, String),
    facts: &Facts,
    lobby: &Lobby,
    clients: &Clients,
) -> Vec<Decision> {
    let team = |seat: SeatId| lobby.seats[seat.index()].seat.team();
    let is_under_way = facts.is_playing() || facts.state == State::Recovering;
    let hears = |client: &ClientConn| match (from, client.seat) {
        (Some(from), Some(to)) => !team_only || team(from) == team(to),
        // A spectator who is kept behind reads it in the log, in step with what it sees.
        (Some(_), None) => !team_only && (client.delay_ms == 0 || !is_under_way),
        (None, to) => to.is_none(),
    };
    let logged = from.filter(|_| facts.is_playing() && !team_only);
    let logged = logged.map(|seat| Decision::Log(Entry::Chat(seat, text.clone())));
    let sent = clients.broadcast(Message::Chat { from, team_only, text }, hears);
    [sent].into_iter().chain(logged).collect()
}

/// A player who is in a running match, and so may ask for a change to it.
pub(super) struct Requester<'a> {
    seat: SeatId,
    facts: &'a Facts,
    plan: &'a Roster,
    room: &'a LobbyRoom,
}

impl<'a> Requester<'a> {
    pub fn new(
        seat: SeatId,
        facts: &'a Facts,
        plan: &'a Roster,
        room: &'a LobbyRoom,
    ) -> Result<Self, String> {
        if !facts.is_playing() {
            Err("the match is not under way just now".into())
        } else if !plan.plays(seat) {
            Err("only a player who is still in the game may do that".into())
        } else {
            Ok(Self { seat, facts, plan, room })
        }
    }

    pub fn pause(self) -> Result<Entry, String> {
        let budget = self.facts.settings().pauses;
        if self.plan.paused {
            Err("the match is paused already".into())
        } else if self.plan.statuses[self.seat.index()].pauses >= budget {
            Err(format!("this player has used all {budget} pauses"))
        } else {
            Ok(Entry::Pause(self.seat))
        }
    }

    pub fn resume(self) -> Result<Entry, String> {
        let entry = self.plan.paused.then_some(Entry::Resume(Some(self.seat)));
        entry.ok_or("the match is not paused".into())
    }

    pub fn set_speed(self, speed: u32) -> Result<Entry, String> {
        let owner = self.room.lobby.owner.filter(|owner| self.plan.plays(*owner));
        let is_owner = owner.or(self.plan.bot_runner()) == Some(self.seat);
        if self.room.is_fixed {
            Err("a matchmaker has fixed the speed".into())
        } else if !is_owner && speed != self.facts.settings().speed_permille {
            Err("only the lobby's owner may set a speed that the match did not begin with".into())
        } else {
            self.facts.config.check_speed(speed, &self.facts.limits).map(|()| Entry::Speed(speed))
        }
    }

    /// Whether it may vote to drop a player now.
    pub fn may_vote(self) -> Result<(), String> {
        if self.room.is_fixed {
            Err("in a matchmaker's match, only the timeouts drop a player".into())
        } else if self.plan.paused {
            Err("nobody is dropped during a pause".into())
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::fixture::facts;
    use super::*;

    #[test]
    fn no_player_of_a_matchmaker_s_match_has_power_over_another() {
        let facts = facts(2, |_| {});
        for is_fixed in [false, true] {
            let room = LobbyRoom::new(Lobby::new(facts.config.header.start().seats()), is_fixed);
            let first = || Requester::new(SeatId(0), &facts, facts.roster(), &room).unwrap();
            assert_eq!(first().set_speed(10).is_err(), is_fixed);
            assert_eq!(first().may_vote().is_err(), is_fixed);
            assert_eq!(first().pause(), Ok(Entry::Pause(SeatId(0))));
        }
    }
}
