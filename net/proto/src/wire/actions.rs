//! What a machine sends, on its way to the transport.

use std::collections::VecDeque;

use serde::Serialize;
use tercio_core::{encode, encode_named};

use super::Message;
use crate::driver::{Action, ConnId, DialTarget};
use crate::handshake::Reply;

/// The connection between a hosting player's peer and its host. Dials are numbered above it.
pub(crate) const LOCAL: ConnId = ConnId(1 << 62);

/// The actions that a machine has yet to hand to its transport.
#[derive(Default)]
pub(crate) struct ActionQueue {
    pub actions: VecDeque<Action>,
    dials: u64,
}

impl ActionQueue {
    pub fn send(&mut self, conn: ConnId, message: &Message) {
        self.actions.push_back(Action::Message(conn, encode(message)));
    }

    /// Sends a part of the handshake.
    pub fn send_named(&mut self, conn: ConnId, value: &impl Serialize) {
        self.actions.push_back(Action::Message(conn, encode_named(value)));
    }

    pub fn dial(&mut self, target: DialTarget) -> ConnId {
        self.dials += 1;
        let conn = ConnId(LOCAL.0 + self.dials);
        self.actions.push_back(Action::Dial(conn, target));
        conn
    }

    pub fn close(&mut self, conn: ConnId) {
        self.actions.push_back(Action::Close(conn));
    }

    pub fn close_with(&mut self, conn: ConnId, reply: &Reply) {
        self.send_named(conn, reply);
        self.close(conn);
    }
}
