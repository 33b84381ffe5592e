//! Finding a match, and choosing a relay for one.

use std::time::Duration;

use tercio_proto::handshake::Listing;
use tercio_quic::{Destination, Error, Trust};

/// Asks a relay for the matches that players made, and waits up to twenty seconds for the answer.
///
/// # Errors
/// When the relay cannot be reached, is not trusted, or refuses.
pub fn list_matches(address: &str, trust: impl Into<Trust>) -> Result<Vec<Listing>, Error> {
    tercio_quic::list(&Destination::resolve(address, trust.into())?)
}

/// Listens for just over a second, and returns the matches that their hosts
/// [announce](crate::net::Options::announcing) on the local network. It sends nothing.
///
/// # Errors
/// When another program keeps UDP port 7449 to itself.
pub fn list_local_matches() -> Result<Vec<Listing>, Error> {
    tercio_quic::list_local()
}

/// Measures the round trip to each relay, given as `HOST:PORT` and whom to trust there. All are
/// measured at once, and one that is silent for four seconds gets an error.
pub fn measure_round_trips<'a>(
    relays: impl IntoIterator<Item = (&'a str, Trust)>,
) -> Vec<Result<Duration, Error>> {
    let relays: Vec<_> = relays.into_iter().collect();
    // A name can take seconds to look up, so each relay has a thread.
    std::thread::scope(|scope| {
        let measure = |(address, trust)| {
            scope.spawn(move || tercio_quic::round_trip(&Destination::resolve(address, trust)?))
        };
        let threads: Vec<_> = relays.into_iter().map(measure).collect();
        threads
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

/// The relay that is best for all: the one whose slowest player is fastest, and among those the one
/// with the least sum. Each row has one player's round trips to the same relays, with `None` for a
/// relay that it cannot reach. Returns the relay's place in the rows, unless none reaches everyone.
///
/// ```
/// use std::time::Duration;
///
/// let ms = |ms| Some(Duration::from_millis(ms));
/// let (ana, bo) = ([ms(10), ms(60), ms(5)], [ms(140), ms(70), None]);
/// assert_eq!(tercio::net::best_relay(&[ana, bo]), Some(1));
/// ```
pub fn best_relay(players: &[impl AsRef<[Option<Duration>]>]) -> Option<usize> {
    let cost = |relay: usize| {
        players.iter().try_fold((Duration::ZERO, Duration::ZERO), |(worst, sum), row| {
            let time = (*row.as_ref().get(relay)?)?;
            Some((worst.max(time), sum.saturating_add(time)))
        })
    };
    let relays = 0..players.first()?.as_ref().len();
    relays.filter_map(|relay| Some((cost(relay)?, relay))).min().map(|(_, relay)| relay)
}
