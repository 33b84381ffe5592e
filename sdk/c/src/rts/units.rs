//! Units and buildings, as the viewer sees them.

use tercio::math::Fx;
use tercio::rts::{Job, Resource, UnitColumns, UnitId, UnitView, View};

use super::TercioRts;
use super::ids::{TERCIO_NO_UNIT, TercioUnitId, owner_to};
use super::orders::{TercioOrder, target_to};
use super::rules::TercioSort::{TERCIO_SORT_RESEARCH, TERCIO_SORT_UNIT};
use crate::boundary::handle::lock;
use crate::boundary::{OutArray, OutRecord, TercioBool, TercioSeatId, fill, records};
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
    /// The gold that it carries, or that a mine holds.
    pub gold: u32,
    /// The lumber that it carries.
    pub lumber: u32,
    /// The way it faces.
    pub facing: TercioAngle,
}

/// What a panel shows of one unit. Its foe, job and rally point are empty to other teams.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioUnitDetail {
    /// Its sizeof.
    pub size: u32,
    /// Its armour, with every change applied, as for the next six.
    pub armour: TercioFx,
    /// The least damage of a hit.
    pub min_damage: i32,
    /// The most damage of a hit.
    pub max_damage: i32,
    /// Ticks between blows.
    pub cooldown_ticks: u32,
    /// Cells of range.
    pub range: TercioFx,
    /// Cells a tick.
    pub pace: TercioFx,
    /// Whole cells of sight.
    pub sight: u32,
    /// Whom it is fighting, or `TERCIO_NO_UNIT`.
    pub foe: TercioUnitId,
    /// How far along a building's job in hand is, from 0 to 1.
    pub job_progress: TercioFx,
    /// A `TercioTargetKind`: where a building's new units go.
    pub rally: u32,
    /// That place.
    pub rally_point: TercioVec,
    /// That unit.
    pub rally_unit: TercioUnitId,
    /// A hero's level, from 1. Others have 0.
    pub level: u32,
    /// All that a hero has earned.
    pub experience: u32,
    /// Ranks that a hero has yet to learn.
    pub skill_points: u32,
}

/// One of a unit's abilities.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioAbility {
    /// Its sizeof.
    pub size: u32,
    /// Which.
    pub r#type: u32,
    /// From 1; 0 if a hero has not learnt it.
    pub rank: u32,
    /// Ticks until it has cooled down.
    pub cooldown_ticks: u32,
    /// Whether a hero can learn its next rank now.
    pub can_learn: TercioBool,
}

/// Something in a building's queue.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioJob {
    /// Its sizeof.
    pub size: u32,
    /// `TERCIO_SORT_UNIT` or `TERCIO_SORT_RESEARCH`.
    pub sort: u32,
    /// Its type.
    pub r#type: u32,
}

records!(TercioUnit, TercioUnitDetail, TercioAbility, TercioJob);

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

impl TercioUnitDetail {
    fn of(unit: UnitView<'_>) -> Self {
        let (stats, hero) = (unit.stats(), unit.hero());
        let (rally, rally_point, rally_unit) = target_to(unit.rally());
        Self {
            size: 0,
            armour: stats.armour.to_bits(),
            min_damage: stats.damage[0],
            max_damage: stats.damage[1],
            cooldown_ticks: stats.cooldown,
            range: stats.range.to_bits(),
            pace: stats.pace.to_bits(),
            sight: stats.sight.into(),
            foe: unit.foe().map_or(TERCIO_NO_UNIT, UnitId::to_bits),
            job_progress: unit.job_progress().unwrap_or(Fx::ZERO).to_bits(),
            rally,
            rally_point,
            rally_unit,
            level: hero.map_or(0, |hero| hero.level.into()),
            experience: hero.map_or(0, |hero| hero.experience),
            skill_points: hero.map_or(0, |hero| hero.skill_points.into()),
        }
    }
}

unsafe fn look_at(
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
/// it is alive and in sight.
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

/// Reads what a panel shows of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit_detail(
    rts: *const TercioRts,
    unit: TercioUnitId,
    out: *mut TercioUnitDetail,
) -> TercioStatus {
    guard(|| {
        let out = OutRecord::new(out)?;
        look_at(rts, unit, |_, unit| out.put(TercioUnitDetail::of(unit)))
    })
}

/// Lists its present order, then those that wait. Other teams see none, here and in the next two.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit_orders(
    rts: *const TercioRts,
    unit: TercioUnitId,
    out: *mut TercioOrder,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        look_at(rts, unit, |_, unit| out.put(unit.orders().filter_map(TercioOrder::of)))
    })
}

/// Lists its abilities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit_abilities(
    rts: *const TercioRts,
    unit: TercioUnitId,
    out: *mut TercioAbility,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        look_at(rts, unit, |_, unit| {
            out.put(unit.abilities().map(|ability| TercioAbility {
                size: 0,
                r#type: ability.ability.0.into(),
                rank: ability.rank.into(),
                cooldown_ticks: ability.cooldown,
                can_learn: ability.can_learn.into(),
            }))
        })
    })
}

/// Lists a building's queue, the job in hand first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit_jobs(
    rts: *const TercioRts,
    unit: TercioUnitId,
    out: *mut TercioJob,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    let describe = |job: &Job| {
        let (sort, number) = match *job {
            Job::Train(unit) => (TERCIO_SORT_UNIT, unit.0),
            Job::Research(research) => (TERCIO_SORT_RESEARCH, research.0),
            _ => return None,
        };
        Some(TercioJob { size: 0, sort: sort as u32, r#type: number.into() })
    };
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        look_at(rts, unit, |_, unit| out.put(unit.jobs().iter().filter_map(describe)))
    })
}

/// Lists the types of the abilities whose modifiers and auras act on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit_buffs(
    rts: *const TercioRts,
    unit: TercioUnitId,
    out: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        look_at(rts, unit, |_, unit| {
            fill((out, capacity, count), unit.buffs().map(|it| it.0.into()))
        })
    })
}

/// Lists the type of the item in each slot of a hero's inventory, or -1 for an empty slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit_items(
    rts: *const TercioRts,
    unit: TercioUnitId,
    out: *mut i32,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        look_at(rts, unit, |_, unit| {
            let slots = unit.hero().into_iter().flat_map(|hero| hero.items().to_vec());
            fill((out, capacity, count), slots.map(|item| item.map_or(-1, |it| it.0.into())))
        })
    })
}
