//! A hero's experience, skills and inventory.

use serde::{Deserialize, Serialize};

use crate::event::Refusal;
use crate::rules::limits::{ABILITY_SLOTS, ITEM_SLOTS};
use crate::rules::{AbilityType, ItemType, Rules, UnitType};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hero {
    pub experience: u32,
    /// How many ranks it has learnt of each of its abilities.
    pub ranks: [u8; ABILITY_SLOTS],
    pub items: [Option<ItemType>; ITEM_SLOTS],
    /// How many charges of each item have been used.
    pub charges_used: [u8; ITEM_SLOTS],
}

impl Hero {
    /// Counted from 1.
    pub fn level(&self, rules: &Rules) -> u16 {
        1 + rules.game().levels.partition_point(|&needed| needed <= self.experience) as u16
    }

    /// A hero has one skill point for each level, less the ranks that it has learnt.
    pub fn skill_points(&self, rules: &Rules) -> u16 {
        self.level(rules).saturating_sub(self.ranks.iter().map(|&rank| u16::from(rank)).sum())
    }

    /// How many ranks it has of the ability with this index, an innate one included.
    pub fn ranks_known(&self, rules: &Rules, ability: AbilityType, index: usize) -> usize {
        usize::from(self.ranks[index]) + usize::from(rules.ability(ability).innate)
    }

    /// The index of the ability in `ranks`, if a hero of this type can learn its next rank now.
    pub fn check_learn(
        &self,
        rules: &Rules,
        kind: UnitType,
        ability: AbilityType,
    ) -> Result<usize, Refusal> {
        let index = rules.unit(kind).ability_index(ability).ok_or(Refusal::Unable)?;
        let next = rules.ability(ability).ranks.get(self.ranks_known(rules, ability, index));
        let needed_level = next.ok_or(Refusal::LimitReached)?.level;
        let can_learn = self.skill_points(rules) > 0 && self.level(rules) >= needed_level;
        can_learn.then_some(index).ok_or(Refusal::NoSkillPoint)
    }

    /// The item at an index of the inventory.
    pub fn item(&self, index: usize) -> Result<ItemType, Refusal> {
        self.items.get(index).copied().flatten().ok_or(Refusal::WrongTarget)
    }

    /// The ability of the item at an index of the inventory.
    pub fn item_ability(&self, rules: &Rules, index: usize) -> Result<AbilityType, Refusal> {
        rules.item(self.item(index)?).ability.as_ref().map(|it| it.id()).ok_or(Refusal::Unable)
    }

    /// Uses one charge of the item at an index of the inventory, which disappears with its last.
    pub fn use_charge(&mut self, rules: &Rules, index: usize) {
        let Some(uses) = self.items[index].and_then(|item| rules.item(item).uses()) else { return };
        self.charges_used[index] = self.charges_used[index].saturating_add(1);
        if self.charges_used[index] >= uses {
            self.put_item(index, None, 0);
        }
    }

    pub fn put_item(&mut self, index: usize, item: Option<ItemType>, charges_used: u8) {
        (self.items[index], self.charges_used[index]) = (item, charges_used);
    }

    /// The first index of the inventory that holds nothing.
    pub fn free_item_index(&self) -> Result<usize, Refusal> {
        self.items.iter().position(Option::is_none).ok_or(Refusal::InventoryFull)
    }

    /// Whether a hero of this type that was decoded or received fits the rules.
    pub fn is_valid(&self, rules: &Rules, kind: UnitType) -> bool {
        let abilities = &rules.unit(kind).abilities;
        let exists = |(index, &learnt): (usize, &u8)| {
            let has_rank =
                |it: AbilityType| rules.has_rank(it, self.ranks_known(rules, it, index) - 1);
            learnt == 0 || abilities.get(index).is_some_and(|it| has_rank(it.id()))
        };
        self.ranks.iter().enumerate().all(exists)
            && self.items.iter().flatten().all(|&item| rules.has_item(item))
    }
}
