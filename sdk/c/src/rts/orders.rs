//! Orders, as they are given and as a unit shows them.

use TercioOrderKind::*;
use TercioTargetKind::*;
use tercio::math::Pos;
use tercio::nav::Cell;
use tercio::rts::{AbilityType, ItemId, Order, Target, UnitId, UnitType};

use super::ids::{TERCIO_NO_UNIT, TercioUnitId};
use crate::boundary::{inputs, meaning, narrow};
use crate::math::TercioVec;
use crate::status::Result;

/// What units are to do. Of a group, only the nearest able unit builds, casts or handles an item.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TercioOrderKind {
    /// Stand, but fight enemies that come near.
    TERCIO_ORDER_STOP = 1,
    /// Stand, make way for nobody, and fight only what is in range.
    TERCIO_ORDER_HOLD = 2,
    /// Go to `point`, ignoring enemies.
    TERCIO_ORDER_MOVE = 3,
    /// Go to `point`, fighting enemies on the way.
    TERCIO_ORDER_ATTACK_MOVE = 4,
    /// Attack-move to `point` and back for ever.
    TERCIO_ORDER_PATROL = 5,
    /// Attack `unit`.
    TERCIO_ORDER_ATTACK = 6,
    /// Stay near `unit`.
    TERCIO_ORDER_FOLLOW = 7,
    /// Carry loads from the mine `unit`.
    TERCIO_ORDER_MINE = 8,
    /// Carry lumber from the tree at `point`, and then from those near it.
    TERCIO_ORDER_CHOP = 9,
    /// Bring what is carried to the nearest building that accepts it.
    TERCIO_ORDER_DELIVER = 10,
    /// Put up a building of the type `which`, centred on the cell at `point`.
    TERCIO_ORDER_BUILD = 11,
    /// Go on constructing the building `unit`.
    TERCIO_ORDER_CONSTRUCT = 12,
    /// Cast the ability `which` at the `target`.
    TERCIO_ORDER_CAST = 13,
    /// Use the item in the inventory slot `which` on the `target`.
    TERCIO_ORDER_USE_ITEM = 14,
    /// Fetch the item with the id `which` from the ground.
    TERCIO_ORDER_PICK_UP = 15,
    /// Put the item in the inventory slot `which` down at `point`.
    TERCIO_ORDER_DROP = 16,
    /// Go aboard the transport, or into the building, `unit`.
    TERCIO_ORDER_BOARD = 17,
    /// Go as near to `point` as possible, and let the passengers out toward it.
    TERCIO_ORDER_UNLOAD = 18,
}

/// cbindgen:ignore
const KINDS: [TercioOrderKind; 18] = [
    TERCIO_ORDER_STOP,
    TERCIO_ORDER_HOLD,
    TERCIO_ORDER_MOVE,
    TERCIO_ORDER_ATTACK_MOVE,
    TERCIO_ORDER_PATROL,
    TERCIO_ORDER_ATTACK,
    TERCIO_ORDER_FOLLOW,
    TERCIO_ORDER_MINE,
    TERCIO_ORDER_CHOP,
    TERCIO_ORDER_DELIVER,
    TERCIO_ORDER_BUILD,
    TERCIO_ORDER_CONSTRUCT,
    TERCIO_ORDER_CAST,
    TERCIO_ORDER_USE_ITEM,
    TERCIO_ORDER_PICK_UP,
    TERCIO_ORDER_DROP,
    TERCIO_ORDER_BOARD,
    TERCIO_ORDER_UNLOAD,
];

/// What an ability, an item or a rally point is aimed at.
#[repr(u32)]
pub enum TercioTargetKind {
    /// Nothing: the caster itself, or no rally point.
    TERCIO_TARGET_NONE = 0,
    /// A place.
    TERCIO_TARGET_POINT = 1,
    /// A unit or building.
    TERCIO_TARGET_UNIT = 2,
}

/// Something for units to do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioOrder {
    /// Its sizeof.
    pub size: u32,
    /// A `TercioOrderKind`, which says which fields count.
    pub kind: u32,
    /// A place. It is rounded to an eighth of a cell.
    pub point: TercioVec,
    /// A unit or building.
    pub unit: TercioUnitId,
    /// A type, an inventory slot or an item's id.
    pub which: u32,
    /// A `TercioTargetKind`, which chooses between `point` and `unit`.
    pub target: u32,
}

inputs!(TercioOrder);

pub(super) fn target_from(kind: u32, point: TercioVec, unit: TercioUnitId) -> Result<Target> {
    let targets = [
        (TERCIO_TARGET_NONE as u32, Target::None),
        (TERCIO_TARGET_POINT as u32, Target::Point(point.pos())),
        (TERCIO_TARGET_UNIT as u32, Target::Unit(UnitId::from_bits(unit))),
    ];
    meaning(&targets, kind, "target")
}

pub(super) fn target_to(target: Target) -> (u32, TercioVec, TercioUnitId) {
    match target {
        Target::Point(point) => (TERCIO_TARGET_POINT as u32, point.into(), TERCIO_NO_UNIT),
        Target::Unit(unit) => (TERCIO_TARGET_UNIT as u32, Pos::ZERO.into(), unit.to_bits()),
        _ => (TERCIO_TARGET_NONE as u32, Pos::ZERO.into(), TERCIO_NO_UNIT),
    }
}

impl TercioOrder {
    pub(super) fn understand(self) -> Result<Order> {
        let (point, unit, which) = (self.point.pos(), UnitId::from_bits(self.unit), self.which);
        let target = || target_from(self.target, self.point, self.unit);
        Ok(match meaning(&KINDS.map(|kind| (kind as u32, kind)), self.kind, "kind")? {
            TERCIO_ORDER_STOP => Order::Stop,
            TERCIO_ORDER_HOLD => Order::Hold,
            TERCIO_ORDER_MOVE => Order::Move(point),
            TERCIO_ORDER_ATTACK_MOVE => Order::AttackMove(point),
            TERCIO_ORDER_PATROL => Order::Patrol(point),
            TERCIO_ORDER_ATTACK => Order::Attack(unit),
            TERCIO_ORDER_FOLLOW => Order::Follow(unit),
            TERCIO_ORDER_MINE => Order::Mine(unit),
            TERCIO_ORDER_CHOP => Order::Chop(Cell::of(point)),
            TERCIO_ORDER_DELIVER => Order::Deliver,
            TERCIO_ORDER_BUILD => Order::Build(UnitType(narrow(which, "which")?), Cell::of(point)),
            TERCIO_ORDER_CONSTRUCT => Order::Construct(unit),
            TERCIO_ORDER_CAST => Order::Cast(AbilityType(narrow(which, "which")?), target()?),
            TERCIO_ORDER_USE_ITEM => Order::UseItem(narrow(which, "which")?, target()?),
            TERCIO_ORDER_PICK_UP => Order::PickUp(ItemId::from_bits(which)),
            TERCIO_ORDER_DROP => Order::Drop(narrow(which, "which")?, point),
            TERCIO_ORDER_BOARD => Order::Board(unit),
            TERCIO_ORDER_UNLOAD => Order::Unload(point),
        })
    }

    pub(super) fn of(order: Order) -> Option<Self> {
        use Target::{Point, Unit};
        let (kind, which, target) = match order {
            Order::Stop => (TERCIO_ORDER_STOP, 0, Target::None),
            Order::Hold => (TERCIO_ORDER_HOLD, 0, Target::None),
            Order::Move(to) => (TERCIO_ORDER_MOVE, 0, Point(to)),
            Order::AttackMove(to) => (TERCIO_ORDER_ATTACK_MOVE, 0, Point(to)),
            Order::Patrol(to) => (TERCIO_ORDER_PATROL, 0, Point(to)),
            Order::Attack(unit) => (TERCIO_ORDER_ATTACK, 0, Unit(unit)),
            Order::Follow(unit) => (TERCIO_ORDER_FOLLOW, 0, Unit(unit)),
            Order::Mine(unit) => (TERCIO_ORDER_MINE, 0, Unit(unit)),
            Order::Chop(cell) => (TERCIO_ORDER_CHOP, 0, Point(cell.centre())),
            Order::Deliver => (TERCIO_ORDER_DELIVER, 0, Target::None),
            Order::Build(kind, cell) => (TERCIO_ORDER_BUILD, kind.0.into(), Point(cell.centre())),
            Order::Construct(unit) => (TERCIO_ORDER_CONSTRUCT, 0, Unit(unit)),
            Order::Cast(ability, target) => (TERCIO_ORDER_CAST, ability.0.into(), target),
            Order::UseItem(slot, target) => (TERCIO_ORDER_USE_ITEM, slot.into(), target),
            Order::PickUp(item) => (TERCIO_ORDER_PICK_UP, item.to_bits(), Target::None),
            Order::Drop(slot, at) => (TERCIO_ORDER_DROP, slot.into(), Point(at)),
            Order::Board(unit) => (TERCIO_ORDER_BOARD, 0, Unit(unit)),
            Order::Unload(to) => (TERCIO_ORDER_UNLOAD, 0, Point(to)),
            _ => return None,
        };
        let (target, point, unit) = target_to(target);
        Some(Self { size: 0, kind: kind as u32, point, unit, which, target })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_that_a_unit_shows_can_be_given_again() {
        for kind in KINDS {
            let (kind, point) = (kind as u32, Pos::from_ints(3, 4).into());
            let given = TercioOrder { size: 0, kind, point, unit: 5, which: 2, target: 2 };
            let order = given.understand().unwrap();
            let shown = TercioOrder::of(order).unwrap();
            assert_eq!((shown.kind, shown.understand().unwrap()), (kind, order));
        }
    }
}
