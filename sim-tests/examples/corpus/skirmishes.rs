//! Golden matches played without a network.

use tercio::math::{Dice, Pos};
use tercio::nav::Rect;
use tercio::rts::{
    Bot, Command, Map, Order, Rts, Rules, Selection, Setup, Skirmish, TICK_RATE, Tile, View,
};
use tercio::{Header, Seat, SeatId, Start};
use tercio_sim_tests::record;

use crate::Recorded;

pub fn header(map: Map, army: u32, start: Start, seconds: u64) -> Header {
    Header::of::<Rts>(&Setup::new(map, Rules::built_in()).with_army(army), start)
        .with_limit_seconds(seconds)
}

fn among_bots(header: &Header) -> Recorded {
    Ok(record(header, Skirmish::new(header)?.with_standard_bots()))
}

/// A whole game: economy, research, heroes, creeps and victory.
pub fn duel() -> Recorded {
    among_bots(&header(Map::generate(2, 1), 0, Start::new(1, TICK_RATE).with_players(2), 1800))
}

/// Shared vision, and turns of 200 ms.
pub fn teams() -> Recorded {
    let seats = (0..4).map(|seat| Seat::new(format!("Player {seat}"), seat % 2));
    among_bots(
        &header(Map::generate(4, 2), 10, Start::new(2, TICK_RATE).with_seats(seats), 300)
            .with_turn_ms(200),
    )
}

/// Crowds large enough for the vector code, meeting at a ford.
pub fn battle() -> Recorded {
    let river = Map::open(150, 90).with_tiles(Rect::new(72, 0, 6, 90), Tile::Water);
    let map = river.with_tiles(Rect::new(72, 38, 6, 14), Tile::Shallows).prepared(2, 3)?;
    among_bots(&header(map, 400, Start::new(3, TICK_RATE).with_players(2), 60))
}

/// The orders that the standard bot never gives, at random and often queued.
pub fn orders() -> Recorded {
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
