//! What is said about all that is not honoured.

use tercio_core::{decode, encode};

use super::*;

/// The warnings of a map that has a wall, and `body` on line 4.
fn warnings(tileset: &str, body: &str) -> Vec<String> {
    read(&small("", tileset, &(body.to_owned() + &*one_tile("", 4, 5, 3)))).unwrap().warnings()
}

#[track_caller]
fn check_one(tileset: &str, body: &str, expected: &str) {
    let found = warnings(tileset, body);
    assert!(matches!(&found[..], [only] if only.contains(expected)), "{found:?}");
}

fn named(name: &str) -> String {
    objects("", &format!(r#"<object name="{name}" x="40" y="40"/>"#))
}

#[test]
fn near_misses_of_every_kind_are_named() {
    for (meant, names) in [
        (
            "start",
            "Spawn 1,Strat 1,Strat 12,player_spawn,SpawnPoint,Start A,Plyer 2,P1,Base 2,Red Start",
        ),
        ("mine", "Mnie 3,Gold,Gold Mnie,goldmien,North Mine,Player 1 mine"),
        ("camp", "Cmap 2,Creeps,Wolf Camp,creep camp (hard)"),
    ] {
        for name in names.split(',') {
            check_one(
                ">",
                &named(name),
                &format!("the `{name}` at (2, 2); did you mean `{meant}`?"),
            );
        }
    }
    for name in ["Pine 3", "lamp", "tower", "lane 2", "shrine", "hill", "Finish line", "A"] {
        assert_eq!(warnings(">", &named(name)), [""; 0]);
    }
}

#[test]
fn a_kind_that_is_lost_to_a_class_a_layer_or_a_terrain_is_named() {
    let object =
        |layer, attributes| objects(layer, &format!(r#"<object {attributes} x="8" y="8"/>"#));
    check_one(">", &object("", r#"name="Start 1" type="marker""#), "did you mean `start`?");
    check_one(">", &object("", r#"type="Forest Camp""#), "`Forest Camp` is read as terrain");
    check_one(">", &object("Things", ""), "objects on the layer `Things` are passed over");
    check_one(">", &one_tile(r#"name="Mines""#, 1, 0, 0), "the tile layer `Mines` makes no mine");
    assert!(warnings(">", &object("Spawns", ""))[0].ends_with("did you mean `start`?"));
}

#[test]
fn a_spawn_beside_real_starts_is_a_marker_unless_it_is_numbered() {
    assert_eq!(warnings(">", &(named("Start 1") + &*named("spawn"))), [""; 0]);
    check_one(">", &(named("Start 1") + &*named("Spawn 2")), "`Spawn 2`");
}

#[test]
fn an_unknown_class_is_named_with_the_way_to_export_its_defaults() {
    let tileset = r#"><tile id="0" type="Boulder"/>"#;
    for body in [
        one_tile("", 100, 0, 0) + &*one_tile(r#"name="Ground""#, 100, 1, 0),
        objects("", r#"<object gid="100" y="16"/>"#),
        objects("", r#"<object type="Boulder" width="9" height="9"/>"#),
        one_tile(r#"class="Boulder""#, 1, 0, 0),
    ] {
        check_one(tileset, &body, "line 4: the class `Boulder` is unknown");
        check_one(tileset, &body, "Resolve object types and properties");
    }
    let settled = tileset.replace(
        "/>",
        r#"><properties><property name="solid" value="false"/></properties></tile>"#,
    );
    assert_eq!(warnings(&settled, &one_tile("", 100, 0, 0)), [""; 0]);
    assert_eq!(warnings(tileset, ""), [""; 0], "a tile that is not used does not matter");
}

#[test]
fn a_layer_that_does_not_look_as_it_plays_is_named() {
    let water = one_tile(r#"name="Water""#, 1, 0, 0);
    for (group, expected) in [
        (r#"visible="0""#, "the layer `Water` is hidden"),
        (r#"opacity="0""#, "the layer `Water` is hidden"),
        (r#"parallaxy="0.5""#, "the parallax of the layer `Water`"),
    ] {
        check_one(">", &format!("<group {group}>{water}</group>"), expected);
        assert_eq!(
            warnings(">", &one_tile(&format!(r#"name="Clouds" {group}"#), 1, 0, 0)),
            [""; 0]
        );
    }
    assert_eq!(warnings(">", &one_tile(r#"name="Collision" visible="0""#, 1, 0, 0)), [""; 0]);
    check_one(">", &named("Mine").replace("x=", r#"visible="0" x="#), "hidden objects");
    check_one(">", r#"<imagelayer name="Lakes"/>"#, "the image layer `Lakes` blocks nothing");
}

#[test]
fn terrain_that_was_nearly_said_is_named() {
    let tile = one_tile("", 100, 0, 0);
    let with = |property| format!(r#"><tile id="0"><properties>{property}</properties></tile>"#);
    check_one(">", &named("Lake 2").replace("x=", r#"width="9" height="9" x="#), "blocks nothing");
    check_one(">", &one_tile(r#"name="Watr""#, 1, 0, 0), "did you mean `water`?");
    check_one(
        &with(r#"<property name="colides" value="true"/>"#),
        &tile,
        "did you mean `collides`?",
    );
    let member = r#"<property name="body" type="class"><properties><property name="solid" value="true"/></properties></property>"#;
    check_one(&with(member), &tile, "`body.solid` is passed over");
    check_one(
        r#"><properties><property name="terrain" value="sea"/></properties>"#,
        &tile,
        "do not inherit",
    );
    let brush = r#"><wangsets><wangset><wangcolor name="Lava"/><wangtile tileid="0" wangid="0,1"/></wangset></wangsets>"#;
    check_one(brush, &tile, "the brush colour `Lava`");
    check_one(r#"tilewidth="16" tileheight="48"><tile id="0" type="tree"/>"#, &tile, "large tiles");
}

#[test]
fn a_line_that_opens_nothing_and_a_loop_that_opens_all_are_named() {
    let over_water = |object: &str| one_tile("", 2, 1, 1) + &*objects("", object);
    check_one(
        ">",
        &over_water(r#"<object type="bridge"><polyline points="0,0 40,40"/></object>"#),
        "opens no crossing",
    );
    check_one(
        ">",
        &over_water(r#"<object type="path"><polygon points="0,0 60,0 0,60"/></object>"#),
        "a closed shape makes ground",
    );
}

#[test]
fn warnings_are_bounded_safe_to_print_and_no_part_of_the_stored_map() {
    let class =
        |number| objects("", &format!(r#"<object type="&#27;x{number}" width="9" height="9"/>"#));
    let map = read(&small("", ">", &(0..300).map(class).collect::<String>())).unwrap();
    assert_eq!(map.warnings().len(), 101);
    assert!(!map.warnings().concat().contains(char::is_control));
    let stored: Map = decode(&encode(&map)).unwrap();
    assert_eq!((stored.warnings().len(), &stored), (0, &map));
}
