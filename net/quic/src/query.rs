//! Short questions to a relay or a host: its matches, and the round trip to it.

use std::time::{Duration, Instant};

use tercio_proto::Venue;
use tercio_proto::handshake::{Hello, Listing, Reply};
use tokio::time::timeout;

use crate::channel::Channel;
use crate::connector::DIAL_TIMEOUT;
use crate::endpoint::{Destination, Endpoint, runtime};
use crate::error::{Error, Result};
use crate::identity::Identity;

const MAX_REPLY_BYTES: usize = 4 << 20;
/// How many empty messages an echo sends back.
const ECHOES: usize = 5;
/// Room for the refusal of a relay that knows no echo.
const MAX_ECHO_BYTES: usize = 1_024;
/// A relay that takes longer than this to answer is of no use for a match.
const ECHO_TIMEOUT: Duration = Duration::from_secs(4);

/// Asks a relay or a hosting player for its matches, and waits for the answer.
///
/// # Errors
/// When it cannot be reached, is not trusted, or refuses.
pub fn list(relay: &Destination) -> Result<Vec<Listing>> {
    let ask = async |mut channel: Channel| channel.ask(&Hello::List {}, MAX_REPLY_BYTES).await;
    let Reply::Matches { mut matches, is_player } = call(relay, DIAL_TIMEOUT, ask)? else {
        return Err(Error::unfit_reply());
    };
    let invitation = relay.invitation(if is_player { Venue::Player } else { Venue::Relay });
    for listing in &mut matches {
        listing.invite = invitation.clone().map(|it| it.with_match(&listing.game, &listing.name));
    }
    Ok(matches)
}

/// Measures the round trip to a relay or a hosting player, as the median of a few.
///
/// # Errors
/// When it cannot be reached, or is not trusted.
pub fn round_trip(relay: &Destination) -> Result<Duration> {
    call(relay, ECHO_TIMEOUT, async |channel| {
        let late = |_| Error::unreachable("the relay stopped answering");
        timeout(DIAL_TIMEOUT, median_round_trip(channel)).await.map_err(late)?
    })
}

async fn median_round_trip(mut channel: Channel) -> Result<Duration> {
    channel.send(&Hello::Echo {}).await?;
    let mut times = [Duration::ZERO; ECHOES];
    for time in &mut times {
        let sent = Instant::now();
        channel.writer.write(&[]).await?;
        if !channel.receive_bytes(MAX_ECHO_BYTES).await?.is_empty() {
            return Err(Error::refused(
                "it does not measure round trips; it is older than this game",
            ));
        }
        *time = sent.elapsed();
    }
    times.sort();
    Ok(times[ECHOES / 2])
}

/// The other side of [`round_trip`].
pub(crate) async fn echo(mut channel: Channel) -> Result<()> {
    for _ in 0..ECHOES {
        channel.receive_bytes(0).await?;
        channel.writer.write(&[]).await?;
    }
    channel.writer.finish(&*channel.link).await;
    Ok(())
}

/// Dials, and asks on a thread of its own, because the caller may be inside a runtime.
fn call<T: Send>(
    destination: &Destination,
    patience: Duration,
    ask: impl AsyncFnOnce(Channel) -> Result<T> + Send,
) -> Result<T> {
    let work = || {
        runtime()?.block_on(async {
            let endpoint = Endpoint::toward(destination, Identity::generate())?;
            let answer = ask(endpoint.dial(destination, patience).await?).await;
            endpoint.close().await;
            answer
        })
    };
    let answer = std::thread::scope(|scope| scope.spawn(work).join());
    answer.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
