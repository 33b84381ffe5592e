//! The games that an embedder has told the relay about. It serves all others as bytes.

use tercio_core::{Game, Simulation, Start, encode_named};
use tercio_proto::{Host, MatchConfig, Referee, SyncMode};

use crate::http::from_value;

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

/// Which matches of its game a referee simulates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RefereeScope {
    /// Every one in lockstep or under rollback.
    Always,
    /// Those of them that the players' reports do not settle.
    OnCall,
    StateSync,
}

#[derive(Default)]
pub(crate) struct Games {
    pub(crate) templates: Vec<Template>,
    referees: Vec<(Game, RefereeScope, Box<MakeReferee>)>,
}

impl Games {
    pub(crate) fn add_referee(
        &mut self,
        game: Game,
        scope: RefereeScope,
        make: impl Fn() -> Box<dyn Referee> + Send + Sync + 'static,
    ) {
        self.referees.push((game, scope, Box::new(make)));
    }

    /// What makes a referee with this scope for a match, if the relay has one.
    pub(crate) fn referee(
        &self,
        config: &MatchConfig,
        scope: RefereeScope,
    ) -> Option<&MakeReferee> {
        let plays = |game: &Game| config.header().check_game(*game).is_ok();
        let known =
            self.referees.iter().find(|(game, its_scope, _)| *its_scope == scope && plays(game));
        known.map(|(.., make)| &**make)
    }

    /// Gives a host the referee that it has from the start, if any.
    pub(crate) fn equip(&self, mut host: Host) -> Result<Host, String> {
        let is_needed = host.config().settings().sync == SyncMode::State;
        match self.referee(
            host.config(),
            if is_needed { RefereeScope::StateSync } else { RefereeScope::Always },
        ) {
            Some(make) => host.set_referee(make()),
            None if is_needed => {
                return Err(format!(
                    "state sync needs a referee, and this relay has none for {:?}; \
                     its operator can start it with --referee",
                    host.config().header().game()
                ));
            }
            None => {}
        }
        Ok(host)
    }

    /// The template of that name, or the first if no name is given.
    pub(crate) fn template(&self, name: Option<&str>) -> Option<&Template> {
        self.templates.iter().find(|template| name.is_none_or(|name| template.game.is_named(name)))
    }
}
