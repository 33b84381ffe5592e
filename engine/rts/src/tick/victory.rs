//! Defeat, victory and the outcome.

use tercio_core::{EndReason, Outcome, SeatChange, SeatId, SeatOutcome, SeatResult};

use crate::event::Event;
use crate::state::{Player, Standing, World};

impl World {
    pub(super) fn note_leavers(&mut self, changes: &[SeatChange]) {
        for change in changes {
            if let SeatChange::Left(seat) = *change {
                self.defeat(seat);
            }
        }
    }

    /// Puts a player out of the match. Their units stay, and defend themselves.
    pub fn defeat(&mut self, seat: SeatId) {
        if self.is_playing(seat) {
            self.player_mut(seat.0 as u8).standing = Standing::Out(self.tick);
            self.report(Event::Defeated { seat });
        }
    }

    /// Whether a seat is occupied, and neither defeated nor resigned.
    pub fn is_playing(&self, seat: SeatId) -> bool {
        self.players[..self.seats()]
            .get(seat.index())
            .is_some_and(|player| player.standing == Standing::Playing)
    }

    /// Ends the match. The players of `team` who are still playing win and the rest lose; with `None`, all lose.
    pub fn declare_victory(&mut self, team: Option<u16>) {
        if self.end.is_some() {
            return;
        }
        for seat in (0..self.seats() as u16).map(SeatId) {
            if self.is_playing(seat) && Some(self.players[seat.index()].team_name) == team {
                self.player_mut(seat.0 as u8).standing = Standing::Won;
            }
            self.defeat(seat);
        }
        self.end = Some(EndReason::Victory);
    }

    /// Ends the match with no winner.
    pub fn declare_draw(&mut self) {
        self.end.get_or_insert(EndReason::Draw);
    }

    /// The standard rule of defeat: a player who started with a building is out with the last one,
    /// and any other with their last unit. It does nothing in a sandbox.
    pub fn defeat_the_destroyed(&mut self) {
        for seat in 0..if self.contested { self.seats() } else { 0 } {
            let census = self.cache.census[seat];
            if census.buildings == 0 && (self.players[seat].has_base || census.units == 0) {
                self.defeat(SeatId(seat as u16));
            }
        }
    }

    /// The standard rule of victory: the last team playing wins, and if the last ones go out
    /// together it is a draw. A match of one team ends only when it loses.
    pub fn crown_the_last_team(&mut self) {
        let seats = &self.players[..self.seats()];
        let teams_of = |chosen: fn(Standing) -> bool| {
            seats
                .iter()
                .filter(|it| chosen(it.standing))
                .fold(0_u32, |teams, it| teams | 1 << it.team)
        };
        let (present, playing) =
            (teams_of(|it| it != Standing::Absent), teams_of(|it| it == Standing::Playing));
        match (present.count_ones(), playing.count_ones()) {
            (1, 0) => self.declare_victory(None),
            (2.., 0) => self.declare_draw(),
            (2.., 1) => self.declare_victory(
                seats.iter().find(|it| it.standing == Standing::Playing).map(|it| it.team_name),
            ),
            _ => {}
        }
    }

    pub(crate) fn outcome(&self) -> Outcome {
        let seats = &self.players[..self.seats()];
        // A team lasts as long as its last player, and its players share its rank.
        let lasted = |player: &Player| match player.standing {
            Standing::Absent => None,
            Standing::Out(tick) => Some(tick),
            Standing::Playing | Standing::Won => Some(u32::MAX),
        };
        let team_lasted =
            |team: u8| seats.iter().filter(|it| it.team == team).filter_map(lasted).max();
        let longest = (0..self.fog.len() as u8).filter_map(team_lasted).max();
        let outcome = Outcome::new(seats.iter().map(|player| {
            let own = team_lasted(player.team);
            let result = match (player.standing, self.end) {
                (Standing::Absent, _) => {
                    return SeatOutcome::new(player.team_name, SeatResult::Undecided);
                }
                (_, Some(EndReason::Victory)) if own == Some(u32::MAX) => SeatResult::Won,
                (_, Some(EndReason::Draw)) if own == longest => SeatResult::Drew,
                (Standing::Out(_), _) => SeatResult::Lost,
                _ => SeatResult::Undecided,
            };
            let rank = 1
                + (0..self.fog.len() as u8).filter(|&team| team_lasted(team) > own).count() as u16;
            with_statistics(SeatOutcome::new(player.team_name, result).with_rank(rank), player)
        }));
        self.end.into_iter().fold(outcome, Outcome::ended)
    }
}

fn with_statistics(seat: SeatOutcome, player: &Player) -> SeatOutcome {
    let tally = &player.tally;
    let statistics = [
        ("gold_gathered", tally.gold_gathered),
        ("lumber_gathered", tally.lumber_gathered),
        ("trained", tally.trained),
        ("built", tally.built),
        ("kills", tally.kills),
        ("losses", tally.losses),
    ];
    statistics.into_iter().fold(seat, |seat, (name, value)| {
        seat.with_statistic(name, value.try_into().unwrap_or(i64::MAX))
    })
}
