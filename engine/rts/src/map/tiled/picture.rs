//! Where Tiled draws a tile, and so which ground the tile stands on.

use super::figure::{Figure, sides};
use super::geometry::{ONE, Point, Real, Transform, ZERO};
use super::projection::{Orientation, Projection};
use super::shape::Shape;
use super::tileset::PlacedTile;
use crate::map::Tile;

/// A tile as it is drawn, in pixels from the point that it is placed by.
pub(super) struct Picture<'a> {
    tile: PlacedTile<'a>,
    projection: Projection,
    centre: Point,
    size: Point,
    /// How far down its tileset's offset has moved it.
    lowered: Real,
    /// From the pixels of the tile's image, which its collision shapes are drawn on.
    from_image: Transform,
    /// On to the map's cells, with and without the turn of an object.
    to_cells: Transform,
    upright_to_cells: Transform,
}

impl<'a> Picture<'a> {
    /// A tile on cell (0, 0) of a tile layer. A large one reaches up and to the right.
    pub(super) fn on_layer(tile: PlacedTile<'a>, projection: Projection, offset: Point) -> Self {
        let image = tile.image_size(projection.tile);
        let frame = if tile.tileset.fits_grid { projection.tile } else { image };
        let to_screen = Transform::IDENTITY.shifted(projection.picture_corner() + offset);
        let to_cells = to_screen.then(projection.screen_to_cells());
        let drawn = Picture::new(tile, projection, frame, Point::new(ZERO, ONE), [to_cells; 2]);
        // A small one is drawn in a corner, and still stands for its whole cell.
        let lack = projection.tile - drawn.size;
        let lack = Point::new(lack.x.max(ZERO), lack.y.max(ZERO));
        let centre = drawn.centre + Point::new(lack.x, -lack.y).half();
        Picture { centre, size: drawn.size + lack, ..drawn }
    }

    /// A tile object. `to_cells` goes from the screen to the map's cells.
    pub(super) fn of_object(
        tile: PlacedTile<'a>,
        projection: Projection,
        shape: &Shape,
        to_cells: Transform,
    ) -> Self {
        let image = tile.image_size(projection.tile);
        let or_image = |side: Real, image: Real| if side > ZERO { side } else { image };
        let frame = Point::new(or_image(shape.size.x, image.x), or_image(shape.size.y, image.y));
        let is_isometric = projection.orientation == Orientation::Isometric;
        let usual = Point::new(if is_isometric { ONE / 2 } else { ZERO }, ONE);
        let turned = shape.placement(projection.objects_to_screen()).then(to_cells);
        let alignment = tile.tileset.alignment.unwrap_or(usual);
        Picture::new(tile, projection, frame, alignment, [turned, to_cells])
    }

    /// The image fills `frame`, which is placed by the point at the shares `alignment` of its sides.
    fn new(
        tile: PlacedTile<'a>,
        projection: Projection,
        frame: Point,
        alignment: Point,
        [to_cells, upright_to_cells]: [Transform; 2],
    ) -> Self {
        let image = tile.image_size(projection.tile);
        let mut scale = Point::new(frame.x / image.x, frame.y / image.y);
        if tile.tileset.keeps_aspect {
            scale = Point::new(scale.x.min(scale.y), scale.x.min(scale.y));
        }
        let offset = tile.tileset.offset.times(scale);
        let mut centre = frame.half() - frame.times(alignment) + offset;
        if tile.is_transposed() {
            // It keeps its bottom left corner as its sides swap.
            let shift = (frame.y - frame.x) / 2;
            centre = centre + Point::new(shift, shift);
        }
        let drawn = Transform::scale(scale).then(tile.flips());
        let size = drawn.apply(image);
        Picture {
            tile,
            projection,
            centre,
            size: Point::new(size.x.abs(), size.y.abs()),
            lowered: offset.y,
            from_image: drawn.shifted(centre - size.half()),
            to_cells,
            upright_to_cells,
        }
    }

    /// The ground that it stands on. Seen from above, that is all of it. Seen from the side, it is
    /// the diamond at its foot, and the rest is height.
    pub(super) fn base(&self) -> Figure {
        let Picture { centre, size, projection: Projection { tile, .. }, .. } = *self;
        let frame = if self.projection.has_diamonds() {
            let depth = size.y.min(size.x * tile.y / tile.x);
            // Artists lower a tall picture to line its ground up with the grid.
            let below_ground = self.lowered.clamp(ZERO, size.y - depth);
            let top = Point::new(ZERO, size.y / 2 - below_ground - depth);
            Transform::diamond(Point::new(size.x, depth)).shifted(centre + top)
        } else {
            Transform::scale(size).shifted(centre - size.half())
        };
        let size = Some(sides(frame.then(self.upright_to_cells)));
        Figure { size, ..Figure::rounded_box(frame.then(self.to_cells), Point::ZERO) }
    }

    /// What it paints, in order. `terrain` is that of its names, and `closed` what its collision
    /// settings make of that. A tile that is larger than a cell is closed only under its shapes.
    pub(super) fn paints(
        &self,
        terrain: Option<Tile>,
        closed: Option<Tile>,
    ) -> Vec<(Figure, Option<Tile>)> {
        let (base, shapes) = (self.base(), &self.tile.info.shapes);
        if base.is_small() || shapes.is_empty() {
            return vec![(base, closed)];
        }
        let to_image = self.tile.shapes_to_image(self.projection.tile);
        let to_cells = self.from_image.then(self.to_cells);
        let shapes = shapes.iter().map(|shape| (shape.figure(to_image, to_cells), closed));
        [(base, terrain.filter(|it| it.is_walkable()))].into_iter().chain(shapes).collect()
    }
}
