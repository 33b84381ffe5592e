//! What a client or a bot reads. Nothing here changes the state, so looking never causes a desync.

mod things;
mod unit;

use tercio_core::{Fx, Pos, SeatId};
use tercio_nav::{Cell, Rect, Search};

pub use things::{PlayerView, Projectile, Remembered};
pub use unit::{AbilityView, HeroView, UnitView};

use crate::command::Selection;
use crate::event::{Event, Refusal};
use crate::ids::{Owner, UnitId};
use crate::map::Map;
use crate::rules::{ResearchType, Rules, UnitType};
use crate::state::{GroundItem, World};

/// The match as one seat knows it, or with no fog.
#[derive(Clone, Copy)]
pub struct View<'a> {
    world: &'a World,
    eyes: Eyes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Eyes {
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
        let eyes = match seat.map(|seat| world.index_of(seat.into())) {
            None => Eyes::All,
            Some(Some(owner)) => Eyes::Seat { owner, team: world.player(owner).team },
            Some(None) => Eyes::Blind,
        };
        Self { world, eyes }
    }

    fn owner(&self) -> Option<u8> {
        if let Eyes::Seat { owner, .. } = self.eyes { Some(owner) } else { None }
    }

    /// Whether this view may know what only that team knows.
    pub(crate) fn is_privy_to(&self, team: u8) -> bool {
        self.eyes == Eyes::All || matches!(self.eyes, Eyes::Seat { team: own, .. } if own == team)
    }

    /// Whose view this is; `None` for the view with no fog.
    pub fn seat(&self) -> Option<SeatId> {
        self.owner().map(|owner| SeatId(owner.into()))
    }

    /// The ticks that have run. A match is a draw at 2³¹ of them.
    pub fn tick(&self) -> u32 {
        self.world.tick
    }

    /// The match's rules.
    pub fn rules(&self) -> &'a Rules {
        &self.world.cache.rules
    }

    /// The map as it was at the start.
    pub fn map(&self) -> &'a Map {
        &self.world.cache.map
    }

    /// Every seat's player, in order.
    pub fn players(&self) -> impl Iterator<Item = PlayerView<'a>> + use<'a> {
        let view = *self;
        (0..self.world.seats() as u8).map(move |owner| PlayerView { view, owner })
    }

    /// One seat's player.
    pub fn player(&self, seat: SeatId) -> Option<PlayerView<'a>> {
        self.players().nth(seat.index())
    }

    /// Whether a cell is in sight now. The fog is worked out every 8 ticks.
    pub fn is_visible(&self, cell: Cell) -> bool {
        match self.eyes {
            Eyes::Seat { team, .. } => {
                self.world.fog[usize::from(team)].is_visible(self.map(), cell)
            }
            eyes => eyes == Eyes::All,
        }
    }

    /// Whether a cell has ever been in sight.
    pub fn is_explored(&self, cell: Cell) -> bool {
        match self.eyes {
            Eyes::Seat { team, .. } => {
                self.world.fog[usize::from(team)].is_explored(self.map(), cell)
            }
            eyes => eyes == Eyes::All,
        }
    }

    /// Whether a tree stands at a cell. Felling shows through the fog, because it changes paths.
    pub fn is_tree(&self, cell: Cell) -> bool {
        self.world.lumber_at(cell) > 0
    }

    /// The lumber in the tree at a cell that is in sight; 0 where none stands.
    pub fn lumber_left(&self, cell: Cell) -> Option<u32> {
        self.is_visible(cell).then(|| self.world.lumber_at(cell))
    }

    fn shows(&self, slot: usize) -> bool {
        let identity = &self.world.units.identities[slot];
        match self.eyes {
            // A thin client holds only what it is shown, and draws it a little out of step with the fog.
            Eyes::Seat { .. } if self.world.cache.puppet.is_some() => true,
            Eyes::Seat { team, .. } if identity.team != team && identity.is_building() => {
                self.world.fog[usize::from(team)].sees_any(self.map(), self.world.footprint(slot))
            }
            Eyes::Seat { team, .. } => self.world.team_knows(team, slot),
            eyes => eyes == Eyes::All,
        }
    }

    /// The units and buildings in sight, by slot.
    pub fn units(&self) -> impl Iterator<Item = UnitView<'a>> + use<'a> {
        let view = *self;
        self.world
            .units
            .slots()
            .filter(move |&slot| view.shows(slot))
            .map(move |slot| UnitView { view, slot })
    }

    /// How many units and buildings are in sight.
    pub fn unit_count(&self) -> usize {
        if self.eyes == Eyes::All { self.world.cache.living } else { self.units().count() }
    }

    /// This seat's own units and buildings, by slot.
    pub fn own_units(&self) -> impl Iterator<Item = UnitView<'a>> + use<'a> {
        let view = *self;
        let own =
            move |&slot: &usize| Some(view.world.units.identities[slot].owner) == view.owner();
        self.world.units.slots().filter(own).map(move |slot| UnitView { view, slot })
    }

    /// A unit or building, if it is alive and in sight.
    pub fn unit(&self, id: UnitId) -> Option<UnitView<'a>> {
        self.world
            .units
            .find(id)
            .filter(|&slot| self.shows(slot))
            .map(|slot| UnitView { view: *self, slot })
    }

    /// Others' buildings that were seen and are now out of sight. Some may be gone. Mines are known from the start.
    pub fn remembered(&self) -> impl Iterator<Item = Remembered> + use<'a> {
        let (view, world) = (*self, self.world);
        let knows = move |known_by: u32| matches!(view.eyes, Eyes::Seat { team, .. } if known_by >> team & 1 != 0);
        let standing = world
            .buildings
            .iter()
            .filter(move |&(slot, it)| knows(it.known_by) && !view.shows(slot as usize))
            .map(|(slot, _)| {
                let (slot, identity) = (slot as usize, world.units.identities[slot as usize]);
                (world.units.id(slot), identity.kind(), identity.owner, world.units.positions[slot])
            });
        let gone = world
            .ruins
            .iter()
            .filter(move |ruin| knows(ruin.known_by))
            .map(|ruin| (ruin.id, ruin.kind, ruin.owner, ruin.position));
        // Sorted, so that the order does not tell the standing from the gone.
        let mut all: Vec<_> = standing.chain(gone).collect();
        all.sort_unstable_by_key(|building| building.0);
        all.into_iter().map(|(id, kind, owner, position)| Remembered {
            id,
            kind,
            owner: world.owner_at(owner),
            position,
            footprint: world.footprint_at(kind, position),
        })
    }

    /// The projectiles in sight.
    pub fn projectiles(&self) -> impl Iterator<Item = Projectile> + use<'a> {
        let view = *self;
        self.world
            .shots
            .iter()
            .map(move |shot| Projectile::new(view, shot))
            .filter(move |it| view.is_visible(Cell::of(it.position)))
    }

    /// The items on the ground that are in sight.
    pub fn items(&self) -> impl Iterator<Item = GroundItem> + use<'a> {
        let view = *self;
        self.world
            .loot
            .items
            .iter()
            .copied()
            .filter(move |item| view.is_visible(Cell::of(item.position)))
    }

    /// The living units in one of this seat's selections.
    pub fn selection(&self, selection: Selection) -> impl Iterator<Item = UnitView<'a>> + use<'a> {
        let view = *self;
        let slots = self.owner().and_then(|owner| view.world.selected(owner, selection).ok());
        slots.into_iter().flatten().map(move |slot| UnitView { view, slot })
    }

    /// Whether units of this owner are of another team than this seat, and not just nobody's.
    pub fn is_hostile(&self, owner: Owner) -> bool {
        let team = self.world.index_of(owner).map(|owner| self.world.player(owner).team);
        owner != Owner::Nobody && team.is_some_and(|team| !self.is_privy_to(team))
    }

    /// What a click at `point` picks: of those within `slack` of it, a unit before a building, then the nearest.
    pub fn pick(&self, point: Pos, slack: Fx) -> Option<UnitView<'a>> {
        let under = self.units().filter(|unit| self.world.site(unit.slot).is_within(slack, point));
        under.min_by_key(|unit| (unit.is_building(), unit.position().distance(point)))
    }

    /// What a [`Command::SelectBox`](crate::Command::SelectBox) would select now.
    pub fn pick_box(&self, from: Pos, to: Pos) -> Vec<UnitId> {
        self.owner().map(|owner| self.world.in_box(owner, from, to)).unwrap_or_default()
    }

    /// The cells that a building centred on `cell` would block, if nothing known is in the way.
    ///
    /// # Errors
    /// Why it cannot stand there.
    pub fn check_site(&self, kind: UnitType, cell: Cell) -> Result<Rect, Refusal> {
        if self.rules().unit_name(kind).is_none() || !self.rules().unit(kind).is_building() {
            return Err(Refusal::Malformed);
        }
        let team =
            self.owner().map_or(crate::ids::CREEP_TEAM, |owner| self.world.player(owner).team);
        self.world.check_site(team, kind, cell)
    }

    /// Whether this seat has the prerequisites, means and supply to train or build one of a type.
    ///
    /// # Errors
    /// What it lacks.
    pub fn check_unit(&self, kind: UnitType) -> Result<(), Refusal> {
        self.rules().unit_name(kind).ok_or(Refusal::Malformed)?;
        self.world.check_unit_order(self.owner().ok_or(Refusal::NotPlaying)?, kind)
    }

    /// Whether this seat may start this research.
    ///
    /// # Errors
    /// What it lacks, or [`Refusal::LimitReached`] if the research is done or queued.
    pub fn check_research(&self, research: ResearchType) -> Result<(), Refusal> {
        self.rules().research_name(research).ok_or(Refusal::Malformed)?;
        self.world.check_research(self.owner().ok_or(Refusal::NotPlaying)?, research)
    }

    /// The turns of the route that a unit of this type would take, ending at the nearest point to
    /// `to` that it can reach. Like the unit, it goes round buildings that the seat has not seen.
    pub fn path_preview(&self, kind: UnitType, from: Pos, to: Pos) -> Vec<Pos> {
        let (from, to, mut points) = (self.world.on_map(from), self.world.on_map(to), Vec::new());
        match self
            .rules()
            .unit_name(kind)
            .map(|_| self.rules().unit(kind))
            .filter(|unit| !unit.is_building())
        {
            Some(unit) if unit.flies => points.push(to),
            Some(_) => {
                _ = self.world.cache.ground.route(
                    &mut Search::default(),
                    self.world.plain_stats(0, kind).size,
                    from,
                    to,
                    &mut points,
                )
            }
            None => {}
        }
        points
    }

    /// Whether this seat may know of an event of the last tick.
    pub fn notices(&self, event: &Event) -> bool {
        let own = |seat: SeatId| self.eyes == Eyes::All || self.seat() == Some(seat);
        match *event {
            Event::Refused { seat, .. }
            | Event::Researched { seat, .. }
            | Event::Delivered { seat, .. } => own(seat),
            Event::Placed { seat, at, .. }
            | Event::Built { seat, at, .. }
            | Event::Trained { seat, at, .. } => own(seat) || self.is_visible(Cell::of(at)),
            Event::Died { owner, at, .. } => {
                self.seat().map(Owner::Seat) == Some(owner) || self.is_visible(Cell::of(at))
            }
            Event::Attacked { at, .. }
            | Event::Hit { at, .. }
            | Event::Missed { at, .. }
            | Event::Felled { at } => self.is_visible(Cell::of(at)),
            Event::Cast { at, .. } | Event::Levelled { at, .. } | Event::TookItem { at, .. } => {
                self.is_visible(Cell::of(at))
            }
            Event::Custom { at, .. } => at.is_none_or(|at| self.is_visible(Cell::of(at))),
            Event::Defeated { .. } => true,
        }
    }
}
