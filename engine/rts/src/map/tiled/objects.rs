//! Turns Tiled's objects into map objects, or into terrain if that is what they outline.

use std::collections::BTreeMap;

use tercio_core::Offset;
use tercio_nav::Cell;

use super::node::Node;
use super::shape::Shape;
use super::words::{declared_terrain, kind_named};
use super::{Builder, Layer};
use crate::input::InputError;
use crate::map::{Map, MapObject, Tile};

impl<'n> Builder<'n, '_> {
    pub(super) fn add_object(
        &mut self,
        node: &'n Node,
        layer: &Layer<'n>,
    ) -> Result<(), InputError> {
        let template =
            node.get("template").map(|path| self.files.open(node, path, "template")).transpose()?;
        let nodes: Vec<&Node> =
            [node].into_iter().chain(template.iter().flat_map(|it| it.all("object"))).collect();
        let (palette, gid) = match (&template, nodes.get(1)) {
            (Some(template), Some(base)) if node.get("gid").is_none() => {
                (self.files.palette(template)?.into(), base.number("gid", Some(0))?)
            }
            _ => (self.palette.clone(), node.number("gid", Some(0))?),
        };
        let (tileset, meaning) = palette.find(gid).unzip();
        let meaning = meaning.flatten();
        let usual = if self.is_isometric { "bottom right" } else { "bottom left" };
        let alignment = tileset.map_or("top left", |it| it.alignment.as_deref().unwrap_or(usual));
        let shape = Shape::read(&nodes, self.scale, layer.shift + self.shift, alignment)?;

        let name = nodes.iter().find_map(|node| node.get("name"));
        let class = nodes
            .iter()
            .find_map(|node| node.class())
            .or(meaning.and_then(|it| it.class.as_deref()));
        let known = match class {
            Some(class) => kind_named(class),
            None => name.and_then(kind_named).or(layer.kind),
        };
        let declared =
            nodes.iter().find_map(|node| declared_terrain(node).transpose()).transpose()?;
        let terrain = declared
            .or(meaning.and_then(|it| it.terrain))
            .or(layer.terrain.filter(|_| class.is_none()));
        if let (None, Some(terrain)) = (known, terrain) {
            return self.paint_shape(node, &shape, terrain);
        }
        let Some(kind) = known.or(class).or(name) else { return Ok(()) };

        let mut properties = meaning.map(|it| it.properties.clone()).unwrap_or_default();
        properties.extend(name.map(|name| ("name".into(), name.into())));
        describe(&shape, &mut properties);
        let custom = nodes.iter().rev().flat_map(|node| node.properties());
        properties.extend(custom.map(|(key, value)| (key.into(), value.into())));
        self.place(node, kind, Cell::of(shape.centre), properties)
    }

    /// Adds an object that `node` describes.
    pub(super) fn place(
        &mut self,
        node: &'n Node,
        kind: &str,
        at: Cell,
        properties: BTreeMap<String, String>,
    ) -> Result<(), InputError> {
        let mut object = MapObject::new(kind, at);
        for (key, value) in properties {
            let known =
                MapObject::KEYS.iter().find(|it| it.0 == kind && it.1.eq_ignore_ascii_case(&key));
            object.properties.insert(known.map_or(key, |it| it.1.into()), value);
        }
        if kind == MapObject::START && object.property("player").is_none() {
            let digits =
                object.property("name").unwrap_or("").replace(|c: char| !c.is_ascii_digit(), "");
            object
                .properties
                .extend(digits.parse::<u16>().map(|it| ("player".into(), it.to_string())));
        }
        object.check(self.map.bounds()).map_err(|cause| node.fault(cause))?;
        if self.map.objects.len() == Map::MAX_OBJECTS {
            return Err(node.fault(format!("a map may have at most {} objects", Map::MAX_OBJECTS)));
        }
        // Templates and tiles let a small file repeat large properties many times.
        self.spend(
            node,
            16 * object
                .properties
                .iter()
                .map(|(key, value)| key.len() + value.len() + 64)
                .sum::<usize>(),
        )?;
        self.map.objects.push(object);
        self.origins.push(node);
        Ok(())
    }

    fn paint_shape(&mut self, node: &Node, shape: &Shape, terrain: Tile) -> Result<(), InputError> {
        let area = shape.bounds().intersection(self.map.bounds());
        self.spend(
            node,
            (area.width as usize + shape.outline.len()).saturating_mul(area.height as usize),
        )?;
        for span in (area.y..area.bottom()).flat_map(|y| shape.spans(y)) {
            span.intersection(area).cells().for_each(|cell| self.map.set(cell, terrain));
        }
        if shape.size == Some(Offset::ZERO) {
            self.map.set(Cell::of(shape.centre), terrain);
        }
        Ok(())
    }
}

/// Keeps the lanes and zones that a custom game may want, in cells.
fn describe(shape: &Shape, properties: &mut BTreeMap<String, String>) {
    match shape.size {
        Some(size) if size == Offset::ZERO => {}
        Some(size) => {
            properties.extend(
                [("width", size.x), ("height", size.y)]
                    .map(|(key, side)| (key.into(), side.to_string())),
            );
        }
        None => {
            let points: Vec<_> =
                shape.outline.iter().map(|at| format!("{},{}", at.x, at.y)).collect();
            properties.insert("points".into(), points.join(" "));
        }
    }
}
