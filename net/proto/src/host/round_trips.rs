//! Measures each player's round trip while the lobby is open, and shows it to all.

use super::clients::Clients;
use super::decision::Decision;
use crate::time::{MS, Micros, SECOND, Time};
use crate::wire::Message;
use tercio_core::SeatId;

const INTERVAL: Micros = SECOND;

pub(super) struct RoundTrips {
    /// When the latest list went out. Each player echoes it.
    sent_at: Option<Time>,
    serial: u8,
    /// By seat, in milliseconds.
    measured: Vec<Option<u16>>,
}

impl RoundTrips {
    pub fn new(seats: usize) -> Self {
        Self { sent_at: None, serial: 0, measured: vec![None; seats] }
    }

    /// Sends the list, if that is due. A player who has not echoed the last one has no figure in it.
    pub fn announce(&mut self, now: Time, clients: &Clients) -> Option<Decision> {
        (now - *self.sent_at.get_or_insert(now) >= INTERVAL).then(|| {
            (self.sent_at, self.serial) = (Some(now), self.serial.wrapping_add(1));
            let list = self.measured.iter_mut().map(Option::take).collect();
            clients.broadcast(Message::RoundTrips(self.serial, list), |_| true)
        })
    }

    pub fn take_echo(&mut self, now: Time, seat: SeatId, serial: u8) {
        if let Some(sent_at) = self.sent_at.filter(|_| serial == self.serial) {
            self.measured[seat.index()].get_or_insert(((now - sent_at) / MS) as u16);
        }
    }
}
