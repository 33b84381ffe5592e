//! A relay's say in when a ready lobby starts, since only the relay knows whether it has room.

use super::{Host, Stage};
use crate::time::Time;
use crate::wire::{Message, Refusal};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum StartGate {
    /// A ready lobby starts at once.
    #[default]
    Open,
    Closed,
    /// The lobby is ready, and waits for leave to start.
    Asked,
}

impl StartGate {
    /// Returns whether a lobby that is ready has to wait.
    pub fn ask(&mut self) -> bool {
        if *self == Self::Closed {
            *self = Self::Asked;
        }
        *self == Self::Asked
    }

    /// Withdraws the request of a lobby that has changed.
    pub fn withdraw(&mut self) {
        if *self == Self::Asked {
            *self = Self::Closed;
        }
    }
}

impl Host {
    /// Makes a ready lobby wait for [`allow_start`](Self::allow_start).
    #[doc(hidden)]
    pub fn hold_start(&mut self) {
        self.start_gate = StartGate::Closed;
    }

    /// Whether the lobby is ready, and is being held.
    #[doc(hidden)]
    pub fn wants_to_start(&self) -> bool {
        self.start_gate == StartGate::Asked && matches!(self.stage, Stage::Lobby)
    }

    /// Starts a lobby that [wants to](Self::wants_to_start).
    #[doc(hidden)]
    pub fn allow_start(&mut self, now: Time) {
        if self.wants_to_start() {
            self.set_time(now);
            self.start_gate = StartGate::Open;
            self.close_lobby();
            self.flush_all();
        }
    }

    /// Closes the lobby, and tells everyone in it why.
    #[doc(hidden)]
    pub fn refuse_start(&mut self, why: &str) {
        if matches!(self.stage, Stage::Lobby) {
            self.close(&Message::Refused(Refusal::for_good(why)));
        }
    }
}
