//! Cuts the map into square sectors, which threads steer one at a time.
//!
//! A sector lists the bodies that stand in it, and as ghosts, those near enough to affect them. So
//! it needs nothing of any other. Flyers have sectors of their own.

use tercio_core::Pos;

use super::body::{Body, CELL, FINE_SHIFT, Stance};
use super::sleep::Sleep;

/// A sector's side, in the crowd's measure.
const SIDE: u32 = 64 * CELL as u32;
/// A crowd smaller than this gets one sector, because each has a fixed cost.
const FEW_BODIES: usize = 256;
/// Set in the slot of a body that affects others and is not itself steered.
pub(super) const GHOST: u32 = 1 << 31;

/// How the map is cut up for one tick.
#[derive(Clone, Copy)]
pub(super) struct Sectors {
    /// A sector's side is `1 << shift`.
    shift: u32,
    columns: u32,
    rows: u32,
    /// No body is affected by one whose edge is further than this from its centre.
    margin: u32,
}

/// How the places in one sector are measured.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub centre: [i32; 2],
    /// Shifted right by this, an offset between two of its bodies fits 16 bits.
    pub coarseness: u32,
}

/// The bodies that one thread has filed.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct SectorLists {
    /// By sector.
    lists: Vec<List>,
    /// The sectors that have any.
    used: Vec<u32>,
}

/// Those of them that are in one sector.
#[derive(Default)]
pub(super) struct List {
    pub slots: Vec<u32>,
    radius: u16,
    pace: u16,
}

impl List {
    /// The greatest radius and the greatest pace in any of these lists.
    pub fn extremes<'a>(lists: impl Iterator<Item = &'a List>) -> [u32; 2] {
        lists.fold([0; 2], |[radius, pace], it| {
            [radius.max(it.radius.into()), pace.max(it.pace.into())]
        })
    }
}

impl Sectors {
    pub fn new(sides: [i32; 2], bodies: usize, margin: u32) -> Self {
        let [width, height] = sides.map(|side| (side * CELL) as u32);
        let side = if bodies < FEW_BODIES {
            width.max(height).next_power_of_two().max(SIDE)
        } else {
            SIDE
        };
        Self {
            shift: side.ilog2(),
            columns: width.div_ceil(side),
            rows: height.div_ceil(side),
            margin,
        }
    }

    pub fn frame(self, sector: u32) -> Frame {
        let middle = |index: u32| ((2 * index + 1) << (self.shift - 1)) as i32;
        let centre = [sector % self.columns, sector / self.columns % self.rows].map(middle);
        Frame { centre, coarseness: self.shift - 14 }
    }

    /// Lists the bodies in the slots from `first` on. Those in neighbouring slots mostly stand in
    /// the same sector, and are then listed together.
    #[inline(never)]
    pub fn file_all(self, filed: &mut SectorLists, first: u32, positions: &[Pos], bodies: &[Body]) {
        let mut index = 0;
        while let Some((&position, body)) = positions.get(index).zip(bodies.get(index)) {
            index += 1;
            if body.stance == Stance::Absent {
                continue;
            }
            let (start, mut pace) = (index, 0);
            let list = self.file(filed, first + start as u32 - 1, position, body);
            // The part of that sector which borders on no other.
            let reach = self.margin + u32::from(body.radius);
            let [left, top] =
                fine(position).map(|it| ((it >> self.shift << self.shift) + reach) << FINE_SHIFT);
            let side = ((1 << self.shift) - 2 * reach) << FINE_SHIFT;
            for (&Pos { x, y }, next) in positions[start..].iter().zip(&bodies[start..]) {
                if (x.to_bits() as u32).wrapping_sub(left) >= side
                    || (y.to_bits() as u32).wrapping_sub(top) >= side
                    || next.stance == Stance::Absent
                    || next.flies != body.flies
                    || next.radius > body.radius
                {
                    break;
                }
                (index, pace) = (index + 1, pace.max(next.pace));
            }
            if index > start {
                list.slots.extend(first + start as u32..first + index as u32);
                list.pace = list.pace.max(pace);
            }
        }
    }

    /// Lists those of them that are awake, and as ghosts, the sleepers within their reach.
    #[inline(never)]
    pub fn file_awake(
        self,
        filed: &mut SectorLists,
        first: u32,
        positions: &[Pos],
        bodies: &[Body],
        sleep: &Sleep,
    ) {
        sleep.for_each_awake(first as usize..first as usize + bodies.len(), |slot, is_steered| {
            let (index, ghost) = (slot - first as usize, if is_steered { 0 } else { GHOST });
            if bodies[index].stance != Stance::Absent {
                self.file(filed, slot as u32 | ghost, positions[index], &bodies[index]);
            }
        });
    }

    /// Lists a body in its sector, whose list it returns, and as a ghost in those that it borders on.
    #[inline(always)]
    fn file<'a>(
        self,
        filed: &'a mut SectorLists,
        slot: u32,
        position: Pos,
        body: &Body,
    ) -> &'a mut List {
        let ([x, y], reach) = (fine(position), self.margin + u32::from(body.radius));
        let own = ((y >> self.shift) + u32::from(body.flies) * self.rows) * self.columns
            + (x >> self.shift);
        let within = |along: u32| along & ((1 << self.shift) - 1);
        if within(x + reach).min(within(y + reach)) < 2 * reach {
            let toward = |along: u32, count: u32| {
                i32::from(within(along + reach) < reach && (along >> self.shift) + 1 < count)
                    - i32::from(within(along) < reach && along >> self.shift > 0)
            };
            let (across, down) =
                (toward(x, self.columns), toward(y, self.rows) * self.columns as i32);
            for (is_near, step) in
                [(across != 0, across), (down != 0, down), (across * down != 0, down + across)]
            {
                if is_near {
                    filed.push(own.wrapping_add_signed(step), slot | GHOST, body);
                }
            }
        }
        filed.push(own, slot, body)
    }
}

#[inline(always)]
fn fine(position: Pos) -> [u32; 2] {
    [position.x, position.y].map(|along| along.to_bits() as u32 >> FINE_SHIFT)
}

impl SectorLists {
    pub fn clear(&mut self, sectors: Sectors) {
        for sector in self.used.drain(..) {
            let list = &mut self.lists[sector as usize];
            list.slots.clear();
            (list.radius, list.pace) = (0, 0);
        }
        self.lists.resize_with(2 * (sectors.columns * sectors.rows) as usize, List::default);
    }

    /// A body that is off the map goes into any sector.
    #[inline(always)]
    fn push(&mut self, sector: u32, slot: u32, body: &Body) -> &mut List {
        let sector = sector.min(self.lists.len() as u32 - 1);
        let list = &mut self.lists[sector as usize];
        if list.slots.is_empty() {
            self.used.push(sector);
        }
        list.slots.push(slot);
        (list.radius, list.pace) = (list.radius.max(body.radius), list.pace.max(body.pace));
        list
    }

    pub fn used(&self) -> &[u32] {
        &self.used
    }

    pub fn list(&self, sector: u32) -> &List {
        &self.lists[sector as usize]
    }
}
