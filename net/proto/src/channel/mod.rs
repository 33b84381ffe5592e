//! Gets numbered sequences across one connection, exactly once and in order.

mod clock;
mod congestion;
mod cursor;
mod link;
mod packet;
mod transfer;
mod window;

pub use congestion::{BaseDelay, CongestionWindow};
pub(crate) use cursor::SendCursor;
pub(crate) use link::{ECHO_SPAN, KEEP_ALIVE, Link, brisk_keep_alive};
pub(crate) use packet::PacketBuilder;
pub(crate) use transfer::{Download, Upload};
pub(crate) use window::Window;
