//! Two players of the arena, with the same inputs and the same link, under Tercio and under `ggrs`.
//!
//! Both get 2 ticks of delay, a window of 12, and a frame 60 times a second of virtual time. CPU is
//! all that a player's process does, with the game and the encoding of packets, and without sockets.

mod link;
mod ours;
mod theirs;

use std::time::Duration;

use tercio::arena::{Arena, Bot, Command, Setup, Stick, TICK_RATE};
use tercio::math::Angle;
use tercio::{Header, Offline, SeatId, Start, StateHash};

use self::link::Weather;

const FRAMES: usize = 3_600;
const FRAME_MICROS: u64 = 1_000_000 / TICK_RATE as u64;
const DELAY: usize = 2;
const WINDOW: usize = 12;
/// CPU time is that of the fastest of this many runs.
const RUNS: usize = 9;

/// What a player holds and presses in one frame.
type Pad = (Stick, Option<Command>);

struct Duel {
    header: Header,
    /// By frame and player.
    pads: Vec<[Pad; 2]>,
    weather: Weather,
    /// Whether the players compare the hash of every tick. If not, `ggrs` compares none, and Tercio
    /// one in a hundred, its least.
    is_checked: bool,
}

/// What a duel cost, over both players.
struct Cost {
    cpu: Duration,
    bytes: u64,
    stalled_frames: u64,
    /// Of the state after the last frame's tick.
    hash: StateHash,
}

pub fn compare() {
    let steady = Weather { delay_ms: 45, jitter_ms: 0, loss_percent: 0, outage_ms: 0 };
    let lossy = Weather { jitter_ms: 5, loss_percent: 2, ..steady };
    let poor = Weather { delay_ms: 100, jitter_ms: 20, loss_percent: 10, outage_ms: 150 };
    println!("| Round trip | Inputs | Hashes | CPU a frame, µs | Bytes a frame | Stalled frames |");
    println!("|---|---|---|---|---|---|");
    for (weather, is_restless, is_checked) in [
        (steady, false, true),
        (lossy, false, true),
        (poor, false, true),
        (lossy, true, true),
        (poor, true, true),
        (lossy, false, false),
    ] {
        let header = header();
        let duel = Duel { pads: record(&header, is_restless), header, weather, is_checked };
        let (ours, theirs) = duel.best_costs();
        let per_frame = |total: f64| total / (2 * FRAMES) as f64;
        let pair = |ours: f64, theirs: f64| {
            format!("{:.1} / {:.1} = {:.2}", per_frame(ours), per_frame(theirs), ours / theirs)
        };
        println!(
            "| {weather} | {} | {} | {} | {} | {} / {} |",
            if is_restless { "new each tick" } else { "bots" },
            if is_checked { "each tick" } else { "fewest" },
            pair(ours.cpu.as_secs_f64() * 1e6, theirs.cpu.as_secs_f64() * 1e6),
            pair(ours.bytes as f64, theirs.bytes as f64),
            ours.stalled_frames,
            theirs.stalled_frames,
        );
    }
    println!("\nEach cell is Tercio / ggrs.");
}

impl Duel {
    fn best_costs(&self) -> (Cost, Cost) {
        let (mut ours, mut theirs) = (ours::play(self), theirs::play(self));
        // A stall shifts the later inputs to other ticks.
        if ours.stalled_frames + theirs.stalled_frames == 0 {
            assert_eq!(ours.hash, theirs.hash, "the two did not play the same game");
        }
        for _ in 1..RUNS {
            ours.cpu = ours.cpu.min(ours::play(self).cpu);
            theirs.cpu = theirs.cpu.min(theirs::play(self).cpu);
        }
        (ours, theirs)
    }
}

/// `ggrs` does not tell a game what a shooter saw, so shots are judged without rewinding.
fn header() -> Header {
    let mut setup = Setup::default();
    (setup.kills_to_win, setup.max_rewind_ticks) = (0, 0);
    Header::of::<Arena>(&setup, Start::new(1, TICK_RATE).with_players(2))
        .with_ticks_per_turn(1)
        .with_tick_limit(Some(FRAMES as u64))
}

/// What two bots do in a match. A restless stick also trembles, as an analogue one does.
fn record(header: &Header, is_restless: bool) -> Vec<[Pad; 2]> {
    let mut game = Offline::<Arena>::new(header).expect("the setup is sound");
    let mut bots = [0, 1].map(|seat| (SeatId(seat), Bot::new(SeatId(seat), 1)));
    let frame = |number: usize| {
        let pads = bots.each_mut().map(|(seat, bot)| {
            let runner = game.runner();
            let (mut stick, command) =
                bot.play(runner.ticks(), runner.state().fighters(), runner.setup());
            if is_restless {
                let tremble = Stick::towards(Angle::from_degrees(number as i32 * 100));
                (stick.x, stick.y) =
                    (stick.x / 8 * 7 + tremble.x / 8, stick.y / 8 * 7 + tremble.y / 8);
            }
            game.set_input(*seat, &stick);
            command.iter().for_each(|command| game.command(*seat, command));
            (stick, command)
        });
        game.step();
        pads
    };
    // The first frames are idle, so that it does not matter how soon a library takes an input.
    std::iter::repeat_n(Default::default(), 10).chain((10..FRAMES).map(frame)).collect()
}
