//! The subcommands, one file each. A file has an `Args` and a `run(args, out)`.

mod completions;

use clap::Subcommand;

use crate::failure::{Result, Status};
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, out: &Output) -> Result<Status> {
        match self {
            Self::Completions(args) => completions::run(args, out),
        }
    }
}
