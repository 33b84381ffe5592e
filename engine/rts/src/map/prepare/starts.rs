//! Chooses starts that are far apart, each about as far from its nearest rival as the others are.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use tercio_core::Dice;
use tercio_nav::Cell;

use super::land::{Land, Spot};
use crate::map::MapObject;

/// The longest walk between neighbours. On a larger map, armies would spend the match marching.
const WIDEST_SPACING: i32 = 260;
/// The shortest walk at which two bases do not overlap.
const LEAST_SPACING: i32 = 14;
/// The room that a level must give a start, so that no base is squeezed on to a knoll.
const LEVEL_ROOM: i32 = 10;
/// The even spacings to try, as shares of the narrowest gap between farthest-first starts.
const PERCENTS: [i32; 7] = [120, 108, 97, 87, 77, 67, 57];

/// Adds starts until there are `players`, and returns the walk from one to its nearest neighbour.
pub(super) fn complete(
    land: &mut Land,
    starts: &mut Vec<Cell>,
    players: usize,
    dice: &mut Dice,
) -> Option<i32> {
    let drawn = starts.len();
    if drawn == players {
        let gaps = (0..drawn).flat_map(|a| (0..a).map(move |b| (a, b)));
        let least = gaps.map(|(a, b)| starts[a].distance_squared(starts[b]).isqrt() as i32).min();
        return Some(least.unwrap_or(WIDEST_SPACING));
    }
    let (mut chosen, spacing) = choose_level(land, starts, players, dice)?;
    dice.shuffle(&mut chosen[drawn..]);
    chosen[drawn..].iter().for_each(|&at| land.add(MapObject::START, at));
    *starts = chosen;
    Some(spacing)
}

/// Puts all the starts on one level, the highest that will do, unless that crowds them together.
fn choose_level(
    land: &Land,
    drawn: &[Cell],
    players: usize,
    dice: &mut Dice,
) -> Option<(Vec<Cell>, i32)> {
    let anywhere = choose(land, &land.spots, drawn, players, dice)?;
    let levels: BTreeSet<_> = land.spots.iter().map(|spot| land.level(spot.at)).collect();
    if levels.len() == 1 {
        return Some(anywhere);
    }
    let is_shared = |level: &u8| drawn.iter().all(|&start| land.level(start) == *level);
    let on_one_level = levels.into_iter().rev().filter(is_shared).find_map(|level| {
        let is_roomy = |spot: &Spot| land.level(spot.at) == level && spot.room >= LEVEL_ROOM;
        let spots: Vec<_> = land.spots.iter().copied().filter(is_roomy).collect();
        choose(land, &spots, drawn, players, dice).filter(|it| 2 * it.1 > anywhere.1)
    });
    on_one_level.or(Some(anywhere))
}

/// Asks for less and less room around a start, until the starts are not crowded together.
fn choose(
    land: &Land,
    spots: &[Spot],
    drawn: &[Cell],
    players: usize,
    dice: &mut Dice,
) -> Option<(Vec<Cell>, i32)> {
    let mut best: Option<(Vec<Cell>, i32)> = None;
    let mut tried = 0;
    for room in [13, 10, 7, 5, 4] {
        let places: Vec<_> =
            spots.iter().filter(|spot| spot.room >= room).map(|spot| spot.at).collect();
        let is_rare = room > 4 && places.len() * 20 < spots.len();
        if is_rare || places.len() == std::mem::replace(&mut tried, places.len()) {
            continue;
        }
        let layout = Chooser::new(land, places, drawn, dice).lay_out(players);
        // Giving up room must buy a good deal of distance.
        if let Some(layout) =
            layout.filter(|new| best.as_ref().is_none_or(|old| 2 * new.1 > 3 * old.1))
        {
            best = Some(layout);
        }
        if best.as_ref().is_some_and(|(_, spacing)| *spacing >= 64) {
            break;
        }
    }
    best
}

struct Chooser<'a> {
    land: &'a Land,
    /// The outermost first, so that starts ring the map and nobody sits between all the others.
    places: Vec<Cell>,
    first: Layout,
}

#[derive(Clone)]
struct Layout {
    starts: Vec<Cell>,
    /// For each place, the walk to the nearest start.
    gaps: Vec<i32>,
    /// For each place, the index of that start.
    nearest: Vec<usize>,
}

impl<'a> Chooser<'a> {
    fn new(land: &'a Land, mut places: Vec<Cell>, drawn: &[Cell], dice: &mut Dice) -> Chooser<'a> {
        let mean = |part: fn(&Cell) -> i32| {
            (places.iter().map(|at| i64::from(part(at))).sum::<i64>() / places.len() as i64) as i32
        };
        let middle = Cell::new(mean(|at| at.x), mean(|at| at.y));
        places.sort_by_key(|at| Reverse(at.distance_squared(middle)));
        let outer = [places[dice.below(places.len() as u32 / 5) as usize]];
        let (gaps, nearest) = (vec![i32::MAX; places.len()], vec![0; places.len()]);
        let mut first = Layout { starts: Vec::new(), gaps, nearest };
        for &start in if drawn.is_empty() { &outer } else { drawn } {
            first.add(land, &places, start);
        }
        Chooser { land, places, first }
    }

    /// Finds how far apart the starts can be, and then sets each at just that walk from the others.
    fn lay_out(&self, players: usize) -> Option<(Vec<Cell>, i32)> {
        let (mut spread, mut widest) = (self.first.clone(), WIDEST_SPACING);
        while spread.starts.len() < players {
            let (at, &gap) = spread.gaps.iter().enumerate().rev().max_by_key(|(_, gap)| **gap)?;
            widest = widest.min(gap);
            spread.add(self.land, &self.places, self.places[at]);
        }
        if widest < LEAST_SPACING {
            return None;
        }
        // Farthest-first leaves uneven gaps, so even ones can often be wider than its narrowest.
        let percents = if players > 3 { &PERCENTS[..] } else { &PERCENTS[2..] };
        let spacings = percents
            .iter()
            .map(|percent| (widest * percent / 100).clamp(LEAST_SPACING, WIDEST_SPACING));
        let even = |as_chain| {
            let lay = |spacing| Some((self.evenly(players, spacing, as_chain)?, spacing));
            spacings.clone().find_map(lay)
        };
        even(true).or_else(|| even(false)).or(Some((spread.starts, widest)))
    }

    /// A chain grows only at its ends, so it can be cut into teams whose allies are equally near.
    /// Three starts around a fourth cannot.
    fn evenly(&self, players: usize, spacing: i32, as_chain: bool) -> Option<Vec<Cell>> {
        let mut layout = self.first.clone();
        let mut ends = [0, layout.starts.len() - 1];
        while layout.starts.len() < players {
            // Starts that are a long walk apart should not be neighbours across a wall either.
            let find = |(percent, straight): (i32, i32)| {
                let walks = spacing..=spacing * percent / 100 + 1;
                let is_apart = |at: Cell| {
                    layout
                        .starts
                        .iter()
                        .all(|start| start.distance_squared(at) >= (straight * straight) as u64)
                };
                (0..self.places.len())
                    .filter(|&at| !as_chain || ends.contains(&layout.nearest[at]))
                    .find(|&at| walks.contains(&layout.gaps[at]) && is_apart(self.places[at]))
            };
            let at =
                [(106, spacing / 2), (115, spacing / 4), (120, 0)].into_iter().find_map(find)?;
            ends[usize::from(ends[1] == layout.nearest[at])] = layout.starts.len();
            layout.add(self.land, &self.places, self.places[at]);
        }
        Some(layout.starts)
    }
}

impl Layout {
    fn add(&mut self, land: &Land, places: &[Cell], start: Cell) {
        let distances = land.distances(start, WIDEST_SPACING * 5 / 4);
        for ((gap, nearest), &place) in self.gaps.iter_mut().zip(&mut self.nearest).zip(places) {
            if let Some(walk) = distances.to(place).filter(|walk| walk < gap) {
                (*gap, *nearest) = (walk, self.starts.len());
            }
        }
        self.starts.push(start);
    }
}
