//! The working memory of a search: what has been reached, and what to look at next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

use super::corners::Link;
use crate::Cell;

pub(super) const NONE: u32 = u32::MAX;
/// Estimates within 2^11 cost units, a little under a cell, share a bucket.
const BUCKET_SHIFT: u32 = 11;

/// One way of reaching a cell.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) cost: u64,
    pub(super) parent: u32,
    pub(super) x: i16,
    pub(super) y: i16,
    /// The last move.
    pub(super) dx: i8,
    pub(super) dy: i8,
}

impl Visit {
    #[inline]
    pub(super) fn cell(&self) -> Cell {
        Cell::new(self.x.into(), self.y.into())
    }
}

/// Reusable memory for finding routes. What it held before never changes a result.
///
/// It grows with the corners that a search meets, not with the map.
#[derive(Default)]
pub struct Search {
    pub(super) visits: Vec<Visit>,
    pub(super) queue: Queue,
    pub(super) costs: Costs,
    pub(super) labels: Labels,
    /// The last path found, from its start to its goal, as the ends of straight and diagonal runs.
    pub(super) path: Vec<Cell>,
}

impl Search {
    /// Forgets the last search. No estimate of the next will be below `floor`.
    pub(super) fn reset(&mut self, floor: u64) {
        self.visits.clear();
        self.path.clear();
        self.costs.reset();
        self.queue.reset(floor);
    }
}

/// A clone is empty, since the contents mean nothing between searches.
impl Clone for Search {
    fn clone(&self) -> Search {
        Search::default()
    }

    fn clone_from(&mut self, _: &Search) {}
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").finish_non_exhaustive()
    }
}

/// Hands out visits by least estimate, and the latest first among equals.
///
/// Most visits are never taken, so they wait unsorted in buckets and only the nearest bucket is a
/// heap.
#[derive(Default)]
pub(super) struct Queue {
    floor: u64,
    current: usize,
    /// The estimate above the current bucket's least, then the inverted number of the visit.
    heap: BinaryHeap<Reverse<u64>>,
    buckets: Vec<u32>,
    /// For each visit, the next in its bucket and its estimate within it.
    links: Vec<(u32, u32)>,
}

impl Queue {
    /// Empties the queue. No estimate will be below `floor`, nor below the last one taken.
    pub(super) fn reset(&mut self, floor: u64) {
        (self.floor, self.current) = (floor, 0);
        self.heap.clear();
        self.buckets.clear();
        self.links.clear();
    }

    /// Adds the next visit. They are numbered from 0 in the order of their coming.
    #[inline]
    pub(super) fn push(&mut self, estimate: u64) {
        let (visit, above) = (self.links.len() as u32, estimate - self.floor);
        let (bucket, within) =
            ((above >> BUCKET_SHIFT) as usize, above as u32 % (1 << BUCKET_SHIFT));
        if bucket == self.current {
            self.links.push((NONE, within));
            self.heap.push(Queue::key(within, visit));
            return;
        }
        if bucket >= self.buckets.len() {
            self.buckets.resize(bucket + 64, NONE);
        }
        self.links.push((std::mem::replace(&mut self.buckets[bucket], visit), within));
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        loop {
            if let Some(Reverse(key)) = self.heap.pop() {
                return Some(!(key as u32));
            }
            self.current += 1;
            let mut visit = *self.buckets.get(self.current)?;
            while let Some(&(next, within)) = self.links.get(visit as usize) {
                self.heap.push(Queue::key(within, visit));
                visit = next;
            }
        }
    }

    #[inline]
    fn key(within: u32, visit: u32) -> Reverse<u64> {
        Reverse(u64::from(within) << 32 | u64::from(!visit))
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    search: u32,
    cell: u32,
    cost: u64,
}

/// The least known cost of each jump point: a hash table. Each entry has the number of its search,
/// so starting the next search empties it.
#[derive(Default)]
pub(super) struct Costs {
    slots: Vec<Slot>,
    used: usize,
    search: u32,
}

impl Costs {
    pub(super) fn reset(&mut self) {
        if self.slots.is_empty() || self.search == u32::MAX {
            *self = Costs { slots: vec![Slot::default(); 1024], used: 0, search: 0 };
        }
        self.search += 1;
        self.used = 0;
    }

    /// The cost of `cell`, which is `u64::MAX` until it is set.
    #[inline]
    pub(super) fn of(&mut self, cell: Cell) -> &mut u64 {
        if self.used * 4 > self.slots.len() {
            self.grow();
        }
        self.entry((cell.y as u32) << 12 | cell.x as u32)
    }

    #[inline]
    fn entry(&mut self, cell: u32) -> &mut u64 {
        let mask = self.slots.len() - 1;
        let mut at = (u64::from(cell).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 36) as usize & mask;
        while self.slots[at].search == self.search && self.slots[at].cell != cell {
            at = (at + 1) & mask;
        }
        let slot = &mut self.slots[at];
        if slot.search != self.search {
            *slot = Slot { search: self.search, cell, cost: u64::MAX };
            self.used += 1;
        }
        &mut slot.cost
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Slot::default(); self.slots.len() * 2];
        self.used = 0;
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot.search == self.search {
                *self.entry(slot.cell) = slot.cost;
            }
        }
    }
}

/// What one search knows about a corner.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) cost: u64,
    pub(super) parent: u32,
    /// The cost of its link to the goal, if it has one.
    pub(super) to_goal: u32,
}

const BLANK: Label = Label { cost: u64::MAX, parent: NONE, to_goal: NONE };

/// The part of a [`Search`] that a [`Pathfinder`](crate::Pathfinder) uses. Between searches every
/// label is blank.
#[derive(Default)]
pub(super) struct Labels {
    pub(super) all: Vec<Label>,
    /// The corner and cost of each entry of the queue.
    pub(super) queued: Vec<(u32, u64)>,
    pub(super) exits: Vec<Link>,
}

impl Labels {
    pub(super) fn fit(&mut self, corners: usize) {
        self.all.resize(corners.max(self.all.len()), BLANK);
    }

    pub(super) fn wipe(&mut self) {
        self.queued.drain(..).for_each(|(corner, _)| self.all[corner as usize] = BLANK);
        self.exits.drain(..).for_each(|link| self.all[link.to as usize] = BLANK);
    }
}
