//! Gives each unit of a marching group its place and its pace.
//!
//! A compact group with a clear way to a point outside it keeps its shape. Any other group makes
//! for the point itself, and packs around it.

use tercio_core::{Fx, Offset, Pos};
use tercio_nav::standing_room;

use crate::state::{Task, Verb, World};

/// A group is compact if it covers at most this many times the room that its units need.
const COMPACT: i64 = 6;
/// Units further apart than this, beyond the group's packed width, do not wait for each other.
const TOGETHER: Fx = Fx::from_int(32);

/// Where a group sets out from.
struct Muster {
    low: Pos,
    high: Pos,
    centre: Pos,
    /// The sum of the squares of the diameters, in 1/65,536 of a square cell.
    room: i64,
    slowest: Fx,
}

impl World {
    pub(super) fn march(&mut self, slots: &[u32], task: Task, queue: bool) {
        let muster = self.muster(slots, queue);
        let (spread, extent) = (self.spread_of(slots), muster.high - muster.low);
        let place_of =
            |world: &Self, slot: usize| task.to + (world.origin(slot, queue) - muster.centre);
        let in_formation = muster.keeps_shape(slots.len(), task.to)
            && slots
                .iter()
                .map(|&slot| slot as usize)
                .all(|slot| self.is_way_clear(slot, muster.centre, task.to, place_of(self, slot)));
        let together = in_formation || extent.x.max(extent.y) <= TOGETHER + spread * 2;
        let pace = if together && slots.len() > 1 { muster.slowest } else { Fx::ZERO };
        for slot in slots.iter().map(|&slot| slot as usize) {
            let place = self
                .standing_place(slot, if in_formation { place_of(self, slot) } else { task.to });
            self.assign(slot, Task { place, pace, spread, in_formation, ..task }, queue);
        }
    }

    /// The radius of the disc that these units fill when they stand packed; 0 for one alone.
    pub(super) fn spread_of(&self, slots: &[u32]) -> Fx {
        let room: i64 = slots.iter().map(|&slot| self.room_of(slot as usize)).sum();
        if slots.len() < 2 { Fx::ZERO } else { Fx::from_bits(((room << 16) / 3).isqrt() as i32) }
    }

    /// The point nearest to `place` at which this unit can come to rest, if it fits there at all.
    pub(super) fn standing_place(&self, slot: usize, place: Pos) -> Pos {
        let stats = self.stats(slot);
        let fits = !stats.flies && self.cache.ground.fits(stats.size, place);
        if fits {
            standing_room(&self.cache.ground, stats.radius, place)
        } else {
            self.on_map(place)
        }
    }

    fn room_of(&self, slot: usize) -> i64 {
        i64::from(self.stats(slot).radius.to_bits() * 2).pow(2) >> 16
    }

    /// Where a unit will be when it starts on a new order.
    fn origin(&self, slot: usize, queue: bool) -> Pos {
        let last = self
            .queues
            .get(slot as u32)
            .and_then(|waiting| waiting.last())
            .unwrap_or(&self.units.wills.tasks[slot]);
        if queue && !matches!(last.verb, Verb::Idle | Verb::Hold) {
            last.place
        } else {
            self.units.positions[slot]
        }
    }

    fn muster(&self, slots: &[u32], queue: bool) -> Muster {
        let (mut low, mut high) = (Pos::new(Fx::MAX, Fx::MAX), Pos::ZERO);
        let (mut room, mut slowest) = (0, Fx::MAX);
        for slot in slots.iter().map(|&slot| slot as usize) {
            let at = self.origin(slot, queue);
            (low, high) = (
                Pos::new(low.x.min(at.x), low.y.min(at.y)),
                Pos::new(high.x.max(at.x), high.y.max(at.y)),
            );
            room += self.room_of(slot);
            // The pace of its type, so that one who is slowed for a moment does not slow the whole march.
            let identity = self.units.identities[slot];
            slowest = slowest.min(self.plain_stats(identity.owner, identity.kind()).pace);
        }
        Muster { low, high, centre: low + (high - low) / 2, room, slowest }
    }

    /// Whether a unit could walk straight from the group's centre to `to`, and on to its `place`.
    fn is_way_clear(&self, slot: usize, centre: Pos, to: Pos, place: Pos) -> bool {
        let (stats, ground) = (self.stats(slot), &self.cache.ground);
        let origin = centre + (place - to);
        self.on_map(place) == place && (stats.flies || ground.clear_line(stats.size, origin, place))
    }
}

impl Muster {
    fn keeps_shape(&self, count: usize, to: Pos) -> bool {
        let Offset { x: width, y: height } = self.high - self.low + Offset::from_ints(1, 1);
        let covered = (i64::from(width.to_bits()) * i64::from(height.to_bits())) >> 16;
        let inside = (self.low.x..=self.high.x).contains(&to.x)
            && (self.low.y..=self.high.y).contains(&to.y);
        // A group that covers less than it needs has no shape: its last order packs it round one point.
        count > 1
            && !inside
            && self.low != self.high
            && (self.room / 2..=self.room * COMPACT).contains(&covered)
    }
}
