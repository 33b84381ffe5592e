//! How a map's orientation lays its cells and objects out on the editor's screen.

use std::num::NonZeroU16;

use tercio_nav::{Cell, Rect};

use super::geometry::{ONE, Point, Transform, ZERO, real};
use super::node::Node;
use crate::input::InputError;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Orientation {
    Orthogonal,
    Isometric,
    /// Diamonds like those of an isometric map, numbered in zigzag rows or columns.
    Staggered {
        shifts_columns: bool,
        shifts_even: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub(super) orientation: Orientation,
    /// The size of a cell on the screen.
    pub(super) tile: Point,
}

impl Projection {
    pub(super) fn read(map: &Node) -> Result<Projection, InputError> {
        let side = |key| map.number::<NonZeroU16>(key, None).map(|it| real(it.get().into()));
        let tile = Point::new(side("tilewidth")?, side("tileheight")?);
        let name = map.get("orientation").unwrap_or("orthogonal").to_lowercase();
        let orientation = match name.as_str() {
            "orthogonal" => Orientation::Orthogonal,
            "isometric" => Orientation::Isometric,
            "staggered" => Orientation::Staggered {
                shifts_columns: map.is("staggeraxis", "x"),
                shifts_even: map.is("staggerindex", "even"),
            },
            _ => {
                let cause = match name.as_str() {
                    "hexagonal" => "a hexagonal map has no square cells".into(),
                    _ => format!("the orientation `{name}` is not supported"),
                };
                return Err(map
                    .fault(cause)
                    .suggest("use an orthogonal, isometric or staggered map"));
            }
        };
        Ok(Projection { orientation, tile })
    }

    pub(super) fn has_diamonds(self) -> bool {
        self.orientation != Orientation::Orthogonal
    }

    /// From the coordinates of objects to the screen. Isometric ones count a tile's height for a
    /// cell along either axis.
    pub(super) fn objects_to_screen(self) -> Transform {
        match self.orientation {
            Orientation::Isometric => {
                Transform::diamond(Point::new(self.tile.x / self.tile.y, ONE))
            }
            _ => Transform::IDENTITY,
        }
    }

    pub(super) fn screen_to_cells(self) -> Transform {
        let per_pixel = Point::new(ONE / self.tile.x, ONE / self.tile.y);
        let to_cells = if self.has_diamonds() {
            let (across, down) = (per_pixel.x, per_pixel.y);
            Transform::axes(Point::new(across, -across), Point::new(down, down))
        } else {
            Transform::scale(per_pixel)
        };
        Transform::IDENTITY.shifted(Point::ZERO - self.origin()).then(to_cells)
    }

    /// Where the corner (0, 0) of the cells is on the screen.
    fn origin(self) -> Point {
        let Orientation::Staggered { .. } = self.orientation else { return Point::ZERO };
        let (across, down) = self.in_half_tiles(Cell::new(0, 0));
        self.tile.half().times(Point::new(real(across + 1), real(down)))
    }

    /// Where the bottom left corner of a picture on cell (0, 0) is drawn.
    pub(super) fn picture_corner(self) -> Point {
        let left = if self.has_diamonds() { -self.tile.x / 2 } else { ZERO };
        self.origin() + Point::new(left, self.tile.y)
    }

    fn in_half_tiles(self, Cell { x, y }: Cell) -> (i32, i32) {
        match self.orientation {
            Orientation::Staggered { shifts_columns, shifts_even } => {
                let shift = |index: i32| (index & 1) ^ i32::from(shifts_even);
                if shifts_columns { (x, 2 * y + shift(x)) } else { (2 * x + shift(y), y) }
            }
            _ => (x - y, x + y),
        }
    }

    /// The cell of the tile in a column and row of a layer.
    #[inline]
    pub(super) fn cell(self, tile: Cell) -> Cell {
        let Orientation::Staggered { .. } = self.orientation else { return tile };
        let (first, this) = (self.in_half_tiles(Cell::new(0, 0)), self.in_half_tiles(tile));
        let (across, down) = (this.0 - first.0, this.1 - first.1);
        Cell::new((down + across) / 2, (down - across) / 2)
    }

    /// Cells whose bounds are those of a rectangle of tiles: two rows and columns at each corner.
    pub(super) fn outermost(self, tiles: Rect) -> impl Iterator<Item = Cell> {
        let ends = |low: i32, high: i32| [low, low + 1, high - 2, high - 1];
        let rows = ends(tiles.y, tiles.bottom());
        let columns = ends(tiles.x, tiles.right()).into_iter();
        let corners = columns.flat_map(move |x| rows.map(|y| Cell::new(x, y)));
        corners.filter(move |&tile| tiles.contains(tile)).map(move |tile| self.cell(tile))
    }
}
