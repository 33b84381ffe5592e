//! `tercio rules`: prints the built-in rules, or the schema of rules files.

use serde_json::json;
use tercio::rts::Rules;

use crate::failure::{Result, Status};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// Print a JSON Schema instead, with which an editor completes and checks rules files
    #[arg(long)]
    schema: bool,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let (field, text) = match args.schema {
        true => ("schema", Rules::json_schema()),
        false => ("toml", Rules::BUILT_IN_TEXT.replace('\r', "")),
    };
    out.emit(&json!({ field: text }), || text.trim_end().to_owned());
    Ok(Status::Success)
}
