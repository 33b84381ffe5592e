//! Cuts the map into square sectors, which threads steer one at a time.
//!
//! A sector lists the bodies that stand in it, and as ghosts, those near enough to affect them. So
//! it needs nothing of any other. Flyers have sectors of their own.

use tercio_core::Pos;

use super::body::{CELL, FINE_SHIFT};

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
    /// The furthest that one body affects another, where a sector's side is `2^32`.
    reach: u32,
}

/// The bodies that one thread has filed.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Filed {
    /// The slots in each sector.
    slots: Vec<Vec<u32>>,
    /// The sectors that have any.
    used: Vec<u32>,
}

impl Sectors {
    pub fn new(width: i32, height: i32, reach: i32) -> Self {
        let [columns, rows] = [width, height].map(|side| (side * CELL / SIDE + 1) as u32);
        Self { columns, rows, reach: ((reach + 1) << FINE_SHIFT) as u32 * SCALE as u32 }
    }

    pub fn centre(self, sector: u32) -> [i32; 2] {
        let middle = |index: u32| (((2 * u64::from(index) + 1) << 31) / SCALE) as i32 >> FINE_SHIFT;
        [sector % self.columns, sector / self.columns % self.rows].map(middle)
    }

    /// Lists a body in its sector, and as a ghost in those that it borders on.
    #[inline(always)]
    pub fn file(self, filed: &mut Filed, slot: u32, position: Pos, flies: bool) {
        let [x, y] = [position.x, position.y].map(|it| u64::from(it.to_bits() as u32) * SCALE);
        let own = ((y >> 32) as u32 + u32::from(flies) * self.rows) * self.columns + (x >> 32) as u32;
        filed.push(own, slot);
        let from_edge = |along: u64| (along as u32).wrapping_add(self.reach);
        if from_edge(x).min(from_edge(y)) < 2 * self.reach {
            self.file_ghosts(filed, slot | GHOST, own, [x, y]);
        }
    }

    #[inline(never)]
    fn file_ghosts(self, filed: &mut Filed, slot: u32, own: u32, [x, y]: [u64; 2]) {
        let toward = |along: u64, count: u32| {
            let (index, within) = ((along >> 32) as u32, along as u32);
            i32::from(within > !self.reach && index + 1 < count) - i32::from(within < self.reach && index > 0)
        };
        let (across, down) = (toward(x, self.columns), toward(y, self.rows) * self.columns as i32);
        for (is_near, step) in [(across != 0, across), (down != 0, down), (across * down != 0, down + across)] {
            if is_near {
                filed.push(own.wrapping_add_signed(step), slot);
            }
        }
    }
}

impl Filed {
    pub fn clear(&mut self, sectors: Sectors) {
        self.used.drain(..).for_each(|sector| self.slots[sector as usize].clear());
        self.slots.resize_with(2 * (sectors.columns * sectors.rows) as usize, Vec::new);
    }

    /// A body that is off the map goes into any sector.
    #[inline(always)]
    fn push(&mut self, sector: u32, slot: u32) {
        let sector = sector.min(self.slots.len() as u32 - 1);
        let slots = &mut self.slots[sector as usize];
        if slots.is_empty() {
            self.used.push(sector);
        }
        slots.push(slot);
    }

    pub fn used(&self) -> &[u32] {
        &self.used
    }

    pub fn slots(&self, sector: u32) -> &[u32] {
        &self.slots[sector as usize]
    }
}
