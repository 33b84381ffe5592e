//! How a match ended, and how far that can be trusted.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Outcome, StateHash};

/// Who stands behind a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Confirmation {
    /// A referee simulated the match.
    Refereed,
    /// A majority of the remaining players reported it, and they were at least two.
    Agreed,
    /// The players reported different results, and none has a majority.
    Disputed,
    /// Too few players reported it, or a minority played on alone.
    Unconfirmed,
}

impl Confirmation {
    /// Whether a referee or a majority stands behind the result. A match has at most one such.
    pub fn is_confirmed(self) -> bool {
        matches!(self, Self::Refereed | Self::Agreed)
    }
}

impl fmt::Display for Confirmation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Refereed => "refereed",
            Self::Agreed => "agreed",
            Self::Disputed => "disputed",
            Self::Unconfirmed => "unconfirmed",
        })
    }
}

/// The result of a match, as its host announces it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    confirmation: Confirmation,
    turns: u64,
    outcome: Outcome,
    final_hash: Option<StateHash>,
}

impl Verdict {
    /// The result of a match of so many turns.
    pub fn new(
        confirmation: Confirmation,
        turns: u64,
        outcome: Outcome,
        final_hash: Option<StateHash>,
    ) -> Self {
        Self { confirmation, turns, outcome, final_hash }
    }

    /// Who stands behind it.
    pub fn confirmation(&self) -> Confirmation {
        self.confirmation
    }

    /// How many turns the match had.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// Why it ended and how each seat fared.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The hash after the last turn, unless nobody reported one or it is disputed.
    pub fn final_hash(&self) -> Option<StateHash> {
        self.final_hash
    }
}
