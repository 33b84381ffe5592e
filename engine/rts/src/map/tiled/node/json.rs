//! Reads Tiled's JSON into the shape of its XML.
//!
//! Values stay unparsed slices of the file until they are needed, so tile data is never a tree.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Node, Reader};
use crate::input::InputError;

type Fields<'a> = BTreeMap<String, &'a RawValue>;

fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> Option<T> {
    serde_json::from_str(raw.get()).ok()
}

/// The contents of a string, or else the value as it is written.
fn text_of(raw: &RawValue) -> Cow<'_, str> {
    parse(raw).unwrap_or(raw.get().into())
}

impl<'a> Reader<'a> {
    fn node_at(&mut self, raw: &RawValue, tag: &str, depth: usize) -> Result<Node, InputError> {
        self.node(tag, raw.get().as_ptr().addr() - self.text.as_ptr().addr(), depth)
    }

    pub(super) fn json(
        &mut self,
        raw: &'a RawValue,
        tag: &str,
        depth: usize,
    ) -> Result<Node, InputError> {
        let mut node = self.node_at(raw, tag, depth)?;
        let fields: Fields = parse(raw).ok_or_else(|| node.fault("expected a JSON object here"))?;
        for (key, value) in fields.into_iter().filter(|(_, value)| value.get() != "null") {
            let is_object = value.get().starts_with('{');
            match (key.as_str(), xml_tag(&key)) {
                ("data", _) => node.text = text_of(value).trim_matches(['[', ']']).into(),
                ("properties", _) => self.json_properties(&mut node, value, depth)?,
                ("ellipse" | "capsule" | "point", _) if value.get() == "true" => {
                    node.children.push(self.node(&key, self.seen, depth)?)
                }
                ("polygon" | "polyline", _) => {
                    node.children.push(self.json_points(&key, value, depth)?)
                }
                ("tiles" | "tileproperties", _) if is_object => {
                    self.json_tiles_by_id(&mut node, &key, value, depth + 1)?
                }
                ("text" | "tileoffset" | "grid", _) if is_object => {
                    node.children.push(self.json(value, &key, depth + 1)?)
                }
                (_, Some(tag)) if is_object => {
                    node.children.push(self.json(value, tag, depth + 1)?)
                }
                (_, Some(tag)) => {
                    let items: Vec<_> = parse(value)
                        .ok_or_else(|| node.fault(format!("`{key}` must be a list")))?;
                    for item in items {
                        node.children.push(self.json(item, tag, depth + 1)?);
                    }
                }
                _ => node.attributes.push((key, text_of(value).into())),
            }
        }
        if tag.is_empty() {
            node.tag = node.get("type").unwrap_or("").replace("tilelayer", "layer");
        }
        Ok(node)
    }

    /// Before Tiled 1.2, a tileset had two tables by tile: one of properties, and one of all else.
    fn json_tiles_by_id(
        &mut self,
        tileset: &mut Node,
        key: &str,
        table: &'a RawValue,
        depth: usize,
    ) -> Result<(), InputError> {
        let mut tiles: Vec<_> = parse::<Fields>(table).unwrap_or_default().into_iter().collect();
        // Lines are counted from node to node, so these must come in the order of the file.
        tiles.sort_by_key(|(_, value)| value.get().as_ptr().addr());
        for (id, value) in tiles {
            let mut tile;
            if key == "tiles" {
                tile = self.json(value, "tile", depth)?;
            } else {
                tile = self.node_at(value, "tile", depth)?;
                self.json_properties(&mut tile, value, depth)?;
            }
            tile.attributes.push(("id".into(), id));
            tileset.children.push(tile);
        }
        Ok(())
    }

    /// Since Tiled 1.2 they are a list of names and values, and before that a table.
    fn json_properties(
        &mut self,
        node: &mut Node,
        raw: &'a RawValue,
        depth: usize,
    ) -> Result<(), InputError> {
        if raw.get().starts_with('{') {
            return self.json_value(node, String::new(), raw, depth);
        }
        let list: Vec<Fields> = parse(raw)
            .ok_or_else(|| node.fault("`properties` must be a list of names and values"))?;
        for fields in list {
            if let Some((name, value)) = fields.get("name").zip(fields.get("value")) {
                self.json_value(node, text_of(name).trim().into(), value, depth)?;
            }
        }
        Ok(())
    }

    fn json_value(
        &mut self,
        node: &mut Node,
        name: String,
        raw: &'a RawValue,
        depth: usize,
    ) -> Result<(), InputError> {
        // A value counts toward the limits as its element in XML does.
        self.node("", self.seen, depth)?;
        let members: Vec<_> = match raw.get().as_bytes()[0] {
            b'{' => parse::<Fields>(raw).unwrap_or_default().into_iter().collect(),
            b'[' => {
                // An item of a list is wrapped with its type.
                let value = |item| parse::<Fields>(item).and_then(|mut it| it.remove("value"));
                let items =
                    parse::<Vec<&RawValue>>(raw).unwrap_or_default().into_iter().enumerate();
                items.map(|(index, it)| (index.to_string(), value(it).unwrap_or(it))).collect()
            }
            first => {
                node.add_property(name, &text_of(raw), first != b'"');
                return Ok(());
            }
        };
        for (member, value) in members {
            self.json_value(node, node.member_name(&name, &member)?, value, depth + 1)?;
        }
        Ok(())
    }

    fn json_points(
        &mut self,
        tag: &str,
        list: &'a RawValue,
        depth: usize,
    ) -> Result<Node, InputError> {
        #[derive(Deserialize)]
        struct Point<'a> {
            #[serde(borrow)]
            x: &'a RawValue,
            y: &'a RawValue,
        }
        let mut node = self.node(tag, self.seen, depth)?;
        let points: Vec<Point<'_>> = parse(list)
            .ok_or_else(|| node.fault(format!("a {tag} is a list of points with `x` and `y`")))?;
        let points = points.iter().map(|Point { x, y }| format!("{x},{y} ")).collect();
        node.attributes.push(("points".into(), points));
        Ok(node)
    }
}

/// The XML tag of what a JSON field holds. An empty one is taken from the item's `type`.
fn xml_tag(key: &str) -> Option<&'static str> {
    Some(match key {
        "layers" => "",
        "tilesets" | "tileset" => "tileset",
        "tiles" => "tile",
        "chunks" => "chunk",
        "objects" | "object" => "object",
        "objectgroup" => "objectgroup",
        "terrains" => "terrain",
        "wangsets" => "wangset",
        "colors" => "wangcolor",
        "edgecolors" => "wangedgecolor",
        "cornercolors" => "wangcornercolor",
        "wangtiles" => "wangtile",
        _ => return None,
    })
}
