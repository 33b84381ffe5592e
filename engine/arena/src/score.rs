//! Who has won.

use serde::{Deserialize, Serialize};
use tercio_core::{EndReason, Outcome, SeatOutcome, SeatResult};

use crate::fighter::{Fighter, Life};

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Won(u16),
    Drawn,
}

fn team_kills(team: u16, fighters: &[Fighter]) -> u32 {
    fighters.iter().filter(|it| it.team == team).map(|it| u32::from(it.kills)).sum()
}

/// The verdict if a team has enough kills. Teams that get there level, in one tick, draw.
pub(crate) fn by_kills(fighters: &[Fighter], kills_to_win: u16) -> Option<Verdict> {
    let best = fighters.iter().map(|it| team_kills(it.team, fighters)).max()?;
    let leaders = fighters.iter().filter(|it| team_kills(it.team, fighters) == best);
    (kills_to_win > 0 && best >= u32::from(kills_to_win))
        .then(|| sole_team(leaders).map_or(Verdict::Drawn, Verdict::Won))
}

/// The verdict if a player's leaving has left only one team.
pub(crate) fn by_default(fighters: &[Fighter]) -> Option<Verdict> {
    sole_team(fighters.iter().filter(|it| it.life != Life::Absent)).map(Verdict::Won)
}

fn sole_team<'a>(mut fighters: impl Iterator<Item = &'a Fighter>) -> Option<u16> {
    let team = fighters.next()?.team;
    fighters.all(|it| it.team == team).then_some(team)
}

pub(crate) fn outcome(fighters: &[Fighter], verdict: Option<Verdict>) -> Outcome {
    let outcome = Outcome::new(fighters.iter().map(|fighter| {
        let result = match verdict {
            None => SeatResult::Undecided,
            Some(Verdict::Won(team)) if team == fighter.team => SeatResult::Won,
            Some(Verdict::Won(_)) => SeatResult::Lost,
            Some(Verdict::Drawn) => SeatResult::Drew,
        };
        SeatOutcome::new(fighter.team, result)
            .with_statistic("kills", fighter.kills.into())
            .with_statistic("deaths", fighter.deaths.into())
    }));
    match verdict {
        None => outcome,
        Some(Verdict::Won(_)) => outcome.ended(EndReason::Victory),
        Some(Verdict::Drawn) => outcome.ended(EndReason::Draw),
    }
}
