//! Chat, pauses, speed and votes.

use tercio_core::{Entry, SeatId};

use super::{Guest, Host, Phase};
use crate::driver::ConnId;
use crate::lobby::Request;
use crate::wire::Message;

impl Host {
    pub(super) fn take_request(&mut self, conn: ConnId, request: Request, seen: u64) {
        let Some(guest) = self.guests.get_mut(&conn) else { return };
        let seat = guest.seat;
        let result = if guest.may_request(self.now) {
            request.check().and_then(|()| self.grant(seat, request, seen))
        } else {
            Err("too many requests; ten a second are allowed".into())
        };
        if let Err(reason) = result {
            self.out.send(conn, &Message::Denied(reason));
        }
    }

    fn grant(&mut self, by: Option<SeatId>, request: Request, seen: u64) -> Result<(), String> {
        match (by, request) {
            (_, Request::Chat(text)) => self.chat(by, false, text),
            (_, Request::TeamChat(text)) => self.chat(by, true, text),
            (None, _) => return Err("a spectator may only chat".into()),
            (Some(by), Request::Pause) => self.pause(by)?,
            (Some(by), Request::Resume) => self.unpause(by)?,
            (Some(by), Request::SetSpeed(speed)) => self.set_speed(by, speed)?,
            (Some(by), Request::VoteDrop(seat)) => self.vote(by, seat)?,
            (Some(by), request) => self.change_lobby(by, request, seen)?,
        }
        Ok(())
    }

    fn chat(&mut self, from: Option<SeatId>, team_only: bool, text: String) {
        let teams: Vec<_> = self.lobby.seats.iter().map(|place| place.seat.team()).collect();
        let is_playing = self.phase() == Phase::Playing;
        let is_under_way = is_playing || self.phase() == Phase::Recovering;
        let hears = |guest: &Guest| match (from, guest.seat) {
            (Some(from), Some(to)) => !team_only || teams[from.index()] == teams[to.index()],
            // A spectator who is kept behind reads it in the log, in step with what it sees.
            (Some(_), None) => !team_only && (guest.delay_ms == 0 || !is_under_way),
            (None, to) => to.is_none(),
        };
        self.broadcast(&Message::Chat { from, team_only, text: text.clone() }, hears);
        if let Some(seat) = from.filter(|_| is_playing && !team_only) {
            self.sealer.decide(Entry::Chat(seat, text));
        }
    }

    fn check_in_play(&self, seat: SeatId) -> Result<(), String> {
        if self.phase() != Phase::Playing {
            Err("the match is not under way just now".into())
        } else if !self.sealer.plan.plays(seat) {
            Err("only a player who is still in the game may do that".into())
        } else {
            Ok(())
        }
    }

    fn pause(&mut self, by: SeatId) -> Result<(), String> {
        self.check_in_play(by)?;
        let (plan, budget) = (&self.sealer.plan, self.config.settings.pauses);
        if plan.paused {
            return Err("the match is paused already".into());
        }
        if plan.places[by.index()].pauses >= budget {
            return Err(format!("this player has used all {budget} pauses"));
        }
        self.sealer.paused_since = self.now;
        self.sealer.decide(Entry::Pause(by));
        Ok(())
    }

    fn unpause(&mut self, by: SeatId) -> Result<(), String> {
        self.check_in_play(by)?;
        if !self.sealer.plan.paused {
            return Err("the match is not paused".into());
        }
        self.sealer.decide(Entry::Resume(Some(by)));
        Ok(())
    }

    fn set_speed(&mut self, by: SeatId, speed: u32) -> Result<(), String> {
        self.check_in_play(by)?;
        let plan = &self.sealer.plan;
        let owner = self.lobby.owner.filter(|owner| plan.plays(*owner)).or(plan.bot_keeper());
        if self.options.is_fixed {
            return Err("a matchmaker has fixed the speed".into());
        } else if owner != Some(by) && speed != self.config.settings.speed_permille {
            let rule = "only the lobby's owner may set a speed that the match did not begin with";
            return Err(rule.into());
        }
        self.config.check_speed(speed, &self.options.limits)?;
        self.sealer.replace_speed(speed);
        Ok(())
    }

    fn vote(&mut self, by: SeatId, against: SeatId) -> Result<(), String> {
        self.check_in_play(by)?;
        if by == against || !self.lagging.contains(&against) {
            return Err(format!("player {against} is not another player who lags"));
        }
        let plan = &self.sealer.plan;
        let player = &mut self.players[against.index()];
        player.votes_against.insert(by);
        let voters = plan.seat_ids().filter(|seat| *seat != against && plan.plays(*seat));
        let votes = voters.clone().filter(|seat| player.votes_against.contains(seat)).count();
        player.is_voted_out |= 2 * votes > voters.count();
        Ok(())
    }
}
