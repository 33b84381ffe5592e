//! How the bot copes with walls, water and raids.

use tercio_bot::StandardBot;
use tercio_nav::{Cell, Rect};
use tercio_rts::{Command, Event, Map, MapObject, Order, Rules, Tile, View};

use crate::chronicle::{Chronicle, FIRST, changed, plain, seated};

fn wooded() -> Map {
    let woods = [Rect::new(20, 20, 20, 8), Rect::new(120, 20, 20, 8)];
    woods.into_iter().fold(plain(Map::open(160, 80)), |map, it| map.with_tiles(it, Tile::Tree))
}

fn against_nobody(map: Map, rules: Rules, faction: &str, seconds: u64) -> Chronicle {
    let skirmish = seated(map, rules, &[faction, "tercio"], 1, seconds);
    Chronicle::of(skirmish.with_bot(FIRST, StandardBot::new(1)))
}

#[test]
fn it_picks_trees_and_mines_by_the_walk() {
    // The nearest trees and a second mine lie behind a long wall.
    let map = plain(Map::open(160, 80))
        .with_tiles(Rect::new(2, 45, 70, 1), Tile::Cliff)
        .with_tiles(Rect::new(24, 47, 4, 2), Tile::Tree)
        .with_tiles(Rect::new(24, 20, 12, 4), Tile::Tree)
        .with_object(MapObject::new("mine", Cell::new(33, 49)));
    let game = against_nobody(map, Rules::built_in(), "tercio", 45);
    let view = game.skirmish.game().view(FIRST);
    let places = view.own_units().filter_map(|worker| match worker.order()? {
        Order::Chop(tree) => Some(tree),
        Order::Mine(mine) => Some(Cell::of(view.unit(mine)?.position())),
        _ => None,
    });
    let places: Vec<_> = places.collect();
    assert!(places.iter().any(|it| it.y < 30) && places.iter().all(|it| it.y < 45), "{places:?}");
}

#[test]
fn it_flies_soldiers_over_a_chasm() {
    let map = wooded().with_tiles(Rect::new(75, 0, 10, 80), Tile::Cliff);
    let game =
        against_nobody(map, changed("[unit.war_balloon.attack]\ndamage = 0"), "corsair", 1200);
    assert!(
        game.events.iter().any(|it| matches!(it, Event::Unloaded { at, .. } if at.x.floor() > 85))
    );
    assert!(game.has_won());
}

#[test]
fn it_ships_soldiers_over_a_strait() {
    let map = wooded().with_tiles(Rect::new(60, 0, 40, 80), Tile::Water);
    let rules = changed(
        "[faction.corsair.bot]\nweights = { war_balloon = 0, cutthroat = 0, reef_crab = 0 }",
    );
    let game = against_nobody(map, rules, "corsair", 1200);
    assert!(game.count("raiding_sloop") > 0 && game.has_won(), "{:?}", game.names);
}

#[test]
fn it_builds_ships_only_where_they_can_reach_something() {
    let sloops = |water| {
        let rules = changed("[unit.hall]\nhealth = 100000");
        against_nobody(wooded().with_tiles(water, Tile::Water), rules, "corsair", 700)
            .count("raiding_sloop")
    };
    assert!(sloops(Rect::new(0, 52, 160, 28)) > 0);
    assert_eq!(sloops(Rect::new(0, 66, 20, 14)), 0);
}

#[test]
fn workers_shelter_from_a_raid_and_then_repair_the_damage() {
    let rules = changed(
        "[faction.corsair]\nunits = { smugglers_den = 1, deckhand = 5, shanty = 2 }
        [unit.deckhand]\nbuilds = []
        [faction.raiders]\nunits = { pikeman = 4, falcon = 1, farm = 1 }",
    );
    let raider = |view: &View<'_>, commands: &mut Vec<Command>| {
        let order = match view.tick() {
            0 => Order::AttackMove(view.starts()[0].centre()),
            900 => Order::Move(view.starts()[1].centre()),
            _ => return,
        };
        let all = Default::default();
        commands.push(Command::select(all, view.own_units().map(|unit| unit.id())));
        commands.push(Command::order(all, order));
    };
    let skirmish = seated(wooded(), rules, &["corsair", "raiders"], 1, 200);
    let game =
        Chronicle::of(skirmish.with_bot(tercio_core::SeatId(1), raider).with_standard_bots());
    assert!(game.events.iter().any(|it| matches!(it, Event::Loaded { .. })));
    assert!(game.skirmish.game().view(FIRST).own_units().all(|it| it.carrier().is_none()));
    assert!(game.count("make_repairs") > 0, "{:?}", game.names);
}

/// A wall across the map in front of the first base, with a gap of six cells.
fn walled(length: i32) -> Map {
    let map = wooded().with_tiles(Rect::new(60, 40 - length / 2, 5, length), Tile::Cliff);
    map.with_tiles(Rect::new(60, 37, 5, 6), Tile::Ground)
}

#[test]
fn it_gates_a_pass_that_has_no_short_way_round_and_marches_out_through_it() {
    let rules = || changed("[unit.hall]\nhealth = 20000");
    let [long, short] = [80, 14].map(|it| against_nobody(walled(it), rules(), "tercio", 1200));
    assert_eq!([&long, &short].map(|game| game.count("raise_portcullis")), [2, 0]);
    assert!(long.has_won());
}

#[test]
fn it_shuts_a_gate_against_raiders_and_opens_it_when_they_leave() {
    let rules = changed(
        "[faction.tercio]\nunits = { hall = 1, raised_portcullis = 1 }\ngold = 0
        [faction.raiders]\nunits = { falcon = 1, farm = 1 }",
    );
    let raider = |view: &View<'_>, commands: &mut Vec<Command>| {
        if let Some(start) = [0, 600].iter().position(|&tick| tick == view.tick()) {
            let all = Default::default();
            commands.push(Command::select(all, view.own_units().map(|unit| unit.id())));
            commands.push(Command::order(all, Order::Move(view.starts()[start].centre())));
        }
    };
    let skirmish = seated(wooded(), rules, &["tercio", "raiders"], 1, 60);
    let mut game =
        Chronicle::of(skirmish.with_bot(tercio_core::SeatId(1), raider).with_standard_bots());
    game.names.retain(|it| it.starts_with("lower_") || it.starts_with("raise_"));
    assert_eq!(game.names, ["lower_portcullis", "raise_portcullis"]);
}
