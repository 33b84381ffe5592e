//! Tells a unit quickly that no enemy is near.

use tercio_core::{Fx, Pos};
use tercio_nav::Cell;

use super::Memo;
use super::tiles::{LANES, TILE_SHIFT, Tiles};
use crate::ids::PASSIVE_TEAM;
use crate::store::Revision;

/// For each tile of the map, the teams that stand within anyone's acquire range of it.
#[derive(Default)]
pub(crate) struct Surroundings {
    /// The revision of the tiles' teams, and the reach in tiles, that they were marked for.
    marked_for: Memo<(Revision, i32)>,
    columns: i32,
    teams: Vec<u32>,
    /// Where each run of tiles that was marked starts.
    marked: Vec<u32>,
}

impl Surroundings {
    /// The bits of the teams, but for the passive one, that may have someone within anyone's
    /// acquire range of `position`.
    #[inline]
    pub fn teams_near(&self, position: Pos) -> u32 {
        let Cell { x, y } = Cell::of(position);
        self.teams[((y >> TILE_SHIFT) * self.columns + (x >> TILE_SHIFT)) as u32 as usize]
    }

    pub(super) fn update(&mut self, tiles: &Tiles, longest_acquire: Fx) {
        let reach = ((longest_acquire + tiles.widest() * 2).floor() >> TILE_SHIFT) + 1;
        if !self.marked_for.update((tiles.teams_revision, reach)) {
            return;
        }
        self.marked.drain(..).for_each(|start| self.teams[start as usize..][..LANES].fill(0));
        self.columns = tiles.columns;
        self.teams.resize(tiles.teams.len(), 0);
        for (Cell { x, y }, _, standing) in tiles.held_by(!(1 << PASSIVE_TEAM)) {
            let end = (x + reach + 1).min(tiles.columns);
            for left in ((x - reach).max(0)..end).step_by(LANES) {
                let mark = |lane: usize| {
                    if left + (lane as i32) < end { standing & !(1 << PASSIVE_TEAM) } else { 0 }
                };
                let marks: [u32; LANES] = std::array::from_fn(mark);
                for row in (y - reach).max(0)..(y + reach + 1).min(tiles.rows) {
                    let start = (row * tiles.columns + left) as u32;
                    let run = &mut self.teams[start as usize..][..LANES];
                    run.iter_mut().zip(marks).for_each(|(teams, mark)| *teams |= mark);
                    self.marked.push(start);
                }
            }
        }
    }
}
