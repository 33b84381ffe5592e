//! Where an entity is and how it moves, and the grid to which that is rounded for sending.

use tercio_core::{Fx, Offset, Pos};
use tercio_proto::SUBTICKS;

use crate::bits::{BitReader, BitWriter};

/// Two coordinates in 2<sup>-24</sup> of a cell: finer than [`Fx`], for the sake of accelerations.
pub(crate) type Pair = [i64; 2];

/// How many more bits of fraction a [`Pair`] has than [`Fx`].
const FINE: u32 = 8;
/// No coordinate is further from 0 than this, which is just what [`Fx`] holds.
const LIMIT: i64 = (i32::MAX as i64) << FINE;
/// A course is followed for at most this many ticks.
const MAX_TICKS: i64 = 1 << 20;

pub(crate) fn fine(length: Fx) -> i64 {
    i64::from(length.to_bits()) << FINE
}

pub(crate) fn pair_of(position: Pos) -> Pair {
    [fine(position.x), fine(position.y)]
}

pub(crate) fn offset_of(pair: Pair) -> Offset {
    let [x, y] = pair.map(|along| (along.clamp(-LIMIT, LIMIT) >> FINE) as i32);
    Offset::from_bits(x, y)
}

pub(crate) fn pos_of(pair: Pair) -> Pos {
    Pos::ZERO + offset_of(pair)
}

pub(crate) fn each(make: impl FnMut(usize) -> i64) -> Pair {
    std::array::from_fn(make)
}

/// `value` × `num` / `den`, within the limit.
pub(crate) fn scaled(value: i64, num: i64, den: i64) -> i64 {
    let exact = match value.checked_mul(num) {
        Some(product) => i128::from(product / den),
        None => i128::from(value) * i128::from(num) / i128::from(den),
    };
    exact.clamp((-2 * LIMIT).into(), (2 * LIMIT).into()) as i64
}

pub(crate) fn is_within(reach: i64, from: Pair, to: Pair) -> bool {
    let square = |length: i64| i128::from(length).pow(2);
    square(to[0] - from[0]) + square(to[1] - from[1]) <= square(reach)
}

/// A position, with its change in a tick and the change of that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Motion {
    pub position: Pair,
    pub velocity: Pair,
    pub acceleration: Pair,
}

impl Motion {
    pub fn resting(position: Pair) -> Self {
        Self { position, ..Self::default() }
    }

    pub fn is_resting(&self) -> bool {
        *self == Self::resting(self.position)
    }

    /// Where this course leads in so many [`SUBTICKS`].
    pub fn after(&self, subticks: i64) -> Self {
        if self.is_resting() {
            return *self;
        }
        let time = subticks.clamp(0, MAX_TICKS * SUBTICKS);
        let gain = self.acceleration.map(|along| scaled(along, time, SUBTICKS));
        let way = each(|axis| scaled(self.velocity[axis] + gain[axis] / 2, time, SUBTICKS));
        Self {
            position: each(|axis| (self.position[axis] + way[axis]).clamp(-LIMIT, LIMIT)),
            velocity: each(|axis| (self.velocity[axis] + gain[axis]).clamp(-LIMIT, LIMIT)),
            acceleration: self.acceleration,
        }
    }

    pub fn after_ticks(&self, ticks: u64) -> Self {
        self.after(ticks.min(MAX_TICKS as u64) as i64 * SUBTICKS)
    }

    fn parts(&self) -> [Pair; 3] {
        [self.position, self.velocity, self.acceleration]
    }
}

/// By how many bits a position, a velocity and an acceleration are rounded; `None` if not sent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid([Option<u32>; 3]);

impl Grid {
    /// For the player's own entity, whose position must be the referee's to the bit.
    pub const EXACT: Self = Self([Some(FINE), None, None]);

    /// `order` is that of dead reckoning, or 0 for updates at a fixed rate. Those follow a velocity
    /// for a few ticks, and dead reckoning for hundreds, so it needs a finer one.
    pub fn new(precision: Fx, order: u8) -> Self {
        let bits = fine(precision.max(Fx::EPSILON)).ilog2();
        let velocity = bits - if order == 0 { 2 } else { 5 };
        Self([Some(bits), Some(velocity), (order >= 2).then(|| bits.saturating_sub(8))])
    }

    fn steps(self, motion: &Motion) -> [Pair; 3] {
        let parts = motion.parts();
        std::array::from_fn(|part| match self.0[part] {
            Some(bits) => parts[part].map(|along| (along + (1 << bits >> 1)) >> bits),
            None => [0; 2],
        })
    }

    fn motion(self, steps: [Pair; 3]) -> Motion {
        let [position, velocity, acceleration] = std::array::from_fn(|part| {
            let bits = self.0[part].unwrap_or(0);
            steps[part].map(|step| step.clamp(-LIMIT >> bits, LIMIT >> bits) << bits)
        });
        Motion { position, velocity, acceleration }
    }

    /// What the client will make of a motion.
    pub fn round(self, motion: &Motion) -> Motion {
        self.motion(self.steps(motion))
    }

    /// Writes a motion as its difference from the one that the client expects.
    pub fn write(self, out: &mut BitWriter, expected: &Motion, motion: &Motion) {
        let (from, to) = (self.steps(expected), self.steps(motion));
        out.bit(from != to);
        for part in (0..3).filter(|part| from != to && self.0[*part].is_some()) {
            (0..2).for_each(|axis| out.signed(to[part][axis] - from[part][axis]));
        }
    }

    pub fn read(self, input: &mut BitReader<'_>, expected: &Motion) -> Option<Motion> {
        let (mut steps, differs) = (self.steps(expected), input.bit()?);
        for part in (0..3).filter(|part| differs && self.0[*part].is_some()) {
            for step in &mut steps[part] {
                *step += input.signed()?;
            }
        }
        Some(self.motion(steps))
    }
}
