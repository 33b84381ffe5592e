//! Hires soldiers at shops that are not its own.

use tercio_rts::{Command, Order, Refusal};

use super::observation::is_near;
use super::planner::Planner;
use super::recruiting::value_for_price;
use super::roles::{is_soldier, is_worker};
use super::{Context, workers};

/// How far from home it sends a worker to do the hiring.
const ERRAND: i32 = 60;

/// With money to spare, hires the best soldier on offer, unless its own are much better value.
pub(super) fn hire(planner: &mut Planner<'_>) {
    let Context { observation, catalogue, intel, .. } = planner.context;
    let value = |kind| value_for_price(&planner.context, kind) * catalogue.weight(kind);
    let offers = observation.other_buildings.iter().flat_map(|shop| {
        observation.unit(shop).sells_units.iter().map(move |unit| (shop, unit.id()))
    });
    let wanted = offers.filter(|&(shop, kind)| {
        let is_open = match observation.view.check_hire(shop.id, kind) {
            Ok(()) => true,
            Err(Refusal::TooFar) => intel.is_within_walk(intel.home, ERRAND, shop.at),
            Err(_) => false,
        };
        is_open
            && is_soldier(planner.rules(kind))
            && planner.budget.covers(planner.rules(kind).price())
            && observation.view.check_unit(kind).is_ok()
            && observation.foes_near(shop.at, 12).next().is_none()
    });
    let Some((shop, unit)) = wanted.max_by_key(|&(_, kind)| value(kind)) else { return };
    if value(unit) <= catalogue.soldiers.iter().map(|&it| value(it)).max().unwrap_or(0) / 2 {
        return;
    }
    let is_sent = |order| matches!(order, Some(Order::Move(to)) if is_near(to, 6, shop.at));
    planner.budget.reserve(planner.rules(unit).price());
    if observation.view.check_hire(shop.id, unit).is_ok() {
        planner.issuer.give(Command::Hire { shop: shop.id, unit });
    } else if !observation.workers().any(|worker| is_sent(worker.order))
        && let Some(worker) = workers::free_worker(observation, planner.issuer, shop.at, is_worker)
    {
        planner.issuer.order(&[worker.id], &[Order::Move(shop.at)]);
    }
}
