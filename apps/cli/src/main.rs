//! The `tercio` command.

mod assignment;
mod commands;
mod destination;
mod failure;
mod files;
mod game;
mod logs;
mod maps;
mod match_options;
mod output;
mod picture;
mod play;
mod progress;
mod report;
mod resume;
mod rules;
mod scenarios;
mod signals;
mod standing;
mod text;
mod thin_flags;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::output::Output;

const EXIT_STATUSES: &str = "Exit status: 0 success; 1 a check failed; 2 bad usage or unreadable input; \
                             3 refused by, or lost contact with, the other side.";

/// A deterministic lockstep RTS engine: play, host, relay and verify matches.
#[derive(Parser)]
#[command(name = "tercio", version, after_help = EXIT_STATUSES, max_term_width = 110)]
struct Cli {
    /// Print one JSON object a line; the last line is the summary
    #[arg(long, global = true)]
    json: bool,

    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let out = Output::new(cli.json);
    let status = cli.command.run(&out).unwrap_or_else(|failure| {
        out.fail(&failure);
        failure.status()
    });
    ExitCode::from(out.finish(status) as u8)
}
