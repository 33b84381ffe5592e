//! Turns an order for a group into commands. Where the game would leave some of the group out, and
//! a player expects them to join in, they are told separately.

use tercio::math::Fx;
use tercio::rts::{Aim, Order, Target, UnitId, UnitView, View};

use super::outbox::Outbox;

/// An order that goes to each unit singly takes two commands for each, so it goes to this many.
const MAX_SINGLED: usize = 24;
/// How many cells short of the enemy the unarmed units of an attack stop.
const REAR: Fx = Fx::from_int(6);

pub fn order(outbox: &mut Outbox, view: &View<'_>, ids: &[UnitId], order: Order, queue: bool) {
    match order {
        Order::Attack(enemy) => attack(outbox, view, ids, enemy, queue),
        Order::Cast(ability, _) if view.rules().ability(ability).target == Aim::Caster => {
            let able = some_of(view, ids, |unit| unit.check_cast(order).is_ok());
            able.iter().for_each(|&id| outbox.order(&[id], order, queue));
            if able.is_empty() {
                outbox.order(ids, order, queue);
            }
        }
        _ => outbox.order(ids, order, queue),
    }
}

/// Each carrier lets its passengers out where it stands.
pub fn unload_here(outbox: &mut Outbox, view: &View<'_>, ids: &[UnitId], queue: bool) {
    let is_laden = |unit: &UnitView<'_>| unit.passengers().next().is_some();
    for carrier in some_of(view, ids, is_laden).into_iter().filter_map(|id| view.unit(id)) {
        outbox.order(&[carrier.id()], Order::Unload(carrier.position()), queue);
    }
}

/// Those who are to be told singly.
fn some_of(view: &View<'_>, ids: &[UnitId], test: impl Fn(&UnitView<'_>) -> bool) -> Vec<UnitId> {
    let units = ids.iter().filter_map(|&id| view.unit(id));
    units.filter(test).take(MAX_SINGLED).map(|it| it.id()).collect()
}

/// Those without a weapon cast, or go to the rear of the fight. An attack-move lets them heal on
/// the way, which following would not.
fn attack(outbox: &mut Outbox, view: &View<'_>, ids: &[UnitId], enemy: UnitId, queue: bool) {
    let units = ids.iter().filter_map(|&id| view.unit(id));
    let (armed, unarmed): (Vec<_>, Vec<_>) = units.partition(|it| it.rules().attack.is_some());
    if !armed.is_empty() {
        outbox.order(ids, Order::Attack(enemy), queue);
    }
    let (mut casters, mut rest) = (0, Vec::new());
    for unit in unarmed.iter().filter(|it| !it.is_building()) {
        match assault(view, unit, enemy).filter(|_| casters < MAX_SINGLED) {
            Some(cast) => {
                outbox.order(&[unit.id()], cast, queue);
                casters += 1;
            }
            None => rest.push(unit.id()),
        }
    }
    let remembered = || view.remembered().find(|it| it.id == enemy).map(|it| it.position);
    let place = view.unit(enemy).map(|it| it.position()).or_else(remembered);
    if let Some((place, first)) = place.zip(rest.first().and_then(|&id| view.unit(id))) {
        outbox.order(&rest, Order::AttackMove(place.towards(first.position(), REAR)), queue);
    }
}

/// What a unit with no weapon does to an enemy: the first ability that it would cast at one by itself.
fn assault(view: &View<'_>, unit: &UnitView<'_>, enemy: UnitId) -> Option<Order> {
    let automatic = unit.abilities().filter(|it| it.autocast == Some(true)).map(|it| it.ability);
    let harmful = automatic.filter(|&it| view.rules().ability(it).target == Aim::Enemy);
    harmful.map(|it| Order::Cast(it, Target::Unit(enemy))).find(|&it| unit.check_cast(it).is_ok())
}
