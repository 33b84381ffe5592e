//! Making the connections that a peer asks for.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tercio_proto::{DialTarget, Remote};

use crate::channel::Channel;
use crate::endpoint::{Destination, Endpoint};
use crate::error::{Error, Result};
use crate::identity::Fingerprint;

/// How long one dial lasts. If the very first gets no answer, the address is taken to be wrong.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

/// Dials a match's origin and its other peers.
pub struct Connector {
    endpoint: Endpoint,
    origin: Option<Destination>,
    has_reached_origin: AtomicBool,
}

impl Connector {
    /// `origin` is the relay or host that the user named, if any.
    pub fn new(endpoint: Endpoint, origin: Option<Destination>) -> Arc<Self> {
        Arc::new(Self { endpoint, origin, has_reached_origin: AtomicBool::new(false) })
    }

    /// The error is `Unreachable` if another try may help; any other kind is final.
    pub(crate) async fn dial(&self, target: DialTarget) -> Result<Channel> {
        match (target, &self.origin) {
            (DialTarget::Peer(remote), _) => {
                self.dial_peer(&remote).await.map_err(Error::unreachable)
            }
            (_, Some(origin)) => {
                let channel = self.endpoint.dial(origin, PATIENCE).await;
                let was_reached =
                    self.has_reached_origin.fetch_or(channel.is_ok(), Ordering::Relaxed);
                if was_reached { channel } else { channel.map_err(Error::refused) }
            }
            (_, None) => Err(Error::refused("this peer has no other host to turn to")),
        }
    }

    async fn dial_peer(&self, remote: &Remote) -> Result<Channel> {
        let address = remote.address().parse().map_err(Error::input)?;
        let key = Fingerprint::from_bytes(remote.identity().0);
        self.endpoint.dial(&Destination::at(address, key.into()), PATIENCE).await
    }
}
