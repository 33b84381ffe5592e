//! Reads maps from the Tiled editor, in XML or JSON.
//!
//! The `tiled` crate reads no JSON, reports no lines and inflates layers without a limit, so this
//! stands directly on the XML, JSON and compression crates.
//!
//! Everything is first put where the editor draws it on its screen, and then taken to cells.

mod brushes;
mod canvas;
mod data;
mod figure;
mod files;
mod geometry;
mod heights;
mod labels;
mod layers;
mod node;
mod objects;
mod picture;
mod print;
mod projection;
mod shape;
#[cfg(test)]
mod tests;
mod tiles;
mod tileset;
mod verbatim;
mod warnings;
mod words;

use tercio_nav::{Cell, Rect};

use super::{Map, check_sides};
use crate::input::InputError;
use canvas::Canvas;
use files::{Files, Load};
use geometry::{Point, Transform, real};
use layers::Layer;
use node::{Node, Source};
use objects::ObjectReader;
use projection::Projection;
use tiles::TilePainter;
use tileset::Palette;
use warnings::MapWarnings;

/// What all the layers of a map share.
struct Layout {
    projection: Projection,
    /// The editor's cells that the map spans. Ours start at 0.
    area: Rect,
    palette: Palette,
}

impl Layout {
    /// The map's cell for a column and row of a tile layer.
    #[inline]
    fn cell(&self, tile: Cell) -> Cell {
        let Cell { x, y } = self.projection.cell(tile);
        Cell::new(x - self.area.x, y - self.area.y)
    }

    /// From a layer's pixels on the screen to the map's cells.
    fn to_cells(&self, layer: &Layer<'_>) -> Transform {
        let to_screen = Transform::IDENTITY.shifted(layer.offset);
        let to_cells = to_screen.then(self.projection.screen_to_cells());
        to_cells.shifted(Point::new(real(-self.area.x), real(-self.area.y)))
    }
}

/// `stem` names a map that has no name of its own.
pub(super) fn parse(file: &str, stem: &str, text: &str, load: Load<'_>) -> Result<Map, InputError> {
    let mut root = Node::parse(Source { name: file, text })?;
    if root.tag != "map" && (!root.tag.is_empty() || root.get("orientation").is_none()) {
        let fault = root.fault("this is not a Tiled map");
        return Err(fault.suggest("name the .tmx or .tmj file of the map itself"));
    }
    root.tag = "map".into();
    let (mut files, mut warnings) = (Files::new(file, load), MapWarnings::new());
    let (projection, layers) = (Projection::read(&root)?, layers::read(&root, &mut warnings)?);
    let is_infinite = root.flag("infinite") == Some(true);
    let tiles = (!is_infinite).then(|| layers::rect_of(&root)).transpose()?;
    let outermost = match tiles {
        Some(tiles) => projection.outermost(tiles).collect(),
        None => layers::outermost(&layers, projection)?,
    };
    let area = span(&root, &outermost)?;
    let layout = Layout { projection, area, palette: files.palette(&root)? };

    let mut canvas = Canvas::new(area.width, area.height);
    for tile in tiles.into_iter().flat_map(Rect::cells) {
        canvas.paint(layout.cell(tile), None);
    }
    for layer in &layers {
        let (layout, marks) = (&layout, canvas.marks());
        TilePainter { layout, layer, canvas: &mut canvas, warnings: &mut warnings }.run()?;
        ObjectReader { layout, layer, canvas: &mut canvas, warnings: &mut warnings }
            .run(&mut files)?;
        if canvas.marks() > marks {
            warnings.check_appearance(layer);
        }
    }
    warnings.check_kind_layers(&layers, &canvas);
    let map =
        canvas.into_map(|flat, heights| heights.apply(flat, &root, &layers, &mut warnings))?;
    let mut map = map.with_name(root.property("name").unwrap_or(""));
    if map.name.is_empty() {
        let printed = root.property(verbatim::NAME).and_then(verbatim::unquote);
        map = map.with_name(printed.as_deref().unwrap_or(stem));
    }
    if map.is_flat() && map.tiles.iter().all(|tile| tile.is_walkable()) {
        warnings
            .add(&root, "nothing on the map blocks walking; give tiles or layers a terrain".into());
    }
    map.warnings = warnings.into_lines();
    Ok(map)
}

/// The smallest rectangle that holds the cells.
fn span(root: &Node, cells: &[Cell]) -> Result<Rect, InputError> {
    let range =
        |part: fn(&Cell) -> i32| cells.iter().map(part).min().zip(cells.iter().map(part).max());
    let ((left, right), (top, bottom)) = range(|cell| cell.x)
        .zip(range(|cell| cell.y))
        .ok_or_else(|| root.fault("nothing is painted on this infinite map"))?;
    let area = Rect::new(left, top, right - left + 1, bottom - top + 1);
    check_sides(area.width.into(), area.height.into()).map_err(|cause| root.fault(cause))?;
    Ok(area)
}
