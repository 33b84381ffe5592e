//! The types that a match's rules define.

use std::ffi::c_char;

use TercioAim::*;
use TercioSort::*;
use tercio::rts::{
    AbilityType, Aim, Goods, ItemType, ResearchType, Resource, Rules, StatusType, UnitType, View,
};

use super::TercioRts;
use super::offers::TercioOffer;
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
    /// Statuses.
    TERCIO_SORT_STATUS = 5,
    /// Resources. Gold is 0 and lumber is 1.
    TERCIO_SORT_RESOURCE = 6,
}

fn sort_from(sort: u32) -> Result<TercioSort> {
    let sorts = [
        TERCIO_SORT_UNIT,
        TERCIO_SORT_RESEARCH,
        TERCIO_SORT_ABILITY,
        TERCIO_SORT_ITEM,
        TERCIO_SORT_STATUS,
        TERCIO_SORT_RESOURCE,
    ];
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
    /// A unit of any team.
    TERCIO_AIM_ANY = 5,
    /// The place of a corpse.
    TERCIO_AIM_CORPSE = 6,
}

/// The most resources that rules can have, with gold and lumber.
pub const TERCIO_RTS_MAX_RESOURCES: usize = 16;
const _: () = assert!(TERCIO_RTS_MAX_RESOURCES == Rules::MAX_RESOURCES);

/// A type of one of the sorts that rules define. What its sort lacks is 0.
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
    /// What players see it called. It is untrusted text, as the next is.
    pub title: *const c_char,
    /// What players are told of it.
    pub description: *const c_char,
    /// Its whole price, by resource. For an ability it is that of a cast of the first rank.
    pub price: [u32; TERCIO_RTS_MAX_RESOURCES],
    /// In the list of `tercio_rts_offers`, how the unit offers it.
    pub offer: TercioOffer,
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
        Aim::Any => TERCIO_AIM_ANY,
        Aim::Corpse => TERCIO_AIM_CORPSE,
        _ => TERCIO_AIM_PASSIVE,
    }
}

impl TercioType {
    pub(super) fn of(
        view: View<'_>,
        texts: &mut StringPool,
        sort: TercioSort,
        number: u16,
    ) -> Option<Self> {
        let rules = view.rules();
        let (name, title, description, details) = match sort {
            TERCIO_SORT_UNIT => {
                let it = UnitType(number);
                (
                    rules.unit_name(it)?,
                    rules.unit_title(it),
                    &*rules.unit(it).description,
                    Self::unit(view, it),
                )
            }
            TERCIO_SORT_RESEARCH => {
                let it = ResearchType(number);
                let (name, research) = (rules.research_name(it)?, rules.research(it));
                (name, rules.research_title(it), &*research.description, Self::research(view, it))
            }
            TERCIO_SORT_ABILITY => {
                let it = AbilityType(number);
                let (name, ability) = (rules.ability_name(it)?, rules.ability(it));
                let details =
                    Self { aim: aim_of(rules, it), ..Self::priced(ability.ranks[0].price()) };
                (name, rules.ability_title(it), &*ability.description, details)
            }
            TERCIO_SORT_ITEM => {
                let it = ItemType(number);
                let (name, item) = (rules.item_name(it)?, rules.item(it));
                let aim =
                    item.ability.as_ref().map(|it| aim_of(rules, it.id())).unwrap_or_default();
                (
                    name,
                    rules.item_title(it),
                    &*item.description,
                    Self { aim, ..Self::priced(item.price()) },
                )
            }
            TERCIO_SORT_STATUS => {
                let it = StatusType(number);
                (
                    rules.status_name(it)?,
                    rules.status_title(it),
                    &*rules.status(it).description,
                    Self::default(),
                )
            }
            TERCIO_SORT_RESOURCE => {
                let it = Resource::from(number);
                let description = rules.resource_rules(it).map_or("", |it| &it.description);
                (rules.resource_name(it)?, rules.resource_title(it), description, Self::default())
            }
        };
        let [name, title, description] = [name, &title, description].map(|it| texts.lend(it));
        Some(Self { sort: sort as u32, r#type: number.into(), name, title, description, ..details })
    }

    fn priced(goods: Goods) -> Self {
        let price = std::array::from_fn(|it| goods.of(Resource::from(it as u16)));
        Self { gold: price[0], lumber: price[1], price, ..Self::default() }
    }

    fn unit(view: View<'_>, kind: UnitType) -> Self {
        let unit = view.rules().unit(kind);
        Self {
            supply: unit.supply,
            seconds: unit.time.to_bits(),
            footprint: unit.footprint.into(),
            refusal: TercioRefusal::of(view.check_unit(kind).err()),
            flies: unit.flies.into(),
            ..Self::priced(unit.price())
        }
    }

    fn research(view: View<'_>, kind: ResearchType) -> Self {
        let (research, player) =
            (view.rules().research(kind), view.seat().and_then(|it| view.player(it)));
        Self {
            seconds: research.time.to_bits(),
            refusal: TercioRefusal::of(view.check_research(kind).err()),
            is_researched: player.is_some_and(|player| player.researched().contains(&kind)).into(),
            ..Self::priced(research.price())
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
                TERCIO_SORT_STATUS => view.rules().status_type(name).map(|it| it.0),
                TERCIO_SORT_RESOURCE => view.rules().resource(name).map(|it| it.index() as u16),
            };
            out.put(present(TercioType::of(view, texts, sort, present(number)?))?)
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
