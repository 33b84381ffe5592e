//! What belongs to each owner.

use serde::{Deserialize, Serialize};

use super::parts::Hero;
use crate::event::Refusal;
use crate::rules::{ResearchType, UnitRules, UnitType};

/// A seat, or after the seats, the creeps and then nobody.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Player {
    /// The team as the match numbers it.
    pub team_name: u16,
    /// The team's place among the teams of this match, below 32.
    pub team: u8,
    pub standing: Standing,
    pub gold: u64,
    pub lumber: u64,
    /// In rising order.
    pub researched: Vec<ResearchType>,
    /// Dead heroes, who come back as they were when their type is next raised.
    pub fallen: Vec<(UnitType, Hero)>,
    /// Whether losing every building defeats this player. If not, losing every unit does.
    pub has_base: bool,
    pub tally: Tally,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
    /// An empty seat, or a neutral owner.
    #[default]
    Absent,
    Playing,
    /// Defeated or resigned at this tick.
    Out(u32),
    Won,
}

/// A player's running totals. Gold in hand is what was gathered and granted, less what was spent;
/// and lumber likewise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// Gold that workers delivered.
    pub gold_gathered: u64,
    /// Lumber that workers delivered.
    pub lumber_gathered: u64,
    /// Gold from the start, from bounties and from the game's own code.
    pub gold_granted: u64,
    /// Lumber from the start and from the game's own code.
    pub lumber_granted: u64,
    /// Gold paid, less refunds.
    pub gold_spent: u64,
    /// Lumber paid, less refunds.
    pub lumber_spent: u64,
    /// Gold that workers carried when they died.
    pub gold_dropped: u64,
    /// Lumber that workers carried when they died.
    pub lumber_dropped: u64,
    /// Units trained.
    pub trained: u64,
    /// Buildings finished.
    pub built: u64,
    /// Other teams' units and buildings killed.
    pub kills: u64,
    /// Own units and buildings killed.
    pub losses: u64,
}

/// Adds to a total, which stops at its greatest value.
pub(crate) fn raise(total: &mut u64, amount: impl Into<u64>) {
    *total = total.saturating_add(amount.into());
}

impl Player {
    pub fn afford(&self, gold: u32, lumber: u32) -> Result<(), Refusal> {
        match (self.gold >= u64::from(gold), self.lumber >= u64::from(lumber)) {
            (false, _) => Err(Refusal::NotEnoughGold),
            (_, false) => Err(Refusal::NotEnoughLumber),
            _ => Ok(()),
        }
    }

    pub fn pay(&mut self, gold: u32, lumber: u32) -> Result<(), Refusal> {
        self.afford(gold, lumber)?;
        self.gold -= u64::from(gold);
        self.lumber -= u64::from(lumber);
        raise(&mut self.tally.gold_spent, gold);
        raise(&mut self.tally.lumber_spent, lumber);
        Ok(())
    }

    pub fn refund(&mut self, gold: u32, lumber: u32) {
        raise(&mut self.gold, gold);
        raise(&mut self.lumber, lumber);
        self.tally.gold_spent = self.tally.gold_spent.saturating_sub(gold.into());
        self.tally.lumber_spent = self.tally.lumber_spent.saturating_sub(lumber.into());
    }

    pub fn grant(&mut self, gold: u32, lumber: u32) {
        raise(&mut self.gold, gold);
        raise(&mut self.lumber, lumber);
        raise(&mut self.tally.gold_granted, gold);
        raise(&mut self.tally.lumber_granted, lumber);
    }
}

/// What one owner has, counted. It is a cache: restoring counts again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    pub units: i64,
    pub buildings: i64,
    /// By the living, and by those who wait to be trained.
    pub supply_used: i64,
    pub supply_provided: i64,
}

/// How many of one type one owner has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Headcount {
    pub finished: i32,
    /// The finished, those under construction and those who wait to be trained.
    pub ordered: i32,
}

/// How far along something counted is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counted {
    Queued,
    Unfinished,
    Finished,
}

impl Census {
    /// Counts one unit in, with a `change` of 1, or out, with -1.
    pub fn count(&mut self, heads: &mut Headcount, unit: &UnitRules, stage: Counted, change: i32) {
        let wide = i64::from(change);
        heads.ordered += change;
        self.supply_used += wide * i64::from(unit.supply);
        if stage != Counted::Queued {
            *(if unit.is_building() { &mut self.buildings } else { &mut self.units }) += wide;
        }
        if stage == Counted::Finished {
            heads.finished += change;
            self.supply_provided += wide * i64::from(unit.provides_supply);
        }
    }
}
