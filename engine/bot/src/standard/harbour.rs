//! The water near home, and what ships could do from it.

use tercio_core::{Fx, Pos};
use tercio_nav::{Cell, Distances, Grid, Ground, Rect};
use tercio_rts::{Order, Tile, UnitType};

use super::Context;
use super::catalogue::Catalogue;
use super::intel::{MapIntel, PlaceKind};
use super::issuer::CommandIssuer;
use super::observation::{KnownUnit, Observation, is_near};
use super::roles::{is_armed, is_ship, reach};

/// The longest walk from home to a shore that it builds on.
const LONGEST_WALK: i32 = 70;
const MOST_WATERS: usize = 6;

#[derive(Clone)]
pub(super) struct Harbour {
    /// Where a coastal building can stand, and the water beside it.
    pub(super) shore: Pos,
    pub(super) water: Pos,
    purpose: Purpose,
    sea: Ground,
    /// The side of the square of water that its ships need.
    size: u8,
}

/// What a ship's guns could reach, from the least use to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Nothing,
    /// The way by which the enemy comes, or a mine near home, from this place.
    Guard(Cell),
    /// A rival's start or mine, from this place.
    Raid(Cell),
}

impl Harbour {
    /// The most useful water near home, if the faction has a use for any.
    pub(super) fn find(
        observation: &Observation<'_>,
        catalogue: &Catalogue,
        intel: &MapIntel,
    ) -> Option<Harbour> {
        let (rules, map) = (observation.rules, observation.map);
        let yard = catalogue.all.iter().copied().find(|&it| rules.unit(it).coastal)?;
        let ship = catalogue.all.iter().map(|&it| rules.unit(it)).find(|it| is_ship(it));
        let size = ship.map_or(1, |it| (it.radius * 2).ceil().clamp(1, 4) as u8);
        let is_wet = |x, y| matches!(map.tile(x, y), Tile::Water | Tile::Shallows);
        let sea = Ground::new(&Grid::from_fn(map.width(), map.height(), is_wet), size);

        let mut waters: Vec<(Pos, Pos)> = Vec::new();
        for (shore, water) in shores(observation, intel, yard, |at| sea.fits(size, at)) {
            if waters.len() < MOST_WATERS
                && !waters.iter().any(|it| sea.connected(size, it.1, water))
            {
                waters.push((shore, water));
            }
        }
        let range = ship.map_or(0, reach);
        let purpose = |water: Pos| {
            let post = |at: Pos, margin: i32| {
                let post = sea.nearest_reachable(size, water, at);
                is_near(post, range + margin, at).then(|| Cell::of(post))
            };
            let mut prizes = intel.of(PlaceKind::Start).chain(intel.rival_mines()).take(16);
            let raid = prizes.find_map(|it| post(it.at, 8)).map(Purpose::Raid);
            let mines = intel.of(PlaceKind::Mine).filter(|it| it.walk <= LONGEST_WALK);
            let mut wards =
                intel.approach.iter().copied().step_by(8).chain(mines.map(|it| it.at).take(8));
            raid.or_else(|| wards.find_map(|it| post(it, 3)).map(Purpose::Guard))
                .unwrap_or(Purpose::Nothing)
        };
        let best = waters.into_iter().rev().map(|(shore, water)| (purpose(water), shore, water));
        let (purpose, shore, water) = best.max_by_key(|it| it.0.ships())?;
        Some(Harbour { shore, water, purpose, sea, size })
    }

    pub(super) fn useful_ships(&self) -> usize {
        self.purpose.ships()
    }

    /// Sends idle warships to an enemy that they can reach, or else to their post.
    pub(super) fn lead_ships(&self, context: &Context<'_>, issuer: &mut CommandIssuer) {
        let observation = context.observation;
        let is_ready = |it: &&KnownUnit| {
            let rules = observation.unit(it);
            is_ship(rules) && is_armed(rules) && it.order.is_none() && it.foe.is_none()
        };
        let fleet: Vec<_> = observation.own.iter().filter(is_ready).collect();
        let Some(&first) = fleet.first() else { return };
        let mut prey: Vec<_> = observation.foe_buildings.iter().chain(&observation.foes).collect();
        prey.retain(|it| observation.can_hit(first.kind, it.kind));
        prey.sort_by_key(|it| it.at.distance(first.at));
        let range = reach(observation.unit(first));
        let is_in_reach = |at: &Pos| {
            let mut around = Rect::around(Cell::of(*at), 2 * range + 1).cells().map(Cell::centre);
            around.any(|it| is_near(it, range, *at) && self.sea.connected(self.size, first.at, it))
        };
        let post = match self.purpose {
            Purpose::Guard(post) | Purpose::Raid(post) => post.centre(),
            Purpose::Nothing => self.water,
        };
        let goal = prey.iter().take(12).map(|it| it.at).find(is_in_reach).unwrap_or(post);
        let goal = self.sea.nearest_reachable(self.size, first.at, goal);
        let away = fleet.iter().filter(|it| !it.at.is_within(Fx::from_int(5), goal));
        issuer.order(&away.map(|it| it.id).collect::<Vec<_>>(), &[Order::AttackMove(goal)]);
    }
}

impl Purpose {
    fn ships(self) -> usize {
        match self {
            Purpose::Nothing => 0,
            Purpose::Guard(_) => 1,
            Purpose::Raid(_) => 2,
        }
    }
}

/// Where a coastal building could stand, each with water that floats a ship, the nearest first.
fn shores(
    observation: &Observation<'_>,
    intel: &MapIntel,
    yard: UnitType,
    floats: impl Fn(Pos) -> bool,
) -> Vec<(Pos, Pos)> {
    let home = Cell::of(intel.home);
    let walks = Distances::new(intel.ground.layer(1), &[home], LONGEST_WALK);
    let side = i32::from(observation.rules.unit(yard).footprint);
    let shore = |cell: Cell| {
        let walk = walks.to(cell)?;
        let water =
            Rect::around(cell, side).grown(2).border().map(Cell::centre).find(|&it| floats(it))?;
        observation.view.check_site(yard, cell).ok().map(|_| (walk, cell.centre(), water))
    };
    let mut shores: Vec<_> =
        Rect::around(home, 2 * LONGEST_WALK).cells().filter_map(shore).collect();
    shores.sort_by_key(|it| it.0);
    shores.into_iter().map(|(_, shore, water)| (shore, water)).collect()
}
