//! Starting a match anew, or from a saved game.

use std::path::PathBuf;

use tercio::net::MatchConfig;
use tercio::replay::SavedGame;
use tercio::{Header, Turn};

use crate::failure::{Failure, Result};
use crate::files;
use crate::game::{GameName, Playable};
use crate::match_options::MatchOptions;

#[derive(clap::Args)]
pub struct ResumeFlags {
    /// Go on with the match in this replay, with its map, rules and seats
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "map", "rules", "players", "teams", "seed", "army", "turn_ms"])]
    resume: Option<PathBuf>,

    /// The first turn to play anew [default: where the replay ends]
    #[arg(long, value_name = "N", requires = "resume")]
    turn: Option<u64>,
}

/// What a match starts from.
#[derive(Default)]
pub struct MatchSource {
    saved: Option<Header>,
    pub turns: Vec<Turn>,
}

impl ResumeFlags {
    pub fn read(&self) -> Result<MatchSource> {
        let Some(file) = &self.resume else { return Ok(MatchSource::default()) };
        let source = files::open_replay(file)?;
        let saved = match self.turn {
            Some(turn) => SavedGame::read_until(source, turn),
            None => SavedGame::read(source),
        };
        let (header, turns) = saved.map_err(|error| Failure::file(file, error))?.into_parts();
        Ok(MatchSource { saved: Some(header), turns })
    }
}

impl MatchSource {
    /// The saved game's game, or else the one that was asked for, if any.
    pub fn game(&self, options: &MatchOptions) -> Option<GameName> {
        let recorded = |saved: &Header| GameName::recorded_as(saved.game()).unwrap_or_default();
        self.saved.as_ref().map(recorded).or(options.basics.game)
    }

    pub fn config<G: Playable>(&self, options: &MatchOptions) -> Result<MatchConfig> {
        match &self.saved {
            Some(saved) => options.config_after::<G>(saved.clone()),
            None => options.config::<G>(),
        }
    }
}
