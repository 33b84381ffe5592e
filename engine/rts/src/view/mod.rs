//! What a client or a bot reads. Nothing here changes the state, so looking never causes a desync.

mod casting;
mod cells;
mod things;
mod unit;

use tercio_core::{Fx, Pos, SeatId};
use tercio_nav::{Cell, Rect, Search};

pub use casting::AbilityView;
pub use things::{LogLine, PlayerView, Projectile, Remembered};
pub use unit::{HeroView, UnitView};

use crate::command::Selection;
use crate::event::{Event, Refusal};
use crate::ids::{CREEP_TEAM, Owner, UnitId};
use crate::map::{Map, Tile, seat_starts};
use crate::mechanics::{OnFoot, construction, jobs, on_foot, shops};
use crate::rules::{ItemType, ResearchType, Rules, TimeOfDay, UnitType};
use crate::script::Script;
use crate::setup::Role;
use crate::space::Shape;
use crate::state::{Corpse, GroundItem, State};
use crate::widget::Widget;
use crate::world::World;

/// The match as one seat knows it, or with no fog.
#[derive(Clone, Copy)]
pub struct View<'a> {
    world: &'a World,
    perspective: Perspective,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Perspective {
    All,
    Seat {
        owner: u8,
        team: u8,
    },
    /// A seat that the match lacks.
    Blind,
}

impl<'a> View<'a> {
    pub(crate) fn new(world: &'a World, seat: Option<SeatId>) -> Self {
        let perspective = match seat.map(|seat| world.setup.owner_number(seat)) {
            None => Perspective::All,
            Some(Some(owner)) => Perspective::Seat { owner, team: world.state.players[owner].team },
            Some(None) => Perspective::Blind,
        };
        Self { world, perspective }
    }

    fn owner(&self) -> Option<u8> {
        if let Perspective::Seat { owner, .. } = self.perspective { Some(owner) } else { None }
    }

    /// The team whose knowledge of the terrain this view has. That of the creeps is the truth.
    fn team(&self) -> u8 {
        if let Perspective::Seat { team, .. } = self.perspective { team } else { CREEP_TEAM }
    }

    /// Whether this view may know what only that team knows.
    pub(crate) fn knows_secrets_of(&self, team: u8) -> bool {
        self.perspective == Perspective::All
            || matches!(self.perspective, Perspective::Seat { team: own, .. } if own == team)
    }

    /// Whose view this is; `None` for the view with no fog.
    pub fn seat(&self) -> Option<SeatId> {
        self.owner().map(|owner| SeatId(owner.into()))
    }

    /// The ticks that have run. A match is a draw at 2³¹ of them.
    pub fn tick(&self) -> u32 {
        self.world.state.tick
    }

    /// Whether it is day or night.
    pub fn time_of_day(&self) -> TimeOfDay {
        self.world.state.units.time_of_day()
    }

    /// The match's rules.
    pub fn rules(&self) -> &'a Rules {
        &self.world.setup.rules
    }

    /// The match's script, if it has one.
    pub fn script(&self) -> Option<&'a Script> {
        self.world.setup.script.as_ref()
    }

    /// What a custom game shows to this seat. Any other view has only what is shown to everyone.
    pub fn widgets(&self) -> impl Iterator<Item = &'a Widget> + use<'a> {
        self.world.state.interface.seen_by(self.owner())
    }

    /// The last 256 lines that the script has printed. Only the view with no fog has them.
    pub fn script_log(&self) -> impl Iterator<Item = LogLine<'a>> + use<'a> {
        let is_open = self.perspective == Perspective::All;
        let lines = self.world.state.script.log.lines().filter(move |_| is_open);
        lines.map(|(number, tick, text)| LogLine { number, tick, text })
    }

    /// The name of each of the script's variables, and its value as the script would print it. Only
    /// the view with no fog has them.
    pub fn script_variables(&self) -> impl Iterator<Item = (&'a str, String)> + use<'a> {
        let is_open = self.perspective == Perspective::All;
        let variables = self.world.state.script.variables.iter().filter(move |_| is_open);
        variables.map(|(name, value)| (&name[..], value.to_text()))
    }

    /// The map as it was at the start.
    pub fn map(&self) -> &'a Map {
        &self.world.setup.map
    }

    /// Each seat's start, in the order of the seats. Allies have neighbouring ones, unless the map
    /// numbers its starts. Everyone knows them.
    pub fn starts(&self) -> Vec<Cell> {
        seat_starts(&self.world.setup, &self.world.state.players)
    }

    /// Every seat's player, in order.
    pub fn players(&self) -> impl Iterator<Item = PlayerView<'a>> + use<'a> {
        let view = *self;
        (0..self.world.setup.seats).map(move |owner| PlayerView { view, owner })
    }

    /// One seat's player.
    pub fn player(&self, seat: SeatId) -> Option<PlayerView<'a>> {
        self.players().nth(seat.index())
    }

    /// Whether a cell is in sight now. The fog is worked out every 8 ticks.
    pub fn is_visible(&self, cell: Cell) -> bool {
        match self.perspective {
            Perspective::Seat { team, .. } => {
                self.world.state.vision.fog[usize::from(team)].is_visible(self.map(), cell)
            }
            perspective => perspective == Perspective::All,
        }
    }

    /// Whether a cell has ever been in sight.
    pub fn is_explored(&self, cell: Cell) -> bool {
        match self.perspective {
            Perspective::Seat { team, .. } => {
                self.world.state.vision.fog[usize::from(team)].is_explored(self.map(), cell)
            }
            perspective => perspective == Perspective::All,
        }
    }

    /// Whether a tree stands at a cell. One that is felled in the fog stands until its place is
    /// seen.
    pub fn is_tree(&self, cell: Cell) -> bool {
        match self.perspective {
            Perspective::Blind => self.map().tile(cell.x, cell.y) == Tile::Tree,
            _ => self.world.state.terrain.is_tree_to(&self.world.setup, self.team(), cell),
        }
    }

    /// The lumber in the tree at a cell that is in sight; 0 where none stands.
    pub fn lumber_left(&self, cell: Cell) -> Option<u32> {
        self.is_visible(cell).then(|| self.world.state.terrain.lumber_at(&self.world.setup, cell))
    }

    fn shows(&self, slot: usize) -> bool {
        let identity = self.world.state.units.identity(slot);
        match self.perspective {
            _ if !identity.is_present() => self.knows_secrets_of(identity.team),
            // A thin client holds only what it is shown, and draws it a little out of step with the
            // fog.
            Perspective::Seat { .. } if self.world.setup.role == Role::Puppet => true,
            Perspective::Seat { team, .. } if identity.team != team && identity.is_building() => {
                self.world.state.vision.fog[usize::from(team)]
                    .sees_any(self.map(), self.world.state.units.footprint(self.rules(), slot))
            }
            Perspective::Seat { team, .. } => self.world.field().team_knows(team, slot),
            perspective => perspective == Perspective::All,
        }
    }

    /// The units and buildings in sight, by slot. Those who are aboard another are left out.
    pub fn units(&self) -> impl Iterator<Item = UnitView<'a>> + use<'a> {
        let view = *self;
        self.world
            .state
            .units
            .slots()
            .filter(move |&slot| {
                view.world.state.units.identity(slot).is_present() && view.shows(slot)
            })
            .map(move |slot| UnitView { view, slot })
    }

    /// The same, each followed by [those who are inside it](UnitView::passengers).
    pub fn units_and_passengers(&self) -> impl Iterator<Item = UnitView<'a>> + use<'a> {
        self.units().flat_map(|unit| std::iter::once(unit).chain(unit.passengers()))
    }

    /// How many units and buildings are in sight.
    pub fn unit_count(&self) -> usize {
        if self.perspective == Perspective::All {
            let units = &self.world.state.units;
            units.living() - units.statuses().filter(|(_, it)| it.carrier().is_some()).count()
        } else {
            self.units().count()
        }
    }

    /// This seat's own units and buildings, by slot, with those who are aboard another.
    pub fn own_units(&self) -> impl Iterator<Item = UnitView<'a>> + use<'a> {
        let view = *self;
        let own =
            move |&slot: &usize| Some(view.world.state.units.identity(slot).owner) == view.owner();
        self.world.state.units.slots().filter(own).map(move |slot| UnitView { view, slot })
    }

    /// A unit or building, if it is alive and in sight, or aboard a transport of this seat's team.
    pub fn unit(&self, id: UnitId) -> Option<UnitView<'a>> {
        self.world
            .state
            .units
            .find(id)
            .filter(|&slot| self.shows(slot))
            .map(|slot| UnitView { view: *self, slot })
    }

    /// Others' buildings that were seen and are now out of sight. Some may be gone. Mines are known
    /// from the start.
    pub fn remembered(&self) -> impl Iterator<Item = Remembered> + use<'a> {
        let (view, setup, State { units, vision, .. }) =
            (*self, &self.world.setup, &self.world.state);
        let remember = |id, kind, owner, position| {
            let footprint = setup.rules.unit(kind).footprint_at(position);
            Remembered { id, kind, owner: setup.owner(owner), position, footprint }
        };
        let mut all = Vec::new();
        if let Perspective::Seat { team, .. } = self.perspective {
            let known = units.buildings().filter(|(_, it)| it.known_by >> team & 1 != 0);
            all.extend(known.filter(|&(slot, _)| !view.shows(slot)).map(|(slot, _)| {
                let owner = units.identity(slot).owner;
                remember(units.id(slot), units.kind(slot), owner, units.positions[slot])
            }));
            let ghosts = vision.ghosts_known_to(team);
            all.extend(ghosts.map(|it| remember(it.id, it.kind, it.owner, it.position)));
        }
        // They are sorted, so that their order does not tell which are gone.
        all.sort_unstable_by_key(|building| building.id);
        all.into_iter()
    }

    /// The projectiles in sight.
    pub fn projectiles(&self) -> impl Iterator<Item = Projectile> + use<'a> {
        let view = *self;
        self.world
            .state
            .shots
            .iter()
            .map(move |shot| Projectile::new(view, shot))
            .filter(move |it| view.is_visible(Cell::of(it.position)))
    }

    /// The items on the ground that are in sight.
    pub fn items(&self) -> impl Iterator<Item = GroundItem> + use<'a> {
        let view = *self;
        self.world
            .state
            .loot
            .items()
            .iter()
            .copied()
            .filter(move |item| view.is_visible(Cell::of(item.position)))
    }

    /// The corpses in sight. They are kept only if some ability uses them.
    pub fn corpses(&self) -> impl Iterator<Item = Corpse> + use<'a> {
        let view = *self;
        self.world
            .state
            .loot
            .corpses()
            .copied()
            .filter(move |it| view.is_visible(Cell::of(it.position)))
    }

    /// Whether this seat may give orders to an owner's units: its own, or an ally's who shares control.
    pub fn can_command(&self, owner: Owner) -> bool {
        let owners = self.owner().map_or(0, |own| self.world.state.players.commanded_by(own));
        self.world.setup.owner_number(owner).is_some_and(|it| owners >> it & 1 != 0)
    }

    /// A phrase for the player that names the resource, or that is the custom game's own.
    pub fn explain(&self, refusal: Refusal) -> String {
        let exact = match refusal {
            Refusal::NotEnough(it) => {
                Some(format!("not enough {}", self.rules().resource_title(it).to_lowercase()))
            }
            Refusal::Custom(it) => {
                self.world.setup.refusals.get(usize::from(it)).map(|&it| it.to_owned())
            }
            _ => None,
        };
        exact.unwrap_or_else(|| refusal.to_string())
    }

    /// The living units in one of this seat's selections.
    pub fn selection(&self, selection: Selection) -> impl Iterator<Item = UnitView<'a>> + use<'a> {
        let (view, State { selections, units, players, .. }) = (*self, &self.world.state);
        let slots =
            self.owner().and_then(|owner| selections.slots(units, players, owner, selection).ok());
        slots.into_iter().flatten().map(move |slot| UnitView { view, slot })
    }

    /// Whether units of this owner are of another team than this seat, and not just nobody's.
    pub fn is_hostile(&self, owner: Owner) -> bool {
        let team =
            self.world.setup.owner_number(owner).map(|owner| self.world.state.players[owner].team);
        owner != Owner::Nobody && team.is_some_and(|team| !self.knows_secrets_of(team))
    }

    /// What a click at `point` picks: of those within `slack` of it, a unit before a building, then
    /// the nearest.
    pub fn pick(&self, point: Pos, slack: Fx) -> Option<UnitView<'a>> {
        let under = self
            .units()
            .filter(|unit| self.world.state.units.shape(unit.slot).is_within(slack, point));
        under.min_by_key(|unit| (unit.is_building(), unit.position().distance(point)))
    }

    /// What a [`Command::SelectBox`](crate::Command::SelectBox) would select now.
    pub fn pick_box(&self, from: Pos, to: Pos) -> Vec<UnitId> {
        self.owner().map(|owner| self.world.state.units.in_box(owner, from, to)).unwrap_or_default()
    }

    /// The cells that a building centred on `cell` would block, if nothing known is in the way.
    ///
    /// # Errors
    /// Why it cannot stand there.
    pub fn check_site(&self, kind: UnitType, cell: Cell) -> Result<Rect, Refusal> {
        if !self.rules().has_building(kind) {
            return Err(Refusal::Malformed);
        }
        construction::check_site(self.world.field(), self.team(), kind, cell)
    }

    /// Whether this seat has the prerequisites, means and supply to train or build one of a type.
    ///
    /// # Errors
    /// What it lacks.
    pub fn check_unit(&self, kind: UnitType) -> Result<(), Refusal> {
        self.rules().unit_name(kind).ok_or(Refusal::Malformed)?;
        let (owner, state) = (self.owner().ok_or(Refusal::NotPlaying)?, &self.world.state);
        jobs::check_unit(self.rules(), &state.players, &state.units, owner, kind)
    }

    /// Whether this seat may start this research.
    ///
    /// # Errors
    /// What it lacks, or [`Refusal::LimitReached`] if the research is done or queued.
    pub fn check_research(&self, research: ResearchType) -> Result<(), Refusal> {
        self.rules().research_name(research).ok_or(Refusal::Malformed)?;
        let (owner, state) = (self.owner().ok_or(Refusal::NotPlaying)?, &self.world.state);
        jobs::check_research(self.rules(), &state.players, &state.units, owner, research)
    }

    /// Whether this seat can buy a unit of a type at a shop now.
    ///
    /// # Errors
    /// What it lacks.
    pub fn check_hire(&self, shop: UnitId, kind: UnitType) -> Result<(), Refusal> {
        let (owner, world) = (self.owner().ok_or(Refusal::NotPlaying)?, self.world);
        shops::check_hire(world.field(), &world.state.players, owner, shop, kind).map(drop)
    }

    /// Whether a hero that this seat commands can buy an item at a shop now.
    ///
    /// # Errors
    /// What it lacks.
    pub fn check_purchase(
        &self,
        hero: UnitId,
        shop: UnitId,
        item: ItemType,
    ) -> Result<(), Refusal> {
        let State { players, units, .. } = &self.world.state;
        let hero =
            units.find_own(players.commanded_by(self.owner().ok_or(Refusal::NotPlaying)?), hero)?;
        shops::check_purchase(self.world.field(), players, hero, shop, item)?;
        players[units.identity(hero).owner].afford(self.rules().item(item).price())
    }

    /// The turns of the route that a unit of this type would take, ending at the nearest point to
    /// `to` that it can reach. Like the unit, it knows only the ground that the seat knows.
    pub fn path_preview(&self, kind: UnitType, from: Pos, to: Pos) -> Vec<Pos> {
        let World { setup, state, .. } = self.world;
        let (from, to, mut points) = (setup.clamp_to_map(from), setup.clamp_to_map(to), Vec::new());
        if setup.rules.has_unit(kind) && !setup.rules.unit(kind).is_building() {
            let stats = state.units.base_stats(0, kind);
            if stats.flies {
                points.push(to);
            } else {
                let (ground, size) =
                    (state.terrain.grounds_known_to(self.team()).of(stats.movement), stats.size);
                let (search, to) = (&mut Search::default(), Shape::point(to));
                on_foot::route(setup, OnFoot { ground, size }, search, from, to, &mut points);
            }
        }
        points
    }

    /// Whether this seat may know of an event of the last tick.
    pub fn notices(&self, event: &Event) -> bool {
        let own = |seat: SeatId| self.perspective == Perspective::All || self.seat() == Some(seat);
        let is_ally = |seat| self.player(seat).is_some() && !self.is_hostile(Owner::Seat(seat));
        let is_owner = |owner| self.seat().map(Owner::Seat) == Some(owner);
        let sees = |at| self.is_visible(Cell::of(at));
        // What an invisible unit does or suffers would give it away.
        let sees_unit = |id, at| {
            let units = &self.world.state.units;
            let is_concealed = |slot| {
                !self.knows_secrets_of(units.identity(slot).team)
                    && units.is_concealed_from(self.team(), slot)
            };
            sees(at) && !units.find(id).is_some_and(is_concealed)
        };
        match *event {
            Event::Refused { seat, .. }
            | Event::Researched { seat, .. }
            | Event::Delivered { seat, .. } => own(seat),
            Event::Pinged { seat, .. }
            | Event::Gave { seat, .. }
            | Event::SharedControl { seat, .. } => is_ally(seat),
            Event::Placed { seat, at, .. } | Event::Built { seat, at, .. } => own(seat) || sees(at),
            Event::Trained { seat, unit, at, .. } => own(seat) || sees_unit(unit, at),
            Event::Died { owner, at, killer, was_hidden, .. } => {
                let is_party = |it| matches!(it, Owner::Seat(seat) if is_ally(seat));
                let is_told = self.perspective == Perspective::All
                    || is_party(owner)
                    || killer.is_some_and(is_party);
                is_owner(owner) || sees(at) && (is_told || !was_hidden)
            }
            Event::ChangedOwner { unit, former, owner, at } => {
                is_owner(former) || is_owner(owner) || sees_unit(unit, at)
            }
            Event::Attacked { attacker: unit, at, .. }
            | Event::Hit { target: unit, at, .. }
            | Event::Missed { target: unit, at, .. }
            | Event::Cast { caster: unit, at, .. }
            | Event::Levelled { hero: unit, at, .. }
            | Event::TookItem { hero: unit, at, .. }
            | Event::Healed { target: unit, at, .. }
            | Event::Teleported { unit, at, .. }
            | Event::Morphed { unit, at, .. }
            | Event::Unloaded { unit, at, .. } => sees_unit(unit, at),
            Event::Loaded { unit, at, .. } => {
                let units = &self.world.state.units;
                let is_hidden = |slot| {
                    units.stats(slot).is_invisible()
                        && !self.knows_secrets_of(units.identity(slot).team)
                };
                sees(at) && !units.find(unit).is_some_and(is_hidden)
            }
            Event::Jumped { target, from, at } => sees(from) && sees_unit(target, at),
            Event::Overloaded { owner: Owner::Seat(seat) } => own(seat),
            Event::Felled { at } => sees(at),
            Event::Custom { at, .. } => at.is_none_or(sees),
            Event::Defeated { .. } | Event::TimeChanged { .. } | Event::Overloaded { .. } => true,
        }
    }
}
