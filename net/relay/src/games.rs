//! The games that an embedder has told the relay about. It serves all others as bytes.

use std::net::SocketAddr;
use std::time::Duration;

use tercio_core::{Game, Simulation, Start, encode_named};
use tercio_proto::{
    Client, Ending, Host, MatchConfig, Peer, PeerAccess, PeerOptions, Referee, SyncMode,
};
use tercio_quic::door::Knock;
use tercio_quic::{Clock, Destination, Role, Session, random_bytes};
use tracing::warn;

use crate::http::from_value;
use crate::papers::Papers;
use crate::store::Keys;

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

/// Simulates the matches of one game. It joins each as a spectator whose word the host takes, on
/// threads of its own, so a slow simulation delays no turn.
pub(crate) struct SpectatingReferee {
    game: Game,
    watch: fn(&mut Session),
}

impl SpectatingReferee {
    pub(crate) fn new<S: Simulation>() -> Self {
        let watch = |session: &mut Session| {
            let mut client = Client::<S>::new();
            while session.read(|peer| peer.ending().is_none()) {
                session.wait(Duration::from_secs(1));
                client.update(session);
                session.with(|peer, _| while peer.poll_event().is_some() {});
            }
        };
        Self { game: S::GAME, watch }
    }

    pub(crate) fn start(&self, relay: SocketAddr, keys: &Keys, papers: &Papers) {
        let (id, watch, identity) = (papers.id, self.watch, keys.referee.clone());
        let knock =
            Knock { name: papers.name.clone(), id: Some(id.to_string()), ..Knock::default() };
        let role =
            Role::Guest(Destination::at(relay, keys.tls.identity().fingerprint().into()), None);
        let session = u64::from_le_bytes(random_bytes());
        let options = PeerOptions::new(self.game, identity.fingerprint().into(), session)
            .with_spectating(true);
        let referee = move || {
            let clock = Clock::default();
            let mut session = Session::start(
                (Peer::join(clock.now(), options), clock),
                role,
                identity,
                knock,
                None,
            )
            .inspect_err(|cause| warn!(%id, %cause, "referee cannot start"))
            .ok()?;
            watch(&mut session);
            if let Ending::Failed(cause) = session.read(|peer| peer.ending().cloned())? {
                warn!(%id, cause = ?cause.to_string(), "referee gave up");
            }
            Some(())
        };
        if let Err(cause) = std::thread::Builder::new().name("referee".into()).spawn(referee) {
            warn!(%id, %cause, "referee cannot start");
        }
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
    pub(crate) fn referee_for(&self, config: &MatchConfig) -> Option<&SpectatingReferee> {
        let is_for_it =
            |referee: &&SpectatingReferee| config.header().check_game(referee.game).is_ok();
        self.referees.iter().find(is_for_it).filter(|_| config.settings().sync != SyncMode::State)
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
