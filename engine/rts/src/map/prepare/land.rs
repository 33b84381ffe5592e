//! A map being prepared, with what is known about its open spaces.

use tercio_nav::{Cell, Distances, Grid, Ground, Rect};

use crate::map::object::HALL_SIZE;
use crate::map::{Map, MapObject, Tile};

/// More open ground than this around a place is of no further use to a base.
const AMPLE_ROOM: u8 = 15;

/// The roomiest cell of its neighbourhood.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) at: Cell,
    /// How many cells it is to the nearest closed one, along a row, column or diagonal.
    pub(super) room: i32,
}

pub(super) struct Land {
    pub(super) map: Map,
    /// The terrain alone, as it was at first.
    pub(super) ground: Ground,
    /// Cells that are walkable, are no ramp, and have had nothing put on them.
    pub(super) free: Grid,
    /// The unit size for which the spots are connected.
    pub(super) size: u8,
    /// Places all over one connected region.
    pub(super) spots: Vec<Spot>,
}

impl Land {
    /// Surveys the region of `anchor`, or else the one with the most open space.
    pub(super) fn new(map: Map, anchor: Option<Cell>) -> Land {
        let mut free = map.grid();
        let ground = Ground::new(&free, 2);
        map.objects
            .iter()
            .filter_map(MapObject::footprint)
            .for_each(|cells| free.fill(cells, false));
        // Only the rules know a neutral's size, so each is given as much room as a hall.
        for neutral in map.of_kind(MapObject::NEUTRAL).filter(|it| it.property("unit").is_some()) {
            free.fill(Rect::around(neutral.at, HALL_SIZE).intersection(map.bounds()), false);
        }
        let ramps = map.bounds().cells().filter(|at| map.tile(at.x, at.y) == Tile::Ramp);
        ramps.for_each(|at| free.set(at.x, at.y, false));
        let all = survey(&free);
        let [narrow, wide] = [1, 2].map(|size| main_region(&ground, size, &all, anchor));
        let (size, spots) = if 2 * wide.len() > narrow.len() { (2, wide) } else { (1, narrow) };
        Land { map, ground, free, size, spots }
    }

    /// Walking distances from `from` over the terrain.
    pub(super) fn distances(&self, from: Cell, limit: i32) -> Distances {
        Distances::new(self.ground.layer(self.size), &[from], limit)
    }

    pub(super) fn level(&self, cell: Cell) -> u8 {
        self.map.level(cell.x, cell.y)
    }

    /// Whether a footprint has `margin` free cells all round. If so, it cuts no route for units up
    /// to that size.
    pub(super) fn has_room(&self, cells: Rect, margin: i32) -> bool {
        self.free.is_all_open(cells.grown(margin))
    }

    pub(super) fn add(&mut self, kind: &str, at: Cell) {
        let object = MapObject::new(kind, at);
        self.free.fill(object.footprint().unwrap_or(Rect::around(at, 1)), false);
        self.map.objects.push(object);
    }
}

/// The roomiest cell of each square of a lattice, if a hall with a way round it fits there.
fn survey(free: &Grid) -> Vec<Spot> {
    let (width, height) = (free.width(), free.height());
    // Two passes of a chessboard distance transform, with a closed border around the map.
    let stride = width as usize + 2;
    let index = |cell: Cell| (cell.y as usize + 1) * stride + cell.x as usize + 1;
    let mut room = vec![0u8; stride * (height as usize + 2)];
    for cell in free.bounds().cells().filter(|cell| free.is_open(cell.x, cell.y)) {
        let at = index(cell);
        let above = room[at - stride - 1].min(room[at - stride]).min(room[at - stride + 1]);
        room[at] = (above.min(room[at - 1]) + 1).min(AMPLE_ROOM);
    }
    for at in (stride + 1..room.len() - stride - 1).rev() {
        let below = room[at + stride - 1].min(room[at + stride]).min(room[at + stride + 1]);
        room[at] = room[at].min(below.min(room[at + 1]) + 1);
    }

    let step = (width.min(height) / 32).clamp(1, 4).max(width.max(height) / 512);
    let lattice = Rect::new(0, 0, (width - 1) / step + 1, (height - 1) / step + 1);
    let squares = lattice.cells().map(|Cell { x, y }| Rect::new(x * step, y * step, step, step));
    squares
        .filter_map(|square| {
            square.intersection(free.bounds()).cells().max_by_key(|&at| room[index(at)])
        })
        .map(|at| Spot { at, room: room[index(at)].into() })
        .filter(|spot| spot.room >= 4)
        .collect()
}

fn main_region(ground: &Ground, size: u8, spots: &[Spot], anchor: Option<Cell>) -> Vec<Spot> {
    let is_joined = |a: Cell, b: Cell| ground.connected(size, a.centre(), b.centre());
    let busiest = || {
        let sample = || spots.iter().step_by(spots.len() / 256 + 1);
        let space = |at: Cell| {
            sample().filter(|other| is_joined(at, other.at)).map(|other| other.room).sum::<i32>()
        };
        sample().map(|spot| spot.at).max_by_key(|&at| space(at))
    };
    let Some(anchor) = anchor.or_else(busiest) else { return Vec::new() };
    spots.iter().copied().filter(|spot| is_joined(anchor, spot.at)).collect()
}
