//! Decides what to spend on. Wishes come in order of need, and one that must wait keeps its price
//! from those after it.

use tercio_core::Dice;
use tercio_rts::{ResearchType, UnitType};

use super::hands::Hands;
use super::picture::{Piece, is_near};
use super::planner::{DEEPEST, Planner};
use super::roles::{mentions, price};
use super::temper::Temper;
use super::{Context, workers};

pub(super) fn spend(context: &Context<'_>, hands: &mut Hands, dice: &mut Dice) {
    let Context { picture, catalogue, temper, atlas } = *context;
    let mut planner = Planner::new(picture, catalogue, atlas, hands, dice);
    let mines = workers::worked_mines(picture).len();
    let soldiers = picture.soldiers().count();
    let is_pressed = picture.intruders().count() > soldiers / 2 + 1;

    planner.wish_for_workers(mines, 2);
    planner.wish_for_supply();
    if planner.lacks_gold() || (mines < temper.mines_at(picture.now) && !is_pressed) {
        planner.wish_for_expansion();
    }
    if let Some(&first) = catalogue.soldiers.iter().min_by_key(|&&kind| planner.missing(kind)) {
        planner.unlock(first, DEEPEST);
    }
    planner.wish_for_workers(mines, 1);
    catalogue.heroes.iter().take(1).for_each(|&hero| planner.have(hero, 1));
    if !is_pressed && soldiers >= 6 && picture.now >= temper.advance_at {
        planner.wish_for_advance(temper, soldiers);
    }
    planner.wish_for_soldiers(temper);
    planner.wish_for_more_trainers(temper);
    if let Some(tower) = catalogue.tower.filter(|_| soldiers >= 8) {
        planner.have(tower, temper.towers);
    }
}

impl Planner<'_> {
    /// Wishes for one `share`th of the workers that the mines and trees can use.
    fn wish_for_workers(&mut self, mines: usize, share: usize) {
        if let Some(worker) = self.catalogue.worker {
            let diggers = workers::crew(self.rules(worker)) * mines;
            self.have(
                worker,
                (diggers + workers::loggers(self.picture, self.catalogue, mines) + 1) / share,
            );
        }
    }

    fn wish_for_supply(&mut self) {
        let Some(farm) = self.catalogue.farm else { return };
        let given = self.picture.rules.unit_types().map(|kind| {
            let coming = if kind == farm { self.ordered(kind) } else { self.finished(kind) };
            coming as i64 * i64::from(self.rules(kind).provides_supply)
        });
        let given: i64 = given.sum();
        let trainers =
            self.picture.buildings().filter(|it| !self.picture.unit(it).trains.is_empty()).count()
                as i64;
        let limit = i64::from(self.picture.rules.game().supply_limit);
        if given < limit
            && self.picture.supply_used < limit
            && given - self.picture.supply_used < 1 + 2 * trainers
        {
            self.have(farm, self.ordered(farm) + 1);
        }
    }

    /// Whether the mines beside its halls are nearly empty.
    fn lacks_gold(&self) -> bool {
        let is_served = |mine: &&Piece| {
            self.picture.halls().any(|hall| is_near(hall.at, workers::MINE_REACH, mine.at))
        };
        let left: u64 =
            self.picture.mines.iter().filter(is_served).map(|mine| u64::from(mine.gold)).sum();
        self.catalogue.hall.is_some_and(|hall| left < 4 * price(self.rules(hall)))
    }

    fn wish_for_expansion(&mut self) {
        let Some(hall) = self.catalogue.hall else { return };
        let is_coming = self.ordered(hall) > self.finished(hall);
        let Some(mine) =
            self.atlas.expansion(self.picture).filter(|mine| mine.guards == 0 && !is_coming)
        else {
            return;
        };
        if self.unlock(hall, DEEPEST) {
            self.build(hall, Some(mine.at));
        }
    }

    /// Works toward the next kind of soldier, and researches what helps the ones that it has.
    fn wish_for_advance(&mut self, temper: &Temper, soldiers: usize) {
        let locked = self.catalogue.soldiers.iter().copied().filter(|&kind| self.missing(kind) > 0);
        if let Some(next) =
            locked.max_by_key(|&kind| temper.liking(kind) * 2 / self.missing(kind) as u64)
        {
            self.unlock(next, DEEPEST);
        }
        let helped = |research: &ResearchType| -> usize {
            self.picture
                .rules
                .research(*research)
                .units
                .iter()
                .map(|unit| self.ordered(unit.id()))
                .sum()
        };
        let open =
            self.catalogue.research.iter().copied().filter(|&it| !self.picture.has_researched(it));
        if let Some(best) =
            open.filter(|it| helped(it) >= 6).max_by_key(helped).filter(|_| soldiers >= 10)
        {
            self.research(best, DEEPEST);
        }
    }

    /// Trains, in each free building, the kind that it has fewest of for its liking.
    fn wish_for_soldiers(&mut self, temper: &Temper) {
        let mut open: Vec<_> = self
            .catalogue
            .soldiers
            .iter()
            .copied()
            .filter(|&kind| self.missing(kind) == 0)
            .collect();
        let appeals: Vec<_> =
            open.iter().map(|&kind| (kind, self.appeal(kind) * temper.liking(kind))).collect();
        let appeal = |kind| appeals.iter().find(|it| it.0 == kind).map_or(1, |it| it.1.max(1));
        open.sort_by_key(|&kind| {
            (self.ordered(kind) as u64 + 1) * price(self.rules(kind)) * 1000 / appeal(kind)
        });
        let Some(&best) = open.first() else { return };
        for kind in open {
            // A building may stand idle rather than flood the army with what only it can train.
            let share = |kind| {
                (self.ordered(kind) as u64 + 1) * price(self.rules(kind)) * 1000 / appeal(kind)
            };
            if share(kind) <= 2 * share(best) || self.gold > 400 {
                self.have(kind, self.ordered(kind) + 1);
            }
        }
    }

    /// Strength for the price, in thousandths, weighed by how well it hits the enemy's soldiers.
    fn appeal(&self, kind: UnitType) -> u64 {
        let foes: Vec<_> = self.atlas.enemy_soldiers().take(64).collect();
        let percent = |&foe: &UnitType| match self.picture.can_hit(kind, foe) {
            true => (self.picture.rules.damage_multiplier(kind, foe) * 100).round().max(0) as u64,
            false if self.rules(kind).attack.is_none() => 100,
            false => 0,
        };
        let fit = (foes.iter().map(percent).sum::<u64>() + 400) / (foes.len() as u64 + 4);
        let worth =
            (self.catalogue.strength_of(kind) * 1000 / price(self.rules(kind))).min(1 << 16);
        worth * worth / 1000 * fit / 100
    }

    /// Adds a building for soldiers when gold piles up behind those that it has.
    fn wish_for_more_trainers(&mut self, temper: &Temper) {
        let open = self.catalogue.soldiers.iter().copied().filter(|&kind| self.missing(kind) == 0);
        let Some(soldier) = open.max_by_key(|&kind| self.appeal(kind) * temper.liking(kind)) else {
            return;
        };
        let Some(trainer) = self.maker(|unit| mentions(&unit.trains, soldier)) else { return };
        let is_settled = self.ordered(trainer) == self.finished(trainer);
        if is_settled
            && self.supply > 0
            && self.gold > price(self.rules(trainer)) as i64 + 40 * self.ordered(trainer) as i64
        {
            self.have(trainer, (self.ordered(trainer) + 1).min(6));
        }
    }
}
