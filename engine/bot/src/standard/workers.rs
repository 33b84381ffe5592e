//! Shares the workers among mines, trees and unfinished buildings.

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Rect};
use tercio_rts::{Order, Resource, Tile, UnitId, UnitRules};

use super::catalogue::Catalogue;
use super::intel::MapIntel;
use super::issuer::CommandIssuer;
use super::observation::{KnownUnit, Observation, is_near};
use super::roles::mentions;

/// A mine within this of a hall is worth working.
pub(super) const MINE_REACH: i32 = 16;
const TREE_REACH: i32 = 48;

/// How many workers keep one mine dug without a pause.
pub(super) fn crew(worker: &UnitRules) -> usize {
    let Some(gather) = &worker.gather else { return 0 };
    let round_trip = Fx::from_int(10) / worker.speed;
    (Fx::ONE + round_trip / gather.gold_time.max(Fx::HALF)).ceil().clamp(2, 10) as usize
}

/// How many should cut trees, by how the stocks stand.
pub(super) fn loggers(observation: &Observation<'_>, catalogue: &Catalogue, mines: usize) -> usize {
    match observation.lumber {
        _ if !catalogue.needs_lumber => 0,
        lumber if lumber > 400 + observation.gold => 1,
        lumber if lumber + 300 < observation.gold => 4 + 3 * mines,
        _ => 2 + 2 * mines,
    }
}

/// The mines that have a finished hall beside them or, if none has, the nearest one.
pub(super) fn worked_mines<'a>(observation: &'a Observation<'_>) -> Vec<&'a KnownUnit> {
    let halls = || observation.halls().filter(|hall| hall.is_finished);
    let served = observation
        .mines
        .iter()
        .filter(|mine| halls().any(|hall| is_near(hall.at, MINE_REACH, mine.at)));
    let mut mines: Vec<_> = served.collect();
    if mines.is_empty() {
        let walk = |mine: &&KnownUnit| halls().map(|hall| hall.at.distance(mine.at)).min();
        mines.extend(observation.mines.iter().filter(|mine| walk(mine).is_some()).min_by_key(walk));
    }
    mines
}

pub(super) fn assign(
    observation: &Observation<'_>,
    catalogue: &Catalogue,
    intel: &MapIntel,
    scout: Option<UnitId>,
    issuer: &mut CommandIssuer,
) {
    resume_construction(observation, issuer);
    let staff: Vec<_> = observation
        .workers()
        .filter(|it| Some(it.id) != scout && !issuer.has_new_order(it.id))
        .collect();
    let at_work = |test: &dyn Fn(Order) -> bool| -> Vec<&KnownUnit> {
        staff.iter().copied().filter(|worker| worker.order.is_some_and(test)).collect()
    };
    let mines = worked_mines(observation);
    let mut spare: Vec<_> = staff.iter().copied().filter(|worker| worker.order.is_none()).collect();
    spare.extend(at_work(
        &|order| matches!(order, Order::Mine(id) if mines.iter().all(|mine| mine.id != id)),
    ));
    let mut choppers = at_work(&|order| matches!(order, Order::Chop(_)));
    let crew = staff.iter().map(|worker| crew(observation.unit(worker))).max().unwrap_or(0);
    let crews: Vec<_> =
        mines.iter().map(|mine| at_work(&|order| order == Order::Mine(mine.id))).collect();
    spare.extend(crews.iter().flat_map(|diggers| diggers.iter().skip(crew + 1)));

    let digs =
        |worker: &KnownUnit| observation.unit(worker).gather.as_ref().is_some_and(|it| it.gold > 0);
    let fewest_choppers = loggers(observation, catalogue, mines.len()).min(staff.len() / 4);
    for (mine, diggers) in mines.iter().zip(&crews) {
        let mut sent = Vec::new();
        while diggers.len() + sent.len() < crew {
            let from_trees = choppers.len() > fewest_choppers;
            let worker = take_nearest(&mut spare, mine.at, digs)
                .or_else(|| take_nearest(&mut choppers, mine.at, |it| from_trees && digs(it)));
            let Some(worker) = worker else { break };
            sent.push(worker.id);
        }
        issuer.order(&sent, &[Order::Mine(mine.id)]);
    }

    spare.retain(|worker| observation.unit(worker).gather.as_ref().is_some_and(|it| it.lumber > 0));
    if let Some(tree) = spare.first().and_then(|worker| tree_for(observation, intel, worker.at)) {
        issuer.order(
            &spare.iter().take(4).map(|worker| worker.id).collect::<Vec<_>>(),
            &[Order::Chop(tree)],
        );
    }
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

fn resume_construction(observation: &Observation<'_>, issuer: &mut CommandIssuer) {
    for site in observation
        .buildings()
        .filter(|it| !it.is_finished && observation.foes_near(it.at, 12).next().is_none())
    {
        let order = Order::Construct(site.id);
        if observation.workers().all(|worker| worker.order != Some(order))
            && let Some(worker) =
                free_worker(observation, issuer, site.at, |unit| mentions(&unit.builds, site.kind))
        {
            issuer.order(&[worker.id], &[order]);
        }
    }
}

/// A tree at the edge of its wood, near a building that takes lumber.
fn tree_for(observation: &Observation<'_>, intel: &MapIntel, worker: Pos) -> Option<Cell> {
    let is_foothold = |cell: Cell| match observation.map.tile(cell.x, cell.y) {
        Tile::Tree => !observation.view.is_tree(cell),
        _ => intel.ground.connected(1, intel.home, cell.centre()),
    };
    let can_fell = |cell: Cell| {
        observation.view.is_tree(cell)
            && Rect::around(cell, 3).cells().skip(1).step_by(2).any(is_foothold)
    };
    let depots = observation
        .buildings()
        .filter(|it| it.is_finished && observation.unit(it).takes_deliveries_of(Resource::Lumber));
    let trees = depots.take(8).filter_map(|depot| {
        let (centre, at) = (Cell::of(depot.at), depot.at);
        let ring = |radius: i32| {
            Rect::around(centre, 2 * radius + 1).border().filter(|&cell| can_fell(cell))
        };
        let tree = (2..TREE_REACH)
            .find_map(|radius| ring(radius).min_by_key(|cell| cell.centre().distance(worker)))?;
        Some((at.distance(tree.centre()) * 8 + at.distance(worker), tree))
    });
    trees.min().map(|(_, tree)| tree)
}
