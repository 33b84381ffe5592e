//! Translates between the world's ids and a viewer's. A unit's id gives its slot away, and with it
//! how many units there have been; a viewer's ids count only what that viewer has seen.

use tercio_core::{EntityId, Names};

use super::entity::{Entity, Sort, Thing};
use crate::command::{Command, Order, Target, UnitSet};
use crate::event::Event;
use crate::ids::{ItemId, UnitId};

/// Names no item.
const NO_ITEM: u32 = u32::MAX;

/// One direction of the translation. What has no name on the other side becomes an id of nothing.
#[derive(Clone, Copy)]
enum Way<'a> {
    Out(&'a dyn Names),
    In(&'a dyn Names),
}

impl Way<'_> {
    /// Translates the number of a thing whose key is `base` plus that number.
    fn number(self, base: u64, number: u32) -> Option<u32> {
        match self {
            Self::Out(names) => names.id(base + u64::from(number)).map(EntityId::to_bits),
            Self::In(names) => {
                u32::try_from(names.key(EntityId::from_bits(number))?.checked_sub(base)?).ok()
            }
        }
    }

    fn unit(self, id: &mut UnitId) {
        *id = self.number(0, id.to_bits()).map_or(UnitId::NONE, UnitId::from_bits);
    }

    fn optional(self, id: &mut Option<UnitId>) {
        id.iter_mut().for_each(|id| self.unit(id));
        *id = id.and_then(UnitId::some);
    }

    fn target(self, target: &mut Target) {
        if let Target::Unit(id) = target {
            self.unit(id);
        }
    }

    fn order(self, order: &mut Order) {
        match order {
            Order::Attack(id) | Order::Follow(id) | Order::Mine(id) | Order::Construct(id) => {
                self.unit(id)
            }
            Order::Cast(_, target) | Order::UseItem(_, target) => self.target(target),
            Order::PickUp(ItemId(id)) => {
                *id = self.number(Sort::Item.key(0_u8), *id).unwrap_or(NO_ITEM)
            }
            Order::Stop
            | Order::Hold
            | Order::Move(_)
            | Order::AttackMove(_)
            | Order::Patrol(_)
            | Order::Chop(_)
            | Order::Deliver
            | Order::Build(..)
            | Order::Drop(..) => {}
        }
    }
}

pub(super) fn in_entity(entity: &mut Entity, names: &dyn Names) {
    let (Thing::Unit(unit), way) = (&mut entity.0, Way::Out(names)) else { return };
    if let Some(will) = &mut unit.will {
        way.optional(&mut will.foe);
        will.orders.iter_mut().for_each(|order| way.order(order));
    }
    unit.building.iter_mut().for_each(|works| way.target(&mut works.rally));
}

pub(super) fn in_event(event: &mut Event, names: &dyn Names) {
    let way = Way::Out(names);
    match event {
        Event::Attacked { attacker, target, .. } | Event::Missed { attacker, target, .. } => {
            way.unit(attacker);
            way.unit(target);
        }
        Event::Hit { attacker, target, .. } => {
            way.optional(attacker);
            way.unit(target);
        }
        Event::Died { unit: id, .. }
        | Event::Placed { building: id, .. }
        | Event::Built { building: id, .. }
        | Event::Trained { unit: id, .. }
        | Event::Delivered { worker: id, .. }
        | Event::Cast { caster: id, .. }
        | Event::Levelled { hero: id, .. }
        | Event::TookItem { hero: id, .. } => way.unit(id),
        Event::Researched { .. }
        | Event::Felled { .. }
        | Event::Refused { .. }
        | Event::Defeated { .. }
        | Event::Custom { .. } => {}
    }
}

pub(super) fn in_command(command: &mut Command, names: &dyn Names) {
    let way = Way::In(names);
    match command {
        Command::Select { units, .. } => *units = resolve_set(units, names),
        Command::Order { order, .. } => way.order(order),
        Command::Train { building: id, .. }
        | Command::Research { building: id, .. }
        | Command::Cancel { building: id, .. }
        | Command::CancelConstruction { building: id }
        | Command::Learn { hero: id, .. } => way.unit(id),
        Command::Rally { building, target } => {
            way.unit(building);
            way.target(target);
        }
        Command::Buy { hero, shop, .. } => {
            way.unit(hero);
            way.unit(shop);
        }
        Command::SelectBox { .. }
        | Command::CopySelection { .. }
        | Command::Resign
        | Command::Custom(_) => {}
    }
}

/// A few bytes can claim every id, so a large set is tried against the ids that the viewer has.
fn resolve_set(set: &UnitSet, names: &dyn Names) -> UnitSet {
    const FEW: usize = 256;
    let unit = |key: u64| u32::try_from(key).ok().map(UnitId::from_bits);
    if set.iter().nth(FEW).is_none() {
        let keys = set.iter().filter_map(|id| names.key(EntityId::from_bits(id.to_bits())));
        return keys.filter_map(unit).collect();
    }
    let holds = set.membership();
    names
        .all()
        .into_iter()
        .filter(|(_, id)| holds(id.to_bits()))
        .filter_map(|(key, _)| unit(key))
        .collect()
}
