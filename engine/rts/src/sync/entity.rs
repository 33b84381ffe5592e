//! What is sent of each thing in the world.

use serde::{Deserialize, Serialize};
use tercio_core::EndReason;

use super::parts::Whole;
use crate::command::{Order, Target};
use crate::ids::UnitId;
use crate::rules::{AbilityType, ItemType, ResearchType, UnitType};
use crate::state::{Hero, Job, Standing, Stock, Tally};

/// The words of fog in one entity.
pub(super) const FOG_WORDS: usize = 16;
/// A facing is sent as one of this many.
pub(super) const FACINGS: u32 = 32;
/// A projectile's flight is sent as this many steps.
pub(super) const FLIGHT_STEPS: i32 = 16;

/// One thing that a viewer of the RTS is shown under state sync.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entity(pub(super) Payload);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Payload {
    Unit(Box<Unit>),
    Remembered {
        kind: UnitType,
        owner: u8,
    },
    Projectile {
        kind: UnitType,
        weapon: u8,
        owner: u8,
        step: u8,
    },
    Item {
        kind: ItemType,
        charges_used: u8,
    },
    Corpse {
        kind: UnitType,
        owner: u8,
    },
    /// A tree in sight that has been chopped, by the number of its cell.
    Tree {
        cell: u32,
        taken: u32,
    },
    Fog(Box<FogChunk>),
    Player {
        owner: u8,
        standing: Standing,
        economy: Option<Box<Economy>>,
    },
    End(EndReason),
    Part {
        whole: Whole,
        index: u32,
        bytes: Vec<u8>,
    },
}

/// Words of fog as bytes, so that their encoding keeps its length when one changes. The lowest byte
/// of every word comes first, and so on. A word is a row of cells, so the bytes that a vertical
/// edge of sight changes lie together, which keeps a delta small.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct FogWords([[u8; FOG_WORDS]; 8]);

impl FogWords {
    pub fn set(&mut self, row: usize, word: u64) {
        self.0.iter_mut().zip(word.to_le_bytes()).for_each(|(column, byte)| column[row] = byte);
    }

    pub fn word(&self, row: usize) -> u64 {
        u64::from_le_bytes(self.0.map(|column| column[row]))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct FogChunk {
    pub team: u8,
    pub chunk: u32,
    pub visible: FogWords,
    /// What was explored and is not visible now. An edge of sight moves in only one of the two.
    pub explored_only: FogWords,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Economy {
    pub gold: u64,
    pub lumber: u64,
    pub researched: Vec<ResearchType>,
    pub tally: Tally,
    pub stocks: Vec<Stock>,
    pub shares_control: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Unit {
    pub kind: UnitType,
    pub owner: u8,
    pub health: u32,
    pub activity: Activity,
    /// It is 0 while the unit walks, because it then faces the way that it moves.
    pub facing: u8,
    /// What it carries from a mine, the index of that resource, and its lumber.
    pub cargo: (u16, u8, u16),
    pub status: Option<UnitStatus>,
    /// The ranks of another team's hero are sent as zeros.
    pub hero: Option<Hero>,
    pub building: Option<BuildingState>,
    /// Only for its own team.
    pub control: Option<UnitControl>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Activity {
    Standing,
    Walking,
    Working,
    WindingUp,
    Casting(AbilityType),
    Channelling(AbilityType),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct UnitStatus {
    pub mana: u32,
    pub is_stunned: bool,
    pub buffs: Vec<SentBuff>,
    pub expires_at: Option<u32>,
    /// The rest is only for its own team.
    pub cooldowns: Vec<(AbilityType, u32)>,
    pub toggled: Vec<AbilityType>,
    pub counts_as: Option<UnitType>,
    pub carrier: Option<UnitId>,
    pub passengers: Vec<UnitId>,
}

/// Of whoever gave a buff, a viewer learns only as much as a dispel needs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct SentBuff {
    pub kind: u32,
    pub is_from_friend: bool,
    pub is_renewed: bool,
}

impl UnitStatus {
    /// The most buffs that are sent of a unit, so that it always fits in one entity.
    pub const MAX_BUFFS: usize = 32;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct BuildingState {
    /// The ticks of construction done, while it is unfinished.
    pub progress: Option<u32>,
    pub gold: u32,
    pub restocks: Vec<(UnitType, u32)>,
    /// These three are only for its own team.
    pub queue: Vec<Job>,
    pub done_at: u32,
    pub rally: Target,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct UnitControl {
    pub left_post: bool,
    pub foe: Option<UnitId>,
    /// The bits of the viewer's selections that hold it.
    pub selections: u64,
    pub orders: Vec<Order>,
}

impl UnitControl {
    /// The most orders that are sent of a unit, so that it always fits in one entity.
    pub const MAX_ORDERS: usize = 32;
}

/// The ranges of keys for entities that are not units. A unit's key is its id.
#[derive(Clone, Copy)]
pub(super) enum KeySpace {
    Projectile = 1,
    Item,
    Tree,
    Fog,
    Player,
    End,
    Corpse,
    Part,
}

impl KeySpace {
    /// `number` has up to 60 bits.
    pub fn key(self, number: impl Into<u64>) -> u64 {
        (self as u64) << 60 | number.into()
    }
}
