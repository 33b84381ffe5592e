//! Paints tile layers.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use tercio_nav::{Cell, Rect};

use super::canvas::Canvas;
use super::figure::Figure;
use super::heights::Height;
use super::layers::Layer;
use super::node::Node;
use super::picture::Picture;
use super::tileset::{Palette, PlacedTile};
use super::warnings::MapWarnings;
use super::words::solidified;
use super::{Layout, data};
use crate::input::InputError;
use crate::map::names::{kind_named, names_neutral};
use crate::map::{Map, MapObject, Tile};

/// The cells from which a tile can reach the map.
const REACH: Rect = Rect::around(Cell::new(0, 0), 2 * Map::MAX_SIDE + 1);

/// What one tile does wherever a layer has it. Cells are counted from its own.
#[derive(Default)]
struct Stamp<'a> {
    /// Parts of rows, in the order in which they are painted.
    spans: Vec<(Rect, Option<Tile>)>,
    cells: usize,
    height: Height,
    object: Option<(&'static str, Cell, PlacedTile<'a>)>,
}

pub(super) struct TilePainter<'a, 'n> {
    pub(super) layout: &'a Layout,
    pub(super) layer: &'a Layer<'n>,
    pub(super) canvas: &'a mut Canvas<'n>,
    pub(super) warnings: &'a mut MapWarnings,
}

impl<'a> TilePainter<'a, '_> {
    pub(super) fn run(mut self) -> Result<(), InputError> {
        let mut stamps = BTreeMap::new();
        for patch in self.layer.patches()? {
            let count = (patch.tiles.width * patch.tiles.height) as usize;
            self.canvas.spend(patch.data, count)?;
            let (gids, mut tiles) =
                (data::decode(patch.data, patch.format, count)?, patch.tiles.cells());
            for run in gids.chunk_by(|a, b| a == b) {
                let stamp = match stamps.entry(run[0]) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.stamp(patch.data, run[0])?),
                };
                self.canvas
                    .spend(patch.data, stamp.cells.saturating_sub(1).saturating_mul(run.len()))?;
                for tile in tiles.by_ref().take(run.len()) {
                    let own = self.layout.cell(tile);
                    let moved = |cell: Cell| Cell::new(own.x + cell.x, own.y + cell.y);
                    for &(span, terrain) in &stamp.spans {
                        for x in span.x..span.right() {
                            let cell = moved(Cell::new(x, span.y));
                            self.canvas.paint(cell, terrain);
                            self.canvas.paint_height(cell, stamp.height);
                        }
                    }
                    if let Some((kind, at, tile)) = stamp.object {
                        let properties = &tile.info.labels.properties;
                        self.canvas.place(patch.data, kind, moved(at), properties)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn stamp(&mut self, node: &Node, gid: u32) -> Result<Stamp<'a>, InputError> {
        let mut stamp = Stamp::default();
        if Palette::is_blank(gid) {
            return Ok(stamp);
        }
        let tile = self.layout.palette.find(gid);
        let tile = tile.ok_or_else(|| node.fault(format!("tile {gid} is in no tileset")))?;
        let (info, labels) = (tile.info, &tile.info.labels);
        self.canvas.spend_bytes(node, 64 + info.weight())?;
        let picture = Picture::on_layer(tile, self.layout.projection, self.layer.offset);
        let class = labels.class.as_deref();
        let neutral =
            (labels.has_unit() && class.is_some_and(names_neutral)).then_some(MapObject::NEUTRAL);
        let paints = if let Some(kind) = class.and_then(kind_named).or(neutral) {
            stamp.object = Some((kind, nearest_cell(&picture.base()), tile));
            vec![(picture.base(), None)]
        } else {
            let own = labels.terrain().or(info.brushed());
            let is_solid = labels.is_solid() || !info.shapes.is_empty();
            if own.is_none() && !is_solid {
                self.warnings.check_class(self.layer.node, labels);
                self.warnings.check_properties(self.layer.node, labels);
                self.warnings.check_plain_tile(self.layer.node, tile);
            }
            self.warnings.check_level(self.layer.node, labels);
            stamp.height = labels.height().or(info.height).or(self.layer.height);
            let terrain = own.or(self.layer.terrain);
            picture.paints(terrain, solidified(terrain, is_solid))
        };
        for (figure, terrain) in &paints {
            let spans = if figure.is_small() {
                vec![Rect::around(nearest_cell(figure), 1)]
            } else {
                self.canvas.spend(node, figure.cost(REACH))?;
                figure.spans(REACH)
            };
            self.canvas.spend_bytes(node, 20 * spans.len())?;
            stamp.cells += spans.iter().map(|span| span.width as usize).sum::<usize>();
            stamp.spans.extend(spans.into_iter().map(|span| (span, *terrain)));
        }
        if stamp.cells > 1 && matches!(paints[..], [(_, Some(terrain))] if !terrain.is_walkable()) {
            let cause = format!("large tiles of the tileset {}", tile.tileset.name);
            let advice = "give them collision shapes to choose the cells";
            let message = format!("{cause} block every cell that they stand on; {advice}");
            self.warnings.add(self.layer.node, message);
        }
        Ok(stamp)
    }
}

/// The cell under a figure's anchor. On a border, it is the one farther from the tile's own.
fn nearest_cell(figure: &Figure) -> Cell {
    let shift = figure.anchor - Cell::new(0, 0).centre();
    Cell::new(shift.x.round(), shift.y.round())
}
