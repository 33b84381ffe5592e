//! The size of a replay, and how the cost of verifying it grows with its length.

use std::io::{self, Read};

use tercio::math::{Dice, Fx, Pos};
use tercio::replay;
use tercio::rts::{
    Bot, Command, Map, Order, Rts, Rules, Selection, Setup, Skirmish, TICK_RATE, View,
};
use tercio::{Header, SeatId, Start};

use crate::memory::bytes_held;
use crate::verifying::seconds_to_verify;

/// How far from its base a player sends units, in cells. The two never meet, so the match is steady.
const REACH: i32 = 32;

/// A player of 300 commands a minute, who selects up to twelve units by id and then sends them to
/// a random point.
fn busy_player(stream: u64) -> impl Bot {
    let (mut dice, mut home, mut is_selected) = (Dice::new(1, stream), None, false);
    move |view: &View<'_>, commands: &mut Vec<Command>| {
        let units: Vec<_> = view.own_units().collect();
        let home: Pos = *home.get_or_insert(units[0].position());
        if !view.tick().is_multiple_of(u32::from(TICK_RATE) / 5) {
            return;
        }
        is_selected = !is_selected;
        commands.push(if is_selected {
            let count = dice.between(1, 12);
            let picks = (0..count).map(|_| units[dice.below(units.len() as u32) as usize].id());
            Command::select(Selection(0), picks)
        } else {
            let [x, y] = [home.x, home.y]
                .map(|middle| middle + Fx::from_int(dice.between(-8 * REACH, 8 * REACH)) / 8);
            Command::order(Selection(0), Order::Move(Pos::new(x, y)))
        });
    }
}

fn busy_match(minutes: u64) -> Vec<u8> {
    let map = Map::open(256, 256).prepared(2, 1).expect("the map has room for two");
    let rules = Rules::parse("calm", b"extends = 'built-in'\nwave = []").expect("they are valid");
    let setup = Setup::new(map, rules).with_army(40);
    let header = Header::of::<Rts>(&setup, Start::new(1, TICK_RATE).with_players(2))
        .with_limit_seconds(minutes * 60);
    let skirmish: Skirmish = Skirmish::new(&header).expect("the setup is sound");
    let skirmish = skirmish.with_bot(SeatId(0), busy_player(0)).with_bot(SeatId(1), busy_player(1));
    let file = tercio_sim_tests::record(&header, skirmish);
    let verdict = replay::verify::<Rts>(&file[..]).expect("memory can be read");
    assert_eq!(verdict.checked_turns(), minutes * 600, "it lasts, with a check on every turn");
    file
}

/// Notes the most heap that is held at any read.
struct Watched<'a> {
    rest: &'a [u8],
    most: &'a mut usize,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        *self.most = bytes_held().max(*self.most);
        let length = buffer.len().min(256);
        self.rest.read(&mut buffer[..length])
    }
}

/// What a recorded match of two busy players costs.
pub struct Costs {
    pub file_bytes: usize,
    pub verifying_ms: f64,
    pub verifying_heap_bytes: usize,
}

impl Costs {
    pub fn of(minutes: u64) -> Self {
        let file = busy_match(minutes);
        let (before, mut most) = (bytes_held(), 0);
        replay::verify::<Rts>(Watched { rest: &file, most: &mut most }).expect("it can be read");
        Self {
            file_bytes: file.len(),
            verifying_ms: seconds_to_verify(&file) * 1e3,
            verifying_heap_bytes: most - before,
        }
    }
}
