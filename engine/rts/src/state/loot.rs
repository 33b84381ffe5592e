//! What lies on the ground: items and corpses.

use serde::{Deserialize, Serialize};
use tercio_core::Pos;

use super::Terrain;
use crate::ids::{ItemId, Owner, UnitId};
use crate::rules::{ItemType, UnitType};
use crate::setup::MatchSetup;
use crate::store::Tracked;

/// When more items than this lie on the ground, the oldest vanishes.
const MAX_ITEMS: usize = 4096;
/// The same for corpses.
const MAX_CORPSES: usize = 1024;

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
    /// How many of its charges have been used.
    pub charges_used: u8,
}

/// What a unit has left behind, for an ability to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Corpse {
    /// The id that the unit had.
    pub unit: UnitId,
    /// Its type.
    pub kind: UnitType,
    /// Whose it was.
    pub owner: Owner,
    /// Where it lies.
    pub position: Pos,
}

#[derive(Clone, Default)]
pub(crate) struct Loot {
    pub(super) list: Tracked<ItemList>,
    /// Each with the tick at which it is gone. The oldest comes first.
    pub(super) corpses: Tracked<Vec<(Corpse, u32)>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct ItemList {
    next_id: u32,
    /// The oldest first.
    items: Vec<GroundItem>,
}

impl Loot {
    pub fn items(&self) -> &[GroundItem] {
        &self.list.items
    }

    pub fn find(&self, id: ItemId) -> Option<&GroundItem> {
        self.items().iter().find(|item| item.id == id)
    }

    /// Lays a new item at the nearest place to `at` where a unit can stand.
    pub fn place(&mut self, terrain: &Terrain, kind: ItemType, charges_used: u8, at: Pos) {
        let position = terrain.ground().nearest_fit(1, at).unwrap_or(at);
        let list = self.list.edit();
        list.items.drain(..list.items.len().saturating_sub(MAX_ITEMS - 1));
        list.items.push(GroundItem { id: ItemId(list.next_id), kind, position, charges_used });
        list.next_id = list.next_id.wrapping_add(1);
    }

    pub fn remove(&mut self, id: ItemId) {
        if let Some(index) = self.items().iter().position(|item| item.id == id) {
            self.list.edit().items.remove(index);
        }
    }

    /// Adds an item that a referee has shown.
    pub fn mirror(&mut self, item: GroundItem) {
        self.list.edit().items.push(item);
    }

    pub fn corpses(&self) -> impl Iterator<Item = &Corpse> {
        self.corpses.iter().map(|(corpse, _)| corpse)
    }

    pub fn add_corpse(&mut self, corpse: Corpse, until: u32) {
        let corpses = self.corpses.edit();
        corpses.drain(..corpses.len().saturating_sub(MAX_CORPSES - 1));
        corpses.push((corpse, until));
    }

    /// Returns the corpse, if it was there.
    pub fn remove_corpse(&mut self, unit: UnitId) -> Option<Corpse> {
        let index = self.corpses().position(|corpse| corpse.unit == unit)?;
        Some(self.corpses.edit().remove(index).0)
    }

    pub fn remove_old_corpses(&mut self, tick: u32) {
        if self.corpses.first().is_some_and(|&(_, until)| until <= tick) {
            self.corpses.edit().retain(|&(_, until)| until > tick);
        }
    }

    pub(super) fn is_valid(&self, setup: &MatchSetup) -> bool {
        self.items().iter().all(|it| setup.rules.has_item(it.kind) && setup.is_on_map(it.position))
            && self
                .corpses()
                .all(|it| setup.rules.has_unit(it.kind) && setup.is_on_map(it.position))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TREE, world};

    #[test]
    fn items_lie_on_free_ground_and_the_oldest_makes_room() {
        let (terrain, mut loot) = (world().state.terrain, Loot::default());
        (0..=MAX_ITEMS).for_each(|_| loot.place(&terrain, ItemType(0), 0, TREE.centre()));
        assert_eq!((loot.items().len(), loot.find(ItemId(0))), (MAX_ITEMS, None));
        assert!(terrain.ground().fits(1, loot.find(ItemId(1)).unwrap().position));
    }
}
