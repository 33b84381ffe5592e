//! What send cursors pack, and a link sends.

use crate::time::Micros;
use crate::wire::{Flags, Part};

/// What one datagram and the bulk messages before it will carry.
#[derive(Default)]
pub(crate) struct PacketBuilder {
    pub flags: Flags,
    pub parts: Vec<Part>,
    pub bulk: Vec<Part>,
    /// Whether something that play waits for is sent for the first time.
    pub has_news: bool,
    /// Set while packing values that no tick waits for. They are neither echoed nor repeated early.
    pub is_unhurried: bool,
    /// Set where datagrams follow each other this closely anyway. Then none is echoed, and each
    /// value is sent in at least three of them.
    pub cadence: Option<Micros>,
}
