//! Moves many bodies at once, so that they walk through neither each other nor walls.

mod body;
mod lanes;
mod neighbours;
mod sectors;
mod sleep;
mod steering;
mod walls;

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use fearless_simd::{Simd, dispatch};
use tercio_core::{Offset, Pos};

pub use body::{Body, Contacts, Stance};
use body::{CELL, FINE_SHIFT};
use neighbours::{Neighbours, Pairs};
use sectors::{Filed, Sectors};
use sleep::Sleep;
use steering::{FRICTION, Influences, Step};
pub use walls::standing_room;

use crate::workers::{BLOCK, Workers};
use crate::{Cell, Ground};

/// Looking for sleepers pays only while fewer than one body in this many is restless.
const QUIET_SHARE: usize = 4;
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
    margin: i32,
    /// One for each thread.
    filed: Vec<Filed>,
    steerers: Vec<Steerer>,
    /// The sectors in which any body is filed.
    used: Vec<u32>,
    /// For each slot, first the step that it wants and later the step that it took. They are atomic
    /// only because the slots of one sector are scattered. No two sectors write to the same slot.
    steps: Vec<AtomicU32>,
    active_runs: Vec<bool>,
    active_blocks: Vec<bool>,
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
        self.step_on(workers, ground, |_| ground, positions, bodies);
    }

    /// As [`step`](Self::step), for bodies that different walls hold back, such as walkers and
    /// ships. `ground_of` gives the ground for a slot, which must be of the same size as `ground`.
    ///
    /// # Panics
    /// If `positions` and `bodies` differ in length.
    pub fn step_on<'a>(
        &mut self,
        workers: &Workers,
        ground: &Ground,
        ground_of: impl Fn(usize) -> &'a Ground + Sync,
        positions: &mut [Pos],
        bodies: &mut [Body],
    ) {
        assert_eq!(positions.len(), bodies.len(), "a crowd has one position for each body");
        self.steps.resize_with(bodies.len(), AtomicU32::default);
        self.active_runs.resize(bodies.len().div_ceil(RUN), false);
        let sectors = self.file(workers, ground, positions, bodies);
        self.steer(workers, sectors, positions, bodies);
        let (columns, restless) =
            (positions.chunks_mut(BLOCK).zip(bodies.chunks_mut(BLOCK)), AtomicUsize::new(0));
        let blocks = columns
            .zip(self.steps.chunks_mut(BLOCK))
            .zip(self.active_runs.chunks_mut(BLOCK / RUN))
            .enumerate();
        workers.for_each(blocks, |(block, (((positions, bodies), steps), active))| {
            let runs =
                positions.chunks_mut(RUN).zip(bodies.chunks_mut(RUN)).zip(steps.chunks_mut(RUN));
            let mut wanting = 0;
            for (run, ((positions, bodies), steps)) in runs.enumerate() {
                let count =
                    steps.iter_mut().map(|step| u32::from(*step.get_mut() != 0)).sum::<u32>();
                let first_slot = block * BLOCK + run * RUN;
                active[run] =
                    count > 0 && take_steps(&ground_of, first_slot, positions, bodies, steps);
                wanting += count as usize;
            }
            restless.fetch_add(wanting, Relaxed);
        });
        self.active_blocks.clear();
        self.active_blocks
            .extend(self.active_runs.chunks(BLOCK / RUN).map(|it| it.contains(&true)));
        self.is_quiet = restless.into_inner() * QUIET_SHARE < bodies.len();
    }

    /// For each [`BLOCK`] of slots, whether a body in it moved or tried to in the last step.
    /// While none did and nothing is changed, further steps do nothing.
    pub fn active_blocks(&self) -> &[bool] {
        &self.active_blocks
    }

    /// The first slot of each run of 256 in which a body moved or tried to in the last step.
    pub fn active_runs(&self) -> impl Iterator<Item = usize> {
        (0..).step_by(RUN).zip(&self.active_runs).filter(|run| *run.1).map(|run| run.0)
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
        positions: &[Pos],
        bodies: &[Body],
    ) -> Sectors {
        let (width, height) = (ground.layer(1).width(), ground.layer(1).height());
        let has_sleepers =
            self.is_quiet && self.sleep.update((width, height), positions, bodies, &self.steps);
        if !self.is_quiet {
            self.sleep.forget();
        }
        self.filed.resize_with(workers.threads(), Filed::default);
        // The margin is known only afterwards. In the rare tick in which it has grown, all are filed
        // again.
        loop {
            let (sectors, sleep) = (Sectors::new(width, height, self.margin), &self.sleep);
            self.filed.iter_mut().for_each(|filed| filed.clear(sectors));
            let blocks = positions.chunks(BLOCK).zip(bodies.chunks(BLOCK)).enumerate();
            workers.share(&mut self.filed, blocks, |filed, (block, (positions, bodies))| {
                let first = (block * BLOCK) as u32;
                match has_sleepers {
                    true => sectors.file_awake(filed, first, positions, bodies, sleep),
                    false => sectors.file_all(filed, first, positions, bodies),
                }
            });
            let most = |index: usize| {
                self.filed.iter().fold(0, |most, it| i32::from(it.extremes[index]).max(most))
            };
            let margin = most(0) + most(1);
            if margin <= std::mem::replace(&mut self.margin, margin) {
                return sectors;
            }
        }
    }

    fn steer(&mut self, workers: &Workers, sectors: Sectors, positions: &[Pos], bodies: &[Body]) {
        let (filed, steps) = (&self.filed, &self.steps[..]);
        self.used.clear();
        self.used.extend(filed.iter().flat_map(Filed::used));
        if filed.len() > 1 {
            self.used.sort_unstable();
            self.used.dedup();
        }
        workers.share(&mut self.steerers, self.used.iter(), |steerer, &sector| {
            let (lists, centre) = (filed.iter().map(|it| it.slots(sector)), sectors.centre(sector));
            dispatch!(workers.level(), simd => steerer.steer(simd, lists, centre, positions, bodies, steps));
        });
    }
}

/// One thread's memory for steering a sector.
#[derive(Default)]
#[repr(align(64))]
struct Steerer {
    neighbours: Neighbours,
    pairs: Pairs,
    influences: Influences,
}

impl Steerer {
    /// Writes to `out`, by slot, the step of every listed body that is not a ghost.
    #[inline(always)]
    fn steer<'a, S: Simd>(
        &mut self,
        simd: S,
        lists: impl Iterator<Item = &'a [u32]> + Clone,
        centre: [i32; 2],
        positions: &[Pos],
        bodies: &[Body],
        out: &[AtomicU32],
    ) {
        let Self { neighbours, pairs, influences } = self;
        neighbours.load(simd, lists.clone(), centre, positions, bodies);
        influences.clear(neighbours.rows().len());
        let mut next = 0;
        while neighbours.find_pairs(simd, &mut next, pairs) {
            influences.add(simd, neighbours.rows(), pairs);
        }
        let steps = influences.steps(simd, neighbours.rows());
        let (mut ranks, spare) = (neighbours.ranks().iter(), AtomicU32::new(0));
        for slots in lists {
            // Ghosts are too random to branch on, so theirs go to a spare slot.
            for (&slot, &rank) in slots.iter().zip(&mut ranks) {
                out.get(slot as usize)
                    .unwrap_or(&spare)
                    .store(steps[rank as usize] as u32, Relaxed);
            }
        }
    }
}

/// Takes the wanted steps as far as walls allow. Returns whether anyone moved or tried to walk.
#[inline(never)]
fn take_steps<'a>(
    ground_of: &impl Fn(usize) -> &'a Ground,
    first_slot: usize,
    positions: &mut [Pos],
    bodies: &mut [Body],
    steps: &mut [AtomicU32],
) -> bool {
    for (slot, ((&position, body), step)) in
        (first_slot..).zip(positions.iter().zip(bodies).zip(&mut *steps))
    {
        let (wanted, ground) = (Step(*step.get_mut()), ground_of(slot));
        let is_plain = ground.open_areas.contains(Cell::of(position)) & !wanted.has(Step::STACKED);
        if is_plain & (body.stance != Stance::Absent) {
            body.contacts.0 |= wanted.contacts();
        } else if wanted != Step::default() {
            *step.get_mut() = check_step(ground, slot, position, body, wanted).0;
        }
    }
    let mut activity = 0;
    for (position, step) in positions.iter_mut().zip(steps) {
        let step = Step(*step.get_mut());
        *position = Pos::from_bits(
            position.x.to_bits() + (step.x() << FINE_SHIFT),
            position.y.to_bits() + (step.y() << FINE_SHIFT),
        );
        activity |= step.0;
    }
    activity & !Step::RESTLESS != 0
}

/// The step of a body that may be near a wall, or on top of another.
#[inline(never)]
fn check_step(ground: &Ground, slot: usize, position: Pos, body: &mut Body, wanted: Step) -> Step {
    if body.stance == Stance::Absent {
        return Step::default();
    }
    body.contacts.0 |= wanted.contacts();
    let [x, y] = match [wanted.x(), wanted.y()] {
        _ if wanted.has(Step::STACKED) => allowed(ground, position, body, nudge(slot)),
        [0, 0] => [0, 0],
        step => allowed(ground, position, body, step),
    };
    Step(Step::new(x, y).0 | wanted.0 & Step::WALKS | Step::RESTLESS)
}

/// As much of a step as walls, or for a flyer the map's edges, allow.
fn allowed(ground: &Ground, position: Pos, body: &Body, step: [i32; 2]) -> [i32; 2] {
    let from = [position.x, position.y].map(|along| along.to_bits() >> FINE_SHIFT);
    let to = if body.flies {
        let sides = [ground.layer(1).width(), ground.layer(1).height()];
        [0, 1].map(|axis| (from[axis] + step[axis]).clamp(1, sides[axis] * CELL - 1))
    } else {
        walls::slide(ground, body.radius.into(), from, step)
    };
    let step = [to[0] - from[0], to[1] - from[1]];
    // Someone who is pressed against a wall does not creep along it.
    if body.pace == 0 && step[0].abs().max(step[1].abs()) <= 2 * FRICTION { [0, 0] } else { step }
}

/// A small step that differs between slots, to part bodies that stand on the same spot.
fn nudge(slot: usize) -> [i32; 2] {
    let mixed = (slot as u32 + 1).wrapping_mul(0x9e37_79b9);
    [mixed >> 25, mixed >> 18 & 0x7f].map(|bits| bits as i32 * 2 - 127)
}
