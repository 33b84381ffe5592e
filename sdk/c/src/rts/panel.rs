//! What a panel shows of one unit.

use tercio::math::Fx;
use tercio::rts::{Job, UnitId, UnitView, View};

use super::TercioRts;
use super::ids::{TERCIO_NO_UNIT, TercioUnitId};
use super::orders::{TercioOrder, target_to};
use super::refusal::TercioRefusal;
use super::rules::TercioSort::{TERCIO_SORT_RESEARCH, TERCIO_SORT_UNIT};
use super::units::look_at;
use crate::boundary::{OutArray, OutRecord, TercioBool, fill, records};
use crate::math::{TercioFx, TercioVec};
use crate::status::{TercioStatus, guard};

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
    /// The cells within which a target is too near to be attacked.
    pub min_range: TercioFx,
    /// Whole cells within which it detects invisible units.
    pub detection: u32,
    /// The ability that it is casting or channelling, or -1.
    pub casting: i32,
    /// The ticks until a summoned unit vanishes, or 0.
    pub ticks_left: u32,
    /// What it is aboard, or `TERCIO_NO_UNIT`.
    pub carrier: TercioUnitId,
    /// How much it carries of a resource other than gold and lumber.
    pub other_load: u32,
    /// That resource, or 0 if it carries none.
    pub other_resource: u32,
    /// Whether it channels the ability in `casting`, and is past the cast time.
    pub is_channelling: TercioBool,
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
    /// Whether the player can let the unit use it by itself.
    pub has_autocast: TercioBool,
    /// Whether that is on.
    pub autocast: TercioBool,
    /// Why it cannot be used now, whatever the target.
    pub refusal: TercioRefusal,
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
    /// Whether the building itself becomes that type.
    pub is_upgrade: TercioBool,
}

records!(TercioUnitDetail, TercioAbility, TercioJob);

impl TercioUnitDetail {
    fn of(view: View<'_>, unit: UnitView<'_>) -> Self {
        let (stats, hero) = (unit.stats(), unit.hero());
        let (rally, rally_point, rally_unit) = target_to(unit.rally());
        let other = view.rules().resources().skip(2).find(|&it| unit.carried(it) > 0);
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
            min_range: stats.min_range.to_bits(),
            detection: stats.detection.into(),
            casting: unit.casting().map_or(-1, |it| it.0.into()),
            ticks_left: unit.time_left().unwrap_or(0),
            carrier: unit.carrier().map_or(TERCIO_NO_UNIT, UnitId::to_bits),
            other_load: other.map_or(0, |it| unit.carried(it)),
            other_resource: other.map_or(0, |it| it.index() as u32),
            is_channelling: unit.is_channelling().into(),
        }
    }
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
        look_at(rts, unit, |view, unit| out.put(TercioUnitDetail::of(view, unit)))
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
                has_autocast: ability.autocast.is_some().into(),
                autocast: (ability.autocast == Some(true)).into(),
                refusal: TercioRefusal::of(ability.obstacle),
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
            Job::Train(unit) | Job::Upgrade(unit) => (TERCIO_SORT_UNIT, unit.0),
            Job::Research(research) => (TERCIO_SORT_RESEARCH, research.0),
            _ => return None,
        };
        let is_upgrade = matches!(job, Job::Upgrade(_)).into();
        Some(TercioJob { size: 0, sort: sort as u32, r#type: number.into(), is_upgrade })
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

/// Lists the uses that are left of the item in each slot, or -1 where there is no such limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit_charges(
    rts: *const TercioRts,
    unit: TercioUnitId,
    out: *mut i32,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        look_at(rts, unit, |_, unit| {
            fill(
                (out, capacity, count),
                unit.hero()
                    .into_iter()
                    .flat_map(|it| it.charges().to_vec())
                    .map(|it| it.map_or(-1, i32::from)),
            )
        })
    })
}

/// Lists the types of the statuses that act on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit_statuses(
    rts: *const TercioRts,
    unit: TercioUnitId,
    out: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        look_at(rts, unit, |_, unit| {
            fill((out, capacity, count), unit.statuses().map(|it| it.0.into()))
        })
    })
}

/// Lists those who are aboard it. Other teams see none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit_passengers(
    rts: *const TercioRts,
    unit: TercioUnitId,
    out: *mut TercioUnitId,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        look_at(rts, unit, |_, unit| {
            fill((out, capacity, count), unit.passengers().map(|it| it.id().to_bits()))
        })
    })
}
