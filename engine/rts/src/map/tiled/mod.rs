//! Reads maps from the Tiled editor, in XML or JSON.
//!
//! The `tiled` crate reads no JSON, reports no lines and inflates layers without a limit, so this
//! stands directly on the XML, JSON and compression crates.

mod data;
mod node;
mod objects;
mod shape;
#[cfg(test)]
mod tests;
mod tileset;
mod words;

use std::rc::Rc;

use tercio_core::Offset;
use tercio_nav::{Cell, Rect};

use super::{Map, Tile, check_sides};
use crate::input::InputError;
use node::{Node, Source};
use shape::Scale;
use tileset::{Files, Load, Meaning, Palette};
use words::{declared_terrain, is_flagged_solid, kind_named, terrain_named};

/// The most cells that all layers and shapes together may cover: 16 layers of the largest map.
const MAX_PAINT: usize = 1 << 28;

/// A tile or object layer, with what it inherits from its groups.
#[derive(Clone, Copy)]
struct Layer<'n> {
    node: &'n Node,
    /// The terrain and the kind of whatever on it has none of its own.
    terrain: Option<Tile>,
    kind: Option<&'static str>,
    shift: Offset,
}

/// A rectangle of a tile layer: all of it, or a chunk of an infinite map.
struct Patch<'n> {
    cells: Rect,
    data: &'n Node,
    format: &'n Node,
}

struct Builder<'n, 'f> {
    map: Map,
    /// The node that each of the map's objects came from.
    origins: Vec<&'n Node>,
    files: Files<'f>,
    palette: Rc<Palette>,
    scale: Scale,
    is_isometric: bool,
    /// From the editor's cells to ours, which start at 0.
    shift: Offset,
    painted: usize,
}

pub(super) fn parse(file: &str, text: &str, load: Load<'_>) -> Result<Map, InputError> {
    let root = Node::parse(Source { name: file, text })?;
    let (scale, is_isometric) = projection(&root)?;
    let mut layers = Vec::new();
    gather(
        Layer { node: &root, terrain: None, kind: None, shift: Offset::ZERO },
        scale,
        &mut layers,
    )?;
    let is_infinite = matches!(root.get("infinite"), Some("1" | "true"));
    let area = if is_infinite { extent(&root, &layers)? } else { rect_of(&root)? };
    let mut map = Map::open(area.width, area.height).with_name(root.property("name").unwrap_or(""));
    if is_infinite {
        map.tiles.fill(Tile::Cliff);
    }

    let mut files = Files::new(file, load);
    let (palette, shift) = (Rc::new(files.palette(&root)?), -Offset::from_ints(area.x, area.y));
    let mut builder = Builder {
        map,
        origins: Vec::new(),
        files,
        palette,
        scale,
        is_isometric,
        shift,
        painted: 0,
    };
    let mut is_bare = vec![is_infinite; builder.map.tiles.len()];
    for layer in &layers {
        for patch in patches(layer)? {
            builder.paint_patch(&patch, layer, &mut is_bare)?;
        }
        layer.node.all("object").try_for_each(|object| builder.add_object(object, layer))?;
    }
    let mut free = builder.map.grid();
    for (object, node) in builder.map.objects.iter().zip(builder.origins) {
        object.claim(&mut free).map_err(|cause| node.fault(cause))?;
    }
    Ok(builder.map)
}

/// The scale of objects' positions, and whether the map is isometric.
fn projection(root: &Node) -> Result<(Scale, bool), InputError> {
    if root.tag != "map" && (!root.tag.is_empty() || root.get("orientation").is_none()) {
        return Err(root
            .fault("this is not a Tiled map")
            .suggest("name the .tmx or .tmj file of the map itself"));
    }
    let side = |key| root.number::<std::num::NonZeroU16>(key, None).map(u16::from);
    let (width, height) = (side("tilewidth")?, side("tileheight")?);
    match root.get("orientation").unwrap_or("orthogonal").to_lowercase().as_str() {
        "orthogonal" => Ok((Scale([width, height]), false)),
        "isometric" => Ok((Scale([height, height]), true)),
        other => Err(root
            .fault(format!("a {other} map has no square cells"))
            .suggest("use an orthogonal or isometric map")),
    }
}

/// Lists the layers under `group`, from the bottom up.
fn gather<'n>(
    group: Layer<'n>,
    scale: Scale,
    layers: &mut Vec<Layer<'n>>,
) -> Result<(), InputError> {
    for node in &group.node.children {
        if matches!(&*node.tag, "layer" | "objectgroup" | "group") {
            let name = node.get("name").unwrap_or("");
            let terrain = declared_terrain(node)?.or_else(|| terrain_named(name));
            let layer = Layer {
                node,
                terrain: solidified(terrain.or(group.terrain), is_flagged_solid(node)),
                kind: kind_named(node.class().unwrap_or(name)).or(group.kind),
                shift: group.shift + scale.read(node, ["offsetx", "offsety"])?,
            };
            layers.push(layer);
            gather(layer, scale, layers)?;
        }
    }
    Ok(())
}

fn solidified(terrain: Option<Tile>, is_solid: bool) -> Option<Tile> {
    if is_solid && terrain.is_none_or(Tile::is_walkable) { Some(Tile::Cliff) } else { terrain }
}

fn rect_of(node: &Node) -> Result<Rect, InputError> {
    let (width, height) = (node.number("width", None)?, node.number("height", None)?);
    check_sides(width, height).map_err(|cause| node.fault(cause))?;
    let [x, y] = ["x", "y"].map(|key| node.number::<i16>(key, Some(0)));
    Ok(Rect::new(x?.into(), y?.into(), width as i32, height as i32))
}

fn patches<'n>(layer: &Layer<'n>) -> Result<Vec<Patch<'n>>, InputError> {
    if layer.node.tag != "layer" {
        return Ok(Vec::new());
    }
    let format = layer.node.all("data").next().unwrap_or(layer.node);
    let patch = |sized: &Node, data: &'n Node| {
        let Rect { x, y, width, height } = rect_of(sized)?;
        let cells = Rect::new(x + layer.shift.x.round(), y + layer.shift.y.round(), width, height);
        Ok(Patch { cells, data, format })
    };
    if format.text.trim().is_empty() && format.all("tile").next().is_none() {
        return format.all("chunk").map(|chunk| patch(chunk, chunk)).collect();
    }
    Ok(vec![patch(layer.node, format)?])
}

/// The cells that the chunks of an infinite map span.
fn extent(root: &Node, layers: &[Layer<'_>]) -> Result<Rect, InputError> {
    let mut all: Option<Rect> = None;
    for layer in layers {
        for Patch { cells, .. } in patches(layer)? {
            let other = all.unwrap_or(cells);
            let (x, y) = (cells.x.min(other.x), cells.y.min(other.y));
            let (right, bottom) =
                (cells.right().max(other.right()), cells.bottom().max(other.bottom()));
            all = Some(Rect::new(x, y, right - x, bottom - y));
        }
    }
    let all = all.ok_or_else(|| root.fault("nothing is painted on this infinite map"))?;
    check_sides(all.width.into(), all.height.into()).map_err(|cause| root.fault(cause))?;
    Ok(all)
}

impl<'n> Builder<'n, '_> {
    /// `is_bare` marks the cells of an infinite map that no tile has covered yet.
    fn paint_patch(
        &mut self,
        patch: &Patch<'n>,
        layer: &Layer<'n>,
        is_bare: &mut [bool],
    ) -> Result<(), InputError> {
        let count = (patch.cells.width * patch.cells.height) as usize;
        self.spend(patch.data, count)?;
        let (palette, plain) = (self.palette.clone(), Meaning::default());
        let mut last = (0, &plain, None);
        for (cell, gid) in patch.cells.cells().zip(data::decode(patch.data, patch.format, count)?) {
            let cell = Cell::new(cell.x + self.shift.x.floor(), cell.y + self.shift.y.floor());
            let Some(at) = self.map.index(cell).filter(|_| !Palette::is_blank(gid)) else {
                continue;
            };
            if gid != last.0 {
                let found = palette.find(gid);
                let found = found
                    .ok_or_else(|| patch.data.fault(format!("tile {gid} is in no tileset")))?;
                let meaning = found.1.unwrap_or(&plain);
                last = (gid, meaning, meaning.class.as_deref().and_then(kind_named));
            }
            let (_, meaning, kind) = last;
            let bare = std::mem::take(&mut is_bare[at]).then_some(Tile::Ground);
            let terrain = match kind {
                Some(kind) => {
                    self.place(patch.data, kind, cell, meaning.properties.clone()).map(|()| None)?
                }
                None => solidified(meaning.terrain.or(layer.terrain), meaning.is_solid),
            };
            self.map.tiles[at] = terrain.or(bare).unwrap_or(self.map.tiles[at]);
        }
        Ok(())
    }

    fn spend(&mut self, node: &Node, cells: usize) -> Result<(), InputError> {
        self.painted = self.painted.saturating_add(cells);
        if self.painted > MAX_PAINT {
            return Err(node.fault(
                "the layers and objects hold more than 16 layers of the largest map would",
            ));
        }
        Ok(())
    }
}
