//! Where a unit comes out of a building.

use tercio_core::{Fx, Pos};

use super::{Battlefield, OnFoot, precedence};
use crate::rules::{Movement, Stats};
use crate::space::Shape;
use crate::v1;

/// How far from a building's edge a ship may be launched.
const LAUNCH_RANGE: Fx = Fx::from_int(6);

/// Where a unit with these stats may come out, with the best place first. That is on the side from which it can
/// walk to the rally point, or else on an open side toward the map's middle.
pub(crate) fn of(
    field: Battlefield<'_>,
    building: usize,
    stats: &Stats,
    rally: Option<Pos>,
) -> Vec<Pos> {
    let Battlefield { setup, units, .. } = field;
    let shape = units.shape(building);
    let toward = rally.unwrap_or(setup.map.bounds().centre());
    if setup.is_v1() {
        return vec![v1::places::exit(shape, stats, toward)];
    }
    if stats.flies {
        return vec![shape.nearest(toward, Shape::standoff(stats))];
    }
    let ground = field.terrain.grounds_known_to(units.identity(building).team).of(stats.movement);
    let toward = ground.nearest_fit(stats.size, toward).unwrap_or(toward);
    let beside = |size| {
        OnFoot { ground, size }.exits(shape, toward, |it| precedence(&setup.map, toward, it))
    };
    let mut exits = beside(stats.size);
    exits.sort_by_key(|&exit| rally.is_some() && !ground.connected(stats.size, exit, toward));
    // A large unit that has no room beside the building comes out where a lane from it widens.
    let on_foot = OnFoot { ground, size: stats.size };
    let widening = (stats.size > 1).then(|| beside(1)).into_iter().flatten();
    exits.extend(widening.filter_map(|lane| on_foot.nearest_fit(lane)));
    let water =
        (stats.movement == Movement::Ship).then(|| ground.nearest_fit(stats.size, shape.centre));
    exits.extend(water.flatten().filter(|&it| shape.is_within(LAUNCH_RANGE, it)));
    exits
}
