//! What a player can ask of the RTS.
//!
//! Commands are encoded by position, so variants are only ever added at the end, each with a
//! [arm in `v1`](crate::v1::commands).

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tercio_core::{Fx, Pos, SeatId};
use tercio_nav::Cell;

use crate::ids::{ItemId, MAX_UNITS, UnitId};
use crate::rules::{AbilityType, ItemType, ResearchType, Resource, UnitType};

/// The selections that each player has. Control groups are selections too.
pub const MAX_SELECTIONS: u8 = 64;
/// The most orders that wait behind a unit's present one.
pub const MAX_QUEUED_ORDERS: usize = 64;
/// The most units and research that wait in one building, including the one in progress.
pub const MAX_QUEUED_JOBS: usize = 16;

/// One of a player's stored selections, below [`MAX_SELECTIONS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Selection(pub u8);

/// A player's command. One that breaks a rule does nothing, and gives an
/// [`Event::Refused`](crate::Event::Refused). Positions are rounded to an eighth of a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum Command {
    /// Stores those of `units` that the player may command as `selection`.
    Select { selection: Selection, units: UnitSet },
    /// Stores the player's units between two corners as `selection`; buildings only if there is
    /// nothing else.
    SelectBox {
        selection: Selection,
        #[serde(with = "coarse")]
        from: Pos,
        #[serde(with = "coarse")]
        to: Pos,
    },
    /// Copies one selection to another, or with `add`, adds it. This sets and recalls control
    /// groups.
    CopySelection { from: Selection, to: Selection, add: bool },
    /// Gives `order` to those in `selection` who can follow it; with `queue`, after their other
    /// orders.
    Order { selection: Selection, order: Order, queue: bool },
    /// Pays for a unit and adds it to a building's queue.
    Train { building: UnitId, unit: UnitType },
    /// Pays for research and adds it to a building's queue.
    Research { building: UnitId, research: ResearchType },
    /// Takes the job at `index` out of a building's queue, with a full refund.
    Cancel { building: UnitId, index: u8 },
    /// Pulls down a building under construction, with a partial refund.
    CancelConstruction { building: UnitId },
    /// Sets where a building's new units go. Workers gather if it is a mine or a tree.
    Rally { building: UnitId, target: Target },
    /// Spends one of a hero's skill points on the next rank of an ability.
    Learn { hero: UnitId, ability: AbilityType },
    /// Buys an item for a hero who stands near a shop.
    Buy { hero: UnitId, shop: UnitId, item: ItemType },
    /// Gives up the match.
    Resign,
    /// A command of the game's [`Extension`](crate::Extension); see [`Command::custom`].
    Custom(Vec<u8>),
    /// Pays for turning a building into the type `unit`, and adds that to its queue.
    Upgrade { building: UnitId, unit: UnitType },
    /// Buys a unit at a shop near which one of the player's units stands.
    Hire { shop: UnitId, unit: UnitType },
    /// Sets whether those in `selection` use an ability by themselves.
    Autocast { selection: Selection, ability: AbilityType, on: bool },
    /// Marks a place for the player's team.
    Ping {
        #[serde(with = "coarse")]
        at: Pos,
    },
    /// Gives an ally some of a resource.
    Give { to: SeatId, resource: Resource, amount: u32 },
    /// Lets an ally command the player's units and spend through its buildings, or stops that.
    ShareControl { with: SeatId, on: bool },
    /// Presses the [button](crate::Widget::Button) of this name, or answers the
    /// [choice](crate::Widget::Choice) with the index of one of its answers.
    Press { name: String, answer: Option<u16> },
    /// Passes a line of chat to a custom game; see [`Command::from_chat`].
    Say { text: String },
    /// Lets the script play for this seat, at most twice a second. Bots send it each second.
    Think,
}

impl Command {
    /// Stores `units` as `selection`.
    pub fn select(selection: Selection, units: impl IntoIterator<Item = UnitId>) -> Self {
        Self::Select { selection, units: units.into_iter().collect() }
    }

    /// An order that replaces the units' other orders.
    pub fn order(selection: Selection, order: Order) -> Self {
        Self::Order { selection, order, queue: false }
    }

    /// An order that waits behind the units' other orders.
    pub fn queue(selection: Selection, order: Order) -> Self {
        Self::Order { selection, order, queue: true }
    }

    /// The command that a line of chat stands for. A line that starts with `-` is meant for the game.
    pub fn from_chat(line: &str) -> Option<Self> {
        line.trim().starts_with('-').then(|| Self::Say { text: line.trim().to_owned() })
    }

    /// Wraps an [`Extension::Command`](crate::Extension::Command).
    pub fn custom(command: &impl Serialize) -> Self {
        Self::Custom(tercio_core::encode(command))
    }
}

/// Something for units to do. Of a group, only the nearest able unit builds, casts or handles an
/// item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Order {
    /// Stand, but fight enemies that come near.
    Stop,
    /// Stand, make way for nobody, and fight only what is in range.
    Hold,
    /// Go there, ignoring enemies.
    Move(#[serde(with = "coarse")] Pos),
    /// Go there, fighting enemies on the way.
    AttackMove(#[serde(with = "coarse")] Pos),
    /// Attack-move there and back for ever. Queued patrols add points to the round.
    Patrol(#[serde(with = "coarse")] Pos),
    /// Attack a unit or building that the player sees or remembers.
    Attack(UnitId),
    /// Stay near a unit.
    Follow(UnitId),
    /// Carry loads from a mine until it is empty.
    Mine(UnitId),
    /// Carry lumber from this tree, and then from those near it.
    Chop(Cell),
    /// Bring what is carried to the nearest building that accepts it.
    Deliver,
    /// Go to a cell, pay for a building centred on it, and construct it.
    Build(UnitType, Cell),
    /// Go on constructing an unfinished building.
    Construct(UnitId),
    /// Go within range and cast an ability. One aimed at the caster acts at once, and ends no other
    /// order.
    Cast(AbilityType, Target),
    /// Use the item in an inventory slot, as an ability is cast.
    UseItem(u8, Target),
    /// Fetch an item from the ground.
    PickUp(ItemId),
    /// Put the item in an inventory slot down at a place.
    Drop(u8, #[serde(with = "coarse")] Pos),
    /// Go aboard a transport or into a building of the player's team.
    Board(UnitId),
    /// Go as near to a place as possible, and let the passengers out toward it.
    Unload(#[serde(with = "coarse")] Pos),
}

impl Order {
    /// The order as it is after encoding, so that it does the same with and without a network.
    pub(crate) fn rounded(self) -> Self {
        match self {
            Self::Move(to) => Self::Move(coarse::round(to)),
            Self::AttackMove(to) => Self::AttackMove(coarse::round(to)),
            Self::Patrol(to) => Self::Patrol(coarse::round(to)),
            Self::Drop(slot, to) => Self::Drop(slot, coarse::round(to)),
            Self::Unload(to) => Self::Unload(coarse::round(to)),
            Self::Cast(ability, target) => Self::Cast(ability, target.rounded()),
            Self::UseItem(slot, target) => Self::UseItem(slot, target.rounded()),
            other => other,
        }
    }
}

/// What an ability or a rally point is aimed at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// Nothing: the caster itself, or no rally point.
    #[default]
    None,
    /// A place.
    Point(#[serde(with = "coarse")] Pos),
    /// A unit or building.
    Unit(UnitId),
}

impl Target {
    pub(crate) fn rounded(self) -> Self {
        if let Self::Point(at) = self { Self::Point(coarse::round(at)) } else { self }
    }
}

/// Unit ids, encoded as runs: an army that was raised together takes a few bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct UnitSet {
    /// For each run, twice the ids skipped before it. If 1 is added, the count of further ids
    /// follows.
    runs: Vec<u32>,
}

impl UnitSet {
    /// The ids in rising order; at most [`MAX_UNITS`] of them, whatever the set claims.
    pub fn iter(&self) -> impl Iterator<Item = UnitId> {
        let bits = self.ranges().flatten().map_while(|bits| u32::try_from(bits).ok());
        bits.map(UnitId::from_bits).take(MAX_UNITS)
    }

    /// The bits of the ids, run by run, in rising order.
    pub(crate) fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        let (mut numbers, mut next) = (self.runs.iter().map(|&number| u64::from(number)), 0_u64);
        std::iter::from_fn(move || {
            let mut head = numbers.next()?;
            while head == Self::FAR {
                next += Self::FAR >> 1;
                head = numbers.next()?;
            }
            let first = next + (head >> 1);
            next = first + 1 + if head & 1 == 1 { numbers.next()? } else { 0 };
            Some(first..next)
        })
    }

    /// A quick test of whether the set holds the id with some bits.
    pub(crate) fn membership(&self) -> impl Fn(u32) -> bool {
        let runs: Vec<_> = self.ranges().collect();
        move |bits| {
            let bits = u64::from(bits);
            runs.get(runs.partition_point(|run| run.end <= bits))
                .is_some_and(|run| run.start <= bits)
        }
    }

    /// Stands for skipping half as many ids, with no run: a gap may not fit in 31 bits.
    const FAR: u64 = u32::MAX as u64 - 1;
}

impl FromIterator<UnitId> for UnitSet {
    fn from_iter<I: IntoIterator<Item = UnitId>>(ids: I) -> Self {
        let mut ids: Vec<u64> = ids.into_iter().map(|id| id.to_bits().into()).collect();
        ids.sort_unstable();
        ids.dedup();
        let (mut runs, mut next) = (Vec::new(), 0);
        for run in ids.chunk_by(|a, b| a + 1 == *b) {
            while run[0] - next >= Self::FAR >> 1 {
                runs.push(Self::FAR as u32);
                next += Self::FAR >> 1;
            }
            runs.push(((run[0] - next) << 1) as u32 | u32::from(run.len() > 1));
            runs.extend((run.len() > 1).then(|| run.len() as u32 - 1));
            next = run[0] + run.len() as u64;
        }
        Self { runs }
    }
}

/// Positions in commands, in eighths of a cell: two bytes an axis on most maps.
pub(crate) mod coarse {
    use serde::{Deserializer, Serializer};

    use super::{Deserialize, Fx, Pos, Serialize};

    fn eighths(position: Pos) -> [u16; 2] {
        [position.x, position.y]
            .map(|along| (along.min(Fx::from_int(4096)) * 8).round().clamp(0, 32_767) as u16)
    }

    fn position([x, y]: [u16; 2]) -> Pos {
        Pos::new(Fx::ratio(x.into(), 8), Fx::ratio(y.into(), 8))
    }

    /// What encoding and decoding would make of a position.
    pub fn round(exact: Pos) -> Pos {
        position(eighths(exact))
    }

    pub fn serialize<S: Serializer>(exact: &Pos, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            exact.serialize(serializer)
        } else {
            eighths(*exact).serialize(serializer)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Pos, D::Error> {
        if deserializer.is_human_readable() {
            Pos::deserialize(deserializer)
        } else {
            Deserialize::deserialize(deserializer).map(position).map(round)
        }
    }
}
