//! What belongs to each owner: resources, research, fallen heroes and running totals.

use std::ops::Index;

use serde::{Deserialize, Serialize};
use tercio_core::{Occupant, Seat, SeatId};

use super::Hero;
use crate::event::Refusal;
use crate::ids::{CREEP_TEAM, PASSIVE_TEAM};
use crate::rules::{ResearchType, Resource, Rules, UnitType};
use crate::store::{Tracked, reusing_clone};

reusing_clone! {
    /// A player for each owner, by the owner's number: the seats, then the creeps, then nobody.
    pub(crate) struct Players {
        pub(super) list: Tracked<Vec<Player>>,
    }
}

impl Players {
    pub fn new(seats: &[Seat]) -> Self {
        let mut teams: Vec<u16> = seats.iter().map(Seat::team).collect();
        teams.sort_unstable();
        teams.dedup();
        let seated = seats.iter().map(|seat| Player {
            team_name: seat.team(),
            team: teams.partition_point(|&team| team < seat.team()) as u8,
            standing: match seat.occupant() {
                Occupant::Empty => Standing::Absent,
                _ => Standing::Playing,
            },
            ..Player::default()
        });
        let neutral = [CREEP_TEAM, PASSIVE_TEAM].map(|team| Player { team, ..Player::default() });
        Self { list: seated.chain(neutral).collect::<Vec<_>>().into() }
    }

    pub fn edit(&mut self, owner: u8) -> &mut Player {
        &mut self.list.edit()[usize::from(owner)]
    }

    /// The players of the seats, without the neutral owners.
    pub fn seated(&self) -> &[Player] {
        &self.list[..self.list.len().saturating_sub(2)]
    }

    /// How many teams the seats make up.
    pub fn teams(&self) -> u8 {
        self.seated().iter().map(|player| player.team.saturating_add(1)).max().unwrap_or(0)
    }

    /// Whether a seat is occupied, and neither defeated nor resigned.
    pub fn is_playing(&self, seat: SeatId) -> bool {
        self.seated().get(seat.index()).is_some_and(|it| it.standing == Standing::Playing)
    }

    pub(super) fn is_valid(&self, rules: &Rules, teams: usize) -> bool {
        let neutral = self.list[self.seated().len()..].iter().map(|player| player.team);
        let fits_rules = |player: &Player| {
            let mut fallen = player.fallen.iter();
            player.researched.iter().all(|&research| rules.has_research(research))
                && fallen.all(|(kind, hero)| rules.has_unit(*kind) && hero.is_valid(rules, *kind))
        };
        neutral.eq([CREEP_TEAM, PASSIVE_TEAM])
            && self.seated().iter().all(|player| usize::from(player.team) < teams)
            && self.list.iter().all(fits_rules)
    }
}

impl Index<u8> for Players {
    type Output = Player;

    fn index(&self, owner: u8) -> &Player {
        &self.list[usize::from(owner)]
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Player {
    /// The team as the match numbers it.
    pub team_name: u16,
    /// The team's index among the teams of this match, which is below 32.
    pub team: u8,
    pub standing: Standing,
    pub gold: u64,
    pub lumber: u64,
    /// In rising order. Units' stats follow from it, so only [`super::stats`] changes it.
    pub(super) researched: Vec<ResearchType>,
    /// Dead heroes, who come back as they were when their type is next trained or spawned.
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

/// Adds to a total, saturating.
pub(crate) fn raise(total: &mut u64, amount: impl Into<u64>) {
    *total = total.saturating_add(amount.into());
}

impl Player {
    pub fn researched(&self) -> &[ResearchType] {
        &self.researched
    }

    /// Takes the fallen hero of this type, if there is one, off the list.
    pub fn revive(&mut self, kind: UnitType) -> Option<Hero> {
        let index = self.fallen.iter().position(|(fallen, _)| *fallen == kind)?;
        Some(self.fallen.remove(index).1)
    }

    /// Takes in a worker's load.
    pub fn collect(&mut self, resource: Resource, amount: u32) {
        let (stock, gathered) = match resource {
            Resource::Gold => (&mut self.gold, &mut self.tally.gold_gathered),
            Resource::Lumber => (&mut self.lumber, &mut self.tally.lumber_gathered),
        };
        raise(stock, amount);
        raise(gathered, amount);
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn teams_are_numbered_from_zero_whatever_the_match_calls_them() {
        let players = Players::new(&[700, 3, 700].map(|team| Seat::new("", team)));
        assert_eq!([0, 1, 2, 3, 4].map(|it| players[it].team), [1, 0, 1, CREEP_TEAM, PASSIVE_TEAM]);
        assert_eq!(players.teams(), 2);
        assert!(players.is_playing(SeatId(2)) && !players.is_playing(SeatId(3)));
    }

    #[test]
    fn a_price_is_paid_in_full_or_not_at_all() {
        let mut player = Player::default();
        player.grant(100, 10);
        assert_eq!(player.pay(50, 20), Err(Refusal::NotEnoughLumber));
        assert_eq!((player.gold, player.tally.gold_spent), (100, 0));
        assert_eq!(player.pay(50, 10), Ok(()));
        player.refund(20, 0);
        assert_eq!((player.gold, player.lumber, player.tally.gold_spent), (70, 0, 30));
    }
}
