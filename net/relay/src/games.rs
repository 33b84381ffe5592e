//! The games that an embedder has told the relay about. It serves all others as bytes.

use tercio_core::{Game, Simulation, Start, encode_named};
use tercio_proto::{Host, MatchConfig, Referee, SyncMode};

use crate::http::from_value;
use crate::referee::SpectatingReferee;

type MakeReferee = dyn Fn() -> Box<dyn Referee> + Send + Sync;
type MakeSetup = dyn Fn(&serde_json::Value, &Start) -> Result<Vec<u8>, String> + Send + Sync;

/// Lets the HTTP API describe a match of one game in that game's own terms.
pub(crate) struct Template {
    pub(crate) game: Game,
    pub(crate) tick_rate: u16,
    pub(crate) make_setup: Box<MakeSetup>,
}

impl Template {
    pub(crate) fn new<S: Simulation, D: serde::de::DeserializeOwned>(
        tick_rate: u16,
        make: impl Fn(D, &Start) -> Result<S::Setup, String> + Send + Sync + 'static,
    ) -> Self {
        let make_setup = Box::new(move |json: &serde_json::Value, start: &Start| {
            let setup = make(from_value("setup", json.clone())?, start)
                .map_err(|why| format!("setup: {why}"))?;
            S::new(&setup, start).map_err(|error| format!("setup: {error}"))?;
            Ok(encode_named(&setup))
        });
        Self { game: S::GAME, tick_rate, make_setup }
    }
}

#[derive(Default)]
pub(crate) struct Games {
    pub(crate) templates: Vec<Template>,
    pub(crate) referees: Vec<SpectatingReferee>,
    /// The games that it plays under state sync.
    pub(crate) state_sync: Vec<(Game, Box<MakeReferee>)>,
}

impl Games {
    /// Under state sync the referee is a part of the host instead.
    pub(crate) fn referee_for(&self, config: &MatchConfig) -> Option<SpectatingReferee> {
        let known = self.referees.iter().filter(|it| config.header().check_game(it.game).is_ok());
        let referee = known.min_by_key(|referee| referee.is_on_call).copied();
        referee.filter(|_| config.settings().sync != SyncMode::State)
    }

    /// Gives a host the referee that it needs under state sync.
    pub(crate) fn equip(&self, mut host: Host) -> Result<Host, String> {
        if host.config().settings().sync == SyncMode::State {
            let header = host.config().header();
            let known = self.state_sync.iter().find(|(game, _)| header.check_game(*game).is_ok());
            let (_, make) = known.ok_or_else(|| {
                format!(
                    "state sync needs a referee, and this relay has none for {:?}; \
                     its operator can start it with --referee",
                    header.game()
                )
            })?;
            host.set_referee(make());
        }
        Ok(host)
    }

    /// The template of that name, or the first if no name is given.
    pub(crate) fn template(&self, name: Option<&str>) -> Option<&Template> {
        self.templates.iter().find(|template| name.is_none_or(|name| name == template.game.name()))
    }
}
