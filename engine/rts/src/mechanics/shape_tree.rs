//! A k-d tree of shapes, for asking many questions of one set.
//!
//! The spatial index visits every unit within a circle. Where thousands of wide circles overlap,
//! that is all units for each of them. This tree passes over what lies wholly inside or outside.

use std::ops::Range;

use tercio_core::{Fx, Pos};

use crate::derived::Nearby;
use crate::space::Shape;
use crate::state::Units;

/// The most shapes in a node that is not split.
const LEAF: usize = 8;

/// A centre and a radius.
pub(crate) type Circle = (Pos, Fx);

/// Shapes, each with a key such as its slot. No answer depends on how they were split.
#[derive(Default)]
pub(crate) struct ShapeTree {
    entries: Vec<Entry>,
    /// The root comes first.
    nodes: Vec<Node>,
}

struct Entry {
    key: usize,
    shape: Shape,
    is_taken: bool,
}

struct Node {
    bounds: Bounds,
    /// No shape reaches further than this from its centre.
    margin: Fx,
    least_key: usize,
    entries: Range<usize>,
    halves: Option<[usize; 2]>,
    is_taken: bool,
}

/// The box around some points.
#[derive(Clone, Copy)]
struct Bounds {
    low: Pos,
    high: Pos,
}

impl Bounds {
    fn of(points: impl Iterator<Item = Pos>) -> Self {
        let none = Self { low: Pos::new(Fx::MAX, Fx::MAX), high: Pos::ZERO };
        points.fold(none, |Self { low, high }, at| Self {
            low: Pos::new(low.x.min(at.x), low.y.min(at.y)),
            high: Pos::new(high.x.max(at.x), high.y.max(at.y)),
        })
    }

    fn nearest(self, from: Pos) -> Pos {
        Pos::new(from.x.clamp(self.low.x, self.high.x), from.y.clamp(self.low.y, self.high.y))
    }

    fn furthest(self, from: Pos) -> Pos {
        let end = |from, low, high| if from - low > high - from { low } else { high };
        Pos::new(end(from.x, self.low.x, self.high.x), end(from.y, self.low.y, self.high.y))
    }
}

impl Node {
    fn is_clear_of(&self, (centre, radius): Circle) -> bool {
        !self.bounds.nearest(centre).is_within(radius + self.margin, centre)
    }
}

impl Nearby<'_> {
    /// The slots of all within any of these circles and of some near them, in rising order.
    pub fn around_all(self, circles: impl Iterator<Item = Circle>) -> Vec<usize> {
        // The circles in one square share a query, so that no unit is visited more than a few times.
        let mut circles: Vec<Circle> = circles.collect();
        let side = circles.iter().map(|it| it.1.ceil() * 2).fold(16, i32::max);
        let square = |&(at, _): &Circle| (at.y.floor() / side, at.x.floor() / side);
        circles.sort_by_cached_key(square);
        let mut slots = Vec::new();
        for group in circles.chunk_by(|a, b| square(a) == square(b)) {
            let Bounds { low, high } = Bounds::of(group.iter().map(|it| it.0));
            let radius = group.iter().map(|it| it.1).fold(Fx::ZERO, Fx::max);
            let reach = radius + low.distance(high) / 2 + Fx::ratio(1, 16);
            slots.extend(self.within(low + (high - low) / 2, reach));
        }
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}

impl ShapeTree {
    pub fn new(shapes: impl IntoIterator<Item = (usize, Shape)>) -> Self {
        let entries = shapes.into_iter().map(|(key, shape)| Entry { key, shape, is_taken: false });
        let mut tree = Self { entries: entries.collect(), nodes: Vec::new() };
        if !tree.entries.is_empty() {
            tree.add_node(0..tree.entries.len());
        }
        tree
    }

    /// The units that `admits` allows within any of these circles, and some near them, by slot.
    pub fn around(
        nearby: Nearby<'_>,
        units: &Units,
        circles: impl Iterator<Item = Circle>,
        admits: impl Fn(usize) -> bool,
    ) -> Self {
        let slots = nearby.around_all(circles);
        Self::new(slots.into_iter().filter(|&it| admits(it)).map(|it| (it, units.shape(it))))
    }

    fn add_node(&mut self, range: Range<usize>) -> usize {
        let (number, entries) = (self.nodes.len(), &mut self.entries[range.clone()]);
        let bounds = Bounds::of(entries.iter().map(|it| it.shape.centre));
        let margins = entries.iter().map(|it| it.shape.radius + it.shape.half + it.shape.half);
        self.nodes.push(Node {
            bounds,
            margin: margins.fold(Fx::ZERO, Fx::max),
            least_key: entries.iter().map(|it| it.key).fold(usize::MAX, usize::min),
            entries: range.clone(),
            halves: None,
            is_taken: false,
        });
        if entries.len() > LEAF {
            let (extent, half) = (bounds.high - bounds.low, entries.len() / 2);
            let along = |at: Pos| if extent.x > extent.y { at.x } else { at.y };
            entries.select_nth_unstable_by_key(half, |it| (along(it.shape.centre), it.key));
            let halves = [range.start..range.start + half, range.start + half..range.end];
            self.nodes[number].halves = Some(halves.map(|it| self.add_node(it)));
        }
        number
    }

    /// Whether any shape lies partly within a circle.
    pub fn has_any_within(&self, circle: Circle) -> bool {
        self.find(0, circle, &mut |_| true)
    }

    /// The keys of the shapes that lie partly within a circle, in no set order.
    pub fn within(&self, circle: Circle) -> Vec<usize> {
        let mut keys = Vec::new();
        self.find(0, circle, &mut |run| {
            keys.extend(self.entries[run].iter().map(|it| it.key));
            false
        });
        keys
    }

    /// Each key, with the sum of the amounts of the circles that its shape lies partly within.
    pub fn sums(
        &self,
        circles: impl Iterator<Item = (Circle, i64)>,
    ) -> impl Iterator<Item = (usize, i64)> {
        let mut steps = vec![0; self.entries.len() + 1];
        for (circle, amount) in circles {
            self.find(0, circle, &mut |run| {
                steps[run.start] += amount;
                steps[run.end] -= amount;
                false
            });
        }
        self.entries.iter().zip(steps).scan(0, |sum, (entry, step)| {
            *sum += step;
            Some((entry.key, *sum))
        })
    }

    /// Passes `is_found` the runs of entries within a circle, until it returns true.
    fn find(
        &self,
        node: usize,
        circle @ (centre, radius): Circle,
        is_found: &mut impl FnMut(Range<usize>) -> bool,
    ) -> bool {
        let Some(node) = self.nodes.get(node).filter(|it| !it.is_clear_of(circle)) else {
            return false;
        };
        match node.halves {
            _ if node.bounds.furthest(centre).is_within(radius, centre) => {
                is_found(node.entries.clone())
            }
            Some(halves) => halves.into_iter().any(|half| self.find(half, circle, is_found)),
            None => node.entries.clone().any(|index| {
                self.entries[index].shape.is_within(radius, centre) && is_found(index..index + 1)
            }),
        }
    }

    /// Passes `take` the keys within a circle that no earlier call of this has passed on.
    pub fn take_within(&mut self, circle: Circle, mut take: impl FnMut(usize)) {
        if !self.nodes.is_empty() {
            self.take_from(0, circle, &mut take);
        }
    }

    /// Returns whether nothing is left in the node.
    fn take_from(&mut self, number: usize, circle: Circle, take: &mut impl FnMut(usize)) -> bool {
        let (node, (centre, radius)) = (&self.nodes[number], circle);
        if node.is_taken || node.is_clear_of(circle) {
            return node.is_taken;
        }
        self.nodes[number].is_taken = match node.halves {
            Some([a, b]) => self.take_from(a, circle, take) & self.take_from(b, circle, take),
            None => {
                let entries = &mut self.entries[node.entries.clone()];
                for entry in entries.iter_mut() {
                    if !entry.is_taken && entry.shape.is_within(radius, centre) {
                        entry.is_taken = true;
                        take(entry.key);
                    }
                }
                entries.iter().all(|it| it.is_taken)
            }
        };
        self.nodes[number].is_taken
    }

    /// The distances and keys of the `count` nearest centres, in rising order.
    pub fn nearest(&self, from: Pos, count: usize) -> Vec<(Fx, usize)> {
        let mut best = Vec::new();
        let least = |node: &Node| (node.bounds.nearest(from).distance(from), node.least_key);
        let mut open = Vec::from_iter(self.nodes.first().map(|root| (least(root), 0)));
        while let Some((bound, number)) = open.pop() {
            let node = &self.nodes[number];
            match node.halves {
                _ if best.len() == count && best.last() < Some(&bound) => {}
                Some(halves) => {
                    let [a, b] = halves.map(|it| (least(&self.nodes[it]), it));
                    open.extend([a.max(b), a.min(b)]);
                }
                None => {
                    let entries = self.entries[node.entries.clone()].iter();
                    best.extend(entries.map(|it| (it.shape.centre.distance(from), it.key)));
                    best.sort_unstable();
                    best.truncate(count);
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use tercio_core::Dice;

    use super::*;
    use crate::testing::{at, spawn, world};

    /// Half of them stand on a coarse lattice, so that many distances are equal.
    fn place(dice: &mut Dice) -> Pos {
        let step = if dice.below(2) == 0 { 1 } else { 4 << 16 };
        let mut along = || Fx::from_bits(dice.below(32 << 16) as i32 / step * step);
        Pos::new(along(), along())
    }

    fn circles(dice: &mut Dice) -> Vec<Circle> {
        (0..40).map(|_| (place(dice), Fx::ratio(dice.between(0, 8).pow(2), 4))).collect()
    }

    #[test]
    fn every_answer_is_that_of_looking_at_all_shapes() {
        for count in [0, 1, 9, 500] {
            let dice = &mut Dice::new(count, 0);
            let kinds = [Shape::disc, Shape::square];
            let shape =
                |_| kinds[dice.below(2) as usize](place(dice), Fx::ratio(dice.between(0, 4), 2));
            let (shapes, circles): (Vec<_>, _) = ((0..count).map(shape).collect(), circles(dice));
            let mut tree = ShapeTree::new(shapes.iter().copied().enumerate());
            let mut sums = vec![0; shapes.len()];
            for &circle @ (centre, radius) in &circles {
                let inside = (0..shapes.len()).filter(|&it| shapes[it].is_within(radius, centre));
                let (mut found, mut taken) = (tree.within(circle), Vec::new());
                tree.take_within(circle, |key| taken.push(key));
                [&mut found, &mut taken].into_iter().for_each(|it| it.sort_unstable());
                assert_eq!(found, Vec::from_iter(inside.clone()));
                assert_eq!(taken, Vec::from_iter(inside.filter(|&it| sums[it] == 0)));
                assert_eq!(tree.has_any_within(circle), !found.is_empty());
                found.iter().for_each(|&it| sums[it] += 3);

                let mut all =
                    Vec::from_iter(shapes.iter().map(|it| it.centre.distance(centre)).zip(0..));
                all.sort_unstable();
                assert_eq!(tree.nearest(centre, 16), all[..all.len().min(16)]);
            }
            let summed = tree.sums(circles.iter().map(|&it| (it, 3)));
            assert_eq!(summed.filter(|&(key, sum)| sum == sums[key]).count(), shapes.len());
        }
    }

    #[test]
    fn a_tree_around_circles_has_each_unit_within_them_once() {
        let (mut world, dice) = (world(), &mut Dice::new(1, 0));
        spawn(&mut world, 0, "hall", at(9, 9));
        (0..300).for_each(|_| _ = spawn(&mut world, 0, "soldier", place(dice)));
        let units = &world.state.units;
        let nearby = world.derived.index.of(&world.setup.map, units);
        for circles in circles(dice).chunks(4) {
            let tree = ShapeTree::around(nearby, units, circles.iter().copied(), |_| true);
            for &(centre, radius) in circles {
                assert_eq!(
                    tree.within((centre, radius)).len(),
                    nearby.within(centre, radius).count()
                );
            }
        }
    }
}
