//! The numbers that name units, owners and selections.

use tercio::rts::{MAX_SELECTIONS, Owner, Selection};

use crate::boundary::{TERCIO_NO_SEAT, TercioSeatId, seat_to};
use crate::status::{Result, bad_argument};

/// Names one unit or building. Once it dies, the id names nothing.
pub type TercioUnitId = u32;

/// An id that names nothing.
pub const TERCIO_NO_UNIT: TercioUnitId = 0xffff_ffff;

/// The owner of creeps, who are hostile to every player.
pub const TERCIO_CREEPS: TercioSeatId = -2;

pub(super) fn owner_to(owner: Owner) -> TercioSeatId {
    match owner {
        Owner::Seat(seat) => seat_to(seat),
        Owner::Creeps => TERCIO_CREEPS,
        _ => TERCIO_NO_SEAT,
    }
}

/// How many selections a player has. They are numbered from 0.
pub const TERCIO_RTS_MAX_SELECTIONS: u32 = 64;
const _: () = assert!(TERCIO_RTS_MAX_SELECTIONS == MAX_SELECTIONS as u32);

pub(super) fn numbered(selection: u32) -> Result<Selection> {
    let known = u8::try_from(selection).ok().filter(|&number| number < MAX_SELECTIONS);
    let limit = format_args!("a selection's number must be below {MAX_SELECTIONS}");
    known.map(Selection).ok_or_else(|| bad_argument(limit))
}
