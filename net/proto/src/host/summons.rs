//! Calling on a relay's referee for what the players cannot settle among themselves.

use super::{Guest, Host};
use crate::time::{Micros, SECOND, Time};
use crate::wire::{Refusal, Up};

/// How long a referee has to arrive. It may be at work on other matches.
const ARRIVAL_TIME: Micros = 300 * SECOND;
/// How long it may then go without running a turn.
const PATIENCE: Micros = 60 * SECOND;
/// A referee on call stays for this long after it was last needed.
const STAY: Micros = 30 * SECOND;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Summons {
    #[default]
    Unneeded,
    Issued {
        since: Time,
        last_needed: Time,
    },
    /// The referee has left for good.
    Declined,
}

impl Host {
    /// What a referee on call is told when it may go.
    #[doc(hidden)]
    pub const DISMISSAL: &str = "the players agree again";

    /// Whether the [referee on call](super::HostOptions::with_referee_on_call) should be there.
    #[doc(hidden)]
    pub fn wants_referee(&self) -> bool {
        self.options.is_referee_on_call
            && matches!(self.summons, Summons::Issued { .. })
            && self.verdict.is_none()
    }

    /// The referee that takes part as a spectator, if it is connected.
    pub(super) fn spectating_referee(&self) -> Option<&Guest> {
        self.guests.values().find(|guest| guest.is_referee && guest.seat.is_none())
    }

    /// Summons the referee. Returns whether it is worth waiting for.
    pub(super) fn await_referee(&mut self) -> bool {
        let since = match self.summons {
            Summons::Unneeded if self.options.referee.is_some() => self.now,
            Summons::Issued { since, .. } => since,
            _ => return false,
        };
        self.summons = Summons::Issued { since, last_needed: self.now };
        match self.spectating_referee() {
            Some(referee) => self.now - referee.progressed.max(since) < PATIENCE,
            None => self.now - since < ARRIVAL_TIME,
        }
    }

    /// Frees a referee on call for other matches, once it has settled what it came for.
    pub(super) fn dismiss_idle_referee(&mut self) {
        let Summons::Issued { last_needed, .. } = self.summons else { return };
        let is_idle =
            self.now - last_needed > STAY && !self.is_judging() && !self.history.has_ended();
        let referee = self.spectating_referee().filter(|referee| referee.says(Up::CURRENT));
        if let Some(referee) = referee.filter(|_| is_idle && self.options.is_referee_on_call) {
            self.expel(referee.link.conn, Refusal::for_good(Self::DISMISSAL));
            self.summons = Summons::Unneeded;
        }
    }
}
