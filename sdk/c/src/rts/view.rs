//! The map and whatever else the viewer sees on it, apart from units.

use std::ffi::c_char;

use tercio::Runner;
use tercio::nav::Cell;
use tercio::replay::Playback;
use tercio::rts::{Tile, TimeOfDay, View};

use super::TercioRts;
use super::ids::{TercioUnitId, owner_to};
use super::refusal::TercioRefusal;
use super::rules::unit_type;
use crate::boundary::handle::lock;
use crate::boundary::{Out, OutArray, OutRecord, TercioBool, TercioSeatId, fill, records, seat_to};
use crate::math::{TercioFx, TercioVec};
use crate::status::{TercioStatus, guard};

/// Where a match has got to, and on which map.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioRtsInfo {
    /// Its sizeof.
    pub size: u32,
    /// The ticks that the game has run.
    pub ticks: u32,
    /// The turns that have run.
    pub turns: u64,
    /// The turns that a replay has, or 0.
    pub replay_turns: u64,
    /// The map's name. It is untrusted text.
    pub map_name: *const c_char,
    /// The map's columns.
    pub width: u32,
    /// The map's rows.
    pub height: u32,
    /// Whose view is read, or `TERCIO_NO_SEAT` for the one without fog.
    pub viewer: TercioSeatId,
    /// Whether it is night.
    pub is_night: TercioBool,
}

/// The terrain of a cell.
#[repr(u8)]
pub enum TercioTile {
    /// Open land.
    TERCIO_TILE_GROUND = 0,
    /// Water that units wade through.
    TERCIO_TILE_SHALLOWS = 1,
    /// Water that blocks walking but not sight.
    TERCIO_TILE_WATER = 2,
    /// A tree that still stands.
    TERCIO_TILE_TREE = 3,
    /// Rock.
    TERCIO_TILE_CLIFF = 4,
    /// A slope, on which walkers go from one level to another.
    TERCIO_TILE_RAMP = 5,
    /// The edge of a level, which blocks walking but not sight.
    TERCIO_TILE_LEDGE = 6,
}

const _: () = {
    use TercioTile::*;
    assert!(TERCIO_TILE_GROUND as u8 == Tile::Ground as u8);
    assert!(TERCIO_TILE_SHALLOWS as u8 == Tile::Shallows as u8);
    assert!(TERCIO_TILE_WATER as u8 == Tile::Water as u8);
    assert!(TERCIO_TILE_TREE as u8 == Tile::Tree as u8);
    assert!(TERCIO_TILE_CLIFF as u8 == Tile::Cliff as u8);
    assert!(TERCIO_TILE_RAMP as u8 == Tile::Ramp as u8);
    assert!(TERCIO_TILE_LEDGE as u8 == Tile::Ledge as u8);
};

/// What the viewer knows of a cell.
#[repr(u8)]
#[expect(dead_code, reason = "it names the numbers of `View::read_fog` for the header")]
pub enum TercioFog {
    /// It has never been in sight.
    TERCIO_FOG_UNEXPLORED = 0,
    /// It has been in sight.
    TERCIO_FOG_EXPLORED = 1,
    /// It is in sight.
    TERCIO_FOG_VISIBLE = 2,
}

/// A building that was seen and is now out of sight. It may be gone.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioRemembered {
    /// Its sizeof.
    pub size: u32,
    /// What names it in an order.
    pub id: TercioUnitId,
    /// Its type.
    pub r#type: u32,
    /// Whose it was.
    pub owner: TercioSeatId,
    /// Its centre.
    pub position: TercioVec,
}

/// A projectile in flight.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioProjectile {
    /// Its sizeof.
    pub size: u32,
    /// The type of the unit that fired it.
    pub r#type: u32,
    /// Whose that unit is.
    pub owner: TercioSeatId,
    /// Where it is.
    pub position: TercioVec,
    /// Where it was a tick ago.
    pub previous_position: TercioVec,
    /// How much of its flight is behind it, from 0 to 1.
    pub progress: TercioFx,
    /// Which of that type's weapons fired it, from 0.
    pub weapon: u32,
}

/// An item that lies on the ground.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioItem {
    /// Its sizeof.
    pub size: u32,
    /// What names it in an order.
    pub id: u32,
    /// Its type.
    pub r#type: u32,
    /// Where it lies.
    pub position: TercioVec,
}

/// What a unit has left behind, for an ability to use.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioCorpse {
    /// Its sizeof.
    pub size: u32,
    /// The id that the unit had.
    pub id: TercioUnitId,
    /// Its type.
    pub r#type: u32,
    /// Whose it was.
    pub owner: TercioSeatId,
    /// Where it lies.
    pub position: TercioVec,
}

records!(TercioRtsInfo, TercioRemembered, TercioProjectile, TercioItem, TercioCorpse);

/// Reads where the match has got to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_info(
    rts: *const TercioRts,
    out: *mut TercioRtsInfo,
) -> TercioStatus {
    guard(|| {
        let (out, mut rts) = (OutRecord::new(out)?, lock(rts)?);
        rts.read(|session, view, texts| {
            out.put(TercioRtsInfo {
                size: 0,
                ticks: view.tick(),
                turns: session.runner().map_or(0, Runner::turns),
                replay_turns: session.playback().map_or(0, Playback::length),
                map_name: texts.lend(view.map().name()),
                width: view.map().width().unsigned_abs(),
                height: view.map().height().unsigned_abs(),
                viewer: seat_to(view.seat()),
                is_night: (view.time_of_day() == TimeOfDay::Night).into(),
            })
        })
    })
}

unsafe fn fill_cells(
    rts: *const TercioRts,
    out: (*mut u8, usize, *mut usize),
    read: impl Fn(&View<'_>, &mut Vec<u8>),
) -> TercioStatus {
    guard(|| {
        lock(rts)?.look(|view, _| {
            let mut cells = Vec::new();
            read(&view, &mut cells);
            fill(out, cells)
        })
    })
}

/// Lists the `TercioTile` of every cell, row by row. A tree that is felled in the fog stands until
/// its cell is seen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_terrain(
    rts: *const TercioRts,
    out: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    fill_cells(rts, (out, capacity, count), |view, cells| view.read_terrain(cells))
}

/// Lists the level of every cell, row by row. The lowest is 0, and the highest 15.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_levels(
    rts: *const TercioRts,
    out: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    fill_cells(rts, (out, capacity, count), |view, cells| view.read_levels(cells))
}

/// Lists the `TercioFog` of every cell, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_fog(
    rts: *const TercioRts,
    out: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    fill_cells(rts, (out, capacity, count), |view, cells| view.read_fog(cells))
}

/// Lists the buildings that the viewer remembers. Mines are known from the start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_remembered(
    rts: *const TercioRts,
    out: *mut TercioRemembered,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        lock(rts)?.look(|view, _| {
            out.put(view.remembered().map(|building| TercioRemembered {
                size: 0,
                id: building.id.to_bits(),
                r#type: building.kind.0.into(),
                owner: owner_to(building.owner),
                position: building.position.into(),
            }))
        })
    })
}

/// Lists the projectiles in sight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_projectiles(
    rts: *const TercioRts,
    out: *mut TercioProjectile,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        lock(rts)?.look(|view, _| {
            out.put(view.projectiles().map(|shot| TercioProjectile {
                size: 0,
                r#type: shot.kind.0.into(),
                owner: owner_to(shot.owner),
                position: shot.position.into(),
                previous_position: shot.previous_position.into(),
                progress: shot.progress.to_bits(),
                weapon: shot.weapon.into(),
            }))
        })
    })
}

/// Lists the items on the ground that are in sight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_items(
    rts: *const TercioRts,
    out: *mut TercioItem,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        lock(rts)?.look(|view, _| {
            out.put(view.items().map(|item| TercioItem {
                size: 0,
                id: item.id.to_bits(),
                r#type: item.kind.0.into(),
                position: item.position.into(),
            }))
        })
    })
}

/// Lists the corpses in sight. There are none unless the rules have an ability that uses them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_corpses(
    rts: *const TercioRts,
    out: *mut TercioCorpse,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        lock(rts)?.look(|view, _| {
            out.put(view.corpses().map(|corpse| TercioCorpse {
                size: 0,
                id: corpse.unit.to_bits(),
                r#type: corpse.kind.0.into(),
                owner: owner_to(corpse.owner),
                position: corpse.position.into(),
            }))
        })
    })
}

/// Says why a building of this type cannot stand centred on the cell at `point`, as far as the viewer knows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_check_site(
    rts: *const TercioRts,
    r#type: u32,
    point: TercioVec,
    out: *mut TercioRefusal,
) -> TercioStatus {
    guard(|| {
        let out = Out::new(out, "out")?;
        lock(rts)?.look(|view, _| {
            let site = view.check_site(unit_type(view.rules(), r#type)?, Cell::of(point.pos()));
            out.put(TercioRefusal::of(site.err()))
        })
    })
}

/// Lists the corners of the route that a unit of this type would take.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_path_preview(
    rts: *const TercioRts,
    r#type: u32,
    from: TercioVec,
    to: TercioVec,
    out: *mut TercioVec,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        lock(rts)?.look(|view, _| {
            let path = view.path_preview(unit_type(view.rules(), r#type)?, from.pos(), to.pos());
            fill((out, capacity, count), path.into_iter().map(TercioVec::from))
        })
    })
}
