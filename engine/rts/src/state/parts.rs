//! State that only some units have, and the small things that lie about the world.

use serde::{Deserialize, Serialize};
use tercio_core::{Dice, Fx, Pos};
use tercio_nav::Rect;

use crate::command::Target;
use crate::ids::{ItemId, UnitId};
use crate::rules::limits::{ABILITY_SLOTS, ITEM_SLOTS};
use crate::rules::{AbilityType, ItemType, ResearchType, Stats, UnitType};
use crate::store::record;

/// Something that waits in a building's queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Job {
    /// A unit to train.
    Train(UnitType),
    /// Research to do.
    Research(ResearchType),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Building {
    /// Ticks of construction done.
    pub progress: u32,
    /// Until this tick, one worker has the site or the mine to itself.
    pub busy_until: u32,
    /// The gold left in a mine.
    pub gold: u32,
    pub queue: Vec<Job>,
    /// The tick at which the first job is done.
    pub done_at: u32,
    pub rally: Target,
    /// The bits of the teams that have seen it.
    pub known_by: u32,
}

/// A building that is gone, but that some teams still remember.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Ruin {
    pub id: UnitId,
    pub kind: UnitType,
    pub owner: u8,
    pub position: Pos,
    pub known_by: u32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hero {
    pub experience: u32,
    /// The rank that it has learnt of each of its abilities; 0 for none.
    pub ranks: [u8; ABILITY_SLOTS],
    pub items: [Option<ItemType>; ITEM_SLOTS],
}

/// What sets a unit apart from others of its type. Heroes and casters always have one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Status {
    pub mana: i32,
    pub stunned_until: u32,
    /// The tick at which a summoned unit vanishes.
    pub expires_at: Option<u32>,
    /// The abilities that are cooling down, and when each is ready.
    pub cooldowns: Vec<(AbilityType, u32)>,
    pub buffs: Vec<Buff>,
    /// A cache.
    #[serde(skip)]
    pub stats: Stats,
}

impl Status {
    /// Whether a stun has ended and is yet to be cleared.
    pub fn is_spent(&self, tick: u32) -> bool {
        (1..=tick).contains(&self.stunned_until)
    }

    /// Whether nothing acts on the unit any more.
    pub fn is_plain(&self) -> bool {
        self.stunned_until == 0 && self.expires_at.is_none() && self.buffs.is_empty()
    }
}

/// A modifier or an aura that acts on a unit for a time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Buff {
    pub ability: AbilityType,
    pub rank: u8,
    pub effect: u8,
    pub until: u32,
}

/// An item that lies on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GroundItem {
    /// What names it in an order.
    pub id: ItemId,
    /// What it is.
    pub kind: ItemType,
    /// Where it lies.
    pub position: Pos,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Loot {
    pub next_id: u32,
    /// The oldest first.
    pub items: Vec<GroundItem>,
}

record! {
    /// A blow or projectile on its way, with its dice already rolled.
    pub(crate) struct Shot {
        pub from: Pos,
        /// Where the target stood when it was fired.
        pub to: Pos,
        pub attacker: UnitId,
        pub target: UnitId,
        pub fired_at: u32,
        pub lands_at: u32,
        /// Before armour.
        pub damage: i32,
        pub kind: u16,
        pub owner: u8,
        pub luck: Luck,
    }
}

record! {
    pub(crate) enum Luck {
        #[default]
        Plain,
        Critical,
        Miss,
    }
}

/// A way round the terrain, which any number of units follow.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The centre of what it leads to.
    pub anchor: Pos,
    /// Half the side of that, if it is a building or a tree.
    pub half: Fx,
    pub size: u8,
    /// The start and each turn. There are at least two.
    pub points: Vec<Pos>,
}

/// The spots that are still free around the goal of an arriving group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Berths {
    pub goal: Pos,
    pub team: u8,
    /// The size of the units that they are for, or 0 for flyers.
    pub size: u8,
    /// The tick at which they are forgotten.
    pub until: u32,
    /// The furthest from where the group comes is last.
    pub spots: Vec<Pos>,
}

/// What path planning remembers beside the routes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Traffic {
    /// The latest routes, which other units may join; the newest last.
    pub recent: Vec<u32>,
    /// Footprints that were blocked so lately that a walker may not have thought since, and when.
    pub blocked: Vec<(u32, Rect)>,
    /// Where the search for an unused route number starts.
    pub next_route: u32,
}

/// A stream of dice for each purpose, so that one kind of roll never shifts another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cups {
    pub combat: Dice,
    pub ties: Dice,
    pub creeps: Dice,
    pub loot: Dice,
    pub custom: Dice,
}

impl Cups {
    pub fn new(seed: u64) -> Self {
        let [combat, ties, creeps, loot, custom] =
            [1, 2, 3, 4, 5].map(|stream| Dice::new(seed, stream));
        Self { combat, ties, creeps, loot, custom }
    }
}
