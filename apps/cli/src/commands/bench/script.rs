//! `tercio bench script`.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::json;
use tercio::rts::{Bot, Scene, StandardBot, TICK_RATE};
use tercio::{SeatId, Simulation, Start};

use super::TICKS_PER_TURN;
use crate::custom;
use crate::failure::{Failure, Result, Status};
use crate::output::Output;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    /// A custom game's folder, or a built-in game's name
    custom: PathBuf,

    /// Seats in the match
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=16))]
    players: u16,

    /// A limit in game time
    #[arg(long, value_name = "S", default_value_t = 1800, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    seconds: u32,

    /// Seeds the dice
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

thread_local! {
    /// When the script last started to work, and how long it had worked by then.
    static WORKED: Cell<(Instant, Duration)> = Cell::new((Instant::now(), Duration::ZERO));
}

fn probe(starts: bool) {
    let ((since, total), now) = (WORKED.get(), Instant::now());
    WORKED.set((now, if starts { total } else { total + (now - since) }));
}

/// The time includes the hash after every turn, and not the bots' own thinking.
pub fn run(args: &Args, out: &Output) -> Result<Status> {
    let mut game = custom::load(&args.custom)?;
    game.script = game.script.with_probe(probe);
    let start = Start::new(args.seed, TICK_RATE).with_players(args.players);
    let setup = game.setup(&start).map_err(Failure::input)?;
    let mut scene: Scene = Scene::new(setup, &start).map_err(Failure::input)?;
    let mut bots: Vec<_> = (0..args.players).map(|_| StandardBot::new(args.seed)).collect();
    let (mut all, mut commands) = (Duration::ZERO, Vec::new());
    while !scene.rts().is_over() && scene.ticks() < u64::from(args.seconds) * u64::from(TICK_RATE) {
        for (seat, bot) in (0..).map(SeatId).zip(&mut bots) {
            bot.think(&scene.rts().view(seat), &mut commands);
            commands.drain(..).for_each(|command| scene.command(seat, command));
        }
        let began = Instant::now();
        (0..TICKS_PER_TURN).for_each(|_| _ = scene.step());
        scene.rts_mut().state_hash();
        all += began.elapsed();
    }
    let (ticks, outcome) = (scene.ticks(), scene.rts().outcome());
    let [tick_us, script_us] =
        [all, WORKED.get().1].map(|it| it.as_secs_f64() * 1e6 / ticks as f64);
    let share = script_us / tick_us;
    let record = json!({ "ticks": ticks, "tick_us": tick_us, "script_us": script_us, "script_share": share, "outcome": outcome });
    out.emit(&record, || {
        let (percent, result) = (share * 100.0, report::result(&outcome));
        format!("A tick took {tick_us:.1} µs, and the script {script_us:.1} µs of that: {percent:.0}%.\nAfter {ticks} ticks: {result}.")
    });
    Ok(Status::of_check(outcome.fault().is_none()))
}
