//! Where walkers, ships and amphibians can each go.

use std::sync::Arc;

use tercio_nav::{Body, Grid, Ground, Rect};

use crate::map::{Map, Tile};
use crate::rules::Movement;
use crate::setup::MatchSetup;
use crate::store::reusing_clone;

/// The width, in cells, of the way that a large group looks for.
pub(crate) const GROUP_WIDTH: u8 = 3;

reusing_clone! {
    /// A ground for each sort of movement that the rules have.
    pub(crate) struct Grounds {
        map: Arc<Map>,
        land: Ground,
        water: Option<Ground>,
        both: Option<Ground>,
    }
}

impl Grounds {
    pub fn new(setup: &MatchSetup) -> Self {
        let (map, rules) = (&setup.map, &setup.rules);
        let sizes = |movement| {
            let types = rules.unit_types().map(|kind| rules.unit(kind));
            let movers =
                types.filter(move |it| !it.is_building() && !it.flies && it.movement == movement);
            movers.map(|unit| Body::size_for(unit.radius))
        };
        let afloat = |movement, is_open: fn(Tile) -> bool| {
            let largest = sizes(movement).max()?.max(GROUP_WIDTH);
            let grid = Grid::from_fn(map.width(), map.height(), |x, y| is_open(map.tile(x, y)));
            Some(Ground::new(&grid, largest))
        };
        Self {
            map: Arc::clone(map),
            land: Ground::new(&map.grid(), sizes(Movement::Foot).fold(GROUP_WIDTH, u8::max)),
            water: afloat(Movement::Ship, |tile| matches!(tile, Tile::Water | Tile::Shallows)),
            both: afloat(Movement::Amphibious, |tile| tile.is_walkable() || tile == Tile::Water),
        }
    }

    #[inline]
    pub fn land(&self) -> &Ground {
        &self.land
    }

    /// Whether every unit of the rules walks or flies.
    #[inline]
    pub fn is_all_land(&self) -> bool {
        self.water.is_none() && self.both.is_none()
    }

    #[inline]
    pub fn of(&self, movement: Movement) -> &Ground {
        match movement {
            Movement::Foot => None,
            Movement::Ship => self.water.as_ref(),
            Movement::Amphibious => self.both.as_ref(),
        }
        .unwrap_or(&self.land)
    }

    pub fn block(&mut self, cells: Rect) {
        self.land.block(cells);
        self.water.iter_mut().chain(&mut self.both).for_each(|ground| ground.block(cells));
    }

    /// Frees cells on which a building or a tree stood.
    pub fn unblock(&mut self, cells: Rect) {
        self.land.unblock(cells);
        self.both.iter_mut().for_each(|ground| ground.unblock(cells));
        if let Some(water) = &mut self.water {
            let shallows = cells.cells().filter(|it| self.map.tile(it.x, it.y) == Tile::Shallows);
            shallows.for_each(|cell| water.unblock(Rect::around(cell, 1)));
        }
    }
}
