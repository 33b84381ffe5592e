//! The world: its four parts, and the front through which a game's own code changes them.

use tercio_core::{Dice, Fx, Pos, SeatId, SetupError, Start};

use crate::command::{Order, Target};
use crate::derived::Derived;
use crate::document::canonical;
use crate::event::{Event, Refusal};
use crate::extension::Standard;
use crate::ids::{Owner, UnitId};
use crate::map::Map;
use crate::mechanics::effects::{self, Scope, casting};
use crate::mechanics::{
    Battlefield, Blow, Damage, Effects, Heroes, Orders, Spawner, Spell, Tasks, Victory, jobs,
    transforming, transport, victory,
};
use crate::opening::{self, Opening};
use crate::rules::{AbilityType, Goods, ItemType, ResearchType, Rules, StatusType, UnitType};
use crate::scratch::Scratch;
use crate::script;
use crate::setup::{MatchSetup, Setup};
use crate::state::{Source, StatEditor, State};
use crate::store::reusing_clone;
use crate::time::{NEVER, ticks};
use crate::view::View;
use crate::widget::Widget;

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

    /// Whether the simulation has been [cancelled](tercio_core::Cancellation). A long loop of the
    /// game's own should then end, and may leave its work half done.
    pub fn is_cancelled(&self) -> bool {
        self.setup.is_cancelled()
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
            self.spawner().add(owner, kind, at.into(), 1).pop()?
        } else {
            self.spawner().mobile().add_one(owner, kind, at.into())?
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
        let slots = self.spawner().add(owner, kind, at.into(), count);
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
            Some(it) => Effects::on(self, &mut Standard, |effects| {
                casting::cast_at_once(effects, it.caster, &it.task)
            }),
            None => Ok(()),
        }
    }

    /// Takes health, whatever the armour. If that kills, `credit` gets the kill.
    pub fn damage(&mut self, unit: UnitId, amount: u32, credit: Option<Owner>) {
        if let Some(slot) = self.state.units.find(unit) {
            let credit = credit.and_then(|owner| self.setup.owner_number(owner));
            let damage = amount.try_into().unwrap_or(i32::MAX);
            let blow = Blow { attacker: None, alarm: None, credit, damage, critical: false };
            self.damage_dealer().apply(slot, blow);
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
        let scope = Scope::of_cast(units, caster, unit, at);
        Effects::on(self, &mut Standard, |it| {
            casting::apply(it, Spell::new(it.rules, ability, rank), &scope)
        });
    }

    /// Gives mana, or with an amount below 0, takes it.
    pub fn change_mana(&mut self, unit: UnitId, amount: i32) {
        self.with_unit(unit, |world, slot| {
            effects::change_mana(&mut world.state.units, slot, amount)
        });
    }

    /// Stops a unit from doing anything for so many seconds.
    pub fn stun(&mut self, unit: UnitId, seconds: Fx) {
        self.with_unit(unit, |world, slot| effects::stun(world, slot, world.after(seconds)));
    }

    /// Gives a unit a status for so many seconds, or until it is removed. What its triggers do is
    /// the doing of `giver`, or else of the unit itself.
    pub fn add_status(
        &mut self,
        unit: UnitId,
        status: StatusType,
        seconds: Option<Fx>,
        giver: Option<UnitId>,
    ) {
        let (units, until) = (&self.state.units, seconds.map_or(NEVER, |it| self.after(it)));
        let slot = units.find(unit).filter(|_| self.rules().status_name(status).is_some());
        let Some(slot) = slot else { return };
        let giver = giver.and_then(|id| units.find(id)).unwrap_or(slot);
        let source = Source { unit: units.id(giver), owner: units.identity(giver).owner };
        effects::give_buff(self, source, slot, status.into(), until);
    }

    /// Ends one of a unit's statuses.
    pub fn remove_status(&mut self, unit: UnitId, status: StatusType) {
        self.with_unit(unit, |world, slot| effects::dispel(world, 0, slot, Some(status.into())));
    }

    /// Ends what a dispel by `caster` would end on a unit.
    pub fn dispel(&mut self, unit: UnitId, caster: impl Into<Owner>) {
        if let Some(team) = self.setup.owner_number(caster).map(|it| self.state.players[it].team) {
            self.with_unit(unit, |world, slot| effects::dispel(world, team, slot, None));
        }
    }

    /// Makes a unit vanish after so many seconds, as a summoned one does.
    pub fn limit_life(&mut self, unit: UnitId, seconds: Fx) {
        let until = self.after(seconds);
        self.with_unit(unit, |world, slot| {
            world.state.units.status_mut(slot).expires_at = Some(until)
        });
    }

    /// Moves a unit to the nearest free place to `to`. Returns whether there was one.
    pub fn teleport(&mut self, unit: UnitId, to: Pos) -> bool {
        self.with_unit(unit, |world, slot| {
            !transforming::teleport(world, vec![slot], to).is_empty()
        })
    }

    /// Turns a unit into another type for so many seconds, or for good. Returns whether it could.
    pub fn morph(&mut self, unit: UnitId, kind: UnitType, seconds: Option<Fx>) -> bool {
        let until = seconds.map(|it| self.after(it));
        self.rules().has_unit(kind)
            && self.with_unit(unit, |world, slot| transforming::morph(world, slot, kind, until))
    }

    /// Hands a unit to another owner for so many seconds, or for good.
    pub fn convert(&mut self, unit: UnitId, owner: impl Into<Owner>, seconds: Option<Fx>) {
        if let Some(owner) = self.setup.owner_number(owner) {
            let until = seconds.map(|it| self.after(it));
            self.with_unit(unit, |world, slot| transforming::convert(world, slot, owner, until));
        }
    }

    /// Puts a unit aboard a carrier, however far off that is.
    ///
    /// # Errors
    /// When the carrier does not take it, or is full.
    pub fn load(&mut self, unit: UnitId, carrier: UnitId) -> Result<(), Refusal> {
        let [slot, carrier] =
            [unit, carrier].map(|id| self.state.units.find(id).ok_or(Refusal::Malformed));
        transport::load(self, slot?, carrier?)
    }

    /// Lets out those of a carrier's passengers who have room to stand.
    pub fn unload(&mut self, carrier: UnitId) {
        self.with_unit(carrier, |world, slot| {
            transport::unload(world, slot, world.state.units.positions[slot])
        });
    }

    /// Takes away the corpse of the unit that had this id. Returns whether there was one.
    pub fn remove_corpse(&mut self, unit: UnitId) -> bool {
        self.state.loot.remove_corpse(unit).is_some()
    }

    /// Gives a player gold and lumber.
    pub fn grant(&mut self, seat: SeatId, gold: u32, lumber: u32) {
        self.grant_goods(seat, Goods::new(gold, lumber));
    }

    /// Gives a player any resources.
    pub fn grant_goods(&mut self, seat: SeatId, goods: Goods) {
        if let Some(owner) = self.setup.owner_number(seat) {
            self.state.players.edit(owner).grant(goods);
        }
    }

    /// Takes gold and lumber from a player.
    ///
    /// # Errors
    /// When the player lacks either. Then nothing is taken.
    pub fn charge(&mut self, seat: SeatId, gold: u32, lumber: u32) -> Result<(), Refusal> {
        self.charge_goods(seat, Goods::new(gold, lumber))
    }

    /// Takes any resources from a player.
    ///
    /// # Errors
    /// When the player lacks some. Then nothing is taken.
    pub fn charge_goods(&mut self, seat: SeatId, goods: Goods) -> Result<(), Refusal> {
        let owner = self.setup.owner_number(seat).ok_or(Refusal::NotPlaying)?;
        self.state.players.edit(owner).pay(goods)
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
        self.heroes().give_item(slot.ok_or(Refusal::Malformed)?, item, 0)
    }

    /// Lays an item on the ground.
    pub fn place_item(&mut self, item: ItemType, at: Pos) {
        if self.rules().has_item(item) {
            self.state.loot.place(&self.state.terrain, item, 0, self.setup.clamp_to_map(at));
        }
    }

    /// Reports an [`Event::Custom`]. With a place, only those who see it notice.
    pub fn emit(&mut self, code: u32, value: i64, at: Option<Pos>) {
        self.scratch.events.push(Event::Custom { code, value, at });
    }

    /// Shows a widget to a seat, or with `None` to everyone. It replaces their widget of the same
    /// name. A choice for everyone is put to each player.
    ///
    /// # Errors
    /// When the widget is [too large](Widget::MAX_BYTES), or they have [too many](Widget::MAX_SHOWN).
    pub fn show(&mut self, seat: Option<SeatId>, widget: Widget) -> Result<(), Refusal> {
        let Self { setup, state: State { players, interface, .. }, .. } = self;
        match (seat.map(|it| setup.owner_number(it)), &widget) {
            (Some(None), _) => Ok(()),
            (None, Widget::Choice { .. }) => (0..setup.seats)
                .filter(|&it| players.is_playing(SeatId(it.into())))
                .try_for_each(|it| interface.show(Some(it), widget.clone())),
            (audience, _) => interface.show(audience.flatten(), widget),
        }
    }

    /// Takes away a seat's own widget of this [name](Widget::name), or with `None`, everyone's.
    pub fn hide(&mut self, seat: Option<SeatId>, name: &str) {
        match seat.map(|it| self.setup.owner_number(it)) {
            Some(None) => {}
            audience => self.state.interface.hide(audience.flatten(), name),
        }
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
        let mut dice = world.state.dice.creeps.clone();
        Opening { spawner: world.spawner(), dice: &mut dice }.place_all(setup, start.seats())?;
        world.state.dice.creeps = dice;
        script::prepare(&mut world, start)?;
        Ok(world)
    }

    /// The terrain and the players, with nothing placed.
    pub(crate) fn empty(setup: &Setup, start: &Start) -> Result<Self, SetupError> {
        // An unknown switch is reported first, since a newer release may allow what this one
        // refuses.
        let mut fixed = MatchSetup::new(setup, start.seats().len() as u8)?;
        fixed.workers.set_cancellation(start.cancellation());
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

    pub(crate) fn tasks(&mut self) -> Tasks<'_> {
        self.orders().tasks
    }

    pub(crate) fn spawner(&mut self) -> Spawner<'_> {
        let (setup, index) = (&self.setup, &mut self.derived.index);
        let State { tick, players, units, control, terrain, routes, vision, .. } = &mut self.state;
        Spawner { setup, tick: *tick, vision, players, units, control, terrain, routes, index }
    }

    pub(crate) fn damage_dealer(&mut self) -> Damage<'_> {
        let Self { setup, state: State { tick, units, control, .. }, derived, scratch } = self;
        Damage {
            setup,
            tick: *tick,
            units,
            control,
            index: &mut derived.index,
            events: &mut scratch.events,
        }
    }

    pub(crate) fn stats(&mut self) -> StatEditor<'_> {
        let State { tick, units, control, .. } = &mut self.state;
        StatEditor { rules: &self.setup.rules, tick: *tick, units, control }
    }

    pub(crate) fn heroes(&mut self) -> Heroes<'_> {
        let State { tick, units, control, .. } = &mut self.state;
        let stats = StatEditor { rules: &self.setup.rules, tick: *tick, units, control };
        Heroes { stats, events: &mut self.scratch.events }
    }

    /// The tick that comes so many seconds from now, and at least the next.
    pub(crate) fn after(&self, seconds: Fx) -> u32 {
        self.state.tick + ticks(seconds).max(1)
    }

    /// Changes the unit with this id, if it is still there.
    fn with_unit<R: Default>(
        &mut self,
        id: UnitId,
        change: impl FnOnce(&mut Self, usize) -> R,
    ) -> R {
        self.state.units.find(id).map(|slot| change(self, slot)).unwrap_or_default()
    }

    fn victory(&mut self) -> Victory<'_> {
        let State { tick, players, end, .. } = &mut self.state;
        Victory { tick: *tick, players, end, events: &mut self.scratch.events }
    }
}
