//! The players' stored selections, which include their control groups.

use super::{Players, Units};
use crate::command::{MAX_SELECTIONS, Selection};
use crate::event::Refusal;
use crate::ids::UnitId;
use crate::setup::MatchSetup;
use crate::store::{Table, reusing_clone};

reusing_clone! {
    #[derive(Default)]
    pub(crate) struct Selections {
        /// By seat and selection, ids in rising order. The dead stay in a list, and are skipped
        /// when it is read.
        pub(super) lists: Table<Vec<UnitId>, 1>,
    }
}

impl Selections {
    /// The slots of the living units in a selection that the owner may still command.
    pub fn slots<'a>(
        &'a self,
        units: &'a Units,
        players: &Players,
        owner: u8,
        selection: Selection,
    ) -> Result<impl Iterator<Item = usize> + use<'a>, Refusal> {
        let ids = self.lists.get(key(owner, selection)?).map_or(&[][..], Vec::as_slice);
        let owners = players.commanded_by(owner);
        Ok(ids.iter().filter_map(move |&id| units.find_own(owners, id).ok()))
    }

    /// How many ids a selection holds, the dead included.
    pub fn len(&self, owner: u8, selection: Selection) -> usize {
        key(owner, selection).ok().and_then(|key| self.lists.get(key)).map_or(0, Vec::len)
    }

    pub fn store(
        &mut self,
        owner: u8,
        selection: Selection,
        mut ids: Vec<UnitId>,
    ) -> Result<(), Refusal> {
        let key = key(owner, selection)?;
        ids.sort_unstable();
        ids.dedup();
        if ids.is_empty() {
            self.lists.remove(key);
        } else {
            *self.lists.entry(key) = ids;
        }
        Ok(())
    }

    /// Adds a unit that a referee has shown to each selection whose bit is set in `selections`.
    pub fn mirror(&mut self, owner: u8, selections: u64, id: UnitId) {
        let chosen = (0..MAX_SELECTIONS).filter(|number| selections >> number & 1 != 0);
        for key in chosen.flat_map(|number| key(owner, Selection(number))) {
            self.lists.entry(key).push(id);
        }
    }

    pub(super) fn is_valid(&self, setup: &MatchSetup) -> bool {
        let keys = u32::from(setup.seats) * u32::from(MAX_SELECTIONS);
        self.lists.iter().all(|(key, ids)| key < keys && ids.is_sorted_by(|a, b| a < b))
    }
}

fn key(owner: u8, selection: Selection) -> Result<u32, Refusal> {
    let key = u32::from(owner) * u32::from(MAX_SELECTIONS) + u32::from(selection.0);
    if selection.0 < MAX_SELECTIONS { Ok(key) } else { Err(Refusal::Malformed) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at, spawn, world};

    #[test]
    fn a_selection_reads_as_its_owners_living_units_each_once() {
        let (mut world, mut selections) = (world(), Selections::default());
        let slots = [0, 0, 1].map(|seat| spawn(&mut world, seat, "soldier", at(3, 3)));
        let state = &mut world.state;
        let ids = slots.map(|slot| state.units.id(slot)).repeat(2);
        selections.store(0, Selection(5), ids).unwrap();
        state.units.remove(&world.setup.rules, &mut state.control, slots[0]);
        assert!(
            selections.slots(&state.units, &state.players, 0, Selection(5)).unwrap().eq([slots[1]])
        );
        assert_eq!(selections.store(0, Selection(MAX_SELECTIONS), vec![]), Err(Refusal::Malformed));
    }
}
