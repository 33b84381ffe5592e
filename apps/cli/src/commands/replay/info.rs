//! `tercio replay info`.

use std::path::PathBuf;

use serde_json::json;
use tercio::Occupant;
use tercio::replay::Playback;

use crate::failure::{Result, Status};
use crate::game::{Playable, rts};
use crate::output::Output;
use crate::{report, text};

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    file: PathBuf,
}

pub fn run(args: &Args, out: &Output) -> Result<Status> {
    super::with_playback!(&args.file, out, show(args, out))
}

fn show<G: Playable>(mut playback: Playback<G>, args: &Args, out: &Output) -> Result<Status> {
    let spinner = out.progress(None, "turns");
    playback.discard_snapshots();
    playback.seek(playback.length());
    drop(spinner);
    let (header, outcome, hash) =
        (playback.header().clone(), playback.runner().outcome(), playback.hash());
    let seconds = super::seconds_at(&playback, playback.length());
    let (map, width, height) = G::map_info(playback.runner().setup());
    let mut commands = vec![0_u64; header.start().seats().len()];
    for command in playback.turns().iter().flat_map(|recorded| recorded.turn().commands()) {
        commands.get_mut(command.seat().index()).into_iter().for_each(|count| *count += 1);
    }
    let factions = rts::factions(&header);
    let pace = |count: u64| count as f64 * 60.0 / seconds.max(1.0);
    let seats = header.start().seats().iter().zip(commands).enumerate();
    let seats = seats.filter(|(_, (seat, _))| seat.occupant() != Occupant::Empty);
    let records = seats.clone().map(|(index, (seat, count))| {
        json!({ "player": index, "name": seat.name(), "team": seat.team(), "faction": factions.get(index), "commands": count, "commands_per_minute": pace(count) })
    });
    let record = json!({
        "file": args.file.to_string_lossy(),
        "game": header.game(),
        "seed": header.start().seed(),
        "map": { "name": map, "width": width, "height": height },
        "started_at": playback.provenance().started_at(),
        "turns": playback.length(),
        "game_seconds": seconds,
        "whole": playback.fault().is_none(),
        "final_hash": hash,
        "winner": outcome.winner(),
        "outcome": outcome,
        "factions": factions,
        "seats": records.collect::<Vec<_>>(),
    });
    out.emit(&record, || {
        let paces: Vec<_> = seats.map(|(_, (seat, count))| format!("{} {:.0}", text::line(seat.name()), pace(count))).collect();
        let started = playback.provenance().started_at().map(|time| format!("Started  {}\n", text::utc(time)));
        format!(
            "Map      {}, {width} x {height}, seed {}\n{}Length   {} ({})\nResult   {}\nPace     {} commands a minute\n\n{}",
            text::line(map),
            header.start().seed(),
            started.unwrap_or_default(),
            text::clock(seconds),
            text::count(playback.length(), "turn"),
            report::result(&outcome),
            paces.join(", "),
            report::seats(&header, &outcome),
        )
    });
    Ok(super::soundness(&mut playback, out))
}
