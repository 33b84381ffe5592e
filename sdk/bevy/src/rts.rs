//! The RTS's units and buildings as entities.

use std::f32::consts::TAU;

use bevy_ecs::component::Component;
use tercio::SeatId;
use tercio::math::Angle;
use tercio::rts::{Extension, Owner, Rts, UnitColumns, UnitId, UnitType};

use crate::{Mirrored, Pose};

/// A unit or building in sight. One that changes its type or its owner gets a new entity. For more
/// about it, look its `id` up in the session's view.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unit {
    /// What names it in a command.
    pub id: UnitId,
    /// Its type.
    pub kind: UnitType,
    /// Whose it is.
    pub owner: Owner,
    /// Its health.
    pub health: i32,
    /// Its full health.
    pub max_health: i32,
    /// Whether it is trying to walk.
    pub is_walking: bool,
}

impl<E: Extension> Mirrored for Rts<E> {
    type Thing = Unit;

    fn things(&self, viewer: Option<SeatId>, mut show: impl FnMut(u64, Pose, Unit)) {
        let view = viewer.map_or_else(|| self.view_all(), |seat| self.view(seat));
        view.units().for_each(|it| {
            let (id, kind, owner) = (it.id(), it.kind(), it.owner());
            let seat = if let Owner::Seat(seat) = owner { seat.0 as u8 } else { u8::MAX };
            // The slot comes first, because a view goes by slot.
            let key = (id.slot() as u64) << 44 | u64::from(id.to_bits() >> 20) << 24;
            let (health, max_health, is_walking) =
                (it.health(), it.stats().health, it.is_walking());
            let facing = Angle::from_bits((UnitColumns::facing_of(&it) * (65_536.0 / TAU)) as u16);
            show(
                key | u64::from(kind.0) << 8 | u64::from(seat),
                Pose { position: it.position(), facing },
                Unit { id, kind, owner, health, max_health, is_walking },
            );
        });
    }
}
