//! Shares the workers among mines and trees.

use tercio_core::Pos;
use tercio_rts::{Order, Resource, UnitRules};

use super::issuer::CommandIssuer;
use super::mines::WorkedMine;
use super::observation::{KnownUnit, Observation, is_near};
use super::roles::is_part_time_logger;
use super::{Context, trees};

/// A soldier within this of a depot is at home.
const HOME_RADIUS: i32 = 16;

/// How many should cut trees, by how the stocks stand.
pub(super) fn loggers(context: &Context<'_>, mines: usize) -> usize {
    let Context { observation, catalogue, personality, .. } = *context;
    let full = match observation.amount(Resource::Lumber) {
        _ if catalogue.trade(Resource::Lumber).is_none() => 0,
        _ if context.is_piling_up(Resource::Lumber) => 1,
        _ if catalogue.trades[0].resource == Resource::Lumber => 12,
        lumber if lumber + 300 < context.main_stock() => 4 + 3 * mines,
        300.. => 1 + mines,
        _ => 2 + 2 * mines,
    };
    (full * personality.staffing).div_ceil(100)
}

pub(super) fn assign(context: &Context<'_>, mines: &[WorkedMine], issuer: &mut CommandIssuer) {
    let observation = context.observation;
    let staff: Vec<_> = observation.workers().filter(|it| !issuer.has_new_order(it.id)).collect();
    let at_work = |test: &dyn Fn(Order) -> bool| -> Vec<&KnownUnit> {
        staff.iter().copied().filter(|worker| worker.order.is_some_and(test)).collect()
    };
    let gathers = |worker: &KnownUnit, it| observation.unit(worker).load_of(it).is_some();
    let mut spare: Vec<_> = staff.iter().copied().filter(|worker| worker.order.is_none()).collect();
    spare.extend(at_work(
        &|order| matches!(order, Order::Mine(id) if mines.iter().all(|mine| mine.id != id)),
    ));
    let mut choppers = at_work(&|order| matches!(order, Order::Chop(_)));
    let crews: Vec<_> =
        mines.iter().map(|mine| at_work(&|order| order == Order::Mine(mine.id))).collect();
    let tolerated = |mine: &WorkedMine| mine.crew + usize::from(mine.crew > 0);
    spare.extend(
        mines.iter().zip(&crews).flat_map(|(mine, crew)| crew.iter().skip(tolerated(mine))),
    );

    let fewest_choppers = loggers(context, mines.len()).min(staff.len() / 4);
    for (mine, diggers) in mines.iter().zip(&crews) {
        let digs = |worker: &KnownUnit| gathers(worker, mine.resource);
        let mut sent = Vec::new();
        while diggers.len() + sent.len() < mine.crew {
            let from_trees = choppers.len() > fewest_choppers;
            let worker = take_nearest(&mut spare, mine.at, digs)
                .or_else(|| take_nearest(&mut choppers, mine.at, |it| from_trees && digs(it)));
            let Some(worker) = worker else { break };
            sent.push(worker.id);
        }
        issuer.order(&sent, &[Order::Mine(mine.id)]);
    }

    spare.retain(|worker| gathers(worker, Resource::Lumber));
    let lacking = loggers(context, mines.len()).saturating_sub(choppers.len() + spare.len());
    spare.extend(soldiers_free_to_chop(observation).take(lacking));
    if let Some(tree) = spare.first().and_then(|worker| trees::nearest(observation, worker.at)) {
        let sent: Vec<_> = spare.iter().take(4).map(|worker| worker.id).collect();
        issuer.order(&sent, &[Order::Chop(tree)]);
    }
}

/// The soldiers that can cut trees, and are at home with nothing to fight.
fn soldiers_free_to_chop<'a>(
    observation: &'a Observation<'_>,
) -> impl Iterator<Item = &'a KnownUnit> {
    observation.soldiers().filter(|it| {
        is_part_time_logger(observation.unit(it))
            && it.foe.is_none()
            && observation
                .depots(Resource::Lumber)
                .any(|depot| is_near(depot.at, HOME_RADIUS, it.at))
    })
}

fn take_nearest<'a>(
    pool: &mut Vec<&'a KnownUnit>,
    to: Pos,
    suits: impl Fn(&KnownUnit) -> bool,
) -> Option<&'a KnownUnit> {
    let index = (0..pool.len())
        .filter(|&index| suits(pool[index]))
        .min_by_key(|&index| pool[index].at.distance(to))?;
    Some(pool.swap_remove(index))
}

/// The worker best spared for a job at `site`: an idle one, or else a logger, or else a digger.
pub(super) fn free_worker<'a>(
    observation: &'a Observation<'_>,
    issuer: &CommandIssuer,
    site: Pos,
    is_able: impl Fn(&UnitRules) -> bool,
) -> Option<&'a KnownUnit> {
    let able = observation
        .workers()
        .filter(|worker| is_able(observation.unit(worker)) && !issuer.has_new_order(worker.id));
    let costs = able.filter_map(|worker| {
        let loss = match worker.order {
            None => 0,
            Some(Order::Chop(_)) => 15,
            Some(Order::Mine(_)) => 40,
            Some(_) => return None,
        };
        Some((worker.at.distance(site).floor() + loss, worker))
    });
    costs.min_by_key(|(cost, _)| *cost).map(|(_, worker)| worker)
}
