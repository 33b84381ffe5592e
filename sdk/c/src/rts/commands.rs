//! What a player can ask of the RTS.

use tercio::rts::{AbilityType, Command, ItemType, ResearchType, Rts, UnitId, UnitType};
use tercio::session::Move;
use tercio::{SeatId, Session};

use super::TercioRts;
use super::economy::resource_from;
use super::ids::{TercioUnitId, numbered};
use super::orders::{TercioOrder, target_from};
use crate::boundary::handle::lock;
use crate::boundary::{TercioBool, TercioSeatId, narrow, read, seat_from, slice};
use crate::math::TercioVec;
use crate::peer::named_seat;
use crate::status::{Result, TERCIO_ERROR_STATE, TercioStatus, bad_argument, guard};

pub(super) unsafe fn give(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    command: impl FnOnce() -> Result<Command>,
) -> TercioStatus {
    guard(|| {
        lock(rts)?.with(|session, _| {
            let next = Move::Command(command()?);
            if session.playback().is_some() {
                return Err(TERCIO_ERROR_STATE.because("a replay takes no commands"));
            }
            let named = named_seat(seat)?;
            if session.client().is_none() {
                check_skirmish_seat(session, named)?;
            }
            Ok(session.submit(named, &next)?)
        })
    })
}

fn check_skirmish_seat(session: &Session<Rts>, named: Option<SeatId>) -> Result {
    let seats = session.runner().map_or(0, |runner| runner.start().seats().len());
    match named.or(session.seat()) {
        None => Err(bad_argument("the match has no player, so `seat` must name a seat")),
        Some(seat) if seat.index() >= seats => {
            Err(bad_argument(format_args!("the match has no seat {seat}")))
        }
        Some(_) if session.is_over() => Err(TERCIO_ERROR_STATE.because("the match is over")),
        Some(_) => Ok(()),
    }
}

const fn id(unit: TercioUnitId) -> UnitId {
    UnitId::from_bits(unit)
}

/// Stores those of `units` that are the player's own as one of its selections.
///
/// Here and in the other commands, `seat` is who acts, and `TERCIO_NO_SEAT` is this player. A command
/// that breaks a rule is sent, does nothing, and leads to `TERCIO_RTS_EVENT_REFUSED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_select(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    selection: u32,
    units: *const TercioUnitId,
    count: usize,
) -> TercioStatus {
    give(rts, seat, || {
        Ok(Command::select(
            numbered(selection)?,
            slice(units, count, "units")?.iter().copied().map(id),
        ))
    })
}

/// Stores the player's units between two corners; buildings only if there is nothing else.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_select_box(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    selection: u32,
    from: TercioVec,
    to: TercioVec,
) -> TercioStatus {
    give(rts, seat, || {
        Ok(Command::SelectBox { selection: numbered(selection)?, from: from.pos(), to: to.pos() })
    })
}

/// Copies one selection to another, or adds it. This sets and recalls control groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_copy_selection(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    from: u32,
    to: u32,
    add: TercioBool,
) -> TercioStatus {
    give(rts, seat, || {
        Ok(Command::CopySelection { from: numbered(from)?, to: numbered(to)?, add: add != 0 })
    })
}

/// Gives an order to those in a selection who can follow it; with `queue`, after their other orders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_order(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    selection: u32,
    order: *const TercioOrder,
    queue: TercioBool,
) -> TercioStatus {
    give(rts, seat, || {
        let order = read(order, "order")?.understand()?;
        Ok(Command::Order { selection: numbered(selection)?, order, queue: queue != 0 })
    })
}

/// Pays for a unit and adds it to a building's queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_train(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    building: TercioUnitId,
    unit_type: u32,
) -> TercioStatus {
    give(rts, seat, || {
        Ok(Command::Train {
            building: id(building),
            unit: UnitType(narrow(unit_type, "unit_type")?),
        })
    })
}

/// Pays for research and adds it to a building's queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_research(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    building: TercioUnitId,
    research: u32,
) -> TercioStatus {
    give(rts, seat, || {
        let research = ResearchType(narrow(research, "research")?);
        Ok(Command::Research { building: id(building), research })
    })
}

/// Takes the job at `index` out of a building's queue, with a full refund.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_cancel(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    building: TercioUnitId,
    index: u32,
) -> TercioStatus {
    give(rts, seat, || {
        Ok(Command::Cancel { building: id(building), index: narrow(index, "index")? })
    })
}

/// Pulls down a building under construction, with a partial refund.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_cancel_construction(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    building: TercioUnitId,
) -> TercioStatus {
    give(rts, seat, || Ok(Command::CancelConstruction { building: id(building) }))
}

/// Sets where a building's new units go. `target` is a `TercioTargetKind`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_rally(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    building: TercioUnitId,
    target: u32,
    point: TercioVec,
    unit: TercioUnitId,
) -> TercioStatus {
    give(rts, seat, || {
        Ok(Command::Rally { building: id(building), target: target_from(target, point, unit)? })
    })
}

/// Spends one of a hero's skill points on the next rank of an ability.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_learn(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    hero: TercioUnitId,
    ability: u32,
) -> TercioStatus {
    give(rts, seat, || {
        Ok(Command::Learn { hero: id(hero), ability: AbilityType(narrow(ability, "ability")?) })
    })
}

/// Buys an item for a hero who stands near a shop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_buy(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    hero: TercioUnitId,
    shop: TercioUnitId,
    item: u32,
) -> TercioStatus {
    give(rts, seat, || {
        Ok(Command::Buy { hero: id(hero), shop: id(shop), item: ItemType(narrow(item, "item")?) })
    })
}

/// Pays for turning a building into another type, and adds that to its queue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_upgrade(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    building: TercioUnitId,
    unit_type: u32,
) -> TercioStatus {
    give(rts, seat, || {
        Ok(Command::Upgrade {
            building: id(building),
            unit: UnitType(narrow(unit_type, "unit_type")?),
        })
    })
}

/// Buys a unit at a shop near which one of the player's units stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_hire(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    shop: TercioUnitId,
    unit_type: u32,
) -> TercioStatus {
    give(rts, seat, || {
        Ok(Command::Hire { shop: id(shop), unit: UnitType(narrow(unit_type, "unit_type")?) })
    })
}

/// Sets whether those in a selection use an ability by themselves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_autocast(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    selection: u32,
    ability: u32,
    on: TercioBool,
) -> TercioStatus {
    give(rts, seat, || {
        let ability = AbilityType(narrow(ability, "ability")?);
        Ok(Command::Autocast { selection: numbered(selection)?, ability, on: on != 0 })
    })
}

/// Marks a place for the player's team.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_ping(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    point: TercioVec,
) -> TercioStatus {
    give(rts, seat, || Ok(Command::Ping { at: point.pos() }))
}

/// Gives an ally some of a resource.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_give(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    ally: TercioSeatId,
    resource: u32,
    amount: u32,
) -> TercioStatus {
    give(rts, seat, || {
        Ok(Command::Give { to: seat_from(ally)?, resource: resource_from(resource)?, amount })
    })
}

/// Lets an ally command the player's units, or stops that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_share_control(
    rts: *mut TercioRts,
    seat: TercioSeatId,
    ally: TercioSeatId,
    on: TercioBool,
) -> TercioStatus {
    give(rts, seat, || Ok(Command::ShareControl { with: seat_from(ally)?, on: on != 0 }))
}

/// Gives up the match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_resign(
    rts: *mut TercioRts,
    seat: TercioSeatId,
) -> TercioStatus {
    give(rts, seat, || Ok(Command::Resign))
}
