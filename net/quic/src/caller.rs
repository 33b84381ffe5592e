//! The caller's side of the [door](crate::door).

use std::time::Duration;

use crate::channel::Channel;
use crate::description::Description;
use crate::door::{Knock, Listing, Reply, Request};
use crate::endpoint::{Destination, Endpoint, runtime};
use crate::error::{Error, Result};
use crate::identity::Identity;

/// How long one dial lasts. If the very first gets no answer, the address is taken to be wrong.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
const MAX_REPLY_BYTES: usize = 4 << 20;

/// How a knock ended.
pub enum Entrance {
    /// The caller is in the match with this id.
    Admitted(String),
    /// The host may have room later.
    Busy(String),
}

/// Asks to enter a match, describing it if it is absent and there is a `description`.
///
/// # Errors
/// When the host refuses, or contact is lost.
pub async fn knock(
    channel: &mut Channel,
    knock: Knock,
    description: Option<&Description>,
) -> Result<Entrance> {
    channel.send(&Request::Join(Knock { can_create: description.is_some(), ..knock })).await?;
    let mut reply = channel.receive(MAX_REPLY_BYTES).await?;
    if let (Reply::Describe {}, Some(description)) = (&reply, description) {
        // A host refuses an oversized match without reading it, and its reason says more than ours.
        let sent = channel.send(description).await;
        reply =
            channel.receive(MAX_REPLY_BYTES).await.map_err(|error| sent.err().unwrap_or(error))?;
    }
    match reply {
        Reply::Welcome { id } => Ok(Entrance::Admitted(id)),
        Reply::Busy { message: why } => Ok(Entrance::Busy(why)),
        other => Err(refusal(other)),
    }
}

/// Asks a relay or a hosting player for its matches, and waits for the answer.
///
/// # Errors
/// When it cannot be reached, is not trusted, or refuses.
pub fn list(relay: &Destination) -> Result<Vec<Listing>> {
    let ask = async {
        let endpoint = Endpoint::toward(relay, Identity::generate())?;
        let mut channel = endpoint.dial(relay, PATIENCE).await?;
        channel.send(&Request::List {}).await?;
        let reply = tokio::time::timeout(PATIENCE, channel.receive(MAX_REPLY_BYTES)).await;
        endpoint.close().await;
        match reply.map_err(|_| Error::unreachable("the relay does not answer"))?? {
            Reply::Matches { matches } => Ok(matches),
            other => Err(refusal(other)),
        }
    };
    // A thread of its own, because the caller may be inside a runtime.
    let answer = std::thread::scope(|scope| scope.spawn(|| runtime()?.block_on(ask)).join());
    answer.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn refusal(reply: Reply) -> Error {
    match reply {
        Reply::Refused { message: why } | Reply::Busy { message: why } => Error::refused(why),
        _ => Error::refused("the host's reply does not fit the request"),
    }
}
