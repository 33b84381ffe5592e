//! Warnings about what the reader cannot honour, or takes otherwise than its author may expect.

use super::brushes::Colour;
use super::canvas::Canvas;
use super::labels::Labels;
use super::layers::Layer;
use super::node::Node;
use super::tileset::PlacedTile;
use super::words::terrain_resembled;
use crate::map::names::{kind_named, kind_resembled, kind_suggested, names_neutral};
use crate::map::warnings::{MAX_WARNINGS, quoted};
use crate::map::{Map, MapObject};

pub(super) struct MapWarnings {
    /// Each message once, with the first line that gave it.
    list: Vec<(Option<u32>, String)>,
}

impl MapWarnings {
    pub(super) fn new() -> MapWarnings {
        MapWarnings { list: Vec::new() }
    }

    /// `node` is in the map's own file.
    pub(super) fn add(&mut self, node: &Node, message: String) {
        if self.list.len() <= MAX_WARNINGS && self.list.iter().all(|(_, it)| *it != message) {
            self.list.push((Some(node.line()).filter(|_| node.tag != "map"), message));
        }
    }

    pub(super) fn into_lines(self) -> Vec<String> {
        let lines = self.list.into_iter().map(|(line, message)| match line {
            Some(line) => format!("line {line}: {message}"),
            None => message,
        });
        lines.collect()
    }

    /// A class that means nothing to us may have defaults that do, but those are not in the map.
    pub(super) fn check_class(&mut self, node: &Node, labels: &Labels) {
        let Some(class) = labels.class.as_deref().filter(|_| !labels.is_settled()) else { return };
        if kind_named(class).is_some() {
            return;
        }
        let kind = || kind_resembled(class).or_else(|| kind_suggested(class));
        let advice = match terrain_resembled(class).or_else(kind) {
            Some(meant) => format!("did you mean `{meant}`? If"),
            None => "if".into(),
        };
        let message = format!(
            "the class {} is unknown, and names no terrain; {advice} it has default properties, \
             which Tiled keeps in its project file, export the map with the preferences \
             \"Embed tilesets\" and \"Resolve object types and properties\"",
            quoted(class)
        );
        self.add(node, message);
    }

    pub(super) fn check_level(&mut self, node: &Node, labels: &Labels) {
        if let Some(level) = labels.bad_level().map(quoted) {
            let advice = format!("a level is a whole number from 0 to {}", Map::MAX_LEVEL);
            self.add(node, format!("the `level` of {level} is passed over; {advice}"));
        }
    }

    pub(super) fn check_properties(&mut self, node: &Node, labels: &Labels) {
        if let Some((name, meant)) = labels.near_miss().filter(|_| !labels.is_settled()) {
            let name = quoted(name);
            self.add(node, format!("the property {name} is passed over; did you mean `{meant}`?"));
        }
    }

    /// Checks a layer that names neither a terrain nor a kind.
    pub(super) fn check_layer_name(&mut self, layer: &Node) {
        let name = layer.get("name").unwrap_or("");
        // Objects that have a name or a class do not need that of their layer.
        let is_anonymous = |it: &Node| {
            ["name", "type", "class", "template"].iter().all(|key| it.get(key).is_none())
                && !(names_neutral(name) && it.property("unit").is_some())
        };
        let kind = kind_resembled(name).or_else(|| kind_suggested(name));
        let kind = kind.filter(|_| layer.all("object").any(is_anonymous));
        if let Some(meant) = terrain_resembled(name).or(kind) {
            let name = quoted(name);
            self.add(
                layer,
                format!("the layer name {name} means nothing; did you mean `{meant}`?"),
            );
        }
    }

    /// Checks a layer that has changed the map.
    pub(super) fn check_appearance(&mut self, layer: &Layer<'_>) {
        let name = quoted(layer.name);
        if layer.is_hidden && !layer.is_mask {
            self.add(layer.node, format!("the layer {name} is hidden, but still counts"));
        }
        if layer.has_parallax {
            let cause = format!("the parallax of the layer {name} is passed over");
            self.add(layer.node, format!("{cause}, so it lies where a factor of 1 puts it"));
        }
    }

    /// A tile layer that is named `Mines` may be only their pictures, so it makes no mines.
    pub(super) fn check_kind_layers(&mut self, layers: &[Layer<'_>], canvas: &Canvas<'_>) {
        for (kind, _) in MapObject::KEYS.into_iter().filter(|(kind, _)| !canvas.has_kind(kind)) {
            for layer in layers.iter().filter(|it| it.node.tag == "layer" && it.kind == Some(kind))
            {
                let cause = format!("the tile layer {} makes no {kind}", quoted(layer.name));
                self.add(layer.node, format!("{cause}; give its tiles the class `{kind}`"));
            }
        }
    }

    /// Checks a tile to which neither its own labels nor its brush give a terrain.
    pub(super) fn check_plain_tile(&mut self, node: &Node, tile: PlacedTile<'_>) {
        let tileset = &tile.tileset.name;
        if let Some(Colour::Unknown(name)) = &tile.info.colour
            && tile.info.height.is_silent()
        {
            let cause =
                format!("the brush colour {name} of the tileset {tileset} names no terrain");
            self.add(node, format!("{cause}; give it a `terrain` property"));
        }
        if tile.tileset.has_terrain {
            let cause = format!("tiles do not inherit the `terrain` of the tileset {tileset}");
            self.add(node, format!("{cause}; select them, and give it to them"));
        }
    }
}
