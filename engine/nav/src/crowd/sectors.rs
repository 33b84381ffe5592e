//! Cuts the map into square sectors, which threads steer one at a time.
//!
//! A sector lists the bodies that stand in it, and as ghosts, those near enough to affect them. So
//! it needs nothing of any other. Flyers have sectors of their own.

use tercio_core::Pos;

use super::body::{Body, CELL, FINE_SHIFT, Stance};
use super::sleep::Sleep;

/// A sector's side. With its ghosts it is under 64 cells, so a place in it fits 16 bits.
const SIDE: i32 = 48 * CELL;
/// A coordinate's bits times this has its sector in the high half, and the rest in the low.
const SCALE: u64 = (1 << 32) / (SIDE << FINE_SHIFT) as u64;
/// Set in the slot of a body that affects others and is not itself steered.
pub(super) const GHOST: u32 = 1 << 31;

/// How the map is cut up for one tick.
#[derive(Clone, Copy)]
pub(super) struct Sectors {
    columns: u32,
    rows: u32,
    /// No body is affected by one whose edge is further than this from its centre.
    margin: i32,
}

/// The bodies that one thread has filed.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Filed {
    /// The slots in each sector.
    slots: Vec<Vec<u32>>,
    /// The sectors that have any.
    used: Vec<u32>,
    /// The greatest radius and the greatest pace among them.
    pub extremes: [u16; 2],
}

impl Sectors {
    pub fn new(width: i32, height: i32, margin: i32) -> Self {
        let [columns, rows] = [width, height].map(|side| (side * CELL / SIDE + 1) as u32);
        Self { columns, rows, margin }
    }

    pub fn centre(self, sector: u32) -> [i32; 2] {
        let middle = |index: u32| (((2 * u64::from(index) + 1) << 31) / SCALE) as i32 >> FINE_SHIFT;
        [sector % self.columns, sector / self.columns % self.rows].map(middle)
    }

    /// How near to a sector a body must be to affect those in it, where its side is `2^32`.
    #[inline(always)]
    fn reach(self, body: &Body) -> u32 {
        (((self.margin + i32::from(body.radius) + 1) << FINE_SHIFT) as u32)
            .wrapping_mul(SCALE as u32)
    }

    /// Lists the bodies in the slots from `first` on. Those in neighbouring slots mostly stand in
    /// the same sector, and are then listed together.
    #[inline(never)]
    pub fn file_all(self, filed: &mut Filed, first: u32, positions: &[Pos], bodies: &[Body]) {
        let (mut index, [mut radius, mut pace]) = (0, filed.extremes);
        while let Some((&position, body)) = positions.get(index).zip(bodies.get(index)) {
            index += 1;
            if body.stance == Stance::Absent {
                continue;
            }
            (radius, pace) = (radius.max(body.radius), pace.max(body.pace));
            let (sector, start) =
                (self.file(filed, first + index as u32 - 1, position, body), index);
            // The part of that sector which borders on no other, less a little for rounding.
            let inset = u64::from(self.reach(body));
            let [left, top] =
                scaled(position).map(|it| (((it >> 32 << 32) + inset) / SCALE) as u32 + 1);
            let side = (((1 << 32) - 2 * inset) / SCALE) as u32 - 2;
            for (&Pos { x, y }, next) in positions[start..].iter().zip(&bodies[start..]) {
                if (x.to_bits() as u32).wrapping_sub(left) >= side
                    || (y.to_bits() as u32).wrapping_sub(top) >= side
                    || next.stance == Stance::Absent
                    || next.flies != body.flies
                    || next.radius > body.radius
                {
                    break;
                }
                pace = pace.max(next.pace);
                index += 1;
            }
            filed.slots[sector].extend(first + start as u32..first + index as u32);
        }
        filed.extremes = [radius, pace];
    }

    /// Lists those of them that are awake, and as ghosts, the sleepers within their reach.
    #[inline(never)]
    pub fn file_awake(
        self,
        filed: &mut Filed,
        first: u32,
        positions: &[Pos],
        bodies: &[Body],
        sleep: &Sleep,
    ) {
        sleep.for_each_awake(first as usize..first as usize + bodies.len(), |slot, is_steered| {
            let index = slot - first as usize;
            let (body, [radius, pace]) = (&bodies[index], filed.extremes);
            if body.stance != Stance::Absent {
                let ghost = if is_steered { 0 } else { GHOST };
                filed.extremes = [radius.max(body.radius), pace.max(body.pace)];
                self.file(filed, slot as u32 | ghost, positions[index], body);
            }
        });
    }

    /// Lists a body in its sector, which it returns, and as a ghost in those that it borders on.
    #[inline(always)]
    fn file(self, filed: &mut Filed, slot: u32, position: Pos, body: &Body) -> usize {
        let [x, y] = scaled(position);
        let own = ((y >> 32) as u32 + u32::from(body.flies) * self.rows) * self.columns
            + (x >> 32) as u32;
        let reach = self.reach(body);
        if (x as u32).wrapping_add(reach).min((y as u32).wrapping_add(reach)) < 2 * reach {
            self.file_ghosts(filed, slot | GHOST, own, [x, y], reach);
        }
        filed.push(own, slot)
    }

    #[inline(always)]
    fn file_ghosts(self, filed: &mut Filed, slot: u32, own: u32, [x, y]: [u64; 2], reach: u32) {
        let toward = |along: u64, count: u32| {
            let (index, within) = ((along >> 32) as u32, along as u32);
            i32::from(within > !reach && index + 1 < count) - i32::from(within < reach && index > 0)
        };
        let (across, down) = (toward(x, self.columns), toward(y, self.rows) * self.columns as i32);
        for (is_near, step) in
            [(across != 0, across), (down != 0, down), (across * down != 0, down + across)]
        {
            if is_near {
                filed.push(own.wrapping_add_signed(step), slot);
            }
        }
    }
}

#[inline(always)]
fn scaled(position: Pos) -> [u64; 2] {
    [position.x, position.y].map(|along| u64::from(along.to_bits() as u32) * SCALE)
}

impl Filed {
    pub fn clear(&mut self, sectors: Sectors) {
        self.used.drain(..).for_each(|sector| self.slots[sector as usize].clear());
        self.extremes = [0; 2];
        self.slots.resize_with(2 * (sectors.columns * sectors.rows) as usize, Vec::new);
    }

    /// A body that is off the map goes into any sector.
    #[inline(always)]
    fn push(&mut self, sector: u32, slot: u32) -> usize {
        let sector = sector.min(self.slots.len() as u32 - 1);
        let slots = &mut self.slots[sector as usize];
        if slots.is_empty() {
            self.used.push(sector);
        }
        slots.push(slot);
        sector as usize
    }

    pub fn used(&self) -> &[u32] {
        &self.used
    }

    pub fn slots(&self, sector: u32) -> &[u32] {
        &self.slots[sector as usize]
    }
}
