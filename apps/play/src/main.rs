//! `tercio-play`: the window, with the two built-in games.

use std::process::ExitCode;

use clap::Parser;
use tercio_common::{escape, with_game};
use tercio_play::Args;

fn main() -> ExitCode {
    let args = Args::parse();
    let played = args.game().and_then(|game| with_game!(game, G => tercio_play::run::<G>(args)));
    let Err(failure) = played else { return ExitCode::SUCCESS };
    eprintln!("error: {}", escape::lines(failure.message()));
    ExitCode::from(failure.status() as u8)
}
