//! Translates between the world's ids and a viewer's. A unit's id gives its slot away, and with it
//! how many units there have been; a viewer's ids count only what that viewer has seen.

use tercio_core::{EntityId, Names, decode};

use super::entity::{Entity, KeySpace, Payload};
use crate::command::{Command, Order, Target, UnitSet};
use crate::event::Event;
use crate::extension::Extension;
use crate::ids::{ItemId, UnitId};

/// Names no item.
const NO_ITEM: u32 = u32::MAX;

/// One direction of the translation. What has no name on the other side becomes an id of nothing.
#[derive(Clone, Copy)]
enum Direction<'a> {
    Out(&'a dyn Names),
    In(&'a dyn Names),
}

impl Direction<'_> {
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
            Order::Attack(id)
            | Order::Follow(id)
            | Order::Mine(id)
            | Order::Construct(id)
            | Order::Board(id) => self.unit(id),
            Order::Cast(_, target) | Order::UseItem(_, target) => self.target(target),
            Order::PickUp(ItemId(id)) => {
                *id = self.number(KeySpace::Item.key(0_u8), *id).unwrap_or(NO_ITEM)
            }
            Order::Stop
            | Order::Hold
            | Order::Move(_)
            | Order::AttackMove(_)
            | Order::Patrol(_)
            | Order::Chop(_)
            | Order::Deliver
            | Order::Build(..)
            | Order::Drop(..)
            | Order::Unload(_) => {}
        }
    }
}

pub(super) fn in_entity(entity: &mut Entity, names: &dyn Names) {
    let (Payload::Unit(unit), direction) = (&mut entity.0, Direction::Out(names)) else { return };
    if let Some(control) = &mut unit.control {
        direction.optional(&mut control.foe);
        control.orders.iter_mut().for_each(|order| direction.order(order));
    }
    if let Some(status) = &mut unit.status {
        direction.optional(&mut status.carrier);
        status.passengers.iter_mut().for_each(|id| direction.unit(id));
    }
    unit.building.iter_mut().for_each(|building| direction.target(&mut building.rally));
}

pub(super) fn in_event(event: &mut Event, names: &dyn Names) {
    let direction = Direction::Out(names);
    match event {
        Event::Attacked { attacker, target, .. } | Event::Missed { attacker, target, .. } => {
            direction.unit(attacker);
            direction.unit(target);
        }
        Event::Hit { attacker, target, .. } => {
            direction.optional(attacker);
            direction.unit(target);
        }
        Event::Loaded { unit, carrier, .. } | Event::Unloaded { unit, carrier, .. } => {
            direction.unit(unit);
            direction.unit(carrier);
        }
        Event::Died { unit: id, .. }
        | Event::Healed { target: id, .. }
        | Event::Jumped { target: id, .. }
        | Event::Teleported { unit: id, .. }
        | Event::Morphed { unit: id, .. }
        | Event::ChangedOwner { unit: id, .. }
        | Event::Placed { building: id, .. }
        | Event::Built { building: id, .. }
        | Event::Trained { unit: id, .. }
        | Event::Delivered { worker: id, .. }
        | Event::Cast { caster: id, .. }
        | Event::Levelled { hero: id, .. }
        | Event::TookItem { hero: id, .. } => direction.unit(id),
        Event::Researched { .. }
        | Event::Felled { .. }
        | Event::Refused { .. }
        | Event::Defeated { .. }
        | Event::Custom { .. }
        | Event::TimeChanged { .. }
        | Event::Pinged { .. }
        | Event::Gave { .. }
        | Event::SharedControl { .. }
        | Event::Overloaded { .. } => {}
    }
}

pub(super) fn in_command<E: Extension>(command: &mut Command, names: &dyn Names) {
    let direction = Direction::In(names);
    match command {
        Command::Select { units, .. } => *units = resolve_set(units, names),
        Command::Order { order, .. } => direction.order(order),
        Command::Train { building: id, .. }
        | Command::Research { building: id, .. }
        | Command::Cancel { building: id, .. }
        | Command::CancelConstruction { building: id }
        | Command::Upgrade { building: id, .. }
        | Command::Hire { shop: id, .. }
        | Command::Learn { hero: id, .. } => direction.unit(id),
        Command::Rally { building, target } => {
            direction.unit(building);
            direction.target(target);
        }
        Command::Buy { hero, shop, .. } => {
            direction.unit(hero);
            direction.unit(shop);
        }
        Command::Custom(bytes) => {
            let unit = |mut id| {
                direction.unit(&mut id);
                id
            };
            if let Some(resolved) = decode(bytes).ok().and_then(|it| E::resolve(it, &unit)) {
                *command = resolved;
            }
        }
        Command::SelectBox { .. }
        | Command::CopySelection { .. }
        | Command::Resign
        | Command::Autocast { .. }
        | Command::Ping { .. }
        | Command::Give { .. }
        | Command::ShareControl { .. }
        | Command::Press { .. }
        | Command::Say { .. }
        | Command::Think => {}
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
