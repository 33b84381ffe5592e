//! Which units a click, a box or a stored selection stands for.

use tercio::math::Fx;
use tercio::rts::UnitId;

use super::TercioRts;
use super::ids::{TercioUnitId, numbered};
use super::units::TercioUnit;
use crate::boundary::handle::lock;
use crate::boundary::{OutRecord, fill};
use crate::math::{TercioFx, TercioVec};
use crate::status::{TercioStatus, guard, present};

/// Reads what a click at `point` picks: of those within `slack` of it, a unit before a building, then
/// the nearest. Gives `TERCIO_NONE` if nothing is there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_pick(
    rts: *const TercioRts,
    point: TercioVec,
    slack: TercioFx,
    out: *mut TercioUnit,
) -> TercioStatus {
    guard(|| {
        let out = OutRecord::new(out)?;
        lock(rts)?.look(|view, _| {
            out.put(TercioUnit::of(view, present(view.pick(point.pos(), Fx::from_bits(slack)))?))
        })
    })
}

/// Lists what `tercio_rts_select_box` would select now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_pick_box(
    rts: *const TercioRts,
    from: TercioVec,
    to: TercioVec,
    out: *mut TercioUnitId,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        lock(rts)?.look(|view, _| {
            let picked = view.pick_box(from.pos(), to.pos());
            fill((out, capacity, count), picked.into_iter().map(UnitId::to_bits))
        })
    })
}

/// Lists the living units in one of the viewer's selections.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_selection(
    rts: *const TercioRts,
    selection: u32,
    out: *mut TercioUnitId,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        lock(rts)?.look(|view, _| {
            let selected = view.selection(numbered(selection)?);
            fill((out, capacity, count), selected.map(|unit| unit.id().to_bits()))
        })
    })
}
