//! The subcommands, one file each. A file has an `Args` and a `run(args, out)`.

mod batch;
mod bench;
mod check;
mod completions;
mod demo;
mod host;
mod join;
mod lab;
mod load;
mod matches;
mod new;
mod path;
mod ping;
mod relay;
mod replay;
mod rules;
mod run;
mod verify;

use clap::Subcommand;

use crate::failure::{Result, Status};
use crate::game::CustomGame;
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Let bots play a match over QUIC on loopback, and verify its replay
    Demo(demo::Args),
    /// Host one match and play in it
    Host(host::Args),
    /// Join a match by its invitation or its address, or create one on a relay
    Join(join::Args),
    /// Serve many matches, with a journal and a signed replay of each
    Relay(relay::Args),
    /// List the matches of a relay, or of the local network
    Matches(matches::Args),
    /// Measure the round trips to relays
    Ping(ping::Args),
    /// Fill a relay with light clients, to see how many it holds
    Load(load::Args),
    /// Simulate replays again and check every hash
    Verify(verify::Args),
    /// Play a match in virtual time over simulated links, or check thousands with random faults
    Lab(lab::Args),
    /// Look into a replay: its facts, commands, state and pictures
    Replay(replay::Args),
    /// Play a scenario without a network, and report on each group
    Run(run::Args),
    /// Play many bot matches on all cores, with no network or clock
    Batch(batch::Args),
    /// Start a custom game in a new folder
    New(new::Args),
    /// Validate maps, rules, scenarios and custom games
    Check(check::Args),
    /// Print the built-in rules, as a start for your own
    Rules(rules::Args),
    /// Measure the simulation's speed
    Bench(bench::Args),
    /// Find the shortest path for every row of a benchmark file, and check its length
    Path(path::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run<E: CustomGame>(self, out: &Output) -> Result<Status> {
        match self {
            Self::Demo(args) => demo::run::<E>(args, out),
            Self::Host(args) => host::run::<E>(args, out),
            Self::Join(args) => join::run::<E>(args, out),
            Self::Relay(args) => relay::run::<E>(args, out),
            Self::Matches(args) => matches::run(args, out),
            Self::Ping(args) => ping::run(args, out),
            Self::Load(args) => load::run(args, out),
            Self::Verify(args) => verify::run::<E>(args, out),
            Self::Lab(args) => lab::run::<E>(args, out),
            Self::Replay(args) => replay::run::<E>(args, out),
            Self::Run(args) => run::run(args, out),
            Self::Batch(args) => batch::run::<E>(args, out),
            Self::New(args) => new::run(args, out),
            Self::Check(args) => check::run(args, out),
            Self::Rules(args) => rules::run(args, out),
            Self::Bench(args) => bench::run(args, out),
            Self::Path(args) => path::run(args, out),
            Self::Completions(args) => completions::run(args, out),
        }
    }
}
