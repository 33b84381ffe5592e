//! Places expansions and neutral camps: as many for each player, at like distances, off the main
//! routes.

use tercio_core::Fx;
use tercio_nav::{Cell, Distances, Rect, Search};

use super::land::{Land, Spot};
use crate::map::MapObject;
use crate::map::object::MINE_SIZE;

/// Creeps this far from a route let an army pass, and this far from a start leave its base alone.
const ROUTE_GAP: i32 = 13;
const START_GAP: u64 = 26;
const SITE_GAP: u64 = 16;

/// Whether each site has a mine, and its walk from the start in percent of the way to a neighbour.
const SITES: [(bool, i32); 4] = [(true, 28), (false, 22), (true, 45), (false, 40)];

pub(super) fn add(land: &mut Land, starts: &[Cell], spacing: i32, with_camps: bool) {
    let spacing = spacing.min(200);
    let routes = Distances::new(land.ground.layer(1), &route_cells(land, starts), ROUTE_GAP);
    let walks: Vec<_> =
        starts.iter().map(|&start| land.distances(start, spacing.max(64))).collect();
    let mut taken: Vec<Cell> = land.map.of_kind(MapObject::CAMP).map(|camp| camp.at).collect();
    for (has_mine, percent) in SITES {
        let wanted = (spacing * percent / 100).max(START_GAP as i32 + 4);
        let before = taken.len();
        for own in &walks {
            let is_apart = |at: Cell, others: &[Cell], gap: u64| {
                others.iter().all(|other| other.distance_squared(at) >= gap * gap)
            };
            let miss = |spot: &Spot| {
                let walk = own.to(spot.at)?;
                let suits = (walk - wanted).abs() <= wanted / 2
                    && routes.to(spot.at).is_none()
                    && walks
                        .iter()
                        .all(|other| other.to(spot.at).is_none_or(|theirs| theirs >= walk))
                    && is_apart(spot.at, starts, START_GAP)
                    && is_apart(spot.at, &taken, SITE_GAP)
                    && land
                        .has_room(Rect::around(spot.at, MINE_SIZE), if has_mine { 5 } else { 2 });
                suits.then_some(((walk - wanted).abs() - spot.room.min(9), spot.at))
            };
            taken.extend(land.spots.iter().filter_map(miss).min().map(|(_, at)| at));
        }
        // Either every player gets this site or nobody does.
        if taken.len() - before < starts.len() {
            taken.truncate(before);
        }
        for (&at, &start) in taken[before..].iter().zip(starts) {
            if has_mine {
                land.add(MapObject::MINE, at);
            }
            if with_camps {
                let step = Fx::from_int(if has_mine { 4 } else { 0 });
                land.add(MapObject::CAMP, Cell::of(at.centre().towards(start.centre(), step)));
            }
        }
    }
}

/// Cells along the routes from each start to its three nearest rivals.
fn route_cells(land: &Land, starts: &[Cell]) -> Vec<Cell> {
    let (mut search, mut route, mut cells) = (Search::default(), Vec::new(), starts.to_vec());
    for &start in starts {
        let mut rivals = starts.to_vec();
        rivals.sort_by_key(|rival| rival.distance_squared(start));
        for rival in rivals.iter().skip(1).take(3) {
            let mut at = start.centre();
            land.ground.route(&mut search, land.size, at, rival.centre(), &mut route);
            for &corner in &route {
                while at != corner {
                    at = at.towards(corner, Fx::from_int(2));
                    cells.push(Cell::of(at));
                }
            }
        }
    }
    cells
}
