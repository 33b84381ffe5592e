//! Moves many bodies at once, so that they walk through neither each other nor walls.

mod body;
mod steering;
mod strips;
mod walls;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fearless_simd::dispatch;
use tercio_core::{Offset, Pos};

pub use body::{Body, Contacts, Stance};
use body::{CELL, FINE_SHIFT};
use steering::{FRICTION, Lanes, STACKED, Step};
use strips::{Band, Layout, Sorter};
pub use walls::standing_room;

use crate::workers::{BLOCK, Workers};
use crate::{Cell, Ground};

/// Working memory for moving a crowd. It holds no state: a fresh one gives the same results.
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
    /// For each thread, the entries that it put in each band.
    binned: Vec<Vec<Band>>,
    sorting: Vec<(Sorter, Lanes)>,
    /// For each slot, first the step that it wants and later the step that it took. They are atomic
    /// only because the slots of one band are scattered. No two bands write to the same slot.
    steps: Vec<AtomicU32>,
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
        self.active_blocks.resize(bodies.len().div_ceil(BLOCK), false);
        let grid = ground.layer(1);
        let layout = Layout::new(grid.width(), grid.height(), reach(workers, bodies));
        self.bin(workers, layout, positions, bodies);
        self.steer(workers, layout, positions, bodies);
        let columns = positions.chunks_mut(BLOCK).zip(bodies.chunks_mut(BLOCK));
        let blocks =
            columns.zip(self.steps.chunks_mut(BLOCK)).zip(&mut self.active_blocks).enumerate();
        workers.for_each(blocks, |(block, (((positions, bodies), steps), is_active))| {
            *is_active = take_steps(&ground_of, block * BLOCK, positions, bodies, steps);
        });
    }

    /// For each [`BLOCK`] of slots, whether a body in it moved or tried to in the last step.
    /// While none did and nothing is changed, further steps do nothing.
    pub fn active_blocks(&self) -> &[bool] {
        &self.active_blocks
    }

    /// How far the body in `slot` moved in the last step.
    pub fn last_step(&self, slot: usize) -> Offset {
        let step = Step(self.steps.get(slot).map_or(0, |step| step.load(Relaxed)));
        Offset::from_bits(step.x() << FINE_SHIFT, step.y() << FINE_SHIFT)
    }

    fn bin(&mut self, workers: &Workers, layout: Layout, positions: &[Pos], bodies: &[Body]) {
        self.binned.resize_with(workers.threads(), Vec::new);
        for bands in &mut self.binned {
            bands.resize_with(bands.len().max(layout.bands()), Band::default);
            bands.iter_mut().for_each(|band| band.0.clear());
        }
        let blocks = positions.chunks(BLOCK).zip(bodies.chunks(BLOCK)).enumerate();
        workers.share(&mut self.binned, blocks, |bands, (block, (positions, bodies))| {
            layout.bin(block * BLOCK, positions, bodies, bands);
        });
    }

    fn steer(&mut self, workers: &Workers, layout: Layout, positions: &[Pos], bodies: &[Body]) {
        let (binned, steps) = (&self.binned, &self.steps[..]);
        let bands = (0..layout.bands())
            .filter(|&band| binned.iter().any(|bands| !bands[band].0.is_empty()));
        workers.share(&mut self.sorting, bands, |(sorter, lanes), band| {
            let entries = sorter.sort(binned.iter().map(|bands| &bands[band].0[..]));
            lanes.load(entries, positions, bodies);

            dispatch!(workers.level(), simd => lanes.steer(simd, entries, layout.window, steps));
        });
    }
}

/// The greatest distance at which one of these bodies affects another.
fn reach(workers: &Workers, bodies: &[Body]) -> i32 {
    let (widest, fastest) = (AtomicU32::new(0), AtomicU32::new(0));
    workers.for_each(bodies.chunks(BLOCK), |bodies| {
        let most = |(radius, pace): (u16, u16), body: &Body| {
            (radius.max(body.radius), pace.max(body.pace))
        };
        let (radius, pace) = bodies.iter().fold((0, 0), most);
        widest.fetch_max(radius.into(), Relaxed);
        fastest.fetch_max(pace.into(), Relaxed);
    });
    (2 * widest.into_inner() + fastest.into_inner()) as i32
}

/// Takes the wanted steps as far as walls allow. Returns whether anyone moved or tried to.
fn take_steps<'a>(
    ground_of: &impl Fn(usize) -> &'a Ground,
    first_slot: usize,
    positions: &mut [Pos],
    bodies: &mut [Body],
    steps: &mut [AtomicU32],
) -> bool {
    let mut is_active = false;
    for (index, ((position, body), taken)) in
        positions.iter_mut().zip(bodies).zip(steps).enumerate()
    {
        let wanted =
            if body.stance == Stance::Absent { Step::default() } else { Step(*taken.get_mut()) };
        let stacked = i32::from(wanted.contacts()) & STACKED != 0;
        body.contacts.0 |= wanted.contacts() & !(STACKED as u8);
        let (mut step, ground) = ([wanted.x(), wanted.y()], ground_of(first_slot + index));
        if stacked || !ground.open_areas.contains(Cell::of(*position)) && step != [0, 0] {
            step = allowed(
                ground,
                *position,
                body,
                if stacked { nudge(first_slot + index) } else { step },
            );
        }
        *position = Pos::from_bits(
            position.x.to_bits() + (step[0] << FINE_SHIFT),
            position.y.to_bits() + (step[1] << FINE_SHIFT),
        );
        *taken.get_mut() = Step::new(step[0], step[1]).0;
        is_active |= (body.pace != 0) | (step[0] | step[1] != 0);
    }
    is_active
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
