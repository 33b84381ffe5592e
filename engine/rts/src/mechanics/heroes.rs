//! Heroes gain levels, learn skills and carry items.

use tercio_core::Pos;

use super::Battlefield;
use crate::event::{Event, Refusal};
use crate::ids::{ItemId, PASSIVE_TEAM, UnitId};
use crate::rules::{AbilityType, ItemType};
use crate::state::{Hero, Loot, Players, SlotState, StatEditor, Terrain};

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
        self.stats.edit_hero(slot, |hero| *hero = after);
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

    pub fn give_item(&mut self, slot: usize, item: ItemType) -> Result<(), Refusal> {
        let index = self.hero(slot)?.free_item_index()?;
        self.stats.edit_hero(slot, |hero| hero.items[index] = Some(item));
        let units = &self.stats.units;
        self.events.push(Event::TookItem { hero: units.id(slot), item, at: units.positions[slot] });
        Ok(())
    }

    pub fn pick_up(&mut self, loot: &mut Loot, slot: usize, id: ItemId) -> Result<(), Refusal> {
        self.give_item(slot, loot.find(id).ok_or(Refusal::WrongTarget)?.kind)?;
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
        let item = self.hero(slot)?.item(index)?;
        self.stats.edit_hero(slot, |hero| hero.items[index] = None);
        loot.place(terrain, item, at);
        Ok(())
    }
}

/// Whether a hero can buy an item at a shop now, if its owner can pay.
pub(crate) fn check_purchase(
    field: Battlefield<'_>,
    players: &Players,
    hero: usize,
    shop: UnitId,
    item: ItemType,
) -> Result<(), Refusal> {
    let (rules, units) = (&field.setup.rules, field.units);
    let (own_team, standing) = (units.identity(hero).team, field.find_seen(hero, shop));
    // A shop that was destroyed unseen gives the refusal that it would give if it stood.
    let (kind, team, state) = match (standing, field.vision.ghost(own_team, shop)) {
        (Some(shop), _) => {
            (units.kind(shop), units.identity(shop).team, units.identity(shop).state)
        }
        (None, Some(ghost)) => (ghost.kind, players[ghost.owner].team, SlotState::Building),
        (None, None) => return Err(Refusal::NotVisible),
    };
    let is_open = state == SlotState::Building && [own_team, PASSIVE_TEAM].contains(&team);
    if !is_open || !rules.unit(kind).sells.iter().any(|it| it.id() == item) {
        return Err(Refusal::WrongTarget);
    }
    units.hero(hero).ok_or(Refusal::Unable)?.free_item_index()?;
    let gap = |shop| units.shape(shop).gap(units.positions[hero], units.stats(hero));
    standing.filter(|&shop| gap(shop) <= rules.game().shop_range).map(drop).ok_or(Refusal::TooFar)
}
