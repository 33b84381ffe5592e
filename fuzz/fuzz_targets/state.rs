//! Snapshots and commands of both games. A snapshot of a match under way is patched, and whatever
//! is accepted must play on, under any commands.
#![no_main]

use std::cell::LazyCell;

use libfuzzer_sys::arbitrary::{self, Arbitrary};
use tercio_arena::Arena;
use tercio_bot::Skirmish;
use tercio_core::{Entry, Envelope, Header, Runner, SeatId, Simulation, Start, Turn};
use tercio_rts::{Map, Rts, Rules, Setup, TICK_RATE};

#[derive(Arbitrary, Debug)]
struct Case {
    is_arena: bool,
    /// A place in the snapshot, how many bytes to take out there, and what to put in.
    patches: Vec<(u16, u8, Vec<u8>)>,
    /// For each turn: whether seat 1 acts, and bytes that are both its command and its input.
    moves: Vec<(bool, Vec<u8>)>,
}

thread_local! {
    static RTS: LazyCell<Runner<Rts>> = LazyCell::new(skirmish);
    static ARENA: LazyCell<Runner<Arena>> = LazyCell::new(|| {
        let start = Start::new(1, 60).with_players(2);
        Runner::new(&Header::of::<Arena>(&Default::default(), start)).unwrap()
    });
}

/// Two bots, when they have built, trained and begun to fight.
fn skirmish() -> Runner<Rts> {
    let map = Map::open(60, 60).prepared(2, 1).unwrap();
    let setup = Setup::new(map, Rules::built_in()).with_army(3);
    let header = Header::of::<Rts>(&setup, Start::new(1, TICK_RATE).with_players(2));
    let mut bots: Skirmish = Skirmish::new(&header).unwrap().with_standard_bots();
    let mut runner = Runner::new(&header).unwrap();
    std::iter::from_fn(|| bots.step()).take(900).for_each(|turn| runner.run_turn(&turn));
    runner
}

fn play<S: Simulation>(mut runner: Runner<S>, case: Case) {
    let mut snapshot = runner.snapshot();
    for (place, length, bytes) in case.patches {
        let from = usize::from(place) % (snapshot.len() + 1);
        let to = snapshot.len().min(from + usize::from(length % 8));
        snapshot.splice(from..to, bytes);
    }
    if runner.restore(&snapshot).is_err() {
        return;
    }
    let rest = std::iter::repeat_n((false, Vec::new()), 4);
    for (seat, bytes) in case.moves.into_iter().take(30).chain(rest) {
        let envelope = Envelope::new(SeatId(seat.into()), 0, bytes);
        let entries = vec![Entry::Command(envelope.clone()), Entry::Input { tick: 0, envelope }];
        runner.run_turn(&Turn::new(runner.turns(), entries));
    }
    let _ = (runner.hash(), runner.outcome());
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    if case.is_arena {
        play(ARENA.with(|runner| Runner::clone(runner)), case);
    } else {
        play(RTS.with(|runner| Runner::clone(runner)), case);
    }
});
