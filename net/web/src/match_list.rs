//! Asking the page's relay for its matches.

use tercio_core::{decode_named, encode_named};
use tercio_proto::handshake::{Hello, Listing, Reply};
use tercio_proto::{Error, Invitation};

use crate::connection::{Connection, Event};
use crate::identity::Identity;

/// A request for the matches that players have made on a relay.
pub struct MatchList {
    connection: Connection,
    relay: Invitation,
}

impl MatchList {
    /// Asks the relay with this invitation, which must be the [page's](crate::relay).
    pub fn ask(relay: Invitation) -> Self {
        Self { connection: Connection::dial(Identity::generate(), (&relay).into()), relay }
    }

    /// The answer, once it is there. Call it each frame.
    pub fn poll(&mut self) -> Option<Result<Vec<Listing>, Error>> {
        let reply = match self.connection.poll()? {
            Event::Opened => {
                self.connection.send_message(&encode_named(&Hello::List {}));
                return None;
            }
            Event::Datagram(_) => return None,
            Event::Message(bytes) => decode_named(&bytes),
            Event::Ended(error) => return Some(Err(error)),
        };
        let invited = |mut listing: Listing| {
            listing.invite = Some(self.relay.clone().with_match(&listing.game, &listing.name));
            listing
        };
        Some(match reply {
            Ok(Reply::Matches { matches, .. }) => Ok(matches.into_iter().map(invited).collect()),
            Ok(Reply::Refused { message } | Reply::Busy { message }) => {
                Err(Error::refused(message))
            }
            _ => Err(Error::unfit_reply()),
        })
    }
}
