//! Calling on a relay's referee for what the players cannot settle among themselves.

use super::{Guest, Host};
use crate::time::{Micros, SECOND, Time};

/// How long a referee has to arrive, and how long it may then go without running a turn.
const PATIENCE: Micros = 60 * SECOND;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Summons {
    #[default]
    Unneeded,
    Since(Time),
    /// The referee has left for good.
    Declined,
}

impl Host {
    /// Whether the [referee on call](super::HostOptions::with_referee_on_call) should join.
    #[doc(hidden)]
    pub fn wants_referee(&self) -> bool {
        matches!(self.summons, Summons::Since(_)) && self.verdict.is_none()
    }

    /// The referee that takes part as a spectator, if it is connected.
    pub(super) fn spectating_referee(&self) -> Option<&Guest> {
        self.guests.values().find(|guest| guest.is_referee && guest.seat.is_none())
    }

    /// Summons the referee. Returns whether it is worth waiting for.
    pub(super) fn await_referee(&mut self) -> bool {
        if self.summons == Summons::Unneeded && self.options.referee.is_some() {
            self.summons = Summons::Since(self.now);
        }
        let Summons::Since(since) = self.summons else { return false };
        let last_sign = self.spectating_referee().map_or(since, |it| it.progressed.max(since));
        self.now - last_sign < PATIENCE
    }
}
