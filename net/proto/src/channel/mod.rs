//! Gets numbered sequences across one connection, exactly once and in order.

mod clock;
mod congestion;
mod feed;
mod link;
mod parcel;
mod transfer;
mod window;

pub use congestion::{BaseDelay, CongestionWindow};
pub(crate) use feed::Feed;
pub(crate) use link::{ECHO_SPAN, KEEP_ALIVE, Link, brisk_keep_alive};
pub(crate) use parcel::Parcel;
pub(crate) use transfer::{Download, Upload};
pub(crate) use window::Window;
