//! What the rules of one type say about its use.

use tercio_core::Fx;
use tercio_rts::{Mention, Resource, UnitRules};

pub(super) fn is_worker(unit: &UnitRules) -> bool {
    unit.gather.is_some() || (!unit.builds.is_empty() && !unit.is_building())
}

pub(super) fn is_soldier(unit: &UnitRules) -> bool {
    unit.speed > Fx::ZERO
        && !is_worker(unit)
        && (unit.attack.is_some() || !unit.abilities.is_empty())
}

pub(super) fn is_hall(unit: &UnitRules) -> bool {
    unit.takes_deliveries_of(Resource::Gold)
}

pub(super) fn price(unit: &UnitRules) -> u64 {
    u64::from(unit.gold) + u64::from(unit.lumber) + 1
}

pub(super) fn mentions<T: Copy + PartialEq>(list: &[Mention<T>], id: T) -> bool {
    list.iter().any(|mention| mention.id() == id)
}
