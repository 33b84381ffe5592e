//! Takes workers into garrisons while enemies are near, and lets them out afterwards.

use tercio_rts::Order;

use super::Context;
use super::issuer::CommandIssuer;
use super::observation::{KnownUnit, is_near};
use super::roles::is_worker;

/// Workers hide from enemies within the first distance, in buildings within the second, and stay
/// there while enemies are within the third.
const DANGER: i32 = 9;
const RUN: i32 = 18;
const ALL_CLEAR: i32 = 16;

pub(super) fn lead(context: &Context<'_>, issuer: &mut CommandIssuer) {
    let Context { observation, catalogue, .. } = *context;
    let raiders =
        |at, cells| observation.foes_near(at, cells).filter(|it| !is_worker(observation.unit(it)));
    let is_in_danger = |worker: &&KnownUnit| {
        let guards = observation.soldiers().filter(|it| is_near(it.at, ALL_CLEAR, worker.at));
        raiders(worker.at, DANGER).next().is_some()
            && catalogue.strength(raiders(worker.at, ALL_CLEAR)) > catalogue.strength(guards)
    };
    for building in observation.buildings().filter(|it| it.is_finished) {
        let Some(hold) = &observation.unit(building).transport else { continue };
        let inside = observation.passengers(building).count();
        if raiders(building.at, RUN + DANGER).next().is_none() && inside == 0 {
            continue;
        }
        let board = Order::Board(building.id);
        let coming = observation.workers().filter(|it| it.order == Some(board)).count();
        let can_come = |worker: &&KnownUnit| {
            is_near(worker.at, RUN, building.at)
                && !matches!(worker.order, Some(Order::Board(_) | Order::Move(_)))
                && !issuer.has_new_order(worker.id)
                && observation.can_board(worker, building)
        };
        let room = usize::from(hold.capacity).saturating_sub(inside + coming);
        let called = observation.workers().filter(can_come).filter(is_in_danger).take(room);
        let called: Vec<_> = called.map(|it| it.id).collect();
        if !called.is_empty() {
            issuer.order(&called, &[board]);
        } else if inside > 0 && raiders(building.at, ALL_CLEAR).next().is_none() {
            issuer.order(&[building.id], &[Order::Unload(building.at)]);
        }
    }
}
