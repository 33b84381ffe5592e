//! Maps as Tiled saves them.

mod features;
mod heights;
mod placement;
mod warnings;

use std::io::{self, Write};

use base64::Engine;
use tercio_core::Dice;
use tercio_nav::Cell;

use crate::map::{Map, MapObject};

const TILESET: &str = r#"<tileset name="land" tilewidth="16" tileheight="16">
 <tile id="1" type="Water"/>
 <tile id="2"><properties><property name="Terrain" value="trees"/></properties></tile>
 <tile id="3"><objectgroup><object x="0" y="0" width="16" height="16"/></objectgroup></tile>
 <tile id="6" class="GoldMine"><properties><property name="gold" type="int" value="900"/></properties></tile>
 <wangsets><wangset name="Brush" type="corner">
  <wangcolor name="Grass"/><wangcolor name="Shallow Water"/>
  <wangtile tileid="4" wangid="0,2,0,2,0,2,0,1"/><wangtile tileid="5" wangid="0,1,0,1,0,1,0,2"/>
 </wangset></wangsets>
</tileset>"#;
const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="../land.tsx"/>
<object gid="7" width="48" height="48"/></template>"#;
const POND: &str = r#"<template><object type="water" width="32" height="16">
<properties><property name="depth" value="2"/></properties></object></template>"#;

fn read(text: &str) -> Result<Map, String> {
    let load = |path: &str| match path {
        "land.tsx" | "parts/../land.tsx" => Ok(TILESET.into()),
        "parts/mine.tx" => Ok(TEMPLATE.into()),
        "parts/pond.tx" => Ok(POND.into()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    Map::parse_with("a.tmx", text.as_bytes(), load).map_err(|error| error.to_string())
}

fn tmx(width: i32, height: i32, body: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map orientation=\"orthogonal\" width=\"{width}\" height=\"{height}\" \
         tilewidth=\"16\" tileheight=\"16\">\n<tileset firstgid=\"1\" source=\"land.tsx\"/>\n{body}\n</map>"
    )
}

fn layer(name: &str, format: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="3" height="2"><data {format}>{data}</data></layer>"#)
}

fn rows(map: &Map) -> Vec<String> {
    (0..map.height).map(|y| (0..map.width).map(|x| map.tile(x, y).letter()).collect()).collect()
}

/// A map of 6 x 4 cells with these settings, and with `tileset` from tile 100 on.
fn small(settings: &str, tileset: &str, body: &str) -> String {
    let body = format!(r#"<tileset firstgid="100" name="t" {tileset}</tileset>{body}"#);
    let usual = r#"orientation="orthogonal" width="6" height="4" tilewidth="16" tileheight="16""#;
    let text = tmx(6, 4, &body);
    if settings.is_empty() {
        text
    } else {
        text.replace(usual, &format!(r#"width="6" height="4" {settings}"#))
    }
}

/// A layer of a [`small`] map with one tile.
fn one_tile(attributes: &str, gid: u32, x: usize, y: usize) -> String {
    let mut gids = vec!["0".to_owned(); 24];
    gids[y * 6 + x] = gid.to_string();
    let data = gids.join(",");
    format!(
        r#"<layer {attributes} width="6" height="4"><data encoding="csv">{data}</data></layer>"#
    )
}

fn objects(layer: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{layer}">{objects}</objectgroup>"#)
}

/// `expected` is the rows, with spaces between them.
#[track_caller]
fn check(text: &str, expected: &str) -> Map {
    let map = read(text).unwrap();
    assert_eq!(rows(&map).join(" "), expected);
    map
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    let (mut out, level) = (Vec::new(), flate2::Compression::fast());
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut out, level).write_all(bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut out, level).write_all(bytes).unwrap(),
        "zstd" => {
            ruzstd::encoding::compress(bytes, &mut out, ruzstd::encoding::CompressionLevel::Fastest)
        }
        _ => out.extend(bytes),
    }
    let data = base64::engine::general_purpose::STANDARD.encode(out);
    layer(
        "Tile Layer 1",
        &format!(r#"encoding="base64" compression="{compression}""#),
        &format!("\n  {data}\n"),
    )
}

#[test]
fn every_layer_format_gives_the_terrain_of_the_tileset() {
    let gids = [1u32, 2, 3 | 1 << 31, 4, 5, 6];
    let mut layers = ["", "zlib", "gzip", "zstd"]
        .map(|it| packed(it, &gids.map(u32::to_le_bytes).concat()))
        .to_vec();
    layers.push(layer("Ground", r#"encoding="csv""#, "\n1,2,2147483651,\n4,5,6\n"));
    layers.push(layer("", "", &gids.map(|gid| format!(r#"<tile gid="{gid}"/>"#)).concat()));
    for layer in layers {
        assert_eq!(rows(&read(&tmx(3, 2, &layer)).unwrap()), [".WT", "@S."]);
    }
}

#[test]
fn plain_tiles_take_the_name_of_their_layer_and_upper_layers_win() {
    let csv = |name, data| layer(name, r#"encoding="csv""#, data);
    let forest = format!(r#"<group name="Forest">{}</group>"#, csv("pines", "0,0,0,1,0,0"));
    let body = [
        csv("Deep water", "1,1,1,0,0,0"),
        forest,
        csv("Bridges", "0,1,0,0,0,0"),
        csv("Decor", "1,1,1,1,1,1"),
    ];
    assert_eq!(rows(&read(&tmx(3, 2, &body.concat())).unwrap()), ["W.W", "T.."]);
}

#[test]
fn shapes_paint_terrain() {
    let body = r#"<objectgroup name="Collisions">
        <object x="0" y="0" width="32" height="16"/>
        <object x="96" y="0" width="32" height="16" rotation="90"/>
        <object type="lake" x="0" y="16"><polygon points="0,0 60,48 0,48"/></object>
        <object type="tree" x="70" y="60"><point/></object></objectgroup>"#;
    assert_eq!(rows(&read(&tmx(6, 4, body)).unwrap()), ["@@...@", "W....@", "WW....", "WWW.T."]);
}

const OBJECTS: &str = r#"<objectgroup name="Things" offsetx="16">
<object name="Start 2" x="400" y="400" width="64" height="64"/>
<object name="Player 1" class="start" x="70.5" y="90"><point/></object>
<object template="parts/mine.tx" x="160" y="208"/>
<object type="Creep Camp" x="300" y="40"><properties><property name="Camp" value="wolves"/></properties></object>
<object name="top &amp; left" type="lane" x="8" y="8"><polyline points="0,0 32,16"/></object>
<object x="1" y="1"/></objectgroup>"#;

#[test]
fn objects_become_starts_mines_camps_and_custom_kinds() {
    let map = read(&tmx(40, 40, OBJECTS)).unwrap();
    assert_eq!(map.starts(), [Cell::new(5, 5), Cell::new(28, 27)]);
    let [_, _, mine, camp, lane] = map.objects() else { panic!("{:?}", map.objects()) };
    assert_eq!((&*mine.kind, mine.at, mine.number("gold")), ("mine", Cell::new(12, 11), Some(900)));
    assert_eq!(camp, &MapObject::new("camp", Cell::new(19, 2)).with_property("camp", "wolves"));
    let expected = MapObject::new("lane", Cell::new(1, 0)).with_property("name", "top & left");
    assert_eq!(lane, &expected.with_property("points", "1.5,0.5 3.5,1.5"));
}

const JSON: &str = r#"{ "type": "map", "orientation": "orthogonal", "width": 3, "height": 2,
"tilewidth": 16, "tileheight": 16, "infinite": false,
"properties": [{ "name": "name", "type": "string", "value": "Two \"Lakes\"" }],
"tilesets": [{ "firstgid": 1, "source": "land.tsx" },
  { "firstgid": 20, "tiles": [{ "id": 0, "properties": [{ "name": "collides", "value": true }] }] }],
"layers": [{ "type": "tilelayer", "name": "a", "width": 3, "height": 2, "data": [1, 2, 3,
  20, 5, 0] },
{ "type": "objectgroup", "name": "b", "objects": [
  { "type": "lane", "name": "", "x": 8, "y": 8, "polyline": [{ "x": 0, "y": 0 }, { "x": 16, "y": 0 }] }] }] }"#;

#[test]
fn json_reads_like_xml_and_keeps_its_lines() {
    let map = read(JSON).unwrap();
    assert_eq!((map.name(), rows(&map)), ("Two \"Lakes\"", vec![".WT".into(), "@S.".into()]));
    assert_eq!(map.objects()[0].property("points"), Some("0.5,0.5 1.5,0.5"));
    let outside = JSON.replace(r#""x": 8"#, r#""x": 80"#).replace("lane", "camp");
    assert_eq!(
        read(&outside).unwrap_err(),
        "a.tmx:9: the `camp` at (5, 0) lies outside the 3 x 2 map"
    );
}

#[test]
fn an_infinite_map_is_as_large_as_its_chunks() {
    let chunks = r#"<chunk x="-2" y="-1" width="2" height="1">1,2</chunk><chunk x="0" y="0" width="2" height="1">1,0</chunk>"#;
    let flag = r#"<objectgroup><object name="flag" x="0" y="0"/></objectgroup>"#;
    let text = tmx(9, 9, &(layer("a", r#"encoding="csv""#, chunks) + flag))
        .replace("<map ", r#"<map infinite="1" "#);
    let map = read(&text).unwrap();
    assert_eq!(
        (rows(&map), map.objects()[0].at),
        (vec![".W@@".into(), "@@.@".into()], Cell::new(2, 1))
    );
    assert!(
        read(&text.replace(r#"x="-2""#, r#"x="-9000""#))
            .unwrap_err()
            .contains("1 to 4096 cells a side")
    );
}

#[test]
fn faults_name_their_line_and_cause() {
    let csv = |data| tmx(3, 2, &layer("a", r#"encoding="csv""#, data));
    let misspelt =
        r#"<layer><properties><property name="terrain" value="watr"/></properties></layer>"#;
    for (text, expected) in [
        (tmx(100_000, 2, ""), "a.tmx:2: a map has 1 to 4096 cells a side, not 100000 x 2"),
        (csv("1,1"), "a.tmx:4: the layer has 2 tiles, but 6 cells"),
        (csv("1,x"), "a.tmx:4: `x` in the layer's data is not a tile's number"),
        (
            tmx(3, 2, &packed("zlib", &[0; 1 << 20])),
            "a.tmx:4: the layer has more tiles than its 6 cells",
        ),
        (tmx(3, 2, misspelt), "a.tmx:4: `watr` is no terrain; did you mean `water`?"),
        (
            tmx(3, 2, "").replace("land.tsx", "lost.tsx"),
            "a.tmx:3: cannot read the tileset `lost.tsx`",
        ),
        (
            tmx(3, 2, "").replace("orthogonal", "hexagonal"),
            "a.tmx:2: a hexagonal map has no square cells",
        ),
        (tmx(3, 2, "<layer>"), "a.tmx:5: this is not valid XML"),
        (tmx(3, 2, &"<group>".repeat(99_999)), "a.tmx:4: a file may have"),
        (tmx(29, 29, OBJECTS), "a.tmx:5: the start at (28, 27) needs 4 x 4 walkable cells"),
        (TILESET.into(), "a.tmx:1: this is not a Tiled map"),
    ] {
        let message = read(&text).unwrap_err();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn damage_gives_an_error_or_a_sound_map() {
    let mut dice = Dice::new(1, 0);
    let scraps = ["", "-", "99999999999", "32767", "0", "1e9", "\"", "<", "}", "é"];
    let xml = tmx(40, 40, &(packed("zstd", &[0; 24]) + OBJECTS));
    for text in [xml, JSON.into(), placement::busy_map(), features::OLD_JSON.into()] {
        for _ in 0..3000 {
            let (at, mut text) = (dice.below(text.len() as u32) as usize, text.clone());
            text.replace_range(at..=at, scraps[dice.below(scraps.len() as u32) as usize]);
            assert!(read(&text).ok().is_none_or(|map| map.check().is_ok()));
        }
    }
}
