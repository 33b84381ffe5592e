//! Puts the protocol's [`CongestionWindow`] in place of quinn's Cubic.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use quinn::congestion::{Controller, ControllerFactory};
use quinn_proto::RttEstimator;
use tercio_proto::{CongestionWindow, Time};

pub(crate) struct Factory;

impl ControllerFactory for Factory {
    fn build(self: Arc<Self>, now: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(Adapter { origin: now, window: CongestionWindow::default(), acked_bytes: 0 })
    }
}

#[derive(Clone)]
struct Adapter {
    origin: Instant,
    window: CongestionWindow,
    acked_bytes: u64,
}

/// How much of what the connection has sent is acknowledged. Quinn's own figures count every
/// acknowledgement, even one that says nothing new.
pub(crate) fn acked_bytes(connection: &quinn::Connection) -> u64 {
    connection.congestion_state().into_any().downcast::<Adapter>().map_or(0, |it| it.acked_bytes)
}

impl Adapter {
    fn time(&self, instant: Instant) -> Time {
        instant.saturating_duration_since(self.origin).into()
    }
}

impl Controller for Adapter {
    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, _: bool, _: &RttEstimator) {
        self.acked_bytes += bytes;
        self.window.on_ack(self.time(now), self.time(sent), bytes);
    }

    fn on_congestion_event(&mut self, now: Instant, _: Instant, is_persistent: bool, lost: u64) {
        match lost {
            _ if is_persistent => self.window.on_persistent_congestion(self.time(now)),
            0 => self.window.on_mark(),
            _ => self.window.on_loss(lost),
        }
    }

    /// The size of packets never changes, because MTU discovery is off.
    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        self.window.bytes()
    }

    fn initial_window(&self) -> u64 {
        CongestionWindow::INITIAL
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
