//! The rules of research, and what must be there before a player may have something.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tercio_core::Fx;

use super::changes::Changes;
use super::custom::Custom;
use super::names::{Keyed, Mention, ResearchType, UnitType};
use super::resources::{Goods, Resource};

/// A lasting improvement: a `[research.NAME]` table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ResearchRules {
    /// What players see it called.
    pub name: String,
    /// What players are told of it.
    pub description: String,
    /// The research from which it takes the keys that it leaves out.
    pub(super) extends: Option<String>,
    /// Its price in gold.
    pub gold: u32,
    /// Its price in lumber.
    pub lumber: u32,
    /// Its price in other resources.
    pub cost: Keyed<Resource, u32>,
    /// How many seconds it takes.
    pub time: Fx,
    /// Finished units or buildings that a player must have to order it.
    pub requires: Vec<Mention<UnitType>>,
    /// Research that must come first.
    pub requires_research: Vec<Mention<ResearchType>>,
    /// The level before this one. It must come first, and its buildings offer this one too.
    pub follows: Option<Mention<ResearchType>>,
    /// Levels 2, 3 and so on, each with the keys in which it differs from the one before. They
    /// become the research `NAME_2`, `NAME_3` and so on.
    pub(super) next_levels: Vec<ResearchRules>,
    /// The types that it improves.
    pub units: Vec<Mention<UnitType>>,
    /// What it adds to their stats.
    pub add: Changes,
    /// The percentages by which it changes their stats.
    pub percent: Changes,
    /// Keys for a game's own code.
    pub custom: Custom,
}

impl ResearchRules {
    /// Its whole price.
    pub fn price(&self) -> Goods {
        Goods::new(self.gold, self.lumber).with_all(&self.cost)
    }

    pub(crate) fn requirement(&self) -> Requirement<'_> {
        Requirement { units: &self.requires, research: &self.requires_research, during: None }
    }
}

/// Day or night.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TimeOfDay {
    /// A match starts with it.
    #[default]
    Day,
    /// Only rules with a `night` have it.
    Night,
}

/// The keys `requires`, `requires_research` and `during`.
#[derive(Clone, Copy)]
pub(crate) struct Requirement<'a> {
    pub units: &'a [Mention<UnitType>],
    pub research: &'a [Mention<ResearchType>],
    pub during: Option<TimeOfDay>,
}

impl Requirement<'_> {
    pub fn is_empty(&self) -> bool {
        self.units.is_empty() && self.research.is_empty() && self.during.is_none()
    }
}
