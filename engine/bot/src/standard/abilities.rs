//! Casts abilities and uses items. The engine advises on most casts. Those that move or change the
//! caster itself depend on what the player intends, so they are judged here.

use tercio_rts::{
    AbilityType, Aim, Command, Effect, EffectKind, Order, Target, UnitType, UnitView,
};

use super::issuer::CommandIssuer;
use super::observation::{KnownUnit, is_near};
use super::roles::{is_soldier, is_worker, own_form, reach};
use super::valuation::is_support;
use super::{Context, gates};

/// Advice looks through all units, so it is asked for only this often in one decision.
const MOST_CASTS_WEIGHED: usize = 48;
/// A caster with less of its health than this, in percent, teleports out of a fight.
const ESCAPE_HEALTH: i32 = 30;

pub(super) fn use_all(context: &Context<'_>, issuer: &mut CommandIssuer) {
    let observation = context.observation;
    let is_free = |it: &&KnownUnit| {
        let rules = observation.unit(it);
        (!rules.abilities.is_empty() || rules.hero.is_some())
            && (it.is_finished && it.carrier.is_none() && !is_worker(rules))
            && !matches!(it.order, Some(Order::Cast(..) | Order::UseItem(..) | Order::PickUp(_)))
    };
    let mut allowance = MOST_CASTS_WEIGHED;
    for caster in observation.own.iter().filter(is_free) {
        // The army keeps two commands for itself.
        if allowance == 0 || !issuer.can_give(5) {
            return;
        }
        let Some(unit) = observation.view.unit(caster.id) else { continue };
        let switch = unit.abilities().find(|it| it.rank > 0 && it.autocast == Some(false));
        if let Some(off) = switch.filter(|it| own_form(observation.rules, it.ability).is_none()) {
            issuer.give_to(&[caster.id], |selection| Command::Autocast {
                selection,
                ability: off.ability,
                on: true,
            });
            continue;
        }
        let ready = ready_casts(context, &unit);
        allowance = allowance.saturating_sub(ready.len());
        if let Some(order) = ready.into_iter().find_map(|it| aim(context, caster, &unit, it)) {
            let resumed = caster.order.filter(|order| matches!(order, Order::AttackMove(_)));
            issuer.order(&[caster.id], &[order].into_iter().chain(resumed).collect::<Vec<_>>());
        }
    }
}

/// An ability of the unit's own, or that of the item in a slot.
#[derive(Clone, Copy)]
struct Cast {
    ability: AbilityType,
    slot: Option<u8>,
}

impl Cast {
    fn at(self, target: Target) -> Order {
        self.slot.map_or(Order::Cast(self.ability, target), |slot| Order::UseItem(slot, target))
    }
}

fn ready_casts(context: &Context<'_>, unit: &UnitView<'_>) -> Vec<Cast> {
    let rules = context.observation.rules;
    let own = unit.abilities().filter(|it| it.obstacle.is_none() && it.autocast != Some(true));
    let mut casts: Vec<_> = own.map(|it| Cast { ability: it.ability, slot: None }).collect();
    if let Some(hero) = unit.hero() {
        casts.extend(hero.items().iter().zip(0..).filter_map(|(&item, slot)| {
            Some(Cast { ability: rules.item(item?).ability.as_ref()?.id(), slot: Some(slot) })
        }));
    }
    casts.retain(|it| rules.ability(it.ability).target != Aim::Passive);
    casts
}

fn aim(
    context: &Context<'_>,
    caster: &KnownUnit,
    unit: &UnitView<'_>,
    cast: Cast,
) -> Option<Order> {
    let is_allowed = |order: &Order| unit.check_cast(*order).is_ok();
    if let Some(form) = own_form(context.observation.rules, cast.ability) {
        return wants_form(context, caster, form).then(|| cast.at(Target::None)).filter(is_allowed);
    }
    let teleports = effects(context, cast.ability).any(|it| it.kind == EffectKind::Teleport);
    let escape = teleports.then(|| escape(context, caster, cast.ability)).flatten();
    escape.map(|it| cast.at(it)).filter(is_allowed).or_else(|| {
        let is_fleeing = matches!(caster.order, Some(Order::Move(_)));
        unit.advise_cast(cast.at(Target::None)).filter(|_| !is_fleeing)
    })
}

fn effects<'a>(context: &Context<'a>, ability: AbilityType) -> impl Iterator<Item = &'a Effect> {
    context.observation.rules.ability(ability).ranks.iter().take(1).flat_map(|rank| &rank.effects)
}

/// With enemies near it takes the stronger form, and otherwise one that can march, or cast.
fn wants_form(context: &Context<'_>, caster: &KnownUnit, form: UnitType) -> bool {
    let Context { observation, catalogue, .. } = *context;
    let (old, new) = (observation.unit(caster), observation.rules.unit(form));
    let range = reach(old).max(reach(new)).max(8) + 2;
    if old.is_building() && new.is_building() && old.passable != new.passable {
        gates::should_be_shut(context, caster.at) == old.passable
    } else if observation.foes_near(caster.at, range).next().is_some() {
        catalogue.strength_of(form) > catalogue.strength_of(caster.kind)
    } else {
        let casts = |unit| is_support(observation.rules, unit);
        is_soldier(new) && (!is_soldier(old) || casts(new) && !casts(old))
    }
}

/// Where a teleport should take a caster that is about to die.
fn escape(context: &Context<'_>, caster: &KnownUnit, ability: AbilityType) -> Option<Target> {
    let Context { observation, intel, .. } = *context;
    let rules = observation.rules.ability(ability);
    observation.foes_near(caster.at, 8).next().filter(|_| caster.health_percent < ESCAPE_HEALTH)?;
    let range = rules.ranks.first()?.range;
    if rules.target == Aim::Point {
        return Some(Target::Point(caster.at.towards(intel.home, range)));
    }
    let mut havens = observation.halls().filter(|it| !is_near(it.at, 30, caster.at));
    havens.find(|it| it.at.is_within(range, caster.at)).map(|it| Target::Unit(it.id))
}
