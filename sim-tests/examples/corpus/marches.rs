//! Golden matches of unarmed crowds, which pin down movement.

use tercio::math::{Dice, Pos};
use tercio::nav::{Cell, Rect};
use tercio::rts::{
    Command, Map, MapObject, Order, Rts, Selection, Setup, Skirmish, TICK_RATE, Tile, View,
};
use tercio::{Header, SeatId, Start};

use crate::Recorded;
use crate::skirmishes::{own_rules, record, seat};

const ALL: Selection = Selection(0);

type Script = fn(&View<'_>, &mut Vec<Command>);

/// Two seats of pilgrims, each with an ox, who follow one script.
fn play(map: Map, starts: [Cell; 2], army: u32, seconds: u64, script: Script) -> Recorded {
    let map = starts.map(|at| MapObject::new("start", at)).into_iter().fold(map, Map::with_object);
    let start = Start::new(11, TICK_RATE).with_seats([0, 1].map(|team| seat(team, "pilgrims")));
    let header = Header::of::<Rts>(&Setup::new(map, own_rules()?).with_army(army), start)
        .with_turn_ms(100)
        .with_limit_seconds(seconds);
    let skirmish: Skirmish = Skirmish::new(&header)?;
    record(&header, skirmish.with_bot(SeatId(0), script).with_bot(SeatId(1), script))
}

/// A crowd gives up at a gap that an enemy holds, files through it, meets itself there, and patrols.
pub fn gap() -> Recorded {
    let terrain =
        [(Tile::Cliff, 30, 0, 3, 19), (Tile::Cliff, 30, 21, 3, 19), (Tile::Water, 48, 8, 4, 9)];
    let map = terrain.into_iter().fold(Map::open(72, 40), |map, (tile, x, y, width, height)| {
        map.with_tiles(Rect::new(x, y, width, height), tile)
    });
    play(map, [Cell::new(6, 20), Cell::new(62, 30)], 60, 200, |view, commands| {
        let to = |x, y| Cell::new(x, y).centre();
        let (skip, take, order, queue) = match (view.seat().map_or(0, |seat| seat.0), view.tick()) {
            (1, 0) => (1, 14, Order::Move(to(33, 20)), false),
            (1, 200) => (1, 14, Order::Hold, false),
            (1, 1_000) => (0, 61, Order::Move(to(66, 34)), false),
            (1, 1_700) => (0, 61, Order::Move(to(50, 12)), false),
            (1, 2_700) => (0, 30, Order::Move(to(20, 30)), false),
            (0, 200) => (0, 61, Order::Move(to(60, 6)), false),
            (0, 1_100) => (0, 30, Order::Move(to(42, 26)), false),
            (0, 1_600) => (0, 30, Order::Move(to(12, 8)), false),
            (0, 1_602) => (30, 31, Order::Move(to(42, 32)), false),
            (0, 2_400) => (0, 61, Order::Move(to(22, 20)), false),
            (0, 2_800) => (1, 10, Order::Hold, false),
            (0, 3_000) => (11, 20, Order::Patrol(to(28, 4)), false),
            (0, 3_002) => (11, 20, Order::Patrol(to(6, 34)), true),
            (0, 3_700) => (11, 20, Order::Hold, true),
            _ => return,
        };
        commands
            .push(Command::select(ALL, view.own_units().skip(skip).take(take).map(|it| it.id())));
        commands.push(Command::Order { selection: ALL, order, queue });
    })
}

/// More units than one block of the hash holds, on a map whose fog fills two. One seat asks for more
/// routes than a tick's budget gives, and for more arrival slots than are kept.
pub fn horde() -> Recorded {
    let mut dice = Dice::new(12, 0);
    let map = (0..500).fold(Map::open(520, 500), |map, _| {
        let [x, y] = [(); 2].map(|()| dice.between(0, 510));
        map.with_tiles(Rect::new(x, y, dice.between(1, 12), dice.between(1, 12)), Tile::Cliff)
    });
    play(map, [Cell::new(200, 250), Cell::new(320, 250)], 2_100, 10, |view, commands| {
        if view.tick() > 0 {
            return;
        }
        let units: Vec<_> = view.own_units().collect();
        if view.seat() == Some(SeatId(1)) {
            commands.push(Command::select(ALL, units.iter().map(|it| it.id())));
            return commands.push(Command::order(ALL, Order::Move(Pos::from_ints(40, 40))));
        }
        for (index, pair) in (0..).zip(units.chunks(2).take(400)) {
            let far = Pos::from_ints(510, index * 5);
            let goal = if index < 100 { far } else { pair[0].position() };
            commands.push(Command::select(ALL, pair.iter().map(|it| it.id())));
            commands.push(Command::order(ALL, Order::Move(goal)));
        }
    })
}
