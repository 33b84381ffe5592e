//! What a machine sends, on its way to the driver.

use std::collections::VecDeque;

use super::{Message, Refusal};
use crate::driver::{Action, ConnId};
use crate::version::Version;

/// The actions that a machine has yet to hand to its driver.
#[derive(Default)]
pub(crate) struct Outlet {
    pub actions: VecDeque<Action>,
    /// The match's version. A peer learns it from its welcome; all before that is the same in each.
    pub version: Version,
}

impl Outlet {
    pub fn send(&mut self, conn: ConnId, message: &Message) {
        self.actions.push_back(Action::Message(conn, self.version.encode_message(message)));
    }

    pub fn close(&mut self, conn: ConnId) {
        self.actions.push_back(Action::Close(conn));
    }

    pub fn refuse(&mut self, conn: ConnId, refusal: Refusal) {
        self.send(conn, &Message::Refused(refusal));
        self.close(conn);
    }
}
