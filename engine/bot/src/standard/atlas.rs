//! What the bot knows of the map: its places, when it last saw each, and what it met there.

use std::collections::BTreeMap;

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Ground, Rect, Search};
use tercio_rts::{MapObject, UnitId, UnitType};

use super::SECOND;
use super::catalogue::Catalogue;
use super::picture::{Picture, is_near};
use super::roles::{is_hall, is_soldier};

/// Creeps within this of a place guard it.
const GUARD_RADIUS: i32 = 11;
/// How long a soldier that went out of sight is believed to be alive.
const MEMORY: u32 = 150 * SECOND;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    /// Another team's start.
    Start,
    Mine,
    Camp,
    /// A point of a lattice over all the land, for finding the last hidden building.
    Land,
}

pub(super) struct Place {
    pub(super) at: Pos,
    pub(super) sort: Sort,
    pub(super) seen_at: Option<u32>,
    /// The strength of the creeps there, at the last look or at worst.
    pub(super) guards: u64,
    /// A mine that was seen to be gone.
    pub(super) is_spent: bool,
    /// The walk from home.
    pub(super) walk: i32,
}

impl Place {
    /// Whether a base could have risen there since the last look.
    pub(super) fn is_stale(&self, now: u32) -> bool {
        self.seen_at.is_none_or(|when| now - when > 240 * SECOND)
    }
}

pub(super) struct Atlas {
    /// The terrain at the start of the match.
    pub(super) ground: Ground,
    pub(super) home: Pos,
    /// Where new soldiers wait: in front of the base, on the way to the enemy.
    pub(super) muster: Pos,
    /// Halfway to the nearest rival, by a route that the rival finds too.
    pub(super) midway: Option<Pos>,
    pub(super) places: Vec<Place>,
    /// Enemy soldiers, and when each was last seen.
    sightings: BTreeMap<UnitId, (UnitType, Pos, u32)>,
}

impl Atlas {
    pub(super) fn new(picture: &Picture<'_>) -> Atlas {
        let ground = Ground::new(&picture.map.grid(), 1);
        let hall = picture.buildings().find(|piece| is_hall(picture.unit(piece)));
        let home =
            hall.or(picture.own.first()).map_or(picture.map.bounds().centre(), |piece| piece.at);
        let home = ground.nearest_fit(1, home).unwrap_or(home);
        let mut atlas = Atlas {
            ground,
            home,
            muster: home,
            midway: None,
            places: Vec::new(),
            sightings: BTreeMap::new(),
        };

        let (mut search, mut route) = (Search::default(), Vec::new());
        let objects =
            picture.map.objects().iter().filter_map(|object| match object.kind.as_str() {
                MapObject::MINE => Some((Sort::Mine, object.at)),
                MapObject::CAMP => Some((Sort::Camp, object.at)),
                _ => None,
            });
        let starts = picture.rival_starts().into_iter().map(|at| (Sort::Start, at));
        let mut nearest = i32::MAX;
        for (sort, cell) in starts.chain(objects.take(512)) {
            atlas.ground.route(&mut search, 1, home, cell.centre(), &mut route);
            let legs = [home].into_iter().chain(route.iter().copied()).zip(&route);
            let walk = legs.map(|(from, &to)| from.distance(to).ceil()).sum();
            if sort == Sort::Start && walk < nearest {
                (nearest, atlas.muster) =
                    (walk, along(home, &route, Fx::from_int(18.min(walk / 4))));
            }
            if sort == Sort::Start && walk == nearest {
                let [from, to] =
                    [Cell::of(home).min(cell), Cell::of(home).max(cell)].map(Cell::centre);
                atlas.midway = Some(atlas.toward(&mut search, from, to, walk / 2));
            }
            if sort == Sort::Start || route.last() == Some(&cell.centre()) {
                atlas.add(sort, cell.centre(), walk);
            }
        }
        atlas.add_lattice(picture.map.bounds());
        atlas
    }

    fn add(&mut self, sort: Sort, at: Pos, walk: i32) {
        self.places.push(Place {
            at,
            sort,
            seen_at: None,
            guards: u64::MAX,
            is_spent: false,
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
                self.add(Sort::Land, at, self.home.distance(at).ceil());
            }
        }
    }

    pub(super) fn update(&mut self, picture: &Picture<'_>, catalogue: &Catalogue) {
        let camps: Vec<_> = self.of(Sort::Camp).map(|camp| camp.at).collect();
        for place in &mut self.places {
            if place.guards == u64::MAX {
                let is_guarded = camps.iter().any(|&camp| is_near(camp, GUARD_RADIUS, place.at));
                place.guards = if is_guarded { catalogue.worst_camp } else { 0 };
            }
            if !picture.sees(place.at) {
                continue;
            }
            place.seen_at = Some(picture.now);
            if matches!(place.sort, Sort::Mine | Sort::Camp) {
                let creeps =
                    picture.creeps.iter().filter(|creep| is_near(creep.at, GUARD_RADIUS, place.at));
                place.guards = catalogue.strength(creeps);
                place.is_spent = !picture.mines.iter().any(|mine| is_near(mine.at, 3, place.at));
            }
        }
        // One that was in plain sight a moment ago and is gone from there has died.
        self.sightings.retain(|_, &mut (_, at, when)| {
            let age = picture.now - when;
            age < MEMORY && !(age <= 2 * SECOND && picture.sees_around(at, 5))
        });
        for foe in picture.foes.iter().filter(|foe| is_soldier(picture.unit(foe))) {
            self.sightings.insert(foe.id, (foe.kind, foe.at, picture.now));
        }
    }

    pub(super) fn of(&self, sort: Sort) -> impl Iterator<Item = &Place> + Clone {
        self.places.iter().filter(move |place| place.sort == sort)
    }

    /// The mines that are a rival's to take.
    pub(super) fn rival_mines(&self) -> impl Iterator<Item = &Place> {
        self.of(Sort::Mine).filter(|mine| !mine.is_spent && self.is_rivals(mine))
    }

    fn is_rivals(&self, mine: &Place) -> bool {
        let reach = self.home.distance(mine.at).floor().min(100);
        self.of(Sort::Start).any(|start| is_near(start.at, reach, mine.at))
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

    /// The nearest mine that nobody has built at and that is not on a rival's doorstep.
    pub(super) fn expansion(&self, picture: &Picture<'_>) -> Option<&Place> {
        let is_taken = |mine: &Place| {
            picture
                .halls()
                .chain(&picture.bystanders)
                .chain(&picture.foe_buildings)
                .any(|piece| is_near(piece.at, 16, mine.at))
                || self.is_rivals(mine)
        };
        self.of(Sort::Mine)
            .filter(|mine| !mine.is_spent && !is_taken(mine))
            .min_by_key(|mine| mine.walk)
    }

    /// Where to look for the enemy next, from `from`, keeping away from the places in `claimed`.
    pub(super) fn next_to_search(&self, from: Pos, now: u32, claimed: &[Pos]) -> Option<Pos> {
        let cost = |place: &&Place| {
            let staleness =
                place.seen_at.map_or(i32::MAX, |when| ((now - when) / SECOND) as i32).min(900);
            let promise = match place.sort {
                Sort::Start if place.seen_at.is_none() => 100_000,
                Sort::Start | Sort::Mine if place.is_stale(now) => 600,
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
