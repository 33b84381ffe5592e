//! Turns each body's desired velocity into a step that respects its neighbours, many bodies at a
//! time.
//!
//! A walker never advances further than the gap to whoever is in its way, so a queue builds no
//! pressure. What it cannot spend going forward it spends sidestepping. Bodies that overlap push
//! each other apart. Each body's result is a sum, minimum or maximum over its neighbours, in
//! integers, so neither their order nor the vector width can change it.
//!
//! Lengths are in the crowd's measure. A pair of 16-bit numbers shares each 32-bit lane, so that
//! one instruction gives a dot product.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fearless_simd::prelude::*;
use tercio_core::Pos;

use super::body::{Body, CELL, Contacts, FINE_SHIFT, HEADING_SHIFT, Stance};
use super::strips::{Entry, GHOST};

/// Entries before and after a band that match nobody; at least the widest vector, twice.
const PADDING: usize = 32;
/// The most that friends, and then obstacles, can push a body along an axis in a tick.
const SOFT_PUSH_LIMIT: i32 = CELL / 10;
const HARD_PUSH_LIMIT: i32 = CELL / 3;
/// A push no stronger than this does not move a body that stands, so that a crowd does not creep.
pub(super) const FRICTION: i32 = 4;
/// The same, for a push that comes from obstacles alone.
const OBSTACLE_FRICTION: i32 = CELL / 4;

/// A step along each axis in 12 bits, and the contacts above them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Step(pub u32);

impl Step {
    pub fn new(x: i32, y: i32) -> Self {
        Self((x & 0xfff | (y & 0xfff) << 12) as u32)
    }

    pub fn x(self) -> i32 {
        (self.0 << 20) as i32 >> 20
    }

    pub fn y(self) -> i32 {
        (self.0 << 8) as i32 >> 20
    }

    pub fn contacts(self) -> u8 {
        (self.0 >> 24) as u8
    }
}

/// One band's bodies in sorted order, a column for each packed field.
#[derive(Default)]
pub(super) struct Lanes {
    key: Vec<i32>,
    /// x and y, wrapping every 64 cells. The keys tell near from far.
    place: Vec<i32>,
    heading: Vec<i32>,
    /// The radius, and above it `2^19 / radius`.
    size: Vec<i32>,
    /// The team, the stance from bit 8, and the pace from bit 16.
    flags: Vec<i32>,
}

const fn pair(low: i32, high: i32) -> i32 {
    low & 0xffff | high << 16
}

/// `pair(radius, 2^19 / radius)` for every radius, to spare a division.
static SIZES: [i32; 2 * CELL as usize + 1] = {
    let mut sizes = [0; 2 * CELL as usize + 1];
    let mut radius = CELL / 8;
    while radius <= 2 * CELL {
        sizes[radius as usize] = pair(radius, (1 << 19) / radius);
        radius += 1;
    }
    sizes
};

impl Lanes {
    /// Copies the bodies into the order of `entries`.
    pub fn load(&mut self, entries: &[Entry], positions: &[Pos], bodies: &[Body]) {
        let end = PADDING + entries.len();
        // The compiler sees that these slices are as long as `entries`, and checks no index below.
        let Self { key, place, heading, size, flags } = self;
        let (key, place) = (padded(key, entries.len()), padded(place, entries.len()));
        let (heading, size) = (padded(heading, entries.len()), padded(size, entries.len()));
        let flags = padded(flags, entries.len());
        for (index, &entry) in entries.iter().enumerate() {
            let slot = (entry as u32 & !GHOST) as usize;
            let (position, body) = (positions[slot], &bodies[slot]);
            key[index] = (entry >> 32) as i32;
            place[index] =
                pair(position.x.to_bits() >> FINE_SHIFT, position.y.to_bits() >> FINE_SHIFT);
            heading[index] = pair(body.heading[0].into(), body.heading[1].into());
            size[index] = SIZES[usize::from(body.radius).min(SIZES.len() - 1)];
            flags[index] =
                i32::from(body.team) | (body.stance as i32) << 8 | i32::from(body.pace) << 16;
        }
        self.key[..PADDING].fill(-(1 << 28));
        self.key[end..end + PADDING].fill(1 << 28);
    }

    /// Writes to `out`, by slot, the step of every entry that is not a ghost.
    #[inline(always)]
    pub fn steer<S: Simd>(&self, simd: S, entries: &[Entry], window: i32, out: &[AtomicU32]) {
        let width = S::i32s::LEN;
        let (mut steps, spare) = ([0; PADDING], AtomicU32::new(0));
        for (chunk, entries) in entries.chunks(width).enumerate() {
            let at = PADDING + chunk * width;
            let me = Movers::load(simd, self, at);
            let live = S::mask32s::from_bitmask(simd, (1 << entries.len()) - 1);
            let mut influence = Influence::nothing(simd, &me);
            for direction in [1, -1] {
                let mut other = at;
                loop {
                    other = other.wrapping_add_signed(direction);
                    let close =
                        live & (lanes(simd, &self.key, other) - me.key).abs().simd_le(window);
                    if close.all_false() {
                        break;
                    }
                    influence.add(simd, &me, self, other, close);
                }
            }
            influence.steps(simd, &me).store_slice(&mut steps[..width]);
            // Ghosts are too random to branch on, so theirs go to a spare slot.
            for (&entry, &step) in entries.iter().zip(&steps) {
                out.get(entry as u32 as usize).unwrap_or(&spare).store(step as u32, Relaxed);
            }
        }
    }
}

/// Makes room in a column for this many entries between its paddings, and returns that room.
#[inline(always)]
fn padded(column: &mut Vec<i32>, length: usize) -> &mut [i32] {
    column.resize(column.len().max(length + 2 * PADDING), 0);
    &mut column[PADDING..][..length]
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, column: &[i32], at: usize) -> S::i32s {
    S::i32s::from_slice(simd, &column[at..at + S::i32s::LEN])
}

/// Low half times low half, plus high half times high half.
#[inline(always)]
fn dot<S: Simd>(a: S::i32s, b: S::i32s) -> S::i32s {
    a.bitcast::<S::i16s>().pairwise_dot_product(b.bitcast::<S::i16s>())
}

/// Divides by a power of two, rounding toward zero so that mirrored scenes stay mirrored.
#[inline(always)]
fn scale_down<S: Simd>(value: S::i32s, shift: u32) -> S::i32s {
    (value + ((value >> 31) & ((1 << shift) - 1))) >> shift
}

/// The bodies being steered.
struct Movers<S: Simd> {
    key: S::i32s,
    place: S::i32s,
    heading: S::i32s,
    /// The heading turned a quarter clockwise on the screen.
    right: S::i32s,
    radius: S::i32s,
    inverse: S::i32s,
    pace: S::i32s,
    flags: S::i32s,
    moving: S::mask32s,
    passing: S::mask32s,
    /// It is `None` if none of them has priority, which is nearly always so.
    priority: Option<S::mask32s>,
    firm: S::mask32s,
}

impl<S: Simd> Movers<S> {
    #[inline(always)]
    fn load(simd: S, all: &Lanes, at: usize) -> Self {
        let (heading, size) = (lanes(simd, &all.heading, at), lanes(simd, &all.size, at));
        let flags = lanes(simd, &all.flags, at);
        let priority = (flags & 0x700).simd_eq((Stance::Priority as i32) << 8);
        Self {
            key: lanes(simd, &all.key, at),
            place: lanes(simd, &all.place, at),
            heading,
            right: (-(heading >> 16) & 0xffff) | (heading << 16),
            radius: size & 0xffff,
            inverse: size >> 16,
            pace: flags >> 16,
            flags,
            moving: flags.simd_gt(0xffff),
            passing: (flags & 0x700).simd_eq((Stance::Passing as i32) << 8),
            priority: if priority.any_true() { Some(priority) } else { None },
            firm: (flags & 0x700).simd_eq((Stance::Firm as i32) << 8),
        }
    }
}

/// What the neighbours seen so far do to the bodies being steered.
struct Influence<S: Simd> {
    /// Pushes from friends who could make way, along x and y, in 1/4096.
    soft: [S::i32s; 2],
    /// Pushes from enemies and firm friends, likewise.
    hard: [S::i32s; 2],
    /// How far the body may go forward.
    advance: S::i32s,
    /// How much of its pace those on its left, and on its right, take away.
    hindered: [S::i32s; 2],
    /// How far it may step to its left, and to its right.
    side_room: [S::i32s; 2],
    contacts: S::i32s,
}

/// Where the neighbours stand, and what they are to the bodies being steered.
struct Neighbours<S: Simd> {
    near: S::mask32s,
    offset: S::i32s,
    /// The distance between centres at which the two touch.
    touch: S::i32s,
    /// About the distance between their edges; below zero when they overlap.
    gap: S::i32s,
    inverse: S::i32s,
    heading: S::i32s,
    moving: S::mask32s,
    firm: S::mask32s,
    hard: S::mask32s,
    /// Both walk, in opposite directions.
    opposed: S::mask32s,
}

impl<S: Simd> Influence<S> {
    #[inline(always)]
    fn nothing(simd: S, me: &Movers<S>) -> Self {
        let zero = S::i32s::splat(simd, 0);
        Self {
            soft: [zero; 2],
            hard: [zero; 2],
            advance: me.pace,
            hindered: [zero; 2],
            side_room: [me.pace; 2],
            contacts: zero,
        }
    }

    #[inline(always)]
    fn add(&mut self, simd: S, me: &Movers<S>, all: &Lanes, other: usize, close: S::mask32s) {
        let place = lanes(simd, &all.place, other);
        let offset: S::i32s =
            (place.bitcast::<S::i16s>() - me.place.bitcast::<S::i16s>()).bitcast();
        let size = lanes(simd, &all.size, other);
        let (square, touch) = (dot::<S>(offset, offset), me.radius + (size & 0xffff));
        let near = close & square.simd_lt(dot::<S>(touch + me.pace, touch + me.pace));
        if near.all_false() {
            return;
        }
        let (heading, flags) = (lanes(simd, &all.heading, other), lanes(simd, &all.flags, other));
        let inverse = me.inverse.min(size >> 16);
        let moving = flags.simd_gt(0xffff);
        let firm = (flags & 0x700).simd_eq((Stance::Firm as i32) << 8);
        let hard = firm | ((flags ^ me.flags) & 0xff).simd_ne(0);
        let near = if let Some(priority) = me.priority { near & (hard | !priority) } else { near };
        let neighbours = Neighbours {
            near,
            offset,
            touch,
            gap: (((square - dot::<S>(touch, touch)) >> 6) * inverse) >> 15,
            inverse,
            heading,
            moving,
            firm,
            hard,
            opposed: moving
                & me.moving
                & dot::<S>(heading, me.heading).simd_lt(-(1 << (2 * HEADING_SHIFT - 2))),
        };
        self.add_push(simd, me, &neighbours);
        if me.moving.any_true() {
            self.add_hindrance(simd, me, &neighbours);
        }
        self.contacts |= (near & square.simd_lt(16 * 16)).to_vector() & STACKED;
    }

    /// Overlap pushes a body away. A slight overlap is ignored, so that a crowd comes to rest.
    #[inline(always)]
    fn add_push(&mut self, simd: S, me: &Movers<S>, it: &Neighbours<S>) {
        let zero = S::i32s::splat(simd, 0);
        // The overlap as a share of the touching distance, in 1/1024.
        let depth = (dot::<S>((-it.gap).max(zero), it.inverse) >> 10) - 24;
        // A push is this times the offset, so it must rise steeply as the offset shrinks, or two
        // bodies under pressure would merge.
        let depth =
            it.near.select(depth.max(zero).max((depth - 262) << 3).max((depth - 416) << 6), zero);
        // A walker backs out of an obstacle; those who stand are only parted from their like.
        let backs_out = me.moving | (!it.moving & (!me.firm | it.firm));
        let hard = (it.hard & backs_out).select((depth << 1) + depth, zero);
        let makes_way = it.moving & !me.moving;
        let brushes_past = (it.opposed & me.passing) | (me.moving & !it.moving);
        let soft =
            makes_way.select(depth << 1, brushes_past.select(depth >> 2, depth + (depth >> 2)));
        let soft = (it.hard | me.firm).select(zero, soft);
        self.hard[0] -= dot::<S>(it.offset, hard);
        self.hard[1] -= dot::<S>(it.offset, hard << 16);
        self.soft[0] -= dot::<S>(it.offset, soft);
        self.soft[1] -= dot::<S>(it.offset, soft << 16);
    }

    /// A neighbour in the way slows a walker and turns it aside.
    #[inline(always)]
    fn add_hindrance(&mut self, simd: S, me: &Movers<S>, it: &Neighbours<S>) {
        let zero = S::i32s::splat(simd, 0);
        let (ahead, aside) = (dot::<S>(it.offset, me.heading), dot::<S>(it.offset, me.right));
        let clearance = aside.abs() >> HEADING_SHIFT;
        let in_way = it.near & ahead.simd_gt(0) & clearance.simd_lt(it.touch - (it.touch >> 3));
        let slack = it.gap + (it.touch >> 4);
        let room = slack + (clearance >> 3);
        let lost = in_way.select(me.pace - room, zero);
        // Dead ahead counts as on the left, so that everyone keeps right.
        let on_right = aside.simd_gt(0);
        self.hindered[0] = self.hindered[0].max(on_right.select(zero, lost));
        self.hindered[1] = self.hindered[1].max(on_right.select(lost, zero));
        let beside = (it.near & aside.abs().simd_gt(ahead.abs())).select(slack.max(zero), me.pace);
        self.side_room[0] = self.side_room[0].min(on_right.select(me.pace, beside));
        self.side_room[1] = self.side_room[1].min(on_right.select(beside, me.pace));
        // Of two friends walking the same way, only the one behind stops, so they cannot block each
        // other. Nor does a walker stop for a friend at rest, or one that it may pass: it squeezes
        // by.
        let behind = (ahead + dot::<S>(it.offset, it.heading)).simd_gt(0);
        let stops = it.hard | (it.opposed & !me.passing) | (it.moving & !it.opposed & behind);
        let least = (me.passing | it.moving).select((me.pace + 1) >> 1, zero);
        let room = stops.select(room, (room + (it.touch >> 4)).max(least));
        self.advance = self.advance.min(in_way.select(room, me.pace));
        let friend = it.moving.select(zero + Contacts::WALKING, zero + Contacts::RESTING);
        let contact = it.hard.select(zero + Contacts::HARD, friend);
        self.contacts |= lost.simd_gt(0).select(contact, zero);
    }

    #[inline(always)]
    fn steps(&self, simd: S, me: &Movers<S>) -> S::i32s {
        let zero = S::i32s::splat(simd, 0);
        let advance = self.advance.max(zero);
        let spare = me.pace - advance;
        let sidestep = (self.hindered[0].min(me.pace) - self.hindered[1].min(me.pace))
            .clamp(-spare.min(self.side_room[0]), spare.min(self.side_room[1]));
        let (forward_x, forward_y) = ((me.heading << 16) >> 16, me.heading >> 16);
        let walk = [
            forward_x * advance - forward_y * sidestep,
            forward_y * advance + forward_x * sidestep,
        ];
        let [left, right] = self.side_room;
        let flanks = (left.simd_lt(me.pace >> 1).to_vector() & Contacts::LEFT)
            | (right.simd_lt(me.pace >> 1).to_vector() & Contacts::RIGHT);
        let (mut packed, mut stride) = (zero, zero);
        // One who stands gives way to an obstacle only if friends pushed it in, or it is deep
        // inside.
        let friction = (self.soft[0] | self.soft[1])
            .simd_eq(0)
            .select(zero + OBSTACLE_FRICTION, zero + FRICTION);
        for (axis, walk) in walk.into_iter().enumerate() {
            let soft =
                scale_down::<S>(self.soft[axis], 12).clamp(-SOFT_PUSH_LIMIT, SOFT_PUSH_LIMIT);
            let hard =
                scale_down::<S>(self.hard[axis], 12).clamp(-HARD_PUSH_LIMIT, HARD_PUSH_LIMIT);
            // Rounded to the nearest, half away from zero, so that a walker loses no speed.
            let walk =
                scale_down::<S>(walk + (((walk >> 31) | 1) << (HEADING_SHIFT - 1)), HEADING_SHIFT);
            let step = (walk + soft + hard).clamp(1 - CELL, CELL - 1);
            packed |= (step & 0xfff) << (12 * axis as u32);
            stride = stride.max(step.abs());
        }
        let contacts = me.moving.select(self.contacts | flanks, self.contacts & STACKED);
        (me.moving | stride.simd_gt(friction)).select(packed, zero) | (contacts << 24)
    }
}

/// Among a step's contacts: another body stands on the very same spot, so no push has a direction.
pub(super) const STACKED: i32 = 4;
