//! Storing, generating and preparing maps.

use tercio_core::{Dice, decode, decode_named, encode, encode_named};
use tercio_nav::{Cell, Distances, Ground, Rect};

use super::object::mine_misfit;
use super::{Map, MapObject, Tile};

const POND: &str = "type octile\nheight 2\nwidth 4\nmap\n.GSW\nT@O.\n";

fn fault(text: &str) -> String {
    Map::parse("a.map", text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn a_map_reads_alike_however_it_was_saved() {
    let expected = Map::from_rows(&["..SW", "T@@."]).with_name("pond");
    let windows = format!("\u{feff}{}\r\n\r\n", POND.replace('\n', " \r\n"));
    let swapped = POND.replace("height 2\nwidth 4", "width\t4\n\nheight 2");
    for text in [POND, POND.trim(), &windows, &swapped, &POND.to_uppercase(), &POND.to_lowercase()]
    {
        assert_eq!(Map::parse("maps/pond.map", text.as_bytes()).as_ref(), Ok(&expected));
    }
}

#[test]
fn faults_in_a_map_name_their_line_and_cause() {
    for (from, to, expected) in [
        ("height", "hieght", "a.map:2: `hieght` is not a header line; did you mean `height`?"),
        (
            "width 4",
            "width 99999999999",
            "a.map:3: the width must be a whole number from 1 to 4096",
        ),
        ("width 4\n", "", "a.map:3: the width is missing"),
        ("T@O.", "T@O", "a.map:6: the row has 3 cells, but the width is 4"),
        ("T@O.", "T#O.", "a.map:6: `#` in column 2 is no terrain"),
        ("T@O.\n", "", "a.map:5: the map ends after 1 rows, but its height is 2"),
        ("T@O.", "T@O.\n....", "a.map:7: the map has more rows"),
        (POND, "", "a.map: the file holds no map"),
    ] {
        let message = fault(&POND.replace(from, to));
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_map_survives_storing_and_is_small() {
    let map = Map::generate(4, 1)
        .with_object(MapObject::new("lane", Cell::new(1, 2)).with_property("a", 3));
    assert_eq!(decode::<Map>(&encode(&map)).unwrap(), map);
    assert_eq!(decode_named::<Map>(&encode_named(&map)).unwrap(), map);
    assert!(encode(&map).len() < map.tiles.len() / 6);
}

#[test]
fn a_stored_map_is_checked() {
    let read = |width: i32, tiles: &str, at: (i32, i32)| {
        let objects = vec![MapObject::new("flag", Cell::new(at.0, at.1))];
        decode::<Map>(&encode(&("rows", width, 2, tiles, objects))).map(|map| map.tiles)
    };
    assert_eq!(read(3, "2.T2^W", (0, 0)).unwrap(), Map::from_rows(&["..T", "..W"]).tiles);
    for tiles in
        ["5.", "7.", "6^", "6", "6x", "5.é", "99999999999999999999.", "18446744073709551615."]
    {
        assert!(read(3, tiles, (0, 0)).is_err(), "{tiles}");
    }
    assert!(read(3, "6.", (3, 0)).is_err() && read(4097, "8194.", (0, 0)).is_err());
}

/// Checks what every start is promised, and returns each one's walk to its nearest rival.
fn check_bases(map: &Map, players: u16) -> Vec<i32> {
    let (starts, mut free) = (map.starts(), map.grid());
    assert_eq!(starts.len(), usize::from(players));
    map.objects.iter().for_each(|object| object.claim(&mut free).unwrap());
    let ground = Ground::new(&free, 2);
    let door = |start: Cell| ground.nearest_fit(2, start.centre()).unwrap();
    let nearest_rival = |&start: &Cell| {
        assert!(ground.connected(2, door(starts[0]), door(start)));
        let walks = Distances::new(&map.grid(), &[start], 600);
        let mut mines = map
            .of_kind(MapObject::MINE)
            .filter(|mine| walks.to(mine.at).is_some_and(|walk| walk < 12));
        assert!(mines.any(|mine| mine_misfit(start, mine.at) == 0), "{map:?}: no mine at {start}");
        let by_a_tree =
            |at: &Cell| Rect::around(*at, 3).cells().any(|c| map.tile(c.x, c.y) == Tile::Tree);
        let tree =
            Rect::around(start, 31).cells().filter(by_a_tree).filter_map(|at| walks.to(at)).min();
        assert!(matches!(tree, Some(3..=13)), "{map:?}: tree at {tree:?}");
        starts
            .iter()
            .filter(|&&rival| rival != start)
            .filter_map(|&rival| walks.to(rival))
            .min()
            .unwrap()
    };
    starts.iter().map(nearest_rival).collect()
}

fn is_even(walks: &[i32], percent: i32) -> bool {
    walks.iter().all(|a| walks.iter().all(|b| a * 100 <= b * percent))
}

#[test]
fn generated_maps_are_complete_and_even() {
    for players in 2..=16 {
        let map = Map::generate(players, players.into());
        assert!(is_even(&check_bases(&map, players), 108), "{map:?}");
        assert_eq!(map.prepared(players, 9).as_ref(), Ok(&map));
        let ground = Ground::new(&map.grid(), 3);
        assert!(map.objects.iter().all(|it| ground.connected(
            3,
            it.at.centre(),
            map.starts()[0].centre()
        )));
    }
}

#[test]
fn maps_for_two_and_four_turn_onto_themselves_exactly() {
    for (players, seed) in [(2, 1), (2, 2), (2, 3), (4, 1), (4, 2)] {
        let map = Map::generate(players, seed);
        let quarter = |at: Cell| Cell::new(map.width - 1 - at.y, at.x);
        let turn = |at: Cell| if players == 2 { quarter(quarter(at)) } else { quarter(at) };
        assert!(
            map.bounds().cells().all(|at| map.tile(at.x, at.y) == map.tile(turn(at).x, turn(at).y))
        );
        let covered: Vec<_> =
            map.objects.iter().filter_map(MapObject::footprint).flat_map(Rect::cells).collect();
        assert!(covered.iter().all(|&at| covered.contains(&turn(at))));
        assert_ne!(map.tiles, Map::generate(players, seed + 1).tiles);
    }
}

#[test]
fn bare_terrain_gets_fair_bases() {
    for (seed, players) in [(0, 2), (1, 3), (2, 4), (3, 8), (4, 16)] {
        let mut dice = Dice::new(seed, 0);
        let mut map = Map::open(260, 220).with_tiles(Rect::new(30, 0, 3, 220), Tile::Water);
        for _ in 0..25 {
            let ridge = Rect::new(
                dice.between(0, 250),
                dice.between(0, 210),
                dice.between(2, 30),
                dice.between(2, 9),
            );
            map = map.with_tiles(ridge, Tile::Cliff);
        }
        let ready = map.prepared(players, seed).unwrap();
        let walks = check_bases(&ready, players);
        assert!(
            is_even(&walks, 135) && walks[0] * walks[0] * i32::from(players) > 20_000,
            "{walks:?}"
        );
        assert!(
            ready.starts().iter().all(|start| start.x > 33),
            "the island is too small to play on"
        );
        assert_eq!(ready.objects.len() % usize::from(players), 0);
        assert!(players > 4 || ready.of_kind(MapObject::CAMP).count() >= 2 * usize::from(players));
        assert_eq!(map.prepared(players, seed), Ok(ready));
    }
}

#[test]
fn what_a_map_has_is_kept() {
    let start =
        |x, player| MapObject::new("start", Cell::new(x, 20)).with_property("player", player);
    let map = Map::open(140, 140).with_object(start(120, 2)).with_object(start(20, 1));
    let ready = map.prepared(3, 1).unwrap();
    assert_eq!(ready.starts()[..2], [Cell::new(20, 20), Cell::new(120, 20)]);
    check_bases(&ready, 3);
}

#[test]
fn a_map_without_room_says_so() {
    let cause = |map: Map| map.prepared(2, 1).unwrap_err().cause().to_owned();
    assert_eq!(cause(Map::open(12, 12)), "the map has no room for 2 connected bases");
    assert_eq!(cause(Map::from_rows(&["@"])), "the map has no room for 2 connected bases");
    let in_a_corner = Map::open(99, 99).with_object(MapObject::new("start", Cell::new(1, 1)));
    assert!(cause(in_a_corner).starts_with("the start at (1, 1) needs 4 x 4 walkable cells"));
}

#[test]
fn likely_slips_are_pointed_out() {
    let object = |kind, x| MapObject::new(kind, Cell::new(x, 5));
    let map = Map::open(40, 10)
        .with_tiles(Rect::new(20, 0, 1, 10), Tile::Water)
        .with_object(object("start", 5))
        .with_object(object("start", 35))
        .with_object(object("mnie", 9))
        .with_object(object("tower", 11))
        .with_object(object("mine", 14).with_property("glod", 5));
    let expected = [
        "the engine passes over the `mnie` at (9, 5); did you mean `mine`?",
        "the engine passes over `glod` of the mine at (14, 5); did you mean `gold`?",
        "no unit can walk from the start at (5, 5) to the one at (35, 5)",
    ];
    assert_eq!(map.warnings(), expected);
    assert_eq!(Map::generate(2, 1).warnings(), [""; 0]);
}
