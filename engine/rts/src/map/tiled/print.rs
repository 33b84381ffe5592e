//! Prints a map as a Tiled file that needs no other.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use quick_xml::escape::escape;

use super::verbatim;
use crate::map::{Map, MapObject, Tile};

/// Pixels along a side of a cell.
const SIDE: i32 = 8;
/// The first tiles of the tileset. One for each level above 0 follows.
const TERRAINS: [(Tile, &str, [u8; 3]); 7] = [
    (Tile::Ground, "ground", [120, 150, 85]),
    (Tile::Shallows, "shallows", [112, 168, 176]),
    (Tile::Water, "water", [44, 96, 146]),
    (Tile::Tree, "tree", [26, 70, 46]),
    (Tile::Cliff, "cliff", [70, 70, 76]),
    (Tile::Ramp, "ramp", [200, 160, 90]),
    (Tile::Ledge, "ledge", [120, 84, 56]),
];

impl Map {
    /// The whole map as the text of a `.tmx` file, which Tiled opens and [`Map::parse`] reads back
    /// to an equal map.
    ///
    /// ```
    /// use tercio_rts::Map;
    ///
    /// let map = Map::generate(2, 7);
    /// assert_eq!(Map::parse("copy.tmx", map.to_tiled().as_bytes())?, map);
    /// # Ok::<(), tercio_rts::InputError>(())
    /// ```
    pub fn to_tiled(&self) -> String {
        let plain = print(self, str::to_owned, false);
        let is_xml = !plain.contains(|letter: char| letter.is_control() && letter != '\n');
        if is_xml && Map::parse("copy.tmx", plain.as_bytes()).is_ok_and(|copy| copy == *self) {
            return plain;
        }
        print(self, verbatim::quote, true)
    }
}

fn print(map: &Map, spell: fn(&str) -> String, is_verbatim: bool) -> String {
    let Map { width, height, .. } = map;
    let mut settings =
        property(if is_verbatim { verbatim::NAME } else { "name" }, &spell(&map.name));
    if !map.is_flat() || map.tiles.contains(&Tile::Ramp) {
        settings += &flag("levels");
    }
    let gid = |tile: &Tile| TERRAINS.iter().take_while(|it| it.0 != *tile).count() + 1;
    let terrain = layer(map, r#"id="1" name="Terrain""#, map.tiles.iter().map(gid));
    let levels = map.bounds().cells().map(|cell| match map.level(cell.x, cell.y) {
        0 => 0,
        level => TERRAINS.len() + usize::from(level),
    });
    let levels = layer(map, r#"id="2" name="Heights" opacity="0.4""#, levels);
    let mark = if is_verbatim {
        format!("  <properties>{}</properties>\n", flag(verbatim::LAYER))
    } else {
        String::new()
    };
    let objects: String =
        map.objects.iter().zip(1..).map(|(it, id)| object(it, id, spell)).collect();
    let (tileset, next_id) = (tileset(), map.objects.len() + 1);
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" renderorder="right-down" width="{width}" height="{height}" tilewidth="{SIDE}" tileheight="{SIDE}" infinite="0" nextlayerid="4" nextobjectid="{next_id}">
 <properties>{settings}</properties>
{tileset}{terrain}{levels} <objectgroup id="3" name="Objects">
{mark}{objects} </objectgroup>
</map>
"#
    )
}

fn property(name: &str, value: &str) -> String {
    // XML reads a line break in an attribute as a space.
    let [name, value] = [name, value].map(|text| escape(text).replace('\n', "&#10;"));
    format!(r#"<property name="{name}" value="{value}"/>"#)
}

fn flag(name: &str) -> String {
    format!(r#"<property name="{name}" type="bool" value="true"/>"#)
}

/// Each tile holds its own picture, which is one colour.
fn tileset() -> String {
    let terrains = TERRAINS.iter().map(|&(_, name, colour)| (property("terrain", name), colour));
    let levels = (1..=Map::MAX_LEVEL).map(|level| {
        (property("level", &level.to_string()), [255, 255 - 17 * (level - 1), level % 2 * 220])
    });
    let tiles = terrains.chain(levels).enumerate().map(|(id, (property, colour))| {
        let header = format!("P6 {SIDE} {SIDE} 255\n").into_bytes();
        let image = STANDARD.encode([header, colour.repeat((SIDE * SIDE) as usize)].concat());
        format!(
            r#"  <tile id="{id}"><properties>{property}</properties><image format="ppm" width="{SIDE}" height="{SIDE}"><data encoding="base64">{image}</data></image></tile>
"#
        )
    });
    let (count, tiles) = (TERRAINS.len() + usize::from(Map::MAX_LEVEL), tiles.collect::<String>());
    format!(
        r#" <tileset firstgid="1" name="Tercio" tilewidth="{SIDE}" tileheight="{SIDE}" tilecount="{count}" columns="0">
{tiles} </tileset>
"#
    )
}

fn layer(map: &Map, attributes: &str, gids: impl Iterator<Item = usize>) -> String {
    let bytes: Vec<u8> = gids.flat_map(|gid| (gid as u32).to_le_bytes()).collect();
    let mut packed = Vec::new();
    flate2::bufread::ZlibEncoder::new(&bytes[..], flate2::Compression::default())
        .read_to_end(&mut packed)
        .expect("memory can be read");
    let (width, height, data) = (map.width, map.height, STANDARD.encode(packed));
    format!(
        r#" <layer {attributes} width="{width}" height="{height}"><data encoding="base64" compression="zlib">{data}</data></layer>
"#
    )
}

fn object(object: &MapObject, id: usize, spell: fn(&str) -> String) -> String {
    let [x, y] = [object.at.x, object.at.y]
        .map(|cell| i64::from(cell) * i64::from(SIDE) + i64::from(SIDE / 2));
    let kind = escape(spell(&object.kind)).replace('\n', "&#10;");
    let properties =
        object.properties.iter().map(|(key, value)| property(&spell(key), &spell(value)));
    let properties: String = properties.collect();
    format!(
        r#"  <object id="{id}" type="{kind}" x="{x}" y="{y}"><properties>{properties}</properties><point/></object>
"#
    )
}
