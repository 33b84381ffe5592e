//! The world: its four parts, and the front through which a game's own code changes them.

use tercio_core::{Dice, Pos, SeatId, SetupError, Start};

use crate::command::{Order, Target};
use crate::derived::Derived;
use crate::document::canonical;
use crate::event::{Event, Refusal};
use crate::ids::{Owner, UnitId};
use crate::map::Map;
use crate::mechanics::{
    Battlefield, Effects, Heroes, Hit, Orders, Spawner, Tasks, Victory, jobs, victory,
};
use crate::opening::{self, Opening};
use crate::rules::{AbilityType, ItemType, ResearchType, Rules, UnitType};
use crate::scratch::Scratch;
use crate::setup::{MatchSetup, Setup};
use crate::state::{StatEditor, State};
use crate::store::reusing_clone;
use crate::view::View;

reusing_clone! {
    /// The whole state of an RTS match, as a game's [`Extension`](crate::Extension) sees it.
    ///
    /// An id or type that names nothing makes a call do nothing. Clients read the world through a
    /// [`View`] instead.
    pub struct World {
        /// The rules and the map, which no tick changes.
        pub(crate) setup: MatchSetup,
        /// What is stored and hashed.
        pub(crate) state: State,
        /// What is worked out from the state when it is needed.
        pub(crate) derived: Derived,
        /// Working memory.
        pub(crate) scratch: Scratch,
    }
}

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
        self.state.tick
    }

    /// The match's rules.
    pub fn rules(&self) -> &Rules {
        &self.setup.rules
    }

    /// The match's map.
    pub fn map(&self) -> &Map {
        &self.setup.map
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
        &mut self.state.dice.custom
    }

    /// Adds a unit at the nearest place to `at` where the terrain allows, or a finished building on
    /// the nearest free site. A fallen hero of that type and owner comes back with its levels and
    /// items.
    pub fn spawn(
        &mut self,
        owner: impl Into<Owner>,
        kind: UnitType,
        at: impl Into<Pos>,
    ) -> Option<UnitId> {
        let owner = self.setup.owner_number(owner).filter(|_| self.rules().has_unit(kind))?;
        let slot = if self.rules().unit(kind).is_building() {
            self.effects().spawner().add(owner, kind, at.into(), 1).pop()?
        } else {
            self.effects().spawner().mobile().add_one(owner, kind, at.into())?
        };
        Some(self.state.units.id(slot))
    }

    /// Adds up to `count` units, packed around `at` and clear of other units.
    pub fn spawn_group(
        &mut self,
        owner: impl Into<Owner>,
        kind: UnitType,
        at: impl Into<Pos>,
        count: u32,
    ) -> Vec<UnitId> {
        let owner = self.setup.owner_number(owner).filter(|_| self.rules().has_unit(kind));
        let Some(owner) = owner else { return Vec::new() };
        let slots = self.effects().spawner().add(owner, kind, at.into(), count);
        slots.into_iter().map(|slot| self.state.units.id(slot)).collect()
    }

    /// Gives an order to units of any owner, with no regard to fog; with `queue`, after their
    /// others.
    ///
    /// # Errors
    /// When none of them can follow it.
    pub fn order(&mut self, units: &[UnitId], order: Order, queue: bool) -> Result<(), Refusal> {
        let slots: Vec<usize> = units.iter().filter_map(|&id| self.state.units.find(id)).collect();
        match self.orders().give(&slots, order, queue)? {
            Some(instant) => self.effects().cast(instant.caster, &instant.task),
            None => Ok(()),
        }
    }

    /// Takes health, whatever the armour. If that kills, `credit` gets the kill.
    pub fn damage(&mut self, unit: UnitId, amount: u32, credit: Option<Owner>) {
        if let Some(slot) = self.state.units.find(unit) {
            let credit = credit.and_then(|owner| self.setup.owner_number(owner));
            let damage = amount.try_into().unwrap_or(i32::MAX);
            let hit = Hit { attacker: None, credit, damage, critical: false };
            self.effects().damage().apply(slot, hit);
        }
    }

    /// Gives health.
    pub fn restore_health(&mut self, unit: UnitId, amount: u32) {
        if let Some(slot) = self.state.units.find(unit) {
            self.state.units.heal(slot, amount.try_into().unwrap_or(i32::MAX));
        }
    }

    /// Kills a unit, even an invulnerable one, with nobody to credit. It goes with the tick's other
    /// dead.
    pub fn kill(&mut self, unit: UnitId) {
        if let Some(slot) = self.state.units.find(unit) {
            self.state.units.kill(slot);
        }
    }

    /// Does the effects of an ability's rank, counted from 1, for nothing: no mana, range or
    /// cooldown.
    pub fn apply_ability(
        &mut self,
        caster: UnitId,
        ability: AbilityType,
        rank: u8,
        target: Target,
    ) {
        let (units, rank) = (&self.state.units, usize::from(rank).wrapping_sub(1));
        let caster = units.find(caster).filter(|_| self.rules().has_rank(ability, rank));
        let Some(caster) = caster else { return };
        let (unit, at) = match target {
            Target::Point(at) => (None, self.setup.clamp_to_map(at)),
            Target::Unit(id) => match units.find(id) {
                Some(slot) => (Some(slot), units.positions[slot]),
                None => return,
            },
            Target::None => (Some(caster), units.positions[caster]),
        };
        self.effects().apply(caster, ability, rank, unit, at);
    }

    /// Gives a player gold and lumber.
    pub fn grant(&mut self, seat: SeatId, gold: u32, lumber: u32) {
        if let Some(owner) = self.setup.owner_number(seat) {
            self.state.players.edit(owner).grant(gold, lumber);
        }
    }

    /// Takes gold and lumber from a player.
    ///
    /// # Errors
    /// When the player lacks either. Then nothing is taken.
    pub fn charge(&mut self, seat: SeatId, gold: u32, lumber: u32) -> Result<(), Refusal> {
        let owner = self.setup.owner_number(seat).ok_or(Refusal::NotPlaying)?;
        self.state.players.edit(owner).pay(gold, lumber)
    }

    /// Gives a player research for nothing.
    pub fn grant_research(&mut self, seat: SeatId, research: ResearchType) {
        let Self { setup, state: State { tick, players, units, control, .. }, scratch, .. } = self;
        if let Some(owner) = setup.owner_number(seat).filter(|_| setup.rules.has_research(research))
        {
            let event =
                jobs::complete_research(setup, *tick, players, units, control, owner, research);
            scratch.events.extend(event);
        }
    }

    /// Gives a hero experience.
    pub fn grant_experience(&mut self, hero: UnitId, experience: u32) {
        if let Some(slot) = self.state.units.find(hero) {
            self.heroes().add_experience(slot, experience);
        }
    }

    /// Puts an item in a hero's inventory.
    ///
    /// # Errors
    /// When that is not a hero, or its inventory is full.
    pub fn grant_item(&mut self, hero: UnitId, item: ItemType) -> Result<(), Refusal> {
        let slot = self.state.units.find(hero).filter(|_| self.rules().has_item(item));
        self.heroes().give_item(slot.ok_or(Refusal::Malformed)?, item)
    }

    /// Lays an item on the ground.
    pub fn place_item(&mut self, item: ItemType, at: Pos) {
        if self.rules().has_item(item) {
            self.state.loot.place(&self.state.terrain, item, self.setup.clamp_to_map(at));
        }
    }

    /// Reports an [`Event::Custom`]. With a place, only those who see it notice.
    pub fn emit(&mut self, code: u32, value: i64, at: Option<Pos>) {
        self.scratch.events.push(Event::Custom { code, value, at });
    }

    /// Whether a seat is occupied, and neither defeated nor resigned.
    pub fn is_playing(&self, seat: SeatId) -> bool {
        self.state.players.is_playing(seat)
    }

    /// Puts a player out of the match. Their units stay, and defend themselves.
    pub fn defeat(&mut self, seat: SeatId) {
        self.victory().defeat(seat);
    }

    /// Ends the match. The players of `team` who are still playing win and the rest lose; with
    /// `None`, all lose.
    pub fn declare_victory(&mut self, team: Option<u16>) {
        self.victory().declare_victory(team);
    }

    /// Ends the match with no winner.
    pub fn declare_draw(&mut self) {
        self.victory().declare_draw();
    }

    /// The standard rule of defeat: a player who started with a building is out with the last one,
    /// and any other with their last unit. It does nothing in a sandbox.
    pub fn defeat_the_destroyed(&mut self) {
        for owner in 0..self.setup.seats {
            let State { contested, players, units, .. } = &self.state;
            if *contested && victory::is_destroyed(players, units, owner) {
                self.defeat(SeatId(owner.into()));
            }
        }
    }

    /// The standard rule of victory: the last team playing wins, and if the last ones go out
    /// together it is a draw. A match of one team ends only when it loses.
    pub fn crown_the_last_team(&mut self) {
        self.victory().crown_the_last_team();
    }
}

/// Making a world, and lending its parts to a mechanic.
impl World {
    /// The world before its first tick.
    pub(crate) fn new(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        let mut world = Self::empty(setup, start)?;
        let State { dice, players, units, control, terrain, routes, vision, .. } = &mut world.state;
        let index = &mut world.derived.index;
        let spawner = Spawner {
            setup: &world.setup,
            tick: 0,
            vision,
            players,
            units,
            control,
            terrain,
            routes,
            index,
        };
        Opening { spawner, dice: &mut dice.creeps }.place_all(setup, start.seats())?;
        Ok(world)
    }

    /// The terrain and the players, with nothing placed.
    pub(crate) fn empty(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        // An unknown switch is reported first, since a newer release may allow what this one
        // refuses.
        let fixed = MatchSetup::new(setup, start.seats().len() as u8)?;
        opening::check_start(setup, start)?;
        let state = State::new(&fixed, start, !setup.is_sandbox());
        Ok(Self::from_parts(fixed, state))
    }

    pub(crate) fn from_parts(setup: MatchSetup, state: State) -> Self {
        Self { setup, state, derived: Derived::default(), scratch: Scratch::default() }
    }

    pub(crate) fn field(&self) -> Battlefield<'_> {
        let State { tick, units, terrain, vision, .. } = &self.state;
        Battlefield { setup: &self.setup, tick: *tick, units, terrain, vision }
    }

    pub(crate) fn orders(&mut self) -> Orders<'_> {
        let State { tick, players, units, control, terrain, loot, vision, .. } = &mut self.state;
        let field = Battlefield { setup: &self.setup, tick: *tick, units, terrain, vision };
        Orders { tasks: Tasks { field, control, events: &mut self.scratch.events }, players, loot }
    }

    pub(crate) fn effects(&mut self) -> Effects<'_> {
        let (setup, index, events) =
            (&self.setup, &mut self.derived.index, &mut self.scratch.events);
        let State { tick, dice, players, units, control, terrain, routes, vision, .. } =
            &mut self.state;
        Effects {
            setup,
            tick: *tick,
            vision,
            dice,
            players,
            units,
            control,
            terrain,
            routes,
            index,
            events,
        }
    }

    pub(crate) fn heroes(&mut self) -> Heroes<'_> {
        let State { tick, players, units, control, .. } = &mut self.state;
        let stats = StatEditor { rules: &self.setup.rules, tick: *tick, players, units, control };
        Heroes { stats, events: &mut self.scratch.events }
    }

    fn victory(&mut self) -> Victory<'_> {
        let State { tick, players, end, .. } = &mut self.state;
        Victory { tick: *tick, players, end, events: &mut self.scratch.events }
    }
}
