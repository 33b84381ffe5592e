//! Units and buildings, as the viewer sees them.

use tercio::math::Fx;
use tercio::rts::{Resource, UnitColumns, UnitId, UnitView, View};

use super::TercioRts;
use super::ids::{TercioUnitId, owner_to};
use crate::boundary::handle::lock;
use crate::boundary::{OutArray, OutRecord, TercioSeatId, records};
use crate::math::{TercioAngle, TercioFx, TercioVec};
use crate::status::{Result, TercioStatus, guard, present};

/// The bits of a unit's `flags`.
#[repr(u32)]
pub enum TercioUnitFlag {
    /// It is a building, finished or not.
    TERCIO_UNIT_BUILDING = 1,
    /// It is a hero.
    TERCIO_UNIT_HERO = 2,
    /// It is of another team than the viewer, and not just nobody's.
    TERCIO_UNIT_HOSTILE = 4,
    /// It is trying to walk.
    TERCIO_UNIT_WALKING = 8,
    /// It is digging, chopping or constructing.
    TERCIO_UNIT_WORKING = 16,
    /// It has started a blow that has not yet landed or been loosed.
    TERCIO_UNIT_WINDING_UP = 32,
    /// It is stunned.
    TERCIO_UNIT_STUNNED = 64,
    /// It is of the viewer's team, and has no order and no foe.
    TERCIO_UNIT_IDLE = 128,
    /// Enemies see it only with detection.
    TERCIO_UNIT_INVISIBLE = 256,
    /// For now, nothing harms it.
    TERCIO_UNIT_INVULNERABLE = 512,
    /// It waits out a cast time, or channels.
    TERCIO_UNIT_CASTING = 1024,
}

const _: () = {
    use TercioUnitFlag::*;
    assert!(TERCIO_UNIT_BUILDING as u32 == UnitColumns::BUILDING);
    assert!(TERCIO_UNIT_HERO as u32 == UnitColumns::HERO);
    assert!(TERCIO_UNIT_HOSTILE as u32 == UnitColumns::HOSTILE);
    assert!(TERCIO_UNIT_WALKING as u32 == UnitColumns::WALKING);
    assert!(TERCIO_UNIT_WORKING as u32 == UnitColumns::WORKING);
    assert!(TERCIO_UNIT_WINDING_UP as u32 == UnitColumns::WINDING_UP);
    assert!(TERCIO_UNIT_STUNNED as u32 == UnitColumns::STUNNED);
    assert!(TERCIO_UNIT_IDLE as u32 == UnitColumns::IDLE);
    assert!(TERCIO_UNIT_INVISIBLE as u32 == UnitColumns::INVISIBLE);
    assert!(TERCIO_UNIT_INVULNERABLE as u32 == UnitColumns::INVULNERABLE);
    assert!(TERCIO_UNIT_CASTING as u32 == UnitColumns::CASTING);
};

/// What it takes to draw a unit or building.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioUnit {
    /// Its sizeof.
    pub size: u32,
    /// What names it in a command.
    pub id: TercioUnitId,
    /// A small number that no other living unit has, for indexing your own arrays.
    pub slot: u32,
    /// Its type.
    pub r#type: u32,
    /// A seat, `TERCIO_CREEPS` or `TERCIO_NO_SEAT`.
    pub owner: TercioSeatId,
    /// A sum of `TercioUnitFlag`s.
    pub flags: u32,
    /// Its centre.
    pub position: TercioVec,
    /// Its centre a tick ago, to draw it between ticks.
    pub previous_position: TercioVec,
    /// The radius of its body, or half the side of its footprint.
    pub radius: TercioFx,
    /// Health now.
    pub health: i32,
    /// Health when unhurt.
    pub max_health: i32,
    /// Mana now.
    pub mana: i32,
    /// Mana when full.
    pub max_mana: i32,
    /// How far a building is built, from 0 to 1. Anything else has 1.
    pub built: TercioFx,
    /// The gold that it carries, or what a mine holds.
    pub gold: u32,
    /// The lumber that it carries.
    pub lumber: u32,
    /// The way it faces.
    pub facing: TercioAngle,
}

records!(TercioUnit);

impl TercioUnit {
    pub(super) fn of(view: View<'_>, unit: UnitView<'_>) -> Self {
        Self {
            size: 0,
            id: unit.id().to_bits(),
            slot: unit.id().slot() as u32,
            r#type: unit.kind().0.into(),
            owner: owner_to(unit.owner()),
            flags: UnitColumns::flags_of(&view, &unit),
            position: unit.position().into(),
            previous_position: unit.previous_position().into(),
            radius: unit.stats().radius.to_bits(),
            health: unit.health(),
            max_health: unit.stats().health,
            mana: unit.mana(),
            max_mana: unit.stats().mana,
            built: unit.construction().unwrap_or(Fx::ONE).to_bits(),
            gold: unit.gold_left().unwrap_or(unit.carried(Resource::Gold)),
            lumber: unit.carried(Resource::Lumber),
            facing: unit.facing().to_bits(),
        }
    }
}

pub(super) unsafe fn look_at(
    rts: *const TercioRts,
    id: TercioUnitId,
    look: impl FnOnce(View<'_>, UnitView<'_>) -> Result,
) -> Result {
    lock(rts)?.look(|view, _| look(view, present(view.unit(UnitId::from_bits(id)))?))
}

/// Lists the units and buildings in sight, by slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_units(
    rts: *const TercioRts,
    out: *mut TercioUnit,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        lock(rts)?.look(|view, _| out.put(view.units().map(|unit| TercioUnit::of(view, unit))))
    })
}

/// Reads one unit or building. This and every `tercio_rts_unit_` function give `TERCIO_NONE` unless
/// it is alive, and in sight or aboard a transport of the viewer's team.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit(
    rts: *const TercioRts,
    unit: TercioUnitId,
    out: *mut TercioUnit,
) -> TercioStatus {
    guard(|| {
        let out = OutRecord::new(out)?;
        look_at(rts, unit, |view, unit| out.put(TercioUnit::of(view, unit)))
    })
}
