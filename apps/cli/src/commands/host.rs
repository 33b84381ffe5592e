//! `tercio host`.

use std::path::{Path, PathBuf};

use serde_json::json;
use tercio::Turn;
use tercio::net::{Client, MatchConfig};
use tercio::replay::SavedGame;

use crate::failure::{Failure, Result, Status};
use crate::game::{GameName, Playable, with_game};
use crate::match_options::MatchOptions;
use crate::output::Output;
use crate::play::{self, PlayerFlags};
use crate::signals::{Interrupt, SIGINT};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// The UDP address for the other players; [::]:7450 is every address, and port 0 a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7450")]
    listen: String,

    /// Go on with the match in this replay, with its map, rules and seats
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "map", "rules", "players", "teams", "seed", "army", "turn_ms"])]
    resume: Option<PathBuf>,

    /// The first turn to play anew [default: where the replay ends]
    #[arg(long, value_name = "N", requires = "resume")]
    turn: Option<u64>,

    #[command(flatten)]
    player: PlayerFlags,

    #[command(flatten)]
    options: MatchOptions,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let Some(file) = &args.resume else {
        let options = &args.options;
        return with_game!(options.game(), G => host::<G>(&args, options.config::<G>()?, Vec::new(), out));
    };
    let (header, turns) = read_saved(file, args.turn)?.into_parts();
    with_game!(GameName::recorded_as(header.game()).unwrap_or_default(), G => {
        host::<G>(&args, args.options.config_after::<G>(header)?, turns, out)
    })
}

fn host<G: Playable>(
    args: &Args,
    config: MatchConfig,
    earlier_turns: Vec<Turn>,
    out: &Output,
) -> Result<Status> {
    let (seed, interrupt) = (config.header().start().seed(), Interrupt::on(&[SIGINT]));
    let client =
        Client::<G>::host(&args.listen, config, args.player.options()?.resuming(earlier_turns))?;
    let (address, fingerprint) = (client.peer().address(), client.peer().fingerprint());
    let record = json!({ "event": "listening", "address": address, "fingerprint": fingerprint, "http": null, "seed": seed });
    out.emit(&record, || {
        let name = text::shell_word(&args.player.match_name);
        format!(
            "Hosting on {address}, with seed {seed}. Others join with:\n  \
             tercio join {address} --fingerprint {fingerprint} --match {name} --bot"
        )
    });
    play::summarize(play::narrated(client, &args.player, &interrupt, out), &args.player, out)
}

fn read_saved(file: &Path, turn: Option<u64>) -> Result<SavedGame> {
    let source = super::replay::read(file)?;
    let saved = match turn {
        Some(turn) => SavedGame::read_until(source, turn),
        None => SavedGame::read(source),
    };
    saved.map_err(|error| Failure::file(file, error))
}
