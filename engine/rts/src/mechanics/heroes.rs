//! Heroes gain levels, learn skills and carry items.

use tercio_core::Pos;

use crate::event::{Event, Refusal};
use crate::ids::ItemId;
use crate::rules::{AbilityType, ItemType};
use crate::state::{Hero, Loot, StatEditor, Terrain};

/// Changes heroes, and reports what players should hear of.
pub(crate) struct Heroes<'a> {
    pub stats: StatEditor<'a>,
    pub events: &'a mut Vec<Event>,
}

impl Heroes<'_> {
    fn hero(&self, slot: usize) -> Result<Hero, Refusal> {
        self.stats.units.hero(slot).copied().ok_or(Refusal::Unable)
    }

    /// Splits experience evenly, rounding down, among a team's living heroes near `at`.
    pub fn share_experience(&mut self, team: u8, at: Pos, experience: u32, list: &mut Vec<usize>) {
        let (units, radius) = (&*self.stats.units, self.stats.rules.game().experience_radius);
        if experience == 0 {
            return;
        }
        list.clear();
        list.extend(units.heroes().filter(|&slot| {
            units.identity(slot).team == team
                && units.health(slot) > 0
                && units.positions[slot].is_within(radius, at)
        }));
        list.iter().for_each(|&slot| self.add_experience(slot, experience / list.len() as u32));
    }

    /// It does nothing to a unit that is not a hero.
    pub fn add_experience(&mut self, slot: usize, amount: u32) {
        let Ok(before) = self.hero(slot) else { return };
        let after = Hero { experience: before.experience.saturating_add(amount), ..before };
        self.stats.set_experience(slot, after.experience);
        let StatEditor { rules, units, .. } = &self.stats;
        let level = after.level(rules);
        if level > before.level(rules) {
            self.events.push(Event::Levelled {
                hero: units.id(slot),
                level,
                at: units.positions[slot],
            });
        }
    }

    /// Spends a skill point on the next rank of an ability.
    pub fn learn(&mut self, slot: usize, ability: AbilityType) -> Result<(), Refusal> {
        let kind = self.stats.units.kind(slot);
        let index = self.hero(slot)?.check_learn(self.stats.rules, kind, ability)?;
        self.stats.edit_hero(slot, |hero| hero.ranks[index] += 1);
        Ok(())
    }

    pub fn give_item(
        &mut self,
        slot: usize,
        item: ItemType,
        charges_used: u8,
    ) -> Result<(), Refusal> {
        let index = self.hero(slot)?.free_item_index()?;
        self.stats.edit_hero(slot, |hero| hero.put_item(index, Some(item), charges_used));
        let units = &self.stats.units;
        self.events.push(Event::TookItem { hero: units.id(slot), item, at: units.positions[slot] });
        Ok(())
    }

    pub fn pick_up(&mut self, loot: &mut Loot, slot: usize, id: ItemId) -> Result<(), Refusal> {
        let item = loot.find(id).ok_or(Refusal::WrongTarget)?;
        self.give_item(slot, item.kind, item.charges_used)?;
        loot.remove(id);
        Ok(())
    }

    pub fn put_down(
        &mut self,
        terrain: &Terrain,
        loot: &mut Loot,
        slot: usize,
        index: usize,
        at: Pos,
    ) -> Result<(), Refusal> {
        let hero = self.hero(slot)?;
        loot.place(terrain, hero.item(index)?, hero.charges_used[index], at);
        self.stats.edit_hero(slot, |hero| hero.put_item(index, None, 0));
        Ok(())
    }
}
