//! Every unit and building, a column for each part and a slot for each unit.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tercio_core::Pos;
use tercio_nav::Body;

use super::task::{Mind, Task};
use crate::ids::UnitId;
use crate::rules::UnitType;
use crate::store::{Column, record, reusing_clone};
use crate::time::NEVER;

record! {
    /// What is in a slot.
    pub(crate) enum Life {
        #[default]
        Free,
        Unit,
        Building,
        /// A building under construction.
        Unfinished,
    }
}

record! {
    /// What a unit is, which hardly ever changes.
    pub(crate) struct Identity {
        pub kind: u16,
        pub generation: u16,
        /// The owner's place among the players.
        pub owner: u8,
        pub team: u8,
        pub life: Life,
        /// Whether it has a [`Status`](super::Status), and so stats of its own.
        pub special: bool,
    }
}

impl Identity {
    #[inline]
    pub fn kind(&self) -> UnitType {
        UnitType(self.kind)
    }

    #[inline]
    pub fn is_building(&self) -> bool {
        matches!(self.life, Life::Building | Life::Unfinished)
    }
}

record! {
    /// What a worker carries.
    pub(crate) struct Cargo {
        pub gold: u16,
        pub lumber: u16,
    }
}

reusing_clone! {
    /// The columns in which a unit changes only its own row, so that threads can share them by block.
    #[derive(Default)]
    pub(crate) struct Wills {
        pub bodies: Column<Body>,
        pub tasks: Column<Task>,
        pub minds: Column<Mind>,
        /// The tick at which each next thinks.
        pub wakes: Column<u32>,
    }
}

reusing_clone! {
    #[derive(Default)]
    pub(crate) struct Units {
        pub identities: Column<Identity>,
        pub positions: Column<Pos>,
        pub health: Column<i32>,
        pub cargo: Column<Cargo>,
        pub wills: Wills,
    }
}

/// One slot across all columns. This is how units are encoded, so that a diff says `units[17].health`.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub identity: Identity,
    pub position: Pos,
    pub health: i32,
    pub cargo: Cargo,
    pub body: Body,
    pub task: Task,
    pub mind: Mind,
    pub wake: u32,
}

impl Row {
    /// An empty slot whose next unit gets this generation.
    pub fn free(generation: u16) -> Self {
        Self {
            identity: Identity { generation, ..Identity::default() },
            wake: NEVER,
            ..Self::default()
        }
    }
}

impl Units {
    /// The number of slots, free ones included.
    #[inline]
    pub fn len(&self) -> usize {
        self.identities.len()
    }

    /// The slot of a unit that is still there.
    #[inline]
    pub fn find(&self, id: UnitId) -> Option<usize> {
        let identity = self.identities.get(id.slot())?;
        (identity.generation == id.generation() && identity.life != Life::Free).then(|| id.slot())
    }

    #[inline]
    pub fn id(&self, slot: usize) -> UnitId {
        UnitId::new(slot, self.identities[slot].generation)
    }

    /// The slots in use, in order.
    pub fn slots(&self) -> impl Iterator<Item = usize> + Clone {
        self.identities
            .iter()
            .enumerate()
            .filter(|(_, identity)| identity.life != Life::Free)
            .map(|(slot, _)| slot)
    }

    pub fn row(&self, slot: usize) -> Row {
        Row {
            identity: self.identities[slot],
            position: self.positions[slot],
            health: self.health[slot],
            cargo: self.cargo[slot],
            body: self.wills.bodies[slot],
            task: self.wills.tasks[slot],
            mind: self.wills.minds[slot],
            wake: self.wills.wakes[slot],
        }
    }

    /// Overwrites a slot, or adds the next one.
    pub fn put(&mut self, slot: usize, row: Row) {
        let Row { identity, position, health, cargo, body, task, mind, wake } = row;
        self.identities.put(slot, identity);
        self.positions.put(slot, position);
        self.health.put(slot, health);
        self.cargo.put(slot, cargo);
        self.wills.bodies.put(slot, body);
        self.wills.tasks.put(slot, task);
        self.wills.minds.put(slot, mind);
        self.wills.wakes.put(slot, wake);
    }
}

impl Serialize for Units {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.len()).map(|slot| self.row(slot)))
    }
}

impl<'de> Deserialize<'de> for Units {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut units = Self::default();
        Vec::<Row>::deserialize(deserializer)?
            .into_iter()
            .enumerate()
            .for_each(|(slot, row)| units.put(slot, row));
        Ok(units)
    }
}
