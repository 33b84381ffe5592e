//! `tercio replay state`.

use std::path::PathBuf;

use serde_json::{Map, Value, json};
use tercio::replay::Playback;

use super::Moment;
use crate::failure::{Result, Status};
use crate::game::{CustomGame, Playable};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    file: PathBuf,

    #[command(flatten)]
    moment: Moment,

    /// Only the fields whose path starts with this, such as "players" or "units[17]"
    #[arg(long, value_name = "PATH", default_value = "", hide_default_value = true)]
    only: String,
}

pub fn run<E: CustomGame>(args: &Args, out: &Output) -> Result<Status> {
    super::with_playback!(E, &args.file, out, show(args, out))
}

fn show<G: Playable>(mut playback: Playback<G>, args: &Args, out: &Output) -> Result<Status> {
    playback.seek(args.moment.position(&playback)?);
    let (hash, dump) = (playback.hash(), tercio::check::dump(playback.state()));
    let lines: Vec<_> = dump.lines().filter(|line| line.starts_with(&args.only)).collect();
    if lines.is_empty() {
        out.note(format_args!("note: no field's path starts with {:?}", args.only));
    }
    let fields = lines.iter().filter_map(|line| line.split_once(": "));
    let fields: Map<_, _> = fields.map(|(path, value)| (path.into(), Value::from(value))).collect();
    let record = json!({
        "turn": playback.position().checked_sub(1),
        "game_seconds": super::seconds_at(&playback, playback.position()),
        "hash": hash,
        "values": fields,
    });
    out.emit(&record, || lines.join("\n"));
    Ok(super::soundness(&mut playback, out))
}
