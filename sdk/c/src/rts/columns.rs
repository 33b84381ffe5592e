//! All units in sight at once, as arrays.

use super::TercioRts;
use super::ids::TercioUnitId;
use crate::boundary::handle::lock;
use crate::boundary::{OutRecord, records};
use crate::status::{TercioStatus, guard};

/// The units and buildings in sight, in arrays of `count` rows. The arrays belong to the match, and
/// are valid until its columns are read again or it is freed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioUnitColumns {
    /// Its sizeof.
    pub size: u32,
    /// The rows.
    pub count: usize,
    /// What names each in a command.
    pub ids: *const TercioUnitId,
    /// Their types.
    pub types: *const u16,
    /// Each owner's seat, or -1 for nobody and -2 for the creeps.
    pub owners: *const i32,
    /// Where to draw each centre in this frame, as x and y in cells: two numbers a row.
    pub positions: *const f32,
    /// The ways that they face, in radians from the x axis towards the y axis.
    pub facings: *const f32,
    /// Health now.
    pub health: *const i32,
    /// Health when unhurt.
    pub max_health: *const i32,
    /// Sums of `TercioUnitFlag`s.
    pub flags: *const u32,
    /// The length of `appeared`.
    pub appeared_count: usize,
    /// The rows that the last reading lacked.
    pub appeared: *const usize,
    /// The length of `vanished`.
    pub vanished_count: usize,
    /// The ids that only the last reading had. Handle them before `appeared`.
    pub vanished: *const TercioUnitId,
}

records!(TercioUnitColumns);

/// Reads all units in sight. A network match gives their places between two ticks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_columns(
    rts: *mut TercioRts,
    out: *mut TercioUnitColumns,
) -> TercioStatus {
    guard(|| {
        let (out, mut rts) = (OutRecord::new(out)?, lock(rts)?);
        let mut units = std::mem::take(&mut rts.columns);
        let read = rts.read(|session, view, _| {
            // A skirmish or a replay moves by whole turns here.
            units.read(&view, session.client().map_or(1.0, |_| session.tick_progress()));
            out.put(TercioUnitColumns {
                size: 0,
                count: units.ids.len(),
                ids: units.ids.as_ptr(),
                types: units.kinds.as_ptr(),
                owners: units.owners.as_ptr(),
                positions: units.positions.as_flattened().as_ptr(),
                facings: units.facings.as_ptr(),
                health: units.health.as_ptr(),
                max_health: units.max_health.as_ptr(),
                flags: units.flags.as_ptr(),
                appeared_count: units.appeared.len(),
                appeared: units.appeared.as_ptr(),
                vanished_count: units.vanished.len(),
                vanished: units.vanished.as_ptr(),
            })
        });
        rts.columns = units;
        read
    })
}
