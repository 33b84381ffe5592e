//! Plans the workers, the supply and the new bases.

use std::collections::BTreeMap;

use tercio_rts::Resource;

use super::catalogue::Trade;
use super::mines::WorkedMine;
use super::planner::Planner;
use super::roles::{earnings, price};
use super::{Context, SECOND, workers};

/// It adds a building that earns a resource this often, up to this many of a type.
const EARNER_INTERVAL: u32 = 120 * SECOND;
const MOST_EARNERS: usize = 4;

/// Plans for one `share`th of the workers that the mines and trees can use.
pub(super) fn plan_workers(planner: &mut Planner<'_>, mines: &[WorkedMine], share: usize) {
    let mut wanted = BTreeMap::new();
    for trade in &planner.context.catalogue.trades {
        let crews = mines.iter().filter(|mine| mine.resource == trade.resource);
        // The first is a spare, to build with.
        *wanted.entry(trade.worker).or_insert(1) += match trade.resource {
            Resource::Lumber => workers::loggers(&planner.context, mines.len()),
            _ => crews.map(|mine| mine.crew).sum(),
        };
    }
    wanted.into_iter().for_each(|(worker, count)| planner.have(worker, count / share));
}

pub(super) fn plan_supply(planner: &mut Planner<'_>) {
    let Context { observation, catalogue, .. } = planner.context;
    let Some(farm) = catalogue.farm else { return };
    let coming = (planner.census.ordered(farm) - planner.census.finished(farm)) as i64;
    let given = observation.supply_cap + coming * i64::from(planner.rules(farm).provides_supply);
    let trainers = observation.buildings().filter(|it| !observation.unit(it).trains.is_empty());
    let largest = catalogue.all.iter().filter(|&&kind| planner.missing(kind) == 0);
    let largest = largest.map(|&kind| i64::from(planner.rules(kind).supply)).max().unwrap_or(0);
    let margin = (1 + 2 * trainers.count() as i64).max(largest);
    let limit = i64::from(observation.rules.game().supply_limit);
    if given < limit && observation.supply_used < limit && given - observation.supply_used < margin
    {
        planner.add(farm);
    }
}

/// Buildings that earn a resource while it is needed, and one of each that does the army good.
pub(super) fn plan_utilities(planner: &mut Planner<'_>, soldiers: usize) {
    let context @ Context { observation, catalogue, .. } = planner.context;
    for &kind in &catalogue.utilities {
        let count = match earnings(observation.rules, planner.rules(kind)).next() {
            Some(resource) if context.is_piling_up(resource) => 0,
            Some(_) => MOST_EARNERS.min(1 + (observation.now / EARNER_INTERVAL) as usize),
            None => usize::from(soldiers >= 8),
        };
        planner.have(kind, count);
    }
}

/// Builds at a new mine when the old ones run low, or when it is time for another. It also makes
/// sure that something takes lumber.
pub(super) fn plan_expansion(
    planner: &mut Planner<'_>,
    mines: &[WorkedMine],
    is_under_attack: bool,
) {
    let Context { observation, catalogue, personality, .. } = planner.context;
    for (index, &trade) in catalogue.trades.iter().enumerate() {
        let Some(depot) = trade.depot else { continue };
        if trade.resource == Resource::Lumber {
            if observation.depots(Resource::Lumber).next().is_none() {
                planner.have(depot, 1);
            }
            continue;
        }
        let served = mines.iter().filter(|it| it.resource == trade.resource && it.is_served);
        let left: u64 = served.clone().map(|mine| u64::from(mine.left)).sum();
        let wants_more = match index {
            0 if left < 4 * price(planner.rules(depot)) => true,
            0 => !is_under_attack && served.count() < personality.mines_at(observation.now),
            _ => !is_under_attack && left == 0 && observation.soldiers().count() >= 4,
        };
        if wants_more {
            expand(planner, trade);
        }
    }
}

fn expand(planner: &mut Planner<'_>, trade: Trade) {
    let Context { observation, intel, .. } = planner.context;
    if let Some(depot) = trade.depot
        && planner.census.ordered(depot) == planner.census.finished(depot)
        && !planner.is_at_limit(depot)
        && let Some(mine) = intel.expansion(observation, trade.resource)
        && mine.guards == 0
        && planner.unlock(depot)
    {
        planner.build(depot, Some(mine.at));
    }
}
