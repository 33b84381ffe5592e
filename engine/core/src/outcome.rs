//! How a match stands or ended.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Why a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndReason {
    /// The game decided it. In a co-operative game every seat may have lost.
    Victory,
    /// The game ended it with no winner.
    Draw,
    /// The match reached its limit in game time.
    TimeLimit,
    /// The players left before a decision.
    Abandoned,
    /// The peers' states differed and could not be repaired.
    Desync,
    /// The game could not go on, as when its script fails. [`Outcome::fault`] says why.
    Fault,
}

impl fmt::Display for EndReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Victory => "victory",
            Self::Draw => "draw",
            Self::TimeLimit => "time limit",
            Self::Abandoned => "abandoned",
            Self::Desync => "desync",
            Self::Fault => "fault",
        })
    }
}

/// How one seat fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SeatResult {
    /// Still playing, never occupied, or stopped before a decision.
    #[default]
    Undecided,
    /// On the winning team.
    Won,
    /// Defeated or resigned.
    Lost,
    /// Neither won nor lost.
    Drew,
}

/// One seat's part of an [`Outcome`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatOutcome {
    team: u16,
    result: SeatResult,
    rank: Option<u16>,
    left_turn: Option<u64>,
    statistics: BTreeMap<String, i64>,
}

impl SeatOutcome {
    /// A result with no rank and no statistics.
    pub fn new(team: u16, result: SeatResult) -> Self {
        Self { team, result, ..Self::default() }
    }

    /// Sets the rank; 1 is best, and equals share one.
    #[must_use]
    pub fn with_rank(mut self, rank: u16) -> Self {
        self.rank = Some(rank);
        self
    }

    /// Sets the turn at which the player left. A game need not: the engine takes it from the log.
    #[must_use]
    pub fn with_left_turn(mut self, turn: u64) -> Self {
        self.left_turn = Some(turn);
        self
    }

    /// Adds a named figure, such as `"kills"`.
    #[must_use]
    pub fn with_statistic(mut self, name: impl Into<String>, value: i64) -> Self {
        self.statistics.insert(name.into(), value);
        self
    }

    /// The seat's team.
    pub fn team(&self) -> u16 {
        self.team
    }

    /// Whether the seat won.
    pub fn result(&self) -> SeatResult {
        self.result
    }

    /// The seat's rank, if the game gives one.
    pub fn rank(&self) -> Option<u16> {
        self.rank
    }

    /// The turn at which the player left, if before the end.
    pub fn left_turn(&self) -> Option<u64> {
        self.left_turn
    }

    /// The game's figures for this seat, by name.
    pub fn statistics(&self) -> &BTreeMap<String, i64> {
        &self.statistics
    }
}

/// The standing of a match: why it ended, if it has, and how each seat fared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    end: Option<EndReason>,
    seats: Vec<SeatOutcome>,
    fault: Option<String>,
}

impl Outcome {
    /// The standing of a match that goes on, with one entry for each seat, in order.
    pub fn new(seats: impl IntoIterator<Item = SeatOutcome>) -> Self {
        Self { end: None, seats: seats.into_iter().collect(), fault: None }
    }

    /// Marks the match as ended.
    #[must_use]
    pub fn ended(mut self, reason: EndReason) -> Self {
        (self.end, self.fault) = (Some(reason), None);
        self
    }

    /// Marks the match as ended by a fault in the game, with its place and its cause.
    #[must_use]
    pub fn ended_by_fault(self, fault: impl Into<String>) -> Self {
        Self { fault: Some(fault.into()), ..self.ended(EndReason::Fault) }
    }

    /// What went wrong, if the match ended by a fault. It is untrusted text.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// Why the match ended, or `None` while it goes on.
    pub fn end(&self) -> Option<EndReason> {
        self.end
    }

    /// Each seat's part.
    pub fn seats(&self) -> &[SeatOutcome] {
        &self.seats
    }

    /// The team of the seats that won, if they are all of one team.
    pub fn winner(&self) -> Option<u16> {
        let mut won = self.seats.iter().filter(|seat| seat.result == SeatResult::Won);
        let team = won.next()?.team;
        won.all(|seat| seat.team == team).then_some(team)
    }
}

/// An outcome as people read it. `fault` is left out if there is none.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Outcome")]
struct Readable {
    end: Option<EndReason>,
    seats: Vec<SeatOutcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
}

/// An outcome as it is encoded. Games keep outcomes in their states, so one with no fault must have
/// the bytes that it always had.
#[derive(Serialize, Deserialize)]
struct Compact {
    end: Option<End>,
    seats: Vec<SeatOutcome>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum End {
    Victory,
    Draw,
    TimeLimit,
    Abandoned,
    Desync,
    Fault(Option<String>),
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return Readable::serialize(self, serializer);
        }
        let end = self.end.map(|reason| match reason {
            EndReason::Victory => End::Victory,
            EndReason::Draw => End::Draw,
            EndReason::TimeLimit => End::TimeLimit,
            EndReason::Abandoned => End::Abandoned,
            EndReason::Desync => End::Desync,
            EndReason::Fault => End::Fault(self.fault.clone()),
        });
        Compact { end, seats: self.seats.clone() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Outcome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Readable::deserialize(deserializer);
        }
        let Compact { end, seats } = Compact::deserialize(deserializer)?;
        let end = end.map(|end| match end {
            End::Victory => (EndReason::Victory, None),
            End::Draw => (EndReason::Draw, None),
            End::TimeLimit => (EndReason::TimeLimit, None),
            End::Abandoned => (EndReason::Abandoned, None),
            End::Desync => (EndReason::Desync, None),
            End::Fault(fault) => (EndReason::Fault, fault),
        });
        let (end, fault) = end.unzip();
        Ok(Self { end, seats, fault: fault.flatten() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{decode, encode};

    #[test]
    fn a_fault_is_encoded_within_its_reason() {
        let outcome = Outcome::new([]);
        assert_eq!(encode(&outcome.clone().ended(EndReason::Desync)), [1, 4, 0]);
        let failed = outcome.ended_by_fault("script.rhai:1: no");
        assert_eq!(decode::<Outcome>(&encode(&failed)).unwrap(), failed);
    }

    #[test]
    fn a_winner_is_one_team() {
        let winner = |seats: &[(u16, SeatResult)]| {
            Outcome::new(seats.iter().map(|&(team, result)| SeatOutcome::new(team, result)))
                .winner()
        };
        assert_eq!(
            winner(&[(0, SeatResult::Lost), (3, SeatResult::Won), (3, SeatResult::Won)]),
            Some(3)
        );
        assert_eq!(winner(&[(0, SeatResult::Won), (1, SeatResult::Won)]), None);
        assert_eq!(winner(&[(0, SeatResult::Drew), (1, SeatResult::Drew)]), None);
    }
}
