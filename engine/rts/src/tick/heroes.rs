//! Heroes' levels, skills and items.

use tercio_core::Pos;

use crate::event::{Event, Refusal};
use crate::ids::{ItemId, PASSIVE_TEAM, UnitId};
use crate::rules::{AbilityType, ItemType};
use crate::state::{GroundItem, Hero, Life, Task, World};

/// When more items than this lie on the ground, the oldest vanishes.
const MAX_GROUND_ITEMS: usize = 4096;

impl World {
    fn hero(&self, slot: usize) -> Result<&Hero, Refusal> {
        self.heroes.get(slot as u32).ok_or(Refusal::Unable)
    }

    /// From 1.
    pub(crate) fn level_of(&self, slot: usize) -> u16 {
        let experience = self.hero(slot).map_or(0, |hero| hero.experience);
        1 + self.cache.rules.game().levels.partition_point(|&needed| needed <= experience) as u16
    }

    /// A hero has one for each level, less the ranks that it has learnt.
    pub(crate) fn skill_points(&self, slot: usize) -> u16 {
        self.hero(slot).map_or(0, |hero| {
            self.level_of(slot).saturating_sub(hero.ranks.iter().map(|&rank| u16::from(rank)).sum())
        })
    }

    /// Splits experience evenly, rounding down, among a team's living heroes near `at`.
    pub(super) fn share_experience(&mut self, team: u8, at: Pos, experience: u32) {
        let radius = self.cache.rules.game().experience_radius;
        let shares = |world: &Self, slot: usize| {
            world.units.identities[slot].team == team
                && world.units.health[slot] > 0
                && world.units.positions[slot].is_within(radius, at)
        };
        self.with_list(
            |world, heroes| {
                heroes.extend(
                    world
                        .heroes
                        .iter()
                        .map(|(slot, _)| slot)
                        .filter(|&slot| shares(world, slot as usize)),
                )
            },
            |world, heroes| {
                heroes.iter().for_each(|&hero| {
                    world.add_experience(hero as usize, experience / heroes.len() as u32)
                })
            },
        );
    }

    pub(crate) fn add_experience(&mut self, slot: usize, experience: u32) {
        let before = self.level_of(slot);
        let Some(hero) = self.heroes.get_mut(slot as u32) else { return };
        hero.experience = hero.experience.saturating_add(experience);
        let level = self.level_of(slot);
        if level > before {
            self.refresh_stats(slot);
            self.report(Event::Levelled {
                hero: self.units.id(slot),
                level,
                at: self.units.positions[slot],
            });
        }
    }

    /// The place of the ability among the hero's, if it can learn the next rank now.
    pub(crate) fn check_learn(&self, slot: usize, ability: AbilityType) -> Result<usize, Refusal> {
        let index = self.place_of_ability(slot, ability)?;
        let next = self
            .cache
            .rules
            .ability(ability)
            .ranks
            .get(usize::from(self.hero(slot)?.ranks[index]))
            .ok_or(Refusal::LimitReached)?;
        if self.skill_points(slot) > 0 && self.level_of(slot) >= next.level {
            Ok(index)
        } else {
            Err(Refusal::NoSkillPoint)
        }
    }

    pub(super) fn learn(&mut self, slot: usize, ability: AbilityType) -> Result<(), Refusal> {
        let index = self.check_learn(slot, ability)?;
        self.heroes.entry(slot as u32).ranks[index] += 1;
        self.refresh_stats(slot);
        Ok(())
    }

    pub(super) fn item_in(&self, slot: usize, index: usize) -> Result<ItemType, Refusal> {
        self.hero(slot)?.items.get(index).copied().flatten().ok_or(Refusal::WrongTarget)
    }

    pub(super) fn item_ability(&self, slot: usize, index: usize) -> Result<AbilityType, Refusal> {
        self.cache
            .rules
            .item(self.item_in(slot, index)?)
            .ability
            .as_ref()
            .map(|it| it.id())
            .ok_or(Refusal::Unable)
    }

    fn free_item_slot(&self, slot: usize) -> Result<usize, Refusal> {
        self.hero(slot)?.items.iter().position(Option::is_none).ok_or(Refusal::InventoryFull)
    }

    fn set_item(&mut self, slot: usize, index: usize, item: Option<ItemType>) {
        self.heroes.entry(slot as u32).items[index] = item;
        self.refresh_stats(slot);
    }

    pub(crate) fn stow(&mut self, slot: usize, item: ItemType) -> Result<(), Refusal> {
        self.set_item(slot, self.free_item_slot(slot)?, Some(item));
        self.report(Event::TookItem {
            hero: self.units.id(slot),
            item,
            at: self.units.positions[slot],
        });
        Ok(())
    }

    pub(super) fn use_item(
        &mut self,
        slot: usize,
        index: usize,
        task: &Task,
    ) -> Result<(), Refusal> {
        let item = self.item_in(slot, index)?;
        self.cast(slot, self.item_ability(slot, index)?, 0, task)?;
        if self.cache.rules.item(item).consumed {
            self.set_item(slot, index, None);
        }
        Ok(())
    }

    /// Where the item lies, if the hero sees it and has room for it.
    pub(super) fn check_pick_up(&self, slot: usize, id: ItemId) -> Result<Pos, Refusal> {
        self.free_item_slot(slot)?;
        let team = self.units.identities[slot].team;
        let item = self
            .loot
            .items
            .iter()
            .find(|item| item.id == id && self.team_sees(team, item.position));
        item.map(|item| item.position).ok_or(Refusal::NotVisible)
    }

    pub(super) fn pick_up(&mut self, slot: usize, id: ItemId) -> Result<(), Refusal> {
        let place =
            self.loot.items.iter().position(|item| item.id == id).ok_or(Refusal::WrongTarget)?;
        self.stow(slot, self.loot.items[place].kind)?;
        self.loot.edit().items.remove(place);
        Ok(())
    }

    pub(super) fn put_down(&mut self, slot: usize, index: usize, at: Pos) -> Result<(), Refusal> {
        let item = self.item_in(slot, index)?;
        self.set_item(slot, index, None);
        self.lay_item(item, at);
        Ok(())
    }

    /// Lays an item at the nearest place to `at` where a unit can stand.
    pub(crate) fn lay_item(&mut self, kind: ItemType, at: Pos) {
        let position = self.cache.ground.nearest_fit(1, at).unwrap_or(at);
        let loot = self.loot.edit();
        loot.items.drain(..loot.items.len().saturating_sub(MAX_GROUND_ITEMS - 1));
        loot.items.push(GroundItem { id: ItemId(loot.next_id), kind, position });
        loot.next_id = loot.next_id.wrapping_add(1);
    }

    pub(super) fn drop_loot(&mut self, slot: usize) {
        for index in 0..self.rules_of(slot).drops.len() {
            let drop = &self.rules_of(slot).drops[index];
            let (item, chance) = (drop.item.id(), drop.chance);
            if self.dice.loot.chance(chance) {
                self.lay_item(item, self.units.positions[slot]);
            }
        }
    }

    pub(super) fn buy(&mut self, hero: usize, shop: UnitId, item: ItemType) -> Result<(), Refusal> {
        let buyer = self.units.identities[hero];
        let standing = self.units.find(shop).filter(|&shop| self.unit_sees(hero, shop));
        // A shop that is gone unseen is refused as it would be if it stood.
        let (kind, team, life) = match (standing, self.ruin_known_to(buyer.team, shop)) {
            (Some(shop), _) => {
                let seller = self.units.identities[shop];
                (seller.kind(), seller.team, seller.life)
            }
            (None, Some(ruin)) => (ruin.kind, self.player(ruin.owner).team, Life::Building),
            (None, None) => return Err(Refusal::NotVisible),
        };
        let open = life == Life::Building && [buyer.team, PASSIVE_TEAM].contains(&team);
        if !open || !self.cache.rules.unit(kind).sells.iter().any(|it| it.id() == item) {
            return Err(Refusal::WrongTarget);
        }
        self.free_item_slot(hero)?;
        let shop = standing.ok_or(Refusal::TooFar)?;
        if self.site(shop).gap(self.units.positions[hero], self.stats(hero))
            > self.cache.rules.game().shop_range
        {
            return Err(Refusal::TooFar);
        }
        let price = self.cache.rules.item(item).gold;
        self.player_mut(buyer.owner).pay(price, 0)?;
        self.stow(hero, item)
    }
}
