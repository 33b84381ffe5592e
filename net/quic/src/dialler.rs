//! Making the connections that a peer asks for.

use std::sync::{Arc, OnceLock};

use tercio_proto::{Credentials, DialTarget, Remote};

use crate::caller::{self, Entrance, PATIENCE};
use crate::channel::Channel;
use crate::description::Description;
use crate::door::{Knock, Request};
use crate::endpoint::{Destination, Endpoint};
use crate::error::{Error, Result};
use crate::identity::Fingerprint;

/// Dials a match's origin and its other peers.
pub struct Dialler {
    endpoint: Endpoint,
    origin: Option<Destination>,
    knock: Knock,
    description: Option<Description>,
    /// The match's id, from the first welcome.
    joined: OnceLock<String>,
}

impl Dialler {
    /// With a `description`, the first dial creates the match if it is absent.
    pub fn new(
        endpoint: Endpoint,
        origin: Option<Destination>,
        knock: Knock,
        description: Option<Description>,
    ) -> Arc<Self> {
        Arc::new(Self { endpoint, origin, knock, description, joined: OnceLock::new() })
    }

    /// Makes a connection that is ready for the match's protocol.
    ///
    /// # Errors
    /// Unreachable if another try may help; any other kind is final.
    pub async fn dial(self: Arc<Self>, target: DialTarget) -> Result<Channel> {
        match (target, &self.origin) {
            (DialTarget::Peer(remote), _) => {
                self.dial_peer(&remote).await.map_err(Error::unreachable)
            }
            (_, Some(origin)) if self.joined.get().is_some() => self.return_to(origin).await,
            (_, Some(origin)) => self.enter(origin).await,
            (_, None) => Err(Error::refused("this peer has no other host to turn to")),
        }
    }

    async fn enter(&self, origin: &Destination) -> Result<Channel> {
        let mut channel = self.endpoint.dial(origin, PATIENCE).await.map_err(Error::refused)?;
        match caller::knock(&mut channel, self.knock.clone(), self.description.as_ref()).await? {
            Entrance::Admitted(id) => {
                self.joined.get_or_init(|| id);
                Ok(channel)
            }
            Entrance::Busy(why) => Err(Error::refused(why)),
        }
    }

    async fn return_to(&self, origin: &Destination) -> Result<Channel> {
        let mut channel = self.endpoint.dial(origin, PATIENCE).await?;
        let knock = Knock { id: self.joined.get().cloned(), ..self.knock.clone() };
        match caller::knock(&mut channel, knock, None).await? {
            Entrance::Admitted(_) => Ok(channel),
            Entrance::Busy(why) => Err(Error::unreachable(why)),
        }
    }

    async fn dial_peer(&self, remote: &Remote) -> Result<Channel> {
        let address = remote.address().parse().map_err(Error::input)?;
        let destination =
            Destination::at(address, Fingerprint::from_bytes(remote.identity().0).into());
        let mut channel = self.endpoint.dial(&destination, PATIENCE).await?;
        // A ticket is for the relay alone.
        let credentials = Credentials { ticket: None, ..self.knock.credentials.clone() };
        channel.send(&Request::Peer(credentials)).await?;
        Ok(channel)
    }
}
