//! Sends workers to finish and to mend buildings.

use tercio_rts::{AbilityType, EffectKind, Order, Target, UnitRules};

use super::Context;
use super::issuer::CommandIssuer;
use super::observation::{KnownUnit, Observation};
use super::roles::mentions;
use super::workers::free_worker;

/// A building with less of its health than this, in percent, is repaired.
const DAMAGED: i32 = 75;
const MOST_REPAIRERS: usize = 2;

pub(super) fn assign(context: &Context<'_>, issuer: &mut CommandIssuer) {
    let observation = context.observation;
    let is_safe = |it: &&KnownUnit| observation.foes_near(it.at, 12).next().is_none();
    for site in observation.buildings().filter(|it| !it.is_finished).filter(is_safe) {
        let order = Order::Construct(site.id);
        let builds = |unit: &UnitRules| mentions(&unit.builds, site.kind);
        if observation.workers().all(|worker| worker.order != Some(order))
            && let Some(worker) = free_worker(observation, issuer, site.at, builds)
        {
            issuer.order(&[worker.id], &[order]);
        }
    }
    let targets = observation.workers().filter_map(|worker| match worker.order {
        Some(Order::Cast(_, Target::Unit(target))) => Some(target),
        _ => None,
    });
    let in_hand: Vec<_> = targets.collect();
    let is_damaged = |it: &&KnownUnit| {
        it.is_finished && it.health_percent < DAMAGED && !in_hand.contains(&it.id)
    };
    if in_hand.len() < MOST_REPAIRERS && context.main_stock() >= 50 {
        let mut damaged = observation.buildings().filter(is_damaged).filter(is_safe);
        damaged.any(|building| repair(observation, building, issuer).is_some());
    }
}

fn repair(
    observation: &Observation<'_>,
    building: &KnownUnit,
    issuer: &mut CommandIssuer,
) -> Option<()> {
    let heals = |&ability: &AbilityType| {
        let mut effects =
            observation.rules.ability(ability).ranks.iter().flat_map(|it| &it.effects);
        effects.any(|effect| effect.kind == EffectKind::Heal)
    };
    let cure = |unit: &UnitRules| unit.abilities.iter().map(|it| it.id()).find(heals);
    let worker = free_worker(observation, issuer, building.at, |unit| cure(unit).is_some())?;
    let order = Order::Cast(cure(observation.unit(worker))?, Target::Unit(building.id));
    observation.view.unit(worker.id)?.check_cast(order).ok()?;
    issuer.order(&[worker.id], &[order]).then_some(())
}
