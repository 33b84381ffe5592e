//! What the bot knows of the map: its places, when it last saw each, and what it met there.

use tercio_core::{Dice, Fx, Pos};
use tercio_nav::{Cell, Distances, Grid, Ground, Rect, Search};
use tercio_rts::{MapObject, Resource, Tile, UnitType};

use super::SECOND;
use super::catalogue::Catalogue;
use super::mines::MINE_REACH;
use super::observation::{KnownUnit, Observation, is_near};
use super::roles::is_hall;
use super::sightings::Sightings;

/// Creeps within this of a place guard it.
const GUARD_RADIUS: i32 = 11;
/// The most mines and camps that it keeps track of.
const MOST_SITES: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlaceKind {
    /// Another team's start.
    Start,
    Mine,
    Camp,
    /// A point of a lattice over all the land, for finding the last hidden building.
    Land,
}

#[derive(Clone)]
pub(super) struct Place {
    pub(super) at: Pos,
    pub(super) kind: PlaceKind,
    pub(super) seen_at: Option<u32>,
    /// The strength of the creeps there, at the last look or at worst.
    pub(super) guards: u64,
    /// A mine that was seen to be gone.
    pub(super) is_exhausted: bool,
    /// A mine that is a shorter walk for a rival.
    is_rivals: bool,
    /// The walk from home.
    pub(super) walk: i32,
}

impl Place {
    fn new(kind: PlaceKind, at: Pos, walk: i32) -> Place {
        let (seen_at, guards) = (None, u64::MAX);
        Place { at, kind, seen_at, guards, is_exhausted: false, is_rivals: false, walk }
    }

    /// Whether a base could have risen there since the last look.
    pub(super) fn is_stale(&self, now: u32) -> bool {
        self.seen_at.is_none_or(|when| now - when > 240 * SECOND)
    }
}

#[derive(Clone)]
pub(super) struct MapIntel {
    /// The terrain at the start of the match.
    pub(super) ground: Ground,
    pub(super) home: Pos,
    /// Where new soldiers wait: in front of the base, on the way to the enemy.
    pub(super) rally_point: Pos,
    /// Halfway to the nearest rival, by a route that the rival finds too.
    pub(super) midway: Option<Pos>,
    /// A point for each cell of the near half of the way to that rival.
    pub(super) approach: Vec<Pos>,
    /// Where to set soldiers down, if no rival can be reached on foot, and whether water leads there.
    pub(super) landing: Option<Pos>,
    pub(super) can_swim_over: bool,
    /// The rivals' starts come first, in the order in which to visit them.
    pub(super) places: Vec<Place>,
    sightings: Sightings,
    next_update: u32,
}

impl MapIntel {
    pub(super) fn new(observation: &Observation<'_>, dice: &mut Dice) -> MapIntel {
        let ground = Ground::new(&observation.map.grid(), 1);
        let hall = observation.buildings().find(|known| is_hall(observation.unit(known)));
        let home = hall
            .or(observation.own.first())
            .map_or(observation.map.bounds().centre(), |known| known.at);
        let home = ground.nearest_fit(1, home).unwrap_or(home);
        let mut intel = MapIntel {
            ground,
            home,
            rally_point: home,
            midway: None,
            approach: Vec::new(),
            landing: None,
            can_swim_over: false,
            places: Vec::new(),
            sightings: Sightings::default(),
            next_update: 0,
        };
        let search = &mut Search::default();
        intel.add_starts(observation, search, dice);
        intel.add_sites(observation, search);
        intel.add_lattice(observation.map.bounds());
        intel
    }

    /// The dice choose among rivals who are about as near. If every bot settled such a tie in the
    /// same way, they would all fall on the same seats.
    fn add_starts(&mut self, observation: &Observation<'_>, search: &mut Search, dice: &mut Dice) {
        let mut starts: Vec<_> = observation.rival_starts().into_iter().map(Cell::centre).collect();
        dice.shuffle(&mut starts);
        let walk_to = |at| (self.walk(search, self.home, at).unwrap_or(1 << 20), at);
        let mut starts: Vec<_> = starts.into_iter().map(walk_to).collect();
        let Some(nearest) = starts.iter().map(|it| it.0).min() else { return };
        starts.sort_by_key(|it| it.0.max(nearest + nearest / 8));
        starts.iter().for_each(|&(walk, at)| self.add(PlaceKind::Start, at, walk));

        let ((walk, rival), home) = (starts[0], self.home);
        if !self.is_overseas(rival) {
            let [from, to] =
                [Cell::of(home).min(Cell::of(rival)), Cell::of(home).max(Cell::of(rival))];
            self.midway = Some(self.toward(search, from.centre(), to.centre(), walk / 2));
        } else {
            let map = observation.map;
            let is_open = |x, y| map.tile(x, y).is_walkable() || map.tile(x, y) == Tile::Water;
            let swimmers = Ground::new(&Grid::from_fn(map.width(), map.height(), is_open), 1);
            self.can_swim_over = swimmers.connected(1, home, rival);
            self.landing = Some(self.ground.nearest_reachable(1, rival, home));
        }
        let mut route = Vec::new();
        self.ground.route(search, 1, home, rival, &mut route);
        let point = |cells| along(home, &route, Fx::from_int(cells));
        let to_rally = 18.min(length(home, &route) / 4);
        self.rally_point = point(to_rally);
        self.approach = (8..(walk / 2).min(120)).map(point).collect();
    }

    fn add_sites(&mut self, observation: &Observation<'_>, search: &mut Search) {
        let objects = observation.map.objects().iter();
        let camps = objects.filter(|it| it.kind == MapObject::CAMP).map(|it| it.at.centre());
        let mines = observation.mines.iter().map(|mine| (PlaceKind::Mine, mine.at));
        for (kind, at) in mines.chain(camps.map(|at| (PlaceKind::Camp, at))).take(MOST_SITES) {
            let Some(walk) = self.walk(search, self.home, at) else { continue };
            let reach = walk.min(100);
            let is_rivals = kind == PlaceKind::Mine
                && self.of(PlaceKind::Start).filter(|it| is_near(it.at, reach, at)).any(|start| {
                    self.walk(search, start.at, at).is_some_and(|theirs| theirs < reach)
                });
            self.places.push(Place { is_rivals, ..Place::new(kind, at, walk) });
        }
    }

    fn add(&mut self, kind: PlaceKind, at: Pos, walk: i32) {
        self.places.push(Place::new(kind, at, walk));
    }

    fn add_lattice(&mut self, bounds: Rect) {
        let step = (bounds.width.max(bounds.height) / 64).max(16);
        for Cell { x, y } in
            Rect::new(0, 0, bounds.width / step + 1, bounds.height / step + 1).cells()
        {
            let point = Cell::new(x * step + step / 2, y * step + step / 2).centre();
            let near = Rect::around(Cell::of(point), step).cells().step_by(5).map(Cell::centre);
            let is_settled = |&at: &Pos| {
                let mut starts = self.places.iter().take_while(|it| it.kind == PlaceKind::Start);
                self.ground.connected(1, self.home, at)
                    || starts.any(|start| self.ground.connected(1, start.at, at))
            };
            if let Some(at) = [point].into_iter().chain(near).find(is_settled) {
                self.add(PlaceKind::Land, at, self.home.distance(at).ceil());
            }
        }
    }

    pub(super) fn update(&mut self, observation: &Observation<'_>, catalogue: &Catalogue) {
        if observation.now < self.next_update {
            return;
        }
        self.next_update = observation.now + SECOND;
        let camps: Vec<_> = self.of(PlaceKind::Camp).map(|camp| camp.at).collect();
        for place in &mut self.places {
            if place.guards == u64::MAX {
                let is_guarded = camps.iter().any(|&camp| is_near(camp, GUARD_RADIUS, place.at));
                place.guards = if is_guarded { catalogue.worst_camp } else { 0 };
            }
            if !observation.sees(place.at) {
                continue;
            }
            place.seen_at = Some(observation.now);
            if matches!(place.kind, PlaceKind::Mine | PlaceKind::Camp) {
                let creeps = observation
                    .creeps
                    .iter()
                    .filter(|creep| is_near(creep.at, GUARD_RADIUS, place.at));
                place.guards = catalogue.strength(creeps);
                place.is_exhausted =
                    !observation.mines.iter().any(|mine| is_near(mine.at, 3, place.at));
            }
        }
        self.sightings.update(observation);
    }

    pub(super) fn of(&self, kind: PlaceKind) -> impl Iterator<Item = &Place> + Clone {
        self.places.iter().filter(move |place| place.kind == kind)
    }

    /// The mines that are a rival's to take.
    pub(super) fn rival_mines(&self) -> impl Iterator<Item = &Place> {
        self.of(PlaceKind::Mine).filter(|mine| !mine.is_exhausted && mine.is_rivals)
    }

    fn walk(&self, search: &mut Search, from: Pos, to: Pos) -> Option<i32> {
        let mut route = Vec::new();
        self.ground.connected(1, from, to).then(|| {
            self.ground.route(search, 1, from, to, &mut route);
            length(from, &route)
        })
    }

    pub(super) fn is_within_walk(&self, from: Pos, cells: i32, to: Pos) -> bool {
        let flood = || Distances::new(self.ground.layer(1), &[Cell::of(from)], cells);
        is_near(from, cells, to)
            && (self.ground.clear_line(1, from, to) || flood().to(Cell::of(to)).is_some())
    }

    /// Whether a place is on land that cannot be walked to from home.
    pub(super) fn is_overseas(&self, at: Pos) -> bool {
        self.ground.fits(1, at) && !self.ground.connected(1, self.home, at)
    }

    /// The point `cells` along the way from one place to another.
    pub(super) fn toward(&self, search: &mut Search, from: Pos, to: Pos, cells: i32) -> Pos {
        let mut route = Vec::new();
        self.ground.route(search, 1, from, to, &mut route);
        let point = along(from, &route, Fx::from_int(cells));
        if route.last() == Some(&point) { to } else { point }
    }

    /// The enemy soldiers that were seen lately and not seen to die.
    pub(super) fn enemy_soldiers(&self) -> impl Iterator<Item = UnitType> {
        self.sightings.kinds()
    }

    /// The nearest mine of a resource that nobody has built at and that is not a rival's to take.
    pub(super) fn expansion(
        &self,
        observation: &Observation<'_>,
        resource: Resource,
    ) -> Option<&Place> {
        let is_free = |place: &&Place| {
            let others =
                observation.other_buildings.iter().filter(|it| is_hall(observation.unit(it)));
            let mut owners =
                observation.depots(resource).chain(others).chain(&observation.foe_buildings);
            let is_here = |it: &KnownUnit| {
                is_near(it.at, 3, place.at) && observation.yield_of(it) == Some(resource)
            };
            observation.mines.iter().any(is_here)
                && !owners.any(|it| self.is_within_walk(it.at, MINE_REACH, place.at))
        };
        let mines = self.of(PlaceKind::Mine).filter(|mine| !mine.is_exhausted && !mine.is_rivals);
        mines.filter(is_free).min_by_key(|mine| mine.walk)
    }

    /// Where to look for the enemy next, from `from`, keeping away from the places in `claimed`.
    pub(super) fn next_to_search(&self, from: Pos, now: u32, claimed: &[Pos]) -> Option<Pos> {
        let cost = |place: &&Place| {
            let staleness =
                place.seen_at.map_or(i32::MAX, |when| ((now - when) / SECOND) as i32).min(900);
            let promise = match place.kind {
                PlaceKind::Start if place.seen_at.is_none() => 100_000,
                PlaceKind::Start | PlaceKind::Mine if place.is_stale(now) => 600,
                _ => 0,
            };
            from.distance(place.at).floor() - promise - staleness
        };
        let free = self
            .places
            .iter()
            .filter(|place| claimed.iter().all(|&other| !is_near(other, 24, place.at)));
        free.min_by_key(cost).map(|place| place.at)
    }
}

fn length(from: Pos, route: &[Pos]) -> i32 {
    let legs = [from].into_iter().chain(route.iter().copied()).zip(route);
    legs.map(|(from, &to)| from.distance(to).ceil()).sum()
}

/// The point `length` along a route.
fn along(mut at: Pos, route: &[Pos], mut length: Fx) -> Pos {
    for &corner in route {
        let leg = at.distance(corner);
        at = at.towards(corner, length);
        length = (length - leg).max(Fx::ZERO);
    }
    at
}
