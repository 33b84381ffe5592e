//! A referee that joins its match as a spectator whose word the host takes. It runs on threads of
//! its own, so a slow simulation delays no turn.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tercio_core::{Game, Simulation};
use tercio_proto::{Client, Ending, Failure, Host, Peer, PeerAccess, PeerOptions};
use tercio_quic::door::Knock;
use tercio_quic::{Clock, Destination, Role, Session, Storage, random_bytes};
use tokio::sync::OwnedSemaphorePermit;
use tracing::{info, warn};

use crate::hub::Hub;
use crate::papers::Papers;
use crate::room::Room;

/// The longest that a referee on call works on one match at a time.
const TIME_ON_CALL: Duration = Duration::from_secs(600);

#[derive(Clone, Copy)]
pub(crate) struct SpectatingReferee {
    pub(crate) game: Game,
    /// Whether it joins only for what the players cannot settle.
    pub(crate) is_on_call: bool,
    watch: fn(&mut Session, Duration),
}

impl SpectatingReferee {
    pub(crate) fn new<S: Simulation>(is_on_call: bool) -> Self {
        let watch = |session: &mut Session, limit: Duration| {
            let (mut client, began) = (Client::<S>::new(), Instant::now());
            while session.read(|peer| peer.ending().is_none()) && began.elapsed() < limit {
                session.wait(Duration::from_secs(1));
                client.update(session);
                client.drain_events().for_each(drop);
                session.with(|peer, _| while peer.poll_event().is_some() {});
            }
        };
        Self { game: S::GAME, is_on_call, watch }
    }

    /// Starts it once one of `limits.referees` places is free. A matchmaker's matches have places
    /// of their own, which no stranger's match can take.
    pub(crate) async fn summon(self, hub: Arc<Hub>, room: Arc<Room>) {
        let places =
            if room.papers.is_matchmade() { &hub.api_referees } else { &hub.player_referees };
        let place = places.clone().acquire_owned().await;
        if room.status().result.is_none() {
            info!(id = %room.papers.id, "the players' reports do not settle the match; simulating it");
            self.start(&hub, &room.papers, place.ok());
        }
    }

    pub(crate) fn start(self, hub: &Hub, papers: &Papers, place: Option<OwnedSemaphorePermit>) {
        let (id, identity) = (papers.id, hub.keys.referee.clone());
        let knock =
            Knock { name: papers.name.clone(), id: Some(id.to_string()), ..Knock::default() };
        let relay = Destination::at(hub.address, hub.keys.tls.identity().fingerprint().into());
        let session = u64::from_le_bytes(random_bytes());
        let options = PeerOptions::new(self.game, identity.fingerprint().into(), session);
        let referee = move || {
            let (clock, _place) = (Clock::default(), place);
            let peer = (Peer::join(clock.now(), options.with_spectating(true)), clock);
            let mut session =
                Session::start(peer, Role::Guest(relay, None), identity, knock, Storage::default())
                    .inspect_err(|cause| warn!(%id, %cause, "referee cannot start"))
                    .ok()?;
            (self.watch)(&mut session, if self.is_on_call { TIME_ON_CALL } else { Duration::MAX });
            match session.read(|peer| peer.ending().cloned()) {
                Some(Ending::Failed(Failure::Refused(why))) if why == Host::DISMISSAL => {}
                Some(Ending::Failed(cause)) => {
                    warn!(%id, cause = ?cause.to_string(), "referee gave up")
                }
                None => warn!(%id, "referee gave up: the match takes too long to simulate"),
                _ => {}
            }
            Some(())
        };
        if let Err(cause) = std::thread::Builder::new().name("referee".into()).spawn(referee) {
            warn!(%id, %cause, "referee cannot start");
        }
    }
}
