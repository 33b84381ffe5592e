//! What a game's own code can do to the world. An id or type that names nothing makes a call do nothing.

use tercio_core::{Dice, Pos, SeatId, SetupError};

use crate::command::{Order, Target};
use crate::document::canonical;
use crate::event::{Event, Refusal};
use crate::ids::{Owner, UnitId};
use crate::map::Map;
use crate::rules::{AbilityType, ItemType, ResearchType, Rules, UnitType};
use crate::state::World;
use crate::tick::Blow;
use crate::view::View;

impl World {
    /// Everything, with no fog.
    pub fn view(&self) -> View<'_> {
        View::new(self, None)
    }

    /// What one seat knows. A seat that the match lacks sees nothing.
    pub fn view_of(&self, seat: SeatId) -> View<'_> {
        View::new(self, Some(seat))
    }

    /// The ticks that have run. A match is a draw at 2³¹ of them.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// The match's rules.
    pub fn rules(&self) -> &Rules {
        &self.cache.rules
    }

    /// The match's map.
    pub fn map(&self) -> &Map {
        &self.cache.map
    }

    /// The centre of the map's first object of a kind, in any letter case.
    ///
    /// # Errors
    /// When the map has none.
    pub fn landmark(&self, kind: &str) -> Result<Pos, SetupError> {
        let found =
            self.map().objects().iter().find(|object| canonical(&object.kind) == canonical(kind));
        let missing = || SetupError::new(format!("this game needs a `{kind}` object on its map"));
        found.map(|object| object.at.centre()).ok_or_else(missing)
    }

    /// Dice for the game's own rolls. The engine never rolls them.
    pub fn dice(&mut self) -> &mut Dice {
        &mut self.dice.custom
    }

    /// Adds a unit at the nearest place to `at` where the terrain allows, or a finished building on
    /// the nearest free site. A fallen hero of that type and owner comes back with its levels and items.
    pub fn spawn(
        &mut self,
        owner: impl Into<Owner>,
        kind: UnitType,
        at: impl Into<Pos>,
    ) -> Option<UnitId> {
        let at = at.into();
        let owner =
            self.index_of(owner.into()).filter(|_| self.rules().unit_name(kind).is_some())?;
        let slot = match self.rules().unit(kind).is_building() {
            true => *self.add_units(owner, kind, at, 1).first()? as usize,
            false => self.add_unit(owner, kind, at)?,
        };
        Some(self.units.id(slot))
    }

    /// Adds up to `count` units, packed around `at` and clear of other units.
    pub fn spawn_group(
        &mut self,
        owner: impl Into<Owner>,
        kind: UnitType,
        at: impl Into<Pos>,
        count: u32,
    ) -> Vec<UnitId> {
        let Some(owner) =
            self.index_of(owner.into()).filter(|_| self.rules().unit_name(kind).is_some())
        else {
            return Vec::new();
        };
        self.add_units(owner, kind, at.into(), count)
            .into_iter()
            .map(|slot| self.units.id(slot as usize))
            .collect()
    }

    /// Gives an order to units of any owner, with no regard to fog; with `queue`, after their others.
    ///
    /// # Errors
    /// When none of them can follow it.
    pub fn order(&mut self, units: &[UnitId], order: Order, queue: bool) -> Result<(), Refusal> {
        self.with_list(
            |world, slots| {
                slots.extend(
                    units.iter().filter_map(|&id| world.units.find(id)).map(|slot| slot as u32),
                )
            },
            |world, slots| world.give_order(slots, order, queue, None),
        )
    }

    /// Takes health, whatever the armour. If that kills, `credit` gets the kill.
    pub fn damage(&mut self, unit: UnitId, amount: u32, credit: Option<Owner>) {
        if let Some(slot) = self.units.find(unit) {
            let (owner, damage) = (
                credit.and_then(|owner| self.index_of(owner)),
                amount.try_into().unwrap_or(i32::MAX),
            );
            self.harm(slot, Blow { attacker: UnitId::NONE, owner, damage, critical: false });
        }
    }

    /// Gives health.
    pub fn restore_health(&mut self, unit: UnitId, amount: u32) {
        if let Some(slot) = self.units.find(unit) {
            self.heal(slot, amount.try_into().unwrap_or(i32::MAX));
        }
    }

    /// Kills a unit, even an invulnerable one, with nobody to credit. It goes with the tick's other dead.
    pub fn kill(&mut self, unit: UnitId) {
        if let Some(slot) = self.units.find(unit) {
            self.doom(slot);
        }
    }

    /// Does the effects of an ability's rank, counted from 1, for nothing: no mana, range or cooldown.
    pub fn apply_ability(
        &mut self,
        caster: UnitId,
        ability: AbilityType,
        rank: u8,
        target: Target,
    ) {
        let rank = usize::from(rank).wrapping_sub(1);
        let known = self.rules().ability_name(ability).is_some()
            && rank < self.rules().ability(ability).ranks.len();
        let Some(caster) = self.units.find(caster).filter(|_| known) else { return };
        let (unit, at) = match target {
            Target::Point(at) => (None, self.on_map(at)),
            Target::Unit(id) => match self.units.find(id) {
                Some(slot) => (Some(slot), self.units.positions[slot]),
                None => return,
            },
            Target::None => (Some(caster), self.units.positions[caster]),
        };
        self.take_effect(caster, ability, rank, unit, at);
    }

    /// Gives a player gold and lumber.
    pub fn grant(&mut self, seat: SeatId, gold: u32, lumber: u32) {
        if let Some(owner) = self.index_of(seat.into()) {
            self.player_mut(owner).grant(gold, lumber);
        }
    }

    /// Takes gold and lumber from a player.
    ///
    /// # Errors
    /// When the player lacks either. Then nothing is taken.
    pub fn charge(&mut self, seat: SeatId, gold: u32, lumber: u32) -> Result<(), Refusal> {
        let owner = self.index_of(seat.into()).ok_or(Refusal::NotPlaying)?;
        self.player_mut(owner).pay(gold, lumber)
    }

    /// Gives a player research for nothing.
    pub fn grant_research(&mut self, seat: SeatId, research: ResearchType) {
        if let Some(owner) =
            self.index_of(seat.into()).filter(|_| self.rules().research_name(research).is_some())
        {
            self.add_research(owner, research);
        }
    }

    /// Gives a hero experience.
    pub fn grant_experience(&mut self, hero: UnitId, experience: u32) {
        if let Some(slot) = self.units.find(hero) {
            self.add_experience(slot, experience);
        }
    }

    /// Puts an item in a hero's inventory.
    ///
    /// # Errors
    /// When that is not a hero, or its inventory is full.
    pub fn grant_item(&mut self, hero: UnitId, item: ItemType) -> Result<(), Refusal> {
        let slot = self
            .units
            .find(hero)
            .filter(|_| self.rules().item_name(item).is_some())
            .ok_or(Refusal::Malformed)?;
        self.stow(slot, item)
    }

    /// Lays an item on the ground.
    pub fn place_item(&mut self, item: ItemType, at: Pos) {
        if self.rules().item_name(item).is_some() {
            self.lay_item(item, self.on_map(at));
        }
    }

    /// Reports an [`Event::Custom`]. With a place, only those who see it notice.
    pub fn emit(&mut self, code: u32, value: i64, at: Option<Pos>) {
        self.report(Event::Custom { code, value, at });
    }
}
