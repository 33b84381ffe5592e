//! Tells a unit quickly that no enemy is near.

use tercio_core::{Fx, Pos};
use tercio_nav::Cell;

use super::Memo;
use super::tiles::{TILE_SHIFT, Tiles};
use crate::ids::PASSIVE_TEAM;
use crate::store::Revision;

/// A district is `1 << SHIFT` tiles a side.
const SHIFT: u32 = 1;

/// For each district of the map, the teams that stand within anyone's acquire range of it.
#[derive(Default)]
pub(crate) struct Districts {
    /// The revision of the tiles' teams, and the reach in tiles, that they were marked for.
    marked_for: Memo<(Revision, i32)>,
    columns: i32,
    teams: Vec<u32>,
    /// The districts that have any.
    marked: Vec<u32>,
}

impl Districts {
    /// The bits of the teams, but for the passive one, that may have someone within anyone's acquire range of `position`.
    #[inline]
    pub fn teams_near(&self, position: Pos) -> u32 {
        let Cell { x, y } = Cell::of(position);
        self.teams
            [((y >> (TILE_SHIFT + SHIFT)) * self.columns + (x >> (TILE_SHIFT + SHIFT))) as usize]
    }

    pub(super) fn update(&mut self, tiles: &Tiles, longest_acquire: Fx) {
        let reach = ((longest_acquire + tiles.widest() * 2).ceil() >> TILE_SHIFT) + 1;
        if !self.marked_for.update((tiles.teams_revision, reach)) {
            return;
        }
        self.marked.drain(..).for_each(|district| self.teams[district as usize] = 0);
        self.columns = (tiles.columns >> SHIFT) + 1;
        self.teams.resize((self.columns * ((tiles.rows >> SHIFT) + 1)) as usize, 0);
        let around = |at: i32, count: i32| {
            (at - reach).max(0) >> SHIFT..((at + reach).min(count - 1) >> SHIFT) + 1
        };
        for (Cell { x, y }, _, standing) in tiles.held_by(!(1 << PASSIVE_TEAM)) {
            for row in around(y, tiles.rows) {
                for district in around(x, tiles.columns).map(|column| row * self.columns + column) {
                    let teams = &mut self.teams[district as usize];
                    if *teams == 0 {
                        self.marked.push(district as u32);
                    }
                    *teams |= standing & !(1 << PASSIVE_TEAM);
                }
            }
        }
    }
}
