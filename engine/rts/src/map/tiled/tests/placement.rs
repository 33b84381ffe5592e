//! Which cells tiles and shapes cover.

use super::*;

const ISOMETRIC: &str = r#"orientation="isometric" tilewidth="32" tileheight="16""#;
const EMPTY: &str = "...... ...... ...... ......";

/// A tileset whose first tile is a rock of this size.
fn rock(width: i32, height: i32, settings: &str, children: &str) -> String {
    format!(
        r#"tilewidth="{width}" tileheight="{height}" {settings}>{children}<tile id="0" type="rock"/>"#
    )
}

fn walls(shapes: &str) -> String {
    small("", ">", &objects("Walls", shapes))
}

#[test]
fn a_wall_that_is_a_line_blocks_the_cells_along_it() {
    let line = |x, y, points| {
        walls(&format!(r#"<object x="{x}" y="{y}"><polyline points="{points}"/></object>"#))
    };
    check(&line(8, 8, "0,0 0,32 64,32 64,0"), "@...@. @...@. @@@@@. ......");
    check(&line(32, 48, "0,0 0,-32"), "...... ..@... ..@... ......");
    check(&line(0, 0, "0,0 48,48"), "@@.... .@@... ..@... ......");
    check(&line(-9000, 20, "0,0 1e+05,0"), "...... @@@@@@ ...... ......");
}

#[test]
fn a_shape_that_passes_between_the_centres_of_cells_still_blocks() {
    let polygon =
        |points| walls(&format!(r#"<object x="14" y="1"><polygon points="{points}"/></object>"#));
    check(&polygon("0,0 9,0 9,46 0,46"), ".@.... .@.... .@.... ......");
    check(&polygon("3,0 50,0 50,2 5,2 5,40 3,40"), ".@@@@. .@.... .@.... ......");
    check(&walls(r#"<object x="17" y="0" width="3" height="48"/>"#), ".@.... .@.... .@.... ......");
    check(&walls(r#"<object x="16" y="17" width="32"/>"#), "...... .@@... ...... ......");
    check(
        &walls(r#"<object x="17" y="17" width="4" height="4"><ellipse/></object>"#),
        "...... .@.... ...... ......",
    );
    check(
        &walls(r#"<object x="1" y="1"><polygon points="0,0 60,0 60,3"/></object>"#),
        "@@@@.. ...... ...... ......",
    );
}

#[test]
fn a_capsule_has_round_ends_and_a_text_covers_nothing() {
    let shape = |tag| walls(&format!(r#"<object width="96" height="64"><{tag}/></object>"#));
    check(&shape("capsule"), ".@@@@. @@@@@@ @@@@@@ .@@@@.");
    check(&shape("text"), EMPTY);
    let long = |tag| {
        tmx(
            16,
            4,
            &objects("Walls", &format!(r#"<object width="256" height="64"><{tag}/></object>"#)),
        )
    };
    assert_eq!(rows(&read(&long("capsule")).unwrap())[0], ".@@@@@@@@@@@@@@.");
    assert_eq!(rows(&read(&long("ellipse")).unwrap())[0], "...@@@@@@@@@@...");
}

#[test]
fn objects_turn_on_the_screen_and_not_among_the_cells() {
    let bar = |x, y| {
        objects(
            "Walls",
            &format!(r#"<object x="{x}" y="{y}" width="64" height="32" rotation="90"/>"#),
        )
    };
    let wide = r#"tilewidth="32" tileheight="16""#;
    check(&small(wide, ">", &bar(64, 0)), ".@.... .@.... .@.... .@....");
    // On the screen the line runs from (64, 48) down to (64, 64) once it is turned.
    let line = r#"<object x="72" y="8" rotation="90"><polyline points="0,0 8,-8"/></object>"#;
    let map =
        read(&small(ISOMETRIC, ">", &objects("", &line.replace("x=", r#"name="a" x="#)))).unwrap();
    assert_eq!(map.objects()[0].property("points"), Some("4.5,0.5 5.5,1.5"));
}

#[test]
fn offsets_are_in_screen_pixels_and_add_up_through_groups() {
    let flag = objects("", r#"<object name="flag" x="24" y="24"/>"#);
    let body = one_tile(r#"name="Water" offsetx="16""#, 1, 1, 2) + &*flag;
    let group = |offsets| format!("<group {offsets}>{body}</group>");
    let map =
        check(&small(ISOMETRIC, ">", &group(r#"offsetx="16""#)), "...... ..W... ...... ......");
    assert_eq!(map.objects()[0].at, Cell::new(2, 1));
    let map = check(
        &small("", ">", &group(r#"offsetx="32" offsety="-16""#)),
        "...... ....W. ...... ......",
    );
    assert_eq!(map.objects()[0].at, Cell::new(3, 0));
}

#[test]
fn a_tile_object_has_its_tiles_size_offset_and_alignment() {
    let place = |tileset: String, size: &str| {
        small("", &tileset, &objects("", &format!(r#"<object gid="100" x="32" y="32" {size}/>"#)))
    };
    check(&place(rock(32, 32, "", ""), ""), "..@@.. ..@@.. ...... ......");
    for (alignment, expected) in [
        ("topleft", "...... ...... ..@@.. ..@@.."),
        ("center", "...... .@@... .@@... ......"),
        ("right", "...... @@.... @@.... ......"),
        ("bottom", ".@@... .@@... ...... ......"),
    ] {
        check(&place(rock(32, 32, &format!(r#"objectalignment="{alignment}""#), ""), ""), expected);
    }
    let (offset, doubled) = (r#"<tileoffset x="16" y="16"/>"#, r#"width="32" height="32""#);
    check(&place(rock(16, 16, "", offset), ""), "...... ...... ...@.. ......");
    check(&place(rock(16, 16, "", offset), doubled), "...... ...... ....@@ ....@@");
    let fitted = rock(16, 16, r#"fillmode="preserve-aspect-fit""#, "");
    check(&place(fitted, r#"width="48" height="16""#), "...... ...@.. ...... ......");
}

#[test]
fn each_image_of_a_collection_has_its_own_size() {
    let tileset = r#"tilewidth="64" tileheight="64">
        <tile id="0" type="rock"><image width="32" height="16"/></tile>
        <tile id="7" type="tree" x="16" width="16" height="32"><image width="64" height="64"/></tile>"#;
    let body = one_tile("", 100, 0, 0) + &*objects("", r#"<object gid="107" x="64" y="64"/>"#);
    check(&small("", tileset, &body), "@@.... ...... ....T. ....T.");
}

#[test]
fn an_isometric_tile_stands_on_the_diamond_at_its_foot() {
    let object = objects("", r#"<object gid="100" x="48" y="48"/>"#);
    for tileset in [
        rock(32, 16, "", ""),
        rock(32, 90, r#"objectalignment="bottom""#, ""),
        rock(12, 60, "", ""),
        rock(32, 32, "", r#"<tileoffset y="8"/>"#),
    ] {
        for body in [&object, &one_tile("", 100, 2, 2)] {
            check(&small(ISOMETRIC, &tileset, body), "...... ...... ..@... ......");
        }
    }
    check(&small(ISOMETRIC, &rock(64, 80, "", ""), &object), "...... .@@... .@@... ......");
    let from_the_top = rock(32, 16, r#"objectalignment="top""#, "");
    check(&small(ISOMETRIC, &from_the_top, &object), "...... ...... ...... ...@..");
}

#[test]
fn a_large_tile_on_a_layer_reaches_up_and_to_the_right() {
    let place = |tileset: String, gid| small("", &tileset, &one_tile("", gid, 1, 2));
    check(&place(rock(48, 32, "", ""), 100), "...... .@@@.. .@@@.. ......");
    check(&place(rock(48, 32, "", ""), 100 | 1 << 29), ".@@... .@@... .@@... ......");
    check(
        &place(rock(16, 16, "", r#"<tileoffset x="32" y="16"/>"#), 100),
        "...... ...... ...... ...@..",
    );
    for tileset in
        [rock(48, 32, r#"tilerendersize="grid""#, ""), rock(18, 22, "", ""), rock(4, 4, "", "")]
    {
        check(&place(tileset, 100), "...... ...... .@.... ......");
    }
    let mine = rock(48, 48, "", "").replace("rock", "mine");
    assert_eq!(check(&place(mine, 100), EMPTY).objects()[0].at, Cell::new(2, 1));
}

/// A tile of 3 x 2 cells that collides in its top left cell.
const CORNER: &str = r#"tilewidth="48" tileheight="32">
    <tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile>"#;

#[test]
fn collision_shapes_are_flipped_with_their_tile() {
    for (flips, expected) in [
        (0b000, (1, 1)),
        (0b100, (3, 1)),
        (0b010, (1, 2)),
        (0b110, (3, 2)),
        (0b001, (1, 0)),
        (0b101, (2, 0)),
        (0b011, (1, 2)),
        (0b111, (2, 2)),
    ] {
        let gid = 100 | flips << 29;
        let object = objects("", &format!(r#"<object gid="{gid}" x="16" y="48"/>"#));
        for body in [one_tile("", gid, 1, 2), object] {
            let map = read(&small("", CORNER, &body)).unwrap();
            let closed = map.bounds().cells().filter(|at| !map.tile(at.x, at.y).is_walkable());
            assert_eq!(closed.map(|at| (at.x, at.y)).collect::<Vec<_>>(), [expected], "{flips:b}");
        }
    }
}

#[test]
fn collision_shapes_are_scaled_and_turned_with_their_object_and_take_its_terrain() {
    let place = |attributes| {
        small("", CORNER, &objects("", &format!(r#"<object gid="100" {attributes}/>"#)))
    };
    check(&place(r#"y="64" width="96" height="64""#), "@@.... @@.... ...... ......");
    check(&place(r#"x="16" rotation="90" type="tree""#), "..T... ...... ...... ......");
    check(&place(r#"y="32" type="swamp""#), "@SS... SSS... ...... ......");
}

#[test]
fn collision_shapes_follow_an_isometric_grid() {
    let tileset = r#"tilewidth="64" tileheight="48"><grid orientation="isometric" width="64" height="32"/>
        <tile id="0"><objectgroup><object x="16" width="16" height="16"/></objectgroup></tile>"#;
    let object = objects("", r#"<object gid="100" x="48" y="48"/>"#);
    check(&small(ISOMETRIC, tileset, &object), "...... ..@... ...... ......");
}

#[test]
fn the_lower_of_two_tile_objects_is_on_top_unless_the_layer_keeps_their_order() {
    let pair = r#"<object gid="2" y="32" width="32" height="32"/><object gid="3" y="16" width="48" height="16"/>"#;
    let text = small("", ">", &objects("", pair));
    check(&text, "WWT... WW.... ...... ......");
    check(
        &text.replace("<objectgroup", r#"<objectgroup draworder="index""#),
        "TTT... WW.... ...... ......",
    );
}

#[test]
fn a_staggered_map_becomes_the_grid_of_its_diamonds() {
    // The flag is in the middle of the water. The step to the tree is that on the screen.
    for (axis, index, [x, y], step) in [
        ("y", "odd", [32, 16], (0, -1)),
        ("y", "even", [16, 16], (1, -2)),
        ("x", "odd", [32, 16], (0, 1)),
        ("x", "even", [32, 8], (1, 2)),
    ] {
        let settings = format!(r#""staggered" staggeraxis="{axis}" staggerindex="{index}""#);
        let flag = objects("", &format!(r#"<object name="flag" x="{x}" y="{y}"/>"#));
        let data = if axis == "y" { "1,3,1,2,1,1" } else { "1,2,1,3,1,1" };
        let text = tmx(3, 2, &(layer("a", r#"encoding="csv""#, data) + &*flag))
            .replace(r#""orthogonal""#, &settings)
            .replace(r#"tilewidth="16""#, r#"tilewidth="32""#);
        let map = read(&text).unwrap();
        let Cell { x, y } = map.objects()[0].at;
        assert_eq!(map.tile(x, y).letter(), 'W', "{axis} {index}");
        let letters = rows(&map).concat().replace('@', "");
        assert_eq!(letters.len(), 6);
        let tree = map.bounds().cells().find(|at| map.tile(at.x, at.y).letter() == 'T').unwrap();
        assert_eq!((tree.x - x, tree.y - y), step, "{axis} {index}");
    }
}

#[test]
fn decoration_does_not_undo_a_shape_on_an_infinite_map() {
    let chunk = |data| {
        layer(
            "a",
            r#"encoding="csv""#,
            &format!(r#"<chunk x="-2" y="0" width="3" height="1">{data}</chunk>"#),
        )
    };
    let lake = objects("Lake", r#"<object x="-32" width="16" height="16"/>"#);
    let text = tmx(9, 9, &(lake + &*chunk("1,1,0"))).replace("<map ", r#"<map infinite="1" "#);
    check(&text, "W.@");
}

/// A map with many numbers that decide where things lie.
pub(super) fn busy_map() -> String {
    let tileset =
        CORNER.replace("<tile ", r#"<tileoffset x="3" y="4"/><tile width="40" height="30" "#);
    let shapes = r#"<object gid="100" x="1" y="2" width="30" height="40" rotation="50"/>
        <object x="1" y="2" width="3" height="40" rotation="5"><capsule/></object>
        <object x="1" y="2"><polyline points="1,2 30,4 5,60"/></object>
        <object x="1" y="2"><polygon points="1,2 30,4 5,60"/></object>"#;
    small(
        ISOMETRIC,
        &tileset,
        &(one_tile(r#"offsetx="5""#, 100, 1, 1) + &*objects("Walls", shapes)),
    )
}

#[test]
fn no_number_is_too_large_or_too_small() {
    let text = busy_map();
    for (at, _) in text.match_indices(|letter: char| letter.is_ascii_digit()) {
        for number in ["e300", "e-300", "e4", "e9", "e18"] {
            for sign in ["", "-"] {
                let mut text = text.clone();
                text.insert_str(at + 1, number);
                text.insert_str(at, sign);
                assert!(read(&text).ok().is_none_or(|map| map.check().is_ok()));
            }
        }
    }
}
