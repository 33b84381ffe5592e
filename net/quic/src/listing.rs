//! Asking a host for its matches.

use tercio_proto::handshake::{Hello, Listing, Reply};

use crate::connector::PATIENCE;
use crate::endpoint::{Destination, Endpoint, runtime};
use crate::error::{Error, Result};
use crate::identity::Identity;

const MAX_REPLY_BYTES: usize = 4 << 20;

/// Asks a relay or a hosting player for its matches, and waits for the answer.
///
/// # Errors
/// When it cannot be reached, is not trusted, or refuses.
pub fn list(relay: &Destination) -> Result<Vec<Listing>> {
    let ask = async {
        let endpoint = Endpoint::toward(relay, Identity::generate())?;
        let mut channel = endpoint.dial(relay, PATIENCE).await?;
        channel.send(&Hello::List {}).await?;
        let reply = tokio::time::timeout(PATIENCE, channel.receive(MAX_REPLY_BYTES)).await;
        endpoint.close().await;
        match reply.map_err(|_| Error::unreachable("the relay does not answer"))?? {
            Reply::Matches { matches } => Ok(matches),
            Reply::Refused { message } | Reply::Busy { message } => Err(Error::refused(message)),
            _ => Err(Error::refused("the host's reply does not fit the request")),
        }
    };
    // A thread of its own, because the caller may be inside a runtime.
    let answer = std::thread::scope(|scope| scope.spawn(|| runtime()?.block_on(ask)).join());
    answer.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
