//! The `tercio` command. A studio builds it for its own game by calling [`run`] from `main`.

mod assignment;
mod commands;
mod game;
mod logs;
mod match_options;
mod output;
mod picture;
mod play;
mod player_stats;
mod progress;
mod records;
mod replay_files;
mod report;
mod resume;
mod scenarios;
mod script_log;
mod text;
mod thin_flags;

use std::process::ExitCode;

use clap::Parser;
pub use tercio_common::game::CustomGame;
use tercio_common::{custom, failure, files, maps, rules, signals};

use crate::commands::Command;
use crate::failure::Failure;
use crate::output::Output;

const EXIT_STATUSES: &str = "Exit status: 0 success; 1 a check failed; 2 bad usage or unreadable input; \
                             3 refused by, or lost contact with, the other side.";

/// A deterministic lockstep RTS engine: play, host, relay and verify matches.
#[derive(Parser)]
#[command(name = "tercio", version, after_help = EXIT_STATUSES, max_term_width = 110)]
pub struct Cli {
    /// Print one JSON object a line; the last line is the summary
    #[arg(long, global = true)]
    json: bool,

    #[command(subcommand)]
    command: Command,
}

/// Runs the command that this process was started with. The RTS has the extension `E`.
pub fn run<E: CustomGame>() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| refuse(&error));
    let out = Output::new(cli.json);
    let status = cli.command.run::<E>(&out).unwrap_or_else(|failure| {
        out.fail(&failure);
        failure.status()
    });
    ExitCode::from(out.finish(status) as u8)
}

/// Prints help or a mistake in the flags, and exits. A script hears of the mistake in JSON too.
fn refuse(error: &clap::Error) -> ! {
    if error.use_stderr() {
        let out = Output::new(std::env::args_os().any(|argument| argument == "--json"));
        let message = error.to_string();
        let cause = message.split("\n\n").next().unwrap_or_default();
        out.record_failure(&Failure::input(cause.trim_start_matches("error: ")));
    }
    error.exit()
}
