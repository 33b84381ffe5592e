//! The seats of a match.

use std::ffi::c_char;

use TercioOccupant::*;
use tercio::{Header, Occupant, Seat, Start};

use super::TercioMatch;
use crate::boundary::handle::lock;
use crate::boundary::{
    Out, OutArray, TercioBool, TercioSeatId, code, inputs, meaning, narrow, optional_text, read,
    seat_from, text,
};
use crate::status::{Result, TERCIO_ERROR_STATE, TercioStatus, bad_argument, guard, present};

/// Who sits in a seat.
#[repr(u32)]
pub enum TercioOccupant {
    /// A peer of its own.
    TERCIO_OCCUPANT_PLAYER = 0,
    /// A computer player, whose commands another peer gives.
    TERCIO_OCCUPANT_BOT = 1,
    /// Nobody.
    TERCIO_OCCUPANT_EMPTY = 2,
}

/// cbindgen:ignore
pub(crate) const OCCUPANTS: &[(u32, Occupant)] = &[
    (TERCIO_OCCUPANT_PLAYER as u32, Occupant::Player),
    (TERCIO_OCCUPANT_BOT as u32, Occupant::Bot),
    (TERCIO_OCCUPANT_EMPTY as u32, Occupant::Empty),
];

/// One place in a match.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioSeat {
    /// Its sizeof.
    pub size: u32,
    /// Seats with the same team are allies.
    pub team: u32,
    /// The player's name. It is untrusted text. NULL leaves it as it is.
    pub name: *const c_char,
    /// A `TercioOccupant`.
    pub occupant: u32,
    /// Whether a player has taken it. Only a peer's match tells this and the next two.
    pub is_taken: TercioBool,
    /// Whether that player is ready to start.
    pub is_ready: TercioBool,
    /// Whether that player owns the lobby.
    pub is_owner: TercioBool,
}

inputs!(TercioSeat);

impl TercioMatch {
    fn seat(&self, seat: TercioSeatId) -> Result<&Seat> {
        let seats = self.header.start().seats();
        let missing =
            || bad_argument(format_args!("there is no seat {seat} among {}", seats.len()));
        seats.get(seat_from(seat)?.index()).ok_or_else(missing)
    }

    fn change_seat(&mut self, seat: TercioSeatId, change: impl FnOnce(Seat) -> Seat) -> Result {
        if !self.turns.is_empty() {
            return Err(TERCIO_ERROR_STATE.because("a resumed match keeps its seats"));
        }
        let (changed, start) = (change(self.seat(seat)?.clone()), self.header.start().clone());
        let mut seats = start.seats().to_vec();
        seats[seat as usize] = changed;
        // The header is moved, because callers may hold pointers to its setup.
        let blank = Header::new("", Start::new(0, 1), Vec::new());
        self.header =
            std::mem::replace(&mut self.header, blank).with_start(start.with_seats(seats));
        Ok(())
    }
}

/// Lists the seats in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_match_seats(
    r#match: *const TercioMatch,
    out: *mut TercioSeat,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        let TercioMatch { header, lobby, texts, .. } = &mut *lock(r#match)?;
        let owner = lobby.as_ref().and_then(|lobby| lobby.owner());
        out.put(header.start().seats().iter().enumerate().map(|(index, seat)| {
            let place = lobby.as_ref().and_then(|lobby| lobby.seats().get(index));
            TercioSeat {
                size: 0,
                team: seat.team().into(),
                name: texts.lend(seat.name()),
                occupant: code(OCCUPANTS, seat.occupant()),
                is_taken: place.is_some_and(|place| place.identity().is_some()).into(),
                is_ready: place.is_some_and(|place| place.is_ready()).into(),
                is_owner: owner.is_some_and(|owner| owner.index() == index).into(),
            }
        }))
    })
}

/// Sets a seat's team, name and occupant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_match_set_seat(
    r#match: *mut TercioMatch,
    seat: TercioSeatId,
    value: *const TercioSeat,
) -> TercioStatus {
    guard(|| {
        let value = read(value, "value")?;
        let (name, team) = (optional_text(value.name, "name")?, narrow(value.team, "team")?);
        let occupant = meaning(OCCUPANTS, value.occupant, "occupant")?;
        lock(r#match)?.change_seat(seat, |seat| {
            name.into_iter().fold(seat, Seat::with_name).with_team(team).with_occupant(occupant)
        })
    })
}

/// Reads one of a seat's choices, such as "faction". Gives `TERCIO_NONE` if it is not set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_match_option(
    r#match: *const TercioMatch,
    seat: TercioSeatId,
    key: *const c_char,
    out: *mut *const c_char,
) -> TercioStatus {
    guard(|| {
        let (out, mut described) = (Out::new(out, "out")?, lock(r#match)?);
        let value = present(described.seat(seat)?.option(text(key, "key")?))?.to_owned();
        out.put(described.texts.lend(&value))
    })
}

/// Sets one of a seat's choices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_match_set_option(
    r#match: *mut TercioMatch,
    seat: TercioSeatId,
    key: *const c_char,
    value: *const c_char,
) -> TercioStatus {
    guard(|| {
        let (key, value) = (text(key, "key")?, text(value, "value")?);
        lock(r#match)?.change_seat(seat, |seat| seat.with_option(key, value))
    })
}
