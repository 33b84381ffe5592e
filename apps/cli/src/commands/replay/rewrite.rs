//! `tercio replay index` and `tercio replay strip-chat`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;
use tercio::replay;

use crate::failure::{Result, Status};
use crate::game::{CustomGame, with_game};
use crate::output::Output;
use crate::{files, text};

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    file: PathBuf,

    /// Where the copy goes; it may be the replay itself. Beside any other file it gets a free name
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Replace the file at --out
    #[arg(long)]
    overwrite: bool,
}

#[derive(clap::Args)]
pub struct IndexArgs {
    #[command(flatten)]
    files: Args,

    /// Turns from one snapshot to the next
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    every_turns: u64,
}

pub fn index<E: CustomGame>(args: &IndexArgs, out: &Output) -> Result<Status> {
    let (game, source) = super::source(&args.files.file)?;
    copy(&args.files, out, |sink| {
        let _spinner = out.progress(None, "turns");
        with_game!(E, game, replay::add_snapshots(source, sink, args.every_turns))
    })
}

pub fn strip_chat(args: &Args, out: &Output) -> Result<Status> {
    let source = files::open_replay(&args.file)?;
    copy(args, out, |sink| replay::remove_chat(source, sink))
}

fn copy(
    args: &Args,
    out: &Output,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<Status> {
    let [source, target] = [&args.file, &args.out].map(|path| path.canonicalize().ok());
    let path =
        super::write(&args.out, args.overwrite || source.is_some() && source == target, fill)?;
    out.emit(&json!({ "file": path.to_string_lossy() }), || format!("Wrote {}", text::path(&path)));
    Ok(Status::Success)
}
