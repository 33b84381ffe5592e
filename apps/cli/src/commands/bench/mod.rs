//! `tercio bench`: times the standard battle, or a script.

mod script;

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use serde_json::json;
use tercio::Simulation;
use tercio::nav::Workers;
use tercio::rts::{MAX_UNITS, Scene};

use crate::failure::{Failure, Result, Status};
use crate::output::Output;
use crate::text;

/// The state is hashed after every turn of 100 ms.
const TICKS_PER_TURN: u32 = 2;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    work: Work,
}

#[derive(clap::Subcommand)]
enum Work {
    /// Two blocks of soldiers attack-move through each other for 30 game seconds, with vision and hashing
    Battle {
        /// Units in all. Above 10,000, fields of that many lie side by side
        #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(2..=MAX_UNITS as i64))]
        units: u32,
        /// Threads that share the work. They never change the hash
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=Workers::MAX_THREADS as i64))]
        threads: u16,
        /// Seeds the dice
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Bots play a custom game, to see what share of the time its script takes
    Script(script::Args),
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    match args.work {
        Work::Battle { units, threads, seed } => battle(units, threads, seed, out),
        Work::Script(args) => script::run(&args, out),
    }
}

fn battle(units: u32, threads: u16, seed: u64, out: &Output) -> Result<Status> {
    let workers = Workers::default().with_threads(threads.into());
    let mut scene = Scene::standard_battle(units, seed, workers).map_err(Failure::input)?;
    let bar = out.progress(Some(Scene::BATTLE_TICKS.into()), "ticks");
    let (mut unit_ticks, mut worst, mut hash) = (0, Duration::ZERO, Default::default());
    let (cpu, wall) = (ProcessTime::now(), Instant::now());
    for tick in 1..=Scene::BATTLE_TICKS {
        let began = Instant::now();
        unit_ticks += scene.rts().view_all().unit_count() as u64;
        scene.step();
        if tick % TICKS_PER_TURN == 0 {
            hash = scene.rts_mut().state_hash();
        }
        worst = worst.max(began.elapsed());
        bar.inc(1);
    }
    let (cost_ns, wall_ms) =
        (cpu.elapsed().as_secs_f64() * 1e9 / unit_ticks as f64, wall.elapsed().as_secs_f64() * 1e3);
    bar.finish_and_clear();
    let (survivors, worst_ms) =
        (scene.rts().view_all().unit_count() as u64, worst.as_secs_f64() * 1e3);
    let record = json!({
        "units": units, "threads": threads, "ticks": Scene::BATTLE_TICKS, "unit_ticks": unit_ticks, "survivors": survivors,
        "ns_per_unit_tick": cost_ns, "wall_ms": wall_ms, "worst_tick_ms": worst_ms, "final_hash": hash,
    });
    out.emit(&record, || {
        format!(
            "{} fought for {} ticks on {}, leaving {}.\n{cost_ns:.1} ns of CPU per unit and tick; {wall_ms:.0} ms elapsed; worst tick {worst_ms:.2} ms.\nFinal hash {hash}",
            text::count(units.into(), "unit"),
            Scene::BATTLE_TICKS,
            text::count(threads.into(), "thread"),
            text::count(survivors, "survivor"),
        )
    });
    Ok(Status::Success)
}
