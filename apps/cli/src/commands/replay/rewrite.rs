//! `tercio replay index` and `tercio replay strip-chat`.

use std::path::PathBuf;

use serde_json::json;
use tercio::replay;

use crate::failure::{Result, Status};
use crate::game::with_game;
use crate::output::Output;
use crate::{files, text};

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    file: PathBuf,

    /// Where the copy goes; it may be the replay itself
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct IndexArgs {
    #[command(flatten)]
    files: Args,

    /// Turns from one snapshot to the next
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    every_turns: u64,
}

pub fn index(args: &IndexArgs, out: &Output) -> Result<Status> {
    let ((game, source), _spinner) =
        (super::source(&args.files.file)?, out.progress(None, "turns"));
    super::write(
        &args.files.out,
        |sink| with_game!(game, G => replay::add_snapshots::<G>(source, sink, args.every_turns)),
    )?;
    done(&args.files, out)
}

pub fn strip_chat(args: &Args, out: &Output) -> Result<Status> {
    let source = files::open_replay(&args.file)?;
    super::write(&args.out, |sink| replay::remove_chat(source, sink))?;
    done(args, out)
}

fn done(args: &Args, out: &Output) -> Result<Status> {
    out.emit(&json!({ "file": args.out.to_string_lossy() }), || {
        format!("Wrote {}", text::path(&args.out))
    });
    Ok(Status::Success)
}
