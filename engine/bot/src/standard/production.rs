//! Decides what to spend on. Goals are planned in order of need. A goal that cannot be paid for
//! yet reserves its price, so that later goals do not use the money up.

use tercio_core::Dice;
use tercio_rts::{ResearchType, UnitType};

use super::issuer::CommandIssuer;
use super::observation::{KnownUnit, is_near};
use super::personality::Personality;
use super::planner::{MAX_DEPTH, Planner};
use super::roles::{mentions, price};
use super::{Context, workers};

pub(super) fn spend(context: &Context<'_>, issuer: &mut CommandIssuer, dice: &mut Dice) {
    let Context { observation, catalogue, personality, intel } = *context;
    let mut planner = Planner::new(observation, catalogue, intel, issuer, dice);
    let mines = workers::worked_mines(observation).len();
    let soldiers = observation.soldiers().count();
    let is_under_attack = observation.intruders().count() > soldiers / 2 + 1;

    plan_workers(&mut planner, mines, 2);
    plan_supply(&mut planner);
    if lacks_gold(&planner) || (mines < personality.mines_at(observation.now) && !is_under_attack) {
        plan_expansion(&mut planner);
    }
    if let Some(&first) = catalogue.soldiers.iter().min_by_key(|&&kind| planner.missing(kind)) {
        planner.unlock(first, MAX_DEPTH);
    }
    plan_workers(&mut planner, mines, 1);
    catalogue.heroes.iter().take(1).for_each(|&hero| planner.have(hero, 1));
    if !is_under_attack && soldiers >= 6 && observation.now >= personality.advance_at {
        plan_tech(&mut planner, personality, soldiers);
    }
    plan_soldiers(&mut planner, personality);
    plan_more_trainers(&mut planner, personality);
    if let Some(tower) = catalogue.tower.filter(|_| soldiers >= 8) {
        planner.have(tower, personality.towers);
    }
}

/// Plans for one `share`th of the workers that the mines and trees can use.
fn plan_workers(planner: &mut Planner<'_>, mines: usize, share: usize) {
    if let Some(worker) = planner.catalogue.worker {
        let diggers = workers::crew(planner.rules(worker)) * mines;
        planner.have(
            worker,
            (diggers + workers::loggers(planner.observation, planner.catalogue, mines) + 1) / share,
        );
    }
}

fn plan_supply(planner: &mut Planner<'_>) {
    let Some(farm) = planner.catalogue.farm else { return };
    let given = planner.observation.rules.unit_types().map(|kind| {
        let coming = if kind == farm { planner.ordered(kind) } else { planner.finished(kind) };
        coming as i64 * i64::from(planner.rules(kind).provides_supply)
    });
    let given: i64 = given.sum();
    let trainers = planner
        .observation
        .buildings()
        .filter(|it| !planner.observation.unit(it).trains.is_empty())
        .count() as i64;
    let limit = i64::from(planner.observation.rules.game().supply_limit);
    if given < limit
        && planner.observation.supply_used < limit
        && given - planner.observation.supply_used < 1 + 2 * trainers
    {
        planner.have(farm, planner.ordered(farm) + 1);
    }
}

/// Whether the mines beside its halls are nearly empty.
fn lacks_gold(planner: &Planner<'_>) -> bool {
    let is_served = |mine: &&KnownUnit| {
        planner.observation.halls().any(|hall| is_near(hall.at, workers::MINE_REACH, mine.at))
    };
    let left: u64 =
        planner.observation.mines.iter().filter(is_served).map(|mine| u64::from(mine.gold)).sum();
    planner.catalogue.hall.is_some_and(|hall| left < 4 * price(planner.rules(hall)))
}

fn plan_expansion(planner: &mut Planner<'_>) {
    let Some(hall) = planner.catalogue.hall else { return };
    let is_coming = planner.ordered(hall) > planner.finished(hall);
    let Some(mine) =
        planner.intel.expansion(planner.observation).filter(|mine| mine.guards == 0 && !is_coming)
    else {
        return;
    };
    if planner.unlock(hall, MAX_DEPTH) {
        planner.build(hall, Some(mine.at));
    }
}

/// Works toward the next kind of soldier, and researches what helps the ones that it has.
fn plan_tech(planner: &mut Planner<'_>, personality: &Personality, soldiers: usize) {
    let locked =
        planner.catalogue.soldiers.iter().copied().filter(|&kind| planner.missing(kind) > 0);
    if let Some(next) =
        locked.max_by_key(|&kind| personality.preference(kind) * 2 / planner.missing(kind) as u64)
    {
        planner.unlock(next, MAX_DEPTH);
    }
    let helped = |research: &ResearchType| -> usize {
        planner
            .observation
            .rules
            .research(*research)
            .units
            .iter()
            .map(|unit| planner.ordered(unit.id()))
            .sum()
    };
    let open = planner
        .catalogue
        .research
        .iter()
        .copied()
        .filter(|&it| !planner.observation.has_researched(it));
    if let Some(best) =
        open.filter(|it| helped(it) >= 6).max_by_key(helped).filter(|_| soldiers >= 10)
    {
        planner.research(best, MAX_DEPTH);
    }
}

/// Trains, in each free building, the kind that it has fewest of, weighted by its preference.
fn plan_soldiers(planner: &mut Planner<'_>, personality: &Personality) {
    let mut open: Vec<_> = planner
        .catalogue
        .soldiers
        .iter()
        .copied()
        .filter(|&kind| planner.missing(kind) == 0)
        .collect();
    let appeals: Vec<_> = open
        .iter()
        .map(|&kind| (kind, appeal(planner, kind) * personality.preference(kind)))
        .collect();
    let weight = |kind| appeals.iter().find(|it| it.0 == kind).map_or(1, |it| it.1.max(1));
    open.sort_by_key(|&kind| {
        (planner.ordered(kind) as u64 + 1) * price(planner.rules(kind)) * 1000 / weight(kind)
    });
    let Some(&best) = open.first() else { return };
    for kind in open {
        // A building may stand idle rather than flood the army with what only it can train.
        let share = |kind| {
            (planner.ordered(kind) as u64 + 1) * price(planner.rules(kind)) * 1000 / weight(kind)
        };
        if share(kind) <= 2 * share(best) || planner.gold > 400 {
            planner.have(kind, planner.ordered(kind) + 1);
        }
    }
}

/// Strength for the price, in thousandths, weighed by how well it hits the enemy's soldiers.
fn appeal(planner: &Planner<'_>, kind: UnitType) -> u64 {
    let foes: Vec<_> = planner.intel.enemy_soldiers().take(64).collect();
    let percent = |&foe: &UnitType| match planner.observation.can_hit(kind, foe) {
        true => {
            (planner.observation.rules.damage_multiplier(kind, foe) * 100).round().max(0) as u64
        }
        false if planner.rules(kind).attack.is_none() => 100,
        false => 0,
    };
    let fit = (foes.iter().map(percent).sum::<u64>() + 400) / (foes.len() as u64 + 4);
    let worth =
        (planner.catalogue.strength_of(kind) * 1000 / price(planner.rules(kind))).min(1 << 16);
    worth * worth / 1000 * fit / 100
}

/// Adds a building for soldiers when gold piles up behind those that it has.
fn plan_more_trainers(planner: &mut Planner<'_>, personality: &Personality) {
    let open =
        planner.catalogue.soldiers.iter().copied().filter(|&kind| planner.missing(kind) == 0);
    let Some(soldier) =
        open.max_by_key(|&kind| appeal(planner, kind) * personality.preference(kind))
    else {
        return;
    };
    let Some(trainer) = planner.maker(|unit| mentions(&unit.trains, soldier)) else { return };
    let is_settled = planner.ordered(trainer) == planner.finished(trainer);
    if is_settled
        && planner.supply > 0
        && planner.gold
            > price(planner.rules(trainer)) as i64 + 40 * planner.ordered(trainer) as i64
    {
        planner.have(trainer, (planner.ordered(trainer) + 1).min(6));
    }
}
