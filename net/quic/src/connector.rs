//! Making the connections that a peer asks for.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tercio_proto::meeting::AT_MEETING;
use tercio_proto::{DialTarget, KeyPin, Remote};
use tokio::time::timeout;

use crate::channel::Channel;
use crate::endpoint::{Destination, Endpoint};
use crate::error::{Error, ErrorKind, Result};
use crate::identity::Fingerprint;
use crate::meeting::Meeting;
use crate::origin::Origin;

/// How long one dial lasts. If the very first gets no answer, the address is taken to be wrong.
pub(crate) const DIAL_TIMEOUT: Duration = Duration::from_secs(10);

/// Dials a match's origin and its other peers.
pub struct Connector {
    endpoint: Endpoint,
    origin: Origin,
    has_reached_origin: AtomicBool,
    hides_address: bool,
    /// Once it is set, other peers are dialled there and nowhere else.
    pub(crate) meeting: OnceLock<Arc<Meeting>>,
}

impl Connector {
    /// A connector that `hides_address` dials nobody but its origin, and others through a meeting.
    pub fn new(endpoint: Endpoint, origin: Origin, hides_address: bool) -> Arc<Self> {
        let (has_reached_origin, meeting) = Default::default();
        Arc::new(Self { endpoint, origin, has_reached_origin, hides_address, meeting })
    }

    /// The error is `Unreachable` if another try may help; any other kind is final.
    pub(crate) async fn dial(&self, target: DialTarget) -> Result<Channel> {
        let channel = match (target, &self.origin) {
            (DialTarget::Peer(remote), _) => {
                return self.dial_peer(&remote).await.map_err(Error::unreachable);
            }
            (_, Origin::At(origin)) => self.endpoint.dial(origin, DIAL_TIMEOUT).await,
            (_, Origin::Via { host, .. })
                if !host.fits(self.endpoint.identity().fingerprint().into()) =>
            {
                self.dial_member(*host).await
            }
            _ => return Err(Error::refused("this peer has no other host to turn to")),
        };
        let was_reached = self.has_reached_origin.fetch_or(channel.is_ok(), Ordering::Relaxed);
        if was_reached { channel } else { channel.map_err(Error::refused) }
    }

    async fn dial_peer(&self, remote: &Remote) -> Result<Channel> {
        if remote.address() == AT_MEETING || self.hides_address || self.meeting.get().is_some() {
            return self.dial_member(remote.identity().into()).await;
        }
        let address = remote.address().parse().map_err(Error::input)?;
        let key = Fingerprint::from_bytes(remote.identity().0);
        self.endpoint.dial(&Destination::at(address, key.into()), DIAL_TIMEOUT).await
    }

    async fn dial_member(&self, key: KeyPin) -> Result<Channel> {
        let meeting =
            self.meeting.get().ok_or_else(|| Error::unreachable("there is no meeting"))?;
        meeting.entered().await?;
        let absent = || {
            Error::unreachable(
                "the host of this invitation does not answer; the match is over, or another player hosts it now",
            )
        };
        let member = timeout(DIAL_TIMEOUT, meeting.locate(key)).await.map_err(|_| absent())?;
        let channel = self.endpoint.dial(&member, DIAL_TIMEOUT).await;
        channel
            .map_err(|error| if error.kind() == ErrorKind::Unreachable { absent() } else { error })
    }
}
