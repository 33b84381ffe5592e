//! `tercio replay log`.

use std::path::PathBuf;

use serde_json::json;
use tercio::replay::Playback;

use crate::failure::{Result, Status};
use crate::game::{CustomGame, Playable};
use crate::output::Output;
use crate::script_log::{self, ScriptLog};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    file: PathBuf,
}

pub fn run<E: CustomGame>(args: &Args, out: &Output) -> Result<Status> {
    super::with_playback!(E, &args.file, out, show(out))
}

fn show<G: Playable>(mut playback: Playback<G>, out: &Output) -> Result<Status> {
    let (mut log, mut rows) = (ScriptLog::default(), 0_u64);
    playback.discard_snapshots();
    while !out.is_closed() && playback.step() {
        playback.drain_events().for_each(drop);
        for (second, text) in log.take_new(playback.state().script_log()) {
            out.emit(&json!({ "game_seconds": second, "text": text }), || {
                script_log::line(second, &text)
            });
            rows += 1;
        }
    }
    let outcome = playback.runner().outcome();
    outcome.fault().into_iter().for_each(|it| out.note(format_args!("error: {}", text::line(it))));
    out.record(&json!({ "rows": rows, "fault": outcome.fault() }));
    Ok(super::soundness(&mut playback, out))
}
