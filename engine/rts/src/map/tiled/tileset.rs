//! What the tilesets say about each tile, and how its picture is drawn.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::brushes::{self, Colour};
use super::geometry::{ONE, Point, Transform, ZERO};
use super::heights::Height;
use super::labels::Labels;
use super::node::Node;
use super::projection::{Orientation, Projection};
use super::shape::{Form, Shape};
use crate::input::InputError;
use crate::map::Tile;
use crate::map::warnings::quoted;

/// The high bits of a tile's number say how it is flipped. The fourth turns only hexagons.
const FLIPS: u32 = 0xf000_0000;
const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const TRANSPOSED: u32 = 1 << 29;

/// What a tileset says about one tile.
#[derive(Default)]
pub(super) struct TileInfo {
    pub(super) labels: Labels,
    pub(super) colour: Option<Colour>,
    /// What its brush says of height.
    pub(super) height: Height,
    /// Its collision shapes, in the pixels of its image.
    pub(super) shapes: Vec<Shape>,
    /// The size of an image of its own, in a collection of images.
    size: Option<Point>,
}

impl TileInfo {
    /// Adds what a `tile` element says. Old JSON has two for one tile.
    fn read(&mut self, tile: &Node) -> Result<(), InputError> {
        let mut labels = Labels::read(tile)?;
        for group in tile.all("objectgroup") {
            // Before Tiled 1.1, a tile's properties could be set on its collision shapes' layer.
            labels = labels.over(&Labels::read(group)?);
            for object in group.all("object") {
                // A point or a text only marks a place on the tile.
                let shape = Some(Shape::read(object, None)?);
                self.shapes.extend(shape.filter(|it| !matches!(it.form, Form::Point | Form::Text)));
            }
        }
        self.labels = std::mem::take(&mut self.labels).over(&labels);
        let (sides, image) = (["width", "height"], tile.all("image").next().unwrap_or(tile));
        for (node, keys) in [(tile, sides), (image, sides), (tile, ["imagewidth", "imageheight"])] {
            self.size = self.size.or(read_size(node, keys)?);
        }
        Ok(())
    }

    /// The terrain of the brush that paints it.
    pub(super) fn brushed(&self) -> Option<Tile> {
        if let Some(Colour::Terrain(tile)) = self.colour { Some(tile) } else { None }
    }

    /// About how many bytes it takes to keep.
    pub(super) fn weight(&self) -> usize {
        self.labels.weight() + 8 * self.shapes.iter().map(Shape::weight).sum::<usize>()
    }
}

pub(super) struct Tileset {
    /// In quotes.
    pub(super) name: String,
    tiles: BTreeMap<u32, TileInfo>,
    /// What the tiles mean that the tileset says nothing about.
    plain: TileInfo,
    tile_size: Option<Point>,
    /// The size of a cell, if collision shapes are drawn on an isometric grid.
    isometric_grid: Option<Point>,
    pub(super) offset: Point,
    /// Which point of a tile object its position is, in shares of its sides.
    pub(super) alignment: Option<Point>,
    /// Whether tile layers draw its tiles at the size of a cell.
    pub(super) fits_grid: bool,
    pub(super) keeps_aspect: bool,
    /// Whether it has a `terrain` property, which its tiles do not inherit.
    pub(super) has_terrain: bool,
}

impl Tileset {
    pub(super) fn read(node: &Node) -> Result<Tileset, InputError> {
        let mut tiles = BTreeMap::<u32, TileInfo>::new();
        for (id, (colour, height)) in brushes::read(node)? {
            tiles.insert(id, TileInfo { colour: Some(colour), height, ..TileInfo::default() });
        }
        for tile in node.all("tile") {
            tiles.entry(tile.number("id", None)?).or_default().read(tile)?;
        }
        let grid = node.all("grid").find(|grid| grid.is("orientation", "isometric"));
        let offset = node.all("tileoffset").next().map(|it| Point::read(it, ["x", "y"]));
        Ok(Tileset {
            name: quoted(node.get("name").unwrap_or("")),
            tiles,
            plain: TileInfo::default(),
            tile_size: read_size(node, ["tilewidth", "tileheight"])?,
            isometric_grid: grid.map_or(Ok(None), |grid| read_size(grid, ["width", "height"]))?,
            offset: offset.transpose()?.unwrap_or_default(),
            alignment: node.get("objectalignment").and_then(alignment),
            fits_grid: node.is("tilerendersize", "grid"),
            keeps_aspect: node.is("fillmode", "preserve-aspect-fit"),
            has_terrain: node.property("terrain").is_some(),
        })
    }
}

/// A size of at least a pixel, unless the node gives none.
fn read_size(node: &Node, keys: [&str; 2]) -> Result<Option<Point>, InputError> {
    Ok(Some(Point::read(node, keys)?).filter(|size| size.x.min(size.y) >= ONE))
}

fn alignment(name: &str) -> Option<Point> {
    let name = name.to_lowercase();
    let share = |low, high| match (name.contains(low), name.contains(high)) {
        (true, _) => ZERO,
        (_, true) => ONE,
        _ => ONE / 2,
    };
    (name != "unspecified").then(|| Point::new(share("left", "right"), share("top", "bottom")))
}

/// Tilesets by the number of their first tile.
pub(super) struct Palette(Vec<(u32, Rc<Tileset>)>);

impl Palette {
    pub(super) fn new(mut sets: Vec<(u32, Rc<Tileset>)>) -> Palette {
        sets.sort_by_key(|(first, _)| *first);
        Palette(sets)
    }

    pub(super) fn is_blank(gid: u32) -> bool {
        gid & !FLIPS == 0
    }

    /// The tile with a number that is not blank.
    pub(super) fn find(&self, gid: u32) -> Option<PlacedTile<'_>> {
        let number = gid & !FLIPS;
        let (first, tileset) =
            self.0[..self.0.partition_point(|(first, _)| *first <= number)].last()?;
        let info = tileset.tiles.get(&(number - first)).unwrap_or(&tileset.plain);
        Some(PlacedTile { tileset, info, gid })
    }
}

/// A tile, flipped as a layer or an object has it.
#[derive(Clone, Copy)]
pub(super) struct PlacedTile<'a> {
    pub(super) tileset: &'a Tileset,
    pub(super) info: &'a TileInfo,
    gid: u32,
}

impl PlacedTile<'_> {
    /// At least a pixel. A tile whose size the file leaves out is as large as a `cell`.
    pub(super) fn image_size(self, cell: Point) -> Point {
        self.info.size.or(self.tileset.tile_size).unwrap_or(cell)
    }

    pub(super) fn is_transposed(self) -> bool {
        self.gid & TRANSPOSED != 0
    }

    /// Tiled swaps the axes first, and then mirrors.
    pub(super) fn flips(self) -> Transform {
        let sign = |bit| if self.gid & bit == 0 { ONE } else { -ONE };
        let Transform { x, y, .. } =
            Transform::scale(Point::new(sign(FLIPPED_ACROSS), sign(FLIPPED_DOWN)));
        if self.is_transposed() { Transform::axes(y, x) } else { Transform::axes(x, y) }
    }

    /// From the coordinates of its collision shapes to the pixels of its image. An isometric grid
    /// has its first cell in the bottom left corner.
    pub(super) fn shapes_to_image(self, cell: Point) -> Transform {
        let Some(tile) = self.tileset.isometric_grid else { return Transform::IDENTITY };
        let grid = Projection { orientation: Orientation::Isometric, tile };
        grid.objects_to_screen().shifted(Point::new(tile.x / 2, self.image_size(cell).y - tile.y))
    }
}
