//! What tiles and objects mean, and what they inherit.

use super::*;

const RIVER: &str =
    r#"<objectgroup name="River"><object x="32" width="16" height="64"/></objectgroup>"#;
const WITH_RIVER: &str = "..W... ..W... ..W... ..W...";

fn properties(list: &[(&str, &str)]) -> String {
    let each =
        list.iter().map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    format!("<properties>{}</properties>", each.collect::<String>())
}

#[test]
fn a_route_or_a_waypoint_is_an_object_and_leaves_the_river() {
    for (layer, attributes, kind) in [
        ("Objects", r#"name="a" type="path""#, "path"),
        ("Objects", r#"class="Dirt Road""#, "Dirt Road"),
        ("Paths", r#"name="lane""#, "lane"),
        ("Paths", "", "Paths"),
        ("Objects", r#"type="forest lane""#, "forest lane"),
    ] {
        for shape in [r#"<polyline points="0,0 0,48 48,48"/>"#, "<point/>"] {
            let object = format!(r#"<object {attributes} x="40" y="8">{shape}</object>"#);
            let map =
                check(&small("", ">", &(RIVER.to_owned() + &*objects(layer, &object))), WITH_RIVER);
            assert_eq!((&*map.objects()[0].kind, map.objects()[0].at), (kind, Cell::new(2, 0)));
            assert_eq!(map.warnings(), [""; 0]);
        }
    }
}

#[test]
fn a_line_with_a_terrain_property_paints_it() {
    let ford = properties(&[("terrain", "ford")]);
    let line = format!(r#"<object x="24" y="24">{ford}<polyline points="0,0 32,0"/></object>"#);
    check(
        &small("", ">", &(RIVER.to_owned() + &*objects("", &line))),
        "..W... .SSS.. ..W... ..W...",
    );
}

#[test]
fn collision_settings_hold_for_objects_too_and_can_be_overridden() {
    let tileset = format!(r#"><tile id="0">{}</tile>"#, properties(&[("Collides", "true")]));
    let body = format!(
        r#"<object gid="100" y="16"/><object gid="100" x="16" y="16">{}</object>
        <object gid="4" x="32" y="16"/><object name="crate" x="48" width="32" height="16">{}</object>"#,
        properties(&[("collides", "false")]),
        properties(&[("walkable", "0")]),
    );
    let map = check(&small("", &tileset, &objects("", &body)), "@.@@@. ...... ...... ......");
    assert_eq!(map.objects()[0].kind, "crate");
}

#[test]
fn a_point_in_the_collision_editor_is_no_wall() {
    let tileset =
        r#"><tile id="0"><objectgroup><object x="4" y="4"><point/></object></objectgroup></tile>"#;
    check(
        &small("", tileset, &one_tile(r#"name="Swamp""#, 100, 0, 0)),
        "S..... ...... ...... ......",
    );
}

#[test]
fn an_instance_overrides_its_template_and_its_tile() {
    let place = |rest: &str| {
        small("", ">", &objects("", &format!(r#"<object template="parts/pond.tx" {rest}"#)))
    };
    check(&place("/>"), "WW.... ...... ...... ......");
    check(&place(r#"width="0" height="0" x="16" rotation="90"/>"#), "W..... W..... ...... ......");
    check(&place(r#"width="16" height="32" type="rock"/>"#), "@..... @..... ...... ......");
    let map = check(&place(r#"type="zone"/>"#), "...... ...... ...... ......");
    assert_eq!(map.objects()[0].number("depth"), Some(2));

    let richer = properties(&[("GOLD", "7")]);
    let body = format!(
        r#"<object template="parts/mine.tx" y="48">{richer}</object><object gid="2" type="buoy" x="80" y="16"/>"#
    );
    let map = check(&small("", ">", &objects("", &body)), "...... ...... ...... ......");
    assert_eq!((map.objects()[0].number("gold"), &*map.objects()[1].kind), (Some(7), "buoy"));
}

#[test]
fn a_marker_that_reaches_the_map_is_kept_and_one_beyond_it_is_passed_over() {
    let body = r#"<object name="todo" y="-15" width="99" height="20"><text>wider</text></object>
        <object name="lane" x="-30" y="24"><polyline points="0,0 90,0"/></object>
        <object name="exit" x="96" y="64"/><object name="spare" x="8" y="-2"/>"#;
    let map = read(&small("", ">", &(RIVER.to_owned() + &*objects("", body)))).unwrap();
    assert_eq!(
        map.objects().iter().map(|it| it.at).collect::<Vec<_>>(),
        [Cell::new(0, 1), Cell::new(5, 3)]
    );
    assert_eq!(map.warnings(), ["line 6: the `spare` outside the map is passed over"]);
}

#[test]
fn a_label_on_a_layer_of_starts_is_no_start() {
    let label = r#"<object x="8" y="8" width="80" height="50"><text>north</text></object>"#;
    assert_eq!(read(&small("", ">", &objects("Starts", label))).unwrap().objects(), []);
}

fn json(tileset: &str, objects: &str) -> String {
    format!(
        r#"{{ "orientation": "orthogonal", "width": 6, "height": 4, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{{ "firstgid": 1, {tileset} }}], "layers": [{{ "type": "objectgroup", "objects": [{objects}] }}] }}"#
    )
}

#[test]
fn properties_of_every_type_read_alike_from_xml_and_json() {
    let xml = r#"<object type="mine" x="40" y="40"><properties>
        <property name="gold" type="float" value="1e+06"/><property name="rate" type="float" value="2.5e-01"/>
        <property name="code" value="1e3"/><property name="open" type="bool" value="true"/>
        <property name="note">a&#10;b</property><property name="terrain" value=""/>
        <property name="size" type="int" propertytype="Size" value="2"/>
        <property name="guard" type="class"><properties><property name="count" type="int" value="3"/>
         <property name="posts" type="list"><item type="int" value="7"/>
          <item type="class"><properties><property name="x" value="e"/></properties></item></property>
        </properties></property><property name="unset" type="class"/></properties></object>"#;
    let text = r#"{ "type": "mine", "x": 40, "y": 4e1, "template": null, "properties": [
        { "name": "gold", "type": "float", "value": 1000000.0 }, { "name": "rate", "value": 0.25 },
        { "name": "code", "value": "1e3" }, { "name": "open", "value": true }, { "name": "note", "value": "a\nb" },
        { "name": "terrain", "value": "" }, { "name": "size", "value": 2 }, { "name": "unset", "value": {} },
        { "name": "guard", "type": "class", "value": { "count": 3,
          "posts": [{ "type": "int", "value": 7 }, { "type": "class", "value": { "x": "e" } }] } }] }"#;
    let expected = "code=1e3 gold=1000000 guard.count=3 guard.posts.0=7 guard.posts.1.x=e \
                    note=a\nb open=true rate=0.25 size=2 terrain=";
    for text in [small("", ">", &objects("", xml)), json(r#""name": "t""#, text)] {
        let map = read(&text).unwrap();
        let pairs = map.objects()[0].properties.iter().map(|(key, value)| format!("{key}={value}"));
        assert_eq!(pairs.collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn json_has_the_shapes_and_the_tile_settings_of_xml() {
    let shape = |rest| {
        json(
            r#""name": "t""#,
            &format!(r#"{{ "type": "rock", "width": 96, "height": 64, {rest} }}"#),
        )
    };
    check(&shape(r#""capsule": true"#), ".@@@@. @@@@@@ @@@@@@ .@@@@.");
    check(&shape(r#""text": { "text": "a" }"#), "...... ...... ...... ......");
    let tileset = r#""tileoffset": { "x": 16, "y": 16 }, "tiles": [{ "id": 0, "imagewidth": 48, "imageheight": 16,
        "objectgroup": { "objects": [{ "x": 16, "width": 32, "height": 16 }] } }]"#;
    check(&json(tileset, r#"{ "gid": 1, "y": 16 }"#), "...... ..@@.. ...... ......");
}

pub(super) const OLD_JSON: &str = r#"{ "version": 1, "orientation": "orthogonal", "width": 6, "height": 1,
"tilewidth": 16, "tileheight": 16, "properties": { "name": "Old" },
"tilesets": [{ "firstgid": 1, "terrains": [{ "name": "Grass" }, { "name": "Water" }],
  "tiles": { "0": { "terrain": [1, 1, -1, 0] }, "1": { "type": "tree" }, "2": { "probability": 2 } },
  "tileproperties": { "1": { "a": 1 }, "2": { "collides": true } },
  "wangsets": [{ "edgecolors": [{ "name": "Wall" }], "cornercolors": [{ "name": "Swamp" }],
    "wangtiles": [{ "tileid": 3, "wangid": [0, 1, 0, 1, 0, 1, 1, 1] }, { "tileid": 4, "wangid": [1, 0, 1, 0, 0, 0, 0, 1] }] }] }],
"layers": [{ "type": "tilelayer", "width": 6, "height": 1, "data": [1, 2, 3, 4, 5, 6] },
  { "type": "objectgroup", "objects": [{ "type": "camp", "x": 88, "y": 8, "properties": { "camp": "wolves" } }] }] }"#;

#[test]
fn json_from_before_tiled_1_2_keeps_its_tiles_and_properties() {
    let map = check(OLD_JSON, "WT@S@.");
    assert_eq!((map.name(), map.objects()[0].property("camp")), ("Old", Some("wolves")));
}

#[test]
fn brushes_of_every_age_give_terrain() {
    let wang = |colours: &str, id| {
        format!(
            r#"><wangsets><wangset name="Forest">{colours}<wangtile tileid="0" wangid="{id}"/></wangset></wangsets>"#
        )
    };
    let types = r#"><terraintypes><terrain name="Grass"/><terrain name="Water"/></terraintypes>"#;
    let old = r#"<wangedgecolor name="Wall"/><wangcornercolor name="Sand"/><wangcornercolor name="Sea"/>"#;
    let lava =
        format!(r#"<wangcolor name="Lava">{}</wangcolor>"#, properties(&[("solid", "true")]));
    for (tileset, expected) in [
        (format!(r#"{types}<tile id="0" terrain="1,,1,0"/>"#), 'W'),
        (format!(r#"{types}<tile id="0" terrain="0,0,1,0"/>"#), '.'),
        (wang(old, "0x20202010"), 'W'),
        (wang(old, "0x1010120"), '@'),
        (wang("<wangcolor/>", "0,1,0,1,0,1,0,1"), 'T'),
        (wang(&lava, "0,1,0,1,0,1,0,1"), '@'),
        (wang(r#"<wangcolor name="Cobbles"/><wangcolor name="Sea"/>"#, "0,1,0,1,0,1,0,2"), '.'),
    ] {
        let map = read(&small("", &tileset, &one_tile("", 100, 0, 0))).unwrap();
        assert_eq!(map.tile(0, 0).letter(), expected, "{tileset}");
    }
}
