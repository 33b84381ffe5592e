//! Events as they are sent.

use serde::{Deserialize, Serialize};
use tercio_core::{Pos, SeatId};

use crate::command::coarse;
use crate::event::{Event, Refusal};
use crate::ids::{Owner, UnitId};
use crate::rules::{AbilityType, ItemType, ResearchType, Resource, TimeOfDay, UnitType};

/// An [`Event`] as it is sent under state sync. Its place is rounded to an eighth of a cell.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Notice(#[serde(with = "Compact")] pub(super) Event);

impl From<Notice> for Event {
    fn from(notice: Notice) -> Self {
        notice.0
    }
}

/// An event's own encoding is for people, and has field names. The notices of one tick arrive in
/// the order of these variants.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Event")]
#[rustfmt::skip]
enum Compact {
    Attacked { attacker: UnitId, target: UnitId, #[serde(with = "coarse")] at: Pos },
    Cast { caster: UnitId, ability: AbilityType, #[serde(with = "coarse")] at: Pos },
    Hit { attacker: Option<UnitId>, target: UnitId, #[serde(with = "coarse")] at: Pos, damage: i32, critical: bool },
    Missed { attacker: UnitId, target: UnitId, #[serde(with = "coarse")] at: Pos },
    Died { unit: UnitId, kind: UnitType, owner: Owner, #[serde(with = "coarse")] at: Pos, killer: Option<Owner>, bounty: u32, was_hidden: bool },
    Placed { seat: SeatId, building: UnitId, kind: UnitType, #[serde(with = "coarse")] at: Pos },
    Built { seat: SeatId, building: UnitId, kind: UnitType, #[serde(with = "coarse")] at: Pos },
    Trained { seat: SeatId, unit: UnitId, kind: UnitType, #[serde(with = "coarse")] at: Pos },
    Researched { seat: SeatId, research: ResearchType },
    Delivered { seat: SeatId, worker: UnitId, resource: Resource, amount: u32, upkeep: u32 },
    Felled { #[serde(with = "coarse")] at: Pos },
    Levelled { hero: UnitId, level: u16, #[serde(with = "coarse")] at: Pos },
    TookItem { hero: UnitId, item: ItemType, #[serde(with = "coarse")] at: Pos },
    Refused { seat: SeatId, reason: Refusal },
    Defeated { seat: SeatId },
    Custom { code: u32, value: i64, at: Option<Pos> },
    Healed { target: UnitId, #[serde(with = "coarse")] at: Pos, amount: i32 },
    Jumped { target: UnitId, #[serde(with = "coarse")] from: Pos, #[serde(with = "coarse")] at: Pos },
    Teleported { unit: UnitId, #[serde(with = "coarse")] at: Pos, arrives: bool },
    Morphed { unit: UnitId, kind: UnitType, #[serde(with = "coarse")] at: Pos, is_upgrade: bool },
    ChangedOwner { unit: UnitId, former: Owner, owner: Owner, #[serde(with = "coarse")] at: Pos },
    Loaded { unit: UnitId, carrier: UnitId, #[serde(with = "coarse")] at: Pos },
    Unloaded { unit: UnitId, carrier: UnitId, #[serde(with = "coarse")] at: Pos },
    TimeChanged { time: TimeOfDay },
    Pinged { seat: SeatId, #[serde(with = "coarse")] at: Pos },
    Gave { seat: SeatId, to: SeatId, resource: Resource, amount: u32 },
    SharedControl { seat: SeatId, with: SeatId, on: bool },
    Overloaded { owner: Owner },
}
