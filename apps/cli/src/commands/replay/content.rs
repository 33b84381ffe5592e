//! `tercio replay rules` and `tercio replay map`.

use std::path::PathBuf;

use serde_json::json;
use tercio::replay::Reader;
use tercio::rts::Setup;

use crate::failure::{Failure, Result, Status};
use crate::files;
use crate::game::rts;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The replay
    file: PathBuf,
}

pub fn rules(args: &Args, out: &Output) -> Result<Status> {
    print(args, out, "toml", |setup| setup.rules().to_toml())
}

pub fn map(args: &Args, out: &Output) -> Result<Status> {
    print(args, out, "tmx", |setup| setup.map().to_tiled())
}

fn print(args: &Args, out: &Output, field: &str, text: fn(&Setup) -> String) -> Result<Status> {
    let reader = Reader::new(files::open_replay(&args.file)?);
    let reader = reader.map_err(|error| super::read_failure(&args.file, &error))?;
    let setup = rts::setup_of(reader.header());
    let text =
        text(&setup.ok_or_else(|| Failure::file(&args.file, "it holds no match of the RTS"))?);
    out.emit(&json!({ field: text }), || text.trim_end().to_owned());
    Ok(Status::Success)
}
