//! What a unit offers on its command card, and why an offer cannot be taken now.

use TercioOffer::*;
use tercio::rts::{ItemType, Job, Owner, Refusal, ResearchType, UnitId, UnitType, UnitView, View};

use super::TercioRts;
use super::ids::TercioUnitId;
use super::refusal::TercioRefusal;
use super::rules::TercioSort::{TERCIO_SORT_ITEM, TERCIO_SORT_RESEARCH, TERCIO_SORT_UNIT};
use super::rules::{TercioType, unit_type};
use super::units::look_at;
use crate::boundary::handle::lock;
use crate::boundary::{Out, OutArray, meaning, narrow};
use crate::status::{TercioStatus, guard};

/// How a unit offers something, and so which command takes the offer.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum TercioOffer {
    /// It is no offer.
    #[default]
    TERCIO_OFFER_NONE = 0,
    /// `TERCIO_ORDER_BUILD`.
    TERCIO_OFFER_BUILD = 1,
    /// `tercio_rts_train`.
    TERCIO_OFFER_TRAIN = 2,
    /// `tercio_rts_research`.
    TERCIO_OFFER_RESEARCH = 3,
    /// `tercio_rts_buy`.
    TERCIO_OFFER_BUY = 4,
    /// `tercio_rts_upgrade`.
    TERCIO_OFFER_UPGRADE = 5,
    /// `tercio_rts_hire`.
    TERCIO_OFFER_HIRE = 6,
}

/// Lists what a unit of this type builds, trains, researches, sells and upgrades into: its command card.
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
            let offers = (unit.builds.iter().map(|it| (TERCIO_OFFER_BUILD, it.id().0)))
                .chain(unit.trains.iter().map(|it| (TERCIO_OFFER_TRAIN, it.id().0)))
                .chain(unit.researches.iter().map(|it| (TERCIO_OFFER_RESEARCH, it.id().0)))
                .chain(unit.sells.iter().map(|it| (TERCIO_OFFER_BUY, it.id().0)))
                .chain(unit.upgrades.iter().map(|it| (TERCIO_OFFER_UPGRADE, it.id().0)))
                .chain(unit.sells_units.iter().map(|it| (TERCIO_OFFER_HIRE, it.id().0)));
            out.put(offers.filter_map(|(offer, number)| {
                let sort = match offer {
                    TERCIO_OFFER_RESEARCH => TERCIO_SORT_RESEARCH,
                    TERCIO_OFFER_BUY => TERCIO_SORT_ITEM,
                    _ => TERCIO_SORT_UNIT,
                };
                Some(TercioType { offer, ..TercioType::of(view, texts, sort, number)? })
            }))
        })
    })
}

/// Says why the viewer cannot take a unit's `TercioOffer` of this type now. `hero` is who would buy
/// an item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit_check_offer(
    rts: *const TercioRts,
    unit: TercioUnitId,
    offer: u32,
    r#type: u32,
    hero: TercioUnitId,
    out: *mut TercioRefusal,
) -> TercioStatus {
    let offers = [
        TERCIO_OFFER_BUILD,
        TERCIO_OFFER_TRAIN,
        TERCIO_OFFER_RESEARCH,
        TERCIO_OFFER_BUY,
        TERCIO_OFFER_UPGRADE,
        TERCIO_OFFER_HIRE,
    ];
    guard(|| {
        let (out, number) = (Out::new(out, "out")?, narrow(r#type, "type")?);
        let offer = meaning(&offers.map(|it| (it as u32, it)), offer, "offer")?;
        look_at(rts, unit, |view, unit| {
            let verdict = match offer {
                TERCIO_OFFER_NONE | TERCIO_OFFER_BUILD => check_build(view, unit, UnitType(number)),
                TERCIO_OFFER_TRAIN => unit.check_job(Job::Train(UnitType(number))),
                TERCIO_OFFER_RESEARCH => unit.check_job(Job::Research(ResearchType(number))),
                TERCIO_OFFER_BUY => {
                    view.check_purchase(UnitId::from_bits(hero), unit.id(), ItemType(number))
                }
                TERCIO_OFFER_UPGRADE => unit.check_job(Job::Upgrade(UnitType(number))),
                TERCIO_OFFER_HIRE => view.check_hire(unit.id(), UnitType(number)),
            };
            let is_shop = matches!(offer, TERCIO_OFFER_BUY | TERCIO_OFFER_HIRE);
            let obeys = is_shop || view.can_command(unit.owner());
            out.put(TercioRefusal::of(if obeys { verdict.err() } else { Some(Refusal::NotYours) }))
        })
    })
}

/// Gives the ticks until a shop has a unit of this type for sale again, or 0 if it has one now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_unit_restock_ticks(
    rts: *const TercioRts,
    unit: TercioUnitId,
    r#type: u32,
    out: *mut u32,
) -> TercioStatus {
    guard(|| {
        let out = Out::new(out, "out")?;
        look_at(rts, unit, |view, shop| {
            out.put(shop.restock_time(unit_type(view.rules(), r#type)?))
        })
    })
}

/// The builder's owner pays, who is not the viewer if an ally shares it.
fn check_build(view: View<'_>, builder: UnitView<'_>, kind: UnitType) -> Result<(), Refusal> {
    let Owner::Seat(owner) = builder.owner() else { return Err(Refusal::NotYours) };
    if !builder.rules().builds.iter().any(|it| it.id() == kind) {
        return Err(Refusal::Unable);
    }
    view.player(owner).ok_or(Refusal::NotYours)?.check_unit(kind)
}
