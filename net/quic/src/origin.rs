//! Where a peer's match is, and the invitation that leads others there.

use std::net::SocketAddr;

use tercio_proto::meeting::MeetingId;
use tercio_proto::{Invitation, KeyPin, Peer, Venue};

use crate::endpoint::Destination;

/// Where a peer's match is.
#[derive(Clone)]
pub enum Origin {
    /// Here. Others dial the public address if there is one, and else the one that it listens on.
    Here {
        /// The address to listen on.
        listen: SocketAddr,
        /// `HOST` or `HOST:PORT`.
        public: Option<String>,
    },
    /// At a relay or a hosting player.
    At(Destination),
    /// With a hosting player, which may be this one, who is met at a relay.
    Via {
        /// The meeting place.
        relay: Destination,
        /// The meeting.
        meeting: MeetingId,
        /// The hosting player's key.
        host: KeyPin,
        /// The address to listen on, unless any will do.
        listen: Option<SocketAddr>,
    },
}

/// How a peer finds its match, and lets others find it.
#[derive(Clone)]
pub struct Reach {
    /// Where the match is.
    pub origin: Origin,
    /// The name of the match's game.
    pub game: String,
    /// The match's name.
    pub name: String,
    /// Whether only a relay may learn this peer's address.
    pub hides_address: bool,
    /// Whether the match is announced on the local network while this peer hosts it.
    pub announces: bool,
}

impl Reach {
    /// The invitation to a peer's match, once its origin has proved a key. `own` is where others
    /// dial this peer, and its key.
    pub(crate) fn invitation(
        &self,
        peer: &Peer,
        (address, key): (&str, KeyPin),
    ) -> Option<Invitation> {
        let player = |address, key| Invitation::new(address, key, Venue::Player);
        let invitation = match (&self.origin, peer.successor()) {
            (Origin::Here { .. } | Origin::At(_), Some(host)) => {
                player(host.address(), host.identity().into())
            }
            (Origin::At(origin), _) if peer.listing().is_none() => {
                origin.invitation(peer.hosting_player().map_or(Venue::Relay, |_| Venue::Player))?
            }
            (Origin::Here { .. } | Origin::At(_), _) => player(address, key),
            (Origin::Via { relay, meeting, host, .. }, _) => {
                let host = peer.host_identity().map_or(*host, KeyPin::from);
                let is_opener = MeetingId::of_host(host, &self.name) == *meeting;
                relay.invitation(if is_opener {
                    Venue::Meeting(host)
                } else {
                    Venue::TakenOver(host, *meeting)
                })?
            }
        };
        Some(invitation.with_match(&self.game, &self.name))
    }
}
