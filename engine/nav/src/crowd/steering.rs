//! Turns each body's desired velocity into a step that respects its neighbours, many bodies at a
//! time.
//!
//! A walker never advances further than the gap to whoever is in its way, so a queue builds no
//! pressure. What it cannot spend going forward it spends sidestepping. Bodies that overlap push
//! each other apart. Each body's result is a sum, minimum or maximum over its neighbours, in
//! integers, so neither their order nor the vector width can change it.
//!
//! Lengths are in the crowd's measure.

use std::ops::{Add, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8};

use super::body::{Body, CELL, Contacts, HEADING_SHIFT, Stance};
use super::lanes::{
    IN_ORDER, LANES, Row, dot, gather, greater_halves, room, scatter, subtract_halves,
};
use super::pairs::Pairs;

/// The most that friends, and then obstacles, can push a body along an axis in a tick.
const SOFT_PUSH_LIMIT: i32 = CELL / 10;
const HARD_PUSH_LIMIT: i32 = CELL / 3;
/// A push no stronger than this does not move a body that stands, so that a crowd does not creep.
pub(super) const FRICTION: i32 = 4;
/// The same, for a push that comes from obstacles alone.
const OBSTACLE_FRICTION: i32 = CELL / 4;

/// Bodies are stacked if the square of their distance is below this.
const STACKED_SQUARE: i32 = 16 * 16;

/// A step along each axis in 12 bits, and above them the contacts and the flags below.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Step(pub u32);

impl Step {
    /// Another body stands on the very same spot, so no push has a direction.
    pub const STACKED: u32 = 4 << 24;
    /// The body walks, though it may get nowhere.
    pub const WALKS: u32 = 64 << 24;
    /// It wanted a step, though a wall may have stopped it.
    pub const RESTLESS: u32 = 128 << 24;

    pub fn new(x: i32, y: i32) -> Self {
        Self((x & 0xfff | (y & 0xfff) << 12) as u32)
    }

    pub fn x(self) -> i32 {
        (self.0 << 20) as i32 >> 20
    }

    pub fn y(self) -> i32 {
        (self.0 << 8) as i32 >> 20
    }

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub fn contacts(self) -> u8 {
        ((self.0 & !(Self::STACKED | Self::WALKS | Self::RESTLESS)) >> 24) as u8
    }
}

/// `2^19 / radius` for every radius, to spare a division.
static INVERSES: [u16; 4 * CELL as usize] = {
    let mut inverses = [0; 4 * CELL as usize];
    let mut radius = CELL / 8;
    while radius <= 2 * CELL {
        inverses[radius as usize] = ((1 << 19) / radius) as u16;
        radius += 1;
    }
    inverses
};

/// A body as eight 16-bit numbers: its place, which wraps every 64 cells, its heading, its radius, its pace, its stance and
/// team, and the inverse of its radius.
#[inline(always)]
pub(super) fn row_of(place: i32, body: &Body) -> Row {
    let Body { heading: [x, y], radius, pace, stance, team, .. } = *body;
    let inverse = INVERSES[usize::from(radius) % INVERSES.len()];
    let both = |low: u16, high: u16| (u32::from(low) | u32::from(high) << 16) as i32;
    let flags = u16::from_le_bytes([stance as u8, team]);
    [place, both(x as u16, y as u16), both(radius, pace), both(flags, inverse)]
}

/// What its neighbours do to each body of a sector.
#[derive(Default)]
pub(super) struct Influences {
    /// The sums of the pushes along x and y, in 1/4096: from friends who could make way, and then
    /// from enemies and firm friends.
    pushes: Vec<Row>,
    /// The maxima of eight 16-bit numbers: the pace lost to those on the left and on the right, the
    /// room to sidestep lost likewise, the advance lost, and whether it has met an obstacle, a
    /// resting friend and a walking friend.
    hindrances: Vec<Row>,
    /// [`Step::STACKED`] or 0, and in the end the whole step.
    steps: Vec<i32>,
}

impl Influences {
    #[inline(always)]
    pub fn clear(&mut self, bodies: usize) {
        room(&mut self.pushes, bodies).as_flattened_mut().fill(0);
        room(&mut self.hindrances, bodies).as_flattened_mut().fill(0);
        room(&mut self.steps, bodies).fill(0);
    }

    /// Adds what the two bodies of each pair do to each other.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, rows: &[Row], pairs: &Pairs) {
        let pushes = &mut self.pushes[..rows.len()];
        let hindrances = &mut self.hindrances[..rows.len()];
        for (first, second) in pairs.vectors() {
            let [a, b] =
                [Movers::of(gather(simd, rows, first)), Movers::of(gather(simd, rows, second))];
            let meeting = Meeting::of(&a, &b);
            if (a.are(Stance::Resting)
                & ((a.flags ^ b.flags) & 0xffff).simd_eq(0)
                & meeting.square.simd_ge(STACKED_SQUARE))
            .all_true()
            {
                // Friends at rest, as in most of a crowd, push each other alike and do nothing else.
                let (soft, zero) = (meeting.depth + (meeting.depth >> 2), i32x8::splat(simd, 0));
                let push = [dot(meeting.offset, soft), dot(meeting.offset, soft << 16), zero, zero];
                scatter(push, pushes, first, Sub::sub);
                scatter(push, pushes, second, Add::add);
                continue;
            }
            meeting.act_on(&a, &b, first, pushes, hindrances, &mut self.steps);
            meeting.reversed().act_on(&b, &a, second, pushes, hindrances, &mut self.steps);
        }
    }

    /// The step that each body wants.
    #[inline(always)]
    pub fn steps<S: Simd>(&mut self, simd: S, rows: &[Row]) -> &[i32] {
        let zero = i32x8::splat(simd, 0);
        let [rows, pushes, hindrances] =
            [rows, &self.pushes, &self.hindrances].map(|it| it.as_chunks::<LANES>().0);
        let influences = pushes.iter().zip(hindrances).zip(self.steps.as_chunks_mut().0);
        for (rows, ((pushes, hindrances), steps)) in rows.iter().zip(influences) {
            let me = Movers::of(gather(simd, rows, &IN_ORDER));
            let pushes = gather(simd, pushes, &IN_ORDER);
            // With constants for a pace and hindrances, most of the work falls away.
            let step = match me.moving.any_true() {
                true => me.step(pushes, gather(simd, hindrances, &IN_ORDER)),
                false => Movers::of([zero; 4]).step(pushes, [zero; 4]),
            };
            (step | i32x8::load_array(simd, *steps)).store_array(steps);
        }
        &self.steps
    }
}

/// Divides by a power of two, rounding toward zero so that mirrored scenes stay mirrored.
#[inline(always)]
fn scale_down<S: Simd>(value: i32x8<S>, shift: u32) -> i32x8<S> {
    (value + ((value >> 31) & ((1 << shift) - 1))) >> shift
}

/// Eight bodies.
struct Movers<S: Simd> {
    place: i32x8<S>,
    heading: i32x8<S>,
    size: i32x8<S>,
    flags: i32x8<S>,
    pace: i32x8<S>,
    moving: mask32x8<S>,
}

impl<S: Simd> Movers<S> {
    #[inline(always)]
    fn of([place, heading, size, flags]: [i32x8<S>; 4]) -> Self {
        Self { place, heading, size, flags, pace: size >> 16, moving: size.simd_gt(0xffff) }
    }

    #[inline(always)]
    fn are(&self, stance: Stance) -> mask32x8<S> {
        (self.flags & 0xff).simd_eq(stance as i32)
    }

    /// The [`Step`]s that they want under these [`Influences`].
    #[inline(always)]
    fn step(&self, pushes: [i32x8<S>; 4], hindrances: [i32x8<S>; 4]) -> i32x8<S> {
        let ([hindered, narrowed, slowed, friends], pace) = (hindrances, self.pace);
        let zero = i32x8::splat(pace.simd, 0);
        let spare = (slowed & 0xffff).min(pace);
        let (advance, left, right) =
            (pace - spare, pace - (narrowed & 0xffff), pace - (narrowed >> 16));
        let sidestep = ((hindered & 0xffff).min(pace) - (hindered >> 16).min(pace))
            .clamp(-spare.min(left), spare.min(right));
        let (forward_x, forward_y) = ((self.heading << 16) >> 16, self.heading >> 16);
        let walk = [
            forward_x * advance - forward_y * sidestep,
            forward_y * advance + forward_x * sidestep,
        ];
        let (mut packed, mut stride) = (zero, zero);
        for (axis, walk) in walk.into_iter().enumerate() {
            let soft = scale_down(pushes[axis], 12).clamp(-SOFT_PUSH_LIMIT, SOFT_PUSH_LIMIT);
            let hard = scale_down(pushes[2 + axis], 12).clamp(-HARD_PUSH_LIMIT, HARD_PUSH_LIMIT);
            // Rounded to the nearest, half away from zero, so that a walker loses no speed.
            let walk =
                scale_down(walk + (((walk >> 31) | 1) << (HEADING_SHIFT - 1)), HEADING_SHIFT);
            let step = (walk + soft + hard).clamp(1 - CELL, CELL - 1);
            packed |= (step & 0xfff) << (12 * axis as u32);
            stride = stride.max(step.abs());
        }
        // One who stands gives way to an obstacle only if friends pushed it in, or it is deep
        // inside.
        let friction =
            (pushes[0] | pushes[1]).simd_eq(0).select(zero + OBSTACLE_FRICTION, zero + FRICTION);
        let contacts = (slowed >> 16)
            | (friends & 0xffff)
            | (friends >> 16)
            | (left.simd_lt(pace >> 1).to_vector() & Contacts::LEFT)
            | (right.simd_lt(pace >> 1).to_vector() & Contacts::RIGHT);
        self.moving.select(
            packed | (contacts << 24) | Step::WALKS as i32,
            stride.simd_gt(friction).select(packed, zero),
        )
    }
}

/// How the two bodies of each of eight pairs stand to each other.
#[derive(Clone, Copy)]
struct Meeting<S: Simd> {
    /// From the one who is acted on to the other.
    offset: i32x8<S>,
    square: i32x8<S>,
    /// The distance between centres at which the two touch.
    touch: i32x8<S>,
    /// About the distance between their edges; below zero when they overlap.
    gap: i32x8<S>,
    /// How hard their overlap pushes, as a multiple of the offset.
    depth: i32x8<S>,
    enemies: mask32x8<S>,
    /// Both walk, in opposite directions.
    opposed: mask32x8<S>,
}

impl<S: Simd> Meeting<S> {
    #[inline(always)]
    fn of(a: &Movers<S>, b: &Movers<S>) -> Self {
        let offset = subtract_halves(b.place, a.place);
        let (square, touch) = (dot(offset, offset), (a.size + b.size) & 0xffff);
        let inverse = a.flags.min(b.flags) >> 16;
        let gap = (((square - dot(touch, touch)) >> 6) * inverse) >> 15;
        // The overlap as a share of the touching distance, in 1/1024. A slight one is ignored, so
        // that a crowd comes to rest.
        let depth = (dot((-gap).max(0), inverse) >> 10) - 24;
        let is_head_on = dot(a.heading, b.heading).simd_lt(-(1 << (2 * HEADING_SHIFT - 2)));
        Self {
            offset,
            square,
            touch,
            gap,
            // It must rise steeply as the offset shrinks, or two bodies under pressure would merge.
            depth: depth.max(0).max((depth - 262) << 3).max((depth - 416) << 6),
            enemies: ((a.flags ^ b.flags) & 0xff00).simd_gt(0),
            opposed: a.moving & b.moving & is_head_on,
        }
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self { offset: subtract_halves(i32x8::splat(self.offset.simd, 0), self.offset), ..self }
    }

    /// Adds what `it` does to `me`, who are `at` these indexes.
    #[inline(always)]
    fn act_on(
        &self,
        me: &Movers<S>,
        it: &Movers<S>,
        at: &[i32; LANES],
        pushes: &mut [Row],
        hindrances: &mut [Row],
        steps: &mut [i32],
    ) {
        let (hard, reach) = (self.enemies | it.are(Stance::Firm), self.touch + me.pace);
        let near = self.square.simd_lt(dot(reach, reach)) & (hard | !me.are(Stance::Priority));
        scatter(self.push(me, it, near, hard), pushes, at, Sub::sub);
        if me.moving.any_true() {
            scatter(self.hindrance(me, it, near, hard), hindrances, at, greater_halves);
        }
        let mut stacked = (near & self.square.simd_lt(STACKED_SQUARE)).to_bitmask();
        while stacked != 0 {
            steps[at[stacked.trailing_zeros() as usize] as usize] = Step::STACKED as i32;
            stacked &= stacked - 1;
        }
    }

    /// Overlap pushes a body away, by minus this.
    #[inline(always)]
    fn push(
        &self,
        me: &Movers<S>,
        it: &Movers<S>,
        near: mask32x8<S>,
        hard: mask32x8<S>,
    ) -> [i32x8<S>; 4] {
        let (depth, firm) = (near.to_vector() & self.depth, me.are(Stance::Firm));
        // A walker backs out of an obstacle; those who stand are only parted from their like.
        let backs_out = me.moving | (!it.moving & (!firm | it.are(Stance::Firm)));
        let makes_way = it.moving & !me.moving;
        let brushes_past = (self.opposed & me.are(Stance::Passing)) | (me.moving & !it.moving);
        let soft =
            makes_way.select(depth << 1, brushes_past.select(depth >> 2, depth + (depth >> 2)));
        let soft = (!(hard | firm)).to_vector() & soft;
        let (hard, offset) = ((hard & backs_out).to_vector() & ((depth << 1) + depth), self.offset);
        [dot(offset, soft), dot(offset, soft << 16), dot(offset, hard), dot(offset, hard << 16)]
    }

    /// A neighbour in the way slows a walker and turns it aside.
    #[inline(always)]
    fn hindrance(
        &self,
        me: &Movers<S>,
        it: &Movers<S>,
        near: mask32x8<S>,
        hard: mask32x8<S>,
    ) -> [i32x8<S>; 4] {
        let Self { offset, touch, gap, opposed, .. } = *self;
        // The heading turned a quarter clockwise on the screen.
        let right = (-(me.heading >> 16) & 0xffff) | (me.heading << 16);
        let (ahead, aside) = (dot(offset, me.heading), dot(offset, right));
        let clearance = aside.abs() >> HEADING_SHIFT;
        let in_way = near & ahead.simd_gt(0) & clearance.simd_lt(touch - (touch >> 3));
        let slack = gap + (touch >> 4);
        let room = slack + (clearance >> 3);
        let hindered = in_way.to_vector() & (me.pace - room).max(0);
        let beside = near & aside.abs().simd_gt(ahead.abs());
        let narrowed = beside.to_vector() & (me.pace - slack.max(0)).max(0);
        // Of two friends walking the same way, only the one behind stops, so they cannot block each
        // other. Nor does a walker stop for a friend at rest, or one that it may pass: it squeezes
        // by.
        let (behind, passing) =
            ((ahead + dot(offset, it.heading)).simd_gt(0), me.are(Stance::Passing));
        let stops = hard | (opposed & !passing) | (it.moving & !opposed & behind);
        let least = (passing | it.moving).to_vector() & ((me.pace + 1) >> 1);
        let room = stops.select(room, (room + (touch >> 4)).max(least));
        let slowed = in_way.to_vector() & (me.pace - room).max(0);
        let (meets, zero) = (hindered.simd_gt(0), i32x8::splat(offset.simd, 0));
        let friend = it.moving.select(zero + (Contacts::WALKING << 16), zero + Contacts::RESTING);
        // Dead ahead counts as on the left, so that everyone keeps right.
        let on_right = aside.simd_gt(0);
        [
            on_right.select(hindered << 16, hindered),
            on_right.select(narrowed << 16, narrowed),
            slowed | ((meets & hard).to_vector() & (Contacts::HARD << 16)),
            (meets & !hard).to_vector() & friend,
        ]
    }
}
