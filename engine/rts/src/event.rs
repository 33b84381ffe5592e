//! What the RTS reports each tick, for sound and pictures.

use serde::{Deserialize, Serialize};
use tercio_core::{Pos, SeatId};

use crate::ids::{Owner, UnitId};
use crate::rules::{AbilityType, ItemType, ResearchType, Resource, UnitType};

/// Something that happened. All peers get every event; [`View::notices`](crate::View::notices)
/// says which a player may know of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum Event {
    /// `attacker`, standing `at`, struck or shot at `target`.
    #[non_exhaustive]
    Attacked { attacker: UnitId, target: UnitId, at: Pos },
    /// `target`, standing `at`, lost `damage` health.
    #[non_exhaustive]
    Hit { attacker: Option<UnitId>, target: UnitId, at: Pos, damage: i32, critical: bool },
    /// An attack on `target`, standing `at`, missed.
    #[non_exhaustive]
    Missed { attacker: UnitId, target: UnitId, at: Pos },
    /// A unit died or a building fell. `killer` is the owner who gets the credit.
    #[non_exhaustive]
    Died { unit: UnitId, kind: UnitType, owner: Owner, at: Pos, killer: Option<Owner> },
    /// A worker started a building.
    #[non_exhaustive]
    Placed { seat: SeatId, building: UnitId, kind: UnitType, at: Pos },
    /// A building was finished.
    #[non_exhaustive]
    Built { seat: SeatId, building: UnitId, kind: UnitType, at: Pos },
    /// A unit left the building that trained it.
    #[non_exhaustive]
    Trained { seat: SeatId, unit: UnitId, kind: UnitType, at: Pos },
    /// Research was finished.
    #[non_exhaustive]
    Researched { seat: SeatId, research: ResearchType },
    /// A worker delivered its load.
    #[non_exhaustive]
    Delivered { seat: SeatId, worker: UnitId, resource: Resource, amount: u32 },
    /// A tree was used up.
    #[non_exhaustive]
    Felled { at: Pos },
    /// `caster` used an ability on the place `at`.
    #[non_exhaustive]
    Cast { caster: UnitId, ability: AbilityType, at: Pos },
    /// A hero reached `level`.
    #[non_exhaustive]
    Levelled { hero: UnitId, level: u16, at: Pos },
    /// A hero picked up, bought or was given an item.
    #[non_exhaustive]
    TookItem { hero: UnitId, item: ItemType, at: Pos },
    /// A command or an order of `seat` did nothing.
    #[non_exhaustive]
    Refused { seat: SeatId, reason: Refusal },
    /// A player was defeated or resigned.
    #[non_exhaustive]
    Defeated { seat: SeatId },
    /// An event of the game's [`Extension`](crate::Extension), which gives the fields their
    /// meaning.
    #[non_exhaustive]
    Custom { code: u32, value: i64, at: Option<Pos> },
}

macro_rules! refusals {
    ($($name:ident => $text:literal,)*) => {
        /// Why a command or an order did nothing. It prints as a phrase for the player.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Refusal {
            $(#[doc = concat!("\"", $text, "\"")] #[error($text)] $name,)*
        }
    };
}

refusals! {
    NotPlaying => "you are no longer in the match",
    Malformed => "the command names something that does not exist",
    NothingSelected => "nothing is selected",
    NotYours => "that is not yours",
    Unable => "that cannot be done by this unit",
    NotVisible => "you cannot see the target",
    WrongTarget => "that is not a valid target",
    NotEnoughGold => "not enough gold",
    NotEnoughLumber => "not enough lumber",
    NotEnoughSupply => "not enough supply",
    NotEnoughMana => "not enough mana",
    MissingPrerequisite => "something else must be built or researched first",
    LimitReached => "you cannot have more of those",
    QueueFull => "the queue is full",
    Unfinished => "the building is not finished",
    Blocked => "something is in the way",
    Unreachable => "there is no way to get there",
    NoDropOff => "no building accepts that load",
    NotReady => "that is not ready yet",
    NoSkillPoint => "the hero cannot learn that yet",
    InventoryFull => "the inventory is full",
    TooFar => "the hero is too far away",
    Vetoed => "this game does not allow that",
    FullHealth => "there is nobody to heal",
}
