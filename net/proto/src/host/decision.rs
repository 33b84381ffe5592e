//! What a part of a host asks to have done beyond its own data.

use tercio_core::{EndReason, Entry, Turn};

use crate::driver::ConnId;
use crate::time::Micros;
use crate::wire::{Checksum, Message};

/// [`Host::apply`](super::Host::apply) carries these out, in order.
#[derive(Debug)]
pub(super) enum Decision {
    Send(Vec<ConnId>, Message),
    /// Closes a connection. Its peer may come back.
    Disconnect(ConnId),
    /// Closes a connection, and tells its peer why it need not come back.
    Expel(ConnId, String),
    /// Removes a player from the lobby for good.
    Kick(ConnId),
    /// Replaces the encoded map and rules.
    ReplaceSetup(Vec<u8>),

    /// Puts an entry in the next turn that can still take it.
    Log(Entry),
    /// Ends the match with the next turn.
    Stop(EndReason),
    /// Starts an epoch above `after`, and waits up to `grace` for all players to answer.
    StartEpoch {
        after: u64,
        grace: Micros,
    },
    /// Replaces the unsettled turns.
    AdoptTurns(Vec<Turn>),
    /// Makes this many turns final.
    Settle(u64),

    /// Decides the checksum of the first turn that is not checked.
    Agree(Option<Checksum>),
    /// Has a player run again from its last agreed state, in place of this round.
    Rerun(ConnId, u32),
    /// Sends a client no turns before this one, because its snapshot has run them.
    SkipTo(ConnId, u64),
    /// Calls for the referee that is on call.
    SummonReferee,
}

impl Decision {
    pub fn send(conn: ConnId, message: Message) -> Self {
        Self::Send(vec![conn], message)
    }
}
