//! What the bot knows of the map: its places, when it last saw each, and what it met there.

use std::collections::BTreeMap;

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Ground, Rect, Search};
use tercio_rts::{MapObject, UnitId, UnitType};

use super::SECOND;
use super::catalogue::Catalogue;
use super::observation::{Observation, is_near};
use super::roles::{is_hall, is_soldier};

/// Creeps within this of a place guard it.
const GUARD_RADIUS: i32 = 11;
/// How long a soldier that went out of sight is believed to be alive.
const MEMORY: u32 = 150 * SECOND;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlaceKind {
    /// Another team's start.
    Start,
    Mine,
    Camp,
    /// A point of a lattice over all the land, for finding the last hidden building.
    Land,
}

pub(super) struct Place {
    pub(super) at: Pos,
    pub(super) kind: PlaceKind,
    pub(super) seen_at: Option<u32>,
    /// The strength of the creeps there, at the last look or at worst.
    pub(super) guards: u64,
    /// A mine that was seen to be gone.
    pub(super) is_exhausted: bool,
    /// The walk from home.
    pub(super) walk: i32,
}

impl Place {
    /// Whether a base could have risen there since the last look.
    pub(super) fn is_stale(&self, now: u32) -> bool {
        self.seen_at.is_none_or(|when| now - when > 240 * SECOND)
    }
}

pub(super) struct MapIntel {
    /// The terrain at the start of the match.
    pub(super) ground: Ground,
    pub(super) home: Pos,
    /// Where new soldiers wait: in front of the base, on the way to the enemy.
    pub(super) rally_point: Pos,
    /// Halfway to the nearest rival, by a route that the rival finds too.
    pub(super) midway: Option<Pos>,
    pub(super) places: Vec<Place>,
    /// Enemy soldiers, and when each was last seen.
    sightings: BTreeMap<UnitId, (UnitType, Pos, u32)>,
}

impl MapIntel {
    pub(super) fn new(observation: &Observation<'_>) -> MapIntel {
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
            places: Vec::new(),
            sightings: BTreeMap::new(),
        };

        let (mut search, mut route) = (Search::default(), Vec::new());
        let objects =
            observation.map.objects().iter().filter_map(|object| match object.kind.as_str() {
                MapObject::MINE => Some((PlaceKind::Mine, object.at)),
                MapObject::CAMP => Some((PlaceKind::Camp, object.at)),
                _ => None,
            });
        let starts = observation.rival_starts().into_iter().map(|at| (PlaceKind::Start, at));
        let mut nearest = i32::MAX;
        for (kind, cell) in starts.chain(objects.take(512)) {
            intel.ground.route(&mut search, 1, home, cell.centre(), &mut route);
            let legs = [home].into_iter().chain(route.iter().copied()).zip(&route);
            let walk = legs.map(|(from, &to)| from.distance(to).ceil()).sum();
            if kind == PlaceKind::Start && walk < nearest {
                (nearest, intel.rally_point) =
                    (walk, along(home, &route, Fx::from_int(18.min(walk / 4))));
            }
            if kind == PlaceKind::Start && walk == nearest {
                let [from, to] =
                    [Cell::of(home).min(cell), Cell::of(home).max(cell)].map(Cell::centre);
                intel.midway = Some(intel.toward(&mut search, from, to, walk / 2));
            }
            if kind == PlaceKind::Start || route.last() == Some(&cell.centre()) {
                intel.add(kind, cell.centre(), walk);
            }
        }
        intel.add_lattice(observation.map.bounds());
        intel
    }

    fn add(&mut self, kind: PlaceKind, at: Pos, walk: i32) {
        self.places.push(Place {
            at,
            kind,
            seen_at: None,
            guards: u64::MAX,
            is_exhausted: false,
            walk,
        });
    }

    fn add_lattice(&mut self, bounds: Rect) {
        let step = (bounds.width.max(bounds.height) / 64).max(16);
        for Cell { x, y } in
            Rect::new(0, 0, bounds.width / step + 1, bounds.height / step + 1).cells()
        {
            let point = Cell::new(x * step + step / 2, y * step + step / 2).centre();
            let near = Rect::around(Cell::of(point), step).cells().step_by(5).map(Cell::centre);
            if let Some(at) =
                [point].into_iter().chain(near).find(|&at| self.ground.connected(1, self.home, at))
            {
                self.add(PlaceKind::Land, at, self.home.distance(at).ceil());
            }
        }
    }

    pub(super) fn update(&mut self, observation: &Observation<'_>, catalogue: &Catalogue) {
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
        // One that was in plain sight a moment ago and is gone from there has died.
        self.sightings.retain(|_, &mut (_, at, when)| {
            let age = observation.now - when;
            age < MEMORY && !(age <= 2 * SECOND && observation.sees_around(at, 5))
        });
        for foe in observation.foes.iter().filter(|foe| is_soldier(observation.unit(foe))) {
            self.sightings.insert(foe.id, (foe.kind, foe.at, observation.now));
        }
    }

    pub(super) fn of(&self, kind: PlaceKind) -> impl Iterator<Item = &Place> + Clone {
        self.places.iter().filter(move |place| place.kind == kind)
    }

    /// The mines that are a rival's to take.
    pub(super) fn rival_mines(&self) -> impl Iterator<Item = &Place> {
        self.of(PlaceKind::Mine).filter(|mine| !mine.is_exhausted && self.is_rivals(mine))
    }

    fn is_rivals(&self, mine: &Place) -> bool {
        let reach = self.home.distance(mine.at).floor().min(100);
        self.of(PlaceKind::Start).any(|start| is_near(start.at, reach, mine.at))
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
        self.sightings.values().map(|(kind, ..)| *kind)
    }

    /// The nearest mine that nobody has built at and that is not a rival's to take.
    pub(super) fn expansion(&self, observation: &Observation<'_>) -> Option<&Place> {
        let is_taken = |mine: &Place| {
            observation
                .halls()
                .chain(&observation.other_buildings)
                .chain(&observation.foe_buildings)
                .any(|known| is_near(known.at, 16, mine.at))
                || self.is_rivals(mine)
        };
        self.of(PlaceKind::Mine)
            .filter(|mine| !mine.is_exhausted && !is_taken(mine))
            .min_by_key(|mine| mine.walk)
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

/// The point `length` along a route.
fn along(mut at: Pos, route: &[Pos], mut length: Fx) -> Pos {
    for &corner in route {
        let leg = at.distance(corner);
        at = at.towards(corner, length);
        length = (length - leg).max(Fx::ZERO);
    }
    at
}
