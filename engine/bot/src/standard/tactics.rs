//! Directs soldiers within a fight.

use tercio_core::Fx;
use tercio_rts::Order;

use super::Context;
use super::issuer::CommandIssuer;
use super::observation::{KnownUnit, is_near};
use super::roles::reach;

/// Each of this many shooters is tried against each of this many enemies.
const MOST_WEIGHED: usize = 40;

/// Has shooters aim at the enemy whose death is the best return for their shots.
pub(super) fn focus_fire(context: &Context<'_>, issuer: &mut CommandIssuer) {
    let Context { observation, catalogue, .. } = *context;
    let is_free = |it: &&KnownUnit| {
        it.foe.is_some()
            && reach(observation.unit(it)) >= 4
            && matches!(it.order, None | Some(Order::AttackMove(_)))
            && !issuer.has_new_order(it.id)
            && observation.view.unit(it.id).is_some_and(|it| !it.is_winding_up())
    };
    let shooters: Vec<_> = observation.soldiers().filter(is_free).take(MOST_WEIGHED).collect();
    let Some(first) = shooters.first() else { return };
    let in_range = |foe: &KnownUnit| {
        let (at, target) = (foe.at, observation.unit(foe));
        shooters.iter().filter(move |it| {
            observation.unit(it).weapon_against(target).is_some_and(|weapon| {
                weapon.splash == Fx::ZERO && it.at.is_within(weapon.range + Fx::ONE, at)
            })
        })
    };
    let gain = |foe: &&KnownUnit| {
        let (full, strength) =
            (observation.unit(foe).health as u64, catalogue.strength_of(foe.kind));
        let left = (full * foe.health_percent as u64 / 100).max(1);
        // The square of its strength, over its health, is the damage that it deals.
        (strength.pow(2) / full.max(1)).saturating_mul(1000 * in_range(foe).count() as u64) / left
    };
    let foes = observation.foes.iter().filter(|it| is_near(it.at, 20, first.at));
    let Some(target) = foes.take(MOST_WEIGHED).max_by_key(gain) else { return };
    let turned: Vec<_> =
        in_range(target).filter(|it| it.foe != Some(target.id)).map(|it| it.id).collect();
    if turned.len() >= 2 && issuer.can_give(6) {
        issuer.order(&turned, &[Order::Attack(target.id), Order::AttackMove(target.at)]);
    }
}
