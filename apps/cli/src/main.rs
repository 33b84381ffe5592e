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
mod records;
mod report;
mod resume;
mod rules;
mod scenarios;
mod signals;
mod standing;
#[cfg(test)]
mod surface;
mod text;
mod thin_flags;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::failure::Failure;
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
    let cli = Cli::try_parse().unwrap_or_else(|error| refuse(&error));
    let out = Output::new(cli.json);
    let status = cli.command.run(&out).unwrap_or_else(|failure| {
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

#[test]
fn the_listing_is_current() {
    surface::check_listing(<Cli as clap::CommandFactory>::command(), "tercio-command.txt");
}
