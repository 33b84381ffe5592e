//! `tercio completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use crate::failure::{Result, Status};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will load the script
    shell: Shell,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "tercio", &mut script);
    let script = String::from_utf8_lossy(&script);
    out.emit(&json!({ "shell": args.shell.to_string(), "script": script }), || script.to_string());
    Ok(Status::Success)
}
