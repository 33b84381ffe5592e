//! What a client plays and draws.

use serde::{Deserialize, Serialize};
use tercio_core::{Pos, SeatId};

use crate::controls::Weapon;

/// Something that happened in a tick.
///
/// An event's value is its identity across a rollback. So each holds only what is needed to show
/// it: with a position in `WoundUp`, every small correction would play its sound again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Event {
    /// A fighter began a strike.
    WoundUp(SeatId),
    /// A fighter's strike came down, on someone or not.
    Struck(SeatId),
    /// A fighter's shield stopped a strike.
    Blocked(SeatId),
    /// A shot flew.
    Shot {
        /// The shooter.
        by: SeatId,
        /// The muzzle.
        from: Pos,
        /// Where it ended.
        to: Pos,
    },
    /// A fighter launched a rocket.
    Launched(SeatId),
    /// A rocket burst here.
    Burst(Pos),
    /// A fighter was hurt.
    Hit {
        /// The attacker.
        by: SeatId,
        /// The victim.
        target: SeatId,
        /// With what.
        weapon: Weapon,
        /// The health lost.
        damage: u8,
    },
    /// A fighter fell.
    Died(SeatId),
    /// A fighter came back.
    Respawned(SeatId),
}
