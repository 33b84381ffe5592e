//! What travels between processes, encoded with postcard.

mod datagram;
mod marks;
mod message;

use std::collections::VecDeque;

pub(crate) use datagram::*;
pub(crate) use marks::mark_size;
pub(crate) use message::*;
use tercio_core::{StateHash, encode};

use crate::driver::{Action, ConnId};

/// The versions of the wire protocol that this build speaks.
pub const PROTOCOL_VERSIONS: std::ops::RangeInclusive<u16> = 1..=1;

/// The start of a state's hash: what peers compare each turn.
pub(crate) type Check = [u8; 8];

/// A dedicated relay's MAC over its log up to some turn.
pub(crate) type Tag = [u8; 8];

pub(crate) fn check_of(hash: StateHash) -> Check {
    std::array::from_fn(|index| hash.as_bytes()[index])
}

/// The bytes that postcard takes for a number.
pub(crate) fn varint_size(value: u64) -> usize {
    (value.max(1).ilog2() / 7 + 1) as usize
}

/// The actions that a machine has yet to hand to its driver.
#[derive(Default)]
pub(crate) struct Outlet {
    pub actions: VecDeque<Action>,
}

impl Outlet {
    pub fn send(&mut self, conn: ConnId, message: &Message) {
        self.actions.push_back(Action::Message(conn, encode(message)));
    }

    pub fn close(&mut self, conn: ConnId) {
        self.actions.push_back(Action::Close(conn));
    }

    pub fn refuse(&mut self, conn: ConnId, refusal: Refusal) {
        self.send(conn, &Message::Refused(refusal));
        self.close(conn);
    }
}
