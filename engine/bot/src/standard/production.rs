//! Decides what to spend on. Goals are planned in order of need. A goal that cannot be paid for
//! yet reserves its price, so that later goals do not use the money up.

use super::build_order::BuildOrder;
use super::mines::WorkedMine;
use super::planner::Planner;
use super::recruiting::Mix;
use super::{Context, economy, mercenaries, technology};

pub(super) fn spend(planner: &mut Planner<'_>, build_order: &mut BuildOrder, mines: &[WorkedMine]) {
    let Context { observation, catalogue, personality, gateway, .. } = planner.context;
    let soldiers = observation.soldiers().count();
    let is_under_attack = observation.intruders().count() > soldiers / 2 + 1;

    economy::plan_workers(planner, mines, 2);
    economy::plan_supply(planner);
    if !is_under_attack && !build_order.follow(planner) {
        return economy::plan_workers(planner, mines, 1);
    }
    economy::plan_expansion(planner, mines, is_under_attack);
    let mix = Mix::new(planner);
    mix.unlock_first(planner);
    economy::plan_workers(planner, mines, 1);
    economy::plan_utilities(planner, soldiers);
    plan_heroes(planner, soldiers);
    if !is_under_attack && soldiers >= 6 {
        plan_crossing(planner);
        plan_detectors(planner);
        if observation.now >= personality.advance_at {
            mix.unlock_next(planner);
            technology::plan_research(planner);
            plan_ships(planner, soldiers);
        }
    }
    if soldiers < personality.most_soldiers {
        mix.train(planner);
        mercenaries::hire(planner);
        mix.add_trainer(planner);
    }
    if let Some(tower) = catalogue.tower.or(catalogue.lookout).filter(|_| soldiers >= 8) {
        planner.have(tower, personality.towers);
    }
    if let Some(gateway) = gateway.filter(|_| soldiers >= 16) {
        gateway.plan(planner);
    }
    technology::plan_upgrades(planner);
}

/// A hero for a start, and another kind for each twenty soldiers.
fn plan_heroes(planner: &mut Planner<'_>, soldiers: usize) {
    let Context { catalogue, personality, .. } = planner.context;
    let mut heroes = catalogue.heroes.clone();
    heroes.sort_by_key(|&kind| {
        std::cmp::Reverse(catalogue.weight(kind) * personality.preference(kind))
    });
    heroes.into_iter().take(1 + soldiers / 20).for_each(|hero| planner.have(hero, 1));
}

fn plan_detectors(planner: &mut Planner<'_>) {
    let Context { observation, catalogue, .. } = planner.context;
    let is_due = catalogue.stealth_from.is_some_and(|tick| observation.now >= tick);
    if let Some(kind) = catalogue.detector.or(catalogue.lookout).filter(|_| is_due) {
        planner.have(kind, 1);
    }
}

fn plan_ships(planner: &mut Planner<'_>, soldiers: usize) {
    let Context { catalogue, harbour, .. } = planner.context;
    if let (Some(&ship), Some(harbour)) = (catalogue.ships.first(), harbour) {
        planner.have(ship, harbour.useful_ships().min(soldiers / 22));
    }
}

/// Transports, where the enemy cannot be reached on foot.
fn plan_crossing(planner: &mut Planner<'_>) {
    if let Some(kind) = planner.context.ferry_type() {
        let capacity = planner.rules(kind).transport.as_ref().map_or(1, |hold| hold.capacity);
        planner.have(kind, 16_usize.div_ceil(capacity.max(1).into()).min(4));
    }
}
