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
        assert!(
            map.bounds()
                .cells()
                .all(|at| map.level(at.x, at.y) == map.level(turn(at).x, turn(at).y))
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

fn letters(map: &Map) -> Vec<String> {
    (0..map.height).map(|y| (0..map.width).map(|x| map.tile(x, y).letter()).collect()).collect()
}

#[test]
fn ledges_ring_a_plateau_in_whatever_order_it_is_painted() {
    let (west, east, ramp) = (Rect::new(1, 1, 3, 4), Rect::new(4, 1, 3, 4), Rect::new(3, 5, 2, 1));
    let one = Map::open(8, 6).with_level(west, 1).with_level(east, 1).with_tiles(ramp, Tile::Ramp);
    let other = Map::open(8, 6).with_tiles(ramp, Tile::Ramp).with_level(Rect::new(1, 1, 6, 4), 1);
    assert_eq!(
        letters(&one),
        ["........", ".LLLLLL.", ".L....L.", ".L....L.", ".LL..LL.", "...RR..."]
    );
    assert_eq!(one, other);
    assert_eq!([one.level(1, 1), one.level(0, 0), one.level(-1, 99)], [1, 0, 0]);
    let lowered = one.with_level(Rect::new(-9, -9, 99, 99), 0);
    assert_eq!(lowered, Map::open(8, 6).with_tiles(ramp, Tile::Ramp));
}

#[test]
fn every_step_between_levels_touches_a_ramp() {
    let mut steps = 0;
    for seed in 0..40 {
        let (mut dice, mut map) = (Dice::new(seed, 0), Map::open(24, 24));
        for _ in 0..30 {
            let [x, y, width, height] = [22, 22, 7, 7].map(|most| dice.between(1, most));
            map = match dice.below(4) as u8 {
                3 => map.with_tiles(Rect::new(x, y, width / 2, height / 2), Tile::Ramp),
                level => map.with_level(Rect::new(x, y, width, height), level),
            };
        }
        assert_eq!(decode::<Map>(&encode(&map)).unwrap(), map);
        for at in map.bounds().cells() {
            for next in [Cell::new(at.x + 1, at.y), Cell::new(at.x, at.y + 1)] {
                let tiles = [at, next].map(|cell| map.tile(cell.x, cell.y));
                if tiles.iter().all(|it| it.is_walkable())
                    && map.level(at.x, at.y) != map.level(next.x, next.y)
                {
                    assert!(tiles.contains(&Tile::Ramp), "seed {seed} at {at}");
                    steps += 1;
                }
            }
        }
    }
    assert!(steps > 100);
}

#[test]
fn a_flat_map_is_stored_as_ever_and_stored_levels_are_checked() {
    let stored = |tiles: &str| encode(&("open", 3, 2, tiles, Vec::<MapObject>::new()));
    assert_eq!(encode(&Map::open(3, 2)), stored("6."));
    let raised = Map::open(3, 2).with_level(Rect::new(2, 0, 1, 2), 15);
    assert_eq!(decode::<Map>(&stored("6./2ap3^")).unwrap(), raised);
    for tiles in ["6./", "6./5b", "6./7b", "6./6q", "6./6.", "6./6b/6b", "6./5bš"] {
        assert!(decode::<Map>(&stored(tiles)).is_err(), "{tiles}");
    }
}

#[test]
fn a_text_map_may_go_on_with_levels() {
    let text = format!("{POND}\nLevels\n.01a\n00Ff\n");
    let map = Map::parse("a.map", text.as_bytes()).unwrap();
    assert_eq!(map.elevation.levels, [0, 0, 1, 10, 0, 0, 15, 15]);
    for (from, to, expected) in [
        ("00Ff", "00Fg", "a.map:10: `g` in column 4 is no level"),
        ("00Ff", "00F", "a.map:10: the row has 3 cells"),
        ("00Ff\n", "", "a.map:9: the block of levels ends after 1 rows"),
        ("00Ff", "00Ff\n0000", "a.map:11: the block of levels has more rows"),
        ("T@O.\n", "", "a.map:5: the map ends after 1 rows"),
        (
            "Levels",
            "level",
            "a.map:8: the map has more rows than its height of 2; did you mean `levels`?",
        ),
    ] {
        let message = fault(&text.replace(from, to));
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_plateau_without_a_ramp_is_pointed_out() {
    let object = |kind, x| MapObject::new(kind, Cell::new(x, 5));
    let map =
        Map::open(40, 10).with_level(Rect::new(20, 0, 20, 10), 1).with_object(object("start", 5));
    let mined = map.clone().with_object(object("mine", 30));
    assert_eq!(mined.warnings(), ["no ramp leads from any start to the mine at (30, 5)"]);
    assert_eq!(mined.with_tiles(Rect::new(19, 2, 2, 4), Tile::Ramp).warnings(), [""; 0]);
    assert!(map.with_object(object("start", 30)).warnings()[0].starts_with("no unit can walk"));
}

#[test]
fn generated_bases_are_raised_and_the_largest_units_reach_every_ramp_and_object() {
    for (players, seed) in (2..=6).flat_map(|players| (0..6).map(move |seed| (players, seed))) {
        let map = Map::generate(players, seed);
        assert!(map.starts().iter().all(|start| map.level(start.x, start.y) == 1));
        assert_eq!(map.warnings(), [""; 0]);
        let (ground, home) = (Ground::new(&map.grid(), 4), map.starts()[0].centre());
        let is_reached =
            |at: Cell| ground.fits(4, at.centre()) && ground.connected(4, home, at.centre());
        let is_near = |at: Cell, side| Rect::around(at, side).cells().any(is_reached);
        assert!(map.objects.iter().all(|it| is_near(it.at, 3)), "{players}, {seed}");
        let mut ramps = map.bounds().cells().filter(|at| map.tile(at.x, at.y) == Tile::Ramp);
        assert!(ramps.all(|at| is_near(at, 7)), "{players}, {seed}");
    }
}

#[test]
fn added_bases_share_a_level_with_their_resources_and_keep_off_the_ramps() {
    let mut map = Map::open(170, 130);
    for (x, y, ramp_x) in [(0, 0, 38), (130, 90, 128)] {
        map = map
            .with_level(Rect::new(x, y, 40, 40), 1)
            .with_tiles(Rect::new(ramp_x, y + 15, 4, 10), Tile::Ramp);
    }
    for seed in 0..8 {
        let ready = map.prepared(2, seed).unwrap();
        check_bases(&ready, 2);
        assert!(ready.starts().iter().all(|start| ready.level(start.x, start.y) == 1), "{seed}");
        let is_tree = |at: &Cell| ready.tile(at.x, at.y) == Tile::Tree;
        let trees: Vec<_> = ready.bounds().cells().filter(is_tree).collect();
        assert!(trees.iter().all(|at| ready.level(at.x, at.y) == 1), "{seed}");
        let built = ready.objects.iter().filter_map(MapObject::footprint).flat_map(Rect::cells);
        let mut around = built.chain(trees).flat_map(|at| Rect::around(at, 3).cells());
        assert!(around.all(|at| map.tile(at.x, at.y) != Tile::Ramp), "{seed}");
    }
}
