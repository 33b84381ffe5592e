//! The state's two external forms: its snapshot and its hash.
//!
//! The hash is a tree of named sections, each a list of block hashes. A page of a block is hashed again
//! only after it changes. A section, a column or a field outside the columns adds nothing while it is
//! zero or empty. So new state leaves old hashes alone as long as it stays zero in old matches.

use std::collections::BTreeMap;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tercio_core::{EndReason, StateHash, encode_sparse_into, is_zero};
use tercio_nav::Workers;
use tercio_script::Variables;

use super::arrivals::ArrivalSlots;
use super::loot::ItemList;
use super::routes::RouteHistory;
use super::script::{Log, Progress, Statistics, Timers};
use super::units::Tables;
use super::{
    Arrivals, Building, Control, Corpse, DiceStreams, GhostBuilding, Goal, Hero, Interface, Loot,
    Player, Players, Route, Routes, Row, ScriptState, Selections, Shots, State, Status, Task,
    Terrain, Units, Vision, columns,
};
use crate::ids::UnitId;
use crate::space::Fog;
use crate::store::{Hashed, LeafHash, Table, Tracked};

/// Declares what follows the units in a snapshot and in the hash. Each line has the name that both
/// use, and where that data is in the [`State`].
macro_rules! sections {
    ($($name:ident: $type:ty = $($path:ident).+,)*) => {
        /// A decoded state, and the extension's own state beside it.
        #[derive(Deserialize)]
        pub(crate) struct Snapshot<E> {
            tick: u32,
            contested: bool,
            end: Option<EndReason>,
            dice: DiceStreams,
            salt: u32,
            leaves: LeafHash,
            players: Tracked<Vec<Player>>,
            #[serde(deserialize_with = "rows_into_columns")]
            units: (Units, Control),
            $($name: $type,)*
            extension: E,
        }

        impl<E: Serialize> Snapshot<E> {
            /// Writes a state in the form that a `Snapshot` is decoded from.
            pub fn write<S: Serializer>(
                state: &State,
                extension: &E,
                serializer: S,
            ) -> Result<S::Ok, S::Error> {
                let count = 9 + [$(stringify!($name)),*].len();
                let mut fields = serializer.serialize_struct("Snapshot", count)?;
                fields.serialize_field("tick", &state.tick)?;
                fields.serialize_field("contested", &state.contested)?;
                fields.serialize_field("end", &state.end)?;
                fields.serialize_field("dice", &state.dice)?;
                fields.serialize_field("salt", &state.salt)?;
                fields.serialize_field("leaves", &state.leaves)?;
                fields.serialize_field("players", &state.players.list)?;
                fields.serialize_field("units", &Rows(&state.units, &state.control))?;
                $(fields.serialize_field(stringify!($name), &state.$($path).+)?;)*
                fields.serialize_field("extension", extension)?;
                fields.end()
            }
        }

        fn add_sections(state: &mut State, sections: &mut Sections<'_>) {
            $(sections.add(stringify!($name), &mut state.$($path).+);)*
        }
    };
}

// Old hashes rest on these names and on their order.
sections! {
    queues: Table<Vec<Task>> = control.queues,
    buildings: Table<Building> = units.tables.buildings,
    heroes: Table<Hero> = units.tables.heroes,
    statuses: Table<Status> = units.tables.statuses,
    selections: Table<Vec<UnitId>, 1> = selections.lists,
    shots: Shots = shots,
    routes: Table<Route, 4> = routes.by_number,
    traffic: Tracked<RouteHistory> = routes.history,
    berths: Tracked<Vec<ArrivalSlots>> = arrivals.groups,
    chopped: Tracked<BTreeMap<u32, u32>> = terrain.chopped,
    loot: Tracked<ItemList> = loot.list,
    ruins: Tracked<Vec<GhostBuilding>> = vision.ghosts,
    fog: Vec<Fog> = vision.fog,
    stumps: Tracked<BTreeMap<u32, u32>> = terrain.known.unseen_stumps,
    goals: Table<Goal> = control.goals,
    corpses: Tracked<Vec<(Corpse, u32)>> = loot.corpses,
    widgets: Interface = interface,
    script_state: Tracked<Variables> = script.variables,
    script_timers: Tracked<Timers> = script.timers,
    script_regions: Tracked<BTreeMap<u32, Vec<UnitId>>> = script.occupants,
    script_progress: Tracked<Progress> = script.progress,
    script_statistics: Tracked<Statistics> = script.statistics,
    script_log: Tracked<Log> = script.log,
}

impl<E> Snapshot<E> {
    /// The state can be hashed at once, but must be [restored](State::restore) before other use.
    pub fn into_parts(self) -> (State, E) {
        // These literals name every field, so that new state does not compile until it is stored.
        let (units, control) = self.units;
        let tables =
            Tables { buildings: self.buildings, heroes: self.heroes, statuses: self.statuses };
        let state = State {
            tick: self.tick,
            contested: self.contested,
            end: self.end,
            dice: self.dice,
            salt: self.salt,
            leaves: self.leaves,
            players: Players { list: self.players },
            units: Units { tables, ..units },
            control: Control { queues: self.queues, goals: self.goals, ..control },
            selections: Selections { lists: self.selections },
            shots: self.shots,
            routes: Routes { by_number: self.routes, history: self.traffic },
            arrivals: Arrivals { groups: self.berths },
            terrain: Terrain::decoded(self.chopped, self.stumps),
            loot: Loot { list: self.loot, corpses: self.corpses },
            vision: Vision { fog: self.fog, ghosts: self.ruins },
            interface: self.widgets,
            script: ScriptState {
                variables: self.script_state,
                timers: self.script_timers,
                occupants: self.script_regions,
                progress: self.script_progress,
                statistics: self.script_statistics,
                log: self.script_log,
            },
        };
        (state, self.extension)
    }
}

struct Rows<'a>(&'a Units, &'a Control);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.0.len()).map(|slot| Row::read(self.0, self.1, slot)))
    }
}

fn rows_into_columns<'de, D: Deserializer<'de>>(rows: D) -> Result<(Units, Control), D::Error> {
    let (mut units, mut control) = Default::default();
    for (slot, row) in Vec::<Row>::deserialize(rows)?.into_iter().enumerate() {
        row.write(&mut units, &mut control, slot);
    }
    Ok((units, control))
}

/// Working memory for hashing a state.
#[derive(Default)]
pub(crate) struct HashBuffers {
    /// For each thread, room to encode a block in.
    blocks: Vec<Vec<u8>>,
    sections: Vec<u8>,
}

impl HashBuffers {
    /// The state is borrowed mutably because its containers keep the hashes of their blocks.
    pub fn hash(
        &mut self,
        workers: &Workers,
        state: &mut State,
        extension: &impl Serialize,
    ) -> StateHash {
        self.hash_large_blocks(workers, state);
        self.sections.clear();
        let mut sections = Sections { leaves: state.leaves, bytes: &mut self.sections };
        sections.add_value("match", &(state.tick, state.contested, state.end, state.salt));
        sections.add_value("dice", &state.dice);
        sections.add("players", &mut state.players.list);
        columns::add_sections(&mut state.units, &mut state.control, &mut sections);
        add_sections(state, &mut sections);
        sections.add_value("extension", extension);
        StateHash::of_bytes(&self.sections)
    }

    /// Shares the changed blocks of the columns among the threads, which is most of the work.
    fn hash_large_blocks(&mut self, workers: &Workers, state: &mut State) {
        let leaves = state.leaves;
        let mut stale = columns::stale_blocks(&mut state.units, &mut state.control)
            .chain(state.shots.stale())
            .chain(state.vision.fog.iter_mut().flat_map(Fog::stale))
            .peekable();
        if stale.peek().is_some() {
            workers.share(&mut self.blocks, stale, |buffer, block| block.refresh(leaves, buffer));
        }
    }
}

/// The bytes that the root of the hash is taken from.
pub(super) struct Sections<'a> {
    leaves: LeafHash,
    bytes: &'a mut Vec<u8>,
}

impl Sections<'_> {
    pub fn add(&mut self, name: &str, part: &mut impl Hashed) {
        let leaves = self.leaves;
        self.add_with(name, |out| part.write_digests(leaves, out));
    }

    fn add_value(&mut self, name: &str, value: &impl Serialize) {
        self.add_with(name, |out| encode_sparse_into(value, out));
    }

    /// Appends what `write` gives, then its length and the name, unless it gives only zeros.
    fn add_with(&mut self, name: &str, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.bytes.len();
        write(self.bytes);
        if is_zero(&self.bytes[start..]) {
            return self.bytes.truncate(start);
        }
        let length = (self.bytes.len() - start) as u32;
        self.bytes.extend_from_slice(&length.to_le_bytes());
        self.bytes.extend_from_slice(name.as_bytes());
        self.bytes.push(name.len() as u8);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Column;

    #[test]
    fn a_new_column_adds_nothing_to_the_hash_while_it_is_zero() {
        let (mut bytes, mut column) = (Vec::new(), Column::from(vec![0_u32; 5000]));
        Sections { leaves: LeafHash::Xxh3, bytes: &mut bytes }.add("zeal", &mut column);
        assert!(bytes.is_empty());
        *column.edit(4999) = 1;
        Sections { leaves: LeafHash::Xxh3, bytes: &mut bytes }.add("zeal", &mut column);
        assert!(bytes.ends_with(b"zeal\x04"));
    }
}
