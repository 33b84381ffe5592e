//! Starting a match anew, or from a saved game.

use std::path::{Path, PathBuf};

use tercio::Runner;
use tercio::net::{MatchConfig, Options};
use tercio::replay::SavedGame;

use crate::failure::{Failure, Result};
use crate::files;
use crate::game::{GameName, Playable};
use crate::match_options::MatchOptions;

#[derive(clap::Args)]
pub struct ResumeFlags {
    /// Go on with the match in this replay, with its map, rules and seats
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "map", "rules", "custom", "custom_options", "players", "teams", "seat_options", "seed", "army", "turn_ms"])]
    resume: Option<PathBuf>,

    /// The first turn to play anew [default: where the replay ends]
    #[arg(long, value_name = "N", requires = "resume")]
    turn: Option<u64>,
}

/// What a match starts from.
pub struct MatchSource(Option<SavedGame>);

impl ResumeFlags {
    /// `replaced` is the file that the new replay is to overwrite.
    pub fn read(&self, replaced: Option<&Path>) -> Result<MatchSource> {
        let Some(file) = &self.resume else { return Ok(MatchSource(None)) };
        if replaced.is_some_and(|replaced| files::is_same(file, replaced)) {
            let why = "--overwrite would replace the saved game itself; give --out another name";
            return Err(Failure::file(file, why));
        }
        let source = files::open_replay(file)?;
        let saved = match self.turn {
            Some(turn) => SavedGame::read_until(source, turn),
            None => SavedGame::read(source),
        };
        saved.map(|saved| MatchSource(Some(saved))).map_err(|error| Failure::file(file, error))
    }
}

impl MatchSource {
    /// The saved game's game, or else the one that was asked for, if any.
    pub fn game(&self, options: &MatchOptions) -> Option<GameName> {
        let recorded =
            |it: &SavedGame| GameName::recorded_as(it.header().game()).unwrap_or_default();
        self.0.as_ref().map(recorded).or(options.basics.game)
    }

    /// The match, and how this player enters it.
    pub fn prepare<G: Playable>(
        &self,
        options: &MatchOptions,
        player: Options,
    ) -> Result<(MatchConfig, Options)> {
        let Some(saved) = &self.0 else { return Ok((options.config::<G>()?, player)) };
        check_playable::<G>(saved)?;
        let player = player.resuming(saved.turns().to_vec()).with_seats_of(saved.provenance());
        let own_seat = player.seat_in(saved.header());
        Ok((options.config_after::<G>(saved.header().clone(), own_seat)?, player))
    }
}

/// A game is over some turns before its log ends, and only running it tells when.
fn check_playable<G: Playable>(saved: &SavedGame) -> Result<()> {
    let mut runner = Runner::<G>::new(saved.header()).map_err(Failure::input)?;
    for turn in saved.turns().iter().filter(|_| saved.was_decided()) {
        runner.run_turn(turn);
        runner.drain_events().for_each(drop);
        if runner.is_over() {
            return Err(Failure::input(format_args!(
                "the saved match was decided in turn {}; pass --turn with an earlier one",
                turn.number()
            )));
        }
    }
    Ok(())
}
