//! Measures by the walk, wherever the engine picks a place or a target for a unit.

use tercio_core::{Fx, Offset, Pos};
use tercio_nav::{Cell, Distances, Ground, Rect, Search};

use super::Battlefield;
use crate::setup::MatchSetup;
use crate::space::Shape;
use crate::state::length_of;
use crate::v1;

/// Of many options, only this many of the nearest in a straight line are measured by the walk.
pub(crate) const MAX_MEASURED: usize = 16;
/// A goal inside an obstacle is taken to mean its near side, if that is at most this much further
/// from the goal than the nearest side.
const NEAR_SIDE_MARGIN: Fx = Fx::from_int(3);
/// How far the ground is explored to tell a pocket from open country, in cells.
const POCKET_RANGE: i32 = 24;
/// A side with room for this many cells is no pocket, though another has far more.
const MAX_POCKET: usize = 150;
/// How far a large unit looks for a place where it fits, in cells.
const ROOM_RANGE: i32 = 16;

/// The ground, as units of one size walk on it.
#[derive(Clone, Copy)]
pub(crate) struct OnFoot<'a> {
    pub ground: &'a Ground,
    pub size: u8,
}

impl<'a> OnFoot<'a> {
    /// The ground that a unit plans on.
    pub fn of(field: Battlefield<'a>, slot: usize) -> Self {
        Self { ground: field.ground_of(slot), size: field.units.stats(slot).size }
    }

    /// Replaces `points` with the turns of the shortest walk to a shape, or to the nearest place to
    /// it that can be reached. Returns the search work done.
    pub fn route(self, search: &mut Search, from: Pos, to: Shape, points: &mut Vec<Pos>) -> u32 {
        let (mut work, mut shortest, mut trial) = (0, Fx::MAX, Vec::new());
        points.clear();
        for end in self.ends(from, to) {
            if from.distance(end) < shortest {
                work += self.ground.route(search, self.size, from, end, &mut trial);
                let length =
                    trial.first().map_or(Fx::MAX, |&it| from.distance(it) + length_of(&trial));
                if length < shortest {
                    shortest = length;
                    points.clone_from(&trial);
                }
            }
        }
        work
    }

    /// The places at which a walk to a shape may end, the nearest in a straight line first.
    fn ends(self, from: Pos, to: Shape) -> Vec<Pos> {
        let is_reachable = |&end: &Pos| self.ground.connected(self.size, from, end);
        let mut ends = Vec::new();
        if to.is_square() {
            let nearest = |side: Vec<Pos>| side.into_iter().min_by_key(|it| it.distance(from));
            ends.extend(self.sides(to).into_iter().filter_map(nearest).filter(is_reachable));
            ends.sort_by_key(|end| end.distance(from));
        }
        if ends.is_empty() {
            let nearest = self.ground.nearest_reachable(self.size, from, to.centre);
            let near_side = self.near_side(from, to.centre).filter(|&side| {
                side.distance(to.centre) <= nearest.distance(to.centre) + NEAR_SIDE_MARGIN
                    && !self.ground.clear_line(self.size, side, nearest)
            });
            ends.extend([nearest].into_iter().chain(near_side.filter(is_reachable)));
        }
        ends
    }

    /// The place nearest to `goal` that a unit at `from` can reach, on its own side of a thin
    /// obstacle.
    pub fn nearest_reachable(self, from: Pos, goal: Pos) -> Pos {
        self.ends(from, Shape::point(goal)).pop().unwrap_or(from)
    }

    /// The first place on the line from `goal` back to `from` at which a unit fits.
    pub fn near_side(self, from: Pos, goal: Pos) -> Option<Pos> {
        let steps = 0..=goal.distance(from).ceil() * 2;
        let mut line = steps.map(|step| goal.towards(from, Fx::ratio(step, 2)));
        line.find(|&place| self.ground.fits(self.size, place))
    }

    /// Whether a unit can walk up to a shape.
    pub fn can_reach(self, from: Pos, to: Shape) -> bool {
        let is_connected = |place| self.ground.connected(self.size, from, place);
        if to.is_square() {
            return self.ring(to).any(is_connected);
        }
        // A large unit may not fit where a small one stands, and need only get beside it.
        let beside = Rect::around(Cell::of(to.centre), i32::from(self.size) * 2 - 1);
        beside
            .cells()
            .any(|cell| is_connected(to.centre + (cell.centre() - Cell::of(to.centre).centre())))
    }

    /// The length of the walk to a shape, if it can be reached.
    pub fn distance(self, from: Pos, to: Shape) -> Option<Fx> {
        self.measure(from, to, &mut 0)
    }

    /// The same, and adds the search work done to `work`.
    pub fn measure(self, from: Pos, to: Shape, work: &mut u32) -> Option<Fx> {
        let mut points = Vec::new();
        *work = work.saturating_add(self.route(&mut Search::default(), from, to, &mut points));
        let (&first, &last) = points.first().zip(points.last())?;
        let arrives = to.is_within(Fx::from_int(self.size.into()), last);
        arrives.then(|| from.distance(first) + length_of(&points))
    }

    /// The point `length` from `from` toward `to`: in a straight line unless a barrier lies
    /// between, and otherwise along the way there.
    pub fn step_toward(self, from: Pos, to: Pos, length: Fx) -> Pos {
        let straight = from.towards(to, length);
        if self.distance(from, Shape::point(straight)).is_some_and(|walk| walk <= length * 2) {
            return self.near_side(from, straight).unwrap_or(straight);
        }
        let mut points = Vec::new();
        self.route(&mut Search::default(), from, Shape::point(to), &mut points);
        let walk = |(at, left): (Pos, Fx), &turn: &Pos| {
            (at.towards(turn, left), (left - at.distance(turn)).max(Fx::ZERO))
        };
        points.iter().fold((from, length), walk).0
    }

    /// The places beside a square, in order round it.
    fn ring(self, square: Shape) -> impl Iterator<Item = Pos> + use<> {
        let out = square.half + Fx::HALF * i32::from(self.size);
        (0..4).flat_map(move |side| {
            (0..(out * 2).round()).map(move |step| {
                let along = Fx::from_int(step) - out;
                let (x, y) = [(along, -out), (out, along), (-along, out), (-out, -along)][side];
                square.centre + Offset::new(x, y)
            })
        })
    }

    /// Those of them at which a unit fits, in stretches along which it can walk.
    fn sides(self, square: Shape) -> Vec<Vec<Pos>> {
        let mut ring: Vec<Pos> = self.ring(square).collect();
        let is_closed = |&place: &Pos| !self.ground.fits(self.size, place);
        let start = ring.iter().position(is_closed).unwrap_or(0);
        ring.rotate_left(start);
        ring.split(is_closed).filter(|side| !side.is_empty()).map(<[Pos]>::to_vec).collect()
    }

    /// The places at which a unit can step out of a square, with the best first: the shortest walk
    /// to `toward` of those that do not lead into a pocket. `rank` picks among the places of a
    /// side.
    pub fn exits<R: Ord>(self, square: Shape, toward: Pos, rank: impl Fn(Pos) -> R) -> Vec<Pos> {
        // A corner alone is no exit, because two walls meet there.
        let is_corner = |it: &Pos| (it.x - square.centre.x).abs() == (it.y - square.centre.y).abs();
        let sides = self.sides(square).into_iter().filter(|side| !side.iter().all(is_corner));
        let mut exits: Vec<Pos> =
            sides.filter_map(|it| it.into_iter().min_by_key(|&it| rank(it))).collect();
        if let &[first, _, ..] = &exits[..] {
            let is_one_region = exits.iter().all(|&it| self.ground.connected(self.size, first, it));
            let room = |exit| if is_one_region { 0 } else { self.room_around(exit) };
            let most = exits.iter().map(|&exit| room(exit)).max().unwrap_or(0);
            exits.sort_by_cached_key(|&exit| {
                let walk = self.distance(exit, Shape::point(toward)).unwrap_or(Fx::MAX);
                (room(exit) < MAX_POCKET.min(most / 2), walk, rank(exit))
            });
        }
        exits
    }

    /// How many cells can be reached from a place by a short walk.
    pub fn room_around(self, place: Pos) -> usize {
        self.flood(place, POCKET_RANGE).count()
    }

    /// The nearest place to `at` where a unit fits, and to which the smallest unit could walk.
    pub fn nearest_fit(self, at: Pos) -> Option<Pos> {
        if self.ground.fits(self.size, at) {
            return Some(at);
        }
        let reached = Self { size: 1, ..self }.flood(at, ROOM_RANGE);
        let places = reached.map(|(place, walk)| (place + self.shift(), walk));
        let fitting = places.filter(|&(place, _)| self.ground.fits(self.size, place));
        fitting.min_by_key(|&(place, walk)| (walk, place.distance(at))).map(|(place, _)| place)
    }

    /// Each place within a walk of `limit` cells, with the length of that walk.
    pub fn flood(self, from: Pos, limit: i32) -> impl Iterator<Item = (Pos, i32)> + use<> {
        let shift = self.shift();
        let distances =
            Distances::new(self.ground.layer(self.size), &[Cell::of(from - shift)], limit);
        let area = Rect::around(Cell::of(from - shift), 1).grown(limit);
        area.cells().filter_map(move |cell| Some((cell.centre() + shift, distances.to(cell)?)))
    }

    /// From the centre of a unit's top left cell to its own centre.
    pub fn shift(self) -> Offset {
        let along = Fx::HALF * (i32::from(self.size) - 1);
        Offset::new(along, along)
    }
}

/// The [route](OnFoot::route) that a unit takes in this match.
pub(crate) fn route(
    setup: &MatchSetup,
    on_foot: OnFoot<'_>,
    search: &mut Search,
    from: Pos,
    to: Shape,
    points: &mut Vec<Pos>,
) -> u32 {
    if setup.is_v1() {
        return v1::places::route(on_foot.ground, search, on_foot.size, from, to, points);
    }
    on_foot.route(search, from, to, points)
}

/// The option with the shortest `walk`, or if none can be walked to, the nearest. Each comes with
/// its distance in a straight line, so that most need no search.
pub(crate) fn nearest_by_walk<T: Copy>(
    options: impl Iterator<Item = (Fx, T)>,
    mut walk: impl FnMut(T) -> Option<Fx>,
) -> Option<T> {
    let mut options: Vec<_> = options.collect();
    options.sort_by_key(|&(straight, _)| straight);
    let mut best = (Fx::MAX, options.first()?.1);
    for &(straight, option) in options.iter().take(MAX_MEASURED).filter(|_| options.len() > 1) {
        if straight < best.0
            && let Some(length) = walk(option)
        {
            best = std::cmp::min_by_key(best, (length, option), |it| it.0);
        }
    }
    Some(best.1)
}

impl Battlefield<'_> {
    /// How far a unit must walk or fly to get to a shape, if it can.
    pub fn walk_to(self, slot: usize, shape: Shape) -> Option<Fx> {
        let from = self.units.positions[slot];
        match self.units.stats(slot).flies {
            true => Some(shape.nearest(from, Fx::ZERO).distance(from)),
            false => OnFoot::of(self, slot).distance(from, shape),
        }
    }
}
