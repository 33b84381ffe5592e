//! Finds the places around a point at which no unit stands, the nearest first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use tercio_core::{Fx, Offset, Pos};
use tercio_nav::{Ground, Rect};

use crate::derived::Nearby;
use crate::map::Map;
use crate::rules::Stats;
use crate::setup::MatchSetup;
use crate::state::Units;

/// A patch is this many places a side, so that it has a bit for each in one word.
const PATCH: i32 = 8;

/// Orders places by their distance from a spawn, whose square comes first. Of places that are as
/// near, the one nearest the map's middle wins, so that mirrored spawns are mirrored; then the
/// upper, then the left.
pub(crate) fn precedence(map: &Map, spawn: Pos, place: Pos) -> (i64, i64, Fx, Fx) {
    let square =
        |way: Offset| i64::from(way.x.to_bits()).pow(2) + i64::from(way.y.to_bits()).pow(2);
    (square(place - spawn), square(place - map.bounds().centre()), place.y, place.x)
}

/// A search for places for units with these stats.
pub(crate) struct FreeSpots<'a> {
    pub setup: &'a MatchSetup,
    pub ground: &'a Ground,
    pub units: &'a Units,
    pub nearby: Nearby<'a>,
    pub stats: &'a Stats,
}

impl FreeSpots<'_> {
    /// The places that are clear of each unit that `stays`. They spread from `at` over connected
    /// ground. Each cell that is searched adds 1 to `work`.
    pub fn around(
        self,
        at: Pos,
        stays: impl Fn(usize) -> bool,
        work: &mut u32,
    ) -> impl Iterator<Item = Pos> {
        let Self { setup, ground, stats, .. } = self;
        let size = i32::from(stats.size);
        let fits = move |place: Pos| match stats.flies {
            true => setup.clamp_to_map(place) == place,
            false => ground.fits(stats.size, place),
        };
        let first = if stats.flies { Some(at) } else { ground.nearest_fit(stats.size, at) };
        // A flood fill over whole cells from the first place. An entry is its cost, its precedence,
        // its offset from the first place and its steps from there.
        let mut frontier = BinaryHeap::new();
        frontier.extend(first.map(|it| Reverse((0, precedence(&setup.map, at, it), 0, 0, 0_i32))));
        let (mut seen, mut taken) = (Patches::default(), Patches::default());
        seen.insert(0, 0);
        std::iter::from_fn(move || {
            let first = first?;
            loop {
                let Reverse((_, _, x, y, steps)) =
                    frontier.pop().filter(|_| !setup.is_cancelled())?;
                *work += 1;
                for (x, y) in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] {
                    let place = first + Offset::from_ints(x, y);
                    if seen.insert(x, y) && fits(place) {
                        // In the open, the cost is the straight line. Behind a wall, it is the way
                        // round.
                        let precedence = precedence(&setup.map, at, place);
                        let way_round = i64::from((steps - 1).clamp(0, 1 << 15)).pow(2) << 31;
                        frontier.push(Reverse((
                            precedence.0.max(way_round),
                            precedence,
                            x,
                            y,
                            steps + 1,
                        )));
                    }
                }
                let survey = |x, y| self.taken_in(first + Offset::from_ints(x, y), &stays);
                if x % size == 0 && y % size == 0 && *taken.word(x, y, survey) & bit(x, y) == 0 {
                    return Some(first + Offset::from_ints(x, y));
                }
            }
        })
    }

    /// The bits of the places at which a unit is in the way, in the patch that starts at `corner`.
    fn taken_in(&self, corner: Pos, stays: impl Fn(usize) -> bool) -> u64 {
        let Self { units, nearby, stats, .. } = *self;
        let (reach, half) = (stats.radius - Fx::ratio(1, 16), Fx::ratio(PATCH - 1, 2));
        let near = nearby.within(corner + Offset::new(half, half), reach + half + half / 2);
        let in_way = near.filter(|&it| {
            !units.identity(it).is_building() && units.stats(it).flies == stats.flies && stays(it)
        });
        let mut bits = 0;
        for shape in in_way.map(|slot| units.shape(slot)) {
            let (way, extent) = (shape.centre - corner, (reach + shape.radius).floor());
            let places = Rect::new(way.x.floor(), way.y.floor(), 2, 2).grown(extent);
            for it in places.intersection(Rect::new(0, 0, PATCH, PATCH)).cells() {
                if shape.is_within(reach, corner + Offset::from_ints(it.x, it.y)) {
                    bits |= bit(it.x, it.y);
                }
            }
        }
        bits
    }
}

/// A set of offsets, kept as a word for each patch.
#[derive(Default)]
struct Patches {
    /// By a patch's first offset, the index of its word.
    indexes: BTreeMap<(i32, i32), usize>,
    words: Vec<u64>,
    latest: Option<((i32, i32), usize)>,
}

impl Patches {
    /// The word that holds an offset. `make` gives it at first, from the patch's first offset.
    fn word(&mut self, x: i32, y: i32, make: impl FnOnce(i32, i32) -> u64) -> &mut u64 {
        let patch = (x & -PATCH, y & -PATCH);
        let index = match self.latest {
            Some((latest, index)) if latest == patch => index,
            _ => *self.indexes.entry(patch).or_insert_with(|| {
                self.words.push(make(patch.0, patch.1));
                self.words.len() - 1
            }),
        };
        self.latest = Some((patch, index));
        &mut self.words[index]
    }

    /// Returns whether the offset is new.
    fn insert(&mut self, x: i32, y: i32) -> bool {
        let word = self.word(x, y, |_, _| 0);
        std::mem::replace(word, *word | bit(x, y)) & bit(x, y) == 0
    }
}

fn bit(x: i32, y: i32) -> u64 {
    1 << (y.rem_euclid(PATCH) * PATCH + x.rem_euclid(PATCH))
}

#[cfg(test)]
mod tests {
    use tercio_core::Dice;

    use super::*;
    use crate::testing::{at, kind, spawn, world};

    #[test]
    fn the_spots_are_all_the_places_that_the_index_calls_clear() {
        let (mut world, mut dice) = (world(), Dice::new(1, 0));
        for _ in 0..300 {
            let [x, y] = [(); 2].map(|()| Fx::from_bits(dice.below(32 << 16) as i32));
            spawn(&mut world, 0, "soldier", Pos::new(x, y));
        }
        let stats = world.state.units.base_stats(0, kind(&world, "soldier"));
        let (setup, units, ground) =
            (&world.setup, &world.state.units, world.state.terrain.ground());
        let (nearby, mut work) = (world.derived.index.of(&setup.map, units), 0);
        let spots = FreeSpots { setup, ground, units, nearby, stats };
        let found: Vec<Pos> = spots.around(at(13, 9), |_| true, &mut work).collect();
        let places =
            setup.map.bounds().cells().map(|it| it.centre()).filter(|&it| ground.fits(1, it));
        assert_eq!(work as usize, places.clone().count());
        for place in places {
            let is_clear = nearby.within(place, stats.radius - Fx::ratio(1, 16)).next().is_none();
            assert_eq!(found.contains(&place), is_clear, "{place:?}");
        }
    }
}
