//! Records the golden matches that `replays/corpus/` lacks. It never replaces one that is there.
//!
//! `cargo run -p tercio-sim-tests --example corpus`

use std::error::Error;
use std::fs;
use std::path::Path;

use tercio::math::{Dice, Pos};
use tercio::nav::Rect;
use tercio::rts::{
    Bot, Command, Map, Order, Rts, Rules, Selection, Setup, Skirmish, TICK_RATE, Tile, View,
};
use tercio::{Header, Seat, SeatId, Start};
use tercio_sim_tests::record;

type Recording = Result<Vec<u8>, Box<dyn Error>>;
type Entry = (&'static str, fn() -> Recording);

const MATCHES: [Entry; 5] = [
    ("duel", duel),
    ("teams", teams),
    ("battle", battle),
    ("orders", orders),
    ("teams-cut", || teams().map(|file| file[..file.len() * 2 / 3].to_vec())),
];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../replays/corpus");
    fs::create_dir_all(&folder)?;
    for (name, play) in MATCHES {
        let path = folder.join(name).with_extension("tercio");
        if !path.exists() {
            fs::write(&path, play()?)?;
            println!("recorded {name}: {} bytes", path.metadata()?.len());
        }
    }
    Ok(())
}

fn header(map: Map, army: u32, start: Start, seconds: u64) -> Header {
    Header::of::<Rts>(&Setup::new(map, Rules::built_in()).with_army(army), start)
        .with_limit_seconds(seconds)
}

fn among_bots(header: &Header) -> Recording {
    Ok(record(header, Skirmish::new(header)?.with_standard_bots()))
}

/// A whole game: economy, research, heroes, creeps and victory.
fn duel() -> Recording {
    among_bots(&header(Map::generate(2, 1), 0, Start::new(1, TICK_RATE).with_players(2), 1800))
}

/// Shared vision, and turns of 200 ms.
fn teams() -> Recording {
    let seats = (0..4).map(|seat| Seat::new(format!("Player {seat}"), seat % 2));
    among_bots(
        &header(Map::generate(4, 2), 10, Start::new(2, TICK_RATE).with_seats(seats), 300)
            .with_turn_ms(200),
    )
}

/// Crowds large enough for the vector code, meeting at a ford.
fn battle() -> Recording {
    let river = Map::open(150, 90).with_tiles(Rect::new(72, 0, 6, 90), Tile::Water);
    let map = river.with_tiles(Rect::new(72, 38, 6, 14), Tile::Shallows).prepared(2, 3)?;
    among_bots(&header(map, 400, Start::new(3, TICK_RATE).with_players(2), 60))
}

/// The orders that the standard bot never gives, at random and often queued.
fn orders() -> Recording {
    let header =
        header(Map::open(70, 70).prepared(2, 4)?, 30, Start::new(4, TICK_RATE).with_players(2), 90);
    Ok(record(
        &header,
        Skirmish::new(&header)?.with_bot(SeatId(0), fidget(0)).with_bot(SeatId(1), fidget(1)),
    ))
}

fn fidget(stream: u64) -> impl Bot {
    let mut dice = Dice::new(4, stream);
    move |view: &View<'_>, commands: &mut Vec<Command>| {
        let units: Vec<_> = view.units().map(|unit| unit.id()).collect();
        if units.is_empty() || !view.tick().is_multiple_of(10) {
            return;
        }
        let [from, to, goal] =
            [(); 3].map(|()| Pos::from_ints(dice.between(0, 69), dice.between(0, 69)));
        let unit = units[dice.below(units.len() as u32) as usize];
        let orders = [
            Order::Stop,
            Order::Hold,
            Order::Move(goal),
            Order::AttackMove(goal),
            Order::Patrol(goal),
            Order::Attack(unit),
            Order::Follow(unit),
            Order::Deliver,
        ];
        let (order, queue) = (orders[dice.below(orders.len() as u32) as usize], dice.below(3) == 0);
        commands.push(Command::SelectBox { selection: Selection(0), from, to });
        commands.push(Command::CopySelection { from: Selection(0), to: Selection(1), add: queue });
        commands.push(Command::Order { selection: Selection(1), order, queue });
    }
}
