//! Whole matches among bots.

mod choices;
mod chronicle;
mod skills;
mod skirmish;
mod standard;
mod terrain;

use tercio_bot::Skirmish;
use tercio_core::{Header, Start};
use tercio_rts::{Map, Rts, Rules, Setup, TICK_RATE};

fn header(setup: &Setup, players: u16, seed: u64, seconds: u64) -> Header {
    Header::of::<Rts>(setup, Start::new(seed, TICK_RATE).with_players(players))
        .with_limit_seconds(seconds)
}

/// Two seats on a generated map, with no bots yet.
fn duel(rules: Rules, seed: u64, seconds: u64) -> Skirmish {
    Skirmish::new(&header(&Setup::new(Map::generate(2, seed), rules), 2, seed, seconds)).unwrap()
}
