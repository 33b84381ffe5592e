//! What the RTS reports each tick, for sound and pictures.

use serde::{Deserialize, Serialize};
use tercio_core::{Pos, SeatId};

use crate::ids::{Owner, UnitId};
use crate::rules::{AbilityType, ItemType, ResearchType, Resource, TimeOfDay, UnitType};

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
    /// A unit died or a building fell. `killer` is the owner who gets the credit, and `bounty` the
    /// gold that it earned. The unit `was_hidden` if it was invisible or aboard another.
    #[non_exhaustive]
    Died {
        unit: UnitId,
        kind: UnitType,
        owner: Owner,
        at: Pos,
        killer: Option<Owner>,
        bounty: u32,
        was_hidden: bool,
    },
    /// A worker started a building.
    #[non_exhaustive]
    Placed { seat: SeatId, building: UnitId, kind: UnitType, at: Pos },
    /// A building was finished.
    #[non_exhaustive]
    Built { seat: SeatId, building: UnitId, kind: UnitType, at: Pos },
    /// A unit left the building that trained or sold it.
    #[non_exhaustive]
    Trained { seat: SeatId, unit: UnitId, kind: UnitType, at: Pos },
    /// Research was finished.
    #[non_exhaustive]
    Researched { seat: SeatId, research: ResearchType },
    /// A worker delivered its load. The player got `amount`, and lost `upkeep` more.
    #[non_exhaustive]
    Delivered { seat: SeatId, worker: UnitId, resource: Resource, amount: u32, upkeep: u32 },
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
    /// An effect gave `target`, standing `at`, `amount` health.
    #[non_exhaustive]
    Healed { target: UnitId, at: Pos, amount: i32 },
    /// An effect jumped on to `target`, standing `at`, from the place `from`.
    #[non_exhaustive]
    Jumped { target: UnitId, from: Pos, at: Pos },
    /// A unit vanished from the place `at`, or if `arrives`, appeared there.
    #[non_exhaustive]
    Teleported { unit: UnitId, at: Pos, arrives: bool },
    /// A unit or building became one of the type `kind`, by an effect or an upgrade.
    #[non_exhaustive]
    Morphed { unit: UnitId, kind: UnitType, at: Pos, is_upgrade: bool },
    /// A unit or building passed to `owner` from `former`.
    #[non_exhaustive]
    ChangedOwner { unit: UnitId, former: Owner, owner: Owner, at: Pos },
    /// A unit that stood `at` went aboard `carrier`.
    #[non_exhaustive]
    Loaded { unit: UnitId, carrier: UnitId, at: Pos },
    /// A unit left `carrier`, and stands `at`.
    #[non_exhaustive]
    Unloaded { unit: UnitId, carrier: UnitId, at: Pos },
    /// Day or night began.
    #[non_exhaustive]
    TimeChanged { time: TimeOfDay },
    /// A player marked a place for its team.
    #[non_exhaustive]
    Pinged { seat: SeatId, at: Pos },
    /// A player gave an ally some of a resource.
    #[non_exhaustive]
    Gave { seat: SeatId, to: SeatId, resource: Resource, amount: u32 },
    /// A player let an ally command its units, or stopped that.
    #[non_exhaustive]
    SharedControl { seat: SeatId, with: SeatId, on: bool },
    /// The effects or summons of `owner` have reached their limit, so some are left out. It is
    /// reported at most every five seconds.
    #[non_exhaustive]
    Overloaded { owner: Owner },
}

macro_rules! refusals {
    ($($(#[$doc:meta])* $name:ident $(($detail:ty))? => $text:literal,)*) => {
        /// Why a command or an order did nothing. It prints as a phrase for the player, and
        /// [`View::explain`](crate::View::explain) gives a more exact one where there is one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Refusal {
            $(#[doc = concat!("\"", $text, "\"")] $(#[$doc])* #[error($text)] $name $(($detail))?,)*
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
    TooFar => "that is too far away",
    Vetoed => "this game does not allow that",
    FullHealth => "there is nobody to heal",
    /// It is one that the rules add to gold and lumber.
    NotEnough(Resource) => "not enough of a resource",
    Silenced => "the unit is silenced",
    WrongTime => "that does not work at this time of day",
    NoCorpse => "there is no corpse there",
    NoRoom => "there is no room aboard",
    NotByWater => "that must stand beside water",
    SoldOut => "that is sold out for now",
    NotAnAlly => "that player is not your ally",
    /// It is the index of a phrase in [`Extension::REFUSALS`](crate::Extension::REFUSALS).
    Custom(u16) => "this game refuses that",
    /// The player's commands or effects have lately concerned too many units.
    Overloaded => "too much is asked at once; try again in a moment",
}

impl Refusal {
    /// The refusal for a player who lacks some of a resource.
    pub fn lack_of(resource: Resource) -> Self {
        match resource {
            Resource::Gold => Self::NotEnoughGold,
            Resource::Lumber => Self::NotEnoughLumber,
            _ => Self::NotEnough(resource),
        }
    }
}
