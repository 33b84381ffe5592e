//! Levels, ramps and neutrals as map makers paint them, and maps that are printed and read back.

use tercio_nav::{Cell, Rect};

use super::{check, objects, one_tile, read, small};
use crate::map::{Map, MapObject, Tile};

const TILES: &str = r#"tilewidth="16" tileheight="16">
 <tile id="1"><properties><property name="Level" type="int" value="1"/></properties></tile>
 <tile id="2" class="HighGround"/>
 <tile id="3" class="ramp"/>
 <tile id="6" class="Goblin"><properties><property name="level" value="3"/></properties></tile>
 <tile id="7" class="Neutral"><properties><property name="unit" value="shop"/></properties></tile>
 <wangsets><wangset name="Brush" type="corner">
  <wangcolor name="Grass"/><wangcolor name="Plateau"/><wangcolor name="Ramp"/>
  <wangtile tileid="4" wangid="0,2,0,2,0,2,0,1"/><wangtile tileid="5" wangid="0,3,0,3,0,3,0,1"/>
 </wangset></wangsets>"#;
const EAST: &str = r#"x="48" y="0" width="48" height="64""#;
const RAISED: &str = "...L.. ...R.. ...L.. ...L..";
const FLAT: &str = "...... ...... ...... ......";

/// A tile layer that covers the eastern half.
fn east(attributes: &str, properties: &str, gid: u32) -> String {
    let data = vec![format!("0,0,0,{gid},{gid},{gid}"); 4].join(",");
    format!(
        r#"<layer {attributes} width="6" height="4">{properties}<data encoding="csv">{data}</data></layer>"#
    )
}

fn property(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

fn ramp() -> String {
    one_tile(r#"name="Ramps""#, 100, 3, 1)
}

#[track_caller]
fn warned(body: &str, rows: &str) -> String {
    check(&small("", TILES, body), rows).warnings().join("\n")
}

#[test]
fn layers_tiles_brushes_and_shapes_raise_the_ground() {
    let level = property("level", "1");
    for high in [
        east(r#"name="High Ground""#, "", 100),
        east(r#"name="plateaus""#, "", 100),
        east(r#"name="a" class="high_ground""#, "", 100),
        east(r#"name="a""#, &level, 100),
        format!(r#"<group name="g">{level}{}</group>"#, east(r#"name="a""#, "", 100)),
        east(r#"name="a""#, "", 101),
        east(r#"name="a""#, "", 102),
        east(r#"name="a""#, "", 104),
        objects("a", &format!(r#"<object class="Plateau" {EAST}/>"#)),
        objects("a", &format!("<object {EAST}>{level}</object>")),
        objects("High ground", &format!("<object {EAST}/>")),
    ] {
        for body in [format!("{high}{}", ramp()), format!("{}{high}", ramp())] {
            let map = check(&small("", TILES, &body), RAISED);
            assert_eq!([map.level(2, 0), map.level(3, 0), map.level(5, 3)], [0, 1, 1], "{body}");
            assert_eq!(map.warnings(), [""; 0], "{body}");
        }
    }
}

#[test]
fn tiles_brushes_and_shapes_make_ramps() {
    let cell = r#"x="48" y="16" width="16" height="16""#;
    for ramp in [
        one_tile(r#"name="a""#, 103, 3, 1),
        one_tile(r#"name="a""#, 105, 3, 1),
        objects("a", &format!(r#"<object class="Ramp" {cell}/>"#)),
        objects("a", &format!("<object {cell}>{}</object>", property("terrain", "ramp"))),
        objects("Ramps", &format!("<object {cell}/>")),
    ] {
        assert_eq!(warned(&(east(r#"name="a""#, "", 101) + &*ramp), RAISED), "");
    }
}

#[test]
fn trees_keep_the_level_under_them_and_a_rim_of_cliffs_becomes_a_ledge() {
    let on_top = one_tile(r#"name="Trees""#, 100, 5, 0) + &*one_tile(r#"name="Cliffs""#, 100, 3, 3);
    let body = east(r#"name="a""#, &property("level", "2"), 100) + &*on_top + &*ramp();
    assert_eq!(check(&small("", TILES, &body), "...L.T ...R.. ...L.. ...L..").level(5, 0), 2);
}

#[test]
fn a_map_that_uses_the_words_for_other_things_stays_flat() {
    let level = property("level", "3");
    for other in [
        east(r#"name="Hills""#, "", 100),
        east(r#"name="Level 1""#, "", 100),
        east(r#"name="a""#, "", 106),
        objects("a", &format!(r#"<object class="zone" {EAST}>{level}</object>"#)),
        objects("a", &format!(r#"<object name="Camp" {EAST}>{level}</object>"#)),
        east(r#"name="a""#, &property("level", "hard"), 100),
        property("levels", "false") + &*east(r#"name="High ground""#, "", 100),
        level,
    ] {
        assert!(check(&small("", TILES, &(other + &*ramp())), FLAT).is_flat());
    }
}

#[test]
fn levels_without_a_ramp_count_only_if_the_map_says_so() {
    let high = east(r#"name="High ground""#, "", 100);
    assert!(warned(&high, FLAT).contains("the levels are passed over, because no ramp joins"));
    assert_eq!(warned(&(property("levels", "true") + &*high), "...L.. ...L.. ...L.. ...L.."), "");
}

#[test]
fn slips_with_heights_are_pointed_out() {
    let high = east(r#"name="High ground""#, "", 100) + &*ramp();
    let stray = high.clone() + &*one_tile(r#"name="Ramp""#, 100, 0, 3);
    assert_eq!(
        warned(&stray, "...L.. ...R.. ...L.. R..L.."),
        "the ramp at (0, 3) does not join two levels"
    );
    let too_high = high + &*east(r#"name="a""#, &property("level", "16"), 100);
    assert!(warned(&too_high, RAISED).contains("the `level` of `16` is passed over"));
    let hills = east(r#"name="Hills""#, "", 100) + &*ramp();
    assert!(warned(&hills, FLAT).contains("the layer `Hills` raises nothing"));
    let named = objects("a", &format!(r#"<object name="Plateau" {EAST}/>"#));
    assert!(warned(&named, FLAT).contains("the object `Plateau` changes no height"));
}

#[test]
fn a_neutral_needs_a_unit() {
    let unit = property("Unit", "shop");
    let expected =
        MapObject::new(MapObject::NEUTRAL, Cell::new(1, 1)).with_property("unit", "shop");
    let rock = one_tile(r#"name="Rock""#, 100, 5, 3);
    let with = |body: &str| read(&small("", TILES, &format!("{rock}{body}"))).unwrap();
    for body in [
        objects("a", &format!(r#"<object class="Neutral" x="20" y="20">{unit}</object>"#)),
        objects("Neutral buildings", &format!(r#"<object x="20" y="20">{unit}</object>"#)),
        one_tile(r#"name="a""#, 107, 1, 1),
    ] {
        assert_eq!(
            (with(&body).objects(), with(&body).warnings()),
            (&[expected.clone()][..], vec![])
        );
    }
    let marker = with(&objects("Neutrals", r#"<object name="Well" x="20" y="20"/>"#));
    assert_eq!(marker.objects()[0].kind, "Well");
    for (class, properties, warning) in [
        ("neutral", String::new(), "give it a `unit`"),
        ("nuetral", unit, "did you mean `neutral`?"),
        ("mine", property("unti", "well"), "did you mean `unit`?"),
    ] {
        let body = objects(
            "a",
            &format!(r#"<object class="{class}" x="20" y="20">{properties}</object>"#),
        );
        assert!(with(&body).warnings().concat().contains(warning), "{class}");
    }
}

#[track_caller]
fn reprinted(map: &Map) -> String {
    let text = map.to_tiled();
    assert_eq!(Map::parse("other.tmx", text.as_bytes()).as_ref(), Ok(map));
    text
}

#[test]
fn a_printed_map_reads_back_equal() {
    let rows = Map::from_rows(&[".SWT@RL", "......."]);
    let steps =
        (0..16).fold(Map::open(16, 3), |map, x| map.with_level(Rect::new(x, 0, 1, 2), x as u8));
    let prepared =
        Map::open(120, 90).with_tiles(Rect::new(60, 0, 2, 40), Tile::Water).prepared(2, 1).unwrap();
    let shop = MapObject::new("neutral", Cell::new(3, 1)).with_property("unit", "<a & 'b'>\n\"é\"");
    for map in [Map::generate(2, 1), Map::generate(3, 2), rows, steps.with_object(shop), prepared] {
        let text = reprinted(&map);
        assert!(!text.contains("verbatim"), "{map:?}");
        assert_eq!(Map::parse("a", text.as_bytes()).unwrap().warnings(), map.warnings());
    }
}

#[test]
fn a_printed_map_keeps_what_the_reader_would_interpret() {
    let object = |kind| MapObject::new(kind, Cell::new(4, 4));
    for odd in [
        object("water"),
        object("Gold Mine"),
        object(""),
        object("start").with_property("name", "Start 2"),
        object("flag").with_property("collides", true).with_property("terrain", "lava"),
        object("flag").with_property("", " a\r\n\0\u{1}").with_property("b", ""),
        MapObject::new("start", Cell::new(0, 0)),
    ] {
        reprinted(&Map::open(9, 9).with_object(odd));
    }
    for name in ["", " spaced "] {
        reprinted(&Map::open(1, 1).with_name(name));
    }
}
