//! The format of a referee's packets, and of a client's feedback.
//!
//! A client takes packets only in rising order, and says which it took. So up to the newest that
//! the referee has heard of, its *horizon*, both know the same of what arrived. Each entity is
//! written as a difference from its last version within the horizon, which costs no bit to name.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tercio_core::EntityId;

use crate::bits::{BitReader, BitWriter};
use crate::motion::{Grid, Motion};
use crate::patch;
use crate::rates::RequestedRates;

/// Packets further than this beyond the horizon are empty.
pub(crate) const WINDOW: u64 = 256;
/// The most that an [`UpdateHeader`] and the two counts after it take.
pub(crate) const MAX_HEAD_BYTES: usize = 36;

/// How a packet starts. The notices and the records follow, each after their count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct UpdateHeader {
    /// Counts from 1.
    pub number: u64,
    pub horizon: u64,
    /// The ticks that had run.
    pub tick: u64,
    /// Whether the client has had all that there was when it joined.
    pub is_whole: bool,
    /// Whether it belongs to the same update as the packet before.
    pub is_sequel: bool,
}

impl UpdateHeader {
    pub fn write(&self, out: &mut BitWriter) {
        out.wide(self.number, 12);
        out.number(self.number - self.horizon - 1);
        out.wide(self.tick, 14);
        out.bit(self.is_whole);
        out.bit(self.is_sequel);
    }

    pub fn read(input: &mut BitReader<'_>) -> Option<Self> {
        let number = input.wide(12)?;
        let horizon = number.checked_sub(input.number()? + 1)?;
        let tick = input.wide(14)?;
        Some(Self { number, horizon, tick, is_whole: input.bit()?, is_sequel: input.bit()? })
    }
}

/// One entity as one update had it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    pub tick: u64,
    pub generation: u16,
    pub is_steered: bool,
    pub motion: Motion,
    /// The encoded entity.
    pub facts: Arc<[u8]>,
}

impl Version {
    /// Where a client that has only this version takes the entity to be.
    pub fn estimate(&self, tick: u64) -> Motion {
        self.motion.after_ticks(tick.saturating_sub(self.tick))
    }
}

/// The grid of an entity's motion.
pub(crate) fn grid_for(is_steered: bool, usual: Grid) -> Grid {
    if is_steered { Grid::EXACT } else { usual }
}

/// Writes what a slot holds now, given what it held within the horizon.
pub(crate) fn write_record(
    out: &mut BitWriter,
    grid: Grid,
    base: Option<&Version>,
    now: Option<&Version>,
) {
    match (base, now) {
        (None, None) => out.bit(false),
        (None, Some(now)) => {
            out.bit(true);
            out.number(now.generation.into());
            out.bit(now.is_steered);
            patch::write_whole(out, &now.facts);
        }
        (Some(base), Some(now)) if base.facts == now.facts => out.bit(false),
        (Some(base), Some(now)) => {
            out.bits(0b01, 2);
            patch::write(out, &base.facts, &now.facts);
        }
        (Some(_), None) => out.bits(0b11, 2),
    }
    if let Some(now) = now {
        let expected = base.map(|base| base.estimate(now.tick)).unwrap_or_default();
        grid_for(now.is_steered, grid).write(out, &expected, &now.motion);
    }
}

/// Reads what [`write_record`] wrote. The inner `None` is an empty slot.
pub(crate) fn read_record(
    input: &mut BitReader<'_>,
    grid: Grid,
    base: Option<&Version>,
    tick: u64,
) -> Option<Option<Version>> {
    let (generation, is_steered, facts) = match (base, input.bit()?) {
        (None, false) => return Some(None),
        (None, true) => {
            let generation = input.count(usize::from(EntityId::GENERATIONS) - 1)? as u16;
            (generation, input.bit()?, patch::read_whole(input)?.into())
        }
        (Some(base), false) => (base.generation, base.is_steered, base.facts.clone()),
        (Some(_), true) if input.bit()? => return Some(None),
        (Some(base), true) => {
            (base.generation, base.is_steered, patch::read(input, &base.facts)?.into())
        }
    };
    let expected = base.map(|base| base.estimate(tick)).unwrap_or_default();
    let motion = grid_for(is_steered, grid).read(input, &expected)?;
    Some(Some(Version { tick, generation, is_steered, motion, facts }))
}

/// An encoded event, and the ticks that had run when it was over.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Notice {
    pub tick: u64,
    pub bytes: Vec<u8>,
}

impl Notice {
    pub fn write(&self, out: &mut BitWriter, tick: u64) {
        out.number(tick - self.tick);
        patch::write_whole(out, &self.bytes);
    }

    pub fn read(input: &mut BitReader<'_>, tick: u64) -> Option<Self> {
        Some(Self { tick: tick.checked_sub(input.number()?)?, bytes: patch::read_whole(input)? })
    }
}

/// What a client tells the referee in each datagram.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Feedback {
    /// Sent until the first packet arrives.
    pub requested: Option<RequestedRates>,
    /// The last packet that it took.
    pub newest: u64,
    /// When that arrived, on the client's clock. It wraps round.
    pub arrived_ms: u32,
    /// How far before that lies the horizon that it named.
    pub span: u64,
    /// A bit for each packet after that horizon that it did not take, up to a [`WINDOW`].
    pub missed: Vec<u8>,
}

impl Feedback {
    /// Whether the client took a packet that lies between the horizon and the newest.
    pub fn took(&self, number: u64) -> bool {
        let place = number.checked_sub(self.newest.saturating_sub(self.span) + 1);
        place.filter(|place| *place < WINDOW).is_some_and(|place| {
            self.missed.get(place as usize / 8).is_none_or(|byte| byte >> (place % 8) & 1 == 0)
        })
    }
}
