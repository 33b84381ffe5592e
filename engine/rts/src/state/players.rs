//! What belongs to each owner: resources, research, fallen heroes and running totals.

use std::ops::Index;

use serde::{Deserialize, Serialize};
use tercio_core::{Occupant, Seat, SeatId};

use super::Hero;
use super::workload::Workload;
use crate::event::Refusal;
use crate::ids::{CREEP_TEAM, PASSIVE_TEAM};
use crate::rules::{Goods, ResearchType, Resource, Rules, UnitType};
use crate::setup::MatchSetup;
use crate::store::{Tracked, reusing_clone};

reusing_clone! {
    /// A player for each owner, by the owner's number: the seats, then the creeps, then nobody.
    pub(crate) struct Players {
        pub(super) list: Tracked<Vec<Player>>,
    }
}

impl Players {
    pub fn new(setup: &MatchSetup, seats: &[Seat]) -> Self {
        let blank = Player {
            stocks: vec![Stock::default(); setup.rules.resources().len() - 2],
            ..Player::default()
        };
        let most = setup.script.as_ref().and_then(|it| it.teams());
        let team_of = |seat: &Seat| most.map_or(seat.team(), |most| seat.team() % most);
        let mut teams: Vec<u16> = seats.iter().map(team_of).collect();
        teams.sort_unstable();
        teams.dedup();
        let seated = seats.iter().map(|seat| Player {
            team_name: team_of(seat),
            team: teams.partition_point(|&team| team < team_of(seat)) as u8,
            standing: match seat.occupant() {
                Occupant::Empty => Standing::Absent,
                _ => Standing::Playing,
            },
            faction: setup.rules.faction_number(seat.option("faction")).filter(|_| !setup.is_v1()),
            start: chosen_start(seat).filter(|_| !setup.is_v1()),
            ..blank.clone()
        });
        let neutral = [CREEP_TEAM, PASSIVE_TEAM].map(|team| Player { team, ..blank.clone() });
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

    /// The bits of the owners whose units this one may command: itself, and those who share control.
    pub fn commanded_by(&self, owner: u8) -> u32 {
        let sharing =
            (0..).zip(self.seated()).filter(|(_, it)| it.shares_control >> owner & 1 != 0);
        sharing.fold(1 << owner, |owners, (other, _): (u8, _)| owners | 1 << other)
    }

    pub(super) fn is_valid(&self, rules: &Rules, teams: usize) -> bool {
        let neutral = self.list[self.seated().len()..].iter().map(|player| player.team);
        let fits_rules = |player: &Player| {
            let mut fallen = player.fallen.iter();
            player.researched.iter().all(|&research| rules.has_research(research))
                && player.stocks.len() + 2 == rules.resources().len()
                && player.workload.is_valid(rules)
                && fallen.all(|(kind, hero)| rules.has_unit(*kind) && hero.is_valid(rules, *kind))
        };
        neutral.eq([CREEP_TEAM, PASSIVE_TEAM])
            && self.seated().iter().all(|player| usize::from(player.team) < teams)
            && self.list.iter().all(fits_rules)
    }
}

/// The option counts from 1. Any other value, such as `any`, chooses none.
fn chosen_start(seat: &Seat) -> Option<u16> {
    let number = seat.option("start").filter(|_| seat.occupant() != Occupant::Empty)?;
    number.trim().parse::<u16>().ok()?.checked_sub(1)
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
    /// The resources that the rules add to gold and lumber.
    pub stocks: Vec<Stock>,
    /// The number of its faction.
    pub faction: Option<u16>,
    /// The bits of the allies that may command its units.
    pub shares_control: u32,
    /// The tick from which it may ping again.
    pub next_ping: u32,
    pub workload: Workload,
    /// The place in the map's starts of the one that it has chosen.
    pub start: Option<u16>,
}

/// What a player has of one of the resources that the rules add.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stock {
    held: u64,
    gathered: u64,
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
    /// Gold from the start, from bounties, effects and allies, and from the game's own code.
    pub gold_granted: u64,
    /// Lumber from the start, from effects and allies, and from the game's own code.
    pub lumber_granted: u64,
    /// Gold paid, given away or lost to upkeep, less refunds.
    pub gold_spent: u64,
    /// Lumber paid, given away or lost to upkeep, less refunds.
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

    /// How much it has in hand.
    pub fn amount(&self, resource: Resource) -> u64 {
        match resource {
            Resource::Gold => self.gold,
            Resource::Lumber => self.lumber,
            Resource::Named(it) => self.stocks.get(usize::from(it)).map_or(0, |it| it.held),
        }
    }

    /// How much its workers have delivered.
    pub fn gathered(&self, resource: Resource) -> u64 {
        match resource {
            Resource::Gold => self.tally.gold_gathered,
            Resource::Lumber => self.tally.lumber_gathered,
            Resource::Named(it) => self.stocks.get(usize::from(it)).map_or(0, |it| it.gathered),
        }
    }

    /// Takes in a worker's load, or what an ability earns.
    pub fn collect(&mut self, resource: Resource, amount: u32) {
        self.book(Goods::default().with(resource, amount), |account, amount| {
            raise(account.held, amount);
            raise(account.gathered, amount);
        });
    }

    pub fn afford(&self, price: Goods) -> Result<(), Refusal> {
        let lacking = price.iter().find(|&(it, amount)| self.amount(it) < u64::from(amount));
        lacking.map_or(Ok(()), |(resource, _)| Err(Refusal::lack_of(resource)))
    }

    pub fn pay(&mut self, price: Goods) -> Result<(), Refusal> {
        self.afford(price)?;
        self.book(price, |account, amount| {
            *account.held -= amount;
            raise(account.spent, amount);
        });
        Ok(())
    }

    /// Another may have paid, in which case what exceeds the player's spending counts as granted.
    pub fn refund(&mut self, price: Goods) {
        self.book(price, |account, amount| {
            raise(account.held, amount);
            raise(account.granted, amount.saturating_sub(*account.spent));
            *account.spent = account.spent.saturating_sub(amount);
        });
    }

    pub fn grant(&mut self, goods: Goods) {
        self.book(goods, |account, amount| {
            raise(account.held, amount);
            raise(account.granted, amount);
        });
    }

    /// Enters each amount in the account of its resource.
    fn book(&mut self, goods: Goods, enter: impl Fn(Account<'_>, u64)) {
        let Self { gold, lumber, tally, stocks, .. } = self;
        for (resource, amount) in goods.iter() {
            let (granted, spent) = (&mut 0, &mut 0);
            let account = match resource {
                Resource::Gold => Account {
                    held: gold,
                    gathered: &mut tally.gold_gathered,
                    granted: &mut tally.gold_granted,
                    spent: &mut tally.gold_spent,
                },
                Resource::Lumber => Account {
                    held: lumber,
                    gathered: &mut tally.lumber_gathered,
                    granted: &mut tally.lumber_granted,
                    spent: &mut tally.lumber_spent,
                },
                Resource::Named(number) => match stocks.get_mut(usize::from(number)) {
                    Some(Stock { held, gathered }) => Account { held, gathered, granted, spent },
                    None => continue,
                },
            };
            enter(account, amount.into());
        }
    }
}

/// A player's numbers for one resource.
struct Account<'a> {
    held: &'a mut u64,
    gathered: &'a mut u64,
    granted: &'a mut u64,
    spent: &'a mut u64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn teams_are_numbered_from_zero_whatever_the_match_calls_them() {
        let players = Players::new(
            &MatchSetup::placeholder(),
            &[700, 3, 700].map(|team| Seat::new("", team)),
        );
        assert_eq!([0, 1, 2, 3, 4].map(|it| players[it].team), [1, 0, 1, CREEP_TEAM, PASSIVE_TEAM]);
        assert_eq!(players.teams(), 2);
        assert!(players.is_playing(SeatId(2)) && !players.is_playing(SeatId(3)));
    }

    #[test]
    fn a_price_is_paid_in_full_or_not_at_all() {
        let mut player = Player::default();
        player.grant(Goods::new(100, 10));
        assert_eq!(player.pay(Goods::new(50, 20)), Err(Refusal::NotEnoughLumber));
        assert_eq!((player.gold, player.tally.gold_spent), (100, 0));
        assert_eq!(player.pay(Goods::new(50, 10)), Ok(()));
        player.refund(Goods::new(20, 0));
        assert_eq!((player.gold, player.lumber, player.tally.gold_spent), (70, 0, 30));
    }
}
