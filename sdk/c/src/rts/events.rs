//! What the RTS reports, for sound and pictures.

use TercioRtsEventKind::*;
use tercio::SeatId;
use tercio::math::Pos;
use tercio::rollback::Mark;
use tercio::rts::{Event, Refusal, TimeOfDay, UnitId};

use super::TercioRts;
use super::ids::{TERCIO_NO_UNIT, TercioUnitId, owner_to};
use super::refusal::TercioRefusal;
use crate::boundary::handle::lock;
use crate::boundary::{OutArray, TERCIO_NO_SEAT, TercioBool, TercioSeatId, records, seat_to};
use crate::math::TercioVec;
use crate::status::{TercioStatus, guard};

/// What happened in the game.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TercioRtsEventKind {
    /// `unit` struck or shot at `other`.
    TERCIO_RTS_EVENT_ATTACKED = 1,
    /// `unit` lost `value` health to `other`; to a critical hit if `which` is 1.
    TERCIO_RTS_EVENT_HIT = 2,
    /// An attack on `unit` by `other` missed.
    TERCIO_RTS_EVENT_MISSED = 3,
    /// `unit`, of the type `which` and owned by `seat`, died. The owner `value` gets the credit.
    TERCIO_RTS_EVENT_DIED = 4,
    /// `seat` started the building `unit`, of the type `which`.
    TERCIO_RTS_EVENT_PLACED = 5,
    /// `seat` finished the building `unit`, of the type `which`.
    TERCIO_RTS_EVENT_BUILT = 6,
    /// `seat` trained `unit`, of the type `which`.
    TERCIO_RTS_EVENT_TRAINED = 7,
    /// `seat` finished the research `which`.
    TERCIO_RTS_EVENT_RESEARCHED = 8,
    /// The worker `unit` brought `seat` `value` of the resource `which`, after upkeep.
    TERCIO_RTS_EVENT_DELIVERED = 9,
    /// A tree was used up.
    TERCIO_RTS_EVENT_FELLED = 10,
    /// `unit` cast the ability `which`.
    TERCIO_RTS_EVENT_CAST = 11,
    /// The hero `unit` reached the level `value`.
    TERCIO_RTS_EVENT_LEVELLED = 12,
    /// The hero `unit` got an item of the type `which`.
    TERCIO_RTS_EVENT_TOOK_ITEM = 13,
    /// A command or an order of `seat` did nothing. `which` is the `TercioRefusal`, and with
    /// `TERCIO_REFUSAL_NOT_ENOUGH_RESOURCE`, `value` is the resource.
    TERCIO_RTS_EVENT_REFUSED = 14,
    /// `seat` was defeated or resigned.
    TERCIO_RTS_EVENT_DEFEATED = 15,
    /// An effect gave `unit` `value` health.
    TERCIO_RTS_EVENT_HEALED = 16,
    /// An effect jumped on to `unit` from the place `from`.
    TERCIO_RTS_EVENT_JUMPED = 17,
    /// `unit` vanished, or if `which` is 1, appeared.
    TERCIO_RTS_EVENT_TELEPORTED = 18,
    /// `unit` became one of the type `which`, by an effect or an upgrade.
    TERCIO_RTS_EVENT_MORPHED = 19,
    /// `unit` passed to the owner `seat` from the owner `value`.
    TERCIO_RTS_EVENT_CHANGED_OWNER = 20,
    /// `unit` went aboard `other`.
    TERCIO_RTS_EVENT_LOADED = 21,
    /// `unit` left `other`.
    TERCIO_RTS_EVENT_UNLOADED = 22,
    /// Day began, or if `which` is 1, night.
    TERCIO_RTS_EVENT_TIME_CHANGED = 23,
    /// `seat` marked a place for its team.
    TERCIO_RTS_EVENT_PINGED = 24,
    /// `seat` gave `ally` `value` of the resource `which`.
    TERCIO_RTS_EVENT_GAVE = 25,
    /// `seat` let `ally` command its units if `which` is 1, or else stopped that.
    TERCIO_RTS_EVENT_SHARED_CONTROL = 26,
    /// The effects or summons of the owner `seat` have reached their limit, so some are left out.
    TERCIO_RTS_EVENT_OVERLOADED = 27,
}

/// How certain an event is. Only rollback gives any but the first.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum TercioMark {
    /// It happened in a sealed turn.
    TERCIO_MARK_CONFIRMED = 0,
    /// It happened on a guess, and will come again as confirmed or cancelled.
    TERCIO_MARK_PREDICTED = 1,
    /// It was predicted, and did not happen after all.
    TERCIO_MARK_CANCELLED = 2,
}

impl From<Mark> for TercioMark {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::Predicted => Self::TERCIO_MARK_PREDICTED,
            Mark::Cancelled => Self::TERCIO_MARK_CANCELLED,
            _ => Self::TERCIO_MARK_CONFIRMED,
        }
    }
}

/// Something that happened in the game.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TercioRtsEvent {
    /// Its sizeof.
    pub size: u32,
    /// Which fields count.
    pub kind: TercioRtsEventKind,
    /// An amount, a level or an owner.
    pub value: i64,
    /// Where, if it happened at a place.
    pub at: TercioVec,
    /// A unit, or `TERCIO_NO_UNIT`.
    pub unit: TercioUnitId,
    /// Another unit, or `TERCIO_NO_UNIT`.
    pub other: TercioUnitId,
    /// An owner.
    pub seat: TercioSeatId,
    /// A type or a reason.
    pub which: u32,
    /// How certain it is.
    pub mark: TercioMark,
    /// Whether it is reported for the first time, which is when to play its sound.
    pub is_new: TercioBool,
    /// Another place.
    pub from: TercioVec,
    /// Another seat.
    pub ally: TercioSeatId,
}

records!(TercioRtsEvent);

impl TercioRtsEvent {
    fn new(kind: TercioRtsEventKind, unit: UnitId, at: Pos) -> Self {
        let (at, unit, other, seat) = (at.into(), unit.to_bits(), TERCIO_NO_UNIT, TERCIO_NO_SEAT);
        let mark = TercioMark::TERCIO_MARK_CONFIRMED;
        Self {
            size: 0,
            kind,
            value: 0,
            at,
            unit,
            other,
            seat,
            which: 0,
            mark,
            is_new: 1,
            from: at,
            ally: seat,
        }
    }

    fn with(self, other: UnitId) -> Self {
        Self { other: other.to_bits(), ..self }
    }

    fn by(self, seat: TercioSeatId) -> Self {
        Self { seat, ..self }
    }

    fn to(self, ally: SeatId) -> Self {
        Self { ally: seat_to(ally), ..self }
    }

    fn which(self, which: impl Into<u32>) -> Self {
        Self { which: which.into(), ..self }
    }

    fn value(self, value: impl Into<i64>) -> Self {
        Self { value: value.into(), ..self }
    }

    #[rustfmt::skip] // One event a line reads as a table.
    fn of(event: Event) -> Option<Self> {
        use Event::*;
        let (new, nobody, nowhere) = (Self::new, UnitId::default(), Pos::ZERO);
        let of_seat = |kind, seat| new(kind, nobody, nowhere).by(seat_to(seat));
        Some(match event {
            Attacked { attacker, target, at, .. } => new(TERCIO_RTS_EVENT_ATTACKED, attacker, at).with(target),
            Hit { attacker, target, at, damage, critical, .. } =>
                new(TERCIO_RTS_EVENT_HIT, target, at).with(attacker.unwrap_or(nobody)).value(damage).which(critical),
            Missed { attacker, target, at, .. } => new(TERCIO_RTS_EVENT_MISSED, target, at).with(attacker),
            Died { unit, kind, owner, at, killer, .. } => new(TERCIO_RTS_EVENT_DIED, unit, at)
                .which(kind.0).by(owner_to(owner)).value(killer.map_or(TERCIO_NO_SEAT, owner_to)),
            Placed { seat, building, kind, at, .. } => new(TERCIO_RTS_EVENT_PLACED, building, at).which(kind.0).by(seat_to(seat)),
            Built { seat, building, kind, at, .. } => new(TERCIO_RTS_EVENT_BUILT, building, at).which(kind.0).by(seat_to(seat)),
            Trained { seat, unit, kind, at, .. } => new(TERCIO_RTS_EVENT_TRAINED, unit, at).which(kind.0).by(seat_to(seat)),
            Researched { seat, research, .. } => of_seat(TERCIO_RTS_EVENT_RESEARCHED, seat).which(research.0),
            Delivered { seat, worker, resource, amount, .. } => new(TERCIO_RTS_EVENT_DELIVERED, worker, nowhere)
                .by(seat_to(seat)).which(resource.index() as u32).value(amount),
            Felled { at, .. } => new(TERCIO_RTS_EVENT_FELLED, nobody, at),
            Cast { caster, ability, at, .. } => new(TERCIO_RTS_EVENT_CAST, caster, at).which(ability.0),
            Levelled { hero, level, at, .. } => new(TERCIO_RTS_EVENT_LEVELLED, hero, at).value(level),
            TookItem { hero, item, at, .. } => new(TERCIO_RTS_EVENT_TOOK_ITEM, hero, at).which(item.0),
            Refused { seat, reason: Refusal::NotEnough(resource), .. } => of_seat(TERCIO_RTS_EVENT_REFUSED, seat)
                .which(TercioRefusal::TERCIO_REFUSAL_NOT_ENOUGH_RESOURCE as u32).value(resource.index() as u32),
            Refused { seat, reason, .. } => of_seat(TERCIO_RTS_EVENT_REFUSED, seat).which(TercioRefusal::of(Some(reason)) as u32),
            Defeated { seat, .. } => of_seat(TERCIO_RTS_EVENT_DEFEATED, seat),
            Healed { target, at, amount, .. } => new(TERCIO_RTS_EVENT_HEALED, target, at).value(amount),
            Jumped { target, from, at, .. } => Self { from: from.into(), ..new(TERCIO_RTS_EVENT_JUMPED, target, at) },
            Teleported { unit, at, arrives, .. } => new(TERCIO_RTS_EVENT_TELEPORTED, unit, at).which(arrives),
            Morphed { unit, kind, at, .. } => new(TERCIO_RTS_EVENT_MORPHED, unit, at).which(kind.0),
            ChangedOwner { unit, former, owner, at, .. } =>
                new(TERCIO_RTS_EVENT_CHANGED_OWNER, unit, at).by(owner_to(owner)).value(owner_to(former)),
            Loaded { unit, carrier, at, .. } => new(TERCIO_RTS_EVENT_LOADED, unit, at).with(carrier),
            Unloaded { unit, carrier, at, .. } => new(TERCIO_RTS_EVENT_UNLOADED, unit, at).with(carrier),
            TimeChanged { time, .. } => new(TERCIO_RTS_EVENT_TIME_CHANGED, nobody, nowhere).which(time == TimeOfDay::Night),
            Pinged { seat, at, .. } => new(TERCIO_RTS_EVENT_PINGED, nobody, at).by(seat_to(seat)),
            Gave { seat, to, resource, amount, .. } =>
                of_seat(TERCIO_RTS_EVENT_GAVE, seat).to(to).which(resource.index() as u32).value(amount),
            SharedControl { seat, with, on, .. } => of_seat(TERCIO_RTS_EVENT_SHARED_CONTROL, seat).to(with).which(on),
            Overloaded { owner, .. } => new(TERCIO_RTS_EVENT_OVERLOADED, nobody, nowhere).by(owner_to(owner)),
            _ => return None,
        })
    }
}

/// Lists the events of the latest `tercio_rts_update` that the viewer may know of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tercio_rts_events(
    rts: *const TercioRts,
    out: *mut TercioRtsEvent,
    capacity: usize,
    count: *mut usize,
) -> TercioStatus {
    guard(|| {
        let (out, mut rts) = (OutArray::new(out, capacity, count)?, lock(rts)?);
        rts.read(|session, view, _| {
            let noticed = session.marked_events().iter().filter(|it| view.notices(it.event()));
            out.put(noticed.filter_map(|marked| {
                let (mark, is_new) = (marked.mark().into(), marked.is_new().into());
                Some(TercioRtsEvent { mark, is_new, ..TercioRtsEvent::of(*marked.event())? })
            }))
        })
    })
}
