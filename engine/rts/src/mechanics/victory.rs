//! Defeat, victory and the outcome.

use tercio_core::{EndReason, Outcome, SeatId, SeatOutcome, SeatResult};

use crate::event::Event;
use crate::rules::Rules;
use crate::state::{Player, Players, Standing, Tally, Units};

/// Puts players out of the match, and ends it.
pub(crate) struct Victory<'a> {
    pub tick: u32,
    pub players: &'a mut Players,
    pub end: &'a mut Option<EndReason>,
    pub events: &'a mut Vec<Event>,
}

impl Victory<'_> {
    pub fn defeat(&mut self, seat: SeatId) {
        if self.players.is_playing(seat) {
            self.players.edit(seat.0 as u8).standing = Standing::Out(self.tick);
            self.events.push(Event::Defeated { seat });
        }
    }

    /// Ends the match. The players of `team` who are still playing win, and the rest lose.
    pub fn declare_victory(&mut self, team: Option<u16>) {
        if self.end.is_some() {
            return;
        }
        for owner in 0..self.players.seated().len() as u8 {
            let seat = SeatId(owner.into());
            if self.players.is_playing(seat) && Some(self.players[owner].team_name) == team {
                self.players.edit(owner).standing = Standing::Won;
            }
            self.defeat(seat);
        }
        *self.end = Some(EndReason::Victory);
    }

    pub fn declare_draw(&mut self) {
        self.end.get_or_insert(EndReason::Draw);
    }

    /// Ends the match if at most one team is left. A match of one team ends only when it loses.
    pub fn crown_the_last_team(&mut self) {
        let seats = self.players.seated();
        let count_teams = |chosen: fn(Standing) -> bool| {
            let players = seats.iter().filter(|it| chosen(it.standing));
            players.fold(0_u32, |teams, it| teams | 1 << it.team).count_ones()
        };
        match (count_teams(|it| it != Standing::Absent), count_teams(|it| it == Standing::Playing))
        {
            (1, 0) => self.declare_victory(None),
            (2.., 0) => self.declare_draw(),
            (2.., 1) => {
                let winner = seats.iter().find(|it| it.standing == Standing::Playing);
                self.declare_victory(winner.map(|it| it.team_name));
            }
            _ => {}
        }
    }
}

/// Whether a player who started with a building has none left, or any other player has nothing
/// left.
pub(crate) fn is_destroyed(players: &Players, units: &Units, owner: u8) -> bool {
    let count = units.counts().of_owner(owner);
    count.buildings == 0 && (players[owner].has_base || count.units == 0)
}

/// Each seat's result, rank and statistics as they stand, with `more` of the game's own.
pub(crate) fn outcome(
    rules: &Rules,
    players: &Players,
    end: Option<EndReason>,
    more: impl Fn(SeatId) -> Vec<(String, i64)>,
) -> Outcome {
    let (seats, teams) = (players.seated(), 0..players.teams());
    // A team lasts as long as its last player, and its players share its rank.
    let lasted = |player: &Player| match player.standing {
        Standing::Absent => None,
        Standing::Out(tick) => Some(tick),
        Standing::Playing | Standing::Won => Some(u32::MAX),
    };
    let team_lasted = |team: u8| seats.iter().filter(|it| it.team == team).filter_map(lasted).max();
    let longest = teams.clone().filter_map(team_lasted).max();
    let outcome = Outcome::new((0..).map(SeatId).zip(seats).map(|(seat, player)| {
        let own = team_lasted(player.team);
        let result = match (player.standing, end) {
            (Standing::Absent, _) => {
                return SeatOutcome::new(player.team_name, SeatResult::Undecided);
            }
            (_, Some(EndReason::Victory)) if own == Some(u32::MAX) => SeatResult::Won,
            (_, Some(EndReason::Draw)) if own == longest => SeatResult::Drew,
            (Standing::Out(_), _) => SeatResult::Lost,
            _ => SeatResult::Undecided,
        };
        let rank = 1 + teams.clone().filter(|&team| team_lasted(team) > own).count() as u16;
        let all = statistics(rules, player).chain(more(seat));
        all.fold(
            SeatOutcome::new(player.team_name, result).with_rank(rank),
            |seat, (name, value)| seat.with_statistic(name, value),
        )
    }));
    end.into_iter().fold(outcome, Outcome::ended)
}

fn statistics(rules: &Rules, player: &Player) -> impl Iterator<Item = (String, i64)> {
    let Tally { trained, built, kills, losses, .. } = player.tally;
    let gathered = rules.resources().map(|it| {
        (format!("{}_gathered", rules.resource_name(it).unwrap_or_default()), player.gathered(it))
    });
    let counts = [("trained", trained), ("built", built), ("kills", kills), ("losses", losses)];
    let all = gathered.chain(counts.map(|(name, count)| (name.to_owned(), count)));
    all.map(|(name, value)| (name, value.try_into().unwrap_or(i64::MAX)))
}
