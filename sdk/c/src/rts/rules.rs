//! The types that a match's rules define, and what each unit offers.

use std::ffi::c_char;

use TercioAim::*;
use TercioSort::*;
use tercio::rts::{AbilityType, Aim, ItemType, ResearchType, Rules, UnitType, View};

use super::TercioRts;
use super::refusal::TercioRefusal;
use crate::boundary::handle::lock;
use crate::boundary::{Out, OutArray, OutRecord, StringPool, TercioBool, meaning, records, text};
use crate::math::TercioFx;
use crate::status::{Result, TercioStatus, bad_argument, guard, present};

/// The sorts of thing that rules define. The types of each sort are numbered from 0.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TercioSort {
    /// Units and buildings.
    TERCIO_SORT_UNIT = 1,
    /// Research.
    TERCIO_SORT_RESEARCH = 2,
    /// Abilities.
    TERCIO_SORT_ABILITY = 3,
    /// Items.
    TERCIO_SORT_ITEM = 4,
}

fn sort_from(sort: u32) -> Result<TercioSort> {
    let sorts = [TERCIO_SORT_UNIT, TERCIO_SORT_RESEARCH, TERCIO_SORT_ABILITY, TERCIO_SORT_ITEM];
    meaning(&sorts.map(|sort| (sort as u32, sort)), sort, "sort")
}

/// What an ability or an item is used on.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum TercioAim {
    /// It is never used.
    #[default]
    TERCIO_AIM_PASSIVE = 0,
    /// The caster itself.
    TERCIO_AIM_CASTER = 1,
    /// A place.
    TERCIO_AIM_POINT = 2,
    /// An enemy unit.
    TERCIO_AIM_ENEMY = 3,
    /// A unit of the caster's team.
    TERCIO_AIM_ALLY = 4,
}

/// A type of unit, research, ability or item. What its sort lacks is 0.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct TercioType {
    /// Its sizeof.
    pub size: u32,
    /// A `TercioSort`.
    pub sort: u32,
    /// Its name in the rules.
    pub name: *const c_char,
    /// Its number.
    pub r#type: u32,
    /// Its price in gold.
    pub gold: u32,
    /// Its price in lumber.
    pub lumber: u32,
    /// The supply that it uses.
    pub supply: u32,
    /// The seconds that it takes to train, build or research.
    pub seconds: TercioFx,
    /// The side of the square of cells that a building blocks.
    pub footprint: u32,
    /// What an ability or an item is used on.
    pub aim: TercioAim,
    /// Why the viewer cannot order this unit or research now.
    pub refusal: TercioRefusal,
    /// Whether the viewer has done this research.
    pub is_researched: TercioBool,
    /// Whether the unit flies.
    pub flies: TercioBool,
}

records!(TercioType);

pub(super) fn unit_type(rules: &Rules, number: u32) -> Result<UnitType> {
    let known =
        u16::try_from(number).ok().map(UnitType).filter(|&it| rules.unit_name(it).is_some());
    known.ok_or_else(|| bad_argument(format_args!("the rules have no unit type {number}")))
}

fn aim_of(rules: &Rules, ability: AbilityType) -> TercioAim {
    match rules.ability(ability).target {
        Aim::Caster => TERCIO_AIM_CASTER,
        Aim::Point => TERCIO_AIM_POINT,
        Aim::Enemy => TERCIO_AIM_ENEMY,
        Aim::Ally => TERCIO_AIM_ALLY,
        _ => TERCIO_AIM_PASSIVE,
    }
}

impl TercioType {
    fn of(view: View<'_>, texts: &mut StringPool, sort: TercioSort, number: u16) -> Option<Self> {
        let rules = view.rules();
        let (name, details) = match sort {
            TERCIO_SORT_UNIT => {
                (rules.unit_name(UnitType(number))?, Self::unit(view, UnitType(number)))
            }
            TERCIO_SORT_RESEARCH => (
                rules.research_name(ResearchType(number))?,
                Self::research(view, ResearchType(number)),
            ),
            TERCIO_SORT_ABILITY => {
                let name = rules.ability_name(AbilityType(number))?;
                (name, Self { aim: aim_of(rules, AbilityType(number)), ..Self::default() })
            }
            TERCIO_SORT_ITEM => {
                let (name, item) =
                    (rules.item_name(ItemType(number))?, rules.item(ItemType(number)));
                let aim =
                    item.ability.as_ref().map(|it| aim_of(rules, it.id())).unwrap_or_default();
                (name, Self { gold: item.gold, aim, ..Self::default() })
            }
        };
        Some(Self { sort: sort as u32, name: texts.lend(name), r#type: number.into(), ..details })
    }

    fn unit(view: View<'_>, kind: UnitType) -> Self {
        let unit = view.rules().unit(kind);
        Self {
            gold: unit.gold,
            lumber: unit.lumber,
            supply: unit.supply,
            seconds: unit.time.to_bits(),
            footprint: unit.footprint.into(),
            refusal: TercioRefusal::of(view.check_unit(kind).err()),
            flies: unit.flies.into(),
            ..Self::default()
        }
    }

    fn research(view: View<'_>, kind: ResearchType) -> Self {
        let (research, player) =
            (view.rules().research(kind), view.seat().and_then(|it| view.player(it)));
        Self {
            gold: research.gold,
            lumber: research.lumber,
            seconds: research.time.to_bits(),
            refusal: TercioRefusal::of(view.check_research(kind).err()),
            is_researched: player.is_some_and(|player| player.researched().contains(&kind)).into(),
            ..Self::default()
        }
    }
}

/// Lists the types of a `TercioSort`, by number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_types(
    rts: *const TercioRts,
    sort: u32,
    out: *mut TercioType,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let (out, sort) = (OutArray::new(out, capacity, count)?, sort_from(sort)?);
        lock(rts)?.look(|view, texts| {
            out.put((0..=u16::MAX).map_while(|number| TercioType::of(view, texts, sort, number)))
        })
    })
}

/// Finds a type of a `TercioSort` by its name, or gives `TERCIO_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_find_type(
    rts: *const TercioRts,
    sort: u32,
    name: *const c_char,
    out: *mut TercioType,
) -> TercioStatus {
    guard(|| {
        let (out, sort, name) = (OutRecord::new(out)?, sort_from(sort)?, text(name, "name")?);
        lock(rts)?.look(|view, texts| {
            let number = match sort {
                TERCIO_SORT_UNIT => view.rules().unit_type(name).map(|it| it.0),
                TERCIO_SORT_RESEARCH => view.rules().research_type(name).map(|it| it.0),
                TERCIO_SORT_ABILITY => view.rules().ability_type(name).map(|it| it.0),
                TERCIO_SORT_ITEM => view.rules().item_type(name).map(|it| it.0),
            };
            out.put(present(TercioType::of(view, texts, sort, present(number)?))?)
        })
    })
}

/// Lists what a unit of this type builds, trains, researches and sells: its command card.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_offers(
    rts: *const TercioRts,
    r#type: u32,
    out: *mut TercioType,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let out = OutArray::new(out, capacity, count)?;
        lock(rts)?.look(|view, texts| {
            let unit = view.rules().unit(unit_type(view.rules(), r#type)?);
            let offers = (unit.builds.iter().chain(&unit.trains))
                .map(|it| (TERCIO_SORT_UNIT, it.id().0))
                .chain(unit.researches.iter().map(|it| (TERCIO_SORT_RESEARCH, it.id().0)))
                .chain(unit.sells.iter().map(|it| (TERCIO_SORT_ITEM, it.id().0)));
            out.put(offers.filter_map(|(sort, number)| TercioType::of(view, texts, sort, number)))
        })
    })
}

/// Gives all the rules as JSON, under the keys of a rules file. Fractions are decimal text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_rules_json(
    rts: *const TercioRts,
    out: *mut *const c_char,
) -> TercioStatus {
    guard(|| {
        let out = Out::new(out, "out")?;
        lock(rts)?.look(|view, texts| {
            out.put(texts.lend(&serde_json::to_string(view.rules()).map_err(bad_argument)?))
        })
    })
}
