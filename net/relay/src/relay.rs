//! A relay's builder, and its owner's handle on it.

use std::net::SocketAddr;
use std::sync::mpsc;
use std::thread::JoinHandle;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tercio_core::{Replicated, Simulation, Start};
use tercio_proto::{Client, Invitation, Venue};
use tercio_quic::Fingerprint;
use tercio_replay::PublicKey;
use tercio_replica::StateSync;
use tokio::sync::watch;

use crate::config::Config;
use crate::cores::Cores;
use crate::games::{Games, RefereeScope, Template};
use crate::hub::Shutdown;
use crate::server::{RelayInfo, Server};
use crate::{Result, bad_input};

/// A relay that has not started yet.
pub struct RelayBuilder {
    config: Config,
    games: Games,
}

impl RelayBuilder {
    /// Simulates every match of `S`, so that the relay's own hashes and outcome decide. Each
    /// such match has a thread of its own.
    #[must_use]
    pub fn with_referee<S: Simulation>(mut self) -> Self {
        self.games.add_referee(S::GAME, RefereeScope::Always, || Client::<S>::new().referee());
        self
    }

    /// Serves matches of `S` under state sync, which it refuses otherwise. Of `sync`, only the bots
    /// matter here. Each such match has a thread of its own.
    #[must_use]
    pub fn with_state_sync<S: Replicated>(mut self, sync: StateSync<S>) -> Self {
        self.games.add_referee(S::GAME, RefereeScope::StateSync, move || sync.referee());
        self
    }

    /// Lets the HTTP API create matches of `S` from a `setup` of the shape `D`, such as the name of
    /// a map. The first game given is the API's default. The relay also simulates any match of `S`
    /// that its players' reports do not settle.
    #[must_use]
    pub fn with_game<S: Simulation, D: DeserializeOwned>(
        mut self,
        tick_rate: u16,
        make_setup: impl Fn(D, &Start) -> std::result::Result<S::Setup, String> + Send + Sync + 'static,
    ) -> Self {
        self.games.add_referee(S::GAME, RefereeScope::OnCall, || Client::<S>::new().referee());
        self.games.templates.push(Template::new::<S, D>(tick_rate, make_setup));
        self
    }

    /// Takes up the matches in the data folder, and starts serving on a thread of its own.
    ///
    /// # Errors
    /// When a setting, the folder, a key or an address cannot be used.
    pub fn start(self) -> Result<Relay> {
        let ((shutdown, requested), (started, starting)) =
            (watch::channel(Shutdown::Serve), mpsc::channel());
        let serve = move || {
            let cores = Cores::default();
            let served = cores.runtime().map_err(bad_input).and_then(|runtime| {
                let server = runtime.block_on(Server::start(self.config, self.games, cores))?;
                let _ = started.send(Ok(server.info.clone()));
                let _ = runtime.block_on(runtime.spawn(server.run(requested)));
                runtime.shutdown_timeout(Duration::from_secs(1));
                Ok(())
            });
            if let Err(error) = served {
                let _ = started.send(Err(error));
            }
        };
        let thread =
            std::thread::Builder::new().name("relay".into()).spawn(serve).map_err(bad_input)?;
        let info = starting.recv().map_err(bad_input).flatten()?;
        Ok(Relay { info, shutdown, thread: Some(thread) })
    }
}

/// Serves matches of any game on one UDP port. It logs through `tracing`.
///
/// Dropping it stops it at once. Matches that are under way go on when a relay next starts on the
/// same folder and address.
///
/// ```
/// use tercio_relay::{Config, Relay};
///
/// # let folder = tempfile::tempdir()?;
/// let mut config = Config::default();
/// config.listen = "127.0.0.1:0".into();
/// config.data = folder.path().into();
/// let relay = Relay::builder(config).start()?;
/// println!("join {} with the fingerprint {}", relay.address(), relay.fingerprint());
/// relay.drain();
/// relay.wait();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Relay {
    info: RelayInfo,
    shutdown: watch::Sender<Shutdown>,
    thread: Option<JoinHandle<()>>,
}

impl Relay {
    /// Begins to describe a relay.
    pub fn builder(config: Config) -> RelayBuilder {
        RelayBuilder { config, games: Games::default() }
    }

    /// Where players connect.
    pub fn address(&self) -> SocketAddr {
        self.info.address
    }

    /// Where the HTTP API is, if there is one.
    pub fn http_address(&self) -> Option<SocketAddr> {
        self.info.http_address
    }

    /// Where browsers are served, if they are.
    pub fn web_address(&self) -> Option<SocketAddr> {
        self.info.web_address
    }

    /// The address of the page that [links](Invitation::link) lead to, if there is one.
    pub fn page(&self) -> Option<&str> {
        self.info.page.as_deref()
    }

    /// What players pin. It changes with a certificate's key, and every earlier one keeps working.
    pub fn fingerprint(&self) -> Fingerprint {
        self.info.tls.identity().fingerprint()
    }

    /// One word with its public address and its key, in place of the two. It names no match.
    /// The address is the one that it started with, even if Agones has since given it another.
    pub fn invitation(&self) -> Invitation {
        Invitation::new(&self.info.public_address, self.fingerprint().into(), Venue::Relay)
    }

    /// Reads [`Config::certificate`] and its key again, and shows them to clients from now on. No
    /// connection is disturbed. Without a certificate it does nothing.
    ///
    /// # Errors
    /// When a file cannot be read, the key does not fit, or the certificate has expired or is not
    /// valid yet. The earlier certificate then stays in use.
    pub fn reload_certificate(&self) -> Result<()> {
        let RelayInfo { tls, config, .. } = &self.info;
        config.certificate_files().map_or(Ok(()), |(chain, key)| tls.present(chain, key).map(drop))
    }

    /// The key that checks this relay's replays.
    pub fn signing_key(&self) -> PublicKey {
        self.info.signing_key
    }

    /// Takes no new matches, and stops when the running ones end or [`Config::drain_seconds`] pass.
    pub fn drain(&self) {
        self.shutdown.send_modify(|level| *level = Shutdown::Drain.max(*level));
    }

    /// Whether it still serves.
    pub fn is_running(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Waits until it has drained.
    pub fn wait(mut self) {
        self.join();
    }

    fn join(&mut self) {
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.shutdown.send_replace(Shutdown::Stop);
        self.join();
    }
}
