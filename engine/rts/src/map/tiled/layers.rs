//! The layers of a map from the bottom up, each with what it inherits from its groups.

use tercio_nav::{Cell, Rect};

use super::geometry::{ONE, Point, parse_real};
use super::heights::Height;
use super::labels::Labels;
use super::node::Node;
use super::projection::Projection;
use super::verbatim;
use super::warnings::MapWarnings;
use super::words::{MASKS, mentions, solidified, terrain_named};
use crate::input::InputError;
use crate::map::names::{kind_named, names_neutral};
use crate::map::warnings::quoted;
use crate::map::{Tile, check_sides};

#[derive(Clone, Copy)]
pub(super) struct Layer<'n> {
    pub(super) node: &'n Node,
    pub(super) name: &'n str,
    /// The terrain and the kind of whatever on it has none of its own.
    pub(super) terrain: Option<Tile>,
    pub(super) kind: Option<&'static str>,
    pub(super) height: Height,
    /// Whether it may have objects in the form of [`verbatim`].
    pub(super) is_verbatim: bool,
    /// Whether what is on it, and names a `unit`, is a neutral.
    pub(super) is_neutral: bool,
    /// In pixels on the screen, whatever the map's orientation.
    pub(super) offset: Point,
    pub(super) is_hidden: bool,
    /// Whether it is a collision layer, which authors hide to see the map.
    pub(super) is_mask: bool,
    pub(super) has_parallax: bool,
}

/// A rectangle of a tile layer: all of it, or a chunk of an infinite map.
pub(super) struct Patch<'n> {
    pub(super) tiles: Rect,
    pub(super) data: &'n Node,
    pub(super) format: &'n Node,
}

pub(super) fn read<'n>(
    map: &'n Node,
    warnings: &mut MapWarnings,
) -> Result<Vec<Layer<'n>>, InputError> {
    let (terrain, kind, height, is_verbatim, is_neutral, offset, is_hidden, is_mask, has_parallax) =
        Default::default();
    let mut layers = Vec::new();
    let top = Layer {
        node: map,
        name: "",
        terrain,
        kind,
        height,
        is_verbatim,
        is_neutral,
        offset,
        is_hidden,
        is_mask,
        has_parallax,
    };
    top.gather(&mut layers, warnings)?;
    Ok(layers)
}

impl<'n> Layer<'n> {
    fn gather(
        self,
        layers: &mut Vec<Layer<'n>>,
        warnings: &mut MapWarnings,
    ) -> Result<(), InputError> {
        for node in &self.node.children {
            let name = node.get("name").unwrap_or("");
            if node.tag == "imagelayer" && terrain_named(name).is_some_and(|it| !it.is_walkable()) {
                let cause = format!("the image layer {} blocks nothing", quoted(name));
                warnings
                    .add(node, format!("{cause}; images are never read, so use tiles or shapes"));
            }
            if !matches!(&*node.tag, "layer" | "objectgroup" | "group") {
                continue;
            }
            let labels = Labels::read(node)?;
            let terrain = labels.terrain().or_else(|| terrain_named(name));
            let kind = node.class().and_then(kind_named).or_else(|| kind_named(name));
            let is_not_one = |key| node.get(key).and_then(parse_real).is_some_and(|it| it != ONE);
            let layer = Layer {
                node,
                name,
                terrain: solidified(terrain.or(self.terrain), labels.is_solid()),
                kind: kind.or(self.kind),
                height: labels.height().or(Height::named(name)).or(self.height),
                is_verbatim: labels.flag(verbatim::LAYER) == Some(true),
                is_neutral: self.is_neutral
                    || node.class().is_some_and(names_neutral)
                    || names_neutral(name),
                offset: self.offset + Point::read(node, ["offsetx", "offsety"])?,
                is_hidden: self.is_hidden
                    || node.flag("visible") == Some(false)
                    || node.is("opacity", "0"),
                is_mask: self.is_mask || labels.is_solid() || mentions(name, MASKS),
                has_parallax: self.has_parallax
                    || is_not_one("parallaxx")
                    || is_not_one("parallaxy"),
            };
            warnings.check_properties(node, &labels);
            warnings.check_level(node, &labels);
            if terrain.is_none() && kind.is_none() && !layer.is_neutral {
                warnings.check_class(node, &labels);
            }
            if layer.terrain.is_none() && layer.kind.is_none() {
                warnings.check_layer_name(node);
            }
            layers.push(layer);
            layer.gather(layers, warnings)?;
        }
        Ok(())
    }

    pub(super) fn patches(&self) -> Result<Vec<Patch<'n>>, InputError> {
        if self.node.tag != "layer" {
            return Ok(Vec::new());
        }
        let format = self.node.all("data").next().unwrap_or(self.node);
        let patch =
            |sized: &Node, data: &'n Node| Ok(Patch { tiles: rect_of(sized)?, data, format });
        if format.text.trim().is_empty() && format.all("tile").next().is_none() {
            return format.all("chunk").map(|chunk| patch(chunk, chunk)).collect();
        }
        Ok(vec![patch(self.node, format)?])
    }
}

pub(super) fn rect_of(node: &Node) -> Result<Rect, InputError> {
    let (width, height) = (node.number("width", None)?, node.number("height", None)?);
    check_sides(width, height).map_err(|cause| node.fault(cause))?;
    let [x, y] = ["x", "y"].map(|key| node.number::<i16>(key, Some(0)));
    Ok(Rect::new(x?.into(), y?.into(), width as i32, height as i32))
}

/// The outermost cells of an infinite map's chunks.
pub(super) fn outermost(
    layers: &[Layer<'_>],
    projection: Projection,
) -> Result<Vec<Cell>, InputError> {
    let mut cells = Vec::new();
    for layer in layers {
        let shift = projection.screen_to_cells().linear(layer.offset).to_offset();
        let shifted = |Cell { x, y }| Cell::new(x + shift.x.round(), y + shift.y.round());
        for patch in layer.patches()? {
            cells.extend(projection.outermost(patch.tiles).map(shifted));
        }
    }
    Ok(cells)
}
