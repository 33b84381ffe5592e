//! The players and their resources. Gold is resource 0, lumber is 1, and the rules' own follow.

use std::ffi::c_char;

use tercio::rts::Resource;

use super::TercioRts;
use crate::boundary::handle::lock;
use crate::boundary::{OutArray, TercioBool, TercioSeatId, narrow, records, seat_from};
use crate::math::TercioFx;
use crate::status::{Result, TercioStatus, bad_argument, guard};

/// One seat's player. What only its team may know is 0 to others.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioPlayer {
    /// Its sizeof.
    pub size: u32,
    /// The team.
    pub team: u32,
    /// Gold in hand.
    pub gold: u64,
    /// Lumber in hand.
    pub lumber: u64,
    /// The supply that units use, those in queues included.
    pub supply_used: u64,
    /// The supply that they may use.
    pub supply_limit: u64,
    /// Whether the seat is occupied, and its match is not decided.
    pub is_playing: TercioBool,
    /// Whether the viewer may command its units.
    pub is_commanded: TercioBool,
    /// Whether the viewer lets it command the viewer's units.
    pub is_trusted: TercioBool,
    /// The name of its faction, or "".
    pub faction: *const c_char,
}

/// What a player has of one resource. It is 0 to other teams.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioStock {
    /// Its sizeof.
    pub size: u32,
    /// The share of each load that upkeep takes, from 0 to 1.
    pub tax: TercioFx,
    /// How much is in hand.
    pub amount: u64,
}

records!(TercioPlayer, TercioStock);

pub(super) fn resource_from(number: u32) -> Result<Resource> {
    narrow::<_, u16>(number, "resource").map(Resource::from)
}

/// Lists the players by seat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_players(
    rts: *const TercioRts,
    out: *mut TercioPlayer,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        lock(rts)?.look(|view, texts| {
            let viewer = view.seat().and_then(|seat| view.player(seat));
            out.put(view.players().map(|player| TercioPlayer {
                size: 0,
                team: player.team().into(),
                gold: player.gold(),
                lumber: player.lumber(),
                supply_used: player.supply_used(),
                supply_limit: player.supply_limit(),
                is_playing: player.is_playing().into(),
                is_commanded: view.can_command(player.seat().into()).into(),
                is_trusted: viewer.is_some_and(|it| it.shares_control_with(player.seat())).into(),
                faction: texts.lend(player.faction().unwrap_or_default()),
            }))
        })
    })
}

/// Lists what a player has of each resource: gold, lumber, and then those that the rules add.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_stocks(
    rts: *const TercioRts,
    seat: TercioSeatId,
    out: *mut TercioStock,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        lock(rts)?.look(|view, _| {
            let absent = || bad_argument(format_args!("the match has no seat {seat}"));
            let player = view.player(seat_from(seat)?).ok_or_else(absent)?;
            out.put(view.rules().resources().map(|it| TercioStock {
                size: 0,
                tax: player.tax(it).to_bits(),
                amount: player.amount(it),
            }))
        })
    })
}
