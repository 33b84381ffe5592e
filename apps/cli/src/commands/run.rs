//! `tercio run`: plays a scenario and reports on its groups.

use std::path::PathBuf;

use serde_json::{Map, Value, json};
use tercio::rts::{GroupReport, MAX_DOCUMENT_BYTES, TICK_RATE};

use crate::failure::{Result, Status};
use crate::game::decimal;
use crate::output::Output;
use crate::{files, scenarios, text};

#[derive(clap::Args)]
pub struct Args {
    /// A TOML file with a map, a length in seconds, and [[spawn]] and [[order]] tables
    scenario: PathBuf,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let mut run =
        scenarios::stage(&args.scenario, &files::read(&args.scenario, MAX_DOCUMENT_BYTES as u64)?)?;
    let warn = |warning: String| {
        out.note(format_args!("{}: warning: {warning}", text::path(&args.scenario)))
    };
    run.warnings().iter().cloned().for_each(warn);
    let warned = run.warnings().len();
    let bar = out.progress(Some(run.length().into()), "ticks");
    while run.step() {
        bar.inc(1);
    }
    bar.finish_and_clear();
    run.warnings()[warned..].iter().cloned().for_each(warn);
    for (second, seat, reason) in run.refusals() {
        out.note(format_args!(
            "at {:.2} s, an order of player {seat} was refused: {reason}",
            decimal(*second)
        ));
    }
    let (groups, hash) = (run.groups(), run.hash());
    let by_name: Map<String, Value> =
        groups.iter().map(|group| (group.name.clone(), record(group))).collect();
    out.emit(
        &json!({ "final_hash": hash, "game_seconds": seconds(run.length()), "groups": by_name }),
        || {
            let rows: Vec<_> = groups.iter().map(row).collect();
            format!(
                "{}\nFinal hash {hash}",
                text::table(&["Group", "Alive", "Idle", "Last moved", "Centre"], &rows)
            )
        },
    );
    Ok(Status::Success)
}

fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(TICK_RATE)
}

fn record(group: &GroupReport) -> Value {
    json!({
        "spawned": group.spawned,
        "alive": group.positions.len(),
        "idle": group.idle,
        "last_moved_s": seconds(group.last_moved_tick),
        "positions": group.positions.iter().map(|at| [decimal(at.x), decimal(at.y)]).collect::<Vec<_>>(),
    })
}

fn row(group: &GroupReport) -> Vec<String> {
    let alive = group.positions.len();
    let (x, y) = group
        .positions
        .iter()
        .fold((0.0, 0.0), |(x, y), at| (x + decimal(at.x), y + decimal(at.y)));
    vec![
        text::line(&group.name),
        format!("{alive} of {}", group.spawned),
        group.idle.to_string(),
        if group.last_moved_tick == 0 {
            "never".to_owned()
        } else {
            format!("{:.2} s", seconds(group.last_moved_tick))
        },
        if alive == 0 {
            "-".to_owned()
        } else {
            format!("{:.1}, {:.1}", x / alive as f64, y / alive as f64)
        },
    ]
}
