//! What a machine sends, on its way to the driver.

use std::collections::VecDeque;

use tercio_core::encode;

use super::{Message, Refusal};
use crate::driver::{Action, ConnId};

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
