//! Moves many bodies at once, so that they walk through neither each other nor walls.
//!
//! | Stage | Does |
//! |---|---|
//! | [`sleep`] | Finds the bodies at rest round which nothing has changed |
//! | [`sectors`] | Lists the others by the part of the map that they stand in |
//! | [`sorting`], [`pairs`] | Finds the pairs in a sector that are near each other |
//! | [`steering`] | Works out the step that each body wants |
//! | [`stepping`] | Takes those steps, as far as [`walls`] allow |

mod body;
mod lanes;
mod pairs;
mod sectors;
mod sleep;
mod sorting;
mod steerer;
mod steering;
mod stepping;
mod walls;

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fearless_simd::dispatch;
use tercio_core::{Offset, Pos};

use body::FINE_SHIFT;
pub use body::{Body, Contacts, Stance};
use sectors::{List, SectorLists, Sectors};
use sleep::Sleep;
use steerer::Steerer;
use steering::Step;
use stepping::Activity;
pub use walls::standing_room;

use crate::Ground;
use crate::workers::{BLOCK, Workers};

/// Looking for sleepers pays only while fewer than one body in this many is restless.
const QUIET_SHARE: usize = 4;
/// Nor does it pay in a crowd that is smaller than this.
const MIN_BODIES: usize = 512;
/// Steps are taken in runs of this many slots, and a run in which nobody moves is skipped.
const RUN: usize = 256;

/// Working memory for moving a crowd. It remembers which bodies are at rest, to skip them, but a
/// fresh one gives the same results.
///
/// ```
/// use tercio_core::{Fx, Offset, Pos};
/// use tercio_nav::{Body, Crowd, Grid, Ground, Workers};
///
/// let ground = Ground::new(&Grid::open(16, 16), 1);
/// let mut positions = [Pos::from_ints(2, 8), Pos::from_ints(5, 8)];
/// let mut bodies = [Body::new(Fx::HALF, 0, false), Body::new(Fx::HALF, 1, false)];
/// bodies[0].walk(Offset::from_ints(1, 0), Fx::ONE, Fx::ratio(1, 8));
///
/// let mut crowd = Crowd::default();
/// for _ in 0..60 {
///     crowd.step(&Workers::default(), &ground, &mut positions, &mut bodies);
///     assert!(positions[0].distance(positions[1]) > Fx::ratio(4, 5));
/// }
/// assert!(positions[0].x > positions[1].x, "the walker went round its enemy");
/// ```
#[derive(Default)]
pub struct Crowd {
    sleep: Sleep,
    /// Whether few enough bodies wanted a step in the last tick to look for sleepers.
    is_quiet: bool,
    /// The greatest radius plus the greatest pace of those that were filed in the last tick.
    margin: u32,
    /// One for each thread.
    filed: Vec<SectorLists>,
    steerers: Vec<Steerer>,
    /// The sectors in which any body is filed.
    used: Vec<u32>,
    /// For each slot, first the step that it wants and later the step that it took. They are atomic
    /// only because the slots of one sector are scattered. No two sectors write to the same slot.
    steps: Vec<AtomicU32>,
    /// For each [`RUN`] of slots.
    runs: Vec<Activity>,
}

impl Crowd {
    /// Moves every body by one tick. `ground` needs a layer for each size that walks, and each
    /// such body must stand where it fits.
    ///
    /// # Panics
    /// If `positions` and `bodies` differ in length.
    pub fn step(
        &mut self,
        workers: &Workers,
        ground: &Ground,
        positions: &mut [Pos],
        bodies: &mut [Body],
    ) {
        self.step_on(
            workers,
            ground,
            |_| ground,
            std::iter::once(0..bodies.len()),
            positions,
            bodies,
        );
    }

    /// As [`step`](Self::step), for bodies that different walls hold back, such as walkers and
    /// ships. `ground_of` gives the ground for a slot, which must be of the same size as `ground`.
    /// `edited` must hold every slot that the caller has changed since the last step.
    ///
    /// # Panics
    /// If `positions` and `bodies` differ in length.
    pub fn step_on<'a>(
        &mut self,
        workers: &Workers,
        ground: &Ground,
        ground_of: impl Fn(usize) -> &'a Ground + Sync,
        edited: impl Iterator<Item = Range<usize>>,
        positions: &mut [Pos],
        bodies: &mut [Body],
    ) {
        assert_eq!(positions.len(), bodies.len(), "a crowd has one position for each body");
        self.steps.resize_with(bodies.len(), AtomicU32::default);
        self.runs.resize(bodies.len().div_ceil(RUN), Activity::default());
        let sectors = self.file(workers, ground, edited, positions, bodies);
        self.steer(workers, sectors, positions, bodies);
        self.take_steps(workers, ground_of, positions, bodies);
    }

    /// Runs of slots that hold every body which moved or tried to in the last step. While there are
    /// none and nothing is changed, further steps do nothing.
    pub fn active_runs(&self) -> impl Iterator<Item = Range<usize>> {
        runs_where(&self.runs, self.steps.len(), |run| run.has_moved)
    }

    /// How far the body in `slot` moved in the last step.
    pub fn last_step(&self, slot: usize) -> Offset {
        let step = Step(self.steps.get(slot).map_or(0, |step| step.load(Relaxed)));
        Offset::from_bits(step.x() << FINE_SHIFT, step.y() << FINE_SHIFT)
    }

    /// Lists in their sectors the bodies that are awake, and those within their reach.
    fn file(
        &mut self,
        workers: &Workers,
        ground: &Ground,
        edited: impl Iterator<Item = Range<usize>>,
        positions: &[Pos],
        bodies: &[Body],
    ) -> Sectors {
        let sides = [ground.layer(1).width(), ground.layer(1).height()];
        let suspects = runs_where(&self.runs, bodies.len(), |run| run.restless > 0).chain(edited);
        let has_sleepers =
            self.is_quiet && self.sleep.update(sides, suspects, positions, bodies, &self.steps);
        if !self.is_quiet {
            self.sleep.forget();
        }
        self.filed.resize_with(workers.threads(), SectorLists::default);
        // The margin is known only afterwards. In the rare tick in which it has grown, all are filed
        // again.
        loop {
            let (sectors, sleep) = (Sectors::new(sides, bodies.len(), self.margin), &self.sleep);
            self.filed.iter_mut().for_each(|filed| filed.clear(sectors));
            let blocks = positions.chunks(BLOCK).zip(bodies.chunks(BLOCK)).enumerate();
            workers.share(&mut self.filed, blocks, |filed, (block, (positions, bodies))| {
                let first = (block * BLOCK) as u32;
                match has_sleepers {
                    true => sectors.file_awake(filed, first, positions, bodies, sleep),
                    false => sectors.file_all(filed, first, positions, bodies),
                }
            });
            let lists =
                self.filed.iter().flat_map(|filed| filed.used().iter().map(|&it| filed.list(it)));
            let margin = List::extremes(lists).iter().sum();
            if margin <= std::mem::replace(&mut self.margin, margin) {
                return sectors;
            }
        }
    }

    fn steer(&mut self, workers: &Workers, sectors: Sectors, positions: &[Pos], bodies: &[Body]) {
        let (filed, steps) = (&self.filed, &self.steps[..]);
        self.used.clear();
        self.used.extend(filed.iter().flat_map(SectorLists::used));
        if filed.len() > 1 {
            self.used.sort_unstable();
            self.used.dedup();
        }
        workers.share(&mut self.steerers, self.used.iter(), |steerer, &sector| {
            let (lists, frame) = (filed.iter().map(|it| it.list(sector)), sectors.frame(sector));
            dispatch!(workers.level(), simd => steerer.steer(simd, lists, frame, (positions, bodies), steps, workers.cancellation()));
        });
    }

    fn take_steps<'a>(
        &mut self,
        workers: &Workers,
        ground_of: impl Fn(usize) -> &'a Ground + Sync,
        positions: &mut [Pos],
        bodies: &mut [Body],
    ) {
        let columns = positions
            .chunks_mut(BLOCK)
            .zip(bodies.chunks_mut(BLOCK))
            .zip(self.steps.chunks_mut(BLOCK));
        let blocks = columns.zip(self.runs.chunks_mut(BLOCK / RUN)).enumerate();
        workers.for_each(blocks, |(block, (((positions, bodies), steps), runs))| {
            let columns = positions.chunks_mut(RUN).zip(bodies.chunks_mut(RUN)).zip(steps.chunks_mut(RUN));
            for (run, ((positions, bodies), steps)) in columns.enumerate() {
                let first = block * BLOCK + run * RUN;
                runs[run] = dispatch!(workers.level(), _ => stepping::take(&ground_of, first, positions, bodies, steps));
            }
        });
        let restless: usize = self.runs.iter().map(|run| usize::from(run.restless)).sum();
        self.is_quiet = restless * QUIET_SHARE < bodies.len() && bodies.len() >= MIN_BODIES;
    }
}

/// The runs, among so many slots, whose activity passes a test.
fn runs_where(
    runs: &[Activity],
    slots: usize,
    test: fn(&Activity) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let passing = (0..).step_by(RUN).zip(runs).filter(move |run| test(run.1));
    passing.map(move |(first, _)| first..slots.min(first + RUN))
}
