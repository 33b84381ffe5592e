//! The subcommands, one file each. A file has an `Args` and a `run(args, out)`.

mod completions;
mod path;

use clap::Subcommand;

use crate::failure::{Result, Status};
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Find the shortest path for every row of a benchmark file, and check its length
    Path(path::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, out: &Output) -> Result<Status> {
        match self {
            Self::Path(args) => path::run(args, out),
            Self::Completions(args) => completions::run(args, out),
        }
    }
}
