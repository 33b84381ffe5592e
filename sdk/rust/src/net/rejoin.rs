//! What a restarted player is told while it looks for the match that it was in.
//!
//! Its peer does as the options say, and hosts or joins, while it also looks for that match. The
//! events of a lobby that it may be about to leave are held back until it is known which it will be.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use tercio_proto::{Ending, Event, Failure, MatchId, Peer, Time};

/// How long the match's players have to answer before it counts as not found. The peer goes on
/// asking them, and still goes back if they answer before another match starts.
const REJOIN_TIMEOUT: Duration = Duration::from_secs(5);

/// The match that an earlier process with this seat was in.
pub(super) struct Interrupted {
    pub id: MatchId,
    pub replay: Option<PathBuf>,
}

#[derive(Default)]
pub(super) struct Rejoin {
    sought: Option<Interrupted>,
    /// Whether this player resumes a saved game itself.
    is_resuming: bool,
    released: VecDeque<Event>,
}

impl Rejoin {
    #[cfg(quic)]
    pub fn new(sought: Option<Interrupted>, is_resuming: bool) -> Self {
        Self { sought, is_resuming, released: VecDeque::new() }
    }

    pub fn is_looking(&self) -> bool {
        self.sought.is_some()
    }

    /// `now` counts from when the peer was made.
    pub fn poll_event(&mut self, peer: &mut Peer, now: Time) -> Option<Event> {
        if let Some(sought) = self.sought.take_if(|it| is_decided(it, peer, now)) {
            self.released.extend(std::iter::from_fn(|| peer.poll_event()));
            if peer.match_id() == Some(sought.id) {
                let joined =
                    self.released.iter().rposition(|it| matches!(it, Event::Joined { .. }));
                self.released.drain(..joined.unwrap_or(0));
            } else if !self.has_other_cause(peer) {
                self.released.push_front(Event::MatchNotFound(sought.replay));
            }
        }
        if self.is_looking() {
            None
        } else {
            self.released.pop_front().or_else(|| peer.poll_event())
        }
    }

    /// Whether it is out of its match for a reason that it is told anyway, or has come to another
    /// player's resumed game.
    fn has_other_cause(&self, peer: &Peer) -> bool {
        let expelled = Ending::Failed(Failure::Refused(Failure::Desynced.to_string()));
        peer.other_game().is_some()
            || peer.ending().is_some_and(|ending| [Ending::Quit, expelled].contains(ending))
            || (!self.is_resuming && peer.lobby().is_some_and(|lobby| lobby.is_resumed()))
    }
}

fn is_decided(sought: &Interrupted, peer: &Peer, now: Time) -> bool {
    let has_nobody_to_ask = || peer.bookmark().is_none_or(|it| it.match_id() != sought.id);
    let is_elsewhere_for_good =
        || peer.lobby().is_some() && (has_nobody_to_ask() || Duration::from(now) > REJOIN_TIMEOUT);
    peer.match_id() == Some(sought.id) || peer.ending().is_some() || is_elsewhere_for_good()
}
