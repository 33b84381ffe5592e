//! `tercio rules`: prints the built-in rules.

use serde_json::json;
use tercio::rts::Rules;

use crate::failure::{Result, Status};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, out: &Output) -> Result<Status> {
    let text = Rules::BUILT_IN_TEXT.replace('\r', "");
    out.emit(&json!({ "toml": text }), || text.trim_end().to_owned());
    Ok(Status::Success)
}
