//! Exact paths on a map that never changes: A* over its corners, guided by landmarks.

use std::fmt;

use super::corners::{Corners, Link};
use super::frontier::{Labels, NONE, Search};
use super::{bend, extend_run, octile};
use crate::layer::Layer;
use crate::{Cell, Grid};

const LANDMARKS: usize = 16;

/// A place's cost from each landmark, saturated. By the triangle inequality, the difference between
/// two places' costs from a landmark is a lower bound on the cost between them.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct LandmarkCosts([i32; LANDMARKS]);

impl LandmarkCosts {
    const UNKNOWN: LandmarkCosts = LandmarkCosts([i32::MAX; LANDMARKS]);

    #[inline]
    fn least_cost_to(&self, other: &LandmarkCosts) -> u64 {
        let gaps = self.0.iter().zip(&other.0).map(|(a, b)| a.wrapping_sub(*b).wrapping_abs());
        gaps.fold(0, i32::max) as u64
    }
}

/// Finds exact shortest paths on a fixed grid, faster than [`Ground`](crate::Ground)
/// routes, after some milliseconds of preparation.
///
/// Moves are 8-way, a diagonal costs √2, and no corner is cut.
///
/// ```
/// use tercio_nav::{Cell, Grid, Pathfinder, Search};
///
/// let finder = Pathfinder::new(&Grid::from_fn(3, 3, |x, y| x != 1 || y == 2));
/// let mut search = Search::default();
/// let path = finder.find(&mut search, Cell::new(0, 0), Cell::new(2, 2));
/// assert_eq!(path, Some(&[Cell::new(0, 0), Cell::new(0, 2), Cell::new(2, 2)][..]));
/// ```
#[derive(Clone)]
pub struct Pathfinder {
    layer: Layer,
    corners: Corners,
    landmark_costs: Vec<LandmarkCosts>,
}

impl Pathfinder {
    /// Prepares for queries on `grid`. Time and memory follow the number of corners on it.
    pub fn new(grid: &Grid) -> Pathfinder {
        let corners = Corners::new(grid);
        let landmark_costs = vec![LandmarkCosts::UNKNOWN; corners.cells.len()];
        let mut finder = Pathfinder { layer: Layer::new(grid, 1), corners, landmark_costs };
        finder.place_landmarks();
        finder
    }

    /// A shortest path, as the ends of its straight and diagonal runs from `start` to `goal`.
    ///
    /// There is none if either cell is closed or they are not connected.
    pub fn find<'a>(&self, search: &'a mut Search, start: Cell, goal: Cell) -> Option<&'a [Cell]> {
        if self.layer.regions.of(start)? != self.layer.regions.of(goal)? {
            return None;
        }
        search.path.clear();
        search.path.push(goal);
        let mut corner = if self.corners.is_direct(start, goal) {
            NONE
        } else {
            self.last_corner(search, start, goal)
        };
        let mut after = goal;
        loop {
            let before = self.corners.cells.get(corner as usize).copied().unwrap_or(start);
            extend_run(&mut search.path, bend(before, after));
            extend_run(&mut search.path, before);
            if corner == NONE {
                break;
            }
            (after, corner) = (before, search.labels.all[corner as usize].parent);
        }
        search.labels.wipe();
        search.path.reverse();
        Some(&search.path)
    }

    /// Searches, and returns the corner from which a shortest path reaches the goal.
    fn last_corner(&self, search: &mut Search, start: Cell, goal: Cell) -> u32 {
        let target = self.attach_goal(&mut search.labels, goal);
        let estimate = |corner: u32| {
            let by_landmarks = self.landmark_costs[corner as usize].least_cost_to(&target);
            by_landmarks.max(octile(self.corners.cells[corner as usize], goal))
        };
        search.queue.reset(octile(start, goal));
        self.corners.attach(start, |link| search.relax(NONE, 0, link, estimate));
        let mut best = (u64::MAX, NONE);
        while let Some((corner, cost)) = search.settle() {
            let to_goal = search.labels.all[corner as usize].to_goal;
            if to_goal != NONE {
                best = best.min((cost + u64::from(to_goal), corner));
            }
            if best.1 != NONE && best.0 <= cost + estimate(corner) {
                break;
            }
            self.corners
                .links(corner)
                .iter()
                .for_each(|&link| search.relax(corner, cost, link, estimate));
        }
        best.1
    }

    fn attach_goal(&self, labels: &mut Labels, goal: Cell) -> LandmarkCosts {
        labels.fit(self.landmark_costs.len());
        let mut target = LandmarkCosts::UNKNOWN;
        self.corners.attach(goal, |link| {
            labels.exits.push(link);
            labels.all[link.to as usize].to_goal = link.cost;
            for (least, via) in target.0.iter_mut().zip(self.landmark_costs[link.to as usize].0) {
                *least = (*least as u32).min(via as u32 + link.cost) as i32;
            }
        });
        target
    }

    /// Puts each landmark as far as can be from the others, in the region with the most corners.
    fn place_landmarks(&mut self) {
        let cells = &self.corners.cells;
        let sample = || (0..cells.len()).step_by(cells.len() / 64 + 1);
        let region = |corner: usize| self.layer.regions.of(cells[corner]);
        let company =
            |&corner: &usize| sample().filter(|&other| region(other) == region(corner)).count();
        let Some(mut landmark) = sample().max_by_key(company) else { return };
        let mut search = Search::default();
        search.labels.fit(cells.len());
        // The first flood only finds an outlying corner, and the second overwrites it.
        for slot in [0].into_iter().chain(0..LANDMARKS) {
            search.queue.reset(0);
            search.relax(NONE, 0, Link { to: landmark as u32, cost: 0 }, |_| 0);
            let mut farthest = (0, landmark);
            while let Some((corner, cost)) = search.settle() {
                let landmark_costs = &mut self.landmark_costs[corner as usize].0;
                landmark_costs[slot] = i32::try_from(cost).unwrap_or(i32::MAX);
                farthest = farthest.max((
                    landmark_costs.iter().copied().fold(i32::MAX, i32::min),
                    corner as usize,
                ));
                self.corners
                    .links(corner)
                    .iter()
                    .for_each(|&link| search.relax(corner, cost, link, |_| 0));
            }
            landmark = farthest.1;
            search.labels.wipe();
        }
    }
}

impl Search {
    #[inline]
    fn relax(&mut self, parent: u32, cost: u64, link: Link, estimate: impl Fn(u32) -> u64) {
        let (label, cost) = (&mut self.labels.all[link.to as usize], cost + u64::from(link.cost));
        if cost < label.cost {
            (label.cost, label.parent) = (cost, parent);
            self.labels.queued.push((link.to, cost));
            self.queue.push(cost + estimate(link.to));
        }
    }

    /// The next corner whose cost is final.
    #[inline]
    fn settle(&mut self) -> Option<(u32, u64)> {
        loop {
            let (corner, cost) = self.labels.queued[self.queue.pop()? as usize];
            if self.labels.all[corner as usize].cost == cost {
                return Some((corner, cost));
            }
        }
    }
}

impl fmt::Debug for Pathfinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pathfinder({:?}, {} corners)", self.layer.rows, self.landmark_costs.len())
    }
}
