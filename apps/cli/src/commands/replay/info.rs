//! `tercio replay info`.

use std::io::Read;
use std::path::PathBuf;

use serde_json::json;
use tercio::replay::{Playback, Provenance};
use tercio::rts::Rts;
use tercio::{Header, Occupant, Outcome, StateHash, Turn};

use super::unknown::Recording;
use crate::failure::{Result, Status};
use crate::game::{CustomGame, Playable, rts};
use crate::output::Output;
use crate::{report, text};

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    file: PathBuf,
}

/// What is told of a replay.
struct Facts<'a> {
    header: &'a Header,
    provenance: &'a Provenance,
    turns: Vec<&'a Turn>,
    /// Its name, width and height.
    map: Option<(&'a str, i32, i32)>,
    is_whole: bool,
    hash: Option<StateHash>,
    outcome: Outcome,
}

pub fn run<E: CustomGame>(args: &Args, out: &Output) -> Result<Status> {
    super::with_playback!(E, &args.file, out, show(args, out) else |source| show_unknown(source, args, out))
}

fn show<G: Playable>(mut playback: Playback<G>, args: &Args, out: &Output) -> Result<Status> {
    let spinner = out.progress(None, "turns");
    playback.discard_snapshots();
    playback.seek(playback.length());
    drop(spinner);
    let facts = Facts {
        hash: Some(playback.hash()),
        header: playback.header(),
        provenance: playback.provenance(),
        turns: playback.turns().iter().map(|it| it.turn()).collect(),
        map: Some(G::map_info(playback.runner().setup())),
        is_whole: playback.fault().is_none(),
        outcome: playback.runner().outcome(),
    };
    print(facts, args, out);
    Ok(super::soundness(&mut playback, out))
}

/// The result and the hash are as the file claims them.
fn show_unknown(source: impl Read, args: &Args, out: &Output) -> Result<Status> {
    let recording = Recording::read(&args.file, source, out)?;
    let (setup, footer) = (rts::setup_of(&recording.header), recording.footer.as_ref());
    let facts = Facts {
        header: &recording.header,
        provenance: &recording.provenance,
        turns: recording.turns.iter().collect(),
        map: setup.as_ref().map(<Rts>::map_info),
        is_whole: recording.fault.is_none(),
        hash: footer.and_then(|it| it.final_hash()),
        outcome: footer.and_then(|it| it.outcome()).cloned().unwrap_or_default(),
    };
    print(facts, args, out);
    Ok(recording.status())
}

fn print(facts: Facts<'_>, args: &Args, out: &Output) {
    let Facts { header, provenance, turns, map, is_whole, hash, outcome } = facts;
    let length = turns.len() as u64;
    let seconds = header.game_time(length).as_secs_f64();
    let mut commands = vec![0_u64; header.start().seats().len()];
    for command in turns.iter().flat_map(|turn| turn.commands()) {
        commands.get_mut(command.seat().index()).into_iter().for_each(|count| *count += 1);
    }
    let factions = rts::factions(header);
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
        "map": map.map(|(name, width, height)| json!({ "name": name, "width": width, "height": height })),
        "started_at": provenance.started_at(),
        "turns": length,
        "game_seconds": seconds,
        "whole": is_whole,
        "final_hash": hash,
        "winner": outcome.winner(),
        "outcome": outcome,
        "factions": factions,
        "seats": records.collect::<Vec<_>>(),
    });
    out.emit(&record, || {
        let paces: Vec<_> = seats.map(|(_, (seat, count))| format!("{} {:.0}", text::line(seat.name()), pace(count))).collect();
        let started = provenance.started_at().map(|time| format!("Started  {}\n", text::utc(time)));
        let map = map.map(|(name, width, height)| format!("{}, {width} x {height}", text::line(name)));
        format!(
            "Map      {}, seed {}\n{}Length   {} ({})\nResult   {}\nPace     {} commands a minute\n\n{}",
            map.unwrap_or_else(|| "unknown".into()),
            header.start().seed(),
            started.unwrap_or_default(),
            text::clock(seconds),
            text::count(length, "turn"),
            report::result(&outcome),
            paces.join(", "),
            report::seats(header, &outcome),
        )
    });
}
