//! Golden matches played without a network.

use std::error::Error;

use tercio::nav::{Cell, Rect};
use tercio::replay::add_snapshots;
use tercio::rts::{
    Bot, Command, Extension, Map, MapObject, Order, Rts, Rules, Selection, Setup, Skirmish,
    Standard, TICK_RATE, Tile, View,
};
use tercio::{Header, Occupant, Seat, SeatId, Start};

use crate::Recorded;
use crate::fidget::fidget;
use crate::steward::{Boon, Steward};

pub fn header(map: Map, army: u32, start: Start, seconds: u64) -> Header {
    Header::of::<Rts>(&Setup::new(map, Rules::built_in()).with_army(army), start)
        .with_limit_seconds(seconds)
}

/// Rules that use every key.
pub fn own_rules() -> Result<Rules, Box<dyn Error>> {
    let text = include_bytes!("../../fixtures/v0.1/rules/every-key.toml");
    Ok(Rules::parse("every-key.toml", text)?)
}

pub fn seat(team: u16, faction: &str) -> Seat {
    Seat::new(format!("Team {team}"), team).with_option("faction", faction)
}

/// Plays to the end. The file has a check on every turn, and the final hash and outcome.
pub fn record<E: Extension>(header: &Header, skirmish: Skirmish<E>) -> Recorded {
    Ok(tercio_sim_tests::record(header, skirmish))
}

fn among_bots(header: &Header) -> Recorded {
    record::<Standard>(header, Skirmish::new(header)?.with_standard_bots())
}

/// A whole game: economy, research, heroes, creeps and victory.
pub fn duel() -> Recorded {
    among_bots(&header(Map::generate(2, 1), 0, Start::new(1, TICK_RATE).with_players(2), 1800))
}

/// Shared vision, and turns of 200 ms.
pub fn teams() -> Recorded {
    let seats = (0..4).map(|seat| Seat::new(format!("Player {seat}"), seat % 2));
    among_bots(
        &header(Map::generate(4, 2), 10, Start::new(2, TICK_RATE).with_seats(seats), 200)
            .with_turn_ms(200),
    )
}

/// Crowds large enough for the vector code, meeting at a ford.
pub fn battle() -> Recorded {
    let river = Map::open(150, 90).with_tiles(Rect::new(72, 0, 6, 90), Tile::Water);
    let map = river.with_tiles(Rect::new(72, 38, 6, 14), Tile::Shallows).prepared(2, 3)?;
    among_bots(&header(map, 400, Start::new(3, TICK_RATE).with_players(2), 45))
}

/// Four close starts, with narrow gaps, a wall of trees, and an island that no walker reaches.
fn vale() -> Map {
    let terrain = [
        (Tile::Cliff, [35, 0, 2, 9]),
        (Tile::Cliff, [35, 10, 2, 8]),
        (Tile::Cliff, [0, 27, 12, 2]),
        (Tile::Cliff, [14, 27, 8, 2]),
        (Tile::Water, [29, 21, 14, 13]),
        (Tile::Ground, [32, 24, 8, 7]),
        (Tile::Tree, [35, 27, 2, 1]),
        (Tile::Shallows, [43, 24, 6, 6]),
        (Tile::Tree, [35, 34, 1, 18]),
        (Tile::Tree, [52, 27, 20, 1]),
        (Tile::Tree, [18, 4, 2, 4]),
        (Tile::Tree, [52, 4, 2, 4]),
        (Tile::Tree, [18, 48, 2, 4]),
        (Tile::Tree, [52, 48, 2, 4]),
    ];
    let object = |kind, x, y| MapObject::new(kind, Cell::new(x, y));
    let objects = [
        object("start", 60, 12).with_property("player", 2),
        object("start", 12, 12).with_property("player", 1),
        object("start", 12, 43),
        object("start", 60, 43),
        object("mine", 4, 5),
        object("mine", 67, 5).with_property("gold", 90),
        object("mine", 4, 50),
        object("mine", 67, 50).with_property("gold", 150),
        object("mine", 38, 26),
        object("camp", 27, 8).with_property("camp", "sty"),
        object("camp", 33, 29).with_property("camp", "marsh"),
        object("camp", 45, 16),
        object("camp", 26, 42),
        object("lair", 46, 27),
        object("lair", 25, 27),
        object("old-well", 36, 54),
    ];
    let paint = |map: Map, (tile, [x, y, width, height]): (Tile, [i32; 4])| {
        map.with_tiles(Rect::new(x, y, width, height), tile)
    };
    let map = terrain.into_iter().fold(Map::open(72, 56).with_name("vale"), paint);
    objects.into_iter().fold(map, Map::with_object)
}

fn in_the_vale<E: Extension>(
    seed: u64,
    seats: impl IntoIterator<Item = Seat>,
    seconds: u64,
) -> Result<Header, Box<dyn Error>> {
    let setup = Setup::new(vale(), own_rules()?).with_army(7);
    let start = Start::new(seed, TICK_RATE).with_seats(seats);
    Ok(Header::of::<Rts<E>>(&setup, start).with_limit_seconds(seconds))
}

fn among<E: Extension, B: Bot + 'static>(header: &Header, bot: impl Fn(u64) -> B) -> Recorded {
    let mut skirmish = Skirmish::<E>::new(header)?;
    for seat in 0..header.start().seats().len() as u16 {
        let seed = header.start().seed() * 10 + u64::from(seat);
        skirmish = skirmish.with_bot(SeatId(seat), bot(seed));
    }
    record(header, skirmish)
}

/// Every command and order, on rules that use every key.
pub fn every_rule() -> Recorded {
    let seats = [seat(0, "town"), seat(1, "town"), seat(0, "band"), Seat::new("Default", 7)];
    among::<Standard, _>(&in_the_vale::<Standard>(4, seats, 360)?, fidget)
}

/// Three who resign in one tick, beside an empty seat.
pub fn draw() -> Recorded {
    let empty = Seat::new("", 3).with_occupant(Occupant::Empty);
    let seats = [seat(0, "town"), seat(1, "town"), empty, seat(2, "town")];
    among::<Standard, _>(&in_the_vale::<Standard>(5, seats, 300)?, |seed| {
        let mut fidget = fidget(seed);
        move |view: &View<'_>, commands: &mut Vec<Command>| match view.tick() {
            ..4_000 => fidget.think(view, commands),
            _ => commands.push(Command::Resign),
        }
    })
}

/// One player with no base, who walks among the creeps and loses the last unit.
pub fn alone() -> Recorded {
    let setup = Setup::new(vale(), own_rules()?);
    let start = Start::new(6, TICK_RATE).with_seats([seat(0, "pilgrims")]);
    among::<Standard, _>(&Header::of::<Rts>(&setup, start).with_limit_seconds(300), |_| {
        |view: &View<'_>, commands: &mut Vec<Command>| {
            if view.tick() == 0 {
                commands.push(Command::select(Selection(0), view.own_units().map(|it| it.id())));
                commands.push(Command::order(Selection(0), Order::Move(Cell::new(27, 9).centre())));
            }
        }
    })
}

/// A file with snapshots in the first release's layout.
pub fn snapshots() -> Recorded {
    let header = in_the_vale::<Standard>(7, [seat(0, "town"), seat(1, "band")], 40)?;
    let (plain, mut file) = (among::<Standard, _>(&header, fidget)?, Vec::new());
    add_snapshots::<Rts>(&plain[..], &mut file, 150)?;
    Ok(file)
}

/// A custom game, whose code calls on everything that the world offers.
pub fn steward() -> Recorded {
    let seats = [seat(0, "town"), seat(1, "town"), seat(2, "town"), seat(2, "band")];
    among::<Steward, _>(&in_the_vale::<Steward>(8, seats, 300)?, |seed| {
        let mut fidget = fidget(seed);
        move |view: &View<'_>, commands: &mut Vec<Command>| {
            fidget.think(view, commands);
            let count = view.tick() as usize / 40 + seed as usize;
            let unit = view.units().nth(count % view.unit_count().max(1));
            if let Some(unit) = unit.filter(|_| view.tick().is_multiple_of(40)) {
                commands.push(Command::custom(&Boon { number: count as u16, unit: unit.id() }));
            }
        }
    })
}
