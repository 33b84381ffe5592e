//! What names a unit, an item on the ground, and an owner.

use std::fmt;

use serde::{Deserialize, Serialize};
use tercio_core::SeatId;

use crate::store::Record;

const SLOT_BITS: u32 = 20;
const GENERATIONS: u16 = 1 << (32 - SLOT_BITS);

/// The most units and buildings alive at once.
pub const MAX_UNITS: usize = (1 << SLOT_BITS) - 1;
/// The most seats in an RTS match.
pub const MAX_SEATS: usize = 30;

/// The team of creeps, who are hostile to all.
pub(crate) const CREEP_TEAM: u8 = 30;
/// The team of mines and shops, which nobody attacks without an order.
pub(crate) const PASSIVE_TEAM: u8 = 31;

/// Names one unit or building. Once it dies, the id names nothing, even if its slot is used again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[repr(transparent)]
pub struct UnitId(u32);

impl UnitId {
    pub(crate) const NONE: UnitId = UnitId(u32::MAX);

    pub(crate) fn new(slot: usize, generation: u16) -> Self {
        Self(slot as u32 | u32::from(generation) << SLOT_BITS)
    }

    /// The id with these bits.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The id as a number.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// A small number that no other living unit has, for indexing a client's own arrays.
    #[inline]
    pub const fn slot(self) -> usize {
        (self.0 & ((1 << SLOT_BITS) - 1)) as usize
    }

    #[inline]
    pub(crate) fn generation(self) -> u16 {
        (self.0 >> SLOT_BITS) as u16
    }

    pub(crate) fn is_generation(generation: u16) -> bool {
        generation < GENERATIONS
    }

    pub(crate) fn generation_after(generation: u16) -> u16 {
        generation.wrapping_add(1) % GENERATIONS
    }

    pub(crate) fn some(self) -> Option<UnitId> {
        (self != Self::NONE).then_some(self)
    }
}

/// An id that names nothing.
impl Default for UnitId {
    fn default() -> Self {
        Self::NONE
    }
}

impl fmt::Debug for UnitId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "UnitId({}v{})", self.slot(), self.generation())
    }
}

impl Record for UnitId {
    const BYTES: usize = 4;
    const IS_PLAIN: bool = true;

    #[inline(always)]
    fn write(&self, out: &mut [u8]) {
        self.0.write(out);
    }
}

/// Names an item that lies on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ItemId(pub(crate) u32);

impl ItemId {
    /// The id with these bits.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The id as a number.
    pub const fn to_bits(self) -> u32 {
        self.0
    }
}

/// Whose a unit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Owner {
    /// A player's.
    Seat(SeatId),
    /// A creep: hostile to every player.
    Creeps,
    /// Nobody's, like a mine. It attacks no one, and is attacked only by order.
    Nobody,
}

impl From<SeatId> for Owner {
    fn from(seat: SeatId) -> Self {
        Self::Seat(seat)
    }
}
