//! Finds the open cell nearest to a point, a tile at a time.

use tercio_core::Pos;

use crate::regions::{Region, Regions};
use crate::{Cell, Rect, tile};

/// A region that fits within this many tiles of its walker is searched alone, however far the goal.
const ENCLOSURE_TILES: i32 = 12;

/// What to look for. All points are in the layer's own coordinates.
pub(crate) struct NearestQuery {
    pub(crate) near: Pos,
    /// Keeps to the region of this cell, and breaks ties toward it.
    pub(crate) from: Option<Cell>,
    /// The middle of the map, which breaks the remaining ties.
    pub(crate) middle: Pos,
}

impl NearestQuery {
    /// Orders candidates, best first. Only the last two parts change when the map is mirrored.
    fn rank(&self, cell: Cell) -> (u64, u64, u64, u32, i32, i32) {
        let centre = cell.centre();
        let to_walker = self.from.map_or(0, |from| from.distance_squared(cell));
        let to_middle_row = centre.y.to_bits().abs_diff(self.middle.y.to_bits());
        let to_middle = squared(centre, self.middle);
        (squared(centre, self.near), to_walker, to_middle, to_middle_row, cell.y, cell.x)
    }
}

fn squared(a: Pos, b: Pos) -> u64 {
    let (dx, dy) = (a.x.to_bits().abs_diff(b.x.to_bits()), a.y.to_bits().abs_diff(b.y.to_bits()));
    u64::from(dx).pow(2).saturating_add(u64::from(dy).pow(2))
}

/// The squared distance from `pos` to the nearest point among the cell centres of some tiles.
fn squared_to_tiles(pos: Pos, tiles: Rect) -> u64 {
    let first = Cell::new(tiles.x * 8, tiles.y * 8).centre();
    let last = Cell::new(tiles.right() * 8 - 1, tiles.bottom() * 8 - 1).centre();
    squared(pos, Pos::new(pos.x.clamp(first.x, last.x), pos.y.clamp(first.y, last.y)))
}

/// The best cell, if there is any. Adds the number of tiles looked at to `work`.
pub(crate) fn nearest(regions: &Regions, query: &NearestQuery, work: &mut u32) -> Option<Cell> {
    let region = query.from.and_then(|from| regions.of(from));
    let area = match query.from {
        Some(from) if from.distance_squared(Cell::of(query.near)) > 32 * 32 => {
            enclosure(regions, tile::of(from), region, work)
        }
        _ => regions.tiles(),
    };
    let near = tile::of(Cell::of(query.near));
    let origin =
        Cell::new(near.x.clamp(area.x, area.right() - 1), near.y.clamp(area.y, area.bottom() - 1));
    let mut best = query.from.map(|from| query.rank(from));
    for radius in 0.. {
        let mut may_improve = false;
        for side in ring(origin, radius, area) {
            if best.is_some_and(|best| squared_to_tiles(query.near, side) > best.0) {
                continue;
            }
            may_improve = true;
            for tile in side.cells() {
                *work += 1;
                let cells = regions.cells_in(tile, region);
                let limit = best.map_or(u64::MAX, |best| best.0);
                if cells != 0 && squared_to_tiles(query.near, Rect::around(tile, 1)) <= limit {
                    *work += 8;
                    let close = tile::cells(tile, cells)
                        .filter(|cell| squared(cell.centre(), query.near) <= limit);
                    best = close.map(|cell| query.rank(cell)).chain(best).min();
                }
            }
        }
        if !may_improve {
            break;
        }
    }
    best.map(|(.., y, x)| Cell::new(x, y))
}

/// The sides of the square of tiles at `radius` from `origin`, as far as they lie in `area`.
fn ring(origin: Cell, radius: i32, area: Rect) -> impl Iterator<Item = Rect> {
    let Rect { x, y, width: side, .. } = Rect::around(origin, 2 * radius + 1);
    let sides = [
        Rect::new(x, y, side, 1),
        Rect::new(x, y + side - 1, side, radius.min(1)),
        Rect::new(x, y + 1, 1, side - 2),
        Rect::new(x + side - 1, y + 1, 1, side - 2),
    ];
    sides.into_iter().map(move |side| side.intersection(area)).filter(|side| !side.is_empty())
}

/// Tiles that hold all of a region: being connected, it ends at the first ring that it misses.
fn enclosure(regions: &Regions, home: Cell, region: Option<Region>, work: &mut u32) -> Rect {
    let all = regions.tiles();
    let misses = |&radius: &i32| {
        let tiles = ring(home, radius, all).flat_map(Rect::cells);
        tiles.inspect(|_| *work += 1).all(|tile| regions.cells_in(tile, region) == 0)
    };
    let radius = (1..=ENCLOSURE_TILES).find(misses);
    radius.map_or(all, |radius| Rect::around(home, 2 * radius - 1).intersection(all))
}
